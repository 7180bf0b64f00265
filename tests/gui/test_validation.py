"""Steps 5 to 7 by their buttons: the verdict, thresholds, groups, copying and the report."""

import re

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

from robust_bayes.reports import Panels
from roc_gui.widgets.notices import Notice
from roc_gui.widgets.plot_view import PlotView


@pytest.fixture
def visits(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 8)).repeat(5, 0).round(2)).add_prefix("test ")
    frame["patient"] = [f"P{at}" for at in np.arange(60).repeat(5)]
    frame["outcome"] = random.choice(["ill", "well"], 60, p=[0.4, 0.6]).repeat(5)
    frame.to_csv(tmp_path / "visits.csv", index=False)
    return tmp_path / "visits.csv"


def test_next_alone_gives_a_verdict_curves_baselines_and_a_word_report(example, tmp_path):
    example.go_to(5)
    assert "gaps" in example.text().partition("Missing entries by outcome")[0]
    example.go_to(6)
    example.pick("Try it on", "Cross-validation")
    figures = example.page.result.answer.figures()
    low, high = figures["intervals"]["auc"]
    assert f"tells the outcomes apart: AUC {figures['auc']:.3f} ({low:.3f} to {high:.3f})" in example.text()
    assert "Logistic regression has AUC" in example.text()
    assert len(example.visible(QTabBar)) == 1
    assert [type(each.chart) for each in example.visible(PlotView)] == [Panels]
    example.tab("Comparisons")
    assert example.cells("Against the usual models", 2)[0].startswith("Logistic regression")
    example.go_to(7)
    assert example.conductor.step_page.title() == "Congratulations!"
    example.with_file("Save a report", tmp_path / "report")
    text = " ".join(each.text for each in docx.Document(tmp_path / "report.docx").paragraphs)
    assert all(part in text for part in ("Logistic regression does", "Decision curve", "TRIPOD+AI"))


def test_an_untried_classifier_is_not_congratulated(example):
    example.go_to(7)
    assert example.conductor.step_page.title() != "Congratulations!"
    assert "has not been tried" in example.text()


def test_the_threshold_is_dragged_and_then_decides(example):
    example.go_to(6)
    example.click("Classify")
    example.tab("Threshold")
    at_half = example.text()
    release = example.drag("Threshold", 0.2)
    slider, (result,) = example.named("Threshold"), example.session.results
    at = result.findings["thresholds"].outcomes[slider.value()]
    assert f"finds {at.true_positives} of its" in example.text() != at_half
    release()
    example.click("Decide with this threshold")
    (result,) = example.session.results
    assert result.question.deciding.threshold == at.threshold == pytest.approx(0.18, abs=0.03)
    assert result.answer.score.confusion[1].tolist() == [at.missed, at.found, at.positives_referred]
    example.pick("Class of interest", "healthy")
    assert 'Answering "healthy" above 50%' in example.text()


def test_a_repeated_id_is_offered_as_the_group_and_noise_is_then_not_congratulated(user, visits):
    user.open(visits)
    user.go_to(2)
    assert user.named("Class of interest").currentText() == "ill"
    user.go_to(6)
    assert user.session.results[-1].answer.quality.auc > 0.9
    (warning,) = (each.accessibleName() for each in user.visible(Notice) if '"patient"' in each.accessibleName())
    assert re.match('warning: "patient" looks like the id.* can look perfect on pure noise', warning)
    user.click("Keep them together")
    assert "does not clearly tell the outcomes apart" in user.text()
    user.go_to(7)
    assert user.conductor.step_page.title() != "Congratulations!"
    user.click_step(2)
    assert user.named("Subject id").currentText() == "patient"
    user.pick("Subject id", "(none)")
    assert "looks like the id" in user.text()


def test_what_takes_long_waits_for_its_button(example):
    example.click("As in the paper")  # it goes by the number of folds, which this classifier learns quickest
    example.go_to(6)
    example.pick("Try it on", "Cross-validation")
    example.type("Folds", "3")
    example.type("Repeats", "34")
    example.click("Cross-validate")
    assert "baselines" not in example.session.results[-1].findings
    example.tab("Gaps")
    example.click("Work it out")
    assert "Recovering the" in example.text()


def test_any_table_copies_as_a_table(example):
    table = example.table("Preview")
    table.setFocus()
    table.window().activateWindow()
    example.settle()
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert len(QApplication.clipboard().text().splitlines()) == 801
    example.go_to(5)
    example.click_on(example.named("Copy the table: The cases"))
    copied = QApplication.clipboard().mimeData()
    assert copied.text().splitlines()[0] == "Variable\tAll\thealthy\till\tSMD"
    assert copied.html().count("<tr>") == len(copied.text().splitlines())
    QApplication.clipboard().clear()
