"""The variables of a saved model, which all families share."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec

from ..choices import Mending
from ..errors import RocError
from ..formulas import columns_in, parsed
from ..limits import MAX_COLUMNS, MAX_STATES
from ..messages import tr
from ..options import ReadOptions
from ..phrases import quoted
from ..tables import normalized
from ..variables import (
    CountBy,
    Derive,
    Formula,
    Horizon,
    KeepRows,
    ListsOption,
    Matching,
    NumberIn,
    OneAnswer,
    Read,
    Rename,
    Schema,
    Seconds,
    Source,
    Step,
    Summary,
    UnopenedForm,
    Variable,
    Where,
    YearsUntil,
)
from .documents import Count, Document, Number, as_type, require

Text = Annotated[str, msgspec.Meta(min_length=1)]


class MatchingV1(Document, frozen=True):
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    exact: bool = False


class VariableV1(Document, frozen=True):
    name: str
    kind: Literal["nominal", "ordinal", "continuous"]
    matching: MatchingV1 = MatchingV1()
    labels: tuple[str, ...] = ()
    keys: dict[str, Count] = msgspec.field(default_factory=dict)
    cut_points: tuple[Number, ...] = ()
    binning: Literal["equal-width", "equal-frequency", "mdl"] | None = None
    bins: Count = 0
    extent: tuple[Number, ...] = ()
    gaps: Literal["unknown", "random", "state"] = "unknown"


class ReadingV1(Document, frozen=True):
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: str | None = None
    title_rows: Count | None = None
    footer_rows: Count | None = None
    skip_bad_rows: bool = False


class SchemaV1(Document, frozen=True):
    class_variable: VariableV1 | None
    attributes: tuple[VariableV1, ...]
    columns: tuple[str, ...] = ()
    reading: ReadingV1 = ReadingV1()

    def upgraded(self) -> "SchemaV2":
        return as_type(SchemaV2, msgspec.to_builtins(self))


class MatchingV2(MatchingV1, frozen=True):
    zeros: bool = False
    unit: str = ""


class OriginV2(Document, frozen=True):
    column: str
    option: str = ""
    separator: str = ""
    until: str = ""
    day_first: bool | None = None


class VariableV2(VariableV1, frozen=True):
    matching: MatchingV2 = MatchingV2()
    binning: Literal["equal-width", "equal-frequency", "mdl", "adaptive"] | None = None  # type: ignore[assignment]
    label: str = ""
    unit: str = ""
    origin: OriginV2 | None = None


class ReadingV2(ReadingV1, frozen=True):
    header_rows: Count | None = None
    visible_rows: bool = False


class SchemaV2(SchemaV1, frozen=True):
    class_variable: VariableV2 | None
    attributes: tuple[VariableV2, ...]
    reading: ReadingV2 = ReadingV2()
    count: str | None = None
    kept: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)

    def upgraded(self) -> "SchemaV3":  # type: ignore[override]
        # A variable of version 3 has no origin: the steps say that now.
        class_variable = msgspec.convert(self.class_variable, VariableV3 | None, from_attributes=True)
        attributes = msgspec.convert(self.attributes, tuple[VariableV3, ...], from_attributes=True)
        return SchemaV3(class_variable, attributes, self.columns, self.reading, tuple(self._steps()))

    def _steps(self) -> Iterator["AnyStepV3"]:
        yield from (KeepRowsV3(column, values) for column, values in self.kept.items())
        if self.count:
            yield CountByV3(self.count)
        variables = filter(None, (*self.attributes, self.class_variable))
        origins = [(variable.name, variable.origin) for variable in variables if variable.origin]
        for name, origin in origins:
            if origin.until:
                yield YearsUntilV3(origin.column, name, origin.until, origin.until in self.columns, origin.day_first)
            elif origin.option or origin.separator:
                require(origin.option and origin.separator, tr("an option has no separator"))
                yield ListsOptionV3(origin.column, name, origin.option, origin.separator)
        yield from (RenameV3(origin.column, name) for name, origin in origins if not (origin.option or origin.until))


class VariableV3(VariableV1, frozen=True):
    matching: MatchingV2 = MatchingV2()
    binning: Literal["equal-width", "equal-frequency", "mdl", "adaptive", "smooth", "round"] | None = None  # type: ignore[assignment]
    label: str = ""
    unit: str = ""
    later_labels: dict[str, Text] = msgspec.field(default_factory=dict)
    shown_cuts: tuple[Number, ...] = ()
    codes: dict[str, str] = msgspec.field(default_factory=dict)


class CountByV3(Document, frozen=True, tag="count by", tag_field="step"):
    column: str


class KeepRowsV3(CountByV3, frozen=True, tag="keep rows"):
    values: tuple[str, ...]


class RenameV3(CountByV3, frozen=True, tag="rename"):
    name: str


class ListsOptionV3(RenameV3, frozen=True, tag="lists option"):
    option: str
    separator: Text


class YearsUntilV3(RenameV3, frozen=True, tag="years until"):
    end: str
    end_is_column: bool
    day_first: bool | None


class NumberInV3(RenameV3, frozen=True, tag="number in"):
    part: Literal[1, 2]


class SecondsV3(RenameV3, frozen=True, tag="seconds"):
    pass


class UnopenedFormV3(CountByV3, frozen=True, tag="unopened form"):
    ticks: tuple[str, ...]
    others: tuple[str, ...]


class ReadV3(Document, frozen=True):
    spelled: str
    variable: VariableV3
    is_date: bool
    day_first: bool | None


class WhereV3(CountByV3, frozen=True, tag="where"):
    formula: str
    reads: tuple[ReadV3, ...]


class DeriveV3(WhereV3, frozen=True, tag="derive"):
    name: str
    first_name: str


_UnchangedStep = CountByV3 | KeepRowsV3 | RenameV3 | NumberInV3 | SecondsV3 | UnopenedFormV3 | WhereV3 | DeriveV3
AnyStepV3 = _UnchangedStep | ListsOptionV3 | YearsUntilV3


class ListsOptionV4(ListsOptionV3, frozen=True, tag="lists option"):
    longer: tuple[str, ...] = ()


class YearsUntilV4(YearsUntilV3, frozen=True, tag="years until"):
    missing: tuple[str, ...] = ()


class OneAnswerV4(RenameV3, frozen=True, tag="one answer"):
    first_name: str
    others: tuple[str, ...]


AnyStepV4 = _UnchangedStep | ListsOptionV4 | YearsUntilV4 | OneAnswerV4
_STEPS: dict[type[AnyStepV4], type[Step]] = {
    CountByV3: CountBy,
    KeepRowsV3: KeepRows,
    RenameV3: Rename,
    ListsOptionV4: ListsOption,
    YearsUntilV4: YearsUntil,
    OneAnswerV4: OneAnswer,
    NumberInV3: NumberIn,
    SecondsV3: Seconds,
    UnopenedFormV3: UnopenedForm,
}


class HorizonV3(Document, frozen=True):
    """`event` and `censored` are positions among the status's labels."""

    status: VariableV3
    clock: Annotated[tuple[ReadV3, ...], msgspec.Meta(min_length=1, max_length=2)]
    time: Annotated[float, msgspec.Meta(ge=1e-9, le=1e15)]
    event: Count
    censored: tuple[Count, ...]


class SummaryV3(Document, frozen=True):
    counts: tuple[Annotated[float, msgspec.Meta(ge=0, le=1e18)], ...]
    edges: tuple[Number, ...]
    extent: tuple[Number, ...]
    quartiles: tuple[Number, ...]


class SourceV3(Document, frozen=True):
    name: str
    columns: tuple[str, ...]
    mapping: dict[str, str]
    convert: dict[str, str]
    recode: dict[str, dict[str, str]]


class SchemaV3(Document, frozen=True):
    class_variable: VariableV3 | None
    attributes: tuple[VariableV3, ...]
    columns: tuple[str, ...]
    reading: ReadingV2
    steps: tuple[AnyStepV3, ...]
    horizon: HorizonV3 | None = None
    weight: str | None = None
    summaries: dict[str, SummaryV3] = msgspec.field(default_factory=dict)
    sources: tuple[SourceV3, ...] = ()

    def upgraded(self) -> "SchemaV4":
        return as_type(SchemaV4, msgspec.to_builtins(_with_keys_normalized(self)))


def _with_keys_normalized(part: Any) -> Any:
    """Up to version 3, a key kept the Turkish forms of the letter i."""
    if isinstance(part, VariableV3):
        keys = {normalized(key): state for key, state in part.keys.items()}
        return part if part.matching.exact else msgspec.structs.replace(part, keys=keys | part.keys)
    if isinstance(part, Document):
        return type(part)(*map(_with_keys_normalized, msgspec.structs.astuple(part)))
    return tuple(map(_with_keys_normalized, part)) if isinstance(part, tuple) else part


class SourceV4(SourceV3, frozen=True):
    fingerprint: str = ""


class SchemaV4(SchemaV3, frozen=True):
    steps: tuple[AnyStepV4, ...]
    sources: tuple[SourceV4, ...] = ()
    mean_weight: Annotated[float, msgspec.Meta(gt=0, le=sys.float_info.max)] | None = None
    without_outcome: Count = 0
    with_other: tuple[str, ...] = ()


def schema_document(schema: Schema) -> SchemaV4:
    return SchemaV4(
        class_variable=_variable_document(schema.class_variable) if schema.class_variable else None,
        attributes=tuple(map(_variable_document, schema.attributes)),
        columns=schema.columns,
        reading=msgspec.convert(schema.reading, ReadingV2, from_attributes=True),  # public names, which never change
        steps=tuple(map(_step_document, schema.steps)),
        horizon=_horizon_document(schema.horizon) if schema.horizon else None,
        weight=schema.weight,
        summaries={
            each.name: SummaryV3(*found) for each in schema.variables if (found := schema.summaries.get(each.name))
        },
        sources=tuple(map(_source_document, schema.sources)),
        mean_weight=schema.mean_weight,
        without_outcome=schema.without_outcome,
        with_other=schema.with_other,
    )


def _source_document(source: Source) -> SourceV4:
    mapping = dict(source.mending.mapping)
    convert = dict(source.mending.convert)
    recode = {name: dict(pairs) for name, pairs in source.mending.recode.items()}
    return SourceV4(source.name, source.columns, mapping, convert, recode, source.fingerprint)


def _summary_from(saved: SummaryV3, variable: Variable | None, is_class: bool) -> Summary:
    if variable is None:
        raise RocError("it has a summary of a variable that does not exist")
    cells = variable.size if is_class else len(saved.edges) + 1 if variable.is_continuous else len(variable.labels)
    fits = len(saved.counts) == cells + 2 and len(saved.extent) in (0, 2) and len(saved.quartiles) in (0, 3)
    require(
        fits and list(saved.edges) == sorted(saved.edges),
        tr("the summary of {name} does not fit it", name=quoted(variable.name)),
    )
    return Summary(*msgspec.structs.astuple(saved))


def _horizon_document(horizon: Horizon) -> HorizonV3:
    status = _variable_document(horizon.status)
    clock = _reads_document(horizon.clock)
    return HorizonV3(status, clock, horizon.time, horizon.event, horizon.censored)


def _horizon_from(saved: HorizonV3) -> Horizon:
    status = _variable_from(saved.status)
    states = (saved.event, *saved.censored)
    require(len(set(states)) == len(states) and max(states) < len(status.labels), tr("its status has no such states"))
    clock = _reads_from(saved.clock)
    return Horizon(status=status, clock=clock, time=saved.time, event=saved.event, censored=saved.censored)


def _reads_document(reads: Sequence[Read]) -> tuple[ReadV3, ...]:
    return tuple(
        ReadV3(each.spelled, _variable_document(each.variable), each.is_date, each.day_first) for each in reads
    )


def _reads_from(saved: Sequence[ReadV3]) -> tuple[Read, ...]:
    return tuple(Read(each.spelled, _variable_from(each.variable), each.is_date, each.day_first) for each in saved)


def _variable_document(variable: Variable) -> VariableV3:
    codes = variable.matching
    matching = MatchingV2(codes.missing, codes.not_missing, codes.exact, codes.zeros, codes.unit)
    fields = {name: getattr(variable, name) for name in VariableV3.__struct_fields__}
    fields |= {name: dict(fields[name]) for name in ("keys", "later_labels", "codes")}
    fields["matching"] = matching
    return VariableV3(**fields)


def _step_document(step: Step) -> AnyStepV4:
    if not isinstance(step, Derive | Where):
        return next(document for document, kind in _STEPS.items() if kind is type(step))(*astuple(step))
    text = step.formula.text
    saved = _reads_document(step.formula.reads)
    if isinstance(step, Where):
        return WhereV3(step.column, text, saved)
    return DeriveV3(step.column, text, saved, step.name, step.first_name)


def _step_from(saved: AnyStepV4) -> Step:
    if not isinstance(saved, WhereV3):
        return _STEPS[type(saved)](*msgspec.structs.astuple(saved))
    reads = _reads_from(saved.reads)
    spelled = {node.text for node in columns_in(parsed(saved.formula))}
    require(spelled and spelled == {read.spelled for read in reads}, tr("a formula does not fit its columns"))
    if isinstance(saved, DeriveV3):
        return Derive(saved.column, saved.name, saved.first_name, Formula(saved.formula, reads))
    return Where(saved.column, Formula(saved.formula, reads))


def schema_from(saved: SchemaV4) -> Schema:
    schema = Schema(
        class_variable=_variable_from(saved.class_variable) if saved.class_variable else None,
        attributes=tuple(map(_variable_from, saved.attributes)),
        columns=saved.columns,
        reading=ReadOptions(**msgspec.structs.asdict(saved.reading)),
        steps=tuple(map(_step_from, saved.steps)),
        horizon=_horizon_from(saved.horizon) if saved.horizon else None,
        weight=saved.weight,
        sources=tuple(
            Source(each.name, each.columns, Mending(each.mapping, each.convert, each.recode), each.fingerprint)
            for each in saved.sources
        ),
        mean_weight=saved.mean_weight,
        without_outcome=saved.without_outcome,
        with_other=saved.with_other,
    )
    by_name = {variable.name: variable for variable in schema.variables}
    summaries = {
        name: _summary_from(summary, by_name.get(name), by_name.get(name) is schema.class_variable)
        for name, summary in saved.summaries.items()
    }
    schema = replace(schema, summaries=summaries)
    if horizon := schema.horizon:
        require(schema.classes[1:] == (horizon.status.labels[horizon.event],), tr("its classes are not its event's"))
    names = [normalized(variable.name) for variable in schema.variables]
    require(0 < len(schema.attributes) <= MAX_COLUMNS, tr("it has no attributes, or too many"))
    require(len(set(names)) == len(names), tr("two variables share a name"))
    sources = {normalized(schema.source_of(variable.name)) for variable in schema.variables}
    require(sources <= set(map(normalized, schema.columns)), tr("a variable is not among its columns"))
    return schema


def _variable_from(saved: VariableV3) -> Variable:
    matching = Matching(**msgspec.structs.asdict(saved.matching), numeric=saved.kind != "nominal")
    variable = replace(Variable(**msgspec.structs.asdict(saved)), matching=matching)
    name = quoted(variable.name)
    states = variable.states
    require(0 < len(states) <= 2 * MAX_STATES, tr("{name} has no states, or too many", name=name))
    require(
        all(low < high for low, high in pairwise(variable.cut_points)),
        tr("{name} has cut points out of order", name=name),
    )
    require(
        len(set(variable.shown_states)) == len(states), tr("{name} has other cut points to show than it has", name=name)
    )
    require(len(variable.extent) in (0, 2), tr("{name} has an extent that is not two numbers", name=name))
    require(len(set(states)) == len(states), tr("{name} lists a state twice", name=name))
    require(
        all(state < len(variable.labels) for state in variable.keys.values()),
        tr("{name} has a key to no state", name=name),
    )
    return variable
