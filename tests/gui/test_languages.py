"""The wizard in other languages."""

import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QTableView,
    QWidget,
)

from pseudo_language import plain_words, words_of
from roc_gui.widgets.plot_view import PlotView
from roc_resources import EXAMPLES, PATIENTS

WALKS = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_screenshots.py"))
each_walk = pytest.mark.parametrize("walk", ["classifier_views", "paper_views", "detector_views"])
# Names, file types, and what the walks type.
ALIKE_IN_ALL = {"RoC", "AUC", "ROC", "MDL", "SMD", "UTF", "Mac", "Roman", "MEI", "EMI", "ABMI", "EBMI"}
ALIKE_IN_ALL |= {"Without", "blood", "tests"}


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QAbstractSpinBox):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QTableView):
        model = widget.model()
        for column in range(model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal)
            yield from (model.index(row, column).data() for row in range(min(model.rowCount(), 30)))
    elif isinstance(widget, PlotView):
        yield from labels_of(widget.chart)


def labels_of(part):
    for name, value in part._asdict().items() if hasattr(part, "_asdict") else ():
        if isinstance(value, str) and name.endswith(("title", "label", "name", "caption", "text")):
            yield value
        for inner in value if isinstance(value, list) or type(value) is tuple else [value]:
            yield from labels_of(inner)


def clipped(user):
    """What wants more room than it has. A label with a minimum width of its own, a file's name, may give way."""
    room = user.page.parentWidget().parentWidget()
    if user.page.width() > room.width() or user.wizard.width() > 1008:
        yield "the page"
    for each in (*user.visible(QLabel), *user.visible(QAbstractButton)):
        if isinstance(each, QLabel) and each.wordWrap():
            is_cut = each.heightForWidth(each.width()) > each.height() + 2
        else:
            is_cut = each.minimumSizeHint().width() > each.width() + 2 and not each.minimumWidth()
        if is_cut and each.text():
            yield each.text()
    for each in user.visible(QAbstractSpinBox):
        if each.fontMetrics().horizontalAdvance(each.text()) > each.findChild(QLineEdit).width():
            yield each.text()


def views_in(user, code, walk):
    user.wizard.resize(1008, 720)
    user.speak(code)
    return WALKS[walk](user)


@each_walk
def test_a_made_up_language_finds_no_untranslated_text_and_no_clipped_label(user, pseudo, walk):
    known = ALIKE_IN_ALL | words_of(*PATIENTS, *(each.path for each in EXAMPLES))
    faults = {}
    for view in views_in(user, pseudo, walk):
        own = (each for each in user.visible(QWidget) if not isinstance(each.parent(), QDialogButtonBox))
        texts = {text for each in own for text in texts_of(each) if isinstance(text, str) and text != "Español"}
        faults |= {text: (view, *words) for text in texts if (words := plain_words(text) - known)}
        faults |= dict.fromkeys(clipped(user), (view, "is clipped"))
    assert not faults, "\n".join(f"{where}: {text}" for text, where in faults.items())


@each_walk
@pytest.mark.parametrize("code", ["en", "es", "zh"])
def test_every_view_fits_in_each_language(user, code, walk):
    assert {text: view for view in views_in(user, code, walk) for text in clipped(user)} == {}


def test_the_menu_changes_the_language_keeps_the_work_and_is_remembered(example, new_user):
    example.go_to(6)
    example.click("Classify")
    before = example.page.result.answer.figures()
    example.speak("es")
    assert (example.step, example.button("Next").text()) == (6, "&Siguiente >")
    assert f"{before['auc']:.2f}".replace(".", ",") in example.text().splitlines()
    assert example.page.result.answer.figures()["confusion"] == before["confusion"]
    assert not example.session.superseded
    example.pick("Decide", "By ")
    assert "Cancelar" in [each.text().replace("&", "") for each in example.visible(QAbstractButton)], "Qt's own button"
    example.click("Cancel")
    assert new_user().conductor.step_page.title() != "Welcome to RoC"


def test_a_change_of_language_keeps_the_data_as_it_was_read(user, write):
    path = write(PATIENTS.training.read_bytes())
    user.open(path)
    user.go_to(4)
    path.write_text("a,b\n1,2\n")
    user.speak("zh")
    path.unlink()
    user.speak("en")
    assert (user.step, user.problem, user.session.model.census.cases) == (4, "", 800)


def test_a_project_saved_in_one_language_gives_the_same_results_in_another(example, new_user, tmp_path):
    example.speak("es")
    example.go_to(6)
    example.click("Classify")
    before = example.page.result.answer
    example.go_to(7)
    example.with_file("Save the project", tmp_path / "work.rocp")
    other = new_user()
    other.speak("zh")
    other.with_file("Open saved work", tmp_path / "work.rocp")
    other.go_to(6)
    assert other.page.result.answer.predicted == before.predicted
    assert (other.page.result.answer.probabilities == before.probabilities).all()


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [("income", "15.024", "15024"), ("income", "15,024", "15,0240"), ("density", "1.025", "1,0250")],
)
def test_a_number_typed_in_spanish_is_kept_so_that_every_language_reads_it_alike(user, write, name, typed, meant):
    rows = (f"{700 * at},{1 + at % 37 / 1000},{'yes' if at > 60 else 'no'}" for at in range(120))
    user.open(write("\n".join(["income,density,bad", *rows]).encode()))
    user.click("As in the paper")
    user.speak("es")
    user.go_to(6)
    user.tab("One case")
    user.type(name, typed)
    assert user.session.choices.typed_case == {name: meant}


def test_a_cut_point_with_a_decimal_comma_is_one_in_spanish(example):
    example.speak("es")
    example.go_to(2)
    example.click_cell("Variables", 1, 0)
    example.type("Cut points", "30,5")
    assert example.session.choices.variables.column("age").cut_points == (30.5,)
