from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import robust_bayes as rb
from robust_bayes.choices import Choices, Question
from robust_bayes.session import Project, Session, analyse, ask, save_project
from roc_resources import COHORT, PATIENTS

VALIDATE = ("validate", PATIENTS.training, "--class", "diagnosis")


def test_a_subgroups_figures_are_those_of_its_cases_alone():
    variables = rb.VariableOptions(follow_up="months", horizon=60, event="relapse")
    model, frame = rb.learn(COHORT.training, "status", variables=variables), pd.read_csv(COHORT.new_cases)
    groups = rb.subgroups(rb.predict(model, frame), "sex", "marker")
    assert [group["state"][0] for group in groups] == ["f", "m", "≤", "(", ">", "("]
    assert [group["small"] for group in groups] == [False] * 5 + [True]
    alone = rb.predict(model, frame[frame.sex == "male"]).figures()
    for key in ("cases", "auc", "observed_over_expected", "sensitivity"):
        assert groups[1][key] == pytest.approx(alone[key])
    assert groups[1]["intervals"]["auc"] == pytest.approx(alone["intervals"]["auc"])


def test_each_site_is_left_out_in_turn(tmp_path, roc, roc_json, refusal):
    frame = pd.read_csv(PATIENTS.training).assign(site=[f"site {at % 8}" for at in range(800)])
    frame.to_csv(path := tmp_path / "sites.csv", index=False)
    flags = ("validate", path, "--class", "diagnosis", "--site")
    found = roc_json(*flags, "site", "--log", tmp_path / "log.txt")["sites"][3]
    there = frame[frame.site == found["state"]]
    answers = rb.predict(rb.learn(frame.drop(there.index).drop(columns="site"), "diagnosis"), there)
    assert found["auc"] == pytest.approx(roc_auc_score(there.diagnosis, answers.probabilities[:, 1]))
    assert found["intervals"]["auc"] == pytest.approx(answers.confidence_intervals["auc"])
    assert all(words in (tmp_path / "log.txt").read_text("utf-8") for words in ("left out in turn", "--site site"))
    assert 'no column "ward"' in refusal(*flags, "ward")


@pytest.mark.parametrize("copies", [1, 5])
def test_runs_have_the_paired_difference_that_the_baselines_give(copies, tmp_path):
    frame = pd.concat([pd.read_csv(PATIENTS.training)] * copies).drop(columns="patient id")
    frame.assign(age=frame.age + np.random.default_rng(0).integers(-9, 9, len(frame))).to_csv(
        tmp_path / "data.csv", index=False
    )
    session = ask(
        Session(Choices(paths=(str(tmp_path / "data.csv"),), class_name="diagnosis"), True), Question(rb.FoldOptions())
    )
    session = ask(session.choosing(session.choices.with_classifier("weighted")), Question(rb.FoldOptions()))
    finding = analyse(session, session.results[-1], "baselines").results[-1].findings["baselines"]
    paper = next(each for each in finding.figures()["baselines"] if each["model"] == "paper")
    save_project(Project(replace(session, results=())), tmp_path / "work.rocp")
    first, second = (run["auc_difference"] for run in rb.run_project(tmp_path / "work.rocp").runs)
    assert (first, second["against"], second["value"]) == (None, 1, pytest.approx(paper["auc_difference"]))
    assert np.ptp(second["interval"]) == pytest.approx(
        np.ptp(paper["intervals"]["auc_difference"]), rel=1e-3 if copies == 1 else 0.06
    )


def test_runs_on_other_cases_are_not_paired_and_a_run_can_be_deleted(tmp_path, roc, roc_json):
    project = tmp_path / "work.rocp"
    roc_json(*VALIDATE, "--save-project", project, "--name-run", "first")
    roc_json("run", project, "--data", PATIENTS.new_cases, "--save-project", project)
    assert "cannot be paired" in roc("run", project, "--runs").out
    roc_json("run", project, "--delete-run", "first", "--save-project", project)
    assert [run["number"] for run in roc_json("run", project, "--runs")["runs"]] == [2]
