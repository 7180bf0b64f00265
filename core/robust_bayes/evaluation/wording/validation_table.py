"""The rule in force, and several validations in one table, in a reviewer's words."""

from collections.abc import Mapping

from ...decisions import assumption_text, threshold_class
from ...messages import numeral, tr
from ...options import DecisionOptions
from ...phrases import with_interval
from ...reports import Block, Grid, Paragraph
from ...scorecards import Scorecard
from ..metrics.performance import OF_THE_RISK_LEVEL, OVERALL, Performance
from .measure_tables import MEASURES, costs_text

_IN_ORDER = (*OVERALL, "auc", *OF_THE_RISK_LEVEL, "brier", "coverage", "accuracy")


def rule_methods(rule: DecisionOptions, card: Scorecard) -> str:
    schema = card.schema
    if rule.threshold:
        positive = schema.class_in_words(schema.classes[threshold_class(rule, schema.classes)])
        answer = tr(
            "A case was classified as {outcome} if that risk was above {threshold:g}%.",
            outcome=positive,
            threshold=100 * rule.threshold,
        )
    elif rule.costs:
        answer = tr("A case was classified by the least expected cost ({costs}).", costs=costs_text(rule))
    else:
        answer = tr("A case was classified as its most probable outcome.")
    guarantee = tr(
        "It was left undecided unless that answer stood {on_what_terms}.", on_what_terms=assumption_text(rule)
    )
    guarantee += f" {card.promise.terms(rule)}"
    if rule.rule == "weak":
        guarantee = tr("Every case was answered, by weak dominance, which gives no guarantee.")
        if not (rule.threshold or rule.costs):
            answer = tr(
                "The measures of all cases take the most probable outcome, which the rule's answer need not be."
            )
            answer, guarantee = guarantee, answer
    elif rule.propagation != "joint":
        guarantee = tr("It was left undecided where the intervals of iterative propagation overlapped.")
    unknown = tr("No outcome was resampled.")
    if not card.is_pooled:
        unknown = tr(
            "A value that a case lacked gave no evidence, unless stated otherwise, and no outcome was resampled."
        )
    return f"{tr('The model gives a probability of each outcome.')} {answer} {guarantee} {unknown}"


def side_by_side(performances: Mapping[str, Performance]) -> list[Block]:
    if not performances:
        return []
    tried = performances.values()
    first = next(iter(performances.values()))
    left_out = () if first.has_class_of_interest else (*OVERALL, *OF_THE_RISK_LEVEL)
    rows = [(tr("Cases"), *(numeral(each.cases.total) for each in tried))]
    if first.has_class_of_interest:
        events = (each.cases.class_cases(len(each.pooled.classes))[each.positive] for each in tried)
        rows.append((tr("With the outcome"), *(numeral(cases, ",.0f") for cases in events)))
    for key in (key for key in _IN_ORDER if key not in left_out):
        title, form = MEASURES[key]
        rows.append((title(), *(with_interval(each.values[key], each.intervals.get(key), form) for each in tried)))
    weighted = any(each.pooled.is_weighted for each in tried)
    remark = Paragraph.of(
        tr("Only the last row leaves out the undecided cases; the others take every case at its best estimate."),
        tr("The measures and the later counts are weighted.") if weighted else "",
    )
    caption = tr("Performance, with 95% CIs")
    if first.has_class_of_interest:
        caption = tr("Performance for {outcome}, with 95% CIs", outcome=first.positive_in_words)
    return [Grid(caption, (tr("Measure"), *performances), rows), remark]
