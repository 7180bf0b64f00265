"""How good a classifier is, against what, and what to be wary of, in a few sentences."""

from collections.abc import Iterator

import numpy as np

from ..answers import Verdict
from ..decisions import rules
from ..options import DecisionOptions
from ..phrases import chance_text, counted, percent
from .performance import Performance

_SELDOM, _NEARLY_PERFECT = 0.25, 0.9995
_FEW_EVENTS, _FEW_OF_A_CLASS = 50, 10


def verdict_on(performance: Performance) -> Verdict:
    quality, sizes = performance.quality, performance.class_sizes
    if quality.overall_accuracy is None:
        guarantee = _guarantee(performance) or "These answers carry no guarantee."
        return Verdict([guarantee, "They are not scored, as no outcome was found for them."], is_success=False)
    commonest, by_guessing = performance.in_words(int(sizes.argmax())), sizes.max() / performance.scores[0].labelled
    ranks_well = performance.intervals.get("auc", (0, 0))[0] > 0.5
    beats_guessing = quality.overall_accuracy > by_guessing + 1e-9
    right = (
        f"Its likeliest outcome is right for {percent(quality.overall_accuracy, 1)} of all cases, against "
        f"{percent(by_guessing, 1)} for always answering {commonest}."
    )
    cautions = [*_too_few(performance), *_seldom_found(performance), *_too_good(performance)]
    has_two_classes = np.count_nonzero(sizes) > 1
    if quality.auc is None and has_two_classes:  # the folds are too small for an AUC, so accuracy has to show it
        ranks_well = performance.intervals.get("overall_accuracy", (0, 0))[0] > by_guessing
    if performance.options.by_costs:  # such a rule gives up accuracy on purpose
        right, beats_guessing = "", _beats_a_blind_rule(performance)
        cautions += (
            ["this rule does no better than answering blindly"] if has_two_classes and not beats_guessing else []
        )
    elif has_two_classes and not beats_guessing:
        advice = ", though another threshold may still be of use" if ranks_well else ""
        cautions.insert(0, f"it is no better than always answering {commonest}{advice}")
    leading = _under_the_rule(performance), _discrimination(performance, ranks_well)
    sentences = [*leading, right, risk_level_text(performance), _guarantee(performance)]
    return Verdict(list(filter(None, sentences)), cautions, bool(ranks_well and beats_guessing))


def _beats_a_blind_rule(performance: Performance) -> bool:
    """Whatever ignores the predictors has a sensitivity and a specificity that sum to one."""
    rows = performance.pooled.per_class()
    rows = [rows[performance.positive]] if performance.has_class_of_interest else rows
    return any((row.sensitivity or 0) + (row.specificity or 0) > 1 + 1e-9 for row in rows)


def rule_in_a_phrase(options: DecisionOptions) -> str:
    if options.threshold:
        return f"At a threshold of {100 * options.threshold:g}%"
    return "By the costs" if options.costs else "Answering the likeliest outcome"


def _under_the_rule(performance: Performance) -> str:
    rule, values = rule_in_a_phrase(performance.options), performance.values
    if values["accuracy"] is None:
        return ""
    among = (
        ""
        if values["coverage"] == 1
        else f", in the {chance_text(values['coverage'] or 0)} of the cases that it decides"
    )
    if not performance.has_class_of_interest or None in (values["sensitivity"], values["specificity"]):
        return f"{rule}, it is right for {percent(values['accuracy'], 0)}{among}."
    sensitivity, specificity = (percent(values[key], 0) for key in ("sensitivity", "specificity"))
    outcome = performance.positive_in_words
    return f"{rule}, its sensitivity for {outcome} is {sensitivity} and its specificity {specificity}{among}."


def _discrimination(performance: Performance, ranks_well: bool) -> str:
    auc, interval, sizes = performance.quality.auc, performance.intervals.get("auc"), performance.class_sizes
    if auc is None and np.count_nonzero(sizes) > 1:
        return "There is no AUC: it compares cases within a fold, and no fold holds two outcomes. Use fewer folds."
    if auc is None:
        present = f"only {performance.in_words(int(sizes.argmax()))}" if sizes.any() else "none"
        return f"Of the classifier's outcomes {present} occurs in these cases, so there is no AUC."
    if interval is None:
        return f"The classifier's AUC is {auc:.3f}, but the cases are too few to say how sure that is."
    how = "tells the outcomes apart" if ranks_well else "does not clearly tell the outcomes apart"
    measure = "mean AUC" if len(sizes) > 2 else "AUC"
    figures = f"{measure} {auc:.3f} (95% CI {interval[0]:.3f} to {interval[1]:.3f})"
    return f"The classifier {how}: {figures}, where 0.5 is guessing and 1 is perfect."


def risk_level_text(performance: Performance) -> str:
    level = performance.risk_level if performance.has_class_of_interest else None
    return level.in_a_sentence(performance.positive_in_words) if level else ""


def _guarantee(performance: Performance) -> str:
    options, pooled = performance.options, performance.pooled
    if options.rule == "weak" or options.propagation != "joint":
        return ""
    sure = rules.assumption_text(options)
    if not pooled.decided:
        return f"No answer stands {sure}, so the decided cases have no measures."
    return f"For {percent(pooled.coverage, 1)} of the cases, the answer stands {sure}."


def _seldom_found(performance: Performance) -> Iterator[str]:
    """High accuracy can hide that the rule hardly ever names the class that matters."""
    pooled = performance.pooled
    positive = pooled.per_class()[performance.positive]
    sensitivity = positive.worst_sensitivity
    if len(pooled.classes) == 2 and pooled.decided and sensitivity is not None and sensitivity < _SELDOM:
        outcome = performance.positive_in_words
        share = f"only {percent(sensitivity, 0)}" if sensitivity else "none"
        yield f"this rule finds {share} of the cases of {outcome}, and a lower threshold would find more"


def _too_good(performance: Performance) -> Iterator[str]:
    if (performance.quality.auc or 0) >= _NEARLY_PERFECT:
        yield "an AUC of 1 is rare, so make sure that the outcome was not defined by these predictors"


def _too_few(performance: Performance) -> Iterator[str]:
    sizes = performance.cases.class_cases(len(performance.pooled.classes))
    present = np.flatnonzero(sizes)
    if len(present) == 2 and sizes[present].min() < _FEW_EVENTS:
        rarer = present[sizes[present].argmin()]
        yield f"with only {counted(sizes[rarer], 'case')} of {performance.in_words(rarer)}, every figure is uncertain"
    elif len(present) > 2 and (rare := int(np.count_nonzero(sizes[present] < _FEW_OF_A_CLASS))):
        yield f"{counted(rare, 'outcome has', 'outcomes have')} fewer than {_FEW_OF_A_CLASS} cases, too few to judge"
