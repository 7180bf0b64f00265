"""A project as it is saved. docs/file-format.md describes it."""

import re
from typing import Annotated, Any, Literal

import msgspec

from ..errors import Note
from ..limits import MAX_HELD_BYTES
from ..messages import tr
from ..reports import Block, Command, Facts, Grid, Heading, Paragraph
from .choices_document import ChoicesV2, QuestionV1
from .documents import Count, Document, Number, require

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Place = Annotated[str, msgspec.Meta(min_length=1, max_length=32_767, pattern=r"^[^\x00]*$")]
_KEYS_OF_TITLES = {
    "Cases": "cases",
    "Targets accepted (TPR)": "tpr",
    "Outliers caught (TNR)": "tnr",
    "AUC": "auc",
    "Accuracy of the likeliest class": "overall_accuracy",
    "Brier score": "brier",
    "Log-loss": "log_loss",
    "Coverage (share decided)": "coverage",
    "Accuracy, if decided": "accuracy",
    "Sensitivity, if decided": "sensitivity",
    "Specificity, if decided": "specificity",
    "Positive predictive value, if decided": "positive_predictive_value",
    "Negative predictive value, if decided": "negative_predictive_value",
}


class HeldV1(Document, frozen=True):
    member: str
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_HELD_BYTES)]


class FileV1(Document, frozen=True):
    """A data file. `nearby` is its path from the project's folder."""

    path: Place
    nearby: Place | None
    sha256: str | None
    held: HeldV1 | None


class AskedV1(Document, frozen=True):
    question: QuestionV1
    follow_ups: tuple[str, ...]


class RunV1(Document, frozen=True):
    number: Count
    name: str
    choices: dict[str, Any]
    question: QuestionV1
    data: tuple[tuple[str, str], ...]
    measures: dict[str, str]
    curves: dict[str, tuple[list[Share], list[Share]]]
    columns: tuple[str, ...]

    def upgraded(self) -> "RunV2":
        """Parse the measures, which version 1 kept as displayed text."""
        shown = {key: self.measures[title] for title, key in _KEYS_OF_TITLES.items() if title in self.measures}
        read = {key: _numbers_in(text) for key, text in shown.items()}
        values = {key: numbers[0] if numbers else None for key, numbers in read.items()}
        intervals = {key: (numbers[1], numbers[2]) for key, numbers in read.items() if len(numbers) == 3}
        curves = {"roc" if title == "ROC" else "precision_recall": points for title, points in self.curves.items()}
        measured = values, intervals, curves, self.measures.get("Class of interest")
        choices = ChoicesV2.of_version_1(self.choices)
        return RunV2(self.number, self.name, choices, self.question, self.data, self.columns, *measured)


def _numbers_in(text: str) -> list[float]:
    """The numbers in a text such as "81.2% (78.0 to 84.1)"."""
    plain = text.replace("−", "-").replace(",", "").replace("<0.1%", "0.04%").replace(">99.9%", "99.96%")
    return [float(number) / (100 if "%" in text else 1) for number in re.findall(r"-?\d{1,20}(?:\.\d+)?", plain)]


class RunV2(Document, frozen=True):
    number: Count
    name: str
    choices: ChoicesV2
    question: QuestionV1
    data: tuple[tuple[str, str], ...]
    columns: tuple[str, ...]
    values: dict[str, Number | None]
    intervals: dict[str, tuple[Number, Number]]
    curves: dict[str, tuple[list[Share], list[Share]]]
    positive: str | None
    pairing: tuple[str, tuple[Number, ...]] | None = None


class BlockV1(Document, frozen=True):
    """`number` is a heading's level, or a grid's columns of text. A grid's first row is its header."""

    kind: Literal["heading", "paragraph", "command", "note", "warning", "facts", "grid"]
    text: str
    number: Count = 0
    rows: tuple[tuple[str, ...], ...] = ()


class EarlierV1(Document, frozen=True):
    blocks: tuple[BlockV1, ...]
    results: Count


class OutlineV1(Document, frozen=True):
    columns: tuple[str, ...]
    classes: tuple[str, ...]


class ProjectV1(Document, frozen=True):
    holds_data: bool
    files: tuple[FileV1, ...]
    choices: dict[str, Any]
    asked: tuple[AskedV1, ...]
    runs: tuple[RunV1, ...]
    earlier: tuple[EarlierV1, ...]
    explained: tuple[Count, ...]
    statistics: bool
    outline: OutlineV1 | None

    def upgraded(self) -> "ProjectV2":
        changed = {"choices": ChoicesV2.of_version_1(self.choices), "runs": tuple(run.upgraded() for run in self.runs)}
        fields: dict[str, Any] = msgspec.structs.asdict(self) | changed
        return ProjectV2(**fields)


class ProjectV2(ProjectV1, frozen=True):
    choices: ChoicesV2  # type: ignore[assignment]
    runs: tuple[RunV2, ...]  # type: ignore[assignment]

    def upgraded(self) -> "ProjectV3":
        return ProjectV3(*msgspec.structs.astuple(self))


class ProjectV3(ProjectV2, frozen=True):
    """Its choices may hold options that earlier releases do not know."""


def block_document(block: Block) -> BlockV1:
    match block:
        case Heading(text, level):
            return BlockV1("heading", text, level)
        case Paragraph(text, _):
            return BlockV1("paragraph", text)
        case Command(text):
            return BlockV1("command", text)
        case Note():
            return BlockV1("warning" if block.warning else "note", block.text)
        case Facts(rows, _, title):
            return BlockV1("facts", title, rows=tuple(rows))
    assert isinstance(block, Grid), "charts are not kept"
    return BlockV1("grid", block.title, block.text_columns, tuple(map(tuple, (block.header, *block.rows))))


def block_from(saved: BlockV1) -> Block:
    widths = set(map(len, saved.rows))
    match saved.kind:
        case "heading":
            require(1 <= saved.number <= 3, tr("a heading has no such level"))
            return Heading(saved.text, saved.number)
        case "paragraph":
            return Paragraph(saved.text)
        case "command":
            return Command(saved.text)
        case "facts":
            require(widths == {2}, tr("a list of facts is uneven"))
            return Facts([(name, value) for name, value in saved.rows], title=saved.text)
        case "grid":
            require(len(widths) == 1 and min(widths), tr("a table is uneven"))
            return Grid(saved.text, saved.rows[0], saved.rows[1:], saved.number)
    return Note(saved.text, warning=saved.kind == "warning")
