"""The one-case form, the saved rule, projects, runs and undo, by their buttons and keys."""

import re
import shutil
import sys
import zipfile

import pandas as pd
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QListWidget

import robust_bayes as rb
from robust_bayes.reports import Grid, Panels, Risk
from roc_gui.association import associate
from roc_resources import PATIENTS


def blocks_of(user, name, kind):
    return [block for block in user.named(name).blocks if isinstance(block, kind)]


def choose_threshold(user, percent):
    user.tab("Threshold")
    user.type("Threshold (%)", percent)
    user.tab("Performance")


@pytest.fixture
def data(tmp_path):
    return shutil.copy(PATIENTS.training, tmp_path / "clinic.csv")


@pytest.fixture
def validated(user, data):
    user.open(data)
    user.go_to(6)
    return user


def test_a_threshold_gives_the_same_answers_in_a_new_wizard_and_on_the_command_line(validated, new_user, roc, tmp_path):
    choose_threshold(validated, "20")
    auc = validated.page.result.answer.quality.auc
    validated.with_file("Classify a file", PATIENTS.new_cases)
    expected = validated.page.result.answer.predicted
    validated.go_to(7)
    validated.type("A line about it", "For <b>adults</b>")
    validated.with_file("Save the classifier", tmp_path / "m.roc")
    assert (
        expected != rb.predict(rb.load(tmp_path / "m.roc"), PATIENTS.new_cases, deciding=rb.DecisionOptions()).predicted
    )

    user = new_user()
    user.with_file("Open saved work", tmp_path / "m.roc")
    assert (user.step, user.named("glucose").isVisible(), user.conductor.workspace.unsaved) == (6, True, [])
    assert all(text in user.text() for text in ("For <b>adults</b>", "threshold 0.2 for ill", f"AUC {auc:.3f}"))
    user.with_file("Classify a file", PATIENTS.new_cases)
    assert user.page.result.answer.predicted == expected
    roc("predict", tmp_path / "m.roc", PATIENTS.new_cases, "-o", tmp_path / "out.csv")
    assert [each or None for each in pd.read_csv(tmp_path / "out.csv", keep_default_na=False)["predicted"]] == expected


def test_a_rule_that_changed_after_saving_is_not_called_saved(validated, tmp_path):
    validated.go_to(7)
    validated.with_file("Save the classifier", tmp_path / "m.roc")
    assert "the classifier" not in validated.conductor.workspace.unsaved
    validated.go_to(6)
    choose_threshold(validated, "20")
    assert "the classifier" in validated.conductor.workspace.unsaved


def test_the_form_answers_at_every_key_and_warns_beyond_the_range(validated):
    validated.tab("One case")
    model, field = validated.session.model, validated.named("age", QLineEdit)
    assert model.schema.attribute("age").extent_text in validated.text()
    assert 'The outcome is "ill" in 40% of the training cases.' in validated.text()
    field.setFocus()
    for key, age in (("7", 7), ("0", 70)):
        QTest.keyClick(field, key)
        validated.settle()
        expected = rb.predict(model, pd.DataFrame({"age": [age]})).probabilities[0, 1]
        assert blocks_of(validated, "The answer", Risk)[0].best == pytest.approx(expected)
        assert ("below the training range" in validated.text()) == (age == 7)
        assert "unknown values could change the answer" in validated.text()
    assert len(validated.session.results) == 1
    validated.click("Add to the report")
    assert validated.session.results[-1].question.subject.values == {"age": "70"}
    validated.click("Clear the form")
    assert field.text() == ""


def test_a_case_with_very_many_fields_prints_on_one_page(user, write, tmp_path):
    rows = [",".join("xyz"[(n * at + n // 7) % 3] for at in range(150)) + f",{'pq'[n % 2]}" for n in range(40)]
    user.open(write(" / ".join([",".join(f"<i>question {at}" for at in range(150)) + ",class", *rows])))
    user.go_to(6)
    user.tab("One case")
    user.conductor.workspace.choose(typed_case={f"<i>question {at}": "x" for at in range(140)})
    user.settle()
    user.with_file("Save as PDF", tmp_path / "case.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "case.pdf").read_bytes())) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have a print dialog of their own")
def test_print_goes_through_the_print_dialog(validated, tmp_path):
    validated.tab("One case")

    def to_a_file():
        dialog = validated.dialog
        printers = dialog.findChild(QComboBox, "printers")
        printers.setCurrentIndex(printers.count() - 1)
        dialog.findChild(QLineEdit, "filename").setText(str(tmp_path / "printed.pdf"))
        dialog.accept()

    QTest.mouseClick(validated.button("Print"), Qt.MouseButton.LeftButton)
    watch = QTimer(validated.wizard, interval=10)
    watch.timeout.connect(lambda: validated.dialog and to_a_file())
    watch.start()
    validated.settle()
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "printed.pdf").read_bytes())) == 1


def test_the_cases_that_could_flip_are_one_choice_away(validated):
    validated.tab("Cases")
    validated.pick("Show", "Could change")
    assert 0 < validated.table("Cases").model().rowCount() == validated.page.result.cases.could_flip.sum()
    assert "could change the answer" in validated.text()


def test_a_project_opens_from_the_recent_list_after_its_data_is_gone(validated, new_user, data, tmp_path):
    choose_threshold(validated, "30")
    expected = validated.page.result.answer.figures()
    validated.keys("Ctrl+S")
    validated.answer_file(tmp_path / "p.rocp")
    assert "holds a copy of the data" in validated.text()
    validated.tab("Runs")
    validated.type("Name of the run", "Chosen")
    assert validated.wizard.windowTitle().startswith("p.rocp (changed)")
    data.unlink()
    validated.keys("Ctrl+S")
    validated.click("Quit")
    assert not validated.wizard.isVisible()

    user = new_user()
    user.named("Recent files", QListWidget).setFocus()
    user.named("Recent files", QListWidget).setCurrentRow(0)
    QTest.keyClick(user.named("Recent files", QListWidget), Qt.Key.Key_Return)
    user.settle()
    assert "the project's copy" in user.text()
    user.click("Go to the results")
    assert (user.step, user.page.result.answer.figures()) == (6, expected)
    assert [run.title for run in user.session.runs] == ["Run 1", "Chosen"]
    user.go_to(7)
    assert "Everything is saved" in user.text()


def test_a_linked_project_says_when_its_data_has_changed_or_gone(validated, new_user, data, tmp_path):
    validated.keys("Ctrl+S")
    kinds = validated.dialog.findChild(QComboBox, "fileTypeCombo")
    QTest.keyClick(kinds, Qt.Key.Key_Down)
    validated.answer_file(tmp_path / "p.rocp")
    assert zipfile.ZipFile(tmp_path / "p.rocp").namelist() == ["project.json"]
    shutil.copy(PATIENTS.new_cases, data)
    second = new_user()
    second.with_file("Open saved work", tmp_path / "p.rocp")
    assert "clinic.csv has changed" in second.problem
    data.unlink()
    third = new_user()
    third.with_file("Open saved work", tmp_path / "p.rocp")
    third.with_file("Choose the data", PATIENTS.new_cases)
    third.click("Go to the results")
    third.tab("Runs")
    assert third.cells("Runs", 1)[1].startswith("Files: synthetic-patients-new.csv")


def test_a_command_lines_project_shows_its_own_result(user, roc_json, tmp_path):
    command = ["learn", PATIENTS.training, "--class", "sex", "--test", PATIENTS.new_cases, "--rule", "weak"]
    expected = roc_json(*command, "--save-project", tmp_path / "p.rocp")
    user.with_file("Open saved work", tmp_path / "p.rocp")
    user.click("Go to the results")
    assert user.page.result.answer.figures()["confusion"] == expected["confusion"]
    assert user.conductor.workspace.unsaved == []


def test_runs_are_compared_and_restored(validated):
    first = validated.page.result.answer.figures()
    validated.go_to(3)
    validated.open_more()
    validated.type("Caution", "0.5")
    validated.go_to(6)
    validated.tab("Runs")
    (curves,), (differed, measures) = (blocks_of(validated, "Comparison", kind) for kind in (Panels, Grid))
    assert [line.name for line in curves.panels[0].lines] == ["Run 1", "Run 2"]
    assert differed.rows == [("Caution", "0.05", "0.5")]
    assert next(row[1] for row in measures.rows if row[0] == "AUC").startswith(f"{first['auc']:.3f}")
    validated.click_cell("Runs", 0, 0)
    validated.click("Restore run 1")
    assert (validated.page.result.answer.figures(), len(validated.session.runs)) == (first, 2)
    validated.keys("Ctrl+Z")
    assert validated.session.choices.classifier.caution == 0.5


def test_every_choice_is_undone_and_redone_on_its_own_page(user, data):
    user.open(data)
    moves = [
        (1, lambda: user.click("As in the paper")),
        (2, lambda: user.type("Cut points", "50; 60")),
        (2, lambda: user.pick("Class of interest", "healthy")),
        (3, lambda: user.type("Precision", "7")),
        (3, lambda: user.edit_cell("Class prior", 0, 0, "1.5")),
        (3, lambda: user.click("Rescale")),
        (6, lambda: user.pick("Decide", "By weak dominance")),
        (6, lambda: user.type("Folds", "3")),
        (6, lambda: (user.tab("One case"), user.type("age", "61"))),
        (7, lambda: user.type("A line about it", "Mine")),
    ]
    states = []
    for step, move in moves:
        user.go_to(step)
        states.append((step, user.session.choices))
        move()
        assert user.session.choices != states[-1][1]
    last = user.session.choices
    for state in reversed(states):
        user.keys("Ctrl+Z")
        assert user.step == state[0]
        assert vars(user.session.choices) == vars(state[1])
    for step, _ in states:
        user.keys("Ctrl+Y")
        assert user.step == step
    assert (user.session.choices, user.problem) == (last, "")


def test_a_field_that_is_being_edited_keeps_its_own_undo(example):
    example.go_to(2)
    example.type("Label", "Years")
    QTest.keyClicks(field := example.named("Label", QLineEdit), " old")
    example.keys("Ctrl+Z")
    assert QApplication.focusWidget() is field
    assert example.session.choices.variables.column("age").label == field.text() == "Years"


@pytest.mark.skipif(sys.platform != "win32", reason="the registry is Windows' own")
def test_a_double_click_is_registered():
    import winreg

    root = r"Software\RoC test"
    associate(root)
    keys = [
        r"\.rocp",
        r"\.roc",
        *(
            rf"\RoC.{kind}{end}"
            for kind in ("Project", "Classifier")
            for end in (r"\shell\open\command", r"\shell\open", r"\shell", "")
        ),
        "",
    ]
    found = [winreg.QueryValue(winreg.HKEY_CURRENT_USER, root + key) for key in keys]
    for key in keys:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, root + key)
    assert found[0] == "RoC.Project"
    assert found[2].endswith('-m roc_gui "%1"')


def test_the_class_of_interest_follows_its_new_name_into_the_form(user, write):
    rows = (f"{10 * (n % 8) + 50.5},{1 + n % 3}" for n in range(90))
    user.open(write(" / ".join(["pressure,outcome", *rows])))
    user.go_to(2)
    user.pick("Class of interest", "2")
    user.click_cell("Variables", 1, 0)
    user.click("Categories and gaps")
    user.edit_cell("Values", 1, 3, "died")
    user.click("OK")
    user.go_to(6)
    user.tab("One case")
    user.type("pressure", "84")
    assert (user.problem, 'The probability of "died"' in user.text(), "nearest category" in user.text()) == (
        "",
        True,
        True,
    )


def rename_states(user, names):
    user.go_to(2)
    user.click_cell("Variables", 1, 0)
    user.click("Categories and gaps")
    for row in range(user.table("Values").model().rowCount()):
        if name := names.get(user.cells("Values", row)[0]):
            user.edit_cell("Values", row, 3, name)
    user.click("OK")


def test_a_threshold_stays_with_its_class_when_one_of_its_values_moves_away(user, write):
    user.open(write(" / ".join(["x,grade", *(f"{at % 3 + at / 50},{'abc'[at % 3]}" for at in range(60))])))
    rename_states(user, {"b": "bad", "c": "bad"})
    user.pick("Class of interest", "bad")
    user.go_to(6)
    choose_threshold(user, "20")
    rename_states(user, {"b": "a"})
    assert user.session.applicable_rule() == rb.DecisionOptions(threshold=0.2, positive="bad", gap_bias=3)
    assert 'still "bad"' in user.problem
    rename_states(user, {"a": "x", "b": "y"})
    assert len(user.session.training.schema.classes) == 3
    assert user.session.applicable_rule() == rb.DecisionOptions(threshold=0.2, positive="bad", gap_bias=3)


def test_other_data_in_other_letter_case_keeps_the_class_and_the_subject_id(validated, tmp_path):
    validated.go_to(2)
    validated.click("More")
    validated.pick("Subject id", "patient id")
    pd.read_csv(PATIENTS.training).rename(columns=str.upper).to_csv(tmp_path / "next.csv", index=False)
    validated.conductor.opener.browse_other_data()
    validated.answer_file(tmp_path / "next.csv")
    validated.go_to(2)
    assert (validated.session.choices.class_name, validated.named("Subject id").value) == ("DIAGNOSIS", "PATIENT ID")


def test_a_window_asks_before_it_saves_over_what_another_has_saved(validated, new_user, tmp_path):
    validated.keys("Ctrl+S")
    validated.answer_file(path := tmp_path / "study.rocp")
    other = new_user()
    other.with_file("Open saved work", path)
    choose_threshold(validated, "20")
    validated.keys("Ctrl+S")
    saved = path.read_bytes()
    other.keys("Ctrl+S")
    assert "saved by another window" in other.text()
    other.with_file("Save under another name", tmp_path / "mine.rocp")
    assert (path.read_bytes(), other.conductor.workspace.saved.project.name) == (saved, "mine.rocp")
    shutil.copy(tmp_path / "mine.rocp", path)
    validated.keys("Ctrl+S")
    validated.click("Replace it")
    assert len(rb.run_project(path).runs) == 2


def test_changes_and_undos_do_not_pile_up_inputs(validated):
    validated.with_file("Classify a file", PATIENTS.new_cases)
    workspace = validated.conductor.workspace
    workspace.choose(priors=rb.Priors(precision=3))
    for is_back in (True, False, True, False, True):
        validated.settle()
        workspace.travel(is_back)
    validated.settle()
    assert [len(each.paths) for each in validated.session.superseded] == [2]
