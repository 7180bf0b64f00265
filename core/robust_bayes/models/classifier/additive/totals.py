"""All that an update needs of the earlier cases. It has sums by outcome for fine cells, so it is not for sharing."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from ....messages import tr
from ....progress import Progress
from ....scorecards import Axis, Moderate, Score, Scorecard
from ....storage import Count, Document, array_of, require
from .backfitting import Backfit
from .bases import pair_side
from .model import AdditiveModel
from .sample import Sample
from .scales import Scale
from .search import own_term, pair_term
from .terms import SIZES, Sums

Large = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]
NotNegative = Annotated[float, msgspec.Meta(ge=0, le=1e18)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e18)]


class ScaleV4(Document, frozen=True):
    shares: list[Positive]
    is_open: list[bool]
    values: list[Moderate]
    steps: list[Count]
    shape: Literal["rising", "falling", "straight"] | None


class TermTotalsV4(Document, frozen=True):
    """`scales` are the places of its one or two attributes. Its tables are scores by cells."""

    scales: Annotated[list[Count], msgspec.Meta(min_length=1, max_length=2)]
    is_open: list[bool]
    table: list[list[Score]]
    information: list[list[Positive]]
    target: list[list[Large]]
    pulls: tuple[list[list[NotNegative]], list[list[NotNegative]], list[list[NotNegative]]]


class TotalsV4(Document, frozen=True):
    """The cases' weights were multiplied by `weight_factor`, and then added up to `mass`."""

    scales: list[ScaleV4]
    terms: list[TermTotalsV4]
    intercepts: list[Score]
    shifts: list[Score]
    slope: Annotated[float, msgspec.Meta(gt=0, le=100)]
    size_prior: list[Positive]
    target: Count
    mass: Positive
    weight_factor: Positive


def totals_of(model: AdditiveModel, target: int, mass: float, weight_factor: float) -> TotalsV4:
    places = {scale.axis.reads: at for at, scale in enumerate(model.own.values())}
    fit = model.fit
    return TotalsV4(
        scales=[
            ScaleV4(each.shares.tolist(), each.is_open.tolist(), each.values.tolist(), each.steps.tolist(), each.shape)
            for each in model.own.values()
        ],
        terms=[
            TermTotalsV4(
                scales=[places[axis.reads] for axis in term.axes],
                is_open=term.is_open.tolist(),
                table=term.table[:, :-1].tolist(),
                information=term.totals.information.tolist(),
                target=term.totals.target.tolist(),
                pulls=tuple(model.pulls[term].tolist()),
            )
            for term in fit.terms
        ],
        intercepts=fit.intercepts.tolist(),
        shifts=np.broadcast_to(model.shifts, len(fit.intercepts)).tolist(),
        slope=model.slope,
        size_prior=fit.size_prior.tolist(),
        target=target,
        mass=mass,
        weight_factor=weight_factor,
    )


def resumed(
    saved: TotalsV4, card: Scorecard, companions: tuple[str, ...], sample: Sample, factor: float, progress: Progress
) -> AdditiveModel:
    """The model as it was left, ready to go on with this sample. Its earlier sums are multiplied by the `factor`."""
    fit = Backfit(sample, progress)
    scores = len(fit.scores)
    axes = [effect.axes[0] for effect in card.effects if len(effect.axes) == 1]
    require(
        len(axes) == len(saved.scales) and saved.target < sample.class_count, tr("its totals do not fit its effects")
    )
    scales = list(map(_scale_from, saved.scales, axes))
    singles = [own_term(scale, fit, saved.target) for scale in scales]
    model = AdditiveModel(card.schema, fit, dict(zip(singles, scales, strict=True)), companions, slope=saved.slope)
    for each in saved.terms:
        require(max(each.scales) < len(scales), tr("its totals name an effect that does not exist"))
        term = singles[each.scales[0]]
        if len(each.scales) == 2:
            term = pair_term(pair_side(scales[each.scales[0]]), pair_side(scales[each.scales[1]]), fit)
        table, information, target, *pulls = (
            array_of(part, (scores, term.size)) for part in (each.table, each.information, each.target, *each.pulls)
        )
        term.is_open = array_of(each.is_open, (term.size,), bool)
        term.table[:, :-1] = table
        term.earlier = Sums(factor * information, factor * target)
        model.pulls[term] = np.array(pulls)
        fit.terms.append(term)
    fit.intercepts = array_of(saved.intercepts, (scores,))
    fit.size_prior = array_of(saved.size_prior, SIZES.shape)
    model.shifts = array_of(saved.shifts, (scores,))
    fit.read(sample)
    return model


def _scale_from(saved: ScaleV4, axis: Axis) -> Scale:
    shares = array_of(saved.shares, (axis.size,))
    is_open = array_of(saved.is_open, (axis.size,), bool)
    fits = len(saved.values) in (0, axis.value_cells) and len(saved.steps) in (0, len(saved.values))
    require(fits, tr("its totals do not fit its effects"))
    return Scale(axis, shares, is_open, np.array(saved.values), np.array(saved.steps, np.intp), saved.shape)
