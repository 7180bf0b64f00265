"""The files that a command writes: the model, answers, completed data, the log and plots."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from robust_bayes.answers import answers_sheet
from robust_bayes.errors import RocError
from robust_bayes.handouts import score_card
from robust_bayes.handouts.open_model import open_model
from robust_bayes.messages import tr
from robust_bayes.models.families import save_model
from robust_bayes.options import DecisionOptions, Wording
from robust_bayes.phrases import listed
from robust_bayes.plots.output import save_chart
from robust_bayes.reports import Block, Chart
from robust_bayes.session import (
    CALCULATOR_SUFFIXES,
    CARD_SUFFIXES,
    USUAL_SUPPLEMENTS,
    Project,
    Session,
    about,
    check_handout_name,
    check_log_name,
    check_nothing_is_lost,
    check_project_name,
    external_trials,
    recalibrated_model,
    recalibration_of,
    save_project,
    with_usage,
    write_calculator,
    write_log,
    write_report,
    write_score_card,
)
from robust_bayes.session.reporting.handout_files import WORKBOOK_SUFFIXES, write_workbook
from robust_bayes.storage import check_destination, check_folder, check_sheet_name, is_stream, real_path, write_sheet

from .arguments import Arguments
from .terminal import Terminal

_NEEDS = {
    "save_rule": ["output"],
    "note": ["save_rule", "save_project", "calculator", "score_card", "workbook"],
    "external": ["report"],
    "supplement": ["report"],
    "link_data": ["save_project"],
    "replace_project": ["save_project"],
    "name_run": ["save_project"],
    "delete_run": ["save_project"],
}
_HANDOUTS = {"calculator": CALCULATOR_SUFFIXES, "score_card": CARD_SUFFIXES, "workbook": WORKBOOK_SUFFIXES}


def check_outputs(arguments: Arguments) -> None:
    """Refuse, before any long work, what could not be written or would destroy another file."""
    for flag, path in arguments.outputs.items():
        project = [Path(arguments["project"])] if arguments["project"] and flag != "save_project" else []
        check_destination(path, [*arguments.inputs, *project])
        if flag in ("predictions", "completed"):
            check_sheet_name(path)
        elif flag in _HANDOUTS:
            check_handout_name(path, _HANDOUTS[flag])
        elif flag in ("log", "report"):
            check_log_name(path)
        elif flag == "save_project":
            check_project_name(path)
    for flag, needed in _NEEDS.items():
        if arguments[flag] and not any(map(arguments.__getitem__, needed)):
            name, *others = (f"--{each.replace('_', '-')}" for each in (flag, *needed))
            raise RocError(tr("{flag} needs {other_flags}.", flag=name, other_flags=listed(others, conjunction="or")))
    if arguments["plots"]:
        check_folder(Path(arguments["plots"]))
    for first, second in combinations(arguments.outputs.values(), 2):
        if real_path(first) == real_path(second) and not is_stream(first):
            raise RocError(tr("Two outputs would both be written to {path}. Give each a name of its own.", path=first))


def _with_its_rule(arguments: Arguments, session: Session) -> tuple[Session, DecisionOptions]:
    if arguments["command"] == "export":
        session = session.with_saved_rule().choose(**({"note": session.choices.note} if session.choices.note else {}))
    session = session.choose(wording=arguments.wording(session.choices.wording))
    return session, session.applicable_rule() if arguments["project"] else session.choices.deciding


def _models(arguments: Arguments, session: Session, deciding: DecisionOptions, terminal: Terminal) -> tuple[Any, Any]:
    """The model to save, and the one for a calculator or a card, which always has its rule."""
    if (arguments["command"] == "recalibrate" or arguments["hold_out"]) and recalibration_of(session):
        model = recalibrated_model(session)
        return model, model
    with_rule = with_usage(session, deciding, True, terminal) if arguments.keeps_the_rule else None
    return with_rule if with_rule and arguments["save_rule"] else session.model_in_use, with_rule


def write_files(arguments: Arguments, project: Project, blocks: list[Block], terminal: Terminal) -> None:
    """Write every output, even if one is a pipe that closes."""
    session = project.session
    assert session.learning is not None
    learning, inputs = session.learning, [*session.inputs, *session.checksums]
    if arguments["predictions"] and not (session.results and session.results[-1].cases):
        raise RocError(tr("--predictions needs cases that were classified, and the project has none."))
    if arguments["save_project"] and not arguments["replace_project"]:  # before any other output is written
        check_nothing_is_lost(project, Path(arguments["save_project"]))
    session, deciding = _with_its_rule(arguments, session)
    project = replace(project, session=project.session.choose(wording=session.choices.wording))
    model, with_rule = _models(arguments, session, deciding, terminal)
    if arguments["score_card"]:
        score_card(about(with_rule))  # refuses another kind of classifier, before any output is written
    if arguments["calculator"] or arguments["workbook"]:
        open_model(about(with_rule))
    if with_rule and arguments.wording(Wording()) != Wording():
        about(with_rule).check_wording()
    for note in about(with_rule).raw_codes() if arguments["calculator"] else ():
        terminal.note(note)
    for flag, path in arguments.outputs.items():
        trials = external_trials(session) if session.classifies else ()
        with suppress(BrokenPipeError):
            if flag == "output":
                save_model(model, path, session.inputs if arguments["command"] == "recalibrate" else inputs)
            elif flag == "save_project":
                for note in save_project(project, path, terminal, arguments["replace_project"]).notes:
                    terminal.note(note)
            elif flag == "workbook":
                write_workbook(with_rule, path, inputs, trials)
            elif flag in _HANDOUTS:
                write = write_calculator if flag == "calculator" else write_score_card
                write(with_rule, path, inputs, trials, arguments["language"])
            elif flag == "report":
                parts = set(arguments["supplement"] or USUAL_SUPPLEMENTS) - {"none"}
                rule = session.results[-1].question.deciding if session.results else deciding
                write_report(session, path, rule, arguments["external"] or None, parts, terminal)
            elif flag == "log":
                write_log(session, path, terminal)
            elif flag == "predictions" and (cases := session.results[-1].cases):
                write_sheet(answers_sheet(cases), path, inputs, terminal)
            elif flag == "completed" and (sheet := learning.completed()):
                write_sheet(sheet, path, inputs, terminal)
    if arguments["plots"]:
        charts = [block for block in blocks if isinstance(block, Chart)] + learning.diagnostics()
        _save_plots(charts, Path(arguments["plots"]), arguments["plot_format"])


def _save_plots(charts: Sequence[Chart], folder: Path, extension: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RocError(tr("Cannot make the folder {folder}: {cause}.", folder=folder, cause=error.strerror)) from None
    for number, chart in enumerate(charts, 1):
        words = "-".join(re.findall(r"\w+", chart.title.lower()))[:50]
        save_chart(chart, folder / f"{number:02}-{words}.{extension}")
