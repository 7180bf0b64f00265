"""A run: the choices, and the results that follow from them.

A session never changes. Each step returns a new one, so a cancelled or failed step loses nothing,
and a result can stand only beside the choices that gave it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..answers import Finding
from ..arrays import total
from ..choices import Choices
from ..errors import Note, RocError
from ..evaluation import Associations, Stability, class_of_interest, rarer_of_two
from ..messages import Later
from ..models.families import FAMILIES, adaptable_family_of, load_model
from ..models.family import ClassifierFamily, DetectorFamily, Family, Learned, Model
from ..options import DecisionOptions
from ..phrases import quoted
from ..progress import Progress, silent
from ..readers.reading import held_or_at, read_table
from ..tables import File, Held, Table, joined
from ..variables import Definition, Training, class_sizes, define, ends_in_an_event, shaped, usual_positive
from .names import ClassMoves, FormerClass, dropped_rule_notes, spelled_as_in, with_positive_spelled_as_in
from .result import Asked, Outline, Result, Run, Superseded

_LEARNING_CHOICES = [name for family in FAMILIES.values() for name in family.learning_choices]
# The stages in order: the choices that each one reads, and the result that it leaves.
_STAGES = (
    (("paths", "model_path", "reading"), "table"),
    (("variables",), "definition"),
    (
        (
            "branch",
            "class_name",
            "target",
            "group",
            "time",
            "reference_from",
            "reference_until",
            "drop_unlabelled",
            "scored_class",
            "set_aside",
        ),
        "training",
    ),
    ((*_LEARNING_CHOICES, "learned_for"), "learning"),
)
_LOST = {
    "count": Later("The count was {name}, but that column is gone. Choose the count again."),
    "class": Later("The class was {name}, but that column is gone. Choose the class again."),
    "weight": Later("The weight was {name}, but that column is gone. Choose the weight again."),
    "follow-up": Later("The follow-up was {name}, but that column is gone. Choose the follow-up again."),
    "group": Later("The subject id was {name}, but that column is gone. Choose the subject id again."),
    "time": Later("The time was {name}, but that column is gone. Choose the time again."),
}


@dataclass(frozen=True, eq=False)
class Session:
    """With `logged` on, files get their checksums as they are read, and validations are kept as `runs`.

    `waiting` are the results of a project, or of an earlier state, that are still to be worked out again.
    `adjustments` say which choices had to change because the data or its variables did.
    """

    choices: Choices
    logged: bool = False
    table: Table | None = None
    definition: Definition | None = None
    training: Training | None = None
    learning: Learned[Model] | None = None
    stability: Stability | None = None
    associations: Associations | None = None
    results: tuple[Result, ...] = ()
    superseded: tuple[Superseded, ...] = ()
    checksums: Mapping[Path, str] = field(default_factory=dict)
    held: Held = field(default_factory=dict)
    waiting: tuple[Asked, ...] = ()
    runs: tuple[Run, ...] = ()
    outline: Outline | None = None  # of earlier data, until compared with the new
    former_class: FormerClass | None = None  # until the choices have followed the classes to their new names
    adjustments: tuple[Note, ...] = ()

    def choosing(self, choices: Choices) -> Session:
        """Returns the session with other choices, dropping the results that depend on them."""
        for index, (names, _) in enumerate(_STAGES):
            if any(getattr(choices, name) != getattr(self.choices, name) for name in names):
                stale: dict[str, Any] = {result: None for _, result in _STAGES[index:]}
                former = self._as_former_class() if "definition" in stale else self.former_class
                if self.choices.stability and (self.stability or self.learning):
                    choices = replace(choices, stability=False)  # it is too slow to follow every change
                return replace(
                    self,
                    choices=choices,
                    stability=None,
                    associations=None,
                    results=(),
                    waiting=(),
                    former_class=former,
                    **stale,
                )
        return self if choices == self.choices else replace(self, choices=choices)

    def _as_former_class(self) -> FormerClass | None:
        name = self.choices.class_name
        if self.former_class or self.definition is None or name not in self.definition.profiles:
            return self.former_class
        training = self.training if self.classifies else None
        of_interest = training.schema.classes[self.class_of_interest] if training else None
        return FormerClass.of(self.definition, name, of_interest)

    def noting(self, *adjustments: Note) -> Session:
        return replace(self, adjustments=(*self.adjustments, *adjustments))

    def with_earlier_choices(self, choices: Choices) -> Session:
        """Restores earlier choices, respelling their column names to match the current data."""
        choices = spelled_as_in(self.definition.table, choices) if self.definition else choices
        return replace(self.choosing(choices), former_class=None)._with_applicable_rule()

    def choose(self, **changes: Any) -> Session:
        return self.choosing(replace(self.choices, **changes))

    def with_earlier_work(self, choices: Choices, asked: Sequence[Asked]) -> Session:
        """Restores earlier choices, with only their results."""
        session = self.with_earlier_choices(choices)
        results = tuple(
            replace(result, findings=kept)
            for each in asked
            for result in session.results
            if result.question == each.question
            if (kept := self._findings_for(choices, each, result)) is not None
        )
        waiting = tuple(each for each in asked if not any(result.question == each.question for result in results))
        return replace(session, results=results, waiting=waiting)

    def _findings_for(self, choices: Choices, asked: Asked, result: Result) -> dict[str, Finding] | None:
        """The findings that hold under other choices; None if one that was asked for must be worked out again."""

        def holds(name: str) -> bool:
            analysis = self.family.analyses[name]
            read = filter(None, (analysis.is_asked_by, *analysis.choices_read))
            return all(getattr(choices, each) == getattr(self.choices, each) for each in read)

        if not all(map(holds, asked.analyses)):
            return None
        return {name: finding for name, finding in result.findings.items() if holds(name)}

    def afresh(self, progress: Progress) -> Session:
        """The same choices and questions, but none of the answers that were put into words.

        The data stays as it was read if its file has changed or gone since.
        """
        fresh = replace(
            self,
            definition=None,
            training=None,
            learning=self.learning if self.is_loaded else None,
            associations=None,
            results=(),
            waiting=self.asked,
        )
        with suppress(RocError):
            reread = replace(fresh, table=None).read(progress)
            if reread.checksums.items() <= self.checksums.items():
                return replace(fresh, table=reread.table)
        return fresh

    def releasing(self, *paths: str) -> Session:
        """Drops a project's copies of these files, so they are read from disk."""
        places = {Path(path).absolute() for path in paths}
        kept = {path: copy for path, copy in self.held.items() if not places & {path, *path.parents}}
        return self if len(kept) == len(self.held) else replace(self, held=kept)

    @property
    def asked(self) -> tuple[Asked, ...]:
        """The questions, in report order."""
        return (*self.waiting, *(Asked(each.question, tuple(each.findings)) for each in self.results))

    @property
    def is_loaded(self) -> bool:
        return self.choices.model_path is not None

    @property
    def model(self) -> Model | None:
        return self.learning.model if self.learning else None

    @property
    def model_in_use(self) -> Any:
        """The model with its ranges for resamples, if those were worked out."""
        model = self.model
        return adaptable_family_of(model).with_stability(model, self.stability) if self.stability else model

    @property
    def family(self) -> Family[Any]:
        return FAMILIES[self.model.kind if self.model else self.choices.branch]

    @property
    def classifies(self) -> bool:
        return isinstance(self.family, ClassifierFamily)

    @property
    def is_the_papers(self) -> bool:
        """Whether it is the paper's classifier, which is shown as the paper shows it."""
        if not self.classifies:
            return False
        return not (self.model_in_use.scorecard.is_calibrated if self.model else self.choices.classifier.kind.is_fitted)

    @property
    def detects(self) -> bool:
        return isinstance(self.family, DetectorFamily)

    @property
    def unlabelled(self) -> int:
        """The number of cases in the database whose class, or follow-up, is missing."""
        name = self.choices.class_name
        definition = self.definition
        return int(total(definition.unlabelled_rows(name), definition.table.row_counts)) if definition and name else 0

    @property
    def inputs(self) -> list[Path]:
        """The data files of the run, which saving must never overwrite."""
        training = self.table.paths if self.table else map(Path, self.choices.paths)
        tested = [result.paths for result in self.results]
        return list(dict.fromkeys(chain(training, *tested, *(earlier.paths for earlier in self.superseded))))

    def is_own_data(self, table: Table) -> bool:
        """Whether these are the training cases. A test file may share a workbook or a .names file with them."""
        training = self.table
        if training is None or not table.paths or table.reading.sheet != training.reading.sheet:
            return False
        return table.paths[0].resolve() in {path.resolve() for path in training.paths}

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
        definition = define(session.table, self.choices.variables, progress)
        choices = spelled_as_in(definition.table, self.choices)
        return replace(session, definition=definition, choices=choices)._following_the_classes()

    def _following_the_classes(self) -> Session:
        former = self.former_class
        definition = self.definition
        choices = self.choices
        if former is None or definition is None or choices.class_name is None:
            return replace(self, former_class=None)
        if choices.variables.follow_up or former.definition.options.follow_up:  # the classes are not the column's
            return replace(self, former_class=None)
        try:
            moves = former.moves_to(definition, choices.class_name)
        except RocError:  # the column cannot be the class for now, but a later change may mend that
            return self
        if moves is None:
            return replace(self, former_class=None)
        sizes = class_sizes(definition, choices.class_name)
        deciding, notes = moves.chosen_rule(choices.deciding, former.of_interest, sizes)
        typed = choices.target or ""
        old_target = ClassMoves.by_spelling([typed], moves.before).successors.get(typed)  # as the classes spelled it
        if self.detects:
            notes = moves.notes_on("target", old_target) if old_target else []
        target = moves.successors.get(old_target) if old_target else choices.target
        choices = replace(choices, deciding=deciding, target=target, priors=moves.priors(choices.priors))
        if moves.is_one_to_one:
            choices = replace(choices, prevalence=moves.renamed(choices.prevalence))
        waiting = tuple(each.under(moves.rule(each.question.deciding)) for each in self.waiting)
        return replace(self, choices=choices, waiting=waiting, former_class=None).noting(*notes)

    def ready(self, progress: Progress = silent) -> Session:
        """Prepares the training cases."""
        session = self.defined(progress)
        if session.definition is None or session.training:
            return session
        training = self.family.prepare(session.definition, session.choices, progress)
        return replace(session, training=training, former_class=None)._with_applicable_rule()

    def learned(self, progress: Progress = silent) -> Session:
        if self.learning:
            return self
        if self.choices.model_path is not None:
            file = File.held_or_at(Path(self.choices.model_path), self.held)
            model = load_model(file)
            if self.choices.prevalence:
                model = adaptable_family_of(model).at_prevalence(model, self.choices.prevalence)
            return replace(self, learning=Learned(model, ()), checksums=self.checksums_of([file], progress))
        session = self.ready(progress)
        assert session.training is not None
        return replace(session, learning=self.family.learn(session.training, session.choices, progress))

    def without_lost_columns(self, progress: Progress = silent) -> Session:
        """Takes their roles from the columns that the table no longer has."""
        if self.table is None:
            return self
        choices = self.choices
        variables = self.choices.variables
        if variables.count is not None and not self.table.find(variables.count):
            without = self.choose(variables=replace(variables, count=None))
            return without.noting(_lost_column("count", variables.count)).without_lost_columns()
        table = shaped(self.table, variables).table
        notes = []
        if choices.class_name is not None and not table.find(choices.class_name):
            notes.append(_lost_column("class", choices.class_name))
            choices = replace(choices, class_name=None, target=None)
        if variables.weight is not None and not table.find(variables.weight):
            notes.append(_lost_column("weight", variables.weight))
            choices = replace(choices, variables=replace(variables, weight=None))
        lost = [name for name in (variables.follow_up, variables.since) if name is not None and not table.find(name)]
        if lost or (variables.follow_up and choices.class_name != self.choices.class_name):
            notes += [_lost_column("follow-up", name) for name in lost[:1]]
            choices = choices.with_horizon(choices.variables.without_horizon())
        if choices.group is not None and not table.find(choices.group):
            notes.append(_lost_column("group", choices.group))
            choices = replace(choices, group=None)
        if choices.time is not None and not table.find(choices.time):
            notes.append(_lost_column("time", choices.time))
            choices = choices.with_time(None)
        return self.choosing(choices).noting(*notes)

    def with_saved_rule(self, progress: Progress = silent) -> Session:
        usage = self.model.usage if self.model else None
        return self.choose(deciding=usage.deciding, note=usage.note, wording=usage.wording) if usage else self

    def applicable_rule(self) -> DecisionOptions:
        """The chosen way to decide, less what was set for other classes. Of two, the rarer is of interest."""
        if not self.classifies:
            return DecisionOptions()
        known = self.model or self.training
        classes = known.schema.classes if known else ()
        deciding = _for_classes(self.choices.deciding, classes)
        is_settled = deciding.positive or deciding.threshold or any(each.deciding == deciding for each, _ in self.asked)
        is_settled = is_settled or self.choices.learned_for is not None
        if len(classes) == 2 and self.training and not (is_settled or ends_in_an_event(self.training.schema)):
            rarer = rarer_of_two(classes, self.training.class_sizes)
            return deciding if rarer == usual_positive(classes) == 1 else replace(deciding, positive=classes[rarer])
        return deciding

    @property
    def class_of_interest(self) -> int:
        """Its place among the training classes, under the applicable rule."""
        training = self.training
        assert training is not None
        return class_of_interest(training.schema.classes, training.class_sizes, self.applicable_rule().positive)

    @property
    def latest_rule(self) -> DecisionOptions:
        """That of the last result, or else the chosen one."""
        return self.results[-1].question.deciding if self.results else self.choices.deciding

    def _with_applicable_rule(self) -> Session:
        """Drops a class of interest, threshold or costs set for other classes."""
        if self.training is None or not self.classifies:
            return self
        before = self.choices.deciding
        classes = self.training.schema.classes
        after = _for_classes(with_positive_spelled_as_in(classes, before), classes)
        notes = []
        if before.positive and not after.positive:
            notes = ClassMoves((), classes, {}).notes_on("positive", before.positive)
        return self.choose(deciding=after).noting(*notes, *dropped_rule_notes(before, after))

    @property
    def notes(self) -> list[Note]:
        stages = (self.definition, self.training, self.learning)
        return [*self.adjustments, *(note for stage in stages if stage for note in stage.notes)]


def _lost_column(role: str, name: str) -> Note:
    return Note(_LOST[role](name=quoted(name)), warning=True)


def _for_classes(deciding: DecisionOptions, classes: Sequence[str]) -> DecisionOptions:
    if deciding.positive not in (None, *classes):
        deciding = replace(deciding, positive=None, threshold=None)
    if not deciding.classes_in_costs <= set(classes) or (
        deciding.threshold and len(classes) != 2 and not deciding.positive
    ):
        deciding = deciding.with_rule("stochastic")
    return deciding
