"""The window, with its steps and buttons."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSignalBlocker, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QWizard

from robust_bayes.messages import LANGUAGES, language, tr
from roc_resources import icon_path

from . import theme
from .language import preferred_language, speak
from .settings import Settings
from .widgets.step_list import StepList

Button = QWizard.WizardButton
Option = QWizard.WizardOption
PROJECT = Button.CustomButton3
LANGUAGE = Button.CustomButton1
THEME = Button.CustomButton2

_SIZE = (1120, 780)
_SMALLEST = (760, 480)
_ROOMY_WIDTH, _HELP_WIDTH = 880, 240
_WINDOW_FRAME = (16, 48)


class Wizard(QWizard):
    """A `Conductor` adds the pages. Finish, Quit and the close button all call `closing`."""

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings(self)
        speak(preferred_language(self.settings))
        self.closing: Callable[[], None] = self.shut
        self.with_help = self._is_jumping = False
        self.step_list = StepList(self)  # first: on Windows, setting the style sends a resize event at once
        theme.apply_theme(self.settings.recall("dark", bool, theme.system_is_dark()))
        self.setWindowIcon(QIcon(str(icon_path())))
        self.setWindowFlags(Qt.WindowType.Window)
        self.setWizardStyle(QWizard.WizardStyle.ModernStyle)
        for aero_button in self.findChildren(QAbstractButton, options=Qt.FindChildOption.FindDirectChildrenOnly):
            aero_button.hide()  # on Windows, the back button of the Aero style outlives that style
        self.setAcceptDrops(True)
        self.setSideWidget(self.step_list)
        self._set_buttons()
        self._restore_geometry()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _set_buttons(self) -> None:
        self.setOptions(
            Option.HaveHelpButton | Option.HaveCustomButton1 | Option.HaveCustomButton2 | Option.HaveCustomButton3
        )
        right = [Button.BackButton, Button.NextButton, Button.FinishButton, Button.CancelButton]
        self.setButtonLayout([PROJECT, Button.HelpButton, LANGUAGE, THEME, Button.Stretch, *right])
        self.button(Button.HelpButton).setCheckable(True)
        self.button(THEME).clicked.connect(self._toggle_theme)
        self.label_buttons()

    def label_buttons(self) -> None:
        texts = {
            PROJECT: tr("&Project"),
            Button.HelpButton: tr("&Help"),
            LANGUAGE: LANGUAGES[language()].name,
            Button.BackButton: tr("< &Back"),
            Button.NextButton: tr("&Next >"),
            Button.FinishButton: tr("&Finish"),
            Button.CancelButton: tr("&Quit"),
        }
        for which, text in texts.items():
            self.setButtonText(which, text)
        self.button(LANGUAGE).setToolTip(tr("Language"))
        self._label_theme_button()

    def _restore_geometry(self) -> None:
        room = self.screen().availableGeometry().size()
        width, height = room.width() - _WINDOW_FRAME[0], room.height() - _WINDOW_FRAME[1]
        self.setMinimumSize(min(_SMALLEST[0], width), min(_SMALLEST[1], height))
        self.resize(min(_SIZE[0], width), min(_SIZE[1], height))
        if geometry := self.settings.recall("window", str):
            self.restoreGeometry(QByteArray.fromHex(geometry.encode()))

    def _toggle_theme(self) -> None:
        dark = not theme.is_dark(QApplication.palette())
        self.settings.remember("dark", None if dark == theme.system_is_dark() else dark)  # None follows the system
        theme.apply_theme(dark)
        self._label_theme_button()

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        theme.apply_theme(self.settings.recall("dark", bool, scheme == Qt.ColorScheme.Dark))
        self._label_theme_button()

    def _label_theme_button(self) -> None:
        self.setButtonText(THEME, tr("Light") if theme.is_dark(QApplication.palette()) else tr("Dark"))
        self.button(THEME).setEnabled(not theme.is_high_contrast())

    def jump_to(self, step: int) -> None:
        """Go to a step without emitting signals or validating pages."""
        self._is_jumping = True
        with QSignalBlocker(self):
            while self.currentId() > step:  # only back() unwinds the history that Next relies on
                self.back()
            while self.currentId() < step:
                self.next()
        self._is_jumping = False

    def validateCurrentPage(self) -> bool:
        return self._is_jumping or super().validateCurrentPage()

    def make_room(self) -> None:
        self.step_list.set_compact(self.width() < _ROOMY_WIDTH + (_HELP_WIDTH if self.with_help else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.make_room()

    def done(self, result: int) -> None:
        self.closing()

    def shut(self) -> None:
        self.settings.remember("window", bytes(self.saveGeometry().toHex().data()).decode())
        super().done(0)
