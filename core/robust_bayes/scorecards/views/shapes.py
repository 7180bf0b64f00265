"""A scorecard as a reader sees it: how each attribute, and each pair, moves the odds of one class.

A pair's table also holds some of its two attributes' own evidence. Here that part is moved to them, as the pair's
mean over the other attribute, so that a curve shows all that its attribute does on average.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...messages import with_local_marks
from ...phrases import number_text
from ...variables import are_few, round_range
from ..disclosure import withheld_cells
from ..effects import Axis
from ..scorecard import Scorecard

NOTHING = 0.05  # in log-odds: a change of the odds by about 5%


class Shape(NamedTuple):
    """An attribute's log-odds against an average case, for each cell of its axis, and the training cases there."""

    name: str
    axis: Axis
    lower: Floats
    best: Floats
    upper: Floats
    cases: Floats
    is_withheld: Bools

    @property
    def shown_cases(self) -> Floats:
        """With none in the cells that would tell of a few cases."""
        return np.asarray(self.cases * ~self.is_withheld)

    @property
    def strength(self) -> float:
        return float(self.cases @ np.abs(self.best))

    @property
    def curve_cells(self) -> int:
        """The cells that lie on its curve. A gap that is a state comes after them."""
        return self.axis.attribute.gap if self.axis.is_smooth else 0

    def cell_at(self, share: float) -> int:
        reached = self.cases[: self.curve_cells].cumsum()
        return int(np.searchsorted(reached, share * reached[-1]))

    def value_in(self, cell: int) -> float:
        """A round number that lies in this cell of a curve, or at its edge."""
        attribute = self.axis.attribute
        if cell < len(attribute.cut_points):
            about = attribute.about(cell)
            below = attribute.cut_points[cell - 1] if cell else -np.inf
            is_half = about % 1 == 0.5 and below < about - 0.5 and not any(end % 1 for end in attribute.extent)
            return about - 0.5 if is_half else about  # as when a count is cut between two whole numbers
        return round_range(attribute.extent)[1] if attribute.extent else 0.0

    def label(self, cell: int) -> str:
        return with_local_marks(number_text(self.value_in(cell))) if cell < self.curve_cells else self.axis.labels[cell]


class Interaction(NamedTuple):
    """Two attributes' joint log-odds against an average case. Its rows and columns stand for these cells of `shapes`.

    `residual` is the part of it that their shapes do not give, and `cases` are the training cases in or beside a cell,
    or none if they are too few to speak of.
    """

    shapes: tuple[Shape, Shape]
    cells: tuple[Ints, Ints]
    residual: Floats
    cases: Floats

    @property
    def joint(self) -> Floats:
        own = (shape.best[cells] for shape, cells in zip(self.shapes, self.cells, strict=True))
        return np.asarray(np.add.outer(*own) + self.residual)


class Shapes(NamedTuple):
    """The strongest come first. `idle` are those that add next to nothing."""

    attributes: list[Shape]
    pairs: list[Interaction]
    idle: list[Axis]


@lru_cache(maxsize=2)
def shapes_of(card: Scorecard, target: int) -> Shapes:
    singles = [at for at, effect in enumerate(card.effects) if len(effect.axes) == 1]
    tables = [log_odds_of(card, at, target) for at in range(len(card.effects))]
    cases = {at: card.census.in_cells(card.effects[at].axes[0]) for at in singles}
    pairs = []
    for at, effect in enumerate(card.effects):
        if len(effect.axes) == 2:
            parts = list(map(card.own_effect, effect.axes))
            table = tables[at].reshape(3, effect.axes[0].size, effect.axes[1].size)
            shares = [sizes / max(sizes.sum(), 1e-300) for sizes in map(card.census.in_cells, effect.axes)]
            means = table @ shares[1], shares[0] @ table
            for part, axis, mean in zip(parts, effect.axes, means, strict=True):
                tables[part] += mean[:, axis.cells(card.effects[part].axes[0].first_states).astype(np.intp)]
            residual = table[1] - np.add.outer(means[0][1], means[1][1]) + shares[0] @ means[0][1]
            sizes = _with_neighbours(card.pair_cases.get(at, card.census.cases * np.outer(*shares)), effect.axes)
            pairs.append((effect.axes, parts, residual, sizes * ~are_few(sizes)))
    shapes = {}
    for at, sizes in cases.items():
        lower, best, upper = tables[at] - sizes @ tables[at][1] / max(sizes.sum(), 1e-300)
        axis = card.effects[at].axes[0]
        is_withheld = withheld_cells(card, at) | (are_few(sizes) & (not axis.is_smooth))
        shapes[at] = Shape(card.effects[at].name, axis, lower, best, upper, sizes, is_withheld)
    interactions = []
    for axes, (first, second), residual, sizes in pairs:
        cells = _middle_cells(axes[0], shapes[first]), _middle_cells(axes[1], shapes[second])
        interactions.append(Interaction((shapes[first], shapes[second]), cells, residual, sizes))
    interactions.sort(key=lambda pair: -float((pair.cases * np.abs(pair.residual)).sum() / max(pair.cases.sum(), 1)))
    ranked = sorted(shapes.values(), key=lambda shape: -shape.strength)
    paired = {shape.name for pair in interactions for shape in pair.shapes}
    idle = {shape.name for shape in ranked if np.ptp(shape.best) < NOTHING} - paired
    return Shapes(
        [shape for shape in ranked if shape.name not in idle and shape.shown_cases.any()],
        interactions,
        [shape.axis for shape in ranked if shape.name in idle and shape.name not in card.left_out],
    )


def log_odds_of(card: Scorecard, effect: int, target: int) -> Floats:
    """The lower, best and upper evidence of each cell for the target, against the other classes in their usual mix."""
    lower, upper, best = np.hsplit(card.table(effect)[:-1], 3)
    rest = np.delete(card.classes.lower, target)

    def against(scores: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce(np.delete(scores, target, axis=1) + np.log(rest / rest.sum()), axis=1))

    return np.array(
        [lower[:, target] - against(upper), best[:, target] - against(best), upper[:, target] - against(lower)]
    )


def _middle_cells(axis: Axis, shape: Shape) -> Ints:
    """For each cell of a pair's axis, the attribute's own cell that holds its middle case."""
    coarser = axis.cells(shape.axis.first_states)
    runs = [np.flatnonzero(coarser == cell) for cell in range(axis.size)]
    middles = (np.searchsorted(shape.cases[run].cumsum(), shape.cases[run].sum() / 2) for run in runs)
    return np.array([run.take(middle, mode="clip") for run, middle in zip(runs, middles, strict=True)])


def _with_neighbours(cases: Floats, axes: tuple[Axis, ...]) -> Floats:
    """Along a curve, adds to each cell the cases of the two cells on either side."""
    for along in (at for at, axis in enumerate(axes) if axis.is_smooth):
        cells = np.arange(cases.shape[along])
        cases = (cases.swapaxes(along, 1) @ (np.abs(np.subtract.outer(cells, cells)) <= 2)).swapaxes(along, 1)
    return cases
