"""Whether risks are too high or too low, and what is said where the cases cannot tell."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

import robust_bayes as rb
from robust_bayes.evaluation.metrics.calibration import Calibration, calibration_of, risk_level_of
from robust_bayes.variables import Cases

RISKS, OUTCOMES = np.array([0.1, 0.2, 0.2, 0.4, 0.5, 0.7, 0.8, 0.9]), np.array([0, 0, 1, 0, 1, 1, 1, 1], bool)


def level_of(log_odds, outcomes, **more):
    return risk_level_of(log_odds, outcomes, Cases(len(outcomes), {}, **more))


def test_the_worked_case():
    level = level_of(special.logit(RISKS), OUTCOMES)
    assert list(level.values.values()) == pytest.approx([1.315789, 0.881692], abs=1e-6)
    # From R: confint.default(glm(y ~ 1, binomial, offset = qlogis(p))), and prop.test for 7.26 cases.
    assert level.in_the_large_interval == pytest.approx((-0.814776, 2.578161), abs=1e-4)
    assert level.intervals["observed_over_expected"] == pytest.approx((0.618263, 1.831172), abs=1e-6)
    joint = calibration_of(special.logit(RISKS), OUTCOMES, Cases(8, {}))
    assert (joint.intercept, joint.slope) == pytest.approx((1.2842, 1.5921), abs=1e-4)


def test_counted_rows_are_their_cases_and_copies_of_a_subject_narrow_nothing():
    log_odds, outcomes = np.tile(special.logit(RISKS), 10), np.tile(OUTCOMES, 10)
    once, counted = level_of(log_odds, outcomes), level_of(log_odds[:8], OUTCOMES, counts=np.full(8, 10))
    copied = level_of(log_odds.repeat(4), outcomes.repeat(4), groups=np.arange(80).repeat(4))
    for name, interval in once.intervals.items():
        assert counted.intervals[name] == pytest.approx(interval)
        assert np.ptp(copied.intervals[name]) == pytest.approx(np.ptp(interval), rel=0.15)


@pytest.mark.parametrize("size", [1, 40, 5000])
def test_the_shift_is_found_however_extreme_the_estimates_are(size):
    log_odds = size * np.array([-3.0, -2, -2, -1, 1])
    level = level_of(log_odds, np.array([0, 1, 1, 1, 1], bool))
    assert special.expit(log_odds + level.in_the_large).sum() == pytest.approx(4)


def cohort(seed, cases, shift=0.0):
    random = np.random.default_rng(seed)
    x = random.integers(0, 5, cases)
    return pd.DataFrame(
        {"x": x, "y": np.where(random.random(cases) < special.expit(0.6 * x - 3.2 + shift), "yes", "no")}
    )


@pytest.mark.parametrize(
    ("cases", "shift", "said", "ratio"),
    [
        (4000, 0.7, "chances of y = yes are too low", 1.65),
        (4000, -0.7, "chances of y = yes are too high", 0.55),
        (4000, 0, "chances of y = yes are at about the right level", 1),
        (40, 0, "cannot tell whether its chances", None),
    ],
)
def test_the_verdict_says_whether_risks_are_too_high_or_too_low(cases, shift, said, ratio, roc_json, tmp_path):
    cohort(0, 8000).to_csv(tmp_path / "old.csv", index=False)
    cohort(1, cases, shift).to_csv(tmp_path / "new.csv", index=False)
    found = roc_json("learn", tmp_path / "old.csv", "--class", "y", "--test", tmp_path / "new.csv")
    assert said in found["verdict"]
    assert found["observed_over_expected"] == pytest.approx(ratio or 1, rel=0.1 if ratio else 1)
    for name in ("observed_over_expected", "calibration_in_the_large"):
        assert found["intervals"][name][0] < found[name] < found["intervals"][name][1]
        assert getattr(rb.predict(rb.learn(tmp_path / "old.csv", "y"), tmp_path / "new.csv"), name) == found[name]


def test_a_common_class_is_judged_as_strictly_as_a_rare_one():
    model, new = rb.learn(cohort(0, 8000), "y"), cohort(1, 4000, -0.3)
    for positive, said in (("yes", "too high"), ("no", "too low")):
        assert said in rb.predict(model, new, deciding=rb.DecisionOptions(positive=positive)).verdict().text


@pytest.mark.parametrize(
    ("slope", "interval", "said"),
    [
        (0.01, (-1.2, 1.2), "cannot tell"),
        (1.0, None, "cannot tell"),
        (0.95, (0.8, 1.1), "about the right spread"),
        (0.98, (0.97, 0.99), "about the right spread"),
        (0.6, (0.4, 0.8), "are too extreme"),
        (1.6, (1.2, 2.0), "are too cautious"),
    ],
)
def test_a_slope_is_called_right_only_where_its_interval_shows_that(slope, interval, said):
    assert said in Calibration([], [], [], 0, slope, None, interval).slope_in_a_sentence()
