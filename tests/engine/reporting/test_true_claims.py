"""What the verdict, the summary and the card say is true of all the cases, and includes the bad news."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices, Question
from robust_bayes.evaluation.metrics.calibration import RiskLevel
from robust_bayes.session import Project, Session, ask, save_project


def patients(size=600, gaps=0.25):
    dice = np.random.default_rng(0)
    x = dice.normal(size=(size, 3))
    frame = pd.DataFrame(x.round(2), columns=list("abc")).mask(dice.random(x.shape) < gaps)
    outcome = np.where(dice.logistic(size=size) < x @ [1.2, 0.8, 0.5] - 1, "ill", "fine")
    return frame.assign(sex=dice.choice(["f", "m"], size), y=outcome)


@pytest.fixture
def validated(roc_json, tmp_path):
    """The JSON, and the report's text."""

    def validated(frame, *flags):
        frame.to_csv(tmp_path / "study.csv", index=False)
        found = roc_json(
            "validate", tmp_path / "study.csv", "--class", "y", *flags, "--report", tmp_path / "report.txt"
        )
        return found, " ".join((tmp_path / "report.txt").read_text("utf-8").split())

    return validated


def test_sensitivity_and_specificity_lead_with_all_the_cases(validated, tmp_path):
    rule = ("--classifier", "points", "--threshold", 0.3, "--positive", "ill", "--subgroups", "sex")
    outputs = ("--predictions", tmp_path / "answers.csv", "--score-card", tmp_path / "card.html")
    found, report = validated(patients(), *rule, *outputs)
    answers = pd.read_csv(tmp_path / "answers.csv")
    is_flagged, is_ill = answers["probability(ill)"] > 0.3, answers["y"] == "ill"
    sensitivity, specificity = is_flagged[is_ill].mean(), 1 - is_flagged[~is_ill].mean()
    assert (found["overall_sensitivity"], found["overall_specificity"]) == pytest.approx((sensitivity, specificity))
    assert abs(found["sensitivity"] - sensitivity) > 0.02
    for text in (found["verdict"], report, (tmp_path / "card.html").read_text("utf-8")):
        first = float(re.search(r"[Ss]ensitivity\D*([\d.]+)%", text)[1])
        assert first == pytest.approx(100 * sensitivity, abs=0.5)
    for group in found["subgroups"]:
        assert group["overall_sensitivity"] == pytest.approx(
            is_flagged[is_ill & (answers["sex"] == group["state"])].mean()
        )


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_the_promise_names_the_outcomes_that_it_leaves_out(gaps, validated, tmp_path):
    frame = patients(gaps=gaps)
    frame.loc[:149, "y"] = None
    found, report = validated(
        frame, "--classifier", "flexible", "--drop-unlabelled", "--calculator", tmp_path / "c.html"
    )
    for text in (found["verdict"], report, (tmp_path / "c.html").read_text("utf-8")):
        assert "the 150 cases without an outcome" in text
        assert "25% of the cases were left out for want of an outcome" in text
    assert ("residual" in found["verdict"]) == bool(gaps)
    assert "data had no gaps" not in report


def test_a_gap_bias_says_that_it_does_not_limit_missing_outcomes(validated):
    frame = patients(gaps=0.05)
    frame.loc[:9, "y"] = None
    assert "does not limit missing outcomes" in validated(frame, "--gap-bias", 2)[0]["verdict"]


def test_the_summary_and_the_calculator_have_the_bad_news(validated, roc_json, tmp_path):
    frame, dice = patients(3000, 0), np.random.default_rng(1)
    echoes = {f"c{at}": (frame["c"] + dice.normal(0, 0.3, len(frame))).round(2) for at in range(5)}
    _, report = validated(frame.assign(**echoes), "--baselines", "--calculator", tmp_path / "calculator.html")
    for text in (report.partition("Methods")[0], (tmp_path / "calculator.html").read_text("utf-8")):
        assert "too extreme, with a calibration slope of 0." in text
        assert re.search("worse than [^.;]*logistic regression", text)


def test_runs_warn_of_cases_that_one_model_can_only_guess(roc, tmp_path):
    (frame := patients()).to_csv(tmp_path / "study.csv", index=False)
    session = Session(Choices(paths=(str(tmp_path / "study.csv"),), class_name="y"), True)
    session = ask(session, Question(rb.FoldOptions()))
    only_a = rb.VariableOptions(columns=dict.fromkeys(("b", "c", "sex"), rb.ColumnOptions(kind="ignored")))
    session = ask(session.choosing(replace(session.choices, variables=only_a)), Question(rb.FoldOptions()))
    save_project(Project(session), tmp_path / "study.rocp")
    shown = roc("run", tmp_path / "study.rocp", "--runs")
    assert f"{frame['a'].isna().sum()} of the 600 cases have none of the predictors" in " ".join(
        (shown.out + shown.err).split()
    )


def test_a_level_whose_interval_excludes_the_ideal_is_not_called_unknown():
    assert "cannot tell" in RiskLevel(0.3, 0.36, (0.29, 0.43), 0.3, (-0.02, 0.62)).in_a_sentence("ill")
    assert "seem too low" in RiskLevel(0.3, 0.36, (0.29, 0.43), 0.3, (0.02, 0.58)).in_a_sentence("ill")
