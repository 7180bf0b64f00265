"""Each case's strongest evidence, in words, for many cases at once."""

from itertools import pairwise

import numpy as np

from ..arrays import Ints
from ..messages import ENGLISH, in_language
from ..phrases import abridged
from ..variables import with_round_numbers
from .effects import Axis, Missing, States
from .scorecard import Scorecard
from .views.points_tables import values_in_words
from .views.shapes import NOTHING, log_odds_of


class Reasons:
    """`texts` has what any cell can say of the class `target`, the weakest first, after "" for nothing."""

    @in_language(ENGLISH)  # they are exported, so they are data
    def __init__(self, card: Scorecard, target: int) -> None:
        self._effects = [card.effects[at] for at in card.weighted_effects]
        outcome = card.schema.class_in_words(card.schema.classes[target]).strip('"')
        log_odds = [log_odds_of(card, at, target)[1] for at in card.weighted_effects]
        said = [""]
        for effect, own in zip(self._effects, log_odds, strict=True):
            first, *others = map(_values, effect.axes)
            values = [f"{one} with {other}" for one in first for other in others[0]] if others else first
            said += [
                f"{value} {'raises' if each > 0 else 'lowers'} the chance of {outcome}"
                for value, each in zip(values, own.tolist(), strict=True)
            ]
        strengths = np.abs(np.concatenate([[0], *log_odds]))
        order = np.argsort(strengths, kind="stable")
        self.texts = [said[at] for at in order.tolist()]
        places = (np.argsort(order) * (strengths >= NOTHING)).astype(np.int32)
        ends = np.cumsum([1, *map(len, log_odds)])
        self._places = [np.append(places[start:stop], np.int32(0)) for start, stop in pairwise(ends)]

    def strongest(self, states: States, cases: int, count: int) -> Ints:
        """Reasons by cases: places among the `texts`."""
        best = np.zeros((count, cases), np.int32)
        for effect, places in zip(self._effects, self._places, strict=True):
            rest = places.take(effect.cells(states), mode="clip")
            for row in best:
                weaker = np.minimum(row, rest)
                np.maximum(row, rest, out=row)
                rest = weaker
        return best


def _values(axis: Axis) -> list[str]:
    """Each cell, with the attribute's name."""
    attribute = axis.attribute
    title = abridged(attribute.title, 60)
    if isinstance(axis, Missing):
        return [f"a recorded {title}", f"a missing {title}"]
    if not attribute.is_continuous:
        return [f"{title} {label}" for label in axis.labels]
    bins = values_in_words(axis.cut_between_cells(with_round_numbers(attribute)))
    return [f"{title} {each}" for each in (*bins, *attribute.states[attribute.gap :])]
