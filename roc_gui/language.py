"""The wizard's language: the system's, until its menu chooses another."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from robust_bayes.messages import LANGUAGES, nearest_language, tr, use_language, whole_languages

from .settings import Settings

_TRANSLATOR = "Qt's own words"


def preferred_language(settings: Settings) -> str:
    of_the_system = next(iter(QLocale.system().uiLanguages()), "").replace("-", "_")
    chosen: str = settings.recall("language", str)
    return chosen if chosen in whole_languages() else nearest_language(of_the_system)


def speak(code: str) -> None:
    """Sets the engine's language, and Qt's for its buttons, dialogs and number fields."""
    use_language(code)
    QLocale.setDefault(QLocale(code))
    application = QApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator, _TRANSLATOR) or QTranslator(application)
    translator.setObjectName(_TRANSLATOR)
    application.removeTranslator(translator)
    if translator.load(QLocale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)


class LanguageMenu(QMenu):
    def __init__(self, window: QWidget, choose: Callable[[str], None]) -> None:
        super().__init__(window)
        self.setAccessibleName(tr("Language"))
        for code in whole_languages():
            self.addAction(LANGUAGES[code].name, partial(choose, code))
