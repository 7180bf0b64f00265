"""A model's variables, and reading another file as their training file was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...choices import Mending
from ...errors import RocError
from ...messages import tr
from ...options import ReadOptions
from ...phrases import abridged, named, quoted, shortened
from ...progress import Progress, silent
from ...readers.reading import Data, opened, read_table
from ...readers.source import Expected
from ...tables import Table, is_number, normalized
from ..columns.variable import Variable
from ..preparation.definition import Definition
from ..preparation.formula_steps import Derive, Where, raw_fields
from ..preparation.steps import KeepRows, Rename, Step, ancestors, needed_for
from .coded import Cases
from .horizon import Horizon
from .summaries import Summary, summaries_of


class Source(NamedTuple):
    """A file that was mended, so that others from there can be mended alike. The `fingerprint` is of its cells."""

    name: str
    columns: tuple[str, ...]
    mending: Mending
    fingerprint: str = ""


@dataclass(frozen=True, kw_only=True)
class Schema:
    """A model's variables, with the columns and layout of the file that they came from, and the steps in between.

    With a `horizon`, the class is worked out from a status and a time. `weight` names the column of sampling weights.
    """

    class_variable: Variable | None
    attributes: tuple[Variable, ...]
    columns: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    steps: tuple[Step, ...] = ()
    horizon: Horizon | None = None
    weight: str | None = None
    summaries: Mapping[str, Summary] = field(default_factory=dict)  # of the training data, by variable
    sources: tuple[Source, ...] = ()  # the latest first
    mean_weight: float | None = None  # in the training file's own scale
    without_outcome: int = 0  # the cases that were left out of learning for that
    with_other: tuple[str, ...] = ()  # the attributes whose rare categories were pooled; a new one joins those

    @classmethod
    def of(
        cls,
        definition: Definition,
        class_variable: Variable | None,
        attributes: Sequence[Variable],
        horizon: Horizon | None = None,
        weight: str | None = None,
    ) -> "Schema":
        table = definition.table
        columns = tuple(column.key for column in table.columns if not column.is_derived)
        schema = cls(
            class_variable=class_variable, attributes=tuple(attributes), columns=columns, horizon=horizon, weight=weight
        )
        return replace(schema, reading=table.reading, steps=needed_for(schema.read_names, definition.steps))

    @property
    def read_names(self) -> tuple[str, ...]:
        """The columns that are read from a prepared table: the variables, the follow-up and the weight."""
        follow_up = self.horizon.columns if self.horizon else ()
        return (*(variable.name for variable in self.variables), *follow_up, *filter(None, [self.weight]))

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        """The class and its follow-up, under any name, and what they are made from or made into. The class is first."""
        if self.class_variable is None:
            return ()
        own = self.class_variable.name, *(self.horizon.columns[:1] if self.horizon else ())
        names = [self.renamed_from(own[0]), *own, *(source for name in own for source in ancestors(name, self.steps))]
        names += [step.makes for step in self.steps if step.makes and set(own) & ancestors(step.makes, self.steps)]
        predictors = {each.name for each in self.fields}
        return tuple(name for name in dict.fromkeys(names) if name not in predictors)

    @property
    def filters(self) -> list[Where | KeepRows]:
        """The steps that limit which cases the model is for. One that reads the outcome cannot be put to a new case."""
        outcome = set(self.outcome_columns)
        return [
            step for step in self.steps if isinstance(step, Where | KeepRows) and not outcome.issuperset(step.inputs)
        ]

    def summarizing(self, cases: Cases) -> "Schema":
        summaries = summaries_of(self.attributes, cases.weighted(None))
        if self.class_variable and cases.classes is not None:
            summaries[self.class_variable.name] = Summary(
                (*cases.class_sizes(len(self.classes)).astype(float).tolist(), 0, 0)
            )
        return replace(self, summaries=summaries)

    def keeping(self, attributes: Sequence[Variable]) -> "Schema":
        schema = replace(self, attributes=tuple(attributes))
        return replace(schema, steps=needed_for(schema.read_names, self.steps))

    def with_source(self, source: Source | None) -> "Schema":
        others = (each for each in self.sources if source and each.columns != source.columns)
        return replace(self, sources=(source, *others)) if source else self

    def renamed_from(self, name: str) -> str:
        return next((step.column for step in self.steps if isinstance(step, Rename) and step.name == name), name)

    def source_of(self, name: str) -> str:
        """The training file's column that a variable is, or is made from."""
        for step in reversed(self.steps):
            name = step.column if step.makes == name and name not in step.inputs else name
        return name

    @property
    def fields(self) -> tuple[Variable, ...]:
        """What a case is given by: the attributes, or for one that a formula makes, the raw values."""
        return self.fields_for(self.attributes)

    @property
    def outcome_title(self) -> str:
        return self.horizon.words if self.horizon else self.variables[-1].title

    def is_bare(self, name: str) -> bool:
        """Whether a class is a code such as 1, or a bare yes, and so would not read as an outcome by itself."""
        return is_number(name) or len(name) < 3 or name.lower() in ("yes", "true", "false")

    def class_in_words(self, name: str) -> str:
        if self.horizon and name == self.classes[1]:
            return self.horizon.words
        if self.is_bare(name):
            return f"{abridged(self.variables[-1].title, 60)} = {shortened(name, 24)}"
        return quoted(name)

    def fields_for(self, attributes: Sequence[Variable]) -> tuple[Variable, ...]:
        return raw_fields(attributes, self.steps)

    @property
    def formula_fields(self) -> list[Variable]:
        """The fields that only formulas read."""
        attributes = {each.name: each for each in self.attributes}
        return [each for each in self.fields if attributes.get(each.name) != each]

    def field(self, name: str) -> Variable:
        """A raw value, an attribute, or else a column that a step reads."""
        read = (Variable(name=each, kind="nominal") for step in self.steps for each in step.inputs)
        for each in (*self.fields, *self.attributes, *read):
            if normalized(each.name) == normalized(name):
                return each
        names = named(each.name for each in self.fields)
        raise RocError(tr("There is no variable {name}, only {names}.", name=quoted(name), names=names))

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the training file's columns and of its variables."""
        return tuple(dict.fromkeys((*self.columns, *self.read_names, *(each.name for each in self.fields))))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.attributes, self.class_variable) if self.class_variable else self.attributes

    @property
    def classes(self) -> tuple[str, ...]:
        return self.class_variable.states if self.class_variable else ()

    def attribute(self, name: str) -> Variable:
        for attribute in self.attributes:
            if normalized(attribute.name) == normalized(name):
                return attribute
        names = named(each.name for each in self.attributes)
        raise RocError(tr("There is no variable {name}, only {names}.", name=quoted(name), names=names))

    def with_missing(self, codes: Mapping[str, Sequence[str]]) -> "Schema":
        """Further missing codes for some variables; those under "" are for all."""

        def extended(variable: Variable) -> Variable:
            names = ("", normalized(variable.name), normalized(self.source_of(variable.name)))
            more = [code for name in codes if normalized(name) in names for code in codes[name]]
            return replace(variable, matching=replace(variable.matching, missing=(*variable.matching.missing, *more)))

        def reading_them(step: Step) -> Step:
            if not isinstance(step, Derive | Where):
                return step
            reads = tuple(read._replace(variable=extended(read.variable)) for read in step.formula.reads)
            return replace(step, formula=step.formula._replace(reads=reads))

        made = {step.name for step in self.steps if isinstance(step, Derive)}
        class_variable = self.class_variable and (
            self.class_variable if self.class_variable.name in made else extended(self.class_variable)
        )
        attributes = tuple(each if each.name in made else extended(each) for each in self.attributes)
        steps = tuple(map(reading_them, self.steps))
        if horizon := self.horizon:
            clock = tuple(read._replace(variable=extended(read.variable)) for read in horizon.clock)
            status = horizon.status if horizon.status.name in made else extended(horizon.status)
            horizon = replace(horizon, status=status, clock=clock)
        return replace(self, class_variable=class_variable, attributes=attributes, steps=steps, horizon=horizon)

    def read(self, data: Data, options: ReadOptions | None = None, progress: Progress = silent) -> Table:
        """If guessing finds none of the training file's columns, the file is read again as that one was."""
        options = options or ReadOptions()
        options = replace(options, visible_rows=True) if self.reading.visible_rows else options
        data = opened(data)
        expected = Expected(self.reading, self.columns)
        table = read_table(data, options, expected, progress)
        if not (table.paths and table.has_names and table.reading.separator) or any(map(table.find, self.columns)):
            return table
        like = replace(options, separator=options.separator or self.reading.separator)
        if options.header is None and (self.columns[0] == "column 1" or any(map(is_number, table.names))):
            like = replace(like, header=False)
        if like.header is False or (len(table.columns) == 1 and like.separator != table.reading.separator):
            return read_table(data, like, expected, progress)
        return table
