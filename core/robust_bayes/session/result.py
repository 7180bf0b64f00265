"""A question with its answer, as the log records it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..answers import Answer, CaseAnswer, CaseAnswers, Finding, Measured
from ..choices import CaseFile, Choices, Question, TypedCase
from ..evaluation import SampleSize
from ..messages import tr
from ..options import DecisionOptions
from ..reports import Block
from ..tables import File


@dataclass(frozen=True, eq=False)
class Result:
    """`findings` are those of the analyses, by name."""

    question: Question
    answer: Answer
    checksums: Mapping[Path, str] = field(default_factory=dict)
    findings: Mapping[str, Finding] = field(default_factory=dict)
    is_of_own_data: bool = False  # whether its file is the training file

    @property
    def is_external(self) -> bool:
        """Whether it is a validation on another file."""
        return isinstance(self.question.subject, CaseFile) and self.is_scored and not self.is_of_own_data

    @property
    def cases(self) -> CaseAnswers | None:
        return self.answer.by_case

    @property
    def typed(self) -> CaseAnswer | None:
        """The answer, if the question was one typed case."""
        return self.cases.of_case(0) if self.cases and isinstance(self.question.subject, TypedCase) else None

    @property
    def is_scored(self) -> bool:
        return self.cases is not None and self.cases.matched.is_scored

    @property
    def sample_size(self) -> SampleSize | None:
        found = self.findings.get("sample_size")
        return found if isinstance(found, SampleSize) else None

    @property
    def files(self) -> tuple[File, ...]:
        return self.cases.matched.table.files if self.cases and isinstance(self.question.subject, CaseFile) else ()

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(file.path for file in self.files)


class Asked(NamedTuple):
    """A question and its analyses: enough to recompute a result."""

    question: Question
    analyses: tuple[str, ...] = ()

    def under(self, deciding: DecisionOptions) -> "Asked":
        return self._replace(question=replace(self.question, deciding=deciding))


class Outline(NamedTuple):
    columns: tuple[str, ...]
    classes: tuple[str, ...]


class Run(NamedTuple):
    """A validation, as it is kept beside others. `data` has the name and the checksum of each file behind it."""

    number: int
    name: str
    choices: Choices
    question: Question
    data: tuple[tuple[str, str], ...]
    measured: Measured
    columns: tuple[str, ...]  # of the training file

    @property
    def title(self) -> str:
        return self.name or tr("Run {number}", number=self.number)


class Superseded(NamedTuple):
    """The log's blocks, without charts, for a model and its results before a choice changed."""

    blocks: Sequence[Block]
    paths: Sequence[Path]
    results: int
