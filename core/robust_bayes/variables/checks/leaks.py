"""Attributes that were probably known only with the outcome, judged by the data and by their names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones, tally
from ...messages import tr
from ...newton import LogisticLoss, minimize
from ...phrases import named, percent, quoted
from ..cases.coded import Cases, fit_cut_points
from ..cases.schema import Schema
from ..columns.outcome_names import events_in, events_recorded_by, names_a_bare_time, names_a_follow_up
from ..columns.variable import Variable
from ..columns.vocabulary import meaning_of
from ..preparation.steps import Derivation, Step, ancestors
from ..preparation.tick_boxes import question_and_option
from .dominant_predictors import dominant_attributes

_MOST_CASES = 5000
_MOST_FOR_A_RULE = 1000
_FEWEST_ERRORS = 10  # of always answering the commonest class; fewer are too easily put right by chance
_LEAKING, _WORTH_A_FINER_CUT = 0.05, 0.4  # the share of those errors that the attribute leaves
_MOST_LEAKS = 3
_FEWEST_FOR_A_RULE = 30
_MOST_TRIED = 10
_MOST_IN_A_RULE = 4
_CLEAR = 3.3  # standard errors


class Leak(NamedTuple):
    """`why` is a sentence."""

    names: tuple[str, ...]
    why: str
    is_follow_up: bool = False


def leaks_in(schema: Schema, cases: Cases, steps: Sequence[Step]) -> list[Leak]:
    """An attribute is named once, for the clearest reason."""
    rows = np.flatnonzero(cases.labels < len(schema.classes))
    sample = cases.take(rows[:: (len(rows) // _MOST_CASES) | 1])
    by_guessing = sample.total - int(sample.class_sizes(len(schema.classes)).max())
    found: list[Leak] = [*_sources_of_the_class(schema, steps), *_sisters_of_the_class(schema, sample)]
    if by_guessing >= _FEWEST_ERRORS:
        binned = {each.name: _binned(each, sample, len(schema.classes), by_guessing) for each in schema.attributes}
        errors = {name: _errors([each], sample, len(schema.classes)) for name, each in binned.items()}
        ranked = sorted(errors, key=lambda name: (errors[name], name))
        for name in (name for name in ranked[:_MOST_LEAKS] if errors[name] <= _LEAKING * by_guessing):
            right = percent(1 - errors[name] / sample.total, 1)
            why = tr("{name} alone predicts the outcome of {share} of the cases.", name=quoted(name), share=right)
            found.append(Leak((name,), why))
        if not found and by_guessing >= _FEWEST_FOR_A_RULE:
            found += _together([binned[name] for name in ranked], sample, len(schema.classes))
    for attribute in schema.attributes:  # a leak stays one under another name, or in another unit
        found += _by_name_and_shape(attribute, sorted(ancestors(attribute.name, steps)), schema, sample)
    if not found and len(schema.classes) == 2 and (dominant := dominant_attributes(schema.attributes, sample)):
        why = tr(
            "{names} alone can reach an AUC of {auc:.2f}, and all the others only {other_auc:.2f}.",
            names=named(dominant.names),
            auc=dominant.auc,
            other_auc=dominant.auc_of_the_rest,
        )
        found.append(Leak(dominant.names, why))
    times = {leak.names for leak in found if leak.is_follow_up}
    firsts = (leak for at, leak in enumerate(found) if all(leak.names != earlier.names for earlier in found[:at]))
    return [leak._replace(is_follow_up=leak.names in times) for leak in firsts]


def _sources_of_the_class(schema: Schema, steps: Sequence[Step]) -> Iterator[Leak]:
    outcome = schema.variables[-1].name, *(schema.horizon.columns if schema.horizon else ())
    made = {step.name for step in steps if isinstance(step, Derivation)}
    sources = {source for name in made.intersection(outcome) for source in ancestors(name, steps)}
    if own := tuple(each.name for each in schema.attributes if sources & {each.name, *ancestors(each.name, steps)}):
        yield Leak(own, tr("The outcome is worked out from the same values as {names}.", names=named(own)))


def _sisters_of_the_class(schema: Schema, cases: Cases) -> Iterator[Leak]:
    """Other tick boxes of the outcome's question, which nobody ticked together with it."""

    def ticks(variable: Variable, states: Ints) -> Bools:
        unticked = [at for at, label in enumerate(variable.labels) if meaning_of(label) == "no"]
        return (states < variable.size) & ~np.isin(states, unticked)

    outcome = schema.variables[-1]
    question = question_and_option(outcome.name)[0]
    if not question or len(schema.classes) != 2:
        return
    own = ticks(outcome, cases.labels)
    sisters = []
    for attribute in schema.attributes:
        if attribute.size <= 2 and question_and_option(attribute.name)[0] == question:
            theirs = ticks(attribute, cases.states(attribute))
            if theirs.any() and not (own & theirs).any():
                sisters.append((attribute.name, own.mean() * theirs.sum()))
    if sum(expected_overlaps for _, expected_overlaps in sisters) >= _FEWEST_ERRORS:
        names = tuple(name for name, _ in sisters)
        why = tr("The outcome is one answer to a question whose other answers are {names}.", names=named(names))
        yield Leak(names, why)


def _binned(attribute: Variable, cases: Cases, class_count: int, by_guessing: int) -> Variable:
    if attribute.is_smooth:
        attribute = fit_cut_points(replace(attribute, binning="adaptive"), cases, class_count)
    if (
        attribute.is_continuous
        and _LEAKING < _errors([attribute], cases, class_count) / by_guessing < _WORTH_A_FINER_CUT
    ):
        return fit_cut_points(replace(attribute, binning="mdl"), cases, class_count)
    return attribute


def _errors(attributes: Sequence[Variable], cases: Cases, class_count: int) -> int:
    """The leave-one-out errors of predicting each cell's commonest class. A gap counts as a state."""
    sizes = [attribute.absent + 1 for attribute in attributes]
    cells = np.ravel_multi_index([cases.states(attribute) for attribute in attributes], sizes)
    table = tally(cells * class_count + cases.labels, int(np.prod(sizes)) * class_count, cases.counts)
    second, first = np.partition(table.reshape(-1, class_count), -2)[:, -2:].T
    return cases.total - int(first[first - 1 > second].sum())


def _together(ranked: Sequence[Variable], cases: Cases, class_count: int) -> list[Leak]:
    """A few attributes that give the class without one error, as if it had been worked out from them."""
    few_states = [each for each in ranked if not each.is_continuous and each.size <= _MOST_TRIED][:_MOST_TRIED]
    tables = (*combinations(few_states, 2), *combinations(few_states[: _MOST_TRIED // 2], 3))
    chosen = next((each for each in tables if not _errors(each, cases, class_count)), None)
    if chosen is None and class_count == 2:
        chosen = _separating([each for each in ranked if each.kind != "nominal"][:_MOST_TRIED], cases)
    names = tuple(attribute.name for attribute in chosen or ())
    why = tr("Together, {names} give the outcome without an error.", names=named(names))
    return [Leak(names, why)] if names else []


def _separating(attributes: Sequence[Variable], cases: Cases) -> tuple[Variable, ...] | None:
    """The fewest attributes of which a weighted sum, or a product of powers, parts the two classes."""
    if len(attributes) < 2:
        return None
    columns = (cases.columns[attribute.name] for attribute in attributes)
    values = np.array([coded.numbers[coded.codes] for coded in columns]).clip(-1e100, 1e100)
    usable = [at for at, own in enumerate(values) if np.isnan(own).mean() <= 0.1]
    rows = np.flatnonzero(~np.isnan(values[usable]).any(axis=0))
    rows = rows[:: 1 + len(rows) // _MOST_FOR_A_RULE]
    values = values[:, rows]
    is_second = cases.labels[rows] == 1
    if min(is_second.sum(), (~is_second).sum()) < _FEWEST_FOR_A_RULE:
        return None
    for scaled in (values, np.array([np.log(own) if (own > 0).all() else own for own in values])):
        kept = list(usable)
        if kept and _are_apart(scaled[kept], is_second):
            for at in reversed(usable):
                if len(kept) > 1 and _are_apart(scaled[[other for other in kept if other != at]], is_second):
                    kept.remove(at)
            if 2 <= len(kept) <= _MOST_IN_A_RULE:
                return tuple(attributes[at] for at in kept)
    return None


def _are_apart(values: Floats, is_second: Bools) -> bool:
    """Whether a logistic regression finds a plane that parts the classes."""
    spread = values.std(axis=1, keepdims=True)
    standardized = (values - values.mean(axis=1, keepdims=True)) / (spread + (spread == 0))
    design = np.vstack([standardized, np.ones(len(is_second))])
    plane = minimize(LogisticLoss(design, is_second), np.zeros(len(design)), tolerance=0.01).point
    return bool((plane @ design * np.where(is_second, 1, -1) > 0).all())


def names_an_event(outcome: Variable) -> bool:
    return bool(events_in(outcome.name, outcome.label, *outcome.states[:_MOST_TRIED]) - {"other"})


def _by_name_and_shape(attribute: Variable, sources: Sequence[str], schema: Schema, cases: Cases) -> Iterator[Leak]:
    if len(schema.classes) > _MOST_TRIED:
        return
    outcome = schema.variables[-1]
    title = quoted(attribute.name)
    texts = list(filter(None, (attribute.name, attribute.label, *sources)))
    events = events_in(outcome.name, outcome.label, *schema.classes)
    if attribute.is_continuous and min(attribute.extent, default=0) >= -1:  # which may stand for no time
        is_named = any(map(names_a_follow_up, texts))
        is_bare = events and any(map(names_a_bare_time, texts))
        if is_named or (is_bare and _goes_with_the_class(attribute, cases)) or _ends_with_the_study(attribute, cases):
            why = tr("{name} looks like a time of follow-up, which is known only with the outcome.", name=title)
            yield Leak((attribute.name,), why, is_follow_up=schema.horizon is None)
            return
    own = {event for text in texts for event in events_recorded_by(text)}
    if attribute.size <= _MOST_TRIED and "status" in attribute.name.lower():
        own |= events_in(*attribute.labels) - {"other"}
    is_alike = own & events or ("death" in own and events) or (own and "death" in events and attribute.size == 2)
    if is_alike and _goes_with_the_class(attribute, cases):
        yield Leak((attribute.name,), tr("{name} looks like another record of the outcome.", name=title))


def _goes_with_the_class(attribute: Variable, cases: Cases) -> bool:
    """Pearson's χ², with a number cut at its quartiles and a gap as a state."""
    if attribute.is_continuous:
        attribute = fit_cut_points(replace(attribute, binning="equal-frequency", bins=4), cases, 0)
    states, classes = (np.unique(codes, return_inverse=True)[1] for codes in (cases.states(attribute), cases.labels))
    table = np.zeros((states.max() + 1, classes.max() + 1))
    np.add.at(table, (states, classes), or_ones(cases.counts, len(cases)))
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = np.prod(np.subtract(table.shape, 1))
    return bool(((table - expected) ** 2 / expected).sum() > freedom + _CLEAR * np.sqrt(2 * freedom))


def _ends_with_the_study(attribute: Variable, cases: Cases) -> bool:
    """Whether most of one class stand at the greatest value, which hardly any other case reaches."""
    coded = cases.columns[attribute.name]
    at_the_end: Ints = cases.labels[(coded.numbers == max(attribute.extent, default=np.nan))[coded.codes]]
    if min(len(at_the_end), len(coded.numbers)) < _FEWEST_FOR_A_RULE:  # with few values it is a score at its ceiling
        return False
    sizes = np.bincount(at_the_end)
    return bool(
        sizes.max() >= 0.99 * len(at_the_end) and 2 * sizes.max() > np.count_nonzero(cases.labels == sizes.argmax())
    )
