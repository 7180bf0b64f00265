"""How few attributes would do? Cross-validated performance against their number, with selection inside the folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ....answers import Answer, Json
from ....choices import Choices
from ....errors import Action, Note, Remedy, RocError
from ....evaluation import Estimates, Quality, Validation, decide_all, fold_trials
from ....messages import tr, tr_n
from ....options import DecisionOptions
from ....phrases import named, with_interval
from ....progress import Progress, substep
from ....reports import Block, Grid, Line, Lines, Paragraph
from ....variables import Cases, Training
from ..learner import keeping
from ..learning import plain_learner
from ..model import Classifier

_MOST_TRIED = 15
_GOOD_ENOUGH = 0.01  # below the best AUC


class Size(NamedTuple):
    """`added` is what selection on all the cases takes at this size. `chosen` says in how many folds it was by then."""

    attributes: int
    auc: float | None
    log_loss: float | None
    added: str | None
    chosen: int


class Fewest(NamedTuple):
    """The last of the `sizes` is that of all the attributes. `in_folds` counts each one's selection at the `fewest`."""

    sizes: Sequence[Size]
    fewest: int
    folds: int
    in_folds: dict[str, int]

    @property
    def selected(self) -> list[str]:
        return [size.added for size in self.sizes[: self.fewest] if size.added]

    def figures(self) -> Json:
        curve = [size._asdict() for size in self.sizes]
        return {
            "fewest": {"attributes": self.fewest, "selected": self.selected, "in_folds": self.in_folds, "curve": curve}
        }

    def _finding(self) -> Note:
        at = next(size for size in self.sizes if size.attributes == self.fewest)
        whole = self.sizes[-1]
        if at is whole:
            text = tr(
                "No smaller set comes within {margin:g} of the AUC of all {total:,} predictors.",
                margin=_GOOD_ENOUGH,
                total=whole.attributes,
            )
            return Note(text)
        text = tr_n(
            "{count} predictor gives an AUC of {auc:.3f}, against {full_auc:.3f} for all {total:,}: {names}.",
            "{count} predictors give an AUC of {auc:.3f}, against {full_auc:.3f} for all {total:,}: {names}.",
            at.attributes,
            auc=at.auc,
            full_auc=whole.auc,
            total=whole.attributes,
            names=named(self.selected, 15),
        )
        return Note(text, Remedy(Action.TAKE_FEWEST, values=(str(self.fewest),)))

    def report(self) -> list[Block]:
        *sizes, whole = self.sizes
        lines = [
            Line(
                tr("selected in the folds"),
                [each.attributes for each in sizes],
                [each.auc or 0 for each in sizes],
                y_error=[0] * len(sizes),
            ),
            Line(tr("all {predictors:,}", predictors=whole.attributes), [1, max(len(sizes), 2)], [whole.auc or 0] * 2),
        ]
        rows = [
            (
                each.added or "–",
                str(each.attributes),
                with_interval(each.auc, None),
                tr("{chosen} of {folds}", chosen=each.chosen, folds=self.folds) if each.added else "",
            )
            for each in sizes
        ]
        remark = tr(
            "The mark is at the fewest that come within {margin:g} of the best AUC. Each fold makes its own "
            "selection; a predictor that few folds chose could well be replaced by another.",
            margin=_GOOD_ENOUGH,
        )
        marks = [self.fewest] if self.fewest <= len(sizes) else []
        title = tr("Cross-validated AUC by the number of predictors")
        header = (tr("Added"), tr("Predictors"), "AUC", tr("Folds that had it by then"))
        return [
            self._finding(),
            Lines(title, tr("predictors"), "AUC", lines, marks, least_span=0.05),
            Grid(tr("The predictors in the order of their selection"), header, rows),
            Paragraph(remark),
        ]


def fewest(_: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress) -> Fewest:
    if training is None or not isinstance(answer, Validation) or not choices.classifier.kind.is_fitted:
        raise RocError(tr("The fewest predictors are found by cross-validating any classifier but the paper's."))
    if answer.quality.auc is None:
        raise RocError(tr("The fewest predictors go by the AUC, and these folds give none. Use fewer folds."))
    learner = plain_learner(training, choices)
    everything = len(training.schema.attributes)
    least = max(len(set(choices.classifier.always_use)), 1)
    counts = sorted({*range(1, min(everything, max(_MOST_TRIED, least)) + 1), everything})

    def ranked(cases: Cases, inner: Progress) -> tuple[Classifier, list[int]]:
        whole = learner.counted(cases, inner)
        return whole, learner.ranked(whole, cases, max(_MOST_TRIED, least), inner)

    estimates = dict[int, Estimates]()
    orders = []
    for fold, trial in enumerate(fold_trials(training, replace(answer.folds, repeats=1), ranked, progress)):
        (whole, order) = trial.model
        cards = {}
        assert trial.training is not None
        orders.append([whole.attributes[at] for at in order])
        for count in counts:
            if (kept := tuple(range(everything) if count == everything else order[:count])) not in cards:
                cards[kept] = learner.fitted_whole(
                    keeping(whole, kept, trial.training), trial.training, trial.progress
                ).scorecard
            if count not in estimates:
                estimates[count] = Estimates.blank(trial.whole, len(whole.classes), has_folds=True)
            keep = partial(estimates[count].put_piece, np.asarray(trial.rows), fold)
            decide_all(cards[kept], trial.cases, DecisionOptions(), trial.progress, keep)
    whole, order = ranked(training.cases, substep(progress, tr("Choosing the predictors"), 0.95))
    added = dict(enumerate((whole.attributes[at] for at in order), 1))
    sizes = []
    for count in counts:
        quality = Quality.of(estimates[count])
        name = added.get(count)
        sizes.append(Size(count, quality.auc, quality.log_loss, name, sum(name in each[:count] for each in orders)))
    best = max(size.auc or 0 for size in sizes[least - 1 :])
    enough = next(size.attributes for size in sizes[least - 1 :] if (size.auc or 0) >= best - _GOOD_ENOUGH)
    return Fewest(
        sizes, enough, len(orders), dict(Counter(name for each in orders for name in each[:enough]).most_common())
    )
