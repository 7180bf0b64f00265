"""A panel for each effect, a sentence for each pair, and a table of odds against a reference value."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from ...arrays import Floats, pieces
from ...messages import Later, tr, tr_n, with_local_marks
from ...phrases import named, number_text, quoted
from ...reports import INDENT, Block, Curve, Dots, EffectPanels, Grid, Heading, HeatMap, Paragraph
from ...variables import round_range
from ..scorecard import Scorecard
from .shapes import Interaction, Shape, shapes_of

_IN_A_ROW = 3
_MOST_PANELS = 12
_MOST_TABLED = 22
_MOST_DOTS = 7
_MOST_DOTS_ALONE = 25
_MOST_TABLED_STATES = 12
_BARS = 24
_MOST_REACH = np.log(100)
_TABLED_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
_CONTRASTED_SHARES = ((0.15, 0.85), (0.15, 0.5), (0.5, 0.85), (0.3, 0.7))
_FEWEST_TOGETHER = 10  # cases near each corner of a contrast, so that its values do occur together
HOW_TO_READ = Later(
    "Each panel shows how a value multiplies the odds, beside an average case. Its band or bar covers every filling "
    "of the training gaps, with the fit held fixed, and is no confidence interval. Grey bars and numbers in brackets "
    "are the training cases, with any weights. A category of under five cases is not shown."
)


def outcome_text(card: Scorecard, target: int) -> str:
    return card.schema.class_in_words(card.schema.classes[target])


def shape_findings(card: Scorecard, target: int) -> list[str]:
    shapes, pairs, idle = shapes_of(card, target)
    if not shapes:
        return [tr("No predictor tells the outcomes apart.")]
    strongest = named(shape.axis.title for shape in shapes[:3])
    sentences = [tr("The strongest evidence comes from {predictors}.", predictors=strongest)]
    if pairs:
        sentences.append(tr_n("One pair acts together.", "{count} pairs act together.", len(pairs)))
    if idle:
        titles = named((axis.title for axis in idle), 5)
        sentences.append(tr("Adding little or nothing beyond the others: {predictors}.", predictors=titles))
    return sentences


def attribute_panels(card: Scorecard, target: int, sampled: Mapping[str, Floats] | None = None) -> list[Block]:
    """The strongest attributes in rows of panels. `sampled` has two rows of log-odds for each, to draw beside it."""
    shapes = shapes_of(card, target).attributes
    shown = shapes[:_MOST_PANELS]
    outcome = outcome_text(card, target)
    reach = _reach(shown)
    odds = (
        tr("Odds of {outcome} in resamples", outcome=outcome) if sampled else tr("Odds of {outcome}", outcome=outcome)
    )
    blocks: list[Block] = []
    for row in pieces(len(shown), _IN_A_ROW):
        title = odds
        if len(shapes) > _IN_A_ROW:
            title = tr(
                "{title}: effects {first} to {last} of {total:,}, strongest first",
                title=odds,
                first=row.start + 1,
                last=row.stop,
                total=len(shapes),
            )
        panels = [_panel(shape, _MOST_DOTS, (sampled or {}).get(shape.name)) for shape in shown[row]]
        blocks.append(EffectPanels(title, reach, panels, min(len(shown), _IN_A_ROW)))
    return blocks


def effect_panels(card: Scorecard, target: int) -> list[Block]:
    """The attributes, and then the pairs, each row after its sentences."""
    (shapes, pairs, _) = shapes_of(card, target)
    blocks = attribute_panels(card, target)
    outcome = outcome_text(card, target)
    reach = _reach(shapes[:_MOST_PANELS])
    if pairs:
        blocks.append(Heading(tr("Pairs that act together"), 3))
    for row in pieces(len(pairs), _IN_A_ROW):
        blocks += [Paragraph(pair_sentence(pair, outcome)) for pair in pairs[row]]
        maps = [_heat_map(pair) for pair in pairs[row]]
        title = tr("Odds of {outcome} by two predictors (blank: too few cases)", outcome=outcome)
        blocks.append(EffectPanels(title, reach, maps, _IN_A_ROW))
    return blocks


def panel_of(card: Scorecard, target: int, name: str) -> EffectPanels | None:
    """One attribute's panel by itself. None if it adds nothing."""
    shapes = [shape for shape in shapes_of(card, target).attributes if shape.name == name]
    panels = [_panel(shape, _MOST_DOTS_ALONE) for shape in shapes]
    title = tr("Odds of {outcome}", outcome=outcome_text(card, target))
    return EffectPanels(title, _reach(shapes), panels, 1) if shapes else None


def _reach(shapes: Sequence[Shape]) -> float:
    """The log-odds at the ends of the scale that the panels share."""
    widest = max((np.abs(shape.best[shape.cases > 0]).max(initial=0) for shape in shapes), default=0)
    return float(np.clip(1.15 * widest, np.log(2.3), _MOST_REACH))


def _commonest(cases: Floats, most: int) -> list[int]:
    return sorted(at for at in np.argsort(-cases, kind="stable")[:most].tolist() if cases[at])


def _panel(shape: Shape, most_states: int, sampled: Floats | None = None) -> Curve | Dots:
    attribute = shape.axis.attribute
    bounds = np.array([shape.lower, shape.best, shape.upper, *(() if sampled is None else sampled)])
    if shape.curve_cells < 2:
        cells = _commonest(shape.shown_cases, most_states)
        labels = shape.axis.labels
        occurring = np.count_nonzero(shape.cases)
        title = shape.axis.title
        if len(cells) < occurring:
            title = tr("{name} ({shown} of {total:,})", name=title, shown=len(cells), total=occurring)
        lower, best, upper, *ends = bounds[:, cells].tolist()
        return Dots(title, [labels[at] for at in cells], shape.cases[cells].tolist(), lower, best, upper, ends)
    cuts = np.clip(attribute.cut_points, -1e300, 1e300)
    least, most = round_range(attribute.extent) or cuts[[0, -1]]
    tail = (cuts[-1] - cuts[0]) / 8 or np.inf  # a few far values must not squeeze the rest
    edges = np.array([max(least, cuts[0] - tail, -1e300), *cuts, min(most, cuts[-1] + tail, 1e300)])
    bar_edges = np.linspace(edges[0], edges[-1], _BARS + 1)
    reached = np.interp(bar_edges, edges, np.append(0, shape.cases[: shape.curve_cells].cumsum()))
    reached[0] = 0
    x = [edges[0], *(edges[:-1] / 2 + edges[1:] / 2).tolist(), edges[-1]]
    lower, best, upper, *ends = np.pad(bounds[:, : shape.curve_cells], ((0, 0), (1, 1)), "edge").tolist()
    return Curve(shape.axis.title, x, lower, best, upper, bar_edges.tolist(), np.diff(reached).tolist(), ends)


def _heat_map(pair: Interaction) -> HeatMap:
    """A curve runs across, where there is one."""
    kept = [
        np.arange(len(cells)).tolist() if shape.axis.is_smooth else _commonest(shape.shown_cases[cells], _MOST_DOTS)
        for shape, cells in zip(pair.shapes, pair.cells, strict=True)
    ]
    labels = [
        [shape.label(cells[at]) for at in rows]
        for shape, cells, rows in zip(pair.shapes, pair.cells, kept, strict=True)
    ]
    values = np.where(pair.cases > 0, pair.joint, np.nan)[np.ix_(*kept)]
    across = (
        1 if pair.shapes[1].axis.is_smooth or (not pair.shapes[0].axis.is_smooth and len(kept[1]) < len(kept[0])) else 0
    )
    x = pair.shapes[across].axis
    y = pair.shapes[1 - across].axis
    return HeatMap(
        x.title, y.title, labels[across], labels[1 - across], (values if across else values.T).tolist(), y.is_smooth
    )


def pair_sentence(pair: Interaction, outcome: str) -> str:
    """Gives the clearest contrast: what one attribute does at two values of the other."""
    first = 0 if pair.shapes[0].strength >= pair.shapes[1].strength else 1
    first = 1 - first if pair.shapes[1 - first].axis.is_smooth and not pair.shapes[first].axis.is_smooth else first
    shape = pair.shapes[first]
    other = pair.shapes[1 - first]
    cells = pair.cells[first]
    other_cells = pair.cells[1 - first]
    joint, cases = (table.T if first else table for table in (pair.joint, pair.cases))

    def clarity(contrast: tuple[tuple[int, int], tuple[int, int]]) -> float:
        corners = np.ix_(*contrast)
        return float(
            abs(np.diff(np.diff(joint[corners]), axis=0).item()) / np.sqrt((1 / (cases[corners] + 1e-9)).sum())
        )

    contrasts = list(product(_contrasts(shape, cells.tolist()), _contrasts(other, other_cells.tolist())))
    contrasts = [each for each in contrasts if cases[np.ix_(*each)].min() >= _FEWEST_TOGETHER]
    names = {"predictor": quoted(shape.axis.title), "partner": quoted(other.axis.title)}
    if not contrasts:
        return tr("{predictor} and {partner} act together.", **names)
    (start, end), places = max(contrasts, key=clarity)
    factors = [_factor(joint[end, at] - joint[start, at]) for at in places]
    here, there = (_in_words(other, other_cells[at]) for at in places)
    return tr(
        "Changing {predictor} from {start} to {end} multiplies the odds of {outcome} by {first_factor} where "
        "{partner} is {first_value}, and by {second_factor} where it is {second_value}.",
        start=_in_words(shape, cells[start]),
        end=_in_words(shape, cells[end]),
        outcome=outcome,
        first_factor=factors[0],
        first_value=here,
        second_factor=factors[1],
        second_value=there,
        **names,
    )


def _contrasts(shape: Shape, cells: list[int]) -> list[tuple[int, int]]:
    """The pairs of rows worth comparing: a low and a high value of a curve, or two common states."""
    if shape.curve_cells < 2:
        return list(combinations(_commonest(shape.shown_cases[cells], _MOST_DOTS), 2))

    def row_at(share: float) -> int:
        return int(np.abs(np.subtract(cells, shape.cell_at(share))).argmin())

    apart = [(row_at(low), row_at(high)) for low, high in _CONTRASTED_SHARES if row_at(low) < row_at(high)]
    middle = row_at(0.5)
    return apart or [(min(middle, at), max(middle, at)) for at in (middle - 1, middle + 1) if 0 <= at < len(cells)]


def _in_words(shape: Shape, cell: int) -> str:
    return tr("about {value}", value=shape.label(cell)) if cell < shape.curve_cells else quoted(shape.label(cell))


def _factor(log_odds: float) -> str:
    factor = float(np.exp(min(log_odds, 700)))
    return with_local_marks(f"{factor:.2f}" if 0.1 <= factor < 10 else number_text(float(f"{factor:.2g}")))


def _against_reference(shape: Shape) -> Iterator[tuple[str | float, bool, float, float, float]]:
    """Yields some values, with whether each is the reference, and its best, lower and upper log-odds against that."""
    values: dict[str | float, int] = {}
    if shape.curve_cells:
        cuts = shape.axis.attribute.cut_points
        numbers = [shape.value_in(shape.cell_at(share)) for share in _TABLED_SHARES]
        numbers += [shape.value_in(shape.curve_cells - 1)] if len(set(numbers)) < 3 else []  # as where most are 0
        values = {number: int(np.searchsorted(cuts, number)) for number in numbers}
        reference = values[numbers[2]]
        values |= {shape.axis.labels[-1]: shape.curve_cells} if shape.shown_cases[shape.curve_cells :].any() else {}
    else:
        labels = shape.axis.labels
        reference = int(shape.shown_cases.argmax())
        values = {labels[at]: at for at in _commonest(shape.shown_cases, _MOST_TABLED_STATES)}
    for value, cell in values.items():
        if cell == reference:
            yield value, True, 0, 0, 0
        else:
            lower = shape.lower[cell] - shape.upper[reference]
            upper = shape.upper[cell] - shape.lower[reference]
            yield value, False, shape.best[cell] - shape.best[reference], lower, upper


def panels_report(card: Scorecard, target: int) -> list[Block]:
    shapes, pairs, _ = shapes_of(card, target)
    if not shapes:
        return [Paragraph.of(*shape_findings(card, target))]
    rows = []
    for shape in shapes[:_MOST_TABLED]:
        rows.append((shape.axis.title, "", ""))
        for value, is_reference, *logs in _against_reference(shape):
            best, low, high = map(_factor, logs)
            bounds = tr("the same") if low == high else tr("{low} to {high}", low=low, high=high)
            figures = (tr("1 (reference)"), "") if is_reference else (best, bounds)
            rows.append(
                (INDENT + (value if isinstance(value, str) else with_local_marks(number_text(value))), *figures)
            )
    title = tr("Odds of {outcome} against a reference value", outcome=outcome_text(card, target))
    remarks = [
        tr("Left out because of their gaps: {predictors}.", predictors=named(card.left_out, 20))
        if card.left_out
        else "",
        tr("The reference is a predictor's median, or its commonest category."),
        tr("For a predictor in a pair, the figures are a mean over its partner.") if pairs else "",
        tr("Against several other outcomes, they are only a guide.") if len(card.intercepts) > 2 else "",
    ]
    factor = tr("Adjusted odds ratio") if card.is_pooled else tr("Factor")
    grid = Grid(title, (tr("Predictor and value"), factor, tr("Over all fillings")), rows)
    findings = Paragraph.of(*shape_findings(card, target), HOW_TO_READ())
    return [findings, *effect_panels(card, target), grid, Paragraph.of(*remarks)]


def effect_figures(card: Scorecard, target: int) -> list[dict[str, Any]]:
    def row(value: str | float, is_reference: bool, *logs: float) -> dict[str, Any]:
        ratios = dict(zip(("odds_ratio", "lower", "upper"), np.exp(np.minimum(logs, 700)).tolist(), strict=True))
        return {"value": value, "reference": is_reference} | ratios

    return [
        {
            "name": shape.name,
            "class": card.schema.classes[target],
            "values": [row(*each) for each in _against_reference(shape)],
        }
        for shape in shapes_of(card, target).attributes
    ]
