"""The save commands: each asks for a name, writes on the worker, and reports the outcome."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Action, Note, RocError
from robust_bayes.handouts import for_readers, score_card
from robust_bayes.messages import Later, tr
from robust_bayes.models.families import save_model as write_model
from robust_bayes.plots.output import save_chart
from robust_bayes.progress import Progress
from robust_bayes.reports import Block, Chart
from robust_bayes.session import (
    Project,
    Session,
    about,
    disclosure_of,
    external_trials,
    is_quick_to_validate,
    recalibrated_model,
    with_usage,
    write_calculator,
    write_log,
    write_report,
    write_score_card,
    write_workbook,
)
from robust_bayes.session import save_project as write_project
from robust_bayes.storage import Sheet, write_sheet

from .printing import write_pdf
from .saved import work_in
from .widgets import dialogs
from .workspace import Workspace

_SHEET_FILES = (Later("CSV file (*.csv)"), Later("Excel workbook (*.xlsx)"))
_PLOT_FILES = (Later("PNG image (*.png)"), Later("SVG drawing (*.svg)"), Later("PDF document (*.pdf)"))
_CARD_FILES = (Later("Word document (*.docx)"), Later("PDF document (*.pdf)"))
_HOLDING = Later("Project, with a copy of the data (*.rocp)")
_LINKING = Later("Project that links to the data (*.rocp)")
_REPORT_FILES = (Later("Word document (*.docx)"), Later("Web page (*.html)"))
_LOG_FILES = (Later("Text log (*.txt)"), *_REPORT_FILES)
# By the words that end a new file's name.
_SAVED_THINGS = {
    "classifier": Later("the classifier"),
    "recalibrated classifier": Later("the recalibrated classifier"),
    "updated classifier": Later("the updated classifier"),
    "detector": Later("the detector"),
    "calculator": Later("the calculator"),
    "workbook": Later("the workbook"),
    "log": Later("the log"),
    "report": Later("the report"),
    "plot": Later("the plot"),
    "predictions": Later("the predictions"),
    "completed data": Later("the completed data"),
}


def save_as(
    parent: QWidget,
    workspace: Workspace,
    what: str,
    kinds: tuple[Later, ...],
    write: Callable[[Path, Progress], None],
    then: Callable[[Path], None] = lambda _: None,
    named_after: Path | None = None,
    warnings: Sequence[Note] = (),
) -> None:
    stem = (named_after or workspace.current.choices.source).name.split(".")[0]
    thing = _SAVED_THINGS[what]()

    def chosen(path: Path) -> None:
        def on_done(_: None) -> None:
            if warnings:
                workspace.notes = tuple(replace(note, warning=True) for note in warnings)
            workspace.announce(tr("Saved {thing} as {path}", thing=thing, path=path))
            then(path)

        workspace.start(lambda progress: write(path, progress), on_done, is_saving=True)

    name = f"{stem}-{what.replace(' ', '-')}"
    dialogs.choose_file(parent, workspace.settings, tr("Save {thing}", thing=thing), kinds, chosen, save_as=name)


def confirm_loss(parent: QWidget, workspace: Workspace, go_on: Callable[[], None], is_quitting: bool = False) -> None:
    """Call `go_on` once the work is saved or discarded, but not after a cancelled or failed save."""
    if workspace.is_saving:
        dialogs.ask_to_save(parent, [*workspace.unsaved, tr("the file being written")], is_quitting, None, go_on)
    elif workspace.unsaved:
        dialogs.ask_to_save(parent, workspace.unsaved, is_quitting, lambda: _save_all(parent, workspace, go_on), go_on)
    else:
        go_on()


def _save_all(parent: QWidget, workspace: Workspace, then: Callable[[], None]) -> None:
    """Save a project, or just the classifier if only a loaded one's rule has changed."""
    if workspace.current.is_loaded and workspace.saved.has_log and not workspace.saved.project:
        save_model(parent, workspace, then)
    else:
        save_project(parent, workspace, then=then)


def save_project(
    parent: QWidget, workspace: Workspace, is_anew: bool = False, then: Callable[[], None] = lambda: None
) -> None:
    """Ask for a name only if the project has none, or `is_anew`."""
    saved = workspace.saved
    kinds = [_HOLDING, _LINKING] if saved.holds_data else [_LINKING, _HOLDING]

    def write(path: Path, may_replace: bool = False) -> None:
        project = Project(workspace.current, kinds[0] == _HOLDING, stamp=saved.stamp)

        def work(progress: Progress) -> Project | str:
            try:
                return write_project(project, path, progress, may_replace)
            except RocError as error:
                if error.remedy and error.remedy.action == Action.REPLACE_PROJECT:
                    return str(error)
                raise

        def on_done(written: Project | str) -> None:
            if isinstance(written, str):
                workspace.resume()
                elsewhere = partial(save_project, parent, workspace, True, then)
                dialogs.ask_to_replace(parent, written, elsewhere, partial(write, path, True))
                return
            saved.stamp = written.stamp
            saved.project, saved.holds_data, saved.work = path, written.holds_data, work_in(written.session)
            workspace.settings.add_recent(path)
            workspace.notes = written.notes
            message = tr("Saved {name}, which links to the data.", name=path.name)
            if written.holds_data:
                message = tr("Saved {name}, which holds a copy of the data.", name=path.name)
            workspace.show(written.session, message=message)
            then()

        workspace.start(work, on_done, is_saving=True)

    if saved.project and not is_anew:
        write(saved.project)
        return
    name = (saved.project or workspace.current.choices.source).name.split(".")[0]
    dialog = dialogs.choose_file(parent, workspace.settings, tr("Save the project"), kinds, write, save_as=name)
    dialog.filterSelected.connect(
        lambda kind: kinds.insert(0, _HOLDING if kind == dialogs.name_filter(_HOLDING) else _LINKING)
    )


def _model_to_hand_out(session: Session, is_recalibrated: bool, progress: Progress) -> Any:
    """The model with its rule, and its performance under that rule."""
    if is_recalibrated:
        return recalibrated_model(session)
    return with_usage(session, session.applicable_rule(), is_quick_to_validate(session), progress)


def save_model(
    parent: QWidget, workspace: Workspace, then: Callable[[], None] = lambda: None, is_recalibrated: bool = False
) -> None:
    session = workspace.current
    if session.model is None:
        return

    def write(path: Path, progress: Progress) -> None:
        write_model(_model_to_hand_out(session, is_recalibrated, progress), path, session.inputs)

    def remember(_: Path) -> None:
        workspace.saved.note_model(session)
        workspace.changed.emit()
        then()

    what = "recalibrated classifier" if is_recalibrated else session.model.kind
    save_as(parent, workspace, what, dialogs.MODEL_FILES, write, remember, warnings=disclosure_of(session.model))


def save_calculator(parent: QWidget, workspace: Workspace, is_recalibrated: bool, language: str) -> None:
    session = workspace.current

    def write(path: Path, progress: Progress) -> None:
        model = _model_to_hand_out(session, is_recalibrated, progress)
        write_calculator(model, path, session.inputs, external_trials(session), language)

    save_as(parent, workspace, "calculator", _REPORT_FILES[1:], write)


def save_workbook(parent: QWidget, workspace: Workspace, is_recalibrated: bool) -> None:
    session = workspace.current

    def write(path: Path, progress: Progress) -> None:
        model = _model_to_hand_out(session, is_recalibrated, progress)
        write_workbook(model, path, session.inputs, external_trials(session))

    save_as(parent, workspace, "workbook", _SHEET_FILES[1:], write)


def save_score_card(parent: QWidget, workspace: Workspace, is_recalibrated: bool, language: str) -> None:
    session = workspace.current

    def chosen(path: Path) -> None:
        def model(progress: Progress) -> Any:
            return _model_to_hand_out(session, is_recalibrated, progress)

        def blocks(progress: Progress) -> list[Block]:
            classifier = model(progress)
            return for_readers(language, lambda: score_card(about(classifier, trials)))

        trials, message = external_trials(session), tr("Saved the score card as {path}", path=path)
        if path.suffix.lower() == ".pdf":
            write_pdf(workspace, blocks, path, message)
            return
        workspace.start(
            lambda progress: write_score_card(model(progress), path, session.inputs, trials, language),
            lambda _: workspace.announce(message),
            is_saving=True,
        )

    name = f"{session.choices.source.name.split('.')[0]}-score-card"
    dialogs.choose_file(parent, workspace.settings, tr("Save the score card"), _CARD_FILES, chosen, save_as=name)


def _note_results_kept(workspace: Workspace, _: Path) -> None:
    workspace.saved.has_log = True
    workspace.changed.emit()


def save_log(parent: QWidget, workspace: Workspace) -> None:
    write = partial(write_log, workspace.current)
    save_as(parent, workspace, "log", _LOG_FILES, write, partial(_note_results_kept, workspace))


def save_report(
    parent: QWidget, workspace: Workspace, external: Sequence[str], supplements: Sequence[str], with_ratios: bool
) -> None:
    session = workspace.current
    session = replace(session, choices=replace(session.choices, associations=with_ratios))
    session = session if with_ratios else replace(session, associations=None)

    def write(path: Path, progress: Progress) -> None:
        write_report(session, path, session.applicable_rule(), external, supplements, progress)

    save_as(parent, workspace, "report", _REPORT_FILES, write, partial(_note_results_kept, workspace))


def save_sheet(
    parent: QWidget, workspace: Workspace, what: str, sheet: Callable[[], Sheet], named_after: Path | None = None
) -> None:
    inputs = [*workspace.current.inputs, *workspace.current.checksums]

    def write(path: Path, progress: Progress) -> None:
        write_sheet(sheet(), path, inputs, progress)

    save_as(parent, workspace, what, _SHEET_FILES, write, named_after=named_after)


def save_plot(parent: QWidget, workspace: Workspace, chart: Chart) -> None:
    inputs = tuple(workspace.current.inputs)
    save_as(parent, workspace, "plot", _PLOT_FILES, lambda path, _: save_chart(chart, path, inputs))
