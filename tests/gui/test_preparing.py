"""Step 2's formulas, filters, held-out rows and ticks."""

import shlex

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListWidget

from robust_bayes.commands.repeat import repeat_command
from roc_resources import PATIENTS

LEFT = Qt.MouseButton.LeftButton
TO_THE_TWIN = {
    "rotterdam": {"relapse": "max(recur, death)", "days": "if(recur = 1, rtime, dtime)"},
    "gbsg": {
        "size": 'if(size <= 20, "<=20", if(size <= 50, "20-50", ">50"))',
        "grade": "max(grade, 2)",
        "relapse": "status",
        "days": "rfstime",
    },
}


def fill(user, name, text):
    field = user.named(name, QLineEdit)
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Backspace)
    QTest.keyClicks(field, text)


def derive(user, name, formula):
    user.click("New variable")
    fill(user, "Name", name)
    fill(user, "Formula", formula)
    user.click("OK")


def row_of(user, name):
    return list(user.session.definition.profiles).index(name)


def tick(user, name):
    table = user.table("Variables")
    table.scrollTo(index := table.model().index(row_of(user, name), 0))
    box = table.visualRect(index)
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    user.settle()


@pytest.mark.parametrize("study", TO_THE_TWIN)
def test_buttons_make_the_columns_of_the_twin_and_so_does_the_command(user, shared, roc, tmp_path, study):
    user.open(shared / f"survival/{study}.csv")
    user.go_to(2)
    for name, formula in TO_THE_TWIN[study].items():
        derive(user, name, formula)
    user.pick("Outcome", "relapse")
    twin, table = pd.read_csv(shared / f"survival/{study}-relapse.csv", dtype=str), user.session.definition.table
    assert {name: table.column(name).cells() for name in twin} == twin.to_dict("list")
    command = shlex.split(repeat_command(user.session.choices))[1:]
    assert roc("validate", *command[1:], "--predictions", tmp_path / "out.csv").code == 0
    assert pd.read_csv(tmp_path / "out.csv", dtype=str)[twin.columns].equals(twin)


def test_a_formula_is_previewed_edited_undone_and_asked_for_by_its_raw_values(example):
    example.go_to(2)
    example.click("New variable")
    fill(example, "Name", "decades")
    fill(example, "Formula", "(age / 10")
    assert '")" is missing' in example.text()
    example.click("OK")
    fill(example, "Formula", "")
    example.pick("Insert a function", "round")
    example.pick("Insert a column", "age")
    QTest.keyClicks(example.named("Formula", QLineEdit), " / 10")
    age, decades = example.cells("First results", 0)
    assert int(decades) == int(float(age) / 10 + 0.5)
    example.click("OK")
    tick(example, "age")
    assert {"age", "decades"} & {each.name for each in example.session.training.schema.attributes} == {"decades"}
    example.go_to(6)
    example.tab("One case")
    example.type("age", "61")
    assert "decades" not in example.page.one_case.form.fields
    assert "Nothing is known" not in example.text()
    example.go_to(2)
    tick(example, "age")
    example.click_cell("Variables", row_of(example, "decades"), 1)
    example.click("Its formula")
    fill(example, "Formula", "")
    example.click("OK")
    assert not example.session.choices.variables.derive
    example.keys("Ctrl+Z")
    assert example.session.choices.variables.derive == {"decades": "round(age / 10)"}


def test_ticked_values_hold_rows_out_and_step_six_tests_on_them(example):
    example.go_to(2)
    example.click("Rows")
    fill(example, "Condition", "age >= 40")
    example.pick("Purpose", "Hold")
    example.pick("Tick values of", "sex")
    values = example.named("Values", QListWidget)
    box = values.visualItemRect(values.item(0))
    QTest.mouseClick(values.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    sex = values.item(0).text()
    example.click("OK")
    example.go_to(6)
    frame = pd.read_csv(PATIENTS.training).query("age >= 40")
    assert example.page.result.cases.score.cases == (frame["sex"] == sex).sum()
    assert example.session.model.census.cases == (frame["sex"] != sex).sum()


def test_each_predictor_has_its_auc_and_a_leak_can_be_called_fine(user, tmp_path):
    frame = pd.read_csv(PATIENTS.training)
    frame.assign(billed=frame["diagnosis"] == "ill").to_csv(tmp_path / "study.csv", index=False)
    user.open(tmp_path / "study.csv")
    user.go_to(2)
    assert user.cells("Variables", row_of(user, "billed"))[-2] == "1.00"
    user.click("It is fine")
    assert not user.session.training.pitfalls
