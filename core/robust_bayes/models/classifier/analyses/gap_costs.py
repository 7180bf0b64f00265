"""Which gaps are worth chasing? The coverage that each attribute's training gaps cost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....answers import Json
from ....arrays import at_rows, total
from ....decisions import Posterior, joint, rules
from ....evaluation import Trial, case_pieces, decide_all
from ....messages import numeral, tr, tr_as
from ....options import DecisionOptions
from ....phrases import percent, quoted
from ....progress import Progress
from ....reports import MOST_BARS, Bars, Block, Grid, Paragraph
from ....scorecards import Scorecard
from ....variables import Cases
from ..model import Classifier, scaled


class GapCost(NamedTuple):
    """`coverage` is an estimate: it supposes that the missing values are like the observed ones."""

    name: str
    missing: int
    coverage: float
    gain: float


class GapCosts(NamedTuple):
    """`coverage` is that of `options`, which has stochastic dominance in place of weak."""

    coverage: float
    ranking: tuple[GapCost, ...]
    options: DecisionOptions
    titles: Mapping[str, str]

    def figures(self) -> Json:
        return {"gap_costs": [cost._asdict() for cost in self.ranking]}

    def report(self) -> list[Block]:
        if not self.ranking:
            text = tr("The training data has no gaps in the variables that are used, so none is worth chasing.")
            return [Paragraph(text)]
        best = self.ranking[0]
        top = self.ranking[:MOST_BARS]
        lead = tr("No one variable's gaps are estimated to cost a tenth of a point of coverage by themselves.")
        if best.gain >= 0.001:
            lead = tr(
                "Recovering the {missing:,} missing values of {name} would raise coverage from {before} to an "
                "estimated {after}.",
                missing=best.missing,
                name=quoted(self.titles[best.name]),
                before=percent(self.coverage, 1),
                after=percent(best.coverage, 1),
            )
        caveat = tr(
            "The estimates are for {rule}, and suppose that the missing values are like the observed ones; the real "
            "values may differ.",
            rule=rules.rule_text(self.options),
        )
        rows = [
            (self.titles[cost.name], numeral(cost.missing), percent(cost.coverage, 1), numeral(100 * cost.gain, "+.1f"))
            for cost in self.ranking
        ]
        header = (tr("Variable"), tr("Training gaps"), tr("Estimated coverage"), tr("Gain (points)"))
        names = [self.titles[cost.name] for cost in top]
        gains = [100 * cost.gain for cost in top]
        axis = tr_as("percentage points", "points")
        bars = Bars(tr("Estimated gain in coverage"), axis, names, gains, [numeral(gain, "+.1f") for gain in gains])
        return [Paragraph.of(lead, caveat), Grid(tr("Coverage if the gaps were filled"), header, rows), bars]


def gap_costs(
    trials: Iterable[Trial[Classifier]], options: DecisionOptions, whole: Classifier, progress: Progress
) -> GapCosts:
    """`whole` is the classifier of all the training data, whose gaps are reported."""
    # Weak dominance always decides, so its coverage would show nothing.
    options = replace(options, rule="stochastic") if options.rule == "weak" else options
    gains: dict[str, float] = defaultdict(float)
    missing = {name: gaps for name, gaps in whole.scorecard.training_gaps.items() if gaps}
    cases = decided = 0.0
    for classifier, _, held_out, *_ in trials:
        now = decide_all(classifier.scorecard, held_out, options)[1].decided
        cases += held_out.mass
        decided += now
        gappy = {position: name for position, name in enumerate(classifier.attributes) if name in missing}
        for name in gappy.values():
            gains[name] -= now
        for position, rows, posterior in _each_at_random(classifier.scorecard, held_out, gappy, options, progress):
            is_decided = rules.decide(posterior, options, whole.classes) != rules.UNDECIDED
            gains[gappy[position]] += total(is_decided, at_rows(held_out.masses, rows))
        if classifier.census.missing_classes and (card := _without_unlabelled(classifier)):
            labelled_only = decide_all(card, held_out, options)[1]
            gains[whole.schema.variables[-1].name] += labelled_only.decided - now
    costs = (GapCost(name, n, (decided + gains[name]) / cases, gains[name] / cases) for name, n in missing.items())
    titles = {variable.name: variable.title for variable in whole.schema.variables}
    return GapCosts(decided / cases, tuple(sorted(costs, key=lambda cost: -cost.gain)), options, titles)


def _each_at_random(
    card: Scorecard, cases: Cases, attributes: Iterable[int], options: DecisionOptions, progress: Progress
) -> Iterator[tuple[int, slice, Posterior]]:
    """Yields, piece by piece, the posterior with each of these attributes, alone, taken as missing at random."""
    card = card.under(options.gap_bias)
    gaps = card.census.missing_by_attribute
    effects_of = defaultdict(list)
    for at, effect in enumerate(card.effects):
        gappy = [position for position in effect.value_positions if gaps[position]] or effect.value_positions
        if len(gappy) == 1:  # a pair with gaps on both sides stays in doubt
            effects_of[gappy[0]].append(at)
    for rows in case_pieces(len(card.intercepts), len(cases)):
        states = card.states_of(cases, rows)
        whole = card.total_evidence(states)
        for at in attributes:
            progress(tr("Ranking the gaps"), rows.start / len(cases))
            if options.propagation == "iterative":
                yield at, rows, replace(card, settled=effects_of[at]).propagated(states, "iterative")
            else:  # joint evidence is a sum, so one part of it can be taken out
                yield at, rows, joint(card.classes, whole - sum(card.doubt(states, each) for each in effects_of[at]))


def _without_unlabelled(classifier: Classifier) -> Scorecard | None:
    if classifier.fit.is_updated_by_counts:
        return scaled(classifier, np.append(np.ones(len(classifier.classes), np.int64), 0)).scorecard
    return replace(classifier.scorecard, start_doubt=None) if classifier.scorecard.start_doubt else None
