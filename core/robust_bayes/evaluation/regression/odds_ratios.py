"""Odds ratios with Wald intervals. Gaps get Bayesian multiple imputation, and are pooled by Rubin's rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, or_ones, tally, total
from ...errors import RocError
from ...imputation.normal import Effort, NormalModel
from ...limits import require_memory
from ...messages import tr
from ...newton import one_blas_thread
from ...phrases import named
from ...progress import Progress, substep
from ...variables import FEWEST_NAMED, Cases, Variable
from ..metrics.confidence_intervals import Interval, is_simple
from .design import Contrast, contrasts_of, independent_rows, parameters_of
from .logistic import Coefficients, coefficients

IMPUTATIONS = 20
MOST_PARAMETERS = 200
_MOST_CELLS = 2 * 10**7  # cases × parameters
_EFFORT = Effort(1e-3, 100, 2e-2, (5, 30))


class Ratio(NamedTuple):
    odds_ratio: float
    interval: Interval
    p: float


class Association(NamedTuple):
    """A ratio is None where it cannot be estimated."""

    attribute: Variable
    value: str | None
    reference: str | None
    per: float | None
    unadjusted: Ratio | None
    adjusted: Ratio | None
    complete_cases: Ratio | None


class OddsRatios(NamedTuple):
    """The `aliased` attributes have a column that follows from others. With too many `parameters`, none is adjusted."""

    rows: list[Association]
    cases: int
    events: int
    complete: int
    parameters: int
    constant: list[Variable]
    aliased: list[Variable]
    uses_firth: bool
    is_robust: bool


class _Fitted(NamedTuple):
    ratios: dict[int, Ratio]
    uses_firth: bool = False


def odds_ratios(
    attributes: Sequence[Variable], cases: Cases, class_count: int, label: int, progress: Progress
) -> OddsRatios:
    """Of the class `label` against the rest."""
    cases = cases.take(np.flatnonzero((cases.labels < class_count) & (or_ones(cases.masses, len(cases)) > 0)))
    _check_size(attributes, cases)
    if cases.counts is not None and any(cases.columns[each.name].gap_texts.any() for each in attributes):
        _check_cells(cases.total * len(attributes))  # each case gets imputations of its own
        cases = replace(cases.take(np.arange(len(cases)).repeat(cases.counts)), counts=None)
    by_attribute = [contrasts_of(attribute, cases) for attribute in attributes]
    contrasts = [contrast for own in by_attribute for contrast in own]
    if not contrasts:
        raise RocError(tr("No predictor varies among the cases with an outcome, so there are no odds ratios."))
    outcomes = cases.labels == label
    events = int(total(outcomes, cases.counts))
    fewer = min(events, cases.total - events)
    if fewer < FEWEST_NAMED:
        text = tr(
            "Odds ratios need {fewest} cases with the outcome and {fewest} without, and there are {count}.",
            fewest=FEWEST_NAMED,
            count=fewer,
        )
        raise RocError(text)
    values = np.array([each.column for each in contrasts])
    is_complete = ~np.isnan(values).any(axis=0)
    everything = list(range(len(contrasts)))
    with one_blas_thread():
        regressions = _Regressions(values, outcomes, cases, contrasts, progress)

        def fitted(columns: list[int]) -> _Fitted:
            progress(tr("Fitting the odds ratios"), 0.5 + columns[0] / len(contrasts) / 2)
            return regressions.on(columns)

        alone = [
            fitted([at for at in everything if contrasts[at].attribute is own[0].attribute])
            for own in by_attribute
            if own
        ]
        adjusted = fitted(everything) if len(contrasts) <= fewer else _Fitted({})
        complete = _Fitted({})
        if is_complete.all():
            complete = adjusted
        elif len(contrasts) <= min(outcomes[is_complete].sum(), (~outcomes[is_complete]).sum()):
            rows = np.flatnonzero(is_complete)
            without_gaps = _Regressions(values[:, rows], outcomes[rows], cases.take(rows), contrasts, progress)
            complete = without_gaps.on(everything)
    unadjusted = {at: ratio for each in alone for at, ratio in each.ratios.items()}
    aliased = {each.attribute.name: each.attribute for at, each in enumerate(contrasts) if at not in adjusted.ratios}
    return OddsRatios(
        rows=[
            Association(
                each.attribute,
                each.value,
                each.reference,
                each.unit,
                unadjusted.get(at),
                adjusted.ratios.get(at),
                complete.ratios.get(at),
            )
            for at, each in enumerate(contrasts)
        ],
        cases=cases.total,
        events=events,
        complete=int(total(is_complete, cases.counts)),
        parameters=len(contrasts),
        constant=[attribute for attribute, own in zip(attributes, by_attribute, strict=True) if not own],
        aliased=list(aliased.values()) if adjusted.ratios else [],
        uses_firth=any(each.uses_firth for each in (*alone, adjusted, complete)),
        is_robust=not is_simple(cases),
    )


def _check_size(attributes: Sequence[Variable], cases: Cases) -> None:
    sizes = {
        each.title: parameters_of(each, tally(cases.states(each), each.pending, cases.counts)[: each.size])
        for each in attributes
    }
    if sum(sizes.values()) > MOST_PARAMETERS:
        raise RocError(
            tr(
                "The predictors make {count:,} odds ratios, and the limit is {limit}. Leave some out, such as {names}.",
                count=sum(sizes.values()),
                limit=MOST_PARAMETERS,
                names=named(sorted(sizes, key=lambda title: -sizes[title])[:3]),
            )
        )
    _check_cells(len(cases) * sum(sizes.values()))


def _check_cells(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise RocError(
            tr("Odds ratios are limited to {limit:,} cases times parameters. Use fewer of either.", limit=_MOST_CELLS)
        )


class _Regressions:
    """What the regressions on one set of cases share. `values` are contrasts by cases, with NaN for a gap."""

    def __init__(
        self, values: Floats, outcomes: Bools, cases: Cases, contrasts: Sequence[Contrast], progress: Progress
    ) -> None:
        self._values = values
        self._outcomes = outcomes
        self._cases = cases
        self._sizes = np.array([contrast.size for contrast in contrasts])
        self._separates = np.array([_separates(column, outcomes) for column in values])
        self._column_of_gap = np.nonzero(np.isnan(values))[0]
        self._drawn = self._imputations(progress) if len(self._column_of_gap) else []

    def _imputations(self, progress: Progress) -> list[Floats]:
        """For each imputation, the values of the gaps. The outcome and any weights are among the columns."""
        values = self._values
        require_memory(8 * (IMPUTATIONS + 10) * values.size)
        weights = [] if self._cases.weights is None else [self._cases.weights]
        model = NormalModel(np.column_stack([values.T, self._outcomes, *weights]), _EFFORT)
        start = model.fit(substep(progress, tr("Imputing the gaps"), 0.1))
        chain = model.augment(
            start, IMPUTATIONS, np.random.default_rng(0), lambda _, done: progress(tr("Imputing the gaps"), done / 2)
        )
        completions = [each.T[: len(values)] for each in chain.completions]
        for at in np.flatnonzero(self._separates):
            low, high = np.nanmin(values[at]), np.nanmax(values[at])
            # Values in between would decide its ratio, which the recorded ones leave unbounded.
            for each in completions:
                each[at] = np.where(each[at] > (low + high) / 2, high, low)
        is_missing = np.isnan(values)
        return [each[is_missing] for each in completions]

    def on(self, columns: list[int]) -> _Fitted:
        """One regression on these columns. Where a category or any imputation is separated, all get Firth's penalty."""
        design = np.vstack([np.ones(len(self._outcomes)), self._values[columns]])
        gaps = np.isnan(design)
        own_gaps = np.isin(self._column_of_gap, columns)
        fillings = [drawn[own_gaps] for drawn in self._drawn] if gaps.any() else [np.zeros(0)]
        design[gaps] = fillings[0]
        is_new = independent_rows(design)

        def fits(by_firth: bool) -> list[Coefficients]:
            """None at all, if a plain fit is separated."""
            found: list[Coefficients] = []
            for filling in fillings:
                design[gaps] = filling
                start = found[0].values if found else np.zeros(is_new.sum())
                found.append(coefficients(design[is_new], self._outcomes, self._cases, by_firth, start))
                if found[-1].is_separated and not by_firth:
                    return []
            return found

        plain = [] if self._separates[columns].any() else fits(by_firth=False)
        logs, errors, freedom = rubins_rules(plain or fits(by_firth=True), self._cases.total - int(is_new.sum()))
        kept = list(compress(columns, is_new[1:]))
        ratios = map(_ratio, self._sizes[kept] * logs[1:], self._sizes[kept] * errors[1:], freedom[1:])
        return _Fitted(dict(zip(kept, ratios, strict=True)), uses_firth=not plain)


def _separates(column: Floats, outcomes: Bools) -> bool:
    """Whether it has two values, and one of them only one outcome."""
    ends = [column == end for end in (np.nanmin(column), np.nanmax(column))]
    has_two_values = (ends[0] | ends[1] | np.isnan(column)).all() and not (ends[0] & ends[1]).any()
    return bool(has_two_values and any(outcomes[end].all() or not outcomes[end].any() for end in ends))


def rubins_rules(fits: Sequence[Coefficients], residual_freedom: int) -> tuple[Floats, Floats, Floats]:
    """The estimates, their standard errors, and Barnard and Rubin's degrees of freedom."""
    estimates = np.array([fit.values for fit in fits])
    within = np.mean([fit.variances for fit in fits], axis=0)
    if len(fits) == 1:
        return estimates[0], np.sqrt(within), np.full(len(within), fits[0].freedom)
    between = (1 + 1 / len(fits)) * estimates.var(axis=0, ddof=1)
    share = (between / (within + between)).clip(1e-8, 1 - 1e-8)
    complete = max(min(fits[0].freedom, residual_freedom), 1)
    observed = (complete + 1) / (complete + 3) * complete * (1 - share)
    return estimates.mean(axis=0), np.sqrt(within + between), 1 / (share**2 / (len(fits) - 1) + 1 / observed)


def _ratio(log: float, error: float, freedom: float) -> Ratio:
    from scipy.special import stdtr, stdtrit

    freedom = min(freedom, 1e12)
    reach = float(stdtrit(freedom, 0.975)) * error
    ratio, low, high = np.exp(np.clip([log, log - reach, log + reach], -700, 700)).tolist()
    return Ratio(ratio, (low, high), 2 * float(stdtr(freedom, -abs(log) / max(error, 1e-300))))
