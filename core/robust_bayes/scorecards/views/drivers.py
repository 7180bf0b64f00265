"""What drives a classifier, and which way, for a reader who knows no statistics."""

import numpy as np

from ...messages import tr
from ...phrases import quoted
from ..scorecard import Scorecard
from .shapes import Shape, shapes_of

_MOST_DRIVERS = 4
_STRAY = 0.15  # the share of an effect's ups and downs that may go against its direction


def drivers(card: Scorecard, target: int) -> list[str]:
    shapes = [shape for shape in shapes_of(card, target).attributes if np.count_nonzero(shape.shown_cases) > 1]
    return list(map(_which_way, shapes[:_MOST_DRIVERS]))


def _which_way(shape: Shape) -> str:
    attribute = shape.axis.attribute
    name = quoted(shape.axis.title)
    cells = np.flatnonzero(shape.shown_cases)
    if attribute.kind != "nominal" and len(cells) > 2 and attribute.gaps != "state":
        steps = np.diff(shape.best[cells])
        if abs(steps.sum()) >= (1 - 2 * _STRAY) * np.abs(steps).sum():
            if steps.sum() > 0:
                return tr("The chance rises with {name}.", name=name)
            return tr("The chance falls as {name} rises.", name=name)
    lowest, *_, highest = (shape.label(cell) for cell in cells[np.argsort(shape.best[cells])].tolist())
    values = {"name": name, "highest": highest, "lowest": lowest}
    if shape.curve_cells:
        return tr("The chance is highest where {name} is about {highest}, and lowest at about {lowest}.", **values)
    return tr("The chance is highest where {name} is {highest}, and lowest where it is {lowest}.", **values)
