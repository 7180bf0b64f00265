import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from roc_gui.widgets.plot_view import PlotView
from roc_resources import PARTS


def test_the_branch_by_its_buttons_then_in_a_second_wizard(new_user, tmp_path):
    user = new_user()
    user.open_with_new_cases(PARTS)
    user.click("One-class detector")
    user.go_to(2)
    assert (user.session.choices.class_name, user.session.choices.target) == ("status", "good")
    user.go_to(3)
    assert "missing at random" in user.text()
    user.type("Normal cases to accept", "90")
    user.go_to(4)
    user.with_file("Export completed data", tmp_path / "completed.csv")
    completed = pd.read_csv(tmp_path / "completed.csv")
    assert (completed["imputation"].nunique(), completed.isna().sum().sum()) == (5, 0)
    user.with_file("Save the detector", tmp_path / "parts.roc")
    user.go_to(6)
    user.click("Classify")
    answers = user.page.result.cases
    user.tab("Cases")
    assert user.cells("Cases", 0)[3].endswith(" of 5")
    user.tab("One case")
    user.type("length", "150")
    assert "Outlier" in user.text()
    user.click("Add to the report")
    user.tab("Performance")
    user.pick("Try it on", "Cross-validation")
    user.click("Cross-validate")
    (outcome,) = user.page.result.answer.results
    assert 0.85 < outcome.tpr < 0.95
    assert [each.share for each in user.page.result.answer.report()[:2]] == [1 - outcome.tpr, outcome.tnr]
    user.pick("Try it on", "Compare imputations")
    for name, value in (("Folds", "2"), ("Repeats", "1"), ("Delete (%)", "0; 30")):
        user.type(name, value)
    user.click("Compare")
    assert user.table("Results").model().rowCount() == 8
    user.go_to(7)
    user.with_file("Save the log", tmp_path / "log.txt")
    assert (tmp_path / "log.txt").read_text("utf-8").count("\nroc one-class ") == 4

    second = new_user()
    second.with_file("Open saved work", tmp_path / "parts.roc")
    second.go_to(6)
    second.with_file("Classify a file", answers.matched.table.paths[0])
    assert second.page.result.cases.scores.tolist() == answers.scores.tolist()


def test_a_reference_period_gives_a_chart_on_which_a_click_opens_the_case(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(20, 2, (120, 2)).round(1), columns=["heat", "flow"])
    frame.loc[100, "flow"] = 45
    frame.assign(day=pd.date_range("2024-01-01", periods=120)).to_csv(tmp_path / "plant.csv", index=False)
    user.with_file("Open a database", tmp_path / "plant.csv")
    user.click("One-class detector")
    user.go_to(2)
    user.pick("Outcome", "(every case")
    user.pick("Time", "day")
    user.type("until", "2024-03-20")
    user.go_to(6)
    assert user.session.model.statistics.cases == 80
    plot = user.named("Strangeness over time")
    QTest.mouseClick(plot, Qt.MouseButton.LeftButton, pos=QPoint(*plot.spots[100].round().astype(int).tolist()))
    user.settle()
    assert "Case 101. Outlier" in user.text()
    assert '"flow" is 45, above the normal range' in user.text()


def test_every_case_can_be_a_target(example):
    example.click("One-class detector")
    example.go_to(2)
    example.pick("Outcome", "(every case")
    example.go_to(4)
    assert example.session.model.statistics.cases == 800


def test_every_help_page_of_the_branch_states_its_assumption(user):
    user.open_with_new_cases(PARTS)
    user.click("One-class detector")
    user.click("Help")
    for step in range(1, 8):
        user.go_to(step)
        assert "missing at random" in user.named("Help").toPlainText()


def test_a_rule_chosen_for_the_classifier_does_not_reach_the_detector(example):
    example.go_to(6)
    example.pick("Decide", "Always")
    example.go_to(1)
    example.click("One-class detector")
    example.go_to(6)
    example.click("Classify")
    assert example.page.result.question.deciding.rule == "stochastic"


def test_targets_of_words_without_gaps_leave_no_page_bare(user, tmp_path):
    frame = pd.DataFrame(
        {"colour": ["red"] * 45 + ["blue"] * 15, "shape": ["round", "flat"] * 30, "kind": ["a", "b", "c"] * 20}
    )
    frame.to_csv(tmp_path / "things.csv", index=False)
    user.open(tmp_path / "things.csv")
    user.click("One-class detector")
    user.go_to(2)
    user.pick("Outcome", "(every case")
    user.go_to(4)
    assert "no gap to fill" in user.text()
    assert len(user.visible(PlotView)) == 1
    user.go_to(6)
    user.tab("One case")
    assert user.cells("What is normal", 0) == ["colour", "red (75%)"]
    user.pick("colour", "blue")
    user.pick("shape", "flat")
    assert "What is normal" not in user.text()


def test_too_many_columns_do_not_ask_for_a_class(user, tmp_path):
    pd.DataFrame({f"q{at}": list("abcd") * 5 for at in range(260)}).to_csv(tmp_path / "wide.csv", index=False)
    user.open(tmp_path / "wide.csv")
    user.click("One-class detector")
    user.go_to(2)
    assert ("limit is 1,000" in user.problem, "Choose the column" in user.text()) == (True, False)


def test_it_asks_which_class_is_normal_where_that_is_a_guess(user, write):
    user.open(write(" / ".join(["x,status", *(f"{at % 17},{'ab'[at % 3 == 0]}" for at in range(60))])))
    user.click("One-class")
    user.go_to(2)
    assert 'Which cases are normal? For now RoC takes the commonest, "a".' in user.text()
    user.click("b")
    assert (user.session.choices.target, "Which cases" in user.text()) == ("b", False)
