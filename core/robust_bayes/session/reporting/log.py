"""The log of a run: its files, settings and statistics, and every result with the command that repeats it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from ...choices import Choices
from ...commands.repeat import repeat_command
from ...declaring import Options, changed
from ...errors import RocError
from ...messages import tr
from ...phrases import capitalized
from ...plots.output import png_of
from ...progress import Progress, silent
from ...reports import (
    Block,
    Chart,
    Command,
    Facts,
    Heading,
    Paragraph,
    as_html,
    as_text,
    as_word,
    layout_text,
    references_in,
    section,
)
from ...storage import write_bytes
from ...tables import Table
from ...version import __version__
from ..analyses import for_a_report
from ..questions import caught_up
from ..result import Superseded
from ..runs import runs_report, value_text
from ..state import Session
from .methods import flow_of_cases, learning_methods, validation_methods
from .result_blocks import description_of, final_verdict, paragraph_of, result_blocks, result_title, statistics_report

_MOST_EARLIER = 100
_OTHER_FORMATS = {"doc", "odt", "pdf", "png", "roc", "rocp", "rtf", "xls", "xlsx"}


def _files(checksums: Mapping[Path, str], table: Table | None = None) -> list[Block]:
    facts = [fact for path, digest in checksums.items() for fact in ((tr("File"), path.name), ("SHA-256", digest))]
    if table:
        facts.append((tr("Read as"), layout_text(table)))
    return [Facts(facts)] if facts else []


def _option_facts(choices: Choices) -> list[Block]:
    groups = [choices, *(each for each in vars(choices).values() if isinstance(each, Options))]
    plain = ((option, value) for group in groups for option, value in changed(group) if not option.keys)
    facts = {(capitalized(option.title()), value_text(value) or tr("none")): None for option, value in plain}
    return [Heading(tr("Options that were set"), 3), Facts(list(facts))] if facts else []


def _title(session: Session) -> str:
    return tr("RoC log of {name}", name=session.choices.source.name)


def log_blocks(session: Session) -> list[Block]:
    """The log's blocks, ordered like a paper."""
    assert session.learning is not None
    described = description_of(session)
    summary = paragraph_of(final_verdict(session))
    positive = session.latest_rule.positive
    effects = described.effects(positive)
    in_full = described.in_full(positive)
    model = [*session.learning.report(), *effects]
    written = Paragraph(
        tr("Written {date} by RoC {version}.", date=f"{datetime.now():%Y-%m-%d %H:%M}", version=__version__)
    )
    blocks: list[Block] = [Heading(_title(session), 1), written, *section(tr("Summary"), summary)]
    blocks += section(tr("Methods"), [*learning_methods(session), *validation_methods(session)])
    blocks += section(tr("The cases and their gaps"), [*flow_of_cases(session), *statistics_report(session)])
    blocks += section(tr("The model"), model)
    blocks += section(tr("Associations"), session.associations.report() if session.associations else [])
    blocks += _results(session)
    blocks += section(tr("Stability"), session.stability.report() if session.stability else [])
    blocks += section(tr("The runs that were tried"), runs_report(session.runs) if len(session.runs) > 1 else [])
    blocks += references_in(blocks)
    blocks += section(tr("The model in full"), in_full if as_text(in_full) != as_text(effects) else [])
    blocks += _settings(session)
    blocks += _commands(session)
    for number, earlier in enumerate(session.superseded, 1):
        title = tr("Earlier in this run, with other settings ({number})", number=number)
        blocks += [Heading(title, 1), *earlier.blocks]
    return blocks


def keeping_history(before: Session, after: Session) -> Session:
    """Returns `after`, keeping for the log any results that a changed choice dropped, with their settings."""
    superseded = before.superseded
    if before.results and before.model is not after.model:
        blocks = [*learning_methods(before), *_results(before), *_settings(before), *_commands(before)]
        blocks = [block for block in blocks if not isinstance(block, Chart)]
        earlier = (each for each in superseded if as_text(each.blocks) != as_text(blocks))  # as after undo and redo
        superseded = (*earlier, Superseded(blocks, before.inputs, len(before.results)))[-_MOST_EARLIER:]
    return replace(after, superseded=superseded)


def _choices(session: Session) -> Choices:
    """The choices for a repeat command, which spells out its rule and so must ignore a saved one."""
    if session.definition:
        return replace(session.choices, variables=session.definition.options)
    return replace(session.choices, ignore_saved_rule=bool(session.model and session.model.usage))


def _settings(session: Session, with_notes: bool = True) -> list[Block]:
    facts = [*_files(session.checksums, session.table), *description_of(session).settings]
    options = _option_facts(replace(_choices(session), ignore_saved_rule=False))
    notes = section(tr("Notes on the data"), session.notes if with_notes else [], 3)
    return section(tr("Files and settings"), [*facts, *options, *notes])


def _results(session: Session) -> list[Block]:
    blocks: list[Block] = []
    for result in session.results:
        notes = section(tr("Notes on this result"), result.answer.notes, 3)
        blocks += section(result_title(result), [*result_blocks(session, result), *notes])
    return blocks


def _commands(session: Session) -> list[Block]:
    choices = _choices(session)
    blocks = list[Block]()
    for result in session.results:
        command = repeat_command(choices, result.question, result.findings)
        blocks += [Paragraph(f"{result_title(result)}:"), *_files(result.checksums), Command(command)]
    if not session.results and not session.is_loaded:
        blocks.append(Command(repeat_command(choices)))
    return section(tr("To repeat this"), blocks)


def how_to_repeat(session: Session) -> list[Block]:
    """The settings and the commands, for a report. The notes on the data quote single cells, and stay in the log."""
    blocks = [*_settings(session, with_notes=False), *_commands(session)]
    return [Heading(block.text, 3) if isinstance(block, Heading) else block for block in blocks]


def check_log_name(path: Path) -> None:
    if path.suffix.lower().lstrip(".") in _OTHER_FORMATS:
        raise RocError(
            tr(
                "A log or a report is saved as .docx, .html or .txt, not as {suffix}. For a PDF, print one of those.",
                suffix=path.suffix,
            )
        )


def write_log(session: Session, path: Path, progress: Progress = silent) -> None:
    check_log_name(path)
    session = for_a_report(caught_up(session, progress), progress)
    write_blocks(_title(session), log_blocks(session), path, [*session.inputs, *session.checksums], progress)


def write_blocks(title: str, blocks: Sequence[Block], path: Path, inputs: Sequence[Path], progress: Progress) -> None:
    """Writes Word or HTML, with plots, if the name ends in .docx or .html; otherwise text."""
    kind = path.suffix.lower()
    if kind == ".docx":
        content = as_word(title, blocks, partial(png_of, for_print=True), progress)
    elif kind in (".html", ".htm"):
        content = as_html(title, blocks, png_of, progress).encode(errors="replace")
    else:
        content = as_text(blocks).encode(errors="replace")
    write_bytes(path, content, inputs)
