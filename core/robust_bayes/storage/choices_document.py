"""Choices and questions as they are saved. A group of options is saved by their names in the public API."""

from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from ..choices import TABLE_ONE, CaseFile, Choices, Experiment, HeldOut, Question, Screening, TypedCase, Unlabelled
from ..errors import RocError
from ..messages import tr
from ..options import DecisionOptions, FoldOptions
from ..phrases import quoted
from .documents import Document, Number, as_type, parse_json, require

T = TypeVar("T")
Group = dict[str, Any]
Kind = Literal["file", "case", "unlabelled", "held out", "screening", "folds", "experiment"]
_SUBJECTS: dict[Kind, type] = {
    "file": CaseFile,
    "case": TypedCase,
    "unlabelled": Unlabelled,
    "held out": HeldOut,
    "screening": Screening,
    "folds": FoldOptions,
    "experiment": Experiment,
}


class QuestionV1(Document, frozen=True):
    kind: Kind
    subject: dict[str, Any]
    deciding: dict[str, Any]


class ChoicesV2(Document, frozen=True):
    paths: tuple[str, ...] = ()
    model_path: str | None = None
    branch: str = "classifier"
    class_name: str | None = None
    target: str | None = None
    group: str | None = None
    time: str | None = None
    reference_from: str | None = None
    reference_until: str | None = None
    drop_unlabelled: bool = False
    tune: bool = False
    prevalence: dict[str, Number] = msgspec.field(default_factory=dict)
    stability: bool = False
    subgroups: tuple[str, ...] = ()
    slope: bool = False
    ignore_saved_rule: bool = False
    note: str = ""
    case_file: Group | None = None
    typed_case: dict[str, str] = msgspec.field(default_factory=dict)
    options: dict[str, Group] = msgspec.field(default_factory=dict)

    @classmethod
    def of_version_1(cls, saved: dict[str, Any]) -> "ChoicesV2":
        groups = {name: saved[name] for name in _GROUPS if name in saved}
        return as_type(cls, {name: saved[name] for name in saved.keys() - groups} | {"options": groups})


# The saved keys, which are also the names of the fields of `Choices`. If a field is renamed, its key must stay.
_FIELDS = tuple(key for key in ChoicesV2.__struct_fields__ if key != "options")
_GROUPS = ("reading", "variables", "classifier", "priors", "detector", "deciding", "folds", "experiment", "wording")
_OF_THE_STUDY = ("associations", "compare", "added_value", "site", *TABLE_ONE)  # saved as the group "study"


def plain(options: object) -> dict[str, Any]:
    builtins: dict[str, Any] = msgspec.to_builtins(options)
    return builtins


def options_from(kind: type[T], saved: dict[str, Any]) -> T:
    """Restore saved options. Absent ones take their defaults, and unknown ones are refused."""
    options = as_type(kind, saved)
    _check_known(saved, plain(options))
    return options


def _check_known(saved: Any, known: Any) -> None:
    if isinstance(saved, dict) and isinstance(known, dict):
        for name, inner in saved.items():
            require(name in known, tr("there is no option {name}", name=quoted(name)))
            _check_known(inner, known[name])


def choices_document(choices: Choices) -> ChoicesV2:
    fields = plain(choices)
    groups = {name: fields[name] for name in _GROUPS}
    groups["study"] = {name: fields[name] for name in _OF_THE_STUDY}
    return as_type(ChoicesV2, {name: fields[name] for name in _FIELDS} | {"options": groups})


def choices_from(saved: ChoicesV2) -> Choices:
    study = saved.options.get("study", {})
    are_known = saved.options.keys() <= {*_GROUPS, "study"} and study.keys() <= set(_OF_THE_STUDY)
    require(are_known, tr("it has a group of options that does not exist"))
    groups = {name: group for name, group in saved.options.items() if name in _GROUPS} | study
    choices = options_from(Choices, {name: getattr(saved, name) for name in _FIELDS} | groups)
    require(bool(choices.paths) != bool(choices.model_path), tr("it names no file, or both data and a model"))
    return choices


def question_document(question: Question) -> QuestionV1:
    kind = next(name for name, subject in _SUBJECTS.items() if type(question.subject) is subject)
    return QuestionV1(kind, plain(question.subject), plain(question.deciding))


def question_from(saved: QuestionV1) -> Question:
    return Question(options_from(_SUBJECTS[saved.kind], saved.subject), options_from(DecisionOptions, saved.deciding))


def read_unfinished_run(path: Path) -> Choices:
    """Read the choices that RoC 1.0 left as JSON when it crashed."""
    try:
        return choices_from(ChoicesV2.of_version_1(as_type(Group, parse_json(path.read_bytes()))))
    except (OSError, RocError) as error:
        raise RocError(tr("The unfinished run cannot be restored: {error}.", error=error)) from None
