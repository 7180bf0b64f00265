"""What sets many cases apart from their nearest targets, in words."""

import numpy as np

from ....arrays import Bools, Floats, Ints, pieces
from .ensemble import Ensemble
from .strangeness import nearest_targets, normal_range

_WORTH_NAMING = 0.05  # of the squared distance
_PIECE_CELLS = 2**20
_WAYS = 4


def reasons_of(ensemble: Ensemble, values: Floats, unseen: Bools, count: int) -> tuple[list[str], Ints]:
    """The texts, of which the first is empty, and reasons by cases: their places among those. They are for exports."""
    features = ensemble.features
    starts = [span.start for span in features.spans]
    texts = [""]
    for attribute in features.attributes:
        name = attribute.title
        texts += (
            [
                f"{name} is below its normal range",
                f"{name} is low for the other values",
                f"{name} is high for the other values",
                f"{name} is above its normal range",
            ]
            if attribute.is_continuous
            else [f"{name} is unusual with the other values"] * _WAYS
        )
    lows, highs = np.array([normal_range(ensemble, at) if at in features.numeric else (0, 0) for at in starts]).T
    places = np.zeros((count, len(values)), np.intp)
    for rows in pieces(len(values), _PIECE_CELLS // (features.width * ensemble.options.neighbours) + 1):
        placed, nearest = nearest_targets(ensemble, values[rows], unseen[rows])
        differences = placed[:, None] - nearest
        squares = np.add.reduceat(np.square(differences).mean(axis=1), starts, axis=1) * ~features.gaps(
            values[rows], unseen[rows]
        )
        own = values[rows][:, starts]
        ways = np.select([own < lows, own > highs, differences.mean(axis=1)[:, starts] > 0], [0, 3, 2], 1)
        said = (1 + _WAYS * np.arange(len(starts)) + ways) * (
            squares > _WORTH_NAMING * squares.sum(axis=1, keepdims=True)
        )
        strongest = np.take_along_axis(said, np.argsort(-squares, axis=1, kind="stable")[:, :count], axis=1)
        places[: strongest.shape[1], rows] = strongest.T
    return texts, places
