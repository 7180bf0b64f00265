"""Drives a wizard through its real buttons, fields and dialogs."""

import gettext
import time
from functools import cache
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QStyle,
    QTabBar,
    QTableView,
    QWidget,
)

from robust_bayes import messages
from robust_bayes.choices import CaseFile
from roc_gui.conductor import Conductor
from roc_gui.wizard import LANGUAGE, Wizard

LEFT = Qt.MouseButton.LeftButton


def plain(text):
    return text.replace("&", "").strip("<> ")


@cache
def wordings(english, code, folder):
    """How the texts that start with these English words start in a language."""
    known = gettext.translation(messages.DOMAIN, folder, [code], fallback=True)
    found = (
        plain(text).split("{")[0]
        for message, text in getattr(known, "_catalog", {}).items()
        if plain(message[0] if isinstance(message, tuple) else message).split("\x04")[-1].startswith(english)
    )
    return (english, *filter(None, found))


def starts(text, english):
    return text.startswith(wordings(english, messages.language(), messages.CATALOGS))


class Driver:
    def __init__(self):
        self.wizard = Wizard()
        self.wizard.show()
        self.conductor = Conductor(self.wizard)
        self.settle()

    @property
    def session(self):
        return self.conductor.workspace.session

    @property
    def page(self):
        return self.conductor.step_page.page

    @property
    def step(self):
        return self.wizard.currentId() + 1

    @property
    def problem(self):
        return self.conductor.step_page.problem.text

    @property
    def dialog(self):
        return next((each for each in reversed(self.wizard.findChildren(QDialog)) if each.isVisible()), None)

    def turn(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self, is_passing=False):
        """One who only passes through a page does not wait for its plots."""
        deadline, idle_turns = time.monotonic() + 300, 0
        while idle_turns < 3:  # the widgets that a job's end added to a layout are shown in later turns
            assert time.monotonic() < deadline, "the wizard never came to rest"
            self.turn()
            is_idle = (self.conductor.workspace.worker if is_passing else self.conductor).is_idle
            idle_turns = idle_turns + 1 if is_idle else 0
            if not is_idle and (is_passing or not self.hurry_plots()):
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)  # a job's next poll

    def hurry_plots(self):
        """A plot waits in case the window is still being resized. Says whether only plots were left."""
        if not (self.conductor.workspace.worker.is_idle and self.conductor.workspace.viewer.is_idle):
            return False
        QApplication.sendPostedEvents()  # so that they have their final sizes
        waiting = [timer for timer in self.wizard.findChildren(QTimer, "plot delay") if timer.isActive()]
        for timer in waiting:
            timer.stop()
            timer.timeout.emit()
        return self.conductor.workspace.rescue.keeper.is_idle

    def visible(self, kind):
        return [each for each in (self.dialog or self.wizard).findChildren(kind) if each.isVisible()]

    def named(self, name, kind=QWidget):
        found = [each for each in self.visible(kind) if starts(each.accessibleName(), name)]
        assert found, f"no {kind.__name__} named {name!r}"
        return min(found, key=lambda each: len(each.accessibleName()))

    def button(self, text):
        buttons = self.visible(QAbstractButton)
        found = [each for each in buttons if starts(plain(each.text()), text)]
        assert found, f"no button {text!r} among {[each.text() for each in buttons]}"
        return min(found, key=lambda each: len(each.text()))

    def click(self, text, wait=True):
        self.click_on(self.button(text), wait)

    def click_on(self, button, wait=True):
        assert button.isEnabled(), f"{button.text()!r} is disabled: {self.problem}"
        spot = button.rect().center()
        spot.setX(min(spot.x(), 10))  # a check box answers only near its box
        QTest.mouseClick(button, LEFT, pos=spot)
        self.settle() if wait else self.turn()

    def speak(self, code):
        menu = self.wizard.button(LANGUAGE).menu()
        (action,) = (each for each in menu.actions() if each.text() == messages.LANGUAGES[code].name)
        action.trigger()
        self.settle()

    def open_more(self):
        if self.button("More").parent().body.isHidden():
            self.click("More")

    def go_to(self, step):
        while self.step != step:
            before = self.step
            self.click("Next" if step > before else "Back", wait=False)
            self.settle(is_passing=True)
            assert self.step != before, self.problem
        self.settle()

    def click_step(self, step):
        QTest.mouseClick(self.wizard.sideWidget(), LEFT, pos=QPoint(26, 64 + 40 * step))
        self.settle()

    def press(self, key):
        window = self.dialog or self.wizard
        QTest.keyClick(window.focusWidget() or window, key)
        self.settle()

    def keys(self, sequence):
        """A shortcut, which only the active window hears."""
        self.wizard.windowHandle().requestActivate()
        self.settle()
        assert QApplication.activeWindow() is self.wizard
        QTest.keySequence(self.wizard.focusWidget() or self.wizard, QKeySequence(sequence))
        self.settle()

    def pick(self, name, text):
        box = self.named(name, QComboBox)
        (index, *_) = (at for at in range(box.count()) if starts(box.itemText(at), text))
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, name, text):
        (field, *_) = (
            each
            for kind in (QAbstractSpinBox, QLineEdit)
            for each in self.visible(kind)
            if each.accessibleName() in (name, messages.tr(name))
        )
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def slide(self, name, key):
        QTest.keyClick(self.named(name, QSlider), key)
        self.settle()

    def drag(self, name, share):
        """Holds the handle at this share of the track, and returns the function that lets it go."""
        slider = self.named(name, QSlider)
        handle = slider.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
        start, end = (
            QPoint(handle // 2 + round(each * (slider.width() - handle)), slider.height() // 2)
            for each in (slider.value() / slider.maximum(), share)
        )
        QTest.mousePress(slider, LEFT, pos=start)
        QTest.mouseMove(slider, end)
        self.settle()

        def release():
            QTest.mouseRelease(slider, LEFT, pos=end)
            self.settle()

        return release

    def tab(self, text):
        for bar in self.visible(QTabBar):
            for index in range(bar.count()):
                if bar.isTabVisible(index) and starts(bar.tabText(index), text):
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
                    return self.settle()
        assert text != "More", "there are no more views"
        self.tab("More")
        return self.pick("More to see", text)

    def answer_file(self, path, wait=True):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        assert is_saving or Path(dialog.selectedFiles()[0]).exists(), "the dialog would complain, and wait for ever"
        dialog.accept()
        self.settle() if wait else self.turn()

    def with_file(self, button, path, wait=True):
        self.click(button)
        if button in ("Save a report", "Save a calculator"):  # with its usual parts and words
            self.click("OK")
        self.answer_file(path, wait)

    def open(self, path):
        self.with_file("Open a database", path)

    def open_with_new_cases(self, pair):
        """With the second file chosen, and not yet classified."""
        self.open(pair.training)
        self.conductor.workspace.choose(case_file=CaseFile(str(pair.new_cases)))
        self.settle()

    def table(self, name):
        return self.named(name, QTableView)

    def cells(self, name, row):
        model = self.table(name).model()
        return [model.index(row, column).data() for column in range(model.columnCount())]

    def click_cell(self, name, row, column, modifier=Qt.KeyboardModifier.NoModifier):
        table = self.table(name)
        index = table.model().index(row, column)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())
        self.settle()

    def edit_cell(self, name, row, column, text):
        self.click_cell(name, row, column)
        table = self.table(name)
        QTest.keyClick(table, Qt.Key.Key_F2)
        (editor,) = (each for each in table.findChildren(QLineEdit) if each.isVisible())
        editor.selectAll()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def text(self):
        """What the labels on show say."""
        return "\n".join(each.text() for each in self.visible(QLabel))

    def close(self):
        self.conductor.shut()
        self.wizard.deleteLater()
        self.turn()
