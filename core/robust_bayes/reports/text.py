"""Blocks as plain text, for a terminal or a log. Charts are left out."""

from collections.abc import Callable, Iterable

from ..errors import Note
from ..messages import tr
from ..phrases import one_line
from .blocks import Block, Command, Facts, Grid, Heading, Paragraph
from .widths import padded, width_of, wrapped

_WIDTH = 100


def note_text(note: Note) -> str:
    text = one_line(note.text)
    return tr("Warning: {text}", text=text) if note.warning else tr("Note: {text}", text=text)


def as_text(blocks: Iterable[Block], hint: Callable[..., str] = lambda *_: "") -> str:
    parts = []
    for block in blocks:
        match block:
            case Heading(text, level):
                parts.append(f"{one_line(text)}\n{('=' if level == 1 else '-') * width_of(text)}")
            case Paragraph(text):
                parts.append(_wrapped(text))
            case Note():
                parts.append(_wrapped(note_text(block) + hint(*block.remedies)))
            case Command(text):
                parts.append(text)
            case Facts(rows):
                width = max(width_of(name) for name, _ in rows) + 1
                parts.append("\n".join(one_line(f"{padded(name + ':', width)} {value}") for name, value in rows))
            case Grid():
                parts.append(_grid(block))
    return "\n\n".join(parts) + "\n"


def _wrapped(text: str) -> str:
    return wrapped(one_line(text), _WIDTH, break_on_hyphens=False, break_long_words=False)


def _grid(grid: Grid) -> str:
    rows = [[one_line(cell) for cell in row] for row in (grid.header, *grid.rows)]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    aligns = ["<" if at < grid.text_columns else ">" for at in range(len(widths))]
    lines = ("  ".join(map(padded, row, widths, aligns)) for row in rows)
    return "\n".join([one_line(grid.title) + ":", *(f"  {line}".rstrip() for line in lines)])
