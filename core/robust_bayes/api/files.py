"""Saved models and projects, and the documents that are written from them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import Note, RocError
from ..evaluation import (
    Predictions,
    Validation,
)
from ..messages import tr
from ..models.classifier.model import Classifier
from ..models.families import load_model, save_model
from ..models.one_class.comparison import Comparison
from ..models.one_class.detections import Detections
from ..models.one_class.detector import Detector
from ..session import (
    USUAL_SUPPLEMENTS,
    reopened,
    runs_figures,
    with_usage,
    write_calculator,
    write_log,
    write_report,
    write_score_card,
)
from ..session.reporting.handout_files import write_workbook
from ..tables import File
from .starting import PathLike


class ProjectResult(NamedTuple):
    """`answers` has one for each question that the project holds, and `runs` is as in the command's JSON."""

    model: Classifier | Detector
    answers: tuple[Predictions | Detections | Validation | Comparison, ...]
    runs: list[dict[str, Any]]
    notes: tuple[Note, ...]


def run_project(path: PathLike, *, data: PathLike | None = None, run: str | int | None = None) -> ProjectResult:
    """Work a `.rocp` file's results out again.

    Args:
        path: The project.
        data: Another file to put through the project's choices.
        run: The name or number of a run whose choices to use.
    """
    project = reopened(Path(path), [] if data is None else [os.fspath(data)], None if run is None else str(run))
    session = project.session
    model: Any = session.model if session.is_loaded else with_usage(session, session.applicable_rule(), False)
    answers: Any = tuple(result.answer for result in session.results)
    return ProjectResult(model, answers, runs_figures(session.runs), (*project.notes, *session.notes))


def save_report(
    project: PathLike,
    path: PathLike,
    *,
    external: Sequence[PathLike] | None = None,
    supplement: Sequence[str] = USUAL_SUPPLEMENTS,
) -> None:
    """Write a project's report.

    Args:
        project: A `.rocp` file.
        path: The file to write: `.docx`, `.html`, or else text.
        external: The files to validate on; by default the project's latest.
        supplement: The parts of the report's supplement.
    """
    if isinstance(external, str | os.PathLike) or isinstance(supplement, str):
        raise RocError(tr("Give external and supplement as lists."))
    session = reopened(Path(project), [], None).session
    files = None if external is None else [os.fspath(file) for file in external]
    write_report(session, Path(path), session.applicable_rule(), files, supplement)


def save_log(project: PathLike, path: PathLike) -> None:
    """Write all that a project has done, with its settings and the commands that repeat it.

    Args:
        project: A `.rocp` file.
        path: The file to write: `.docx`, `.html`, or else text.
    """
    write_log(reopened(Path(project), [], None).session, Path(path))


def save(model: Classifier | Detector, path: PathLike) -> None:
    """Write a `.roc` file. If that fails, an earlier file of the same name stays whole.

    Guard it as you would the data, unless it is a flexible classifier or a points score that is not updatable.

    Args:
        model: A classifier or a detector.
        path: The file to write.
    """
    save_model(model, Path(path))


def save_calculator(classifier: Classifier, path: PathLike, *, language: str | None = None) -> None:
    """Write one HTML file that works the classifier out offline, by the rule and with the validation that it keeps.

    Args:
        classifier: What `learn` or `load` gave.
        path: The file to write.
        language: Its readers': "en", "es", "zh", "pt", "fr" or "de". By default, the program's.
    """
    write_calculator(classifier, Path(path), language=language)


def save_score_card(classifier: Classifier, path: PathLike, *, language: str | None = None) -> None:
    """Write a points score's card, for Word or as a web page.

    Args:
        classifier: What `learn` or `load` gave.
        path: The file to write.
        language: Its readers': "en", "es", "zh", "pt", "fr" or "de". By default, the program's.
    """
    write_score_card(classifier, Path(path), language=language)


def save_workbook(classifier: Classifier, path: PathLike) -> None:
    """Write an Excel workbook that works the classifier out in plain formulas.

    Args:
        classifier: What `learn` or `load` gave.
        path: The `.xlsx` file to write.
    """
    write_workbook(classifier, Path(path))


def load(path: PathLike) -> Classifier | Detector:
    """Read a `.roc` file, which is checked first and holds nothing that can run.

    Args:
        path: The file to read.
    """
    model: Classifier | Detector = load_model(File.at(Path(path)))
    return model
