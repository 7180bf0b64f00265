"""A scorecard's tables as they may be given away: rounded log-odds, and nothing that rests on a few cases."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..errors import RocError
from ..formulas import Node
from ..messages import tr
from ..phrases import quoted
from ..tables import is_number
from ..variables import FEWEST_NAMED, Variable, are_few, meaning_of, round_step, typed_key, with_round_numbers
from .effects import Axis, Grouped
from .scorecard import Scorecard

_LARGEST_ERROR = 0.016  # of all the roundings together, in log-odds; that moves a probability by under half a point
_DIGITS_OF_POINTS = 6  # which are rounded already


def rare_states(card: Scorecard, position: int) -> Bools:
    """For each state of an attribute, whether it may not be named or scored. An empty bin tells of nobody."""
    attribute = card.schema.attributes[position]
    if card.is_pooled:
        axis = card.own_axis(position)
        if isinstance(axis, Grouped) and axis.other is not None:
            return np.equal(axis.groups, axis.other)
        return np.zeros(attribute.size, bool)
    cases = card.census.by_state[position][:-1]
    is_rare = are_few(cases)
    if attribute.is_smooth:  # a curve pools its cells
        is_rare[: attribute.gap] = False
    elif not attribute.is_continuous:
        is_rare[: attribute.gap] |= cases[: attribute.gap] == 0
        if summary := card.schema.summaries.get(attribute.name):  # whose counts are not weighted
            is_rare[: attribute.gap] |= are_few(np.array(summary.counts[: attribute.gap]))
    return is_rare


def with_states(attribute: Variable, kept: Sequence[int]) -> Variable:
    places = {state: at for at, state in enumerate(kept)}
    keys = {key: places[state] for key, state in attribute.keys.items() if state in places}
    return replace(attribute, labels=tuple(attribute.labels[state] for state in kept), keys=keys)


def without_rare_states(card: Scorecard, position: int) -> Variable:
    """An attribute as a document may describe it: with round numbers, and only the categories that may be named."""
    attribute = with_round_numbers(card.schema.attributes[position])
    attribute = with_states(attribute, np.flatnonzero(~rare_states(card, position)[: len(attribute.labels)]).tolist())
    matching = attribute.matching
    if matching.numeric:  # the words among its codes are single cases' stray remarks
        matching = replace(matching, missing=tuple(filter(is_number, matching.missing)))
    return replace(attribute, matching=matching)


def as_read_by_formulas(variable: Variable, texts: Set[str]) -> Variable:
    """No counts are kept of a column that only formulas read. So its categories are named only where they are one of
    two, or numbers, or among the `texts` that are given away anyway.
    """
    matching = replace(variable.matching, missing=tuple(filter(is_number, variable.matching.missing)))
    variable = replace(with_round_numbers(variable), matching=matching) if variable.extent else variable
    if variable.kind != "nominal" or len(variable.labels) <= 2:
        return variable
    keys = [key for key in variable.keys if key in texts or meaning_of(key)]
    labels = tuple(variable.labels[variable.keys[key]] for key in keys)
    return replace(variable, labels=labels, keys={key: at for at, key in enumerate(keys)})


def texts_in(node: Node) -> set[str]:
    return {typed_key(node.text, False)} if node.kind == "text" else set().union(*map(texts_in, node.parts))


def rare_cells(card: Scorecard, axis: Axis) -> Bools:
    if card.is_pooled:
        return np.zeros(axis.size, bool)
    if type(axis) is Axis:
        return rare_states(card, axis.position)
    return are_few(card.census.in_cells(axis)) & ~_lie_on_a_curve(axis)


def _lie_on_a_curve(axis: Axis) -> Bools:
    return (np.arange(axis.size) < axis.value_cells) & axis.is_smooth


def withheld_cells(card: Scorecard, effect: int) -> Bools:
    """The cells of an effect whose scores would tell of a few cases."""
    axes = card.effects[effect].axes
    if len(axes) == 1:
        return rare_cells(card, axes[0])
    is_withheld = np.logical_or.outer(*(rare_cells(card, axis) for axis in axes))
    if (cases := card.pair_cases.get(effect)) is not None and not card.is_pooled:
        is_withheld |= are_few(cases) & ~np.logical_or.outer(*map(_lie_on_a_curve, axes))
    return np.asarray(is_withheld.ravel())


def rare_classes(card: Scorecard) -> Bools:
    return np.asarray(card.census.real.classes[:-1] < FEWEST_NAMED)


def can_be_given_away(card: Scorecard, target: int) -> bool:
    """A class's scores describe its cases, so those of a class with a few would describe each of them."""
    is_rare = rare_classes(card)
    return bool(not is_rare[target] and np.count_nonzero(~is_rare) >= 2)


def check_can_be_given_away(card: Scorecard, target: int) -> None:
    if not can_be_given_away(card, target):
        rarest = target if rare_classes(card)[target] else int(card.census.real.classes[:-1].argmin())
        text = tr(
            "Fewer than {fewest} training cases are {outcome}, so the scores would tell who they are. Learn from more "
            "cases, or merge that outcome with another.",
            fewest=FEWEST_NAMED,
            outcome=quoted(card.schema.classes[rarest]),
        )
        raise RocError(text)


class OpenTables(NamedTuple):
    """By effect, for those that can change an answer. Scores are against the `reference` class's best estimate.

    A withheld cell scores 0, as an unknown value does. A rare class has no name, and no evidence of its own.
    """

    classes: tuple[str, ...]
    reference: int
    tables: dict[int, Floats]
    withheld: dict[int, Bools]

    @classmethod
    def of(cls, card: Scorecard, target: int) -> "OpenTables":
        check_can_be_given_away(card, target)
        is_rare = rare_classes(card)
        reference = next(at for at in np.flatnonzero(~is_rare).tolist() if at != target or len(is_rare) > 2)
        used = [at for at in card.used_effects if (card.is_pooled and not card.points) or card.table(at).any()]
        withheld = {at: withheld_cells(card, at) for at in used}
        used = [at for at in used if card.points or not withheld[at].all()]  # a total counts the points of unknowns
        step = round_step(2 * _LARGEST_ERROR / max(len(used), 1) / min(len(is_rare) - 1, 2))
        step = 10.0**-_DIGITS_OF_POINTS if card.points else step
        digits = max(-math.floor(math.log10(step)), 0)
        tables = {}
        for at in used:
            scores = _against(card, at, reference, is_rare) * ~withheld[at][:, None]
            tables[at] = (np.round(scores / step) * step).round(digits) + 0.0
        names = [
            tr("(a rare outcome)") if rare else name for name, rare in zip(card.schema.classes, is_rare, strict=True)
        ]
        return cls(tuple(names), reference, tables, {at: withheld[at] for at in used})


def _against(card: Scorecard, effect: int, reference: int, is_rare: Bools) -> Floats:
    """Of two classes, the other takes the reference's doubt too: apart, the bounds would give each class's counts."""
    lower, upper, best = (part.copy() for part in np.hsplit(card.table(effect)[:-1], 3))
    if is_rare.any():
        shares = card.classes.lower[~is_rare] / card.classes.lower[~is_rare].sum()
        usual = np.logaddexp.reduce(best[:, ~is_rare] + np.log(shares), axis=1, keepdims=True)
        lower[:, is_rare] = upper[:, is_rare] = best[:, is_rare] = usual
    if len(is_rare) > 2:
        return np.asarray(np.hstack([lower, upper, best]) - best[:, [reference]])
    scores = np.stack([lower - upper[:, [reference]], upper - lower[:, [reference]], best - best[:, [reference]]], 1)
    scores[:, :, reference] = 0
    return scores.reshape(len(best), -1)
