"""Changes that would decide more cases, each measured by trying it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....answers import Answer, Json
from ....choices import Choices
from ....errors import Action, Note, Remedy
from ....evaluation import performance_of, predictions_of
from ....messages import tr, tr_n
from ....phrases import percent, quoted
from ....progress import Progress, substep
from ....reports import Block, Paragraph
from ....variables import Training
from ..model import Classifier
from ..naive_bayes.priors import still_applicable
from .rivals import answered_anew, prepared_anew

_BIASES = (3.0, 2.0, 1.5, 1.0)
_MORE_CAUTION = 0.3
_WORTH_OFFERING = 0.02


class WayOut(NamedTuple):
    text: str
    remedy: Remedy
    coverage: float = 0


class WaysOut(NamedTuple):
    ways: list[WayOut]

    def report(self) -> list[Block]:
        notes = [
            Note(tr("{change}: {share} would be decided.", change=way.text, share=percent(way.coverage, 0)), way.remedy)
            for way in self.ways
        ]
        return [*notes] or [Paragraph(tr("No simple change would decide many more cases."))]

    def figures(self) -> Json:
        return {"ways_out": [{"change": way.text, "coverage": way.coverage} for way in self.ways]}


def ways_out(
    model: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> WaysOut:
    predictions = predictions_of(answer)
    choices = replace(choices, deciding=predictions.options)

    def tried(way: WayOut) -> WayOut:
        other = choices.mended(way.remedy)
        inner = substep(progress, tr("Trying the ways out"), 0.5)
        if other.deciding != choices.deciding or training is None:
            changed = answer.decided_by(other.deciding, inner) or predictions.decided_by(other.deciding, inner)
        else:
            changed = _learned_anew(training, other, answer, inner)
        return way._replace(coverage=performance_of(changed).pooled.coverage or 0)

    floor = (performance_of(answer).pooled.coverage or 0) + _WORTH_OFFERING
    ways = list(map(tried, _changes_to_learning(model, choices))) if training else []
    # Of the limits on the gap bias, the loosest that decides most cases, or else the strictest.
    for bias in (limit for limit in _BIASES if limit < (choices.deciding.gap_bias or math.inf)):
        text = tr("Assume that the gaps are at most {bias:g} times as biased as chance", bias=bias)
        if bias == 1:
            text = tr("Assume that the gaps fall by chance")
        limited = tried(WayOut(text, Remedy(Action.LIMIT_GAP_BIAS, values=(f"{bias:g}",))))
        if limited.coverage > 0.75 or bias == _BIASES[-1]:
            ways.append(limited)
            break
    ways.append(WayOut(tr("Always give the best guess, without the guarantee"), Remedy(Action.WEAK_DOMINANCE), 1))
    return WaysOut([way for way in ways if way.coverage >= floor])


def _changes_to_learning(model: Classifier, choices: Choices) -> Iterator[WayOut]:
    if unlabelled := model.census.missing_classes:
        text = tr_n(
            "Leave the {count} case without an outcome out of learning",
            "Leave the {count} cases without an outcome out of learning",
            unlabelled,
        )
        yield WayOut(text, Remedy(Action.DROP_UNLABELLED))
    if not choices.classifier.kind.is_fitted:
        yield WayOut(tr("The weighted classifier leans less on predictors with gaps"), Remedy(Action.USE_WEIGHTED))
    elif choices.classifier.caution < _MORE_CAUTION:
        text = tr("Lean still less on predictors with gaps, for a little accuracy")
        yield WayOut(text, Remedy(Action.RAISE_CAUTION, values=(str(_MORE_CAUTION),)))
    gaps = np.zeros(len(model.attributes))
    for effect, scores in zip(model.scorecard.effects, model.scorecard.scores, strict=True):
        gaps[effect.value_positions] += scores.has_gaps * scores.weight
    gaps *= model.census.missing_by_attribute
    if gaps.any():
        name = model.attributes[int(gaps.argmax())]
        text = tr("Assume that the gaps of {name} fall by chance", name=quoted(name))
        yield WayOut(text, Remedy(Action.ASSUME_RANDOM, (name,)))


def _learned_anew(training: Training, choices: Choices, answer: Answer, progress: Progress) -> Answer:
    other = prepared_anew(training, choices, progress)
    if still_applicable(choices.priors, other.schema) != choices.priors:
        return answer  # edited priors would not fit other bins, so this is no way out
    return answered_anew(other, choices, answer, progress)
