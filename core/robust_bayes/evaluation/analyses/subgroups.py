"""A classifier's performance in the groups of cases that a column makes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import Ints
from ...cautions import Caution
from ...errors import RocError
from ...messages import Later, tr, tr_n
from ...options import DecisionOptions
from ...phrases import named, quoted, with_interval
from ...progress import Progress, substep
from ...reports import Block, Estimated, Grid, Paragraph, Whiskers
from ...scorecards import Scored
from ...tables import Column
from ...variables import FEWEST_NAMED, Matched, Training, subgroups_by
from ..metrics.confusion import score
from ..metrics.estimates import Estimates
from ..metrics.performance import Performance
from ..metrics.quality import Quality
from ..validation.batches import decide_all
from ..validation.folds import Learner
from ..validation.predictions import Predictions

MOST_SUBGROUPS = 60
_SMALL = 20  # cases of the class of interest, or of the others
_PLOTTED = {"auc": Later("AUC"), "observed_over_expected": Later("observed over expected")}
_TABLED = {"auc": ".3f", "observed_over_expected": ".2f", "overall_sensitivity": "%", "overall_specificity": "%"}


class Subgroup(NamedTuple):
    """`events` are the cases of the class of interest."""

    name: str
    state: str
    cases: int
    events: int
    is_small: bool
    performance: Performance

    def figures(self) -> Json:
        about = {
            "name": self.name,
            "state": self.state,
            "cases": self.cases,
            "events": self.events,
            "small": self.is_small,
        }
        return about | self.performance.values | {"intervals": self.performance.intervals}


def _performance_in(predictions: Predictions, rows: Ints) -> Performance:
    """A group's weights for censoring are its own. A single subject's rows are taken as independent."""
    assert predictions.estimates is not None
    cases = predictions.matched.cases.take(rows)
    classes = predictions.classes
    cases = cases.weighed() if cases.followed else cases
    if cases.groups is not None and not np.ptp(cases.groups):
        cases = replace(cases, groups=None)
    estimates = predictions.estimates.of(cases, rows)
    decisions = predictions.decisions[rows]
    options = replace(predictions.options, positive=classes[predictions.performance.positive])
    result = score(classes, cases.classes, decisions, cases.masses)
    return Performance((result,), Quality.of(estimates), options, cases, decisions, estimates)


def divided_by(matched: Matched, name: str) -> tuple[Column, list[str], Ints]:
    """The column, its subgroups' labels, and each row's subgroup."""
    column = matched.table.find(matched.sources.get(name, name)) or matched.table.column(name)
    variable = next((each for each in matched.schema.attributes if matched.sources.get(each.name) == column.name), None)
    labels, places = subgroups_by(column, variable)
    if len(labels) - 1 > MOST_SUBGROUPS:
        text = tr(
            "{name} makes {count:,} subgroups, and the limit is {limit}.",
            name=quoted(column.name),
            count=len(labels) - 1,
            limit=MOST_SUBGROUPS,
        )
        raise RocError(text)
    return column, labels, places


def subgroups_in(predictions: Predictions, name: str, progress: Progress) -> Iterator[Subgroup]:
    column, labels, places = divided_by(predictions.matched, name)
    are_scored = predictions.matched.cases.are_tested(len(predictions.classes))
    for at, label in enumerate(labels):
        progress(tr("Judging the subgroups"), at / len(labels))
        if len(rows := np.flatnonzero((places == at) & are_scored)):
            performance = _performance_in(predictions, rows)
            sizes = performance.cases.class_cases(len(predictions.classes))
            events = int(sizes[performance.positive])
            is_small = bool(min(events, sizes.sum() - events) < _SMALL)
            yield Subgroup(column.name, label, performance.cases.total, events, is_small, performance)


class Subgroups(NamedTuple):
    """The values of `left_out`, if there is one, were each tested by a classifier that was learned without it."""

    groups: Sequence[Subgroup]
    whole: Performance
    left_out: str | None

    def figures(self) -> Json:
        return {"sites" if self.left_out else "subgroups": [group.figures() for group in self.groups]}

    def _estimated(self, key: str) -> Estimated:
        values = [np.nan if (value := each.performance.values[key]) is None else value for each in self.groups]
        lower, upper = zip(
            *(each.performance.intervals.get(key, (np.nan, np.nan)) for each in self.groups), strict=True
        )
        reference = (self.whole.values[key] or 0.5) if key == "auc" else 1
        return Estimated(_PLOTTED[key](), values, lower, upper, reference)

    @property
    def _labels(self) -> list[str]:
        return [f"{group.name}: {group.state}" for group in self.groups]

    def _off(self) -> tuple[list[str], list[str], list[str]]:
        """The groups with a clearly lower AUC, with risks that are too low, and with risks that are too high."""
        auc, level = map(self._estimated, _PLOTTED)
        worse = [label for label, upper in zip(self._labels, auc.upper, strict=True) if upper < auc.reference]
        low = [label for label, lower in zip(self._labels, level.lower, strict=True) if lower > 1]
        high = [label for label, upper in zip(self._labels, level.upper, strict=True) if upper < 1]
        return worse, low, high

    def _large_enough(self) -> "Subgroups":
        return self._replace(groups=[group for group in self.groups if group.cases >= FEWEST_NAMED])

    def cautions(self) -> list[Caution]:
        shown = self._large_enough()
        off = dict.fromkeys(chain(*shown._off())) if shown.groups else {}
        return [Caution("worse in subgroups", {"subgroups": tuple(off)})] if off else []

    def _findings(self) -> Iterator[str]:
        worse, low, high = self._off()
        if worse:
            yield tr("The AUC is below the overall one for {subgroups}.", subgroups=named(worse, 4))
        else:
            yield tr("No subgroup's AUC is clearly below the overall one.")
        if low:
            yield tr("The risks are too low for {subgroups}.", subgroups=named(low, 4))
        if high:
            yield tr("The risks are too high for {subgroups}.", subgroups=named(high, 4))
        if worse or low or high:
            yield tr("By chance, about one interval in twenty misses its line.")
        if any(group.is_small for group in self.groups):
            yield tr(
                "A hollow mark, or a star, means under {count} cases with the outcome or without: too few to judge.",
                count=_SMALL,
            )
        if self.left_out:
            yield tr(
                "Each value of {name} was left out in turn, and the rest learned from.", name=quoted(self.left_out)
            )

    def report(self) -> list[Block]:
        shown = self._large_enough()
        few = len(self.groups) - len(shown.groups)
        text = tr_n(
            "Not shown, for having under {fewest} cases: {count} subgroup.",
            "Not shown, for having under {fewest} cases: {count} subgroups.",
            few,
            fewest=FEWEST_NAMED,
        )
        return [*(shown._tabled(self._covering()) if shown.groups else ()), *([Paragraph(text)] if few else ())]

    def _covering(self) -> list[Subgroup]:
        """The groups whose outcomes go untold, or else those of a few cases would follow by subtraction."""
        covering = []
        for name in dict.fromkeys(group.name for group in self.groups):
            own = sorted((group for group in self.groups if group.name == name), key=lambda group: group.cases)
            few = [group for group in own if group.cases < FEWEST_NAMED]
            if 0 < sum(group.cases for group in few) < FEWEST_NAMED:
                covering += own[len(few) : len(few) + 1]
        return covering

    def _tabled(self, covering: Sequence[Subgroup]) -> list[Block]:
        labels = self._labels
        rows = [
            (
                label + (" *" if group.is_small else ""),
                tr("{events:,} of {cases:,}", events=group.events, cases=group.cases)
                if not any(group is each for each in covering)
                else "–",
                *(
                    with_interval(
                        group.performance.values[key],
                        group.performance.intervals.get(key) if key in _PLOTTED else None,
                        form,
                    )
                    for key, form in _TABLED.items()
                ),
            )
            for label, group in zip(labels, self.groups, strict=True)
        ]
        positive = self.whole.positive_in_words
        header = (
            tr("Subgroup"),
            tr("Outcomes"),
            tr("AUC (95% CI)"),
            tr("Observed / expected"),
            tr("Sensitivity"),
            tr("Specificity"),
        )
        measures = list(map(self._estimated, _PLOTTED))
        are_small = [group.is_small for group in self.groups]
        title = tr("Performance for {outcome} by subgroup, with 95% CIs", outcome=positive)
        return [
            Paragraph.of(*self._findings()),
            Whiskers(title, labels, measures, are_small),
            Grid(tr("Performance for {outcome} by subgroup", outcome=positive), header, rows),
        ]


def each_site_left_out(
    training: Training, learn: Learner[Scored], name: str, options: DecisionOptions, progress: Progress
) -> Subgroups:
    """Each site is answered by a classifier that was learned from the others. Cases without a site count as one."""
    schema = training.schema
    cases = training.cases
    matched = Matched(schema, training.definition.table, cases, {each.name: each.name for each in schema.variables})
    column, labels, places = divided_by(matched, name)
    sites = np.unique(places[cases.labels < len(schema.classes)])
    if len(sites) < 2:
        raise RocError(
            tr(
                "Leaving a site out needs two at least, and {name} has {count}.",
                name=quoted(column.name),
                count=len(sites),
            )
        )
    estimates = Estimates.blank(cases, len(schema.classes), has_folds=True)
    decisions = np.zeros(len(cases), np.int16)
    models = []
    scores = []
    for fold, site in enumerate(sites.tolist()):
        inner = substep(progress, tr("Leaving out {site}", site=labels[site]), fold / len(sites))
        rows = np.flatnonzero(places == site)
        rest, held = cases.split(rows)
        models.append(learn(rest, inner))
        decisions[rows], result = decide_all(
            models[-1].scorecard, held, options, inner, partial(estimates.put_piece, rows, fold)
        )
        scores.append(result)
    owners = np.searchsorted(sites, places).clip(max=len(sites) - 1)
    tried = Predictions(
        matched, models, owners, options, decisions, reduce(add, scores), Quality.of(estimates), estimates
    )
    return Subgroups(list(subgroups_in(tried, name, progress)), tried.performance, column.name)
