"""Why one case got its answer."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ..messages import Later, numeral, tr
from ..options import DecisionOptions
from ..phrases import abridged, chance_text, interval_text, listed, one_line, percent, quoted, shortened
from ..reports import MOST_BARS, Block, Crowd, Grid, Heading, Paragraph, Ranges, Risk, Span
from ..tables import is_number
from ..variables import usual_positive
from .pending import Pending
from .promise import Promise
from .rules import assumption_text
from .tipping import strength_text

_MOST_EVIDENCE = 9
_CHANCES = {  # by whether it is a risk, and whether there is a threshold
    (True, True): Later("The risk of {outcome} is {chance}, against a threshold of {threshold:g}%."),
    (True, False): Later("The risk of {outcome} is {chance}."),
    (False, True): Later("The probability of {outcome} is {chance}, against a threshold of {threshold:g}%."),
    (False, False): Later("The probability of {outcome} is {chance}."),
}
_PER_HUNDRED = {0: Later("Under 1 in 100 like this: {outcome}"), 100: Later("Over 99 in 100 like this: {outcome}")}


@dataclass(frozen=True)
class Evidence:
    """An interval of log-odds for the leading class. `state` is None where the case says nothing."""

    name: str
    state: str | None
    lower: float
    upper: float
    training_gaps: int
    title: str
    shown: str = ""  # the state, with its cut points in round digits


@dataclass(frozen=True)
class Explanation:
    """`blamed` lists the attributes, widest first, whose training gaps leave the case undecided.

    `prevalence`, each class's share in training, is given only where so little is known that the estimates may stray.
    """

    decision: str | None
    leading: str
    rival: str
    candidates: tuple[str, ...]
    prior: Evidence
    evidence: tuple[Evidence, ...]
    blamed: tuple[Evidence, ...]
    blames_classes: bool
    intervals: Mapping[str, tuple[float, float]]
    probabilities: Mapping[str, float]
    likeliest: str
    tipping_point: float
    pending: Pending
    cautions: tuple[str, ...]
    prevalence: Mapping[str, float] | None
    words: Mapping[str, str] = field(default_factory=dict)  # each class, as a sentence names it
    risk_of: Mapping[str, str] = field(default_factory=dict)  # for an event by a horizon, its words
    other_samples: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # the range of such a risk
    is_recalibrated: bool = False
    points: int | None = None
    unknown: Evidence | None = None  # what the unknown values probably add
    promise: Promise = field(default_factory=Promise)

    def in_words(self, name: str) -> str:
        return self.words.get(name) or quoted(name)

    @property
    def strength(self) -> str:
        """The likeliest class, and how much it would take to overturn it."""
        share = percent(min(self.probabilities[self.likeliest], 0.999), 0)
        name = self.in_words(self.likeliest) if is_number(self.likeliest) else one_line(self.likeliest)
        return f"{name}, {share}; {strength_text(self.tipping_point)}"


def verdict(explanation: Explanation, options: DecisionOptions) -> str:
    """States one case's answer, or why it is undecided."""
    if explanation.decision is not None:
        return _decided(explanation, explanation.in_words(explanation.decision), options)
    if options.by_costs:
        opening = tr("Too close to call: no decision is sure to be the cheapest.")
    elif len(explanation.candidates) == 1:
        only = quoted(explanation.candidates[0])
        opening = tr("Undecided, though pairwise dominance would decide {outcome}.", outcome=only)
    else:
        opening = tr(
            "Undecided between {outcomes}.", outcomes=listed(map(explanation.in_words, explanation.candidates))
        )
    causes = [
        tr("{predictor} ({count:,} missing)", predictor=quoted(item.title), count=item.training_gaps)
        for item in explanation.blamed
    ]
    if explanation.blames_classes:
        causes.append(tr("the outcome ({count:,} missing)", count=explanation.prior.training_gaps))
    doubt = tr("The doubt comes from gaps in the training data, in {columns}.", columns=listed(causes))
    return " ".join([opening, doubt if causes else tr("The evidence is exactly tied.")])


def _decided(explanation: Explanation, answer: str, options: DecisionOptions) -> str:
    sure = assumption_text(options)
    if options.threshold and len(explanation.intervals) > 2 and explanation.decision != options.positive:
        text = Later(
            "{outcome} is below its threshold, {on_what_assumption}. Of the others, {answer} is the likeliest."
        )
        return text(outcome=explanation.in_words(options.positive or ""), on_what_assumption=sure, answer=answer)
    if options.propagation == "iterative" and options.rule == "stochastic" and not options.by_costs:
        return tr(
            "{answer} is the most probable outcome by the paper's iteration, which is safe for two classes only.",
            answer=answer,
        )
    if options.by_costs:
        return tr("{answer} is the cheapest decision, {on_what_assumption}.", answer=answer, on_what_assumption=sure)
    if options.rule == "weak" and len(explanation.candidates) > 1:
        text = Later("{answer} is the best guess, but filling the training gaps could favour {rival}.")
        return text(answer=answer, rival=explanation.in_words(explanation.rival))
    return tr("{answer} is the most probable outcome, {on_what_assumption}.", answer=answer, on_what_assumption=sure)


def case_sentences(explanation: Explanation, options: DecisionOptions) -> str:
    """States the answer at a threshold, and otherwise the likeliest class; and how firm that is, on what terms."""
    if options.threshold:
        return f"{_headline(explanation, options)} {_firmness_with_terms(explanation, options)}"
    return f"{_likeliest_and_verdict(explanation, options)} {explanation.promise.terms(options)}"


def _firmness_with_terms(explanation: Explanation, options: DecisionOptions) -> str:
    is_referred = options.by_costs and explanation.decision is None  # of which nothing is promised
    return _how_firm(explanation, options) + ("" if is_referred else f" {explanation.promise.terms(options)}")


def _likeliest_and_verdict(explanation: Explanation, options: DecisionOptions) -> str:
    is_repeat = explanation.decision == explanation.likeliest and explanation.tipping_point == math.inf
    rest = "" if is_repeat and not options.by_costs else f" {verdict(explanation, options)}"
    return tr("Likeliest: {outcome_and_firmness}.", outcome_and_firmness=explanation.strength) + rest


def evidence_chart(explanation: Explanation, options: DecisionOptions) -> Ranges:
    """Charts the strongest evidence, with the class of interest on the right."""
    known = [item for item in explanation.evidence if item.state is not None and (item.lower or item.upper)]
    known.sort(key=lambda item: (item not in explanation.blamed, -max(abs(item.lower), abs(item.upper))))
    items = [*known[:_MOST_EVIDENCE], *filter(None, [explanation.unknown]), explanation.prior]
    left = explanation.rival
    right = explanation.leading
    lower = [item.lower for item in items]
    upper = [item.upper for item in items]
    if left == _focus(explanation, options):
        left, right, lower, upper = right, left, [-end for end in upper], [-end for end in lower]
    title = tr("Evidence")
    if len(known) > _MOST_EVIDENCE:
        title = tr("Evidence (strongest {shown} of {total:,})", shown=_MOST_EVIDENCE, total=len(known))
    left, right = (abridged(explanation.in_words(name) if is_number(name) else name, 16) for name in (left, right))
    return Ranges(
        title,
        tr("← {left}   log-odds   {right} →", left=left, right=right),
        [f"{abridged(item.title, 26)}: {item.shown}" if item.state else item.title for item in items],
        [Span("", lower, upper)],
        scale="around zero",
    )


def _focus(explanation: Explanation, options: DecisionOptions) -> str:
    """The class to report on: the positive one, else the second of two, else the likeliest."""
    classes = list(explanation.intervals)
    return options.positive or (classes[usual_positive(classes)] if len(classes) == 2 else explanation.likeliest)


def _is_blank(explanation: Explanation) -> bool:
    return all(item.state is None for item in explanation.evidence)


def _headline(explanation: Explanation, options: DecisionOptions) -> str:
    if _is_blank(explanation):
        return tr("Nothing is known of this case yet, so this is only the starting point.")
    name = _focus(explanation, options)
    answer = tr("too close to call") if explanation.decision is None else explanation.in_words(explanation.decision)
    opening = Later("Answer so far: {answer}.") if explanation.pending.could_flip else Later("Answer: {answer}.")
    total = "" if explanation.points is None else tr("Its points add up to {points}.", points=explanation.points)
    risk = _CHANCES[name in explanation.risk_of, bool(options.threshold)](
        outcome=explanation.in_words(name),
        chance=chance_text(explanation.probabilities[name]),
        threshold=100 * (options.threshold or 0),
    )
    return " ".join(filter(None, [opening(answer=answer), total, risk]))


def _how_firm(explanation: Explanation, options: DecisionOptions) -> str:
    if not options.by_costs:  # under costs, the likeliest class is irrelevant
        return _likeliest_and_verdict(explanation, options)
    if options.threshold is None:
        return verdict(explanation, options)
    if explanation.decision is None:
        low, high = map(chance_text, explanation.intervals[_focus(explanation, options)])
        return tr("The gaps in the training data allow {low} to {high}, on both sides of it.", low=low, high=high)
    sure = assumption_text(options)
    if explanation.decision == _focus(explanation, options):
        return tr("On what is known, it is above the threshold {on_what_assumption}.", on_what_assumption=sure)
    return tr("On what is known, it is below the threshold {on_what_assumption}.", on_what_assumption=sure)


def _risk(explanation: Explanation, options: DecisionOptions) -> Risk:
    name = _focus(explanation, options)
    pending = explanation.pending
    at = list(explanation.intervals).index(name)
    best = explanation.probabilities[name]
    reach = (pending.lower[at], pending.upper[at]) if pending.open_values else None
    wording = _PER_HUNDRED.get(round(100 * best), Later("{cases} in 100 like this: {outcome}"))
    title = wording(cases=round(100 * best), outcome=explanation.in_words(name))
    likely = pending.likely[at] if pending.likely else None
    return Risk(title, best, explanation.intervals[name], reach, options.threshold, likely)


def _prevalence_text(explanation: Explanation, prevalence: Mapping[str, float], name: str) -> str:
    text = Later("The outcome is {outcome} in {share} of the training cases.")
    if explanation.is_recalibrated:
        text = Later("The outcome is {outcome} in {share} of the cases that it was recalibrated for.")
    return text(outcome=explanation.in_words(name), share=chance_text(prevalence[name]))


def _blank_report(explanation: Explanation, prevalence: Mapping[str, float], options: DecisionOptions) -> list[Block]:
    """Shows the prevalence, as an estimate would rest on the intercepts alone."""
    is_named = options.positive or len(prevalence) == 2
    name = _focus(explanation, options) if is_named else max(prevalence, key=prevalence.__getitem__)
    first = [tr("Begin with {predictor}.", predictor=quoted(test.title)) for test in explanation.pending.next_tests[:1]]
    title = (
        tr("Of 100 cases that it was recalibrated for") if explanation.is_recalibrated else tr("Of 100 training cases")
    )
    return [
        Heading(tr("Nothing is known of this case yet."), 3),
        Paragraph(_prevalence_text(explanation, prevalence, name)),
        Crowd(title, prevalence[name], shortened(name, 20), tr("others")),
        Paragraph.of(tr("Give what you know, and leave the rest unknown."), *first),
    ]


def _in_other_samples(explanation: Explanation, name: str) -> list[Paragraph]:
    if name not in explanation.other_samples:
        return []
    low, high = map(chance_text, explanation.other_samples[name])
    if low == high:
        return [Paragraph(tr("In resamples of the training cases, a risk like this stayed at {risk}.", risk=low))]
    text = tr("In resamples of the training cases, a risk like this ran from {low} to {high}.", low=low, high=high)
    return [Paragraph(text)]


def _little_known(explanation: Explanation, prevalence: Mapping[str, float], name: str) -> Paragraph:
    advice = tr('With so little known, go by the range "with all results in". The figures for now can be far off.')
    return Paragraph(f"{advice} {_prevalence_text(explanation, prevalence, name)}")


def case_report(explanation: Explanation, options: DecisionOptions) -> list[Block]:
    focus = _focus(explanation, options)
    prevalence = explanation.prevalence
    if prevalence and _is_blank(explanation):
        return _blank_report(explanation, prevalence, options)
    bounds = [(name, *interval) for name, interval in explanation.intervals.items()]
    highest = sorted(bounds, key=lambda bound: -bound[2])[:MOST_BARS]
    _, lower, upper = zip(*highest, strict=True)
    labels = [f"{shortened(name, 14)}: {interval_text(low, high, 2)}" for name, low, high in highest]
    rows = [
        (
            item.title,
            tr("(left out)") if item.state is None else item.shown,
            numeral(item.lower, "+.3f"),
            numeral(item.upper, "+.3f"),
        )
        for item in (*explanation.evidence, *filter(None, [explanation.unknown]), explanation.prior)
    ]
    estimates = [
        (name, numeral(explanation.probabilities[name], ".4f"), interval_text(low, high)) for name, low, high in bounds
    ]
    leading, rival = map(explanation.in_words, (explanation.leading, explanation.rival))
    title = tr("Log-odds of {outcome} against {rival}", outcome=leading, rival=rival)
    classes = Ranges(
        tr("Probability of each outcome"), tr("probability"), labels, [Span("", lower, upper)], scale="whole"
    )
    return [
        Heading(_headline(explanation, options), 3),
        Paragraph.of(_firmness_with_terms(explanation, options), explanation.pending.caution),
        _risk(explanation, options),
        *_in_other_samples(explanation, focus),
        *([_little_known(explanation, prevalence, focus)] if prevalence else []),
        *map(Paragraph, explanation.cautions),
        *explanation.pending.report(list(explanation.intervals).index(focus), focus),
        *([classes] if len(bounds) > 2 else []),
        evidence_chart(explanation, options),
        Grid(tr("Probabilities"), (tr("Outcome"), tr("Best estimate"), tr("Interval")), estimates),
        Grid(title, (tr("Predictor"), tr("Category"), tr("Lower"), tr("Upper")), rows, 2),
    ]


def case_figures(explanation: Explanation, options: DecisionOptions) -> dict[str, Any]:
    lower, upper = zip(*explanation.intervals.values(), strict=True)
    return (
        {
            "predicted": explanation.decision,
            "candidates": explanation.candidates,
            "verdict": verdict(explanation, options),
            "lower": lower,
            "upper": upper,
            "likeliest": explanation.likeliest,
            "probability": list(explanation.probabilities.values()),
            "tipping_point": explanation.tipping_point if explanation.tipping_point < math.inf else None,
            "strength": explanation.strength,
            "terms": explanation.promise.terms(options),
            "leading": explanation.leading,
            "rival": explanation.rival,
            "evidence": [asdict(item) for item in explanation.evidence],
            "blamed": [item.name for item in explanation.blamed],
            "pending": explanation.pending.figures(),
        }
        | ({"unknown_values": explanation.unknown.lower} if explanation.unknown else {})
        | ({} if explanation.points is None else {"total_points": explanation.points})
        | ({"other_samples": explanation.other_samples} if explanation.other_samples else {})
    )
