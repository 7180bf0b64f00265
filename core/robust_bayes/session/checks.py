"""A validation as a checklist: ranking, calibration, the usual models, gaps, enough cases, and any bad news."""

from collections.abc import Iterator

from ..answers import Check
from ..errors import Action, Note
from ..evaluation import performance_of
from ..evaluation.analyses.baselines import Baselines
from ..evaluation.metrics.performance import Performance
from ..messages import tr, tr_as
from ..phrases import capitalized, percent, with_interval
from .reporting.result_blocks import verdict_of
from .result import Result
from .state import Session

_GOOD_AUC = 0.7
_GOOD_COVERAGE = 0.9
_POOR_COVERAGE = 0.5


def checks_of(session: Session, result: Result) -> list[Check]:
    performance = performance_of(result.answer)
    findings = result.findings
    checks = [_ranking(performance)]
    if performance.has_class_of_interest and (level := performance.risk_level):
        checks.append(Check(level.state, level.in_a_sentence(performance.positive_in_words)))
    if isinstance(baselines := findings.get("baselines"), Baselines) and not baselines.cautions():
        checks.append(Check("good", baselines.in_brief()))
    checks += _gaps(performance, result)
    size = None if result.is_external else result.sample_size  # another site's cases would change the need
    if size and size.in_a_sentence():
        checks.append(Check("good" if size.is_enough else "doubtful", size.in_a_sentence()))
    if "points_cost" in findings:
        checks.append(Check("doubtful", session.family.analyses["points_cost"].in_a_sentence(findings["points_cost"])))
    return [*checks, *bad_news(session, result)]


def bad_news(session: Session, result: Result) -> list[Check]:
    """A pitfall of the data has a warning of its own, with its remedy."""
    pitfalls = [each.caution for each in session.training.pitfalls] if session.training else []
    clauses = dict.fromkeys(each.clause for each in verdict_of(session, result).cautions if each not in pitfalls)
    return [Check("bad", tr_as("a clause as a sentence", "{clause}.", clause=capitalized(each))) for each in clauses]


def _ranking(performance: Performance) -> Check:
    auc = performance.quality.auc
    interval = performance.intervals.get("auc")
    if auc is None:
        return Check("doubtful", tr("These cases give no AUC: that takes two outcomes in one fold."))
    figure = with_interval(auc, interval)
    if interval is None or interval[0] <= 0.5:
        return Check("bad", tr("It does not clearly tell the outcomes apart: AUC {auc}.", auc=figure))
    if auc < _GOOD_AUC:
        return Check("doubtful", tr("It tells the outcomes apart only weakly: AUC {auc}.", auc=figure))
    return Check("good", tr("It tells the outcomes apart: AUC {auc}.", auc=figure))


def _gaps(performance: Performance, result: Result) -> Iterator[Check]:
    offers = (
        block
        for name in ("ways_out", "switches")
        if name in result.findings
        for block in result.findings[name].report()
        if isinstance(block, Note)
    )
    offer = min(offers, key=lambda note: note.offers(Action.WEAK_DOMINANCE), default=None)
    pooled = performance.pooled
    coverage = pooled.coverage or 0
    if not (performance.promise.has_gaps or offer) or performance.options.rule == "weak":
        return
    share = percent(coverage, 0)
    text = tr("Despite the gaps, {share} of the cases are decided.", share=share)
    if pooled.coverage_without_limit is not None:
        unlimited = percent(pooled.coverage_without_limit, 0)
        bias = performance.options.gap_bias
        text = tr(
            "It decides {share} of the cases at a gap bias of {bias:g}, and {unlimited} with no limit.",
            share=share,
            bias=bias,
            unlimited=unlimited,
        )
    yield Check(
        "good" if coverage >= _GOOD_COVERAGE else "doubtful" if coverage >= _POOR_COVERAGE else "bad", text, offer
    )
