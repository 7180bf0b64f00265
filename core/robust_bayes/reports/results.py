"""Reports on a classifier's answers."""

from collections.abc import Sequence

from ..classifier.explanation import Explanation
from ..evaluation.cross_validation import Validation
from ..evaluation.gap_costs import GapCosts
from ..evaluation.metrics import Score, mean_and_spread
from ..evaluation.predictions import Predictions
from ..evaluation.shortcuts import Shortcuts
from ..options import DecisionOptions
from ..phrases import listed, named, percent, quoted, shortened
from .blocks import Bars, Block, Facts, Grid, Paragraph, Ranges, Span
from .classifier import interval_text
from .data import MOST_BARS

_MOST_EVIDENCE = 14
METHOD_NAMES = {
    "stochastic": "RoC, stochastic dominance",
    "pairwise": "RoC, pairwise dominance",
    "weak": "RoC, weak dominance",
    "drop": "Drop incomplete cases",
    "skip": "Skip missing entries",
    "state": "Gap as a state",
    "impute": "Mean or mode imputation",
    "abstain": "Naive Bayes abstaining at equal coverage",
}
_MEASURES = {
    "coverage": "Coverage",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "positive_predictive_value": "PPV",
    "negative_predictive_value": "NPV",
    "worst_sensitivity": "Worst sens.",
    "worst_specificity": "Worst spec.",
}


def rule_text(options: DecisionOptions) -> str:
    rule = f"{options.rule} dominance"
    if options.threshold is not None:
        rule = f"threshold {options.threshold:g} for {options.positive or 'the second class'}"
    elif options.costs:
        rule = "least cost"
    return rule if options.propagation == "joint" else f"{rule}, iterative propagation"


def undecided_word(options: DecisionOptions) -> str:
    return "refer" if options.by_costs else "undecided"


def _with_spread(rates: Sequence[float | None], digits: int = 2) -> str:
    mean, spread = mean_and_spread(list(rates))
    return percent(mean, digits) + ("" if spread is None else f" ± {100 * spread:.{digits}f}")


def headline(scores: Sequence[Score]) -> Facts:
    """Means and standard deviations where there are several repeats."""
    first = scores[0]
    facts = [("Cases", f"{first.cases:,}")]
    if len(scores) == 1:
        facts.append(("Decided", f"{first.decided:,}"))
        facts += [("Correct", f"{first.correct:,}")] * bool(first.labelled)
    facts += [("Accuracy", _with_spread([each.accuracy for each in scores]))] * bool(first.labelled)
    facts.append(("Coverage", _with_spread([each.coverage for each in scores])))
    if first.mean_set_size is not None:
        facts += [("Set accuracy", _with_spread([each.set_accuracy for each in scores]))] * bool(first.labelled)
        facts.append(("Mean set size", f"{mean_and_spread([each.mean_set_size for each in scores])[0]:.2f}"))
    return Facts(facts, headline=True)


def confusion_rows(score: Score) -> dict[int, str]:
    """The rows of the confusion matrix that are worth showing, with their labels."""
    labels = (*score.classes, "(class not given)", "(class never seen)")
    shown = score.confusion.sum(axis=1)
    return {
        row: label for row, label in enumerate(labels) if shown[row] or (score.labelled and row < len(score.classes))
    }


def confusion(score: Score, options: DecisionOptions, title: str = "Confusion matrix") -> Grid:
    rows = [(label, *(f"{cases:,}" for cases in score.confusion[row])) for row, label in confusion_rows(score).items()]
    title = title if score.labelled else title.replace("Confusion matrix", "Answers")
    return Grid(title, ("True class \\ answer", *score.classes, undecided_word(options)), rows)


def per_class(scores: Sequence[Score]) -> list[Block]:
    if not scores[0].labelled:
        return []
    rows = [
        (
            repeats[0].name,
            f"{repeats[0].cases:,}",
            *(_with_spread([getattr(each, measure) for each in repeats], 1) for measure in _MEASURES),
        )
        for repeats in zip(*(score.per_class() for score in scores), strict=True)
    ]
    remark = (
        "Sensitivity, specificity and the predictive values (PPV, NPV) count decided cases only; coverage is the "
        "share of the class that is decided. The worst values count every undecided case as an error."
    )
    spread = " ± is the standard deviation over repeats." * (len(scores) > 1)
    return [
        Grid("Measures by class", ("Class", "Cases", *_MEASURES.values()), rows),
        Paragraph(remark + spread),
    ]


def _rule_facts(options: DecisionOptions) -> list[tuple[str, str]]:
    costs = [
        f"{cost:g} for deciding {quoted(decided)} when it is {quoted(true)}"
        for decided, row in options.costs.items()
        for true, cost in row.items()
    ]
    return [("Rule", rule_text(options)), *[("Costs", listed(costs, 100))] * bool(costs)]


def predictions_report(predictions: Predictions) -> list[Block]:
    score, options = predictions.score, predictions.options
    return [
        Facts([*_rule_facts(options), *headline([score]).rows]),
        confusion(score, options),
        *per_class([score]),
    ]


def validation_report(validation: Validation) -> list[Block]:
    folds, options = validation.folds, validation.predictions.options
    facts = [
        ("Folds", f"{folds.folds}, stratified"),
        ("Repeats", str(folds.repeats)),
        ("Seed", str(folds.seed)),
    ]
    title = "Confusion matrix" + ", summed over the repeats" * (folds.repeats > 1)
    return [
        Facts([*_rule_facts(options), *facts, *headline(validation.scores).rows]),
        confusion(validation.pooled, options, title),
        *per_class(validation.scores),
    ]


def verdict(explanation: Explanation, options: DecisionOptions) -> str:
    """The answer for one case, and what stands in its way, in plain words."""
    if explanation.decision is not None:
        answer = quoted(explanation.decision)
        if options.propagation == "iterative" and options.rule == "stochastic" and not options.by_costs:
            return f"{answer} is the most probable class by the paper's iteration, which is safe for two classes only."
        if options.by_costs:
            return f"{answer} is the cheapest decision, however the training gaps are filled."
        if options.rule == "weak" and len(explanation.candidates) > 1:
            return (
                f"{answer} is the best guess, but filling the training gaps could favour {quoted(explanation.rival)}."
            )
        return f"{answer} is the most probable class, however the training gaps are filled."
    opening = f"Undecided between {named(explanation.candidates)}."
    if options.by_costs:
        opening = "Refer: no decision is sure to be the cheapest."
    elif len(explanation.candidates) == 1:
        opening = f"Undecided, though pairwise dominance would decide {quoted(explanation.candidates[0])}."
    causes = [f"{quoted(item.name)} ({item.training_gaps:,} missing)" for item in explanation.blamed]
    causes += [f"the class ({explanation.prior.training_gaps:,} missing)"] * explanation.blames_classes
    if not causes:
        return f"{opening} The evidence is exactly tied."
    return f"{opening} The doubt comes from gaps in the training data, in {listed(causes)}."


def evidence_chart(explanation: Explanation) -> Ranges:
    spoken = [item for item in explanation.evidence if item.state is not None]
    spoken.sort(key=lambda item: (item not in explanation.blamed, -max(abs(item.lower), abs(item.upper))))
    items = [*spoken[:_MOST_EVIDENCE], explanation.prior]
    return Ranges(
        "Evidence" + (f" (strongest {_MOST_EVIDENCE} of {len(spoken):,})" if len(spoken) > _MOST_EVIDENCE else ""),
        f"← {shortened(explanation.rival, 16)}    log-odds    {shortened(explanation.leading, 16)} →",
        [f"{shortened(item.name, 16)}: {item.state}" if item.state else item.name for item in items],
        [Span("", [item.lower for item in items], [item.upper for item in items])],
        scale="around zero",
    )


def case_report(predictions: Predictions, case: int) -> list[Block]:
    explanation, intervals = predictions.explain(case), predictions.intervals(slice(case, case + 1))
    bounds = list(zip(predictions.classes, intervals.lower[0].tolist(), intervals.upper[0].tolist(), strict=True))
    names, lower, upper = zip(*sorted(bounds, key=lambda bound: -bound[2])[:MOST_BARS], strict=True)
    labels = [
        f"{shortened(name, 14)}: {interval_text(low, high, 2)}"
        for name, low, high in zip(names, lower, upper, strict=True)
    ]
    rows = [
        (
            item.name,
            "(left out)" if item.state is None else item.state,
            f"{item.lower:+.3f}",
            f"{item.upper:+.3f}",
        )
        for item in (*explanation.evidence, explanation.prior)
    ]
    title = f"Log-odds of {quoted(explanation.leading)} against {quoted(explanation.rival)}"
    return [
        Paragraph(verdict(explanation, predictions.options)),
        Ranges("Probability of each class", "probability", labels, [Span("", lower, upper)], scale="whole"),
        evidence_chart(explanation),
        Grid("Intervals", ("Class", "Probability"), [(name, interval_text(low, high)) for name, low, high in bounds]),
        Grid(title, ("Attribute", "State", "Lower", "Upper"), rows, 2),
    ]


def gap_costs_report(costs: GapCosts) -> list[Block]:
    if not costs.ranking:
        return [Paragraph("The training data has no gaps in the variables that are used, so none is worth chasing.")]
    best, top = costs.ranking[0], costs.ranking[:MOST_BARS]
    lead = "No one variable's gaps are estimated to cost coverage by themselves."
    if best.gain > 0:
        lead = (
            f"Recovering the {best.missing:,} missing values of {quoted(best.name)} would raise coverage from "
            f"{percent(costs.coverage, 1)} to an estimated {percent(best.coverage, 1)}."
        )
    caveat = " The estimates suppose that the missing values are like the observed ones; the real values may differ."
    rows = [
        (each.name, f"{each.missing:,}", percent(each.coverage, 1), f"{100 * each.gain:+.1f}") for each in costs.ranking
    ]
    return [
        Paragraph(lead + caveat),
        Grid(
            "Coverage if the gaps were filled",
            ("Variable", "Training gaps", "Estimated coverage", "Gain (points)"),
            rows,
        ),
        Bars(
            "Estimated gain in coverage",
            "points",
            [each.name for each in top],
            [100 * each.gain for each in top],
            [f"{100 * each.gain:+.1f}" for each in top],
        ),
    ]


def shortcuts_report(shortcuts: Shortcuts) -> list[Block]:
    scores = shortcuts.scores
    rows = []
    for method, score in scores.items():
        gain = shortcuts.relative_gain(method)
        rows.append(
            (
                METHOD_NAMES[method],
                percent(score.accuracy),
                percent(score.coverage),
                "n/a" if gain is None else f"{gain:+.4f}",
            )
        )
    best = max(
        (method for method in ("skip", "state", "impute") if method in scores),
        key=lambda name: scores[name].correct,
    )
    sentences = [
        f"Answering every case, weak dominance is {_against(scores['weak'], scores[best])} the best shortcut "
        f"({METHOD_NAMES[best].lower()})."
    ]
    if shortcuts.on_undecided.labelled and shortcuts.on_decided.labelled:
        sure, unsure = (percent(each.accuracy, 1) for each in (shortcuts.on_decided, shortcuts.on_undecided))
        sentences += [
            f"Ordinary naive Bayes is right on {sure} of the cases that stochastic dominance decides, and on {unsure} "
            "of those that it leaves undecided.",
            f"At equal coverage, stochastic dominance is {_against(scores['stochastic'], scores['abstain'])} naive "
            "Bayes abstaining on its least sure cases; what the intervals add is the guarantee.",
        ]
    remark = "Relative gain is the correct answers beyond those of dropping incomplete cases, as a share of all cases."
    if "drop" not in scores:
        remark = "Dropping cases and imputing need the training data, which a saved classifier does not hold."
    grid = Grid("RoC and the usual shortcuts", ("Method", "Accuracy", "Coverage", "Relative gain"), rows)
    return [Paragraph(" ".join(sentences)), grid, Paragraph(remark)]


def _against(own: Score, other: Score) -> str:
    points = 100 * ((own.accuracy or 0) - (other.accuracy or 0))
    return (
        "as accurate as"
        if abs(points) < 0.05
        else f"{abs(points):.1f} points {'more' if points > 0 else 'less'} accurate than"
    )
