"""Warnings on a set of answers: few are decided, or they are no better than a guess."""

from ...errors import Action, Note, Remedy
from ...messages import Later, tr, tr_n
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
            "The threshold applies to {outcome}, and not to {other}: none was named as positive.",
            outcome=quoted(taken),
            other=quoted(other),
        )
        notes.append(Note(text, Remedy(Action.NAME_POSITIVE, values=(other,)), warning=True))
    if options.propagation == "iterative" and len(result.classes) > 2:
        notes.append(Note(tr("Iterative propagation carries no guarantee beyond two classes."), warning=True))
    commonest, by_guessing = result.commonest
    # Costs give up accuracy on purpose.
    if result.decided_labelled >= _FEWEST_TO_JUDGE * repeats and result.correct <= by_guessing and not options.by_costs:
        text = tr(
            "On the decided cases, the accuracy is no better than that of always answering {outcome}. See the "
            "measures by outcome.",
            outcome=quoted(commonest),
        )
        notes.append(Note(text, warning=True))
    if is_little_decided(result):
        notes += _undecided_notes(card, result)
    return notes


def is_little_decided(result: Score) -> bool:
    return 2 * result.decided < result.cases > 1


def _undecided_notes(card: Scorecard, result: Score) -> list[Note]:
    *by_attribute, (_, unlabelled) = card.training_gaps.items()
    gaps = sorted(((missing, name) for name, missing in by_attribute), reverse=True)
    gappiest = named(name for missing, name in gaps[:3] if missing)
    if unlabelled and gappiest:
        cause = tr_n(
            "the outcome is missing in {count} training case, and the training data has gaps (the most are in {names})",
            "the outcome is missing in {count} training cases, and the training data has gaps (the most are in "
            "{names})",
            unlabelled,
            names=gappiest,
        )
    elif unlabelled:
        cause = tr_n(
            "the outcome is missing in {count} training case",
            "the outcome is missing in {count} training cases",
            unlabelled,
        )
    elif gappiest:
        cause = tr("the training data has gaps (the most are in {names})", names=gappiest)
    else:
        cause = tr("the outcomes are tied")
    share = percent(1 - result.decided / result.cases, 1)
    lead = (
        Later("Most cases are undecided ({share}): {cause}.")
        if result.decided
        else Later("No case is decided: {cause}.")
    )
    sentences = [
        lead(share=share, cause=cause),
        tr("Filled in different ways, they give different answers.") if unlabelled or gappiest else "",
        tr("Leaving the cases without an outcome out of learning would narrow every interval.") if unlabelled else "",
        tr("You can limit how biased the gaps may be.") if gappiest else "",
        tr("Weak dominance always decides, without the guarantee."),
    ]
    remedy = Remedy(Action.DROP_UNLABELLED if unlabelled else Action.WEAK_DOMINANCE)
    return [Note(" ".join(filter(None, sentences)), remedy, True)]
