"""A project as it is saved. docs/file-format.md describes it."""

from typing import Annotated, Any, Literal

import msgspec

from ..errors import Note
from ..limits import MAX_HELD_BYTES
from ..reports import Block, Command, Facts, Grid, Heading, Paragraph
from .choices_document import QuestionV1
from .documents import Count, Document, require

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Place = Annotated[str, msgspec.Meta(min_length=1, max_length=32_767, pattern=r"^[^\x00]*$")]


class HeldV1(Document, frozen=True):
    member: str
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_HELD_BYTES)]


class FileV1(Document, frozen=True):
    """`nearby` is the way to it from the project's folder."""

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


def block_document(block: Block) -> BlockV1:
    match block:
        case Heading(text, level):
            return BlockV1("heading", text, level)
        case Paragraph(text):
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
            require(1 <= saved.number <= 3, "a heading has no such level")
            return Heading(saved.text, saved.number)
        case "paragraph":
            return Paragraph(saved.text)
        case "command":
            return Command(saved.text)
        case "facts":
            require(widths == {2}, "a list of facts is uneven")
            return Facts([(name, value) for name, value in saved.rows], title=saved.text)
        case "grid":
            require(len(widths) == 1 and min(widths), "a table is uneven")
            return Grid(saved.text, saved.rows[0], saved.rows[1:], saved.number)
    return Note(saved.text, warning=saved.kind == "warning")
