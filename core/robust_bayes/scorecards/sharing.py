"""A pooled scorecard as its file may hold it: with the same answers, no rare category's name, and no case's value."""

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..errors import checked
from ..formulas import parsed
from ..variables import Derive, Step, Summary, Variable, Where, are_few, round_range, rounded_up
from .disclosure import as_read_by_formulas, rare_states, texts_in, with_states
from .effects import OTHER, Axis, Grouped
from .profiles import Profiles
from .scorecard import Scorecard


def with_other(card: Scorecard) -> tuple[str, ...]:
    """The attributes whose rare categories were pooled."""
    axes = map(card.own_axis, range(len(card.schema.attributes)))
    return tuple(axis.attribute.name for axis in axes if isinstance(axis, Grouped) and axis.other is not None)


def for_sharing(card: Scorecard) -> Scorecard:
    """The rare categories become one, named "(other)", which comes last."""
    schema = card.schema
    attributes = []
    by_state = []
    kept_states = []
    summaries = dict(schema.summaries)
    for position, attribute in enumerate(schema.attributes):
        is_rare = rare_states(card, position)[: len(attribute.labels)]
        cases = card.census.by_state[position]
        kept = np.arange(attribute.size)
        summary = summaries.get(attribute.name)
        if is_rare.any():
            kept = np.concatenate([np.flatnonzero(~is_rare), [is_rare.argmax()], kept[len(is_rare) :]])
            cases = _pooled(cases, is_rare)
            attribute = _with_one_other(attribute, is_rare)
        elif not attribute.is_smooth and isinstance(axis := card.own_axis(position), Grouped):
            cases = _evened(cases, axis.groups)
            if summary and not attribute.is_continuous:
                counts = _evened(np.array(summary.counts), axis.groups[: attribute.gap])
                summary = summary._replace(counts=tuple(counts.tolist()))
        if summary:
            summaries[attribute.name] = _rounded(summary, is_rare)
        attributes.append(with_round_range(attribute))
        by_state.append(cases)
        kept_states.append(kept)

    def regrouped(axis: Axis) -> Axis:
        axis = replace(axis, attribute=attributes[axis.position])
        if not isinstance(axis, Grouped):
            return axis
        return replace(axis, groups=tuple(np.take(axis.groups, kept_states[axis.position]).tolist()))

    texts = {key for attribute in attributes for key in attribute.keys}
    steps = tuple(_shared_step(step, texts) for step in schema.steps)
    if horizon := schema.horizon:
        horizon = replace(
            horizon, clock=tuple(read._replace(variable=with_round_range(read.variable)) for read in horizon.clock)
        )
    shared = replace(
        card,
        schema=replace(schema, attributes=tuple(attributes), summaries=summaries, steps=steps, horizon=horizon),
        census=replace(card.census, by_state=by_state),
        effects=[effect._replace(axes=tuple(map(regrouped, effect.axes))) for effect in card.effects],
        pair_cases={at: cases * ~are_few(cases) for at, cases in card.pair_cases.items()},
    )
    return Profiles.added_to(shared, checked(Profiles, card.unknowns).mixture)


def with_round_range(variable: Variable) -> Variable:
    return replace(variable, extent=round_range(variable.extent))


def _pooled(counts: Floats, is_rare: Bools) -> Floats:
    named, rest = np.split(counts, [len(is_rare)])
    return np.concatenate([named[~is_rare], [named[is_rare].sum()], rest])


def _evened(counts: Floats, groups: Sequence[int]) -> Floats:
    """The states that share a cell share its cases evenly."""
    grouped, rest = np.split(counts, [len(groups)])
    return np.append((np.bincount(groups, grouped) / np.bincount(groups))[list(groups)], rest)


def _with_one_other(attribute: Variable, is_rare: Bools) -> Variable:
    kept = with_states(attribute, np.flatnonzero(~is_rare).tolist())
    name = OTHER
    while name in kept.labels or name in kept.keys:
        name = f"({name})"
    codes = {code: label for code, label in attribute.codes.items() if label in kept.labels}
    return replace(kept, labels=(*kept.labels, name), keys={**kept.keys, name: len(kept.labels)}, codes=codes)


def _rounded(summary: Summary, is_rare: Bools) -> Summary:
    counts = tuple(_pooled(np.array(summary.counts), is_rare).tolist()) if is_rare.any() else summary.counts
    return Summary(counts, rounded_up(summary.edges), round_range(summary.extent), rounded_up(summary.quartiles))


def _shared_step(step: Step, texts: Set[str]) -> Step:
    if not isinstance(step, Derive | Where):
        return step
    known = texts | texts_in(parsed(step.formula.text))
    reads = tuple(read._replace(variable=as_read_by_formulas(read.variable, known)) for read in step.formula.reads)
    return replace(step, formula=step.formula._replace(reads=reads))
