"""The few dialogs. None blocks: each calls back when it is answered."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QMessageBox, QWidget

from robust_bayes import __version__
from robust_bayes.errors import Remedy, RocError
from robust_bayes.messages import Later, tr
from robust_bayes.phrases import listed
from roc_resources import licences_text

from ..settings import Settings
from .controls import label
from .layouts import column
from .notices import Notices

DATA_FILES = (
    Later(
        "Tables (*.csv *.tsv *.txt *.dat *.tab *.gz *.xlsx *.xlsm *.xls *.ods *.arff *.data *.test *.sav *.zsav *.dta "
        "*.sas7bdat *.xpt *.parquet *.rocp *.roc)"
    ),
    Later("All files (*)"),
)
MODEL_FILES = (Later("Saved classifiers (*.roc)"),)
SAVED_FILES = (Later("Projects and saved classifiers (*.rocp *.roc)"), Later("All files (*)"))
_Answer = tuple[str, Callable[[], None]]  # a button's text, and what it does


def name_filter(kind: Later) -> str:
    """The kind's translated name with its English patterns, which a translation therefore cannot break."""
    name = re.sub(r"[(\N{FULLWIDTH LEFT PARENTHESIS}]\s*\*.*", "", kind()).strip()
    return f"{name} {kind.english[kind.english.rindex('(') :]}"


def choose_file(
    parent: QWidget,
    settings: Settings,
    title: str,
    kinds: Sequence[Later],
    chosen: Callable[[Path], None],
    save_as: str = "",
) -> QFileDialog:
    key = "save folder" if save_as else "open folder"
    folder = settings.recall(key, str) or settings.recall("open folder", str) or str(Path.home())
    dialog = QFileDialog(parent.window(), title, folder)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters([name_filter(kind) for kind in kinds])

    def follow_kind(kind: str) -> None:
        dialog.setDefaultSuffix(re.findall(r"\*\.(\w+)", kind)[0])

    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(follow_kind)
        follow_kind(kinds[0].english)
        dialog.selectFile(f"{save_as}.{dialog.defaultSuffix()}")
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)

    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        settings.remember(key, str(path.parent))
        chosen(path)

    dialog.accepted.connect(accept)
    dialog.open()
    return dialog


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent.window())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def ask_to_save(
    parent: QWidget,
    unsaved: Sequence[str],
    is_quitting: bool,
    save: Callable[[], None] | None,
    discard: Callable[[], None],
) -> None:
    warning = Later("Quit now, and you lose {unsaved}.") if is_quitting else Later("Go on now, and you lose {unsaved}.")
    text = warning(unsaved=listed(unsaved))
    box = message_box(parent, tr("Unsaved work"), text)
    _ask_before_loss(box, (tr("Save…"), save) if save else None, (tr("Discard"), discard))


def ask_to_replace(parent: QWidget, loss: str, save_elsewhere: Callable[[], None], replace: Callable[[], None]) -> None:
    box = message_box(parent, tr("The project holds other work"), loss)
    _ask_before_loss(box, (tr("Save under another name…"), save_elsewhere), (tr("Replace it"), replace))


def _ask_before_loss(box: QMessageBox, safe: _Answer | None, destructive: _Answer) -> None:
    box.setIcon(QMessageBox.Icon.Warning)
    answers = {box.addButton(destructive[0], QMessageBox.ButtonRole.DestructiveRole): destructive[1]}
    default = box.addButton(tr("Keep working"), QMessageBox.ButtonRole.RejectRole)
    if safe:
        default = box.addButton(safe[0], QMessageBox.ButtonRole.AcceptRole)
        answers[default] = safe[1]
    box.setDefaultButton(default)

    def act_on_answer(_: int) -> None:
        for button, act in answers.items():
            if button is box.clickedButton():
                act()

    box.finished.connect(act_on_answer)
    box.open()


def about(parent: QWidget) -> None:
    paragraphs = (
        f"RoC {__version__}",
        tr("Classification for data that has gaps."),
        tr(
            "It implements the robust Bayesian classifier of Ramoni and Sebastiani, and the one-class classification "
            "with Bayesian multiple imputation of Khan, Hoey and Lizotte."
        ),
        tr("It is built on Qt, through PySide6, and on other free software; the details list the licences."),
        tr("The translations were made by a language model. To correct one, see Languages in the manual."),
    )
    box = message_box(parent, tr("About RoC"), "\n\n".join(paragraphs))
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setDetailedText(licences_text())
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()


class Editor(QDialog):
    """A dialog whose OK calls `apply`. On a `RocError` it shows the reason and stays open."""

    def __init__(self, parent: QWidget, title: str, mend: Callable[[Remedy], None] | None = None) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.problem = Notices(self, mend)
        self.resize(560, 480)

    def arrange(self, advice: str, *items: QWidget | QLayout, grow: QWidget) -> None:
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel, parent=self)
        for button in buttons.buttons():
            button.setIcon(QIcon())
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column(self, label(self, advice), *items, self.problem, buttons, grow=grow).setContentsMargins(14, 14, 14, 14)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        self.setFocus()  # ends an edit in a cell
        try:
            self.apply()
        except RocError as error:
            self.problem.show_error(error)
        else:
            super().accept()
