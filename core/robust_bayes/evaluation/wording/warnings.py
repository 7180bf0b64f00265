"""Warnings on a set of answers: few are decided, or they are no better than a guess."""

from ...errors import Action, Note, Remedy
from ...messages import tr, tr_n
from ...options import DecisionOptions
from ...phrases import named, percent, quoted
from ...scorecards import Scorecard
from ...variables import usual_positive
from ..metrics.confusion import Score

_FEWEST_TO_JUDGE = 30


def decision_notes(card: Scorecard, options: DecisionOptions, result: Score, repeats: int = 1) -> list[Note]:
    """`result` is pooled over the repeats."""
    notes = []
    if options.threshold is not None and options.positive is None and len(result.classes) == 2:
        positive = usual_positive(result.classes)
        taken = result.classes[positive]
        other = result.classes[1 - positive]
        text = tr(
            "The threshold applies to {taken}, and not to {other}: none was named as positive.",
            taken=quoted(taken),
            other=quoted(other),
        )
        notes.append(Note(text, Remedy(Action.NAME_POSITIVE, values=(other,)), warning=True))
    if options.propagation == "iterative" and len(result.classes) > 2:
        notes.append(Note(tr("Iterative propagation carries no guarantee beyond two classes."), warning=True))
    commonest, by_guessing = result.commonest
    # Costs give up accuracy on purpose.
    if result.decided_labelled >= _FEWEST_TO_JUDGE * repeats and result.correct <= by_guessing and not options.by_costs:
        text = tr(
            "On the decided cases, the accuracy is no better than that of always answering {commonest}.",
            commonest=quoted(commonest),
        )
        notes.append(Note(tr("{text} See the measures by outcome.", text=text), warning=True))
    if is_little_decided(result):
        notes += _undecided_notes(card, result)
    return notes


def is_little_decided(result: Score) -> bool:
    return 2 * result.decided < result.cases > 1


def _undecided_notes(card: Scorecard, result: Score) -> list[Note]:
    *by_attribute, (_, unlabelled) = card.training_gaps.items()
    gaps = sorted(((missing, name) for name, missing in by_attribute), reverse=True)
    causes = (
        [
            tr_n(
                "the outcome is missing in {count} training case",
                "the outcome is missing in {count} training cases",
                unlabelled,
            )
        ]
        if unlabelled
        else []
    )
    ways_out = tr("Weak dominance always decides, without the guarantee.")
    if gappiest := [name for missing, name in gaps[:3] if missing]:
        causes.append(tr("the training data has gaps (the most are in {gappiest})", gappiest=named(gappiest)))
        ways_out = tr("You can limit how biased the gaps may be. {ways_out}", ways_out=ways_out)
    cause = ", and ".join(causes) + tr(". Filled in different ways, they give different answers")
    amount = tr("Most cases are undecided ({decided})", decided=percent(1 - result.decided / result.cases, 1))
    text = f"{amount if result.decided else 'No case is decided'}: {cause if causes else 'the outcomes are tied'}."
    if unlabelled:
        ways_out = tr(
            "Leaving the cases without an outcome out of learning would narrow every interval. {ways_out}",
            ways_out=ways_out,
        )
    return [Note(f"{text} {ways_out}", Remedy(Action.DROP_UNLABELLED if unlabelled else Action.WEAK_DOMINANCE), True)]
