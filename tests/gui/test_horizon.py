import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from roc_resources import COHORT


def test_rotterdam_to_germany_by_buttons(user, shared, tmp_path):
    user.open(shared / "survival" / "rotterdam-relapse.csv")
    user.go_to(2)
    assert user.named("Class of interest").currentText() == "1"
    user.click("Use as follow-up")
    assert "The risk of relapse within five years is 43.2% (95% CI 41.4% to 45.0%)." in user.text()
    user.slide("Drag the horizon", Qt.Key.Key_Left)
    assert "five years" not in user.text()
    user.slide("Drag the horizon", Qt.Key.Key_Right)
    user.click("OK")
    assert "RoC predicts relapse within five years from 8 predictors; the risk is 43%." in user.text()
    user.go_to(6)
    user.with_file("Classify a file", shared / "survival" / "gbsg-relapse.csv")
    answer = user.session.results[-1].answer
    assert answer.classes == ("no relapse", "relapse")
    assert (answer.quality.auc, answer.observed_over_expected) == pytest.approx((0.714, 1.065), abs=0.005)
    user.tab("One case")
    user.type("nodes", "5")
    assert "The risk of relapse within five years is" in user.text()
    user.go_to(7)
    user.with_file("Save a report", tmp_path / "report.docx")
    text = " ".join(each.text for each in docx.Document(tmp_path / "report.docx").paragraphs)
    assert all(words in text for words in ("over time, by estimated risk", "would be 41.5%, and if all had, 82.1%"))


def test_the_dialog_refuses_a_horizon_too_late_and_can_be_undone(user):
    user.open(COHORT.training)
    user.go_to(2)
    user.click("Follow-up")
    user.pick("Follow-up", "months")
    user.type("Horizon", "500")
    assert "past the last follow-up" in user.dialog.problem.text
    user.type("Horizon", "24")
    if user.dialog:
        user.click("OK")
    assert user.session.training.schema.horizon.words == "relapse within two years"
    user.click("Change the horizon")
    user.pick("Event", "death")
    user.click("OK")
    user.click("More")
    user.pick("Weight", "age")
    assert (user.session.training.schema.classes, user.session.training.schema.weight) == (("no death", "death"), "age")
    user.pick("Outcome", "treated")
    assert (user.session.training.schema.horizon, user.problem) == (None, "")
    user.keys("Ctrl+Z")
    assert user.session.training.schema.horizon.words == "death within two years"


def test_the_dialog_asks_what_an_unclear_status_means(user, tmp_path):
    frame = pd.read_csv(COHORT.training)
    frame.assign(status=frame["status"].replace("death", "group B")).to_csv(tmp_path / "cohort.csv", index=False)
    user.open(tmp_path / "cohort.csv")
    user.go_to(2)
    user.click("Follow-up")
    user.pick("Event", "relapse")
    user.pick("Follow-up", "months")
    assert 'Choose what "group B" means' in user.dialog.problem.text
    user.pick('"group B" means', "Another event came first")
    user.click("OK")
    assert user.session.choices.variables.competing == ("group B",)


def test_a_second_word_for_the_event_is_asked_about_and_merged(user, shared, tmp_path):
    frame = pd.read_csv(shared / "survival" / "rotterdam-relapse.csv")
    words = np.where(frame.pop("relapse") == 0, "alive", np.where(frame.index % 3, "dead", "died"))
    frame.assign(status=words).to_csv(tmp_path / "study.csv", index=False)
    user.open(tmp_path / "study.csv")
    user.go_to(2)
    user.click("Use as follow-up")
    assert 'Choose what "dead" means' in user.dialog.problem.text
    user.pick('"dead" means', "The same event")
    user.type("Call the event", "death")  # and Enter accepts the dialog
    assert "RoC predicts death within five years from 8 predictors; the risk is 43%." in user.text()
