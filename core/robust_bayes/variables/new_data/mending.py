"""Mends a new file before a model reads it: recodes values, converts columns, and recalls how that was done before."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...choices import Mending
from ...errors import Action, Note, Remedy, RocError
from ...messages import tr
from ...options import ColumnOptions, VariableOptions
from ...phrases import listed, quoted, shortened
from ...tables import Column, Declared, Table, arrow, normalized
from ..cases.coded import Coded
from ..cases.schema import Schema, Source
from ..cases.summaries import Summary
from ..columns.cell_texts import Entries
from ..columns.equivalents import in_spelling_of
from ..columns.variable import Matching, Variable
from ..preparation.formula_steps import Formula, naming
from .shift import outside

_CLEARLY_WORSE = 0.2


def _column_for(table: Table, mapping: Mapping[str, str], name: str) -> Column | None:
    """The file's column of that name, or else the one that is mapped to a variable of that name."""
    mapped = {normalized(variable): source for variable, source in mapping.items()}
    return table.find(name) or table.find(mapped.get(normalized(name), ""))


def variables_by_column(schema: Schema, table: Table, mapping: Mapping[str, str]) -> dict[str, Variable]:
    """For each of the file's columns that the model reads, the variable that it is read as."""
    outcome = (schema.horizon.status, *(read.variable for read in schema.horizon.clock)) if schema.horizon else ()
    mapped = {normalized(name): source for name, source in mapping.items()}
    found = {}
    for variable in (*schema.variables, *outcome, *schema.formula_fields):
        names = variable.name, schema.renamed_from(variable.name)
        sources = (mapped.get(normalized(name), name) for name in names)
        if column := next(filter(None, map(table.find, sources)), None):
            found[column.name] = variable
    return found


def _recoded(column: Column, recoding: Mapping[str, str]) -> Column:
    """All at once, so that two values can swap."""
    entries = Entries(column, Matching())
    spellings = dict[str, str]()
    for old, new in recoding.items():
        matches = np.flatnonzero(entries.holding(column.declared.with_aliases([old])))
        spellings |= dict.fromkeys((column.texts[at].as_py() for at in matches.tolist()), new)
    return replace(column.respelled(spellings), declared=Declared(missing=column.declared.missing))


def _converted(schema: Schema, table: Table, mending: Mending, name: str) -> tuple[Column, list[Note]]:
    """The model's missing codes hold for the values before they are converted."""
    read = variables_by_column(schema, table, mending.mapping).items()
    options = VariableOptions(columns={key: ColumnOptions(missing=each.matching.missing) for key, each in read})
    with naming(f"{name} = {mending.convert[name]}"):
        formula = Formula.on(table, mending.convert[name], options)
        return formula.column(list(map(table.column, formula.inputs)))


def mended(schema: Schema, table: Table, mending: Mending) -> Table:
    """Recodes, and then converts. A conversion whose name the file lacks adds that column."""
    for name, recoding in mending.recode.items():
        column = _column_for(table, mending.mapping, name) or table.column(name)
        table = table.replacing(column, _recoded(column, recoding))
    for name in mending.convert:
        new, notes = _converted(schema, table, mending, name)
        if old := _column_for(table, mending.mapping, name):
            table = table.replacing(old, replace(new, name=old.name, is_converted=True)).noting(*notes)
        elif normalized(name) in map(normalized, schema.names):
            table = replace(table, columns=(*table.columns, replace(new, name=name, is_converted=True))).noting(*notes)
        else:
            text = tr(
                "Cannot convert {column}: neither {file} nor the model has such a column.",
                column=quoted(name),
                file=table.name,
            )
            raise RocError(text)
    return table


def steps_in_words(mending: Mending) -> Iterator[str]:
    for name, source in mending.mapping.items():
        if source:
            yield tr("{column} was read as {variable}", column=quoted(source), variable=quoted(name))
    for name, recoding in mending.recode.items():
        pairs = (tr("{value} as {category}", value=quoted(old), category=quoted(new)) for old, new in recoding.items())
        yield tr("{column} was recoded, {pairs}", column=quoted(name), pairs=listed(pairs, 6))
    for name, text in mending.convert.items():
        yield tr("{column} became {formula}", column=quoted(name), formula=shortened(text, 120))


def _misfit(schema: Schema, variable: Variable, column: Column) -> float:
    """The share of a column's cases that the model cannot use, or whose number is beyond the training range."""
    coded = Coded.of(in_spelling_of(variable, column), variable)
    summary = Summary.of(variable, coded, column.row_counts)
    training = schema.summaries.get(variable.name)
    beyond = outside(training or Summary((), extent=variable.extent), coded, column.row_counts)
    return sum(summary.counts[-2:]) / (summary.cases or 1) + (beyond if variable.is_continuous else 0)


def _suits(schema: Schema, table: Table, name: str, step: Mending) -> bool:
    """Whether an earlier file's step can be taken, and leaves this file's column no worse than it is."""
    try:
        after = _column_for(mended(schema, table, step), step.mapping, name)
    except RocError:
        return False
    before = _column_for(table, step.mapping, name)
    variable = variables_by_column(schema, table, step.mapping).get(before.name) if before else None
    if not (before and after and variable):
        return True
    misfit = _misfit(schema, variable, before)
    recoding = step.recode.get(name, {})
    entries = Entries(before, Matching())
    only_new = [new for new in recoding.values() if normalized(new) not in map(normalized, recoding)]
    is_coded_so_already = entries.holding(only_new).any() and not Coded.of(before, variable).unseen_texts.any()
    return not is_coded_so_already and _misfit(schema, variable, after) < misfit + _CLEARLY_WORSE


def fingerprint(table: Table) -> str:
    """A checksum of the cells."""
    digest = hashlib.sha256()
    for column in table.columns:
        bounds, data = arrow.edges(column.texts)
        for part in (np.diff(bounds).astype(np.int64), data[bounds[0] : bounds[-1]], column.codes.astype(np.int32)):
            digest.update(part.tobytes())
    return digest.hexdigest()[:16]


def _likely_source(table: Table, sources: Sequence[Source]) -> tuple[Source | None, bool]:
    """The latest source that has this file's columns, and whether this is that very file."""
    names = set(map(normalized, table.names))
    alike = [each for each in sources if names <= set(map(normalized, each.columns))]
    alike += [each for each in sources if set(map(normalized, each.columns)) <= names]
    cells = fingerprint(table) if alike else None
    same = next((each for each in alike if each.fingerprint == cells), None)
    return same or next(iter(alike), None), same is not None


def recalled(schema: Schema, table: Table, sources: Sequence[Source], given: Mending) -> tuple[Mending, list[Note]]:
    """`given`, and an earlier file's steps. Other sites may share its columns and not its codes, so values are changed
    only in that very file, or where the user says that this one is from the same source. Otherwise they are offered.
    """
    source, is_that_file = _likely_source(table, sources)
    is_that_source = is_that_file or given.same_source
    given = replace(given, same_source=False)
    if source is None:
        return given, []
    earlier = source.mending
    taken = set(map(normalized, (*given.convert, *given.recode)))
    mapping = {
        name: column for name, column in earlier.mapping.items() if table.find(column) and name not in given.mapping
    }
    both = {**mapping, **given.mapping}
    recode = {name: pairs for name, pairs in earlier.recode.items() if normalized(name) not in taken}
    convert = {name: text for name, text in earlier.convert.items() if normalized(name) not in taken}
    recode = {
        name: pairs for name, pairs in recode.items() if _suits(schema, table, name, Mending(both, {}, {name: pairs}))
    }
    convert = {name: text for name, text in convert.items() if _suits(schema, table, name, Mending(both, {name: text}))}
    offered = Mending()
    if not is_that_source:
        offered = Mending({name: column for name, column in mapping.items() if table.find(name)}, convert, recode)
        mapping = {name: mapping[name] for name in mapping if name not in offered.mapping}
        convert = {}
        recode = {}
    notes = []
    if steps := "; ".join(steps_in_words(offered)):
        text = tr(
            "In {earlier_file}, which had these columns, {changes}. Is {file} from there? It is read as it stands.",
            earlier_file=source.name,
            changes=steps,
            file=table.name,
        )
        notes.append(Note(text, Remedy(Action.SAME_SOURCE), warning=True, kind="other source"))
    if steps := "; ".join(steps_in_words(Mending(mapping, convert, recode))):
        notes.append(Note(tr("As for {earlier_file}: {changes}.", earlier_file=source.name, changes=steps)))
    return Mending({**mapping, **given.mapping}, {**convert, **given.convert}, {**recode, **given.recode}), notes
