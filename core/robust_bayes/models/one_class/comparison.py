"""What the comparison experiment found."""

from dataclasses import asdict, dataclass, field

import numpy as np

from ...answers import Json, Measured, Verdict
from ...messages import Later, numeral, tr, tr_as, tr_n
from ...options import DecisionOptions, ExperimentOptions, Imputation
from ...phrases import quoted
from ...progress import Progress
from ...reports import Block, Crowd, Grid, Line, Lines, Paragraph
from .report import IMPUTATIONS, acceptance_chart, rate_cautions, rate_text, rates_in_words

_AXES = {
    "missingness": Later("entries deleted (%)"),
    "tpr": Later("normal cases accepted (%)"),
    "tnr": Later("outliers caught (%)"),
}
_LEAST_LEAD = 0.01


@dataclass(frozen=True)
class Outcome:
    """Means over all folds. A standard error is their spread over the root of the folds in one repeat,
    since further repeats bring no new cases."""

    method: Imputation
    missingness: float
    tpr: float | None
    tnr: float | None
    tpr_se: float | None
    tnr_se: float | None
    auc: float | None

    @property
    def errors(self) -> tuple[float | None, ...]:
        return self.tpr_se, self.tnr_se, None


def _crowds(outcome: Outcome) -> list[Crowd]:
    normal = [] if outcome.tpr is None else [acceptance_chart(outcome.tpr)]
    if outcome.tnr is None:
        return normal
    return [*normal, Crowd(tr("Of 100 other cases"), outcome.tnr, tr("flagged: caught"), tr_as("outliers", "missed"))]


@dataclass(frozen=True)
class Comparison:
    options: ExperimentOptions
    results: tuple[Outcome, ...] = field(repr=False)
    notes = ()
    by_case = None

    def decided_by(self, options: DecisionOptions, progress: Progress) -> None:
        return None

    def figures(self) -> Json:
        return {"results": [asdict(outcome) for outcome in self.results]} | asdict(self.options)

    def verdict(self) -> Verdict:
        """Judges the methods by their means over all deletion rates."""
        if self.results[0].tpr is None:
            return Verdict()
        by_method: dict[Imputation, list[tuple[float, float]]] = {}
        for outcome in self.results:
            by_method.setdefault(outcome.method, []).append((outcome.tpr or 0, outcome.tnr or 0))
        means = {name: np.mean(rates, axis=0).tolist() for name, rates in by_method.items()}
        best, *others = sorted(means, key=lambda name: -means[name][0])
        tpr, tnr = means[best][0], None if self.results[0].tnr is None else means[best][1]
        sentences, cautions = [rates_in_words(tpr, tnr)], rate_cautions(tpr, tnr)
        if others:
            is_tied = tpr - means[others[-1]][0] < _LEAST_LEAD
            method = quoted(IMPUTATIONS[best]())
            lead = tr("Over all the deletion rates, {method} accepts the most normal cases.", method=method)
            if is_tied:
                lead = tr("The imputation methods accept normal cases about equally often.")
            sentences.insert(0, lead)
        return Verdict(sentences, cautions, not cautions)

    def in_a_line(self) -> str:
        (first, *others), options = self.results, self.options
        if others:
            return tr_n(
                "{count} deletion rate, {repeats} × {folds} folds",
                "{count} deletion rates, {repeats} × {folds} folds",
                len(options.missingness),
                repeats=options.repeats,
                folds=options.folds,
            )
        accepted, caught = rate_text(first.tpr), rate_text(first.tnr)
        return tr("normal cases accepted {accepted}, outliers caught {caught}", accepted=accepted, caught=caught)

    def measured(self) -> Measured | None:
        """The measures of a single result; None for several."""
        first, *others = self.results
        return None if others else Measured({"tpr": first.tpr, "tnr": first.tnr, "auc": first.auc}, {}, {})

    def report(self) -> list[Block]:
        options, results = self.options, sorted(self.results, key=lambda outcome: outcome.missingness)
        rows = [
            (
                IMPUTATIONS[r.method](),
                f"{numeral(100 * r.missingness, 'g')}%",
                *map(rate_text, (r.tpr, r.tnr, r.auc), r.errors),
            )
            for r in results
        ]
        lead = tr_n(
            "{folds} folds, {count} repeat, seed {seed}. The figures are shares of the held-out normal cases and of "
            "the outliers, each ± its standard error.",
            "{folds} folds, {count} repeats, seed {seed}. The figures are shares of the held-out normal cases and of "
            "the outliers, each ± its standard error.",
            options.repeats,
            folds=options.folds,
            seed=options.seed,
        )
        header = (tr("Method"), tr("Deleted"), tr("Normal cases accepted"), tr("Outliers caught"), "AUC")
        grid = Grid(tr("Results"), header, rows)
        if len(results) == 1:
            return [*_crowds(results[0]), grid, Paragraph(lead)]

        def chart(title: str, x: str, y: str) -> Lines:
            lines = []
            for method in dict.fromkeys(outcome.method for outcome in self.results):
                points = [outcome for outcome in results if outcome.method == method]
                xs, ys, x_errors, y_errors = (
                    [100 * (getattr(outcome, name, 0) or 0) for outcome in points]
                    for name in (x, y, f"{x}_se", f"{y}_se")
                )
                lines.append(Line(IMPUTATIONS[method](), xs, ys, x_errors if x == "tnr" else None, y_errors))
            return Lines(title, _AXES[x](), _AXES[y](), lines)

        charts = [chart(tr("Normal cases accepted"), "missingness", "tpr")]
        if results[0].tnr is not None:
            charts += [
                chart(tr("Outliers caught"), "missingness", "tnr"),
                chart(tr("Both rates, as gaps grow"), "tnr", "tpr"),
            ]
        return [Paragraph(lead), *charts, grid]

    overview = report
