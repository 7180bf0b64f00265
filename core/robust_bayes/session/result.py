"""A question with its answer, as the log records it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import Note, RocError
from ..evaluation.cross_validation import Validation
from ..evaluation.gap_costs import GapCosts
from ..evaluation.predictions import Predictions
from ..evaluation.shortcuts import Shortcuts
from ..one_class.detector import Detections
from ..one_class.experiment import Comparison
from ..progress import Progress
from ..reports.blocks import Block
from .choices import CaseFile, Question

Answer = Predictions | Validation | Detections | Comparison


@dataclass(frozen=True, eq=False)
class Result:
    question: Question
    answer: Answer
    checksums: Mapping[Path, str] = field(default_factory=dict)
    shortcuts: Shortcuts | None = None
    gap_costs: GapCosts | None = None

    @property
    def cases(self) -> Predictions | Detections | None:
        """The answers case by case."""
        if isinstance(self.answer, Validation):
            return self.answer.predictions
        return None if isinstance(self.answer, Comparison) else self.answer

    @property
    def notes(self) -> tuple[Note, ...]:
        return () if isinstance(self.answer, Comparison) else self.answer.notes

    @property
    def paths(self) -> tuple[Path, ...]:
        from_file = isinstance(self.question.subject, CaseFile)
        return self.cases.matched.table.paths if from_file and self.cases is not None else ()


@dataclass(frozen=True, eq=False)
class Superseded:
    """What the log said of a model, and of its results, before a choice changed."""

    blocks: Sequence[Block]
    paths: Sequence[Path]
    results: int


def checksums_of(paths: Iterable[Path], progress: Progress) -> dict[Path, str]:
    sums = {}
    for path in paths:
        digest = hashlib.sha256()
        try:
            size = max(path.stat().st_size, 1)
            with path.open("rb") as file:
                while chunk := file.read(2**22):
                    progress(f"Taking the checksum of {path.name}", file.tell() / size)
                    digest.update(chunk)
        except OSError as error:
            raise RocError(f"Cannot read {path}: {error.strerror}.") from None
        sums[path] = digest.hexdigest()
    return sums
