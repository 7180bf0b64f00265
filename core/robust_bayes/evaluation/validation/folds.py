"""Resampling, for any model: splits into training and test cases, and the trial of a learner on each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ...arrays import ALL, Floats, Ints, Rows, narrow, product, tally
from ...errors import RocError
from ...limits import require_memory
from ...messages import Later, tr
from ...options import FoldOptions
from ...progress import Progress, silent, substep
from ...variables import Cases, Training

_MOST_SHUFFLED = 10**7
_BYTES_A_SPLIT_ROW = 200
_TOO_FEW_CASES = Later("There are more folds ({folds:,}) than cases with an outcome ({count:,}). Use fewer.")
_TOO_FEW_GROUPS = Later("There are more folds ({folds:,}) than groups with an outcome ({count:,}). Use fewer.")
Fitted = TypeVar("Fitted", covariant=True)


def stratified_folds(
    classes: Ints, class_count: int, options: FoldOptions, groups: Ints | None = None, counts: Ints | None = None
) -> Iterator[list[Ints]]:
    """Yields each repeat's rows by fold. Cases without a class are in no fold, unless their group is."""
    if groups is None:
        yield from _dealt(classes, class_count, options, _TOO_FEW_CASES)
        return
    # A group counts as of its rarest class, which spreads the events over the folds.
    ranks = np.argsort(np.argsort(tally(classes, class_count + 2, counts)[:class_count], kind="stable"))
    strata = np.full(int(groups.max()) + 1, class_count)
    np.minimum.at(strata, groups, np.append(ranks, [class_count] * 2)[classes])
    for repeat in _dealt(strata, class_count, options, _TOO_FEW_GROUPS):
        owners = np.full(len(strata), options.folds)
        for fold, members in enumerate(repeat):
            owners[members] = fold
        ends = np.cumsum(np.bincount(owners[groups], minlength=options.folds))
        yield np.split(np.argsort(owners[groups], kind="stable"), ends)[: options.folds]


def _dealt(classes: Ints, class_count: int, options: FoldOptions, refusal: Later) -> Iterator[list[Ints]]:
    sizes = tally(classes, class_count + 2)[:class_count]
    _check_folds(options, int(sizes.sum()), refusal)
    for hands in _shuffled(np.argsort(classes, kind="stable")[: sizes.sum()], sizes, options):
        yield list(map(np.sort, hands))


def _check_folds(options: FoldOptions, most: int, refusal: Later) -> None:
    if options.folds > most:
        raise RocError(refusal(folds=options.folds, count=most))


def _shuffled(order: Ints, sizes: Ints, options: FoldOptions) -> Iterator[Iterator[Ints]]:
    """`order` has the cases class by class. For each repeat they are shuffled within the classes, and dealt."""
    random = np.random.default_rng(options.seed)
    for _ in range(options.repeats):
        for members in np.split(order, sizes.cumsum()[:-1]):
            random.shuffle(members)
        yield (order[fold :: options.folds] for fold in range(options.folds))


def _repeats_of(cases: Cases, class_count: int, options: FoldOptions) -> Iterator[tuple[Cases, list[Ints]]]:
    """Yields each repeat's cases and its rows by fold. A row of several cases is split between the folds."""
    strata = cases.labels
    if cases.lost:  # those who were censored early are dealt as a class of their own
        strata = strata + ~cases.are_tested(class_count)
        class_count = class_count + 1
    if cases.counts is None or cases.groups is not None:
        for folds in stratified_folds(strata, class_count, options, cases.groups, cases.counts):
            yield cases, folds
        return
    unlabelled = np.flatnonzero(strata >= class_count)
    for parts in _counted_folds(strata, cases.counts, class_count, options):
        rows, counts = map(np.concatenate, zip(*parts, (unlabelled, cases.counts[unlabelled]), strict=True))
        order = np.argsort(rows, kind="stable")
        # Where each fold's rows have gone in that order. The last part has the unlabelled rows.
        places = np.split(np.argsort(order), np.cumsum([len(fold_rows) for fold_rows, _ in parts]))[:-1]
        yield replace(cases.take(rows[order], counts[order]), origins=rows[order]), places


def _counted_folds(
    classes: Ints, counts: Ints, class_count: int, options: FoldOptions
) -> Iterator[list[tuple[Ints, Ints]]]:
    """Yields, for each repeat, every fold's rows and their case counts."""
    sizes = tally(classes, class_count + 2, counts)[:class_count]
    rows = np.argsort(classes, kind="stable")[: np.count_nonzero(classes < class_count)]
    _check_folds(options, int(sizes.sum()), _TOO_FEW_CASES)
    require_memory(_BYTES_A_SPLIT_ROW * min(int(sizes.sum()), len(rows) * options.folds))
    if sizes.sum() <= _MOST_SHUFFLED:  # dealing the cases one by one gives the same folds as the expanded file
        for hands in _shuffled(np.repeat(narrow(rows, len(classes)), counts[rows]), sizes, options):
            tallies = (np.unique(hand, return_counts=True) for hand in hands)
            yield [(fold_rows.astype(np.intp), held) for fold_rows, held in tallies]
        return
    random = np.random.default_rng(options.seed)
    rows = np.sort(rows)
    for _ in range(options.repeats):
        drawn = random.multinomial(counts[rows], np.full(options.folds, 1 / options.folds))
        yield [(rows[held > 0], held[held > 0]) for held in drawn.T]


class Split(NamedTuple):
    """Cases to learn from, and cases to test on, which are these `rows` of the `whole`. Both may be weighted."""

    training: Cases
    test: Cases
    whole: Cases
    rows: Ints

    @classmethod
    def holding_out(cls, whole: Cases, rows: Ints, class_count: int) -> "Split":
        """A held-out subject's rows without a class are neither learned from nor tested on."""
        training, test = whole.split(rows)
        if whole.groups is not None:
            labelled = np.flatnonzero(test.are_tested(class_count))
            test = test.take(labelled)
            rows = rows[labelled]
        return cls(training, test, whole, rows)

    def by_class(self, factors: Floats) -> "Split":
        """The split with its test cases weighted by their class too."""
        test, whole = (
            each.weighted(product(each.weights, np.append(factors, 1)[each.labels])) for each in (self.test, self.whole)
        )
        return self._replace(test=test, whole=whole)


def fold_splits(cases: Cases, class_count: int, options: FoldOptions) -> Iterator[Split]:
    """Yields every fold of every repeat, in order."""
    if cases.weights is not None and cases.sampling is not None:  # the tested cases' weights add up to their number
        cases = cases.weighted(cases.weights / cases.mean_weight_of(cases.weights, cases.are_tested(class_count)))
    for whole, folds in _repeats_of(cases, class_count, options):
        yield from (Split.holding_out(whole, rows, class_count) for rows in folds)


Learner = Callable[[Cases, Progress], Fitted]
"""Learns a model from weighted cases. Cut points, selection and tuning all happen inside it."""


class Trial(NamedTuple, Generic[Fitted]):
    """A model, and the cases to try it on: these `rows` of the `whole`. A saved model comes without its `training`."""

    model: Fitted
    training: Cases | None
    cases: Cases
    whole: Cases
    rows: Rows = ALL
    progress: Progress = silent  # for the work that is done on it


def fold_trials(
    training: Training, folds: FoldOptions, learn: Learner[Fitted], progress: Progress
) -> Iterator[Trial[Fitted]]:
    total = folds.folds * folds.repeats
    for done, split in enumerate(fold_splits(training.cases, len(training.schema.classes), folds)):
        if training.class_weights is not None:
            split = split.by_class(training.class_weights)
        inner = substep(progress, tr("Fold {number} of {total}", number=done + 1, total=total), done / total)
        yield Trial(learn(split.training, inner), *split, inner)


class Relearned(Sequence[Fitted]):
    """The models of many folds. A few are kept, and the others are learned again when they are asked for."""

    def __init__(self, learn: Learner[Fitted], cases: Cases, fold_of_row: Ints, folds: int, kept: int) -> None:
        self._folds = folds
        self._learn = lru_cache(kept)(lambda fold: learn(cases.split(np.flatnonzero(fold_of_row == fold))[0], silent))

    def __len__(self) -> int:
        return self._folds

    def __getitem__(self, fold: Any) -> Any:
        return self._learn(range(self._folds)[fold])
