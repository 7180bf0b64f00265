"""The wizard's recommended model: its panels, its switches, and the way back to bins."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel

import robust_bayes as rb
from robust_bayes.reports import Curve, Dots, EffectPanels, HeatMap
from roc_gui.widgets.notices import Notice
from roc_resources import PATIENTS


def notice(user, words):
    (found,) = (each for each in user.visible(Notice) if words in each.accessibleName())
    return found


def test_step_three_chooses_the_kind_and_the_pairs(example):
    example.go_to(3)
    example.open_more()
    example.type("Most pairs", "0")
    example.go_to(4)
    expected = rb.learn(PATIENTS.training, "diagnosis", options=rb.ClassifierOptions(classifier="flexible", pairs=0))
    assert example.session.model.weights == expected.weights
    example.go_to(3)
    example.click("Weighted")
    assert "Most pairs" not in example.text()
    example.go_to(4)
    assert example.session.model.schema.attribute("age").binning == "adaptive"


def test_learning_shows_a_panel_for_each_effect_and_a_sentence_for_each_pair(user, shared):
    user.open(shared / "wild/titanic_train.csv")
    user.go_to(2)
    user.pick("Outcome", "Survived")
    user.go_to(4)
    rows = [block for block in user.named("Effects").blocks if isinstance(block, EffectPanels)]
    panels = [panel for row in rows for panel in row.panels]
    assert (type(panels[0]), panels[0].title, list(panels[0].cases)) == (Dots, "Sex", [314, 577])
    assert user.text().count("multiplies the odds of") == sum(isinstance(each, HeatMap) for each in panels) > 0
    user.pick("Variable", "Age")
    (age,) = user.named("What was learned").chart.panels
    assert isinstance(age, Curve)
    assert (np.diff([age.lower, age.best, age.upper], axis=0) > 0).all()


def test_leaving_out_pairs_whose_gaps_leave_cases_undecided_is_offered(user, tmp_path):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame(dice.normal(size=(1500, 3)).round(2), columns=list("abc"))
    is_ill = dice.logistic(size=1500) < 2 * frame["a"] + frame["b"] * frame["c"]
    frame.mask(dice.random(frame.shape) < (0, 0.1, 0.1)).assign(outcome=is_ill).to_csv(
        tmp_path / "pair.csv", index=False
    )
    user.open(tmp_path / "pair.csv")
    user.go_to(6)
    user.tab("Gaps")
    user.slide("Gap bias", Qt.Key.Key_End)
    user.tab("Performance")
    (offer,) = (each for each in user.visible(QLabel) if "Leaving out the pairs" in each.text())
    promised = int(re.search(r"to (\d+)%", offer.text())[1])
    user.click_on(offer.parent().findChild(QAbstractButton))
    assert not user.session.model.scorecard.pairs
    assert 100 * user.page.result.cases.score.coverage == pytest.approx(promised, abs=0.5)


def test_a_file_that_lacks_an_attribute_can_get_a_model_without_it(user, tmp_path):
    pd.read_csv(PATIENTS.new_cases).drop(columns="glucose").to_csv(tmp_path / "new.csv", index=False)
    user.open(PATIENTS.training)
    user.go_to(6)
    user.with_file("Classify a file", tmp_path / "new.csv")
    user.click_on(notice(user, 'Learning again without "glucose"').findChild(QAbstractButton))
    assert "glucose" not in user.session.model.attributes
    assert user.page.result.cases.score.cases == 200


def test_a_shape_is_chosen_in_step_three(example):
    example.go_to(3)
    assert 'the chance of "ill"' in example.text()
    example.pick("Shape of age", "only falls")
    example.go_to(4)
    cases = pd.read_csv(PATIENTS.new_cases).dropna().iloc[[0] * 7].assign(age=range(25, 90, 10))
    assert (np.diff(rb.predict(example.session.model, cases).probabilities[:, 1]) <= 0).all()


def test_what_its_gaps_leave_out_is_named_and_can_be_used_anyway(user, tmp_path):
    frame = pd.read_csv(PATIENTS.training)
    iron = np.random.default_rng(0).normal(size=len(frame)) + (frame["diagnosis"] == "ill") / 2
    frame.insert(0, "iron", iron.round(2).where(frame.index % 4 == 0))
    frame.to_csv(tmp_path / "iron.csv", index=False)
    user.open(tmp_path / "iron.csv")
    user.go_to(4)
    assert "iron" in user.session.model.left_out
    user.pick("Variable", "iron")
    assert '"iron" is left out because of its gaps.' in user.text()
    user.click("Use anyway")
    assert user.session.model.left_out == ()
    assert user.session.model.weights["iron"] > 0


def test_a_blank_in_the_form_is_unknown_until_it_is_marked(user, tmp_path):
    frame = pd.read_csv(PATIENTS.training)
    frame["glucose"] = frame["glucose"].mask((frame["diagnosis"] == "ill") & (frame.index % 3 > 0))
    frame.to_csv(tmp_path / "telling.csv", index=False)
    user.open(tmp_path / "telling.csv")
    user.go_to(3)
    user.open_more()
    user.click("Whether a value is missing")
    user.go_to(6)
    user.tab("One case")
    user.type("age", "40")

    def risk():
        return int(re.search(r'probability of "ill" is (\d+)%', user.text())[1])

    unknown = risk()
    user.click_on(user.named("glucose: not measured"))
    assert risk() > unknown + 20
