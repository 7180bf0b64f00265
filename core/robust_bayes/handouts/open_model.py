"""A classifier as plain data that may be given away: what the calculator and the workbook are made from."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from ..answers import Json
from ..decisions import MARGIN, cost_matrix
from ..errors import RocError
from ..formulas import Node, Words, evaluated, parsed
from ..limits import MAX_CALCULATOR_SCORES
from ..messages import tr
from ..scorecards import Axis, OpenTables, Scorecard, rare_states, used_attributes, without_rare_states
from ..scorecards.disclosure import as_read_by_formulas, rare_classes, texts_in
from ..scorecards.profiles import DRAWS, Profiles, draw_strides
from ..scorecards.unknowns import ByClass
from ..scorecards.views.in_full import marked_fields
from ..tables import MARKERS, Column, normalized, parse_number
from ..tables.numbers import NUMBER_PATTERNS
from ..variables import Derive, Formula, Read, Variable, Where, meaning_of, needed_for, typed_key
from ..variables.columns.annotated_numbers import unit_factors
from ..variables.columns.variable import plausible_range
from .about import About

_DIGITS = 6  # of the starting scores, which follow from the classes' totals alone
_PART_DIGITS = 4
_ANY_OTHER = "\0"  # a value that no variable knows
_BLUR = 3  # cases: a class's frequencies are rounded to this many, so that no one case shows


def _missing(variable: Variable) -> Json:
    """The texts and the numbers that stand for a gap."""
    kept = set(map(normalized, variable.matching.not_missing))
    codes = {*MARKERS, *map(normalized, variable.matching.missing)} - kept
    numbers = (parse_number(code) for code in codes)
    return {"words": sorted(codes), "numbers": sorted(number for number in numbers if number is not None)}


def _keys(variable: Variable, is_derived: bool) -> list[tuple[str, int]]:
    """The texts of each state. Of those that were merged, only words such as "y": others may be rare."""
    if is_derived or variable.kind != "nominal":
        return list(variable.keys.items())
    spellings = Counter(variable.keys.values())
    keys = {typed_key(label, variable.matching.exact): at for at, label in enumerate(variable.labels)}
    raw = {key: at for key, at in variable.keys.items() if spellings[at] == 1 or meaning_of(key) or not key}
    codes = {code: variable.labels.index(label) for code, label in variable.codes.items() if label in variable.labels}
    return list((codes | keys | raw).items())


def _attribute(about: About, position: int, is_derived: bool) -> Json:
    schema = about.card.schema
    variable = without_rare_states(about.card, position)
    return {
        "name": variable.name,
        "kind": variable.kind,
        "cuts": variable.cut_points,
        "keys": _keys(variable, is_derived),
        "isExact": variable.matching.exact,
        "labels": about.worded(variable).labels,
        "size": variable.size,
        "gap": variable.gap,
        "missing": _missing(variable),
        "title": about.worded(variable).title,
        "extent": variable.extent,
        "limits": plausible_range(variable),
        "hasOther": variable.name in schema.with_other,
        "fields": [field.name for field in schema.fields_for([schema.attributes[position]])],
        "frequencies": _frequencies(about.card, position),
    }


def _frequencies(card: Scorecard, position: int) -> list[list[float]] | None:
    """For the next test, where there are no profiles: each named state's share in each class, roughly."""
    if not isinstance(card.unknowns, ByClass):
        return None
    table = card.unknowns.frequencies[position]
    is_rare = rare_states(card, position)[: len(table)]
    step = np.maximum(0.005, _BLUR / card.census.real.classes[:-1].clip(1))
    shares = np.round(table / table.sum(axis=0) / step) * step * ~is_rare[:, None] * ~rare_classes(card)
    is_named = ~is_rare | card.schema.attributes[position].is_continuous
    return list(shares[is_named].round(3).tolist())


def _field(about: About, variable: Variable, whole: Variable, reads: Sequence[Read]) -> Json:
    """As in the wizard's form, an ordinal variable with decimals is typed, and other states are chosen.

    `variable` is what may be said of the `whole` one.
    """
    numbers = [parse_number(key) for key in variable.keys] if variable.kind == "ordinal" else []
    if is_measured := None not in numbers and any(number % 1 for number in filter(None, numbers)):
        variable = replace(variable, extent=tuple(end(number or 0 for number in numbers) for end in (min, max)))
    worded = about.worded(variable)
    field: Json = {
        "name": variable.name,
        "title": worded.title,
        "isMarked": variable.name in marked_fields(about.card),
        "missing": _missing(variable),
    }
    read = next((read for read in reads if read.variable.name == variable.name), None)
    if read and read.is_date:
        return field | {"kind": "date"}
    if is_measured or (variable.is_continuous and variable.extent):
        units = unit_factors(variable.matching.unit) | {normalized(worded.unit): 1}
        return field | {
            "kind": "number",
            "extent": variable.extent,
            "limits": plausible_range(variable),
            "units": units,
        }
    if variable.is_continuous:
        return field | {"kind": "text"}
    spellings = {state: key for key, state in reversed(_keys(variable, read is not None))}
    options = [[spellings.get(at, variable.labels[at]), label] for at, label in enumerate(worded.labels)]
    others = [[_ANY_OTHER, tr("any other")]] if len(options) < len(whole.labels) else []
    return field | {"kind": "choice", "options": options + others}


def _tree(node: Node) -> Json:
    """A text is read here, so that the script needs no rules for dates and truths."""
    if node.kind not in ("number", "text"):
        return {"kind": node.kind, "name": node.text, "parts": list(map(_tree, node.parts))}
    values = evaluated(node, {}, Words()).values
    number, is_word = float(values.numbers[0]), values.words[0] >= 0
    word = {"word": normalized(node.text), "text": node.text} if is_word else {}
    return {"kind": "constant", "number": None if np.isnan(number) else number, "is": values.kind, **word}


def _read(read: Read, texts: Set[str]) -> Json:
    """`numbers` has the words that count as 1 and 0."""
    read = read._replace(variable=as_read_by_formulas(read.variable, texts))
    words = [*read.variable.keys, "yes", "no"]
    column = Column.of("", words)
    numbers = [] if read.is_date else read.values(column, Words(), None).numbers.tolist()
    meanings = [[word, number] for word, number in zip(words, numbers, strict=False) if not np.isnan(number)]
    return {
        "spelled": read.spelled,
        "name": read.variable.name,
        "isDate": read.is_date,
        "missing": _missing(read.variable),
        "numbers": meanings,
    }


def _formula(formula: Formula, texts: Set[str]) -> Json:
    reads = [_read(read, texts) for read in formula.reads]
    return {"text": formula.text, "tree": _tree(parsed(formula.text)), "reads": reads}


def _effect(card: Scorecard, at: int, tables: OpenTables, places: Mapping[int, int]) -> Json:
    """An axis has a cell, or null, for each state that is named, the gap, a value never seen, absent and pending."""
    effect, axes, kept_cells = card.effects[at], [], []
    for axis in effect.axes:
        attribute = axis.attribute
        is_named = np.ones(attribute.pending + 1, bool)
        is_named[: len(attribute.labels)] = ~rare_states(card, axis.position)[: len(attribute.labels)]
        cells = axis.cells(np.flatnonzero(is_named)).astype(int)
        kept = np.flatnonzero(is_named[: axis.size]) if type(axis) is Axis else np.arange(axis.size)
        numbers = {cell: number for number, cell in enumerate(kept.tolist())}
        about = {"attribute": places[axis.position], "readsValue": axis.position in effect.value_positions}
        axes.append(about | {"size": len(kept), "cells": list(map(numbers.get, cells.tolist()))})
        kept_cells.append(kept)
    rows = np.arange(effect.size).reshape([axis.size for axis in effect.axes])[np.ix_(*kept_cells)].ravel()
    is_withheld, points = tables.withheld[at][rows], None
    if card.points:
        own = card.points.by_effect[at]
        points = [*np.where(is_withheld, own[-1], own[rows]).tolist(), int(own[-1])]
    table, withheld = tables.tables[at][rows].tolist(), np.flatnonzero(is_withheld).tolist()
    return {"position": at, "title": effect.title, "axes": axes, "table": table, "withheld": withheld, "points": points}


def _profiles(card: Scorecard, effects: Sequence[int], positions: Sequence[int]) -> Json | None:
    """For each effect of one attribute: its cells' bins, their parts of those bins, and the bins' shares by profile."""
    if not isinstance(profiles := card.unknowns, Profiles):
        return None
    sizes, bins, shares = profiles.mixture
    strides = draw_strides(1 + len(card.schema.attributes))
    by_effect = {
        at: {
            "bins": bins[at].tolist(),
            "parts": profiles.parts_of_bins(at).round(_PART_DIGITS).tolist(),
            "shares": shares[at].tolist(),
        }
        for at in bins
    }
    return {
        "sizes": sizes.tolist(),
        "effects": list(map(by_effect.get, effects)),
        "start": profiles.card.starting_scores.round(_DIGITS).tolist(),
        "slope": profiles.slope,
        "draws": DRAWS,
        "stride": strides[0],
        "strides": strides[1:][list(positions)].tolist(),
    }


def _rule(about: About) -> Json:
    deciding, classes = about.deciding, about.card.schema.classes
    return {
        "kind": "threshold" if deciding.threshold else "costs" if deciding.costs else deciding.rule,
        "isIterative": deciding.propagation == "iterative",
        "threshold": deciding.threshold,
        "positive": classes.index(deciding.positive) if deciding.positive else 1,
        "costs": cost_matrix(deciding, classes).tolist(),
        "margin": MARGIN,
        "above": about.side_text(True),
        "below": about.side_text(False),
    }


def open_model(about: About) -> Json:
    """It has rounded log-odds, round cut points and ranges, and no rare category."""
    card, schema = about.card.under(about.deciding.gap_bias), about.card.schema
    tables = OpenTables.of(card, about.target)
    if (scores := sum(table.size for table in tables.tables.values())) > MAX_CALCULATOR_SCORES:
        text = tr(
            "The classifier has {scores:,} scores, and a hand-out's limit is {limit:,}.",
            scores=scores,
            limit=MAX_CALCULATOR_SCORES,
        )
        raise RocError(text)
    read = {axis.position for at in tables.tables for axis in card.effects[at].axes}
    positions = [at for at in map(schema.attributes.index, used_attributes(about.card)) if at in read]
    whole = [schema.attributes[at] for at in positions]
    attributes = [without_rare_states(card, at) for at in positions]
    steps = needed_for([attribute.name for attribute in attributes], [step for step in schema.steps if step.makes])
    derived = [step for step in steps if isinstance(step, Derive)]
    filters = [
        step
        for step in schema.filters
        if isinstance(step, Where) and set(schema.outcome_columns).isdisjoint(step.inputs)
    ]
    reads = [read for step in derived for read in step.formula.reads]
    in_formulas = {name for step in derived for name in (step.name, *step.inputs)}
    texts = {key for attribute in attributes for key in attribute.keys}
    formulas = [step.formula for step in derived] + [step.formula for step in filters]
    texts = texts.union(*(texts_in(parsed(formula.text)) for formula in formulas))
    fields = [
        _field(
            about, attributes[whole.index(field)] if field in whole else as_read_by_formulas(field, texts), field, reads
        )
        for field in schema.fields_for(whole)
    ]
    return {
        "classes": tables.classes,
        "answers": [
            tables.classes[at] if is_rare else about.name_of(at) for at, is_rare in enumerate(rare_classes(card))
        ],
        "isAboutOneClass": about.is_about_one_class,
        "numbers": {**NUMBER_PATTERNS, "usual": schema.reading.decimal or "."},
        "target": about.target,
        "fields": fields,
        "derived": [{"name": step.name, **_formula(step.formula, texts)} for step in derived],
        "filters": [_formula(step.formula, texts) for step in filters],
        "attributes": [_attribute(about, at, schema.attributes[at].name in in_formulas) for at in positions],
        "classLower": np.log(card.classes.lower).round(_DIGITS).tolist(),
        "classUpper": np.log(card.classes.upper).round(_DIGITS).tolist(),
        "start": dict(zip(("lower", "upper", "best"), card.start.round(_DIGITS).reshape(3, -1).tolist(), strict=True)),
        "profiles": _profiles(card, list(tables.tables), positions),
        "effects": [_effect(card, at, tables, {old: new for new, old in enumerate(positions)}) for at in tables.tables],
        "shares": np.round(card.shares, _DIGITS).tolist(),
        "hasPoints": card.points is not None,
        "sampling": card.sampling._asdict() if card.sampling else None,
        "rule": _rule(about),
    }
