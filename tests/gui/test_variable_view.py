"""Step 2 by its controls: finding, naming and ordering variables, and the buttons that mend an export."""

import pandas as pd
import pyreadstat
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from robust_bayes.reports import attributes_grid, gap_chart


def names(user):
    return [user.cells("Variables", row)[0] for row in range(user.table("Variables").model().rowCount())]


def test_a_variable_is_found_renamed_and_labelled_and_a_file_still_matches(example):
    example.go_to(2)
    example.type("Find a variable", "GLU")
    assert names(example) == ["glucose"]
    for field, text in (("Label", "Fasting <b>sugar"), ("Unit", "mmol/l"), ("Name", "glu0")):
        example.type(field, text)
    assert example.cells("Variables", 0)[:3] == ["glu0", "Fasting <b>sugar", "mmol/l"]
    example.type("Find a variable", "diagnosis")
    example.type("Name", "outcome")
    assert example.session.training.schema.class_variable.name == "outcome"
    example.go_to(4)
    assert '"Fasting <b>sugar (mmol/l)"' in example.text()
    example.go_to(6)
    example.click("Classify")
    assert example.page.result.answer.quality.auc > 0.9
    assert example.page.result.answer.matched.sources["glu0"] == "glucose"


def test_a_name_that_is_taken_is_refused(example):
    example.go_to(2)
    example.type("Name", "sex")
    assert ("both be called" in example.problem, names(example)[1]) == (True, "age")


def test_states_are_ordered_by_hand_and_the_change_undone(example):
    example.go_to(2)
    example.type("Find a variable", "pain")
    first, second, third = example.session.training.schema.attribute("chest pain").states
    example.click("Categories and gaps")
    example.click_cell("Values", 3, 0)
    example.click("Move up")
    example.click("OK")
    assert example.session.training.schema.attribute("chest pain").states == (first, third, second)
    example.click("Undo its changes")
    assert example.session.training.schema.attribute("chest pain").states == (first, second, third)


def test_many_columns_are_changed_at_once_and_a_count_is_set_and_unset(user, tmp_path):
    frame = pd.DataFrame({"a": ["x", "", "x", ""], "b": ["", "", "x", "x"], "k": [5, 6, 5, 4], "y": list("pqpq")})
    frame.to_csv(tmp_path / "data.csv", index=False)
    user.open(tmp_path / "data.csv")
    user.go_to(2)
    user.click_cell("Variables", 0, 0)
    user.click_cell("Variables", 1, 0, Qt.KeyboardModifier.ShiftModifier)
    user.click_on(user.page._editor._blank)
    assert user.session.definition.missing_entries == 0
    user.click_cell("Variables", 2, 0)
    user.pick("Kind", "Count of cases")
    assert user.session.training.cases.total == 20
    user.pick("Kind", "Guess")
    assert user.session.training.cases.total == 4


@pytest.mark.parametrize(
    ("sample", "remedy", "cases", "least_accuracy"),
    [
        ("repeating-forms.csv", "Keep the main rows", 40, 0.8),
        ("tick-boxes.csv", "Blank means no", 60, 0.8),
        ("multi-select.csv", "A column for each", 80, 0.85),
        ("birth-date.csv", "Use the years", 60, 0.8),
        ("counts.csv", "Use it as the count", 142, 0.8),
    ],
)
def test_an_export_gets_a_sound_result_by_buttons_alone(sample, remedy, cases, least_accuracy, user, shared):
    user.open(shared.parent / "samples" / sample)
    user.go_to(2)
    user.click(remedy)
    user.go_to(6)
    answer = user.page.result.answer
    assert (answer.pooled.cases, answer.quality.overall_accuracy >= least_accuracy) == (cases, True)
    assert not [note for note in user.session.definition.notes if note.warning]


def test_a_survey_export_needs_no_button_and_its_random_answers_are_not_oversold(user, shared):
    user.open(shared.parent / "samples" / "three-headers-questions.csv")
    user.go_to(5)
    assert user.cells("The cases, by outcome", 1)[0] == "The staff were helpful"
    user.go_to(6)
    assert (user.page.result.answer.pooled.cases, user.session.model.classes) == (30, ("No", "Yes"))
    assert "does not clearly tell the outcomes apart" in user.text()


def test_a_complete_column_of_numbers_has_no_states_to_open(user, tmp_path):
    pd.DataFrame({"size": [each * 1.37 for each in range(40)], "y": list("pq") * 20}).to_csv(
        tmp_path / "data.csv", index=False
    )
    user.open(tmp_path / "data.csv")
    user.go_to(2)
    user.click_cell("Variables", 0, 0)
    assert not user.button("Categories and gaps").isEnabled()


@pytest.mark.parametrize(
    ("header", "outcome", "is_asked"),
    [
        ("BAD,REASON,JOB", "BAD", False),
        ("owner,is_fraud,JOB", "is_fraud", False),
        ("casado,moroso,empleo", "moroso", False),
        ("已婚,是否违约,职业", "是否违约", False),
        ("prior default,loan default,JOB", "loan default", True),
        ("died,relapse,JOB", "relapse", True),
        ("repaid,REASON,JOB", "repaid", True),
        ("sex,smokes,variety", "variety", True),
    ],
)
def test_the_outcome_is_found_by_its_name_or_else_asked_about(header, outcome, is_asked, user, write):
    user.open(write(" / ".join([header, *(f"{at % 2},{'pq'[at % 7 < 3]},job {at % 5}" for at in range(60))])))
    user.go_to(2)
    assert user.session.choices.class_name == outcome
    assert (f'only a guess: is "{outcome}"' in user.text()) == is_asked
    user.pick("Outcome", next(name for name in header.split(",") if name != outcome))
    user.pick("Outcome", outcome)
    assert "only a guess" not in user.text()


def test_a_declared_missing_code_shows_its_label(user, tmp_path):
    frame = pd.DataFrame({"age": [*range(20, 58), 99, 99], "y": list("pq") * 20})
    declared = {"variable_value_labels": {"age": {99: "Refused"}}, "missing_ranges": {"age": [99]}}
    pyreadstat.write_sav(frame, tmp_path / "data.sav", **declared)
    user.open(tmp_path / "data.sav")
    assert user.visible(QTableView)[0].model().index(39, 0).data() == "‹99 (Refused)›"
    assert any('2 × "99 (Refused)"' in note.text for note in user.session.notes)
    user.go_to(2)
    user.click("Categories and gaps")
    assert user.cells("Values", 0)[0] == "99 (Refused)"
    user.click("OK")
    assert user.session.definition.missing_entries == 2
    user.go_to(4)
    assert "codes 99 (Refused)" in attributes_grid(user.session.model.schema.attributes, [2]).rows[0][3]


def test_questions_that_are_alike_lose_their_markup_and_stay_distinct(user, tmp_path):
    start, end = "<b>Thinking of the last year,</b><br>how often did you use", "at home or at work, for any reason" * 2
    labels = [f"{start} tool {at}&nbsp;{end}, if a<b?" for at in range(20)]
    frame = pd.DataFrame({f"question{at:02}": [1, 2, None, 2, 1] * 8 for at in range(20)}).assign(y=list("pq") * 20)
    pyreadstat.write_sav(frame, tmp_path / "data.sav", column_labels=[*labels, None])
    user.open(tmp_path / "data.sav")
    user.go_to(2)
    assert user.cells("Variables", 3)[1] == f"Thinking of the last year, how often did you use tool 3 {end}, if a<b?"
    training = user.session.training
    (chart,) = gap_chart(training.schema.attributes, [8] * 20, 40, training.cases)
    assert len(set(chart.labels)) == len(chart.labels) > 5
    assert all(label.startswith("…") for label in chart.labels)
