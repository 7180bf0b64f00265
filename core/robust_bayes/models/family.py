"""The interface of a model family, through which the rest of RoC uses models."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from ..answers import Answer, CaseAnswers, Finding, Json
from ..cautions import Caution
from ..choices import Choices, Mending, Question
from ..errors import Note, RocError, checked
from ..evaluation import Learner, Recalibrated, Stability, Usage, cross_validate, predict
from ..messages import Later, tr
from ..options import DecisionOptions, FoldOptions
from ..progress import Progress
from ..reports import Block, Chart, Paragraph
from ..scorecards import Scored, used_attributes
from ..scorecards.views.in_full import marked_fields
from ..storage import Document, Sheet
from ..tables import Table
from ..variables import Cases, Definition, Matched, Schema, Training, Variable, prepare


class Model(Protocol):
    kind: ClassVar[str]  # the name of its family

    @property
    def schema(self) -> Schema: ...

    @property
    def notes(self) -> tuple[Note, ...]: ...

    @property
    def usage(self) -> Usage | None: ...


class ScoredModel(Model, Scored, Protocol):
    """A classifier: a frozen dataclass with a scorecard."""


M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=ScoredModel)
View = Literal["performance", "threshold", "comparisons", "gaps", "new site"]


class Description(NamedTuple):
    statistics: list[Block]
    settings: list[Block]
    methods: Sequence[Paragraph]
    figures: Json
    findings: Sequence[str] = ()  # the sentences that lead the statistics
    learned: Callable[[], Sequence[Block]] = tuple  # a summary for a terminal
    effects: Callable[[str | None], Sequence[Block]] = lambda _: ()  # for a report, towards the class of interest
    in_full: Callable[[str | None], Sequence[Block]] = lambda _: ()  # all that it takes to work an answer out by hand
    adaptations: Sequence[str] = ()  # what was done to the model after it was learned

    def statistics_report(self) -> list[Block]:
        return [Paragraph.of(*self.findings), *self.statistics] if self.findings else self.statistics


@dataclass(frozen=True, eq=False)
class Learned(Generic[M]):
    """A model and the by-products of learning it. Families with more override these methods."""

    model: M
    notes: tuple[Note, ...]

    @property
    def methods(self) -> str:
        """A sentence for the methods paragraph."""
        return ""

    def report(self) -> list[Block]:
        return []

    def figures(self) -> Json:
        return {}

    def diagnostics(self, attribute: int | None = None) -> list[Chart]:
        """Plots on one attribute, or on all that have anything to show."""
        return []

    def screened(self, deciding: DecisionOptions, progress: Progress) -> CaseAnswers:
        """The answers for the training file's own cases, each judged without itself."""
        raise RocError(tr("Screening needs a detector with its database. Open the database itself."))

    def completed(self) -> Sheet | None:
        """The training data with its gaps filled."""
        return None


class Analysis(NamedTuple):
    """A further question about an answer. `work` takes the model, its training, the choices and that answer.

    If it `is_due` and quick, the wizard runs it when its `view` opens, as does a log unless it `relearns`.
    """

    heading: Later
    view: View
    work: Callable[[Any, Training | None, Choices, Answer, Progress], Finding]
    is_asked_by: str = ""  # a field of `Choices` that it reads, and whose flag asks for it
    choices_read: tuple[str, ...] = ()  # any further ones
    is_always: bool = False  # whether it comes with every answer that it is due for
    is_on_request: bool = False  # whether it waits for the user, however quick it is
    is_checked: bool = False  # whether the checklist reads it, so that the first view works it out too
    relearns: bool = False
    needs_classes: bool = False
    needs_training: bool = False
    is_due: Callable[[Answer], bool] = lambda _: True
    reads: tuple[str, ...] | None = None  # the deciding options that it depends on, if not all
    in_a_sentence: Callable[[Any], str] = lambda _: ""  # what its finding adds to the verdict
    cautions: Callable[[Any], Sequence[Caution]] = lambda _: ()  # and its bad news, which no summary leaves out


class Family(ABC, Generic[M]):
    """`learning_choices` names the fields of `Choices` that its learning reads, for flags, logs and runs."""

    name: str
    learning_choices: tuple[str, ...] = ()
    analyses: Mapping[str, Analysis] = MappingProxyType({})
    documents: Sequence[type[Document]]  # one for each format version, from 1

    @abstractmethod
    def prepare(self, definition: Definition, choices: Choices, progress: Progress) -> Training: ...

    @abstractmethod
    def learn(self, training: Training, choices: Choices, progress: Progress) -> Learned[M]: ...

    @abstractmethod
    def answer(self, model: M, matched: Matched, deciding: DecisionOptions, progress: Progress) -> CaseAnswers: ...

    @abstractmethod
    def validate(self, training: Training, choices: Choices, question: Question, progress: Progress) -> Answer: ...

    @abstractmethod
    def describe(self, model: M, cases: Cases | None = None) -> Description:
        """Describes the model and, given the training `cases`, their gaps."""

    def form_fields(self, model: M) -> tuple[Variable, ...]:
        """What a form asks for."""
        return model.schema.fields

    def marked_fields(self, model: M) -> set[str]:
        """The fields for which "not measured" says more than "unknown"."""
        return set()

    def is_safe_to_share(self, model: M) -> bool:
        """Whether its file tells of no participant."""
        return False

    @abstractmethod
    def to_document(self, model: M, /) -> Document: ...

    @abstractmethod
    def from_document(self, document: Any, /) -> M:
        """Restores a model from the latest of `documents`. Raises RocError if its parts do not agree."""


class ClassifierFamily(Family[S]):
    """A family whose models have a scorecard and take decision rules. Subclasses supply the learner."""

    @abstractmethod
    def learner(self, training: Training, choices: Choices) -> Learner[S]: ...

    def prepare(self, definition: Definition, choices: Choices, progress: Progress) -> Training:
        if choices.class_name is None:
            raise RocError(tr("Choose the column that holds the outcome."))
        return prepare(
            definition,
            choices.class_name,
            choices.drop_unlabelled,
            progress,
            choices.group,
            choices.scored_class,
            choices.set_aside,
        )

    def form_fields(self, model: S) -> tuple[Variable, ...]:
        """Only what can change an answer, the strongest first."""
        return model.schema.fields_for(used_attributes(model.scorecard)) or model.schema.fields

    def marked_fields(self, model: S) -> set[str]:
        return marked_fields(model.scorecard)

    def learn(self, training: Training, choices: Choices, progress: Progress) -> Learned[S]:
        return Learned(self.learner(training, choices)(training.cases, progress), ())

    def answer(self, model: S, matched: Matched, deciding: DecisionOptions, progress: Progress) -> CaseAnswers:
        return predict(model, matched, deciding, progress)

    def validate(self, training: Training, choices: Choices, question: Question, progress: Progress) -> Answer:
        folds = checked(FoldOptions, question.subject)
        return cross_validate(training, self.learner(training, choices), folds, question.deciding, progress)


class DetectorFamily(Family[M]):
    """A family that learns from a target class, perhaps in a reference period, and validates by experiment."""

    @abstractmethod
    def check_saveable(self, training: Training, choices: Choices) -> None:
        """Raises RocError if it is clear before learning that the model would be too large for a file."""


class AdaptableFamily(Family[M]):
    """A family whose models can be recalibrated for another population, and can keep their stability."""

    @abstractmethod
    def at_prevalence(self, model: M, stated: Mapping[str, float]) -> M: ...

    @abstractmethod
    def recalibrated(self, model: M, found: Recalibrated) -> M:
        """The model for that site: with the file's mending, and with its folds as the saved cross-validation."""

    @abstractmethod
    def stability(
        self, model: M, training: Training, choices: Choices, workers: int | None, progress: Progress
    ) -> Stability: ...

    @abstractmethod
    def with_stability(self, model: M, stability: Stability) -> M: ...


class UpdatableFamily(Family[M]):
    @abstractmethod
    def update(
        self, model: M, table: Table, mending: Mending, forget: bool, drop_unlabelled: bool, progress: Progress
    ) -> M: ...
