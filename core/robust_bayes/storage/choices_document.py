"""Choices and questions as they are saved. Their keys are the names of the options, which never change."""

from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from ..choices import CaseFile, Choices, Experiment, Question, Screening, TypedCase, Unlabelled
from ..errors import RocError
from ..options import DecisionOptions, FoldOptions
from ..phrases import quoted
from .documents import Document, as_type, parse_json, require

T = TypeVar("T")
Kind = Literal["file", "case", "unlabelled", "screening", "folds", "experiment"]
_SUBJECTS: dict[Kind, type] = {
    "file": CaseFile,
    "case": TypedCase,
    "unlabelled": Unlabelled,
    "screening": Screening,
    "folds": FoldOptions,
    "experiment": Experiment,
}


class QuestionV1(Document, frozen=True):
    kind: Kind
    subject: dict[str, Any]
    deciding: dict[str, Any]


def plain(options: object) -> dict[str, Any]:
    found: dict[str, Any] = msgspec.to_builtins(options, enc_hook=str)  # an option's default may be a kind of str
    return found


def options_from(kind: type[T], saved: dict[str, Any]) -> T:
    """An option that is not there has its default. One that RoC does not know is refused, not passed over."""
    options = as_type(kind, saved)
    _check_known(saved, plain(options))
    return options


def _check_known(saved: Any, known: Any) -> None:
    for name, inner in saved.items() if isinstance(saved, dict) and isinstance(known, dict) else ():
        require(name in known, f"there is no option {quoted(name)}")
        _check_known(inner, known[name])


def choices_from(saved: dict[str, Any]) -> Choices:
    choices = options_from(Choices, saved)
    require(bool(choices.paths) != bool(choices.model_path), "it names no file")
    return choices


def question_document(question: Question) -> QuestionV1:
    kind = next(name for name, subject in _SUBJECTS.items() if type(question.subject) is subject)
    return QuestionV1(kind, plain(question.subject), plain(question.deciding))


def question_from(saved: QuestionV1) -> Question:
    return Question(options_from(_SUBJECTS[saved.kind], saved.subject), options_from(DecisionOptions, saved.deciding))


def read_unfinished_run(path: Path) -> Choices:
    """What RoC 1.0 left behind when it crashed: the choices alone, as JSON."""
    try:
        return choices_from(as_type(dict[str, Any], parse_json(path.read_bytes())))
    except (OSError, RocError) as error:
        raise RocError(f"The unfinished run cannot be restored: {error}.") from None
