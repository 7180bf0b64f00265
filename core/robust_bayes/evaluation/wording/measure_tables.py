"""Reports on how well a classifier answered: accuracy, coverage, and the measures of each class."""

from collections.abc import Mapping, Sequence

from ...answers import Json, Measured
from ...decisions import cost_matrix, rule_text
from ...messages import Later, numeral, tr, tr_as
from ...options import RULE_NAMES, DecisionOptions
from ...phrases import listed, percent, quoted, with_interval
from ...reports import Block, Facts, Grid, Paragraph
from ..metrics.auc import pairing_of
from ..metrics.confusion import Score, mean_and_spread
from ..metrics.curves import sketches_of
from ..metrics.performance import OF_THE_POSITIVE, OF_THE_RISK_LEVEL, OVERALL, Performance

_TITLES = {
    "sensitivity": Later("Sensitivity"),
    "specificity": Later("Specificity"),
    "positive_predictive_value": Later("Positive predictive value"),
    "negative_predictive_value": Later("Negative predictive value"),
    "observed_over_expected": Later("Observed over expected"),
    "calibration_in_the_large": Later("Calibration in the large"),
}
_OF_THE_CLASS = {
    **{key: (_TITLES[name], "%") for key, name in OVERALL.items()},
    **{name: (_TITLES[name], ".2f") for name in OF_THE_RISK_LEVEL},
}
_OF_ALL = {
    "auc": (Later("AUC"), ".3f"),
    "overall_accuracy": (Later("Accuracy of the likeliest class"), "%"),
    "brier": (Later("Brier score"), ".3f"),
    "log_loss": (Later("Log-loss"), ".3f"),
    "coverage": (Later("Coverage (share decided)"), "%"),
}
_OF_THE_DECIDED = {
    "accuracy": (Later("Accuracy, if decided"), "%"),
    "sensitivity": (Later("Sensitivity, if decided"), "%"),
    "specificity": (Later("Specificity, if decided"), "%"),
    "positive_predictive_value": (Later("Positive predictive value, if decided"), "%"),
    "negative_predictive_value": (Later("Negative predictive value, if decided"), "%"),
}
MEASURES = _OF_ALL | _OF_THE_CLASS | _OF_THE_DECIDED
"""Each measure's title and format, by JSON key."""
_MOST_NAMED_COLUMNS = 6


def _counts(scores: Sequence[Score]) -> list[tuple[str, str]]:
    first, *repeats = scores
    counts = [(tr("Cases"), first.cases)]
    if not repeats:
        counts += [(tr("Decided"), first.decided), *([(tr("Correct"), first.correct)] if first.labelled else [])]
    return [(name, numeral(cases, ",.0f")) for name, cases in counts]


def headline(scores: Sequence[Score], options: DecisionOptions) -> Facts:
    """The main figures, averaged over the repeats."""
    first = scores[0]
    is_scored = first.labelled > 0
    has_sets = first.mean_set_size is not None
    limit_matters = first.coverage_without_limit not in (None, first.coverage)
    costs = cost_matrix(options, first.classes)
    mean_cost = mean_and_spread([repeat.mean_cost(costs) for repeat in scores])[0]

    def mean(measure: str) -> float | None:
        return mean_and_spread([getattr(repeat, measure) for repeat in scores])[0]

    facts = [
        (tr("Accuracy"), percent(mean("accuracy")), any(repeat.decided_labelled for repeat in scores)),
        (tr("Coverage"), percent(mean("coverage")), True),
        (tr("With no limit"), percent(mean("coverage_without_limit")), limit_matters),
        (tr("Mean cost"), numeral(mean_cost or 0, ".3g"), bool(options.costs) and mean_cost is not None),
        (tr("Set accuracy"), percent(mean("set_accuracy")), has_sets and is_scored),
        (tr("Mean set size"), numeral(mean("mean_set_size") or 0, ".2f"), has_sets),
    ]
    return Facts([*_counts(scores), *((name, value) for name, value, applies in facts if applies)], headline=True)


def measures(performance: Performance) -> list[Block]:
    values = performance.values
    intervals = performance.intervals
    pooled = performance.pooled
    if not pooled.labelled:
        return []
    of_all = tr_as("which cases", "all")
    of_decided = tr_as("which cases", "decided")
    names = {name: (title(), form, of_all) for name, (title, form) in _OF_ALL.items()}
    decided = {"accuracy": (tr("Accuracy"), "%", of_decided)}
    if performance.has_class_of_interest:
        positive = performance.positive_in_words
        for name, (title, form) in _OF_THE_CLASS.items():
            names[name] = tr("{measure} for {outcome}", measure=title(), outcome=positive), form, of_all
    if performance.has_class_of_interest and performance.differs_if_decided:
        for name in OF_THE_POSITIVE:
            decided[name] = tr("{measure} if decided", measure=_TITLES[name]()), "%", of_decided
    rows = [
        (title, among, with_interval(values[name], intervals.get(name), form))
        for name, (title, form, among) in (names | decided).items()
        if values[name] is not None
    ]
    grid = Grid(tr("Performance"), (tr("Measure"), tr("Cases"), tr("Estimate (95% CI)")), rows, 2)
    return [grid, Paragraph.of(*remarks)] if (remarks := _remarks(performance)) else [grid]


def _remarks(performance: Performance) -> list[str]:
    pooled = performance.pooled
    remarks = []
    commonest, by_guessing = pooled.commonest
    if pooled.is_weighted:
        remarks.append(
            tr(
                "Every measure and count here is weighted. The intervals allow for that: the {count:,} cases tell as "
                "much as {effective_count:,.0f} of equal weight.",
                count=performance.cases.total,
                effective_count=performance.cases.effective_total,
            )
        )
    if by_guessing:
        baseline = percent(by_guessing / pooled.decided_labelled, 1)
        answer = performance.in_words(pooled.classes.index(commonest))
        text = tr(
            "Always answering {outcome} would be right on {share} of the decided cases.", outcome=answer, share=baseline
        )
        remarks.append(text)
    if performance.has_class_of_interest and performance.risk_level:
        remarks.append(
            tr(
                "Risks are at the right level where observed over expected is 1 and calibration in the large is 0; "
                "above those, the risks are too low."
            )
        )
    if len(performance.scores) > 1:
        phrases = {
            "accuracy": Later("{spread:.2f} points for accuracy"),
            "coverage": Later("{spread:.2f} points for coverage"),
        }
        spreads = ((phrase, performance.over_repeats(name)[1]) for name, phrase in phrases.items())
        points = listed(phrase(spread=100 * spread) for phrase, spread in spreads if spread is not None)
        remarks.append(
            tr(
                "The figures are means of {count:,} repeats, whose standard deviation is {points}. That shows only "
                "how much the split matters: it is no confidence interval, and repeats narrow none. Calibration, "
                "curves, thresholds and gap biases are those of the first repeat.",
                count=len(performance.scores),
                points=points,
            )
        )
    return remarks


def confusion_rows(score: Score) -> dict[int, str]:
    """The rows of the confusion matrix that are worth showing, with their labels."""
    labels = (*score.classes, tr("(outcome not given)"), tr("(outcome never seen)"))
    sizes = score.confusion.sum(axis=1)
    always_shown = len(score.classes) if score.labelled else 0
    return {row: label for row, label in enumerate(labels) if sizes[row] or row < always_shown}


def confusion(score: Score) -> Grid:
    """Many classes are numbered, as their names would not fit over the columns."""
    labels = confusion_rows(score)
    columns = score.classes
    if score.labelled and len(columns) > _MOST_NAMED_COLUMNS and max(map(len, columns)) > 3:
        labels |= {row: f"{row + 1}  {name}" for row, name in enumerate(columns)}
        columns = tuple(str(row + 1) for row in range(len(columns)))
    rows = [(label, *(numeral(cases, ",.0f") for cases in score.confusion[row])) for row, label in labels.items()]
    title = tr("Confusion matrix") if score.labelled else tr("Answers")
    if score.is_weighted:
        title = tr("Weighted confusion matrix") if score.labelled else tr("Weighted answers")
    return Grid(title, (tr("True outcome \\ answer"), *columns, tr("undecided")), rows)


def per_class(performance: Performance) -> list[Block]:
    if not performance.pooled.labelled:
        return []
    headings = tr("Sensitivity"), tr("Specificity"), tr("PPV"), tr("NPV")
    of_the_positive = dict(zip(OF_THE_POSITIVE, headings, strict=True))
    grids = [_by_class(performance.overall, tr("Measures by outcome, of all cases"), of_the_positive)]
    if performance.differs_if_decided and performance.pooled.decided_labelled:
        grids.append(_by_class(performance, tr("Measures by outcome, of the decided cases"), of_the_positive))
    if performance.has_undecided and performance.pooled.decided_labelled:
        worst = {
            "coverage": tr("Coverage"),
            "worst_sensitivity": tr("Worst sensitivity"),
            "worst_specificity": tr("Worst specificity"),
        }
        grids.append(_by_class(performance, tr("With every undecided case counted as an error"), worst))
    rows = *performance.pooled.per_class(), *performance.overall.pooled.per_class()
    has_dash = any(getattr(row, name) is None for row in rows for name in OF_THE_POSITIVE)
    dash = tr("A dash stands where there is no case to measure on.") if has_dash else ""
    return [*grids, Paragraph.of(tr("PPV and NPV are the positive and negative predictive values."), dash)]


def _by_class(performance: Performance, title: str, headings: Mapping[str, str]) -> Grid:
    rows = []
    for at, row in enumerate(performance.pooled.per_class()):
        intervals = performance.class_intervals(at)
        rows.append((row.name, *(with_interval(getattr(row, key), intervals.get(key), "%") for key in headings)))
    return Grid(tr("{title} (95% CI)", title=title), (tr("Outcome"), *headings.values()), rows)


def costs_text(options: DecisionOptions) -> str:
    costs = (
        tr("{cost:g} for deciding {answer} when it is {truth}", cost=cost, answer=quoted(decided), truth=quoted(true))
        for decided, row in options.costs.items()
        for true, cost in row.items()
    )
    return listed(costs, 100)


def rule_facts(options: DecisionOptions) -> list[tuple[str, str]]:
    rule = (tr("Rule"), rule_text(options))
    return [rule, (tr("Costs"), costs)] if (costs := costs_text(options)) else [rule]


def score_report(performance: Performance, setting: Sequence[tuple[str, str]]) -> list[Block]:
    scores = performance.scores
    options = performance.options
    matrix = confusion(performance.pooled)
    if len(scores) > 1:
        matrix = matrix._replace(title=tr("{title}, summed over the repeats", title=matrix.title))
    facts = Facts([*rule_facts(options), *setting, *headline(scores, options).rows], title=tr("The answers"))
    return [facts, *measures(performance), matrix, *per_class(performance)]


def score_overview(performance: Performance, matrix: Grid) -> list[Block]:
    """The tiles, every measure, and the matrix."""
    tiles = headline(performance.scores, performance.options)
    return [tiles, *measures(performance), matrix, *per_class(performance)]


def main_tiles(performance: Performance) -> Facts:
    keys = (
        ("overall_sensitivity", "overall_specificity") if performance.has_class_of_interest else ("overall_accuracy",)
    )
    titles = {"overall_accuracy": tr("Accuracy"), "coverage": tr("Decided")}
    values = performance.values
    rows = [(titles.get(key) or MEASURES[key][0](), percent(values[key], 0)) for key in (*keys, "coverage")]
    return Facts([("AUC", with_interval(values["auc"], None, ".2f")), *rows], headline=True)


def accuracy_and_coverage(performance: Performance) -> str:
    """The paper's two figures."""
    accuracy, coverage = (percent(performance.values[key]) for key in ("accuracy", "coverage"))
    text = Later("By {rule}, its accuracy is {accuracy}, with a coverage of {coverage}.")
    return text(rule=RULE_NAMES[performance.options.rule](), accuracy=accuracy, coverage=coverage)


def measured(performance: Performance) -> Measured:
    values = performance.values
    intervals = performance.intervals
    left_out = () if performance.has_class_of_interest else (*OF_THE_POSITIVE, *_OF_THE_CLASS)
    blank = performance.scores[0].without_predictors
    kept = {name: value for name in MEASURES if name not in left_out and (value := values[name]) is not None}
    return Measured(
        {"cases": round(performance.scores[0].cases), **kept, **({"without_predictors": blank} if blank else {})},
        {name: interval for name, interval in intervals.items() if name in kept},
        sketches_of(performance),
        performance.pooled.classes[performance.positive],
        pairing_of(performance.estimates) if performance.estimates else None,
    )


def count_figures(score: Score, has_classes: bool = True) -> Json:
    counts = {"cases": round(score.cases), "decided": round(score.decided), "coverage": score.coverage}
    scored = {"scored": round(score.decided_labelled), "correct": round(score.correct), "accuracy": score.accuracy}
    return counts | (scored if has_classes else {})
