import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

import robust_bayes as rb
from roc_gui.crash import install_error_hook
from roc_resources import PATIENTS


@pytest.mark.parametrize("close", [lambda user: user.click("Quit"), lambda user: user.wizard.close()])
def test_closing_asks_before_work_is_lost(example, close):
    example.go_to(4)
    close(example)
    example.click("Keep working")
    assert example.wizard.isVisible()
    assert example.step == 4
    close(example)
    example.click("Discard")
    assert not example.wizard.isVisible()


def test_escape_never_quits(user):
    for step in range(8):
        user.press(Qt.Key.Key_Escape)
        assert (user.wizard.isVisible(), user.dialog) == (True, None)
        user.go_to(step) if step else user.click("A chest-pain clinic")


def test_the_question_on_closing_saves_everything_and_then_closes(example, tmp_path):
    example.go_to(6)
    example.click("Classify")
    example.click("Quit")
    example.click("Save")
    example.click("Cancel")
    assert example.wizard.isVisible()
    example.click("Quit")
    example.with_file("Save", tmp_path / "p.rocp")
    assert not example.wizard.isVisible()
    kept = rb.run_project(tmp_path / "p.rocp")
    assert kept.answers[-1].predicted == rb.predict(kept.model, PATIENTS.new_cases).predicted


def test_choices_that_no_model_holds_yet_are_saved_too(example, tmp_path):
    example.go_to(2)
    example.type("Cut points", "50; 60")
    example.click("Quit")
    example.with_file("Save", tmp_path / "p.rocp")
    assert rb.run_project(tmp_path / "p.rocp").model.schema.attribute("age").cut_points == (50, 60)
    assert not example.wizard.isVisible()


def test_enter_in_a_table_does_not_turn_the_page(example):
    example.table("Preview").setFocus()
    QTest.keyClick(example.table("Preview"), Qt.Key.Key_Return)
    assert example.step == 1


def test_a_cancelled_jobs_result_never_lands(example):
    example.go_to(6)
    example.pick("Try it on", "Cross-validation")
    (unasked,) = example.session.results
    example.type("Repeats", "1000")
    example.click("Cross-validate", wait=False)
    example.click("Cancel")
    assert example.session.results == (unasked,)
    assert "Cancelled" in example.text()


def test_a_failed_save_keeps_the_work_and_the_input(user, write):
    path = write(PATIENTS.training.read_bytes())
    user.open(path)
    user.go_to(4)
    user.with_file("Save the classifier", path)
    assert "never overwritten" in user.problem
    assert path.read_bytes() == PATIENTS.training.read_bytes()
    assert user.conductor.workspace.unsaved == ["the classifier"]


def test_work_too_large_for_the_machine_ends_in_a_message(user, write):
    """As targets, these cases have 990 indicator columns each, and would need about a terabyte."""
    user.open(write(b"site\n" + "".join(f"s{number}\n" for number in range(990)).encode() * 4000))
    user.click("One-class detector")
    user.go_to(2)
    assert "not enough memory" in user.problem
    user.go_to(1)
    assert user.cells("Preview", 0) == ["s0"]


def test_a_damaged_classifier_is_refused_on_the_page(user, write):
    user.with_file("Open saved work", write("{", "m.roc"))
    assert "damaged" in user.problem
    assert user.session is None


def test_choices_are_restored_after_a_kill(new_user, write):
    cases = write("age,sex / 80,male", "mine.csv")
    code = (
        "import os; from roc_gui.application import start_application; from driver import Driver\n"
        "start_application(); user = Driver(); from roc_resources import PATIENTS\n"
        "user.open(PATIENTS.training); user.go_to(2)\n"
        "user.type('Cut points', '50; 60'); user.type('Missing codes', '25'); user.go_to(3)\n"
        "user.click('Weighted'); user.click('Prior probabilities')\n"
        "user.edit_cell('Class prior', 0, 0, '1.5'); user.click('Rescale'); user.go_to(6)\n"
        "user.pick('Decide', 'By '); user.edit_cell('Costs', 0, 1, '9'); user.click('OK')\n"
        f"user.with_file('Classify a file', {str(cases)!r}); user.tab('One case'); user.type('age', '61')\n"
        "user.tab('Cases'); user.pick('Try it on', 'Cross-validation'); user.type('Folds', '7'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=False).returncode == 9
    user = new_user()
    user.click("Restore")
    user.go_to(4)
    age = user.session.model.schema.attribute("age")
    assert (age.cut_points, age.matching.missing, user.session.model.priors.classes["ill"]) == ((50, 60), ("25",), 0.25)
    user.go_to(6)
    user.click("Classify")
    assert user.page.result.question.deciding.costs["healthy"]["ill"] == 9
    assert user.page.result.paths == (cases,)
    user.tab("One case")
    assert user.named("age").text() == "61"
    user.tab("Cases")
    user.pick("Try it on", "Cross-validation")
    assert user.named("Folds").text() == "7"
    assert [bool(run.question.deciding.costs) for run in user.session.runs] == [False, True]
    assert "restored" not in new_user().text(), "a live run is not a crashed one"


def test_the_window_the_palette_and_recent_files_are_remembered(new_user, write):
    first = new_user()
    first.open(write("a,y / 1,p / 2,q"))
    first.click("Dark")
    first.wizard.resize(770, 555)
    first.click("Quit")
    second = new_user()
    assert (second.wizard.height(), second.button("Light").isVisible()) == (555, True)
    recent = second.named("Recent files", QListWidget)
    recent.setCurrentRow(0)
    QTest.keyClick(recent, Qt.Key.Key_Return)
    second.settle()
    assert second.session.table.name == "data.csv"


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_and_the_run_goes_on(example, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    install_error_hook(example.wizard)
    QTimer.singleShot(0, lambda: 1 / 0)
    example.settle()
    example.click("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in Path(os.environ["ROC_HOME"], "diagnostic.log").read_text("utf-8")
    example.go_to(7)
