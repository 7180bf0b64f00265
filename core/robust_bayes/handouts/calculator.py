"""The calculator: one HTML file with a classifier's tables, and the script in `web` that reads them."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from ..decisions import MARGIN, assumption_text, cost_matrix, rule_text, undecided_word
from ..errors import RocError
from ..formulas import Node, Words, evaluated, parsed
from ..limits import MAX_CALCULATOR_SCORES
from ..scorecards import Scorecard, outcome_text, used_attributes
from ..tables import MARKERS, Column, normalized, parse_number
from ..variables import Derive, Formula, Read, Variable, Where, needed_for
from .about import About

Json = dict[str, Any]
_SCRIPTS = ("formulas.js", "scorecard.js", "page.js")
_DIGITS = 9


def _text_of(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _missing(variable: Variable) -> Json:
    """The texts and the numbers that stand for a gap."""
    kept = set(map(normalized, variable.matching.not_missing))
    codes = {*MARKERS, *map(normalized, variable.matching.missing)} - kept
    numbers = (parse_number(code) for code in codes)
    return {"words": sorted(codes), "numbers": sorted(number for number in numbers if number is not None)}


def _attribute(variable: Variable) -> Json:
    return {
        "name": variable.name,
        "kind": variable.kind,
        "cuts": variable.cut_points,
        "keys": list(variable.keys.items()),
        "labels": variable.labels,
        "size": variable.size,
        "gap": variable.gap,
        "missing": _missing(variable),
        "title": variable.title,
        "extent": variable.extent,
    }


def _field(variable: Variable, reads: Sequence[Read]) -> Json:
    """As in the wizard's form, an ordinal variable with decimals is typed, and other states are chosen."""
    numbers = [parse_number(key) for key in variable.keys] if variable.kind == "ordinal" else []
    is_measured = None not in numbers and any(number % 1 for number in filter(None, numbers))
    field: Json = {"name": variable.name, "title": variable.title, "kind": "number", "extent": variable.extent}
    if any(read.is_date and read.variable.name == variable.name for read in reads):
        return field | {"kind": "date"}
    if is_measured:
        return field | {"extent": [end(number or 0 for number in numbers) for end in (min, max)]}
    if variable.is_continuous:
        return field if variable.extent else field | {"kind": "text"}
    return field | {
        "kind": "choice",
        "options": [[variable.spelling_of(at), label] for at, label in enumerate(variable.labels)],
    }


def _tree(node: Node) -> Json:
    """A text is read here, so that the script needs no rules for dates and truths."""
    if node.kind not in ("number", "text"):
        return {"kind": node.kind, "name": node.text, "parts": list(map(_tree, node.parts))}
    values = evaluated(node, {}, Words()).values
    number, is_word = float(values.numbers[0]), values.words[0] >= 0
    word = {"word": normalized(node.text), "text": node.text} if is_word else {}
    return {"kind": "constant", "number": None if np.isnan(number) else number, "is": values.kind, **word}


def _read(read: Read) -> Json:
    """`numbers` has the words that count as 1 and 0."""
    words = [*read.variable.keys, "yes", "no"]
    column = Column.of("", words)
    numbers = [] if read.is_date else read.values(column, Words(), None).numbers.tolist()
    meanings = [[word, number] for word, number in zip(words, numbers, strict=False) if not np.isnan(number)]
    about = {
        "name": read.variable.name,
        "isDate": read.is_date,
        "missing": _missing(read.variable),
        "numbers": meanings,
    }
    return {"spelled": read.spelled, **about}


def _formula(formula: Formula) -> Json:
    return {"text": formula.text, "tree": _tree(parsed(formula.text)), "reads": list(map(_read, formula.reads))}


def _effects(card: Scorecard, attributes: Sequence[Variable]) -> list[Json]:
    """An axis has a cell, or null, for each state, the gap, a value never seen, and an absent column."""
    places, effects = {attribute.name: at for at, attribute in enumerate(attributes)}, []
    used = [at for at in range(len(card.effects)) if card.table(at).any()]
    if (scores := sum(card.table(at).size for at in used)) > MAX_CALCULATOR_SCORES:
        raise RocError(f"The classifier has {scores:,} scores, and a calculator's limit is {MAX_CALCULATOR_SCORES:,}.")
    for at in used:
        effect, axes = card.effects[at], []
        for axis in effect.axes:
            cells = axis.cells(np.arange(axis.attribute.absent + 1)).astype(int).tolist()
            about = {
                "attribute": places[axis.attribute.name],
                "size": axis.size,
                "readsValue": axis.position in effect.value_positions,
            }
            axes.append(about | {"cells": [cell if cell < axis.size else None for cell in cells]})
        points = card.points.by_effect[at].tolist() if card.points else None
        effects.append(
            {
                "title": effect.title,
                "axes": axes,
                "table": card.table(at)[:-1].round(_DIGITS).tolist(),
                "points": points,
            }
        )
    return effects


def calculator_data(about: About) -> Json:
    """All that the script reads. It has scores, cut points and ranges, and no counts."""
    deciding, schema = about.deciding, about.card.schema
    card, attributes = about.card.under(deciding.gap_bias), used_attributes(about.card)
    steps = needed_for([attribute.name for attribute in attributes], [step for step in schema.steps if step.makes])
    derived = [step for step in steps if isinstance(step, Derive)]
    reads = [read for step in derived for read in step.formula.reads]
    rule = "threshold" if deciding.threshold else "costs" if deciding.costs else deciding.rule
    return {
        "classes": schema.classes,
        "answers": [outcome_text(card, at) for at in range(len(schema.classes))],
        "target": about.target,
        "outcome": about.outcome,
        "fields": [_field(field, reads) for field in schema.fields_for(attributes)],
        "derived": [{"name": step.name, **_formula(step.formula)} for step in derived],
        "filters": [_formula(step.formula) for step in schema.steps if isinstance(step, Where)],
        "attributes": list(map(_attribute, attributes)),
        "classLower": np.log(card.classes.lower).tolist(),
        "classUpper": np.log(card.classes.upper).tolist(),
        "intercepts": card.intercepts.tolist(),
        "effects": _effects(card, attributes),
        "share": card.shares[about.target],
        "hasPoints": card.points is not None,
        "sampling": card.sampling._asdict() if card.sampling else None,
        "rule": {
            "kind": rule,
            "isIterative": deciding.propagation == "iterative",
            "threshold": deciding.threshold,
            "positive": schema.classes.index(deciding.positive) if deciding.positive else 1,
            "costs": cost_matrix(deciding, schema.classes).tolist(),
            "margin": MARGIN,
            "text": rule_text(deciding),
            "assumption": assumption_text(deciding),
            "undecided": undecided_word(deciding),
        },
    }


def calculator_html(about: About) -> str:
    """Its policy lets the page run its own script, and fetch or send nothing."""
    script = "\n".join(map(_text_of, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(calculator_data(about), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")

    def paragraphs(*texts: str) -> str:
        return "\n".join(f"<p>{escape(text)}</p>" for text in texts)

    return _text_of("page.html").format(
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; form-action 'none'",
        title=escape(about.title),
        style=_text_of("page.css"),
        purpose=paragraphs(*about.whom_it_is_for()),
        about=paragraphs(about.origin(), *about.validation(), about.closing()),
        data=data,
        script=script,
    )
