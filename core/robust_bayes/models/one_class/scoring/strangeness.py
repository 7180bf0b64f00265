"""Why a case is strange: what sets it apart from its nearest targets, and what its own gaps could do."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats
from ....messages import Later, numeral, tr, tr_as
from ....phrases import abridged, percent, quoted
from ....reports import Bars, Block, Grid, Ranges, Span
from ....variables import Variable
from .ensemble import Ensemble
from .neighbours import Search
from .p_values import vote

FILLINGS = 200
_MIDDLE = (0.025, 0.975)
_MIDDLE_DEVIATIONS = 1.96
_WORTH_NAMING = 0.15
_MOST_NAMED = 3
_MOST_SHOWN = 8
_MOST_DESCRIBED = 30


class Reason(NamedTuple):
    """`share` is of the squared distance to the nearest targets, whose mean or commonest state is `similar`.

    The middle 95% of the targets lie from `low` to `high`. A state never seen has no `value`.
    """

    name: str
    share: float
    value: float | str | None
    similar: float | str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class Strangeness:
    """`reasons` are the attributes that have a value, the greatest share first. `flagged_fillings` is the share of
    plausible fillings of the case's gaps with which it is an outlier, and None if it has no gaps."""

    reasons: tuple[Reason, ...]
    flagged_fillings: float | None


def nearest_targets(ensemble: Ensemble, values: Floats, unseen: Bools) -> tuple[Floats, Floats]:
    """The cases as the first member sees them, and its targets near each: cases by neighbours by columns."""
    member = ensemble.members[0]
    points = member.boundary.points
    (placed,) = ensemble.placed([member], values, unseen)
    return placed, points[Search(points).nearest(placed, ensemble.options.neighbours)[1]]


def strangeness_of(ensemble: Ensemble, values: Floats, unseen: Bools) -> Strangeness:
    """Explains the one case in `values`."""
    features = ensemble.features
    scales = ensemble.scales
    placed, (nearest,) = nearest_targets(ensemble, values, unseen)
    squares = ((nearest - placed) ** 2).mean(axis=0)
    similar = scales.centre + nearest.mean(axis=0) * scales.scale
    gaps = features.gaps(values, unseen)[0]
    spans = zip(features.attributes, features.spans, gaps, strict=True)
    known = [(attribute, span) for attribute, span, is_gap in spans if not is_gap]
    whole = sum(squares[span].sum() for _, span in known) or 1.0
    reasons = []
    for attribute, span in known:
        share = float(squares[span].sum() / whole)
        at = span.start
        if attribute.is_continuous:
            reasons.append(
                Reason(attribute.name, share, values.item(at), similar.item(at), *normal_range(ensemble, at))
            )
        else:
            state = None if unseen[0, at] else attribute.states[values[0, span].argmax()]
            reasons.append(Reason(attribute.name, share, state, attribute.states[similar[span].argmax()]))
    flagged = _flagged_fillings(ensemble, values, unseen) if gaps.any() and known else None
    return Strangeness(tuple(sorted(reasons, key=lambda reason: -reason.share)), flagged)


def normal_range(ensemble: Ensemble, column: int) -> list[float]:
    if ensemble.reference:
        return list(map(float, np.nanquantile(ensemble.reference.values[:, column], _MIDDLE)))
    normal = ensemble.members[0].normal  # the targets themselves were not kept
    reach = _MIDDLE_DEVIATIONS * normal.covariance.item(column, column) ** 0.5
    return [normal.mean.item(column) - reach, normal.mean.item(column) + reach]


def _flagged_fillings(ensemble: Ensemble, values: Floats, unseen: Bools) -> float:
    random = np.random.default_rng(ensemble.options.seed)
    copula = ensemble.copula
    copies = np.repeat(values, FILLINGS // len(ensemble.members), axis=0)
    draws = (member.normal.draw(copula.scores(copies), random) for member in ensemble.members)
    filled = np.vstack([copula.filled(copies, scores) for scores in draws])
    return float(np.mean(~vote(ensemble, filled, np.broadcast_to(unseen, filled.shape)).accepted))


def _text(value: float | str | None) -> str:
    if isinstance(value, float):
        return numeral(value, ",.0f") if 1000 <= abs(value) < 1e12 else numeral(value, ".4g")
    return tr("a category never seen") if value is None else value


def _range_text(low: float | None, high: float | None) -> str:
    if low is None:
        return ""
    return _text(low) if _text(low) == _text(high) else tr("{low} to {high}", low=_text(low), high=_text(high))


def _clause(reason: Reason, title: str) -> str:
    value, similar, low, high = reason[2:]
    if not (isinstance(value, float) and isinstance(similar, float) and low is not None and high is not None):
        state = _text(None) if value is None else quoted(str(value))
        if value == similar:
            return tr("{name} is {category}, which is rare with its other values", name=quoted(title), category=state)
        usual = quoted(str(similar))
        return tr(
            "{name} is {category}, where similar targets have {usual}", name=quoted(title), category=state, usual=usual
        )
    if value > high:
        text = Later("{name} is {value}, above the normal range ({range})")
    elif value < low:
        text = Later("{name} is {value}, below the normal range ({range})")
    elif value > similar:
        text = Later("{name} is {value}, unusually high given its other values (similar targets have about {usual})")
    else:
        text = Later("{name} is {value}, unusually low given its other values (similar targets have about {usual})")
    return text(name=quoted(title), value=_text(value), range=_range_text(low, high), usual=_text(similar))


def why_sentence(strangeness: Strangeness, attributes: dict[str, Variable]) -> str:
    leading = [reason for reason in strangeness.reasons[:_MOST_NAMED] if reason.share >= _WORTH_NAMING]
    if not leading:
        return tr("No one variable stands out: many differ a little.")
    clauses = (_clause(reason, attributes[reason.name].title) for reason in leading)
    return tr("{clauses}.", clauses=tr_as("between clauses", "; ").join(clauses))


def gaps_sentence(strangeness: Strangeness, is_accepted: bool) -> str:
    if strangeness.flagged_fillings is None:
        return ""
    other = strangeness.flagged_fillings if is_accepted else 1 - strangeness.flagged_fillings
    if not other:
        return tr("Its own gaps are unlikely to change this: no plausible filling that was tried did.")
    share = percent(other, 0 if other >= 0.01 else 1)
    if is_accepted:
        return tr("Its own gaps could change this: {share} of plausible fillings make it an outlier.", share=share)
    return tr("Its own gaps could change this: {share} of plausible fillings have it accepted.", share=share)


def reasons_grid(strangeness: Strangeness, attributes: dict[str, Variable]) -> list[Block]:
    rows = [
        (attributes[name].title, _text(value), _range_text(low, high), _text(similar), percent(share, 0))
        for name, share, value, similar, low, high in strangeness.reasons[:_MOST_SHOWN]
    ]
    header = (tr("Variable"), tr("Value"), tr("Normal range"), tr("Similar targets"), tr("Share"))
    return [Grid(tr("What its distance is made of"), header, rows)] if rows else []


def normal_grid(ensemble: Ensemble) -> Grid:
    """A table of each attribute's normal range or commonest state."""
    features = ensemble.features
    reference = ensemble.reference
    normal = ensemble.members[0].normal
    rows = []
    for attribute, span in zip(features.attributes[:_MOST_DESCRIBED], features.spans, strict=False):
        if attribute.is_continuous:
            rows.append((attribute.title, _range_text(*normal_range(ensemble, span.start))))
        else:
            shares = np.nanmean(reference.values[:, span], axis=0) if reference else normal.mean[span]
            rows.append((attribute.title, f"{attribute.states[shares.argmax()]} ({percent(shares.max(), 0)})"))
    title = tr("What is normal")
    if len(rows) < len(features.spans):
        title = tr("What is normal (the first {shown} of {total:,})", shown=len(rows), total=len(features.spans))
    return Grid(title, (tr("Variable"), tr("Middle 95%, or commonest")), rows, 2)


def _shares_chart(strangeness: Strangeness, attributes: dict[str, Variable]) -> Bars | None:
    shown = [reason for reason in strangeness.reasons[:_MOST_SHOWN] if reason.share]
    labels = [f"{abridged(attributes[reason.name].title, 18)}: {_text(reason.value)}" for reason in shown]
    shares = [100 * reason.share for reason in shown]
    captions = [percent(reason.share, 0) for reason in shown]
    return Bars(tr("Where it differs"), tr("% of its distance"), labels, shares, captions) if shown else None


def reasons_chart(strangeness: Strangeness, attributes: dict[str, Variable]) -> Ranges | Bars | None:
    """Each number against its normal range, which runs from -1 to 1; or without numbers, the shares."""
    labels = []
    places = []
    for name, _, value, _, low, high in strangeness.reasons[:_MOST_SHOWN]:
        if isinstance(value, float) and low is not None and high is not None and low < high:
            labels.append(f"{abridged(attributes[name].title, 18)}: {_text(value)}")
            places.append((2 * value - low - high) / (high - low))
    series = [
        Span(tr("normal range"), [-1.0] * len(places), [1.0] * len(places)),
        Span(tr("this case"), places, places),
    ]
    return (
        Ranges(tr("Its values"), "", labels, series, "unmarked") if labels else _shares_chart(strangeness, attributes)
    )
