"""A run: the choices, and the results that follow from them.

A session never changes. Each step returns a new one, so a cancelled or failed step loses nothing,
and a result can stand only beside the choices that gave it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..choices import Choices
from ..errors import Note
from ..models.families import FAMILIES, load_model
from ..models.family import Family, Learned, Model
from ..options import DecisionOptions
from ..progress import Progress, silent
from ..readers.reading import held_or_at, read_table
from ..records import record
from ..tables import File, Held, Table, joined
from ..variables import Definition, Training, define, shaped
from .result import Asked, Outline, Result, Run, Superseded

_LEARNING_CHOICES = [name for family in FAMILIES.values() for name in family.learning_choices]
# The stages in order: the choices that each one reads, and the result that it leaves.
_STAGES = (
    (("paths", "model_path", "reading"), "table"),
    (("variables",), "definition"),
    (
        ("branch", "class_name", "target", "group", "time", "reference_from", "reference_until", "drop_unlabelled"),
        "training",
    ),
    (_LEARNING_CHOICES, "learning"),
)


@record
class Session:
    """With `logged` on, files get their checksums as they are read, and validations are kept as `runs`.

    `waiting` are the results of a project, or of an earlier state, that are still to be worked out again.
    """

    choices: Choices
    logged: bool = False
    table: Table | None = None
    definition: Definition | None = None
    training: Training | None = None
    learning: Learned[Model] | None = None
    results: tuple[Result, ...] = ()
    superseded: tuple[Superseded, ...] = ()
    checksums: Mapping[Path, str] = field(default_factory=dict)
    held: Held = field(default_factory=dict)
    waiting: tuple[Asked, ...] = ()
    runs: tuple[Run, ...] = ()
    outline: Outline | None = None  # of earlier data, until the new has been held to it

    def choosing(self, choices: Choices) -> Session:
        """The session with other choices, less just the results that depend on what changed."""
        for index, (names, _) in enumerate(_STAGES):
            if any(getattr(choices, name) != getattr(self.choices, name) for name in names):
                stale: dict[str, Any] = {result: None for _, result in _STAGES[index:]}
                return replace(self, choices=choices, results=(), waiting=(), **stale)
        return self if choices == self.choices else replace(self, choices=choices)

    def choose(self, **changes: Any) -> Session:
        return self.choosing(replace(self.choices, **changes))

    def returning_to(self, choices: Choices, asked: Sequence[Asked]) -> Session:
        """With earlier choices, and just the results that stood beside them."""
        session = self.choosing(choices)
        known = (result for each in asked for result in session.results if result.question == each.question)
        results = tuple(known)
        waiting = tuple(each for each in asked if not any(result.question == each.question for result in results))
        return replace(session, results=results, waiting=waiting)

    def releasing(self, *paths: str) -> Session:
        """Without a project's copies of these files, so that they are read from the disk."""
        places = {Path(path).absolute() for path in paths}
        kept = {path: own for path, own in self.held.items() if not places & {path, *path.parents}}
        return self if len(kept) == len(self.held) else replace(self, held=kept)

    @property
    def asked(self) -> tuple[Asked, ...]:
        """In the order of the report."""
        return (*self.waiting, *(Asked(each.question, tuple(each.findings)) for each in self.results))

    @property
    def is_loaded(self) -> bool:
        return self.choices.model_path is not None

    @property
    def model(self) -> Model | None:
        return self.learning.model if self.learning else None

    @property
    def family(self) -> Family[Any]:
        return FAMILIES[self.model.kind if self.model else self.choices.branch]

    @property
    def unlabelled(self) -> int:
        """The number of cases in the database whose class is missing."""
        name = self.choices.class_name
        return self.definition.profiles[name].entries.missing if self.definition and name else 0

    @property
    def inputs(self) -> list[Path]:
        """The data files of the run, which saving must never overwrite."""
        own = self.table.paths if self.table else map(Path, self.choices.paths)
        tested = [result.paths for result in self.results]
        return [*own, *chain(*tested, *(earlier.paths for earlier in self.superseded))]

    def is_own_data(self, table: Table) -> bool:
        """Whether these are the training cases. A test file may share a workbook or a .names file with them."""
        own = self.table
        if own is None or not table.paths or table.reading.sheet != own.reading.sheet:
            return False
        return table.paths[0].resolve() in {path.resolve() for path in own.paths}

    def is_tried_on_own_data(self, result: Result) -> bool:
        return bool(result.files) and result.cases is not None and self.is_own_data(result.cases.matched.table)

    def checksums_of(self, files: Iterable[File], progress: Progress) -> dict[Path, str]:
        held = self.held
        return {f.path: held[f.path].sha256 if f.path in held else f.checksum(progress) for f in files if self.logged}

    def read(self, progress: Progress = silent) -> Session:
        if self.table is not None or self.is_loaded:
            return self
        sources = (held_or_at(path, self.held, progress) for path in self.choices.paths)
        table = joined([read_table(each, self.choices.reading, progress=progress) for each in sources])
        return replace(self, table=table, checksums=self.checksums_of(table.files, progress))

    def defined(self, progress: Progress = silent) -> Session:
        session = self.read(progress)
        if session.table is None or session.definition:
            return session
        return replace(session, definition=define(session.table, self.choices.variables, progress))

    def ready(self, progress: Progress = silent) -> Session:
        """With the cases to learn from."""
        session = self.defined(progress)
        if session.definition is None or session.training:
            return session
        return replace(session, training=self.family.prepare(session.definition, self.choices, progress))

    def learned(self, progress: Progress = silent) -> Session:
        if self.learning:
            return self
        if self.choices.model_path is not None:
            file = File.held_or_at(Path(self.choices.model_path), self.held)
            return replace(self, learning=Learned(load_model(file), ()), checksums=self.checksums_of([file], progress))
        session = self.ready(progress)
        assert session.training is not None
        return replace(session, learning=self.family.learn(session.training, self.choices, progress))

    def fitting_table(self, progress: Progress = silent) -> Session:
        """Without a class, a group or a time that the table, read anew, no longer has."""
        if self.table is None:
            return self
        variables = self.choices.variables
        if variables.count is not None and not self.table.find(variables.count):
            return self.choose(variables=replace(variables, count=None)).fitting_table()
        known = (None, *shaped(self.table, variables).names)
        session = self if self.choices.group in known else self.choose(group=None)
        session = session if self.choices.time in known else session.choosing(session.choices.with_time(None))
        return session if self.choices.class_name in known else session.choose(class_name=None, target=None)

    def with_saved_rule(self, progress: Progress = silent) -> Session:
        usage = self.model and self.model.usage
        return self.choose(deciding=usage.deciding, note=usage.note) if usage else self

    def fitting_rule(self) -> DecisionOptions:
        """The chosen way to decide, less what was set for other classes. Of two, the rarer is of interest."""
        if "deciding" not in self.family.asking_choices:
            return DecisionOptions()
        known, deciding = self.model or self.training, self.choices.deciding
        classes = known.schema.classes if known else ()
        if deciding.positive not in (None, *classes):
            deciding = replace(deciding, positive=None, threshold=None)
        if (deciding.costs and set(deciding.costs) != set(classes)) or (deciding.threshold and len(classes) != 2):
            deciding = deciding.with_rule("stochastic")
        is_settled = deciding.positive or deciding.threshold or any(each.deciding == deciding for each, _ in self.asked)
        if len(classes) == 2 and self.training and not is_settled:
            first, second = self.training.class_sizes
            return replace(deciding, positive=classes[0]) if first < second else deciding
        return deciding

    @property
    def notes(self) -> list[Note]:
        return [note for stage in (self.definition, self.training, self.learning) if stage for note in stage.notes]
