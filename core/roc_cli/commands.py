"""What each command does."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from robust_bayes.answers import Json
from robust_bayes.choices import Choices
from robust_bayes.errors import Note, RocError
from robust_bayes.evaluation import Baselines
from robust_bayes.messages import tr
from robust_bayes.models.families import ALL_ANALYSES, load_model, save_model, updatable_family_of
from robust_bayes.models.family import DetectorFamily
from robust_bayes.reports import Block, Heading, Paragraph, as_text, description, description_figures
from robust_bayes.session import (
    Project,
    Reporting,
    Session,
    analyse,
    ask,
    description_of,
    figures_of,
    find_run,
    renamed,
    reopened,
    result_blocks,
    result_title,
    run_of,
    runs_figures,
    runs_report,
    unfair_comparisons,
    with_stability,
    without_runs,
)
from robust_bayes.session.questions import with_associations
from robust_bayes.session.reporting.result_blocks import statistics_report
from robust_bayes.session.saved_model import disclosure_of
from robust_bayes.tables import File

from .arguments import Arguments
from .files import check_outputs, write_files
from .terminal import Terminal, hint


def run(arguments: Arguments, terminal: Terminal) -> None:
    check_outputs(arguments)
    if arguments["workers"] is not None and arguments["workers"] < 1:
        raise RocError(tr("--workers must be at least 1."))
    command = {"describe": _describe, "update": _update, "run": _run}.get(arguments["command"], _learn_and_ask)
    blocks, figures, notes = command(arguments, terminal)
    for note in notes:
        terminal.note(note)
    terminal.clear()
    remarks = {"notes": [note.text for note in notes], "warnings": [note.text for note in notes if note.warning]}
    text = json.dumps(figures | remarks, allow_nan=False) + "\n" if arguments["json"] else as_text(blocks, hint)
    terminal.answer(text)


class _Output(NamedTuple):
    blocks: Sequence[Block]
    figures: Json
    notes: Sequence[Note]


def _open_data(arguments: Arguments, terminal: Terminal) -> Session:
    start = Choices(paths=tuple(arguments["data"]), reading=arguments.reading)
    session = Session(start, logged=arguments.is_logged).read(terminal)
    assert session.table is not None
    return session.choosing(arguments.choices(session.table, start))


def _describe(arguments: Arguments, terminal: Terminal) -> _Output:
    definition = _open_data(arguments, terminal).defined(terminal).definition
    assert definition is not None
    return _Output(description(definition), description_figures(definition), definition.notes)


def _update(arguments: Arguments, terminal: Terminal) -> _Output:
    model = load_model(File.at(Path(arguments["model"])))
    family = updatable_family_of(model)
    notes = []
    for done, path in enumerate(arguments["data"]):
        table = model.schema.read(path, arguments.reading, terminal)
        model = family.update(
            model,
            table,
            arguments.mending(model.schema.names),
            arguments["reset"] and not done,
            arguments["drop_unlabelled"],
            terminal,
        )
        notes += model.notes
        del table  # only one file is in memory at a time
    described = family.describe(model)
    save_model(model, Path(arguments["output"]))
    figures = {"cases": described.figures["training"]["cases"]} | described.figures
    return _Output(described.statistics, figures, [*dict.fromkeys(notes), *disclosure_of(model)])


def _learn_and_ask(arguments: Arguments, terminal: Terminal) -> _Output:
    if arguments.is_of_a_model:
        session = Session(arguments.of_a_model(), logged=arguments.is_logged)
    else:
        session = _open_data(arguments, terminal).ready(terminal)
        if arguments["output"] and session.training and isinstance(session.family, DetectorFamily):
            session.family.check_saveable(session.training, session.choices)
    session = _asked(session.learned(terminal), arguments, terminal)
    project = Project(
        session,
        reporting=Reporting(statistics=any(arguments[flag] for flag in ("statistics", "table", "table_by", "table_p"))),
    )
    return _write_outputs(arguments, project, terminal)


def _run(arguments: Arguments, terminal: Terminal) -> _Output:
    project = reopened(Path(arguments["project"]), arguments["data"], arguments["run"], terminal)
    deleted = [find_run(project.session, name) for name in arguments["delete_run"] or ()]
    project = replace(project, session=without_runs(project.session, deleted))
    return _write_outputs(arguments, project, terminal)


def _write_outputs(arguments: Arguments, project: Project, terminal: Terminal) -> _Output:
    """Write the files, and return what is to be printed."""
    session = _labelled(project.session, arguments)
    (explained, statistics) = project.reporting
    explained = [case - 1 for case in arguments["explain"] or ()] or explained
    cases = len(session.results[-1].cases or ()) if session.results else 0
    if not all(0 <= case < cases for case in explained):
        raise RocError(tr("--explain takes a case's number, from 1 to {cases:,}.", cases=cases))
    is_reported = arguments["plots"] or not arguments["json"]
    blocks = _report(session, explained, bool(arguments["plots"] or statistics)) if is_reported else []
    figures = figures_of(session, explained, statistics) if arguments["json"] else {}
    if arguments["runs"]:
        blocks += [Heading(tr("Runs")), *runs_report(session.runs)]
        figures["runs"] = runs_figures(session.runs)
    holds_data = project.holds_data and not arguments["link_data"]
    to_save = Project(session, holds_data, Reporting(explained, statistics), stamp=project.stamp)
    write_files(arguments, to_save, blocks, terminal)
    if arguments["save_project"] and holds_data:
        terminal.note(
            Note(tr("The project holds a copy of the data. Guard it as you would the data, or add --link-data."))
        )
    notes = [*project.notes, *session.notes, *(note for result in session.results for note in result.answer.notes)]
    notes += session.associations.notes if session.associations else ()
    notes += unfair_comparisons(session.runs) if arguments["runs"] and arguments["json"] else ()
    notes += disclosure_of(session.model) if arguments["output"] else []
    saves_a_new_model = arguments["command"] == "learn" and arguments["output"]
    if saves_a_new_model and arguments["positive"] and not arguments["save_rule"]:
        notes.append(Note(tr("Without --save-rule, the saved model does not keep its class of interest.")))
    return _Output(blocks, figures, notes)


def _labelled(session: Session, arguments: Arguments) -> Session:
    if arguments["note"]:
        session = session.choose(note=arguments["note"][-1])
    if arguments["name_run"] is None:
        return session
    if not (session.results and (run := run_of(session, session.results[-1]))):
        raise RocError(tr("--name-run needs a validation: a cross-validation, or a test file with the class column."))
    return renamed(session, run, arguments["name_run"])


def _asked(session: Session, arguments: Arguments, terminal: Terminal) -> Session:
    assert session.model is not None
    question = arguments.question(session.model.schema.names, session.model.usage, session.model.schema.classes)
    if arguments["stability"]:
        session = with_stability(session.choose(deciding=arguments.deciding), arguments["workers"], terminal)
    if arguments["associations"]:
        session = with_associations(session.choose(deciding=arguments.deciding), terminal)
    if question is None:
        needs_the_rule = arguments.keeps_the_rule or arguments["report"]
        return session.choose(deciding=arguments.deciding) if needs_the_rule and not session.is_loaded else session
    further = [
        name
        for name in ALL_ANALYSES
        if arguments[name] or (name, arguments["command"]) == ("recalibration", "recalibrate")
    ]
    if arguments["slope"] and "recalibration" not in further:
        raise RocError(tr("--slope needs --recalibration, or 'roc recalibrate'."))
    if not session.classifies and (question.deciding.sets_a_rule or question.deciding.pending or further):
        raise RocError(tr("Rules, costs and further questions concern a robust classifier, and this is a detector."))
    session = ask(session.choosing(session.choices.asking(question)), question, terminal)
    for name in further:
        session = analyse(session, session.results[-1], name, terminal)
    return session


def _report(session: Session, explained: Sequence[int], with_cases: bool) -> list[Block]:
    blocks: list[Block] = []
    if session.learning and not session.is_loaded:
        described = description_of(session)
        blocks += [
            Heading(tr("Database statistics")),
            *(statistics_report(session) if with_cases else described.statistics),
        ]
        blocks += [*session.learning.report(), *described.learned()]
    elif session.model and session.model.usage:
        blocks += [Heading(tr("Saved with the classifier")), *session.model.usage.report()]
    if session.model and session.is_loaded:
        blocks += map(Paragraph, session.family.describe(session.model).adaptations)
    if session.associations:
        blocks += [
            Heading(tr("Associations")),
            *(each for each in session.associations.report() if not isinstance(each, Note)),
        ]
    if session.stability:
        blocks += [Heading(tr("Stability")), *session.stability.report()]
    for result in session.results:
        blocks += [Heading(result_title(result)), *result_blocks(session, result)]
        if isinstance(baselines := result.findings.get("baselines"), Baselines):
            blocks.append(baselines.methods)
    for case in explained:
        cases = session.results[-1].cases
        assert cases is not None
        blocks += [Heading(tr("Case {number}", number=case + 1)), *cases.of_case(case).report]
    return blocks
