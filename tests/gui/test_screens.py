"""What every page owes every user: few notes, a finding first, and a way through by the keyboard."""

import gc
import runpy
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
)

from robust_bayes.plots.colours import Colours
from robust_bayes.plots.output import png_of, screen_picture
from robust_bayes.reports import ControlChart, Line, Lines
from roc_gui.widgets.notices import Notice
from roc_gui.widgets.plot_view import PlotView

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar, QTableView)


def test_like_warnings_are_one_with_one_button_and_hide_no_other(user, write):
    names = [f"q{at}" for at in range(14)]
    answers = ("yes", "no", "Y", "N", "yes", "no")
    rows = [
        ",".join([*(answers[(n + at) % 6] for at in range(14)), str(n % 9 or -999), "pq"[n % 2]]) for n in range(60)
    ]
    user.open(write(" / ".join([",".join([*names, "dose", "class"]), *rows])))
    assert len(user.visible(Notice)) == 2
    assert "Much the same for" in user.text()
    user.click("All 15 notes")
    assert len(user.visible(Notice)) == 15
    user.click("Fewer notes")
    user.click("Merge them")
    assert {user.session.definition.profiles[name].variable.size for name in names} == {2}
    assert [("-999" in each.accessibleName()) for each in user.visible(Notice)] == [True]


@pytest.mark.parametrize(
    ("title", "mends"), [("A chest-pain clinic", ["Treat as"]), ("A staff survey", ["Treat as", "A column"])]
)
def test_a_classifiers_example_is_mended_by_its_buttons_and_then_shows_its_point(user, title, mends):
    user.click(title)
    assert "Synthetic" in user.text()
    for mend in mends:
        user.click(mend)
    user.go_to(5)
    assert "The gaps go with the outcome" in user.text()
    user.go_to(7)
    assert not [note.text for note in user.session.notes if note.warning]
    assert user.conductor.step_page.title() == "Congratulations!"
    assert 0.5 < user.session.results[-1].answer.coverage < 0.95


def test_the_monitoring_example_shows_the_wear_by_next_alone(user):
    user.click("A pump's sensors")
    user.go_to(6)
    (chart,) = (each.chart for each in user.visible(PlotView) if isinstance(each.chart, ControlChart))
    flagged = [height > 0 for height in chart.heights]
    assert sum(flagged[250:400]) < 20 < 45 < sum(flagged[-50:])


def reached_by_tab(user):
    user.keys("Shift")
    reached = []
    while (focused := user.wizard.focusWidget()) not in reached[1:]:
        reached.append(focused)
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    return reached


def assert_tab_reaches_every_control(user, view):
    reached = reached_by_tab(user)
    controls = (each for kind in CONTROLS for each in user.visible(kind) if each.isEnabled())
    whole = (each for each in controls if not isinstance(each.parent(), CONTROLS))
    assert [each.accessibleName() or each.text() for each in whole if each not in reached] == [], view


def assert_everything_has_a_name(user, view):
    for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit):
        for control in user.visible(kind):
            is_inside = isinstance(control.parent(), QAbstractSpinBox | QAbstractItemView)
            is_part = is_inside or isinstance(control, QHeaderView)
            assert is_part or control.accessibleName() or control.text(), (view, control)
    assert all(plot.accessibleName() and plot.accessibleDescription() for plot in user.visible(PlotView)), view


def assert_it_fits(user, view):
    room = user.page.parentWidget().parentWidget()
    assert (user.wizard.width(), user.wizard.height()) == (1008, 720), view
    assert user.page.width() <= room.width(), view
    assert user.page.height() <= room.height(), view
    if not user.dialog:
        user.click("Help", wait=False)
        user.settle(is_passing=True)
        assert user.page.width() <= room.width(), f"{view}, with help"
        user.click("Help", wait=False)


@pytest.mark.parametrize("walk", ["classifier_views", "paper_views", "detector_views"])
def test_every_view_fits_1024_by_768_and_its_controls_have_names_and_are_reached_by_tab(user, walk):
    user.wizard.resize(1008, 720)
    for view in runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_screenshots.py"))[walk](user):
        assert_everything_has_a_name(user, view)
        if not user.dialog:
            assert_tab_reaches_every_control(user, view)
        assert_it_fits(user, view)


def test_a_column_with_one_value_is_not_guessed_to_be_the_class(user, write):
    user.open(write("diagnosis,a,result,site / x,1,p,s / x,2,q,s / x,1,p,s"))
    user.go_to(2)
    assert user.session.choices.class_name == "result"


def test_a_picture_is_kept_only_for_the_same_chart_size_and_colours():
    def picture(middle=1.0, width=3.0, background="#ffffff"):
        values = np.ones(2001)
        values[1000] = middle
        return screen_picture(
            Lines("", "x", "y", [Line("", np.arange(2001), values)]), (width, 2.0), 50, Colours(background)
        )

    first = picture()
    assert picture() is first
    others = picture(middle=2.0), picture(width=4.0), picture(background="#000000")
    assert all(each.content != first.content for each in others)


def test_a_drawn_figure_frees_its_pixels_without_waiting_for_the_garbage_collector():
    def renderers():
        return {id(each) for each in gc.get_objects() if type(each).__name__ == "RendererAgg"}

    gc.collect()
    before = renderers()
    picture = png_of(Lines("", "x", "y", [Line("", np.arange(3), np.ones(3))]), for_print=True)
    assert picture.startswith(b"\x89PNG")
    assert renderers() <= before


def _separable(write):
    return write("x,y\n" + "\n".join(f"{n % 2 * 50 + n % 17},{n % 2}" for n in range(200)))


def test_an_outcome_coded_0_and_1_can_be_named_from_its_note(user, write):
    user.open(_separable(write))
    user.go_to(2)
    if "Name them…" not in [each.text() for each in user.visible(QAbstractButton)]:
        user.click("All ")
    user.click("Name them")
    assert user.dialog.windowTitle() == "Categories and gaps of y"


def test_a_perfect_auc_comes_with_a_caution(user, write):
    user.open(_separable(write))
    user.go_to(6)
    assert "✗\nAn AUC of 1 is rare" in user.text()


def test_a_case_in_the_table_is_told_by_the_threshold_in_force(user):
    user.click("A chest-pain clinic")
    user.go_to(6)
    user.tab("Threshold")
    user.type("Threshold (%)", "30")
    user.tab("Cases")
    user.click_cell("Cases", 0, 0)
    assert "against a threshold of 30%" in user.text()
    assert "cheapest" not in user.text()
