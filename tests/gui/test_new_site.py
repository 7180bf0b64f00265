import pandas as pd
import pytest
from PySide6.QtWidgets import QTableView

import robust_bayes as rb
from roc_resources import PATIENTS


def test_rotterdams_model_is_mended_and_recalibrated_for_the_raw_german_file(user, shared, tmp_path):
    folder, variables = shared / "survival", rb.VariableOptions(follow_up="days", horizon=1826)
    options = rb.ClassifierOptions(classifier="flexible")
    rb.save(
        model := rb.learn(folder / "rotterdam-relapse.csv", "relapse", options=options, variables=variables),
        tmp_path / "model.roc",
    )
    user.with_file("Open saved work", tmp_path / "model.roc")
    user.with_file("Classify a file", folder / "gbsg.csv")
    assert 'has no column "relapse". Is it "status"' in user.text()
    user.click("Match columns")
    for row, column in ((8, "status"), (9, "rfstime")):
        user.click_cell("Variables and their columns", row, 0)
        user.pick("Its column", column)
    user.click("OK")
    user.click("Put it in bands")
    user.click("Mend…")
    user.pick("1 (81 cases)", "2")
    user.click("OK")
    assert user.session.results[-1].answer.quality == rb.predict(model, folder / "gbsg-relapse.csv").quality
    user.tab("New site")
    user.click("Recalibrate to these cases")
    user.with_file("Save it", tmp_path / "site.roc")
    assert rb.predict(rb.load(tmp_path / "site.roc"), folder / "gbsg.csv").observed_over_expected == pytest.approx(1)


def test_the_next_file_from_a_source_is_mended_alike_once_the_user_says_so(example, tmp_path):
    frame = pd.read_csv(PATIENTS.new_cases)
    for name, part in (("first", frame[:100]), ("second", frame[100:])):
        part.assign(glucose=(18 * part.glucose).round(1)).to_csv(tmp_path / f"{name}.csv", index=False)
    example.go_to(6)
    example.with_file("Choose a file", tmp_path / "first.csv")
    example.click("Convert it")
    example.with_file("Choose a file", tmp_path / "second.csv")
    assert example.session.results[-1].question.subject.convert == {}
    example.click("Mend it so")
    assert example.session.results[-1].question.subject.convert == {"glucose": "glucose / 18"}
    example.with_file("Choose a file", PATIENTS.new_cases)
    assert example.session.results[-1].question.subject.convert == {}


def test_prevalence_subgroups_stability_and_deleting_a_run(user):
    user.open(PATIENTS.training)
    user.go_to(3)
    user.click("Weighted")
    user.go_to(6)
    user.go_to(3)
    user.type("Prevalence (%)", "10")
    user.go_to(6)
    assert user.session.model.recalibration["shares"]["ill"] == pytest.approx(0.1)
    user.tab("Comparisons")
    user.pick("Performance by subgroup", "sex")
    assert user.cells("Performance for", 0)[0] == "sex: female"
    user.keys("Ctrl+Z")
    assert not [table for table in user.visible(QTableView) if "Performance for" in table.accessibleName()]
    user.tab("Stability")
    user.click("Work it out")
    assert "In resamples of these cases" in user.text()
    user.tab("One case")
    user.type("age", "60")
    assert "In resamples" in user.text()
    user.tab("Runs")
    user.click_cell("Runs", 0, 0)
    user.click("Delete")
    assert [run.number for run in user.session.runs] == [2]
