"""Step 3 of the paper: prior probabilities, turned into imaginary cases."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....arrays import Floats
from ....errors import Action, Note, Remedy, RocError
from ....messages import tr, with_local_marks
from ....options import Priors
from ....phrases import named, number_text, quoted
from ....variables import Schema, Variable

_SUM_TOLERANCE = 1e-3
_HEAVY_SHARE = 0.1
_LEAST_SHARE = 1e-9  # a prior is never zero


def default_precision(schema: Schema) -> float:
    """Classes times the most states of an attribute, so that every imaginary count is at least one."""
    return float(len(schema.classes) * max(attribute.size for attribute in schema.attributes))


def precision_of(priors: Priors, schema: Schema) -> float:
    return priors.precision or default_precision(schema)


def class_prior(priors: Priors, schema: Schema) -> Floats:
    return _distribution(priors.classes, schema.classes, tr("The class prior"))


def conditional_prior(priors: Priors, schema: Schema, attribute: Variable) -> Floats:
    """p(state | class), states by classes."""
    rows = priors.conditionals.get(attribute.name, {})
    columns = []
    for name in schema.classes:
        what = tr("The prior of {name} given {outcome}", name=quoted(attribute.name), outcome=quoted(name))
        columns.append(_distribution(rows.get(name, {}), attribute.states, what))
    return np.column_stack(columns)


def _distribution(given: Mapping[str, float], labels: Sequence[str], what: str) -> Floats:
    if not given:
        return np.full(len(labels), 1 / len(labels))
    if set(given) != set(labels):
        text = tr(
            "{prior} must give one probability to each of {wanted}, but names {given}.",
            prior=what,
            wanted=named(labels),
            given=named(given),
        )
        raise RocError(text)
    for label, value in given.items():
        if value < 0:
            text = tr(
                "{prior} is negative for {label} ({value:g}). Probabilities must be above 0.",
                prior=what,
                label=quoted(label),
                value=value,
            )
            raise RocError(text)
        if not 1e-100 < value < math.inf:
            text = tr(
                "{prior} is {value:g} for {label}. Probabilities must be above 0: give a small one to what is very "
                "unlikely.",
                prior=what,
                value=value,
                label=quoted(label),
            )
            raise RocError(text)
    values = np.array([given[label] for label in labels], float)
    if abs(values.sum() - 1) > _SUM_TOLERANCE + 1e-12:
        raise RocError(tr("{prior} sums to {total:.6g}, but must sum to one.", prior=what, total=values.sum()))
    values /= values.sum()
    return values


def check_priors(priors: Priors, schema: Schema) -> None:
    class_prior(priors, schema)
    for name, rows in priors.conditionals.items():
        attribute = schema.attribute(name)
        if attribute.is_smooth:
            text = tr(
                "{name} is learned as a curve, which has no categories for a prior table. Give it bins, or drop its "
                "prior.",
                name=quoted(name),
            )
            raise RocError(text)
        if name != attribute.name or not set(rows) <= set(schema.classes):
            text = tr(
                "The prior of {name} must name {predictor} and {classes}.",
                name=quoted(name),
                predictor=quoted(attribute.name),
                classes=named(schema.classes),
            )
            raise RocError(text)
        conditional_prior(priors, schema, attribute)


def carried_over(priors: Priors, old: Schema, new: Schema) -> Priors:
    """The priors for new cut points."""
    if not priors.conditionals:
        return priors
    conditionals = {}
    for attribute in new.attributes:
        if rows := priors.conditionals.get(attribute.name):
            before = old.attribute(attribute.name)
            shares = _shares_of_bins(before, attribute)
            conditionals[attribute.name] = {
                name: dict(zip(attribute.states, (shares @ [row[was] for was in before.states]).tolist(), strict=True))
                for name, row in rows.items()
                if row
            }
    return replace(priors, conditionals=conditionals)


def _shares_of_bins(old: Variable, new: Variable) -> Floats:
    """New states by old. A bin that has only shifted keeps its prior; otherwise that is shared out by range."""
    if old.cut_points == new.cut_points:
        return np.eye(old.size)
    edges = [old.extent[0], *old.cut_points, old.extent[1]]
    below = [np.interp(new.cut_points, span, (0, 1)) for span in pairwise(edges)]
    shares = np.zeros((new.size, old.size))
    shares[-1, -1] = 1  # a gap that is a state stays one
    shares[: len(new.cut_points) + 1, : len(below)] = np.diff(below, prepend=0, append=1).T + _LEAST_SHARE
    if old.size == new.size and (shares.argmax(axis=0) == np.arange(old.size)).all():
        return np.eye(old.size)
    shares /= shares.sum(axis=0)
    return shares


def still_applicable(priors: Priors, schema: Schema) -> Priors:
    """The priors without the edits that name classes or states that are gone."""
    classes = set(schema.classes)
    states = {
        each.name: set(each.states)
        for each in schema.attributes
        if each.name in priors.conditionals and not each.is_smooth
    }
    conditionals = {
        name: rows
        for name, rows in priors.conditionals.items()
        if set(rows) <= classes and all(set(row) == states.get(name) for row in rows.values())
    }
    return replace(priors, classes=priors.classes if set(priors.classes) == classes else {}, conditionals=conditionals)


def rescaled(distribution: Mapping[str, float]) -> dict[str, float]:
    """The same proportions, summing to one where they can."""
    total = sum(distribution.values())
    return {label: value / total if total > 0 else value for label, value in distribution.items()}


def precision_notes(priors: Priors, schema: Schema, cases: int) -> list[Note]:
    precision = precision_of(priors, schema)
    if precision <= max(_HEAVY_SHARE * cases, 1):
        return []
    text = tr(
        "The precision counts as {precision} imaginary cases against {cases:,} real ones, so the prior weighs "
        "heavily. Unless you trust it that much, lower the precision, or tune.",
        precision=with_local_marks(number_text(precision)),
        cases=cases,
    )
    return [Note(text, Remedy(Action.LOWER_PRECISION), warning=True)]
