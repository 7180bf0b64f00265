"""What each command does."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from robust_bayes.answers import Json
from robust_bayes.choices import Choices
from robust_bayes.errors import Note, RocError
from robust_bayes.models.families import ALL_FOLLOW_UPS, family_of, load_model, save_model
from robust_bayes.reports import Block, Heading, as_text, description, description_figures
from robust_bayes.session import Session, ask, description_of, figures_of, follow_up, result_blocks, result_title
from robust_bayes.tables import File

from .arguments import Arguments
from .files import check_outputs, write_files
from .terminal import Terminal, hint


def run(arguments: Arguments, terminal: Terminal) -> None:
    check_outputs(arguments)
    if arguments["workers"] is not None and arguments["workers"] < 1:
        raise RocError("--workers must be at least 1.")
    command = {"describe": _describe, "update": _update}.get(arguments["command"], _learn_and_ask)
    blocks, figures, notes = command(arguments, terminal)
    for note in notes:
        terminal.note(note)
    terminal.clear()
    remarks = {"notes": [note.text for note in notes], "warnings": [note.text for note in notes if note.warning]}
    terminal.answer(
        json.dumps(figures | remarks, allow_nan=False) + "\n" if arguments["json"] else as_text(blocks, hint)
    )


class _Output(NamedTuple):
    blocks: Sequence[Block]
    figures: Json
    notes: Sequence[Note]


def _open_data(arguments: Arguments, terminal: Terminal) -> Session:
    start = Choices(paths=tuple(arguments["data"]), reading=arguments.reading)
    session = Session(start, logged=bool(arguments["log"])).read(terminal)
    assert session.table is not None
    return session.choosing(arguments.choices(session.table, start))


def _describe(arguments: Arguments, terminal: Terminal) -> _Output:
    definition = _open_data(arguments, terminal).defined(terminal).definition
    assert definition is not None
    return _Output(description(definition), description_figures(definition), definition.notes)


def _update(arguments: Arguments, terminal: Terminal) -> _Output:
    model = load_model(File.at(Path(arguments["model"])))
    family, notes = family_of(model), []
    for done, path in enumerate(arguments["data"]):
        table = model.schema.read(path, arguments.reading, terminal)
        model = family.update(model, table, arguments["reset"] and not done, arguments["drop_unlabelled"], terminal)
        notes += model.notes
        del table  # only one file is in memory at a time
    described = family.describe(model)
    save_model(model, Path(arguments["output"]))
    return _Output(
        described.statistics,
        {"cases": described.figures["training"]["cases"]} | described.figures,
        list(dict.fromkeys(notes)),
    )


def _learn_and_ask(arguments: Arguments, terminal: Terminal) -> _Output:
    if arguments["command"] == "predict":
        group, time = ((arguments[name] or [None])[-1] for name in ("group", "time"))
        session = Session(Choices(model_path=arguments["model"], group=group, time=time), logged=bool(arguments["log"]))
    else:
        session = _open_data(arguments, terminal).ready(terminal)
        if arguments["output"] and session.training:
            session.family.check_saveable(session.training, session.choices)
    session = _asked(session.learned(terminal), arguments, terminal)
    explained = [case - 1 for case in arguments["explain"] or ()]
    for result in session.results if explained else ():
        if not all(0 <= case < len(result.cases or ()) for case in explained):
            raise RocError(f"--explain takes a case's number, from 1 to {len(result.cases or ()):,}.")
    is_reported = arguments["plots"] or not arguments["json"]
    blocks = _report(session, explained, bool(arguments["plots"] or arguments["statistics"])) if is_reported else []
    write_files(arguments, session, blocks, terminal)
    notes = [*session.notes, *(note for result in session.results for note in result.answer.notes)]
    return _Output(
        blocks, figures_of(session, explained, bool(arguments["statistics"])) if arguments["json"] else {}, notes
    )


def _asked(session: Session, arguments: Arguments, terminal: Terminal) -> Session:
    assert session.model is not None
    family, question = session.family, arguments.question(session.model.schema.names)
    if question is None:
        return session
    further = [name for name in ALL_FOLLOW_UPS if arguments[name]]
    if "deciding" not in family.asking_choices and (
        question.deciding.sets_a_rule or question.deciding.pending or further
    ):
        raise RocError(f"Rules, costs and further questions concern a robust classifier, and this is a {family.name}.")
    session = ask(session, question, terminal)
    for name in further:
        session = follow_up(session, session.results[-1], name, terminal)
    return session


def _report(session: Session, explained: Sequence[int], with_cases: bool) -> list[Block]:
    blocks: list[Block] = []
    if session.learning and not session.is_loaded:
        described = description_of(session, with_cases)
        blocks += [
            Heading("Database statistics"),
            *described.statistics,
            *session.learning.report(),
            *described.learned(),
        ]
    for result in session.results:
        blocks += [Heading(result_title(result)), *result_blocks(session, result)]
        for case in explained:
            assert result.cases is not None
            blocks += [Heading(f"Case {case + 1}"), *result.cases.of_case(case).report]
    return blocks
