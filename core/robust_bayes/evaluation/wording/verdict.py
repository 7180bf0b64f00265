"""How good a classifier is, against what, and what to be wary of, in a few sentences."""

from collections.abc import Iterator

import numpy as np

from ...answers import Verdict
from ...cautions import Caution
from ...decisions import rules
from ...messages import Later, tr, tr_n
from ...options import DecisionOptions
from ...phrases import percent
from ...scorecards import Scorecard
from ..metrics.performance import Performance

_SELDOM = 0.25
_NEARLY_PERFECT = 0.9995
_FEW_EVENTS = 50
_FEW_OF_A_CLASS = 10
_NOTABLE_SHARE = 0.05  # of cases without an outcome, or without any predictor


def verdict_on(performance: Performance) -> Verdict:
    quality = performance.quality
    sizes = performance.class_sizes
    if quality.overall_accuracy is None:
        guarantee = _guarantee(performance) or tr("These answers carry no guarantee.")
        return Verdict(
            [guarantee, tr("Their outcomes are not known, so the answers cannot be checked.")], is_success=False
        )
    commonest = int(sizes.argmax())
    by_guessing = sizes.max() / performance.scores[0].labelled
    ranks_well = performance.intervals.get("auc", (0, 0))[0] > 0.5
    beats_guessing = quality.overall_accuracy > by_guessing + 1e-9
    right = tr(
        "RoC's likeliest outcome is right for {share} of all cases, against {share_by_guessing} for always answering "
        "{outcome}.",
        share=percent(quality.overall_accuracy, 1),
        share_by_guessing=percent(by_guessing, 1),
        outcome=performance.in_words(commonest),
    )
    finders = _too_few, _blank_cases, _miscalibrated, _seldom_found, _too_good
    cautions = [caution for find in finders for caution in find(performance)]
    has_two_classes = np.count_nonzero(sizes) > 1
    if quality.auc is None and has_two_classes:  # the folds are too small for an AUC, so accuracy has to show it
        ranks_well = performance.intervals.get("overall_accuracy", (0, 0))[0] > by_guessing
    if performance.options.by_costs:  # such a rule gives up accuracy on purpose
        right = ""
        beats_guessing = _beats_a_blind_rule(performance)
        cautions += [Caution("blind")] if has_two_classes and not beats_guessing else []
    elif has_two_classes and not beats_guessing:
        kind = "no better at this threshold" if ranks_well else "no better than guessing"
        cautions.insert(0, Caution(kind, {"outcome": performance.for_a_caution(commonest)}))
    leading = _under_the_rule(performance), _discrimination(performance, ranks_well)
    sentences = [*leading, right, risk_level_text(performance), _guarantee(performance)]
    return Verdict(list(filter(None, sentences)), cautions, bool(ranks_well and beats_guessing))


def _beats_a_blind_rule(performance: Performance) -> bool:
    """Whatever ignores the predictors has a sensitivity and a specificity that sum to one."""
    rows = performance.overall.pooled.per_class()
    rows = [rows[performance.positive]] if performance.has_class_of_interest else rows
    return any((row.sensitivity or 0) + (row.specificity or 0) > 1 + 1e-9 for row in rows)


def rule_in_a_phrase(options: DecisionOptions) -> str:
    if options.threshold:
        return tr("At a threshold of {threshold:g}%", threshold=100 * options.threshold)
    return tr("By the costs") if options.costs else tr("Answering the likeliest outcome")


def _under_the_rule(performance: Performance) -> str:
    rule = rule_in_a_phrase(performance.options)
    values = performance.values
    sensitivity = values["overall_sensitivity"]
    specificity = values["overall_specificity"]
    if not performance.has_class_of_interest or sensitivity is None or specificity is None:
        share = percent(performance.overall.pooled.accuracy, 0)
        return tr("{under_the_rule}, it is right for {share} of the cases.", under_the_rule=rule, share=share)
    return tr(
        "{under_the_rule}, its sensitivity for {outcome} is {sensitivity} and its specificity {specificity}.",
        under_the_rule=rule,
        outcome=performance.positive_in_words,
        sensitivity=percent(sensitivity, 0),
        specificity=percent(specificity, 0),
    )


def _discrimination(performance: Performance, ranks_well: bool) -> str:
    auc = performance.quality.auc
    interval = performance.intervals.get("auc")
    sizes = performance.class_sizes
    if auc is None and np.count_nonzero(sizes) > 1:
        return tr("There is no AUC: it compares cases within a fold, and no fold holds two outcomes. Use fewer folds.")
    if auc is None and sizes.any():
        outcome = performance.in_words(int(sizes.argmax()))
        return tr(
            "Of the classifier's outcomes only {outcome} occurs in these cases, so there is no AUC.", outcome=outcome
        )
    if auc is None:
        return tr("Of the classifier's outcomes none occurs in these cases, so there is no AUC.")
    if interval is None:
        return tr("The classifier's AUC is {auc:.3f}, but the cases are too few to say how sure that is.", auc=auc)
    figure = Later("AUC {auc:.3f} (95% CI {low:.3f} to {high:.3f})")
    if len(sizes) > 2:
        figure = Later("mean AUC {auc:.3f} (95% CI {low:.3f} to {high:.3f})")
    sentence = Later("The classifier tells the outcomes apart: {auc}, where 0.5 is guessing and 1 is perfect.")
    if not ranks_well:
        sentence = Later(
            "The classifier does not clearly tell the outcomes apart: {auc}, where 0.5 is guessing and 1 is perfect."
        )
    return sentence(auc=figure(auc=auc, low=interval[0], high=interval[1]))


def risk_level_text(performance: Performance) -> str:
    level = performance.risk_level if performance.has_class_of_interest else None
    return level.in_a_sentence(performance.positive_in_words) if level else ""


def _guarantee(performance: Performance) -> str:
    options = performance.options
    pooled = performance.pooled
    if options.rule == "weak" or options.propagation != "joint":
        return ""
    sure = rules.assumption_text(options)
    promise = performance.promise
    if not promise.has_gaps and not performance.has_undecided:
        if promise.without_outcome:
            return tr_n(
                "Nothing is promised of the {count} case without an outcome.",
                "Nothing is promised of the {count} cases without an outcome.",
                promise.without_outcome,
            )
        return ""
    if not (promise.has_gaps or promise.has_unlabelled or promise.without_outcome):
        return tr("The training data had no gaps, so only a tie leaves a case undecided.")
    if not pooled.decided:
        return tr("No answer stands {on_what_terms}.", on_what_terms=sure)
    sentence = Later("For {share} of the cases, the answer stands {on_what_terms}.")
    if pooled.coverage_without_limit is not None:
        sentence = Later(
            "For {share} of the cases, the answer stands {on_what_terms}; for {least_share}, however they are filled."
        )
    least = percent(pooled.coverage_without_limit, 1)
    text = sentence(share=percent(pooled.coverage, 1), on_what_terms=sure, least_share=least)
    return f"{text} {promise.terms(options)}"


def _seldom_found(performance: Performance) -> Iterator[Caution]:
    """High accuracy can hide that the rule hardly ever names the class that matters."""
    sensitivity = performance.values["overall_sensitivity"]
    if len(performance.pooled.classes) == 2 and sensitivity is not None and sensitivity < _SELDOM:
        values = {"outcome": performance.for_a_caution(performance.positive)}
        yield (
            Caution("seldom found", {"share": sensitivity, **values}) if sensitivity else Caution("never found", values)
        )


def _too_good(performance: Performance) -> Iterator[Caution]:
    if (performance.quality.auc or 0) >= _NEARLY_PERFECT:
        yield Caution("too good")


def _miscalibrated(performance: Performance) -> Iterator[Caution]:
    if performance.estimates and (calibration := performance.estimates.calibration(performance.positive)):
        yield from calibration.cautions


def _blank_cases(performance: Performance) -> Iterator[Caution]:
    share = performance.scores[0].without_predictors / performance.cases.total
    if share >= _NOTABLE_SHARE:
        yield Caution("no predictors", {"share": float(share)})


def outcomes_left_out(card: Scorecard) -> list[Caution]:
    share = card.schema.without_outcome / (card.schema.without_outcome + card.census.cases)
    return [Caution("outcomes left out", {"share": float(share)})] if share >= _NOTABLE_SHARE else []


def _too_few(performance: Performance) -> Iterator[Caution]:
    sizes = performance.cases.class_cases(len(performance.pooled.classes))
    present = np.flatnonzero(sizes)
    if len(present) == 2 and sizes[present].min() < _FEW_EVENTS:
        rarer = present[sizes[present].argmin()]
        yield Caution("few events", {"cases": int(sizes[rarer]), "outcome": performance.for_a_caution(rarer)})
    elif len(present) > 2 and (rare := int(np.count_nonzero(sizes[present] < _FEW_OF_A_CLASS))):
        yield Caution("rare outcome" if rare == 1 else "rare outcomes", {"count": rare, "cases": _FEW_OF_A_CLASS})
