"""The wizard's recommended model: its panels, its switches, and the way back to bins."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QAbstractButton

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
    assert example.session.model.fit.weights == expected.fit.weights
    example.go_to(3)
    example.pick("Kind of model", "Weighted")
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

    user.go_to(6)
    offer = notice(user, "Leaving out the pairs")
    promised = int(re.search(r"to (\d+)%", offer.accessibleName())[1])
    user.click_on(offer.findChild(QAbstractButton))
    assert not user.session.model.scorecard.pairs
    assert 100 * user.page.result.cases.score.coverage == pytest.approx(promised, abs=0.5)


def test_a_file_that_lacks_an_attribute_can_get_a_model_without_it(user, tmp_path):
    pd.read_csv(PATIENTS.new_cases).drop(columns="glucose").to_csv(tmp_path / "new.csv", index=False)
    user.open(PATIENTS.training)
    user.go_to(6)
    user.with_file("Choose a file to classify", tmp_path / "new.csv")
    user.click_on(notice(user, 'Learning again without "glucose"').findChild(QAbstractButton))
    assert "glucose" not in user.session.model.attributes
    assert user.page.result.cases.score.cases == 200
