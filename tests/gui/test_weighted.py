"""The weighted classifier in the wizard, the gap-bias slider and the ways out."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QSlider

import robust_bayes as rb
from robust_bayes.reports import Forest, Grid
from roc_gui.widgets.notices import Notice
from roc_resources import PATIENTS

CARDS = ("Flexible classifier", "As in the paper", "One-class detector")


def marked(user):
    return [title for title in CARDS if user.button(title).isChecked()]


def score(user):
    return user.page.result.cases.score


def by_the_library(kind):
    classifier = rb.learn(PATIENTS.training, "diagnosis", options=rb.ClassifierOptions(classifier=kind))
    return rb.predict(
        classifier, PATIENTS.new_cases, deciding=rb.DecisionOptions(gap_bias=None if kind == "paper" else 3)
    )


def coverage_in_words(user):
    return float(re.search(r"If the missing values .*, ([\d.]+)% of the cases are decided", user.text())[1])


def test_the_flexible_card_is_the_default_and_the_papers_is_one_click(example):
    assert marked(example) == ["Flexible classifier"]
    assert by_the_library("flexible").predicted != by_the_library("paper").predicted
    for card, kind in ((None, "flexible"), ("As in the paper", "paper"), ("Flexible classifier", "flexible")):
        for _ in range(2 if card else 0):  # the second click must not unmark it
            example.click(card)
            assert marked(example) == [card]
        example.go_to(3)
        example.open_more()
        assert ("Caution" in example.text()) == (kind == "flexible")
        example.go_to(6)
        example.click("Classify")
        assert example.page.result.cases.predicted == by_the_library(kind).predicted
        example.click_step(1)


def test_caution_and_gaps_as_evidence_reach_the_classifier(example):
    example.go_to(3)
    example.click("Weighted")
    example.open_more()
    example.type("Caution", "0.5")
    example.click("Whether a value is missing")
    example.go_to(4)
    usual = rb.ClassifierOptions(classifier="weighted")
    chosen = rb.ClassifierOptions(classifier="weighted", caution=0.5, gaps_as_evidence=not usual.gaps_as_evidence)
    expected, default = (rb.learn(PATIENTS.training, "diagnosis", options=each).weights for each in (chosen, usual))
    assert example.session.model.weights == expected != default


@pytest.mark.parametrize(
    ("idle", "sentence"),
    [
        (["coin"], 'This adds little or nothing beyond the others: "coin".'),
        (["coin", "die"], 'These add little or nothing beyond the others: "coin" and "die".'),
    ],
)
def test_learning_leads_with_the_forest_plot_and_names_what_adds_nothing(user, write, idle, sentence):
    """Every row comes with every face of the coin and of the die, so these say nothing of the class."""
    rows = [("high", "ill")] * 8 + [("low", "well")] * 8 + [("high", "well"), ("low", "ill")] * 2
    cases = [(sign, coin, die, y) for sign, y in rows for coin in "ht" for die in "abc"]
    frame = pd.DataFrame(cases, columns=["sign", "coin", "die", "y"])[["sign", *idle, "y"]]
    user.open(write(frame.to_csv(index=False).encode()))
    user.go_to(3)
    user.click("Weighted")
    user.go_to(4)
    assert 'The strongest evidence comes from "sign".' in user.text()
    assert sentence in user.text()
    plot = user.named("What was learned")
    assert isinstance(plot.chart, Forest)
    (row,) = plot.chart.rows
    assert (row.name, float(row.weight) > 0.5) == ("sign", True)
    for towards, state in (("ill", "high"), ("well", "low")):
        user.pick("Evidence for", towards)
        (row,) = plot.chart.rows
        assert (plot.chart.towards, row.states[np.argmax(row.best)]) == (towards, state)
    user.pick("Variable", "sign")
    assert user.table("Learned intervals").model().rowCount() == 2
    assert [each.name for each in plot.chart.series] == ["ill", "well"]
    user.pick("Variable", "All")
    user.pick("Evidence for", "ill")
    user.pick("Variable", "sign")
    assert [each.name for each in plot.chart.series] == ["well", "ill"]


def test_prediction_cross_validates_by_itself_and_only_once(user, write):
    user.open(write(PATIENTS.training.read_bytes()))
    user.go_to(6)
    assert user.page.result.question.subject == rb.FoldOptions()
    assert score(user).cases == 800
    user.tab("Every measure")
    assert f"{score(user).decided:,}" in user.text().splitlines()
    user.go_to(5)
    user.go_to(6)
    assert len(user.session.results) == 1


def test_coverage_falls_as_the_slider_allows_more_bias(example):
    example.go_to(6)
    example.click("Classify")
    example.tab("Gaps")
    unlimited = score(example).decided_without_limit
    slider = example.named("Gap bias", QSlider)
    assert "at most 3 times as biased" in example.text()
    example.slide("Gap bias", Qt.Key.Key_Home)
    assert "fall by chance" in example.text()
    decided = [score(example).decided]
    for _ in range(slider.maximum()):
        example.slide("Gap bias", Qt.Key.Key_Right)
        decided.append(score(example).decided)
        assert coverage_in_words(example) == pytest.approx(100 * score(example).coverage, abs=0.05)
    assert decided == sorted(decided, reverse=True)
    assert (decided[0], decided[-1]) == (200, unlimited)
    assert len(set(decided)) > 3
    assert example.page.result.question.deciding.gap_bias is None


def test_the_words_follow_a_drag_and_the_answers_follow_its_end(example):
    example.go_to(6)
    example.click("Classify")
    example.tab("Gaps")
    before = score(example).coverage
    release = example.drag("Gap bias", 0.25)
    promised = coverage_in_words(example)
    assert promised > 100 * before == 100 * score(example).coverage
    release()
    assert 100 * score(example).coverage == pytest.approx(promised, abs=0.05)
    example.tab("Performance")
    assert f"at a gap bias of {example.page.result.question.deciding.gap_bias:g}," in example.text()


@pytest.mark.parametrize(
    "way",
    [
        "Leave the 40 cases without an outcome",
        "The weighted classifier",
        'Assume that the gaps of "',
        "Assume that the gaps (are|fall)",
        "Always give the best guess",
    ],
)
def test_a_way_out_gives_the_coverage_that_it_promised(user, write, way):
    frame = pd.read_csv(PATIENTS.training)
    frame.loc[::3, "chest pain"] = None
    frame.loc[::20, "diagnosis"] = None
    user.open(write(frame.to_csv(index=False).encode()))
    user.click("As in the paper")
    user.go_to(6)
    before = score(user).coverage
    user.tab("Gaps")
    (notice,) = (each for each in user.visible(Notice) if re.match(f"note: {way}", each.accessibleName()))
    promised = int(re.search(r"(\d+)% would be decided", notice.accessibleName())[1])
    user.click_on(notice.findChild(QAbstractButton))
    assert 100 * score(user).coverage == pytest.approx(promised, abs=0.5)
    assert score(user).coverage > before


def test_a_case_shows_its_likeliest_class_and_its_tipping_point_in_words(example):
    example.go_to(6)
    example.click("Classify")
    example.tab("Cases")
    answer, _, likeliest, tipping_point, *_ = example.cells("Cases", 0)
    assert (likeliest.split(" (")[0], tipping_point) == (answer, "never")
    assert f"Likeliest: {answer}, 97%; this stands however the training gaps are filled." in example.text()
    example.pick("Show", "Undecided")
    answer, _, likeliest, tipping_point, *_ = example.cells("Cases", 0)
    assert answer == "undecided"
    assert re.fullmatch(r"(healthy|ill) \(\d\d% likely\)", likeliest)
    likeliest = re.sub(r" \((.*) likely\)", r", \1", likeliest)
    words = f"Likeliest: {likeliest}; this stands unless the missing values are over {tipping_point} times as biased"
    assert words in example.text()


@pytest.mark.parametrize(
    ("path", "class_name", "cases", "least_coverage", "least_auc"),
    [("uci/horse-colic.data", "column 24", 300, 0.75, 0.85), ("wild/survey_sample.sav", "cappun", 2599, 0.85, 0.65)],
)
def test_real_files_get_an_answer_by_next_alone(user, shared, path, class_name, cases, least_coverage, least_auc):
    user.open(shared / path)
    user.click("Next")
    user.pick("Outcome", class_name)
    for _ in range(4):
        user.click("Next")
    assert (user.step, user.problem) == (6, "")
    figures = user.page.result.answer.figures()
    assert figures["cases"] == cases
    assert figures["coverage"] > least_coverage
    assert figures["auc"] > least_auc
    found, cleared = figures["overall_sensitivity"], figures["overall_specificity"]
    assert f"is {found:.0%} and its specificity {cleared:.0%}." in user.text()
    user.tab("Every measure")
    rows = (row for block in user.named("Every measure").blocks if isinstance(block, Grid) for row in block.rows)
    (estimate,) = (row[2] for row in rows if row[1:2] == ("all",) and "likeliest" in row[0])
    assert estimate.startswith(f"{figures['overall_accuracy']:.1%}")
    user.tab("Gaps")
    assert coverage_in_words(user) == pytest.approx(100 * figures["coverage"], abs=0.05)


def test_the_prior_tables_of_many_classes_get_the_spare_room(user, tmp_path):
    pd.DataFrame({"a": list("xyz") * 16, "class": list("pqrstuvw") * 6}).to_csv(tmp_path / "many.csv", index=False)
    user.open(tmp_path / "many.csv")
    user.go_to(3)
    user.click("Weighted")
    user.wizard.resize(1008, 720)
    user.click("Prior probabilities")
    table = user.table("Class prior")
    assert (table.model().rowCount(), table.verticalScrollBar().maximum()) == (8, 0)
