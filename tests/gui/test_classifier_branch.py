import shlex
import weakref

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import robust_bayes as rb
from robust_bayes.classifier_kinds import KINDS
from roc_resources import EXAMPLES, PATIENTS

both_classifiers = pytest.mark.parametrize(
    ("card", "kind"), [("Flexible classifier", "flexible"), ("As in the paper", "paper")]
)


def learned(kind, variables=None, **more):
    """What the library learns from the example."""
    options = rb.ClassifierOptions(classifier=kind)
    variables = (variables or rb.VariableOptions()).for_classifier(KINDS[kind])
    return rb.learn(PATIENTS.training, "diagnosis", options=options, variables=variables, **more)


def figures(user):
    score = user.page.result.cases.score
    if not user.session.is_the_papers:
        assert f"{score.coverage:.0%}\nDecided" in user.text()
        user.tab("Every measure")
    assert f"{score.decided:,}" in user.text()
    user.tab("Performance")
    return score.correct, score.decided


def test_adult_by_the_buttons_then_in_a_second_wizard(new_user, adult, tmp_path, roc_json):
    user = new_user()
    user.open(adult[0])
    user.click("As in the paper")
    user.go_to(5)
    assert all(figure in user.text() for figure in ("32,561", "2,399", "4,262"))
    user.click_step(2)
    assert user.step == 2
    user.go_to(6)
    validated = user.page.result.answer.figures()["confusion"]
    user.with_file("Classify a file", adult[1])
    assert figures(user) == (12253, 14163)
    user.pick("Decide", "By weak dominance")
    assert figures(user) == (13432, 16281)
    user.go_to(7)
    user.with_file("Save the classifier", tmp_path / "adult.roc")
    user.with_file("Save the log", tmp_path / "log.txt")
    log = (tmp_path / "log.txt").read_text("utf-8")
    assert all(figure in log for figure in ("12,253", "14,163", "13,432", "82 (default)"))
    validation, *commands = (shlex.split(line)[1:] for line in log.splitlines() if line.startswith("roc "))
    assert roc_json(*validation)["confusion"] == validated
    assert [roc_json(*command)["correct"] for command in commands] == [12253, 13432]
    user.click("Finish")
    assert not user.wizard.isVisible()

    second = new_user()
    second.with_file("Open saved work", tmp_path / "adult.roc")
    assert [step + 1 for step in second.wizard.visitedIds()] == [1, 4, 5, 6]
    second.with_file("Classify a file", adult[1])
    assert figures(second) == (13432, 16281), "it was saved with weak dominance"
    second.pick("Decide", "By stochastic dominance")
    assert figures(second) == (12253, 14163)
    second.pick("Try it on", "Cross-validation")
    assert "needs the training data" in second.text()


@both_classifiers
def test_back_keeps_results_and_a_changed_choice_moves_them_to_the_logs_end(example, tmp_path, card, kind):
    example.click(card)
    example.go_to(6)
    example.click("Classify")
    before = figures(example)
    example.go_to(1)
    example.go_to(6)
    assert figures(example) == before
    example.go_to(2)
    example.type("Cut points", "50; 60")
    example.go_to(6)
    assert example.page.result is None
    example.click("Classify")
    variables = rb.VariableOptions(columns={"age": rb.ColumnOptions(cut_points=(50, 60))})
    deciding = rb.DecisionOptions(gap_bias=3 if kind == "flexible" else None)
    fresh = rb.predict(learned(kind, variables), PATIENTS.new_cases, deciding=deciding).score
    assert figures(example) == (fresh.correct, fresh.decided) != before
    example.go_to(7)
    example.with_file("Save the log", tmp_path / "log.txt")
    now, earlier = (tmp_path / "log.txt").read_text("utf-8").split("Earlier in this run")
    assert ("typed cuts" in now, "typed cuts" in earlier, f"Decided: {before[1]}" in " ".join(earlier.split())) == (
        True,
        False,
        True,
    )


def test_next_does_not_pass_over_refused_input_and_back_keeps_an_edit(example):
    example.go_to(2)
    example.type("Cut points", "18 to 65")
    example.click("Next")
    assert (example.step, "not a list of numbers" in example.problem) == (2, True)
    field = example.named("Cut points")
    field.selectAll()
    QTest.keyClicks(field, "50\r")
    example.click("Back")
    example.click("How the file is read")
    for separator in ("semicolon", "guess"):
        example.pick("Separator", separator)
    assert example.session.definition.profiles["age"].variable.cut_points == (50,)


def test_enter_alone_walks_the_steps(user):
    for start in (example.title() for example in EXAMPLES):
        user.button(start).setFocus()
        for step in range(1, 8):
            QTest.keyClick(user.wizard.focusWidget(), Qt.Key.Key_Return)
            user.settle(is_passing=True)  # the self-test draws these pages' plots
            assert user.step == step
        user.click("Start again")
        user.click("Discard")


def test_a_bad_prior_holds_the_page_until_it_is_mended(example):
    example.go_to(3)
    example.click("Weighted")
    example.click("Prior probabilities")
    example.edit_cell("Class prior", 0, 0, "-0.2")
    assert "negative" in example.text()
    example.edit_cell("Class prior", 0, 0, "3/2")
    assert "sums to 2" in example.text()
    assert not example.button("Next").isEnabled()
    example.click("Rescale")
    example.pick("Predictor", "age")
    example.edit_cell("Conditional prior", 0, 1, "0.3")
    example.click("Rescale")
    example.open_more()
    example.type("Precision", "2,5")
    example.go_to(4)
    priors = example.session.model.priors
    assert (priors.precision, priors.classes) == (2.5, {"healthy": 0.75, "ill": 0.25})

    example.go_to(2)
    example.type("Bins", "3")
    example.go_to(3)
    example.click("Drop those edits")
    example.go_to(4)
    assert example.session.model.priors == rb.Priors(precision=2.5, classes=priors.classes)


def test_cases_to_predict_in_the_same_sheet(user, write, tmp_path):
    frame = pd.read_csv(PATIENTS.training)
    frame.loc[500:, "diagnosis"] = None
    user.open(write(frame.to_csv(index=False).encode()))
    user.go_to(2)
    assert "Left out of learning: 300 cases" in user.text()
    user.go_to(6)
    user.pick("Try it on", "Cases without an outcome")
    user.click("Classify")
    assert user.page.result.cases.score.coverage > 0.7
    user.click_step(1)
    user.click("As in the paper")
    user.go_to(2)
    assert "missing in 300 cases" in user.text()
    user.go_to(6)
    user.pick("Try it on", "Cases without an outcome")
    user.click("Classify")
    assert "No case is decided" in user.text()
    user.click("Leave them out")
    assert user.page.result.cases.score.coverage > 0.7
    user.with_file("Export", tmp_path / "answers.csv")
    assert pd.read_csv(tmp_path / "answers.csv")["patient id"].tolist() == list(range(501, 801))


def test_a_typed_case_gets_a_verdict_that_never_outlives_its_values(example):
    example.go_to(6)
    example.tab("One case")
    example.pick("chest pain", "severe")
    example.type("age", "75")
    assert "Likeliest: ill" in example.text()
    example.pick("chest pain", "absent")
    example.type("age", "45")
    assert "Likeliest: healthy" in example.text()
    assert "Likeliest: ill" not in example.text()


def test_the_questions_that_follow_a_prediction(example, tmp_path):
    example.go_to(6)
    example.click("Classify")
    example.tab("Every measure")
    undecided_ill = int(example.cells("Confusion matrix", 1)[3])
    example.click_cell("Confusion matrix", 1, 3)
    assert example.table("Cases").model().rowCount() == undecided_ill
    assert example.cells("Cases", 0)[:2] == ["undecided", "ill"]
    assert "The doubt comes from gaps in the training data" in example.text()
    example.with_file("Save…", tmp_path / "why.svg")
    assert b"<svg" in (tmp_path / "why.svg").read_bytes()
    example.tab("Gaps")
    assert "to an estimated" in example.text()
    assert example.table("RoC and the usual shortcuts").model().rowCount() == 8
    example.tab("Every measure")
    example.pick("Decide", "By ")
    example.edit_cell("Costs", 0, 1, "9")
    example.click("OK")
    assert "Mean cost" in example.text()
    assert example.table("Confusion matrix").model().headerData(3, Qt.Orientation.Horizontal) == "undecided"
    example.go_to(7)
    example.with_file("Save the log", tmp_path / "log.txt")
    assert "Drop incomplete cases" in (tmp_path / "log.txt").read_text("utf-8")


@pytest.mark.parametrize(("card", "kind"), [("As in the paper", "paper"), ("Flexible classifier", "weighted")])
def test_tune_shows_what_it_chose(example, card, kind):
    example.click(card)
    example.go_to(3)
    if kind == "weighted":
        example.click("Weighted")
    example.open_more()
    example.click("Tune")
    assert "Predictors dropped" in example.text()
    if kind == "weighted":  # the paper's tables are open from the start
        example.click("Prior probabilities")
    assert example.named("Predictor").count() == sum(
        not each.is_smooth for each in example.session.model.schema.attributes
    )
    example.go_to(2)
    assert "Tuning is on" in example.text()
    example.go_to(4)
    assert example.session.model.attributes == learned(kind, tune=True).attributes


def test_tables_sort_from_the_keyboard(example):
    example.click_cell("Preview", 0, 1)
    QTest.keyClick(example.table("Preview"), Qt.Key.Key_F4)
    example.settle()
    ages = [int(example.cells("Preview", row)[1]) for row in (0, 400, 799)]
    assert ages == pd.read_csv(PATIENTS.training)["age"].sort_values().iloc[[0, 400, 799]].tolist()


def test_a_pasted_table_with_codes_renamed_states_and_ignored_columns(user):
    QApplication.clipboard().setText("a\tb\tsex\ty\n1\t-999\tM\tp\n2\t5\tmale\tp\n1\t6\tF\tq\n2\t7\tF\tq\n")
    user.click("Paste a table")
    user.click("Treat as missing")
    assert user.cells("Preview", 0)[1] == "‹-999›"
    user.go_to(2)
    user.click_cell("Variables", 2, 0)
    user.pick("Kind", "Continuous")
    assert "holds no numbers" in user.problem
    user.click("Categories and gaps")
    user.edit_cell("Values", 1, 3, "male")
    user.click("OK")
    user.click_cell("Variables", 0, 0)
    user.click_cell("Variables", 1, 0, Qt.KeyboardModifier.ShiftModifier)
    user.pick("Kind", "Ignore")
    user.go_to(4)
    assert [each.states for each in user.session.model.schema.attributes] == [("F", "male")]


def test_a_marker_becomes_a_state_and_a_state_a_gap(user, write):
    user.open(write("region,y / EU,p / NA,q / AS,p / EU,q"))
    user.go_to(2)
    user.click("Categories and gaps")
    for row in (0, 1):
        user.click_cell("Values", row, 2)
        QTest.keyClick(user.table("Values"), Qt.Key.Key_Space)
    user.click("OK")
    assert user.session.definition.profiles["region"].variable.states == ("EU", "NA")


def test_guesses_can_be_changed_and_bad_rows_skipped(user, write):
    user.open(write("a;y / 1;p / 2 / 3;q / 4;q"))
    assert "Line 3 " in user.problem
    assert not user.button("Next").isEnabled()
    user.click("Skip such rows")
    assert len(user.session.table) == 3
    user.pick("First row", "a case")
    assert len(user.session.table) == 4


def test_a_column_of_another_name_is_mapped(example, write):
    example.go_to(6)
    example.with_file("Choose a file", write("years,sex / 80,male"))
    example.click("Match columns")
    example.pick("Its column", "years")
    example.click("OK")
    assert example.page.result.cases.matched.sources == {"age": "years", "sex": "sex"}


def test_a_click_on_a_step_goes_to_it(example):
    example.go_to(4)
    for clicked, step in ((6, 6), (2, 2)):
        example.click_step(clicked)
        assert example.step == step
    for button, step in (("Back", 1), ("Next", 2), ("Next", 3), ("Next", 4), ("Next", 5), ("Back", 4)):
        example.click(button)
        assert example.step == step


def test_picking_what_is_already_shown_keeps_typed_cuts(example):
    example.go_to(2)
    example.type("Cut points", "50; 60")
    for box, text in (("Binning", "Your cut points"), ("Kind", "Guessed")):
        example.pick(box, text)
        assert example.session.choices.variables.column("age").cut_points == (50, 60)
    example.pick("Binning", "Default")
    assert example.session.choices.variables.column("age").cut_points is None


def test_true_classes_go_by_their_new_names(example):
    example.go_to(2)
    example.click_cell("Variables", 7, 0)
    example.click("Categories and gaps")
    example.edit_cell("Values", 0, 3, "well")
    example.click("OK")
    example.go_to(6)
    example.click("Classify")
    example.tab("Cases")
    assert {example.cells("Cases", row)[1] for row in range(20)} == {"well", "ill"}


def test_costs_for_other_classes_rest(example):
    example.go_to(6)
    example.pick("Decide", "By ")
    example.edit_cell("Costs", 0, 1, "9")
    example.click("OK")
    example.go_to(2)
    example.pick("Outcome", "sex")
    example.go_to(6)
    example.click("Classify")
    assert example.page.result.question.deciding == rb.DecisionOptions(gap_bias=3)


def test_starting_again_frees_the_memory_of_the_old_data(example, qtbot):
    column = weakref.ref(example.session.table.columns[0])
    example.go_to(7)
    example.click("Start again")
    example.click("Discard")
    qtbot.waitUntil(lambda: column() is None)
