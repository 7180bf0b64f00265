"""What two switches would gain, each measured by trying it: gaps as evidence, and leaving the pairs out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....answers import Answer, Json
from ....choices import Choices
from ....errors import Action, Note, Remedy, RocError, checked
from ....evaluation import Performance, performance_of, predictions_of
from ....messages import Later, tr
from ....phrases import percent
from ....progress import Progress, substep
from ....reports import Block, Paragraph
from ....scorecards import Counts
from ....variables import Training
from ..model import Classifier
from .rivals import answered_anew

_LOW_COVERAGE = 0.9
_WORTH_AUC = 0.005
_WORTH_COVERAGE = 0.03
_CLEAR = 5  # standard deviations of χ²
_FEWEST_GAPS = 5
_CHANGES = {Action.USE_GAPS: "gaps_as_evidence", Action.DROP_PAIRS: "no_pairs"}
_GAINS_LITTLE = {
    Action.USE_GAPS: Later(
        "The gaps go with the outcome. Using them as evidence would gain little: AUC {auc:.3f}, with {share} decided."
    ),
    Action.DROP_PAIRS: Later(
        "Leaving out the pairs, whose gaps leave cases undecided, would gain little: AUC {auc:.3f}, with {share} "
        "decided."
    ),
}
_HELPS = {
    Action.USE_GAPS: Later(
        "The gaps go with the outcome. Using them as evidence would take the AUC from {old_auc:.3f} to {new_auc:.3f}, "
        "and the share decided from {before} to {after}. That holds only if new cases' gaps arise in the same way."
    ),
    Action.DROP_PAIRS: Later(
        "Leaving out the pairs, whose gaps leave cases undecided, would take the AUC from {old_auc:.3f} to "
        "{new_auc:.3f}, and the share decided from {before} to {after}."
    ),
}


class Switch(NamedTuple):
    """Each measure before the switch, and after it."""

    action: Action
    auc: tuple[float, float]
    coverage: tuple[float, float]

    @property
    def helps(self) -> bool:
        auc, coverage = (after - before for before, after in (self.auc, self.coverage))
        if self.action == Action.DROP_PAIRS:
            return coverage >= _WORTH_COVERAGE
        return auc >= _WORTH_AUC or (auc > -_WORTH_AUC and coverage >= _WORTH_COVERAGE)

    def block(self) -> Block:
        before, after = (percent(share, 0) for share in self.coverage)
        if not self.helps:
            return Paragraph(_GAINS_LITTLE[self.action](auc=self.auc[1], share=after))
        text = _HELPS[self.action](old_auc=self.auc[0], new_auc=self.auc[1], before=before, after=after)
        return Note(text, Remedy(self.action))


class Switches(NamedTuple):
    tried: list[Switch]

    def report(self) -> list[Block]:
        return [switch.block() for switch in self.tried] or [
            Paragraph(tr("Neither the gaps nor the pairs call for a change."))
        ]

    def figures(self) -> Json:
        return {
            "switches": [
                {"change": _CHANGES[each.action], "auc": each.auc[1], "coverage": each.coverage[1], "helps": each.helps}
                for each in self.tried
            ]
        }


def worth_trying(answer: Answer) -> Iterator[Action]:
    predictions = predictions_of(answer)
    model = checked(Classifier, predictions.classifiers[0])
    card = model.scorecard
    if (
        card.is_calibrated
        and not (card.points or model.fit.companions)
        and model.kept_counts is not None
        and _gaps_go_with_the_class(model.counts)
    ):
        yield Action.USE_GAPS
    if card.pairs and (predictions.score.coverage or 0) < _LOW_COVERAGE:
        yield Action.DROP_PAIRS


def _gaps_go_with_the_class(counts: Counts) -> bool:
    """A quick screen by Pearson's χ², to spare the trial where it is hopeless."""
    present = np.flatnonzero(counts.classes[:-1])
    sizes = counts.classes[present]
    gaps = np.array([table[-1, present] for table in counts.attributes])
    gaps = gaps[(gaps.sum(axis=1) >= _FEWEST_GAPS) & (gaps.sum(axis=1) < sizes.sum())]
    shares = gaps.sum(axis=1, keepdims=True) / sizes.sum()
    freedom = len(present) - 1
    chi_square = ((gaps - shares * sizes) ** 2 / (sizes * shares * (1 - shares))).sum(axis=1)
    return bool((chi_square > freedom + _CLEAR * np.sqrt(2 * freedom)).any())


def switches(
    _: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Switches:
    if training is None:
        raise RocError(
            tr("Trying another way to learn needs the training data, which a saved classifier does not hold.")
        )

    def measures(performance: Performance) -> tuple[float, float]:
        return performance.quality.auc or 0.5, performance.pooled.coverage or 0

    tried = []
    inner = substep(progress, tr("Trying other ways to learn"), 0.5)
    for action in worth_trying(answer):
        switched = answered_anew(training, choices.mended(Remedy(action)), answer, inner)
        auc, coverage = zip(measures(performance_of(answer)), measures(performance_of(switched)), strict=True)
        tried.append(Switch(action, auc, coverage))
    return Switches(tried)
