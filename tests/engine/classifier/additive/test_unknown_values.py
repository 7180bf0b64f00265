"""A case of which little is known: its other values are taken to be as they probably are, and not as average."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.reports import as_text

SIGNS = [f"sign {at}" for at in range(8)]


def intensive_care(seed, cases=6000):
    """A coma does no harm of itself. It goes with being very ill, which shows in eight signs."""
    dice = np.random.default_rng(seed)
    is_very_ill = dice.random(cases) < 0.15
    frame = pd.DataFrame((dice.normal(size=(cases, 8)) + 1.5 * is_very_ill[:, None]).round(2), columns=SIGNS)
    log_odds = 0.3 * frame.sum(axis=1) - 2
    frame["coma"] = np.where(dice.random(cases) < np.where(is_very_ill, 0.5, 0.005), "yes", "no")
    return frame.assign(y=np.where(dice.logistic(size=cases) < log_odds, "died", "lived"))


@pytest.fixture(scope="module")
def model():
    return rb.learn(intensive_care(0), "y", options=rb.ClassifierOptions(classifier="flexible"))


@pytest.fixture(scope="module")
def comatose():
    return intensive_care(1, 40_000).query("coma == 'yes'")


def test_a_comatose_patient_gets_the_risk_of_such_patients(model, comatose):
    risk = rb.predict(model, pd.DataFrame({"coma": ["yes"]})).probabilities[0, 0]
    assert risk == pytest.approx((comatose["y"] == "died").mean(), abs=0.04)
    assert risk > 0.7


def test_risks_stay_calibrated_with_most_values_unknown(model):
    new = intensive_care(2, 20_000)
    cases = new.drop(columns="y").mask(np.random.default_rng(0).random((20_000, 9)) < 0.7)
    risks = rb.predict(model, cases).probabilities[:, 0]
    bands = pd.DataFrame({"risk": risks, "died": new["y"] == "died"}).groupby(np.floor(risks * 5)).mean()
    assert bands["risk"].to_numpy() == pytest.approx(bands["died"].to_numpy(), abs=0.06)


def test_the_likely_range_is_that_of_such_patients_and_comes_before_the_possible_one(model, comatose):
    answers = rb.predict(model, pd.DataFrame({"coma": ["yes"]}), deciding=rb.DecisionOptions(positive="died"))
    pending = answers.explain(0).pending
    low, high = pending.likely[0]
    risks = rb.predict(model, comatose).probabilities[:, 0]
    assert np.mean((low <= risks) & (risks <= high)) == pytest.approx(0.9, abs=0.04)
    assert pending.lower[0] < low < high < pending.upper[0]
    assert f"is likely to be {low:.0%} to {high:.0%}, and could be from" in " ".join(
        as_text(answers.of_case(0).report).split()
    )


def test_a_pending_results_chances_follow_the_known_values(model):
    def chance_of_a_coma(sign):
        answers = rb.predict(model, pd.DataFrame([dict.fromkeys(SIGNS, sign)]))
        (test,) = answers.explain(0).pending.next_tests
        return {result.state: result.chance for result in test.results}["yes"]

    assert chance_of_a_coma(0) < 0.01
    assert chance_of_a_coma(2) == pytest.approx(0.5, abs=0.05)


def test_a_recalibration_maps_a_partly_known_cases_score_as_any_other(model):
    found = rb.recalibrate(rb.predict(model, intensive_care(3, 500).assign(**{SIGNS[0]: 0.0})), slope=True).classifier
    cases = intensive_care(4, 50).drop(columns=["y", *SIGNS[:5]])
    before, after = (np.diff(np.log(rb.predict(each, cases).probabilities))[:, 0] for each in (model, found))
    shift = np.diff(list(found.recalibration["intercepts"].values()))
    assert after == pytest.approx(shift + found.recalibration["slope"] * before, abs=1e-4)


def test_with_gaps_as_evidence_a_typed_blank_is_unknown_and_a_marked_one_is_a_gap(tmp_path, roc_json):
    frame = intensive_care(0, 2000)
    frame[SIGNS[0]] = frame[SIGNS[0]].mask((frame["y"] == "died") & (frame.index % 4 > 0))
    frame.to_csv(tmp_path / "data.csv", index=False)
    learn = "learn", tmp_path / "data.csv", "--class", "y", "--classifier", "flexible", "--gaps-as-evidence"
    blank, marked = (
        roc_json(*learn, "--case", "coma=no", "--case", f"sign 0={text}")["explanations"][0]["probability"][0]
        for text in ("", "not measured")
    )
    assert blank == pytest.approx((frame.query("coma == 'no'")["y"] == "died").mean(), abs=0.03)
    assert marked > 0.9
