"""Confidence intervals: reference values, the textbook formulas, and how often they hold the truth."""

import tracemalloc
from collections import Counter
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import robust_bayes as rb
from robust_bayes.evaluation.metrics.auc import auc_interval, auc_of, difference_interval
from robust_bayes.evaluation.metrics.calibration import calibration_of
from robust_bayes.evaluation.metrics.confidence_intervals import Z, small_sample_factor, wilson
from robust_bayes.evaluation.metrics.confusion import score
from robust_bayes.evaluation.metrics.estimates import Estimates
from robust_bayes.evaluation.metrics.performance import Performance
from robust_bayes.evaluation.metrics.quality import Quality
from robust_bayes.variables import Cases
from roc_resources import PATIENTS


def test_wilsons_interval():
    assert wilson(0.7, 10) == pytest.approx((0.3968, 0.8922), abs=5e-5)
    for hits in (0, 3, 40):
        assert wilson(hits / 40, 40) == pytest.approx(stats.binomtest(hits, 40).proportion_ci(method="wilson"))


@pytest.mark.parametrize(("groups", "t"), [(2, 12.706205), (3, 4.302653), (8, 2.364624), (200, 1.971957)])
def test_intervals_from_few_groups_are_as_wide_as_students(groups, t):
    assert Z * small_sample_factor(groups) == pytest.approx(t * (1 - 1 / groups) ** -0.5)


def test_adult(roc_json, adult):
    found = roc_json("learn", adult[0], "--class", "last", "--test", adult[1])
    figures = [found[name] for name in ("overall_accuracy", "auc", "brier", "log_loss")]
    assert figures == pytest.approx([0.820773, 0.896190, 0.129962, 0.449719], abs=1e-6)
    assert found["intervals"]["auc"] == pytest.approx([0.891108, 0.901272], abs=1e-6)
    assert found["intervals"]["accuracy"] == pytest.approx(wilson(12_253 / 14_163, 14_163))


def estimates_of(scores, truth, groups=None):
    estimates = Estimates.blank(Cases(len(truth), {}, truth, groups=groups), len(scores))
    estimates.put(slice(None), scores)
    return estimates


def test_delongs_intervals_are_those_of_his_covariance_matrix():
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 60)
    models = (truth + random.normal(size=60) + random.normal(0, 0.5, (2, 60))).round()
    wins = (np.sign(models[:, truth == 1, None] - models[:, None, truth == 0]) + 1) / 2
    covariance = np.cov(wins.mean(axis=2)) / wins.shape[1] + np.cov(wins.mean(axis=1)) / wins.shape[2]
    first, second = (estimates_of(np.array([0 * each, each]), truth) for each in models)
    reach, contrast = Z * np.array([-1, 1]), np.array([1, -1])
    assert auc_of(first) == pytest.approx(wins[0].mean())
    assert auc_interval(0.5, first) == pytest.approx(0.5 + reach * covariance[0, 0] ** 0.5)
    assert difference_interval(0, first, second) == pytest.approx(reach * (contrast @ covariance @ contrast) ** 0.5)


@pytest.mark.parametrize(("class_count", "copies", "bytes_a_case"), [(2, 1000, 20), (40, 100, 60)])
def test_many_cases_are_measured_as_their_counted_rows_are_and_in_little_memory(class_count, copies, bytes_a_case):
    random = np.random.default_rng(0)
    truth = random.integers(0, class_count, 500).astype(np.uint8)
    scores = (random.normal(size=(class_count, 500)) + (truth == np.arange(class_count)[:, None])).round(1)
    counted = replace(estimates_of(scores, truth), counts=np.full(500, copies))
    many = estimates_of(scores.repeat(copies, axis=1), truth.repeat(copies))
    tracemalloc.start()
    intervals = (quality := Quality.of(many)).intervals(many)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < bytes_a_case * len(many)
    assert astuple(quality) == pytest.approx(astuple(Quality.of(counted)))
    for name, interval in quality.intervals(counted).items():
        assert np.ptp(intervals[name]) == pytest.approx(np.ptp(interval), rel=1e-4), name


def test_a_perfect_ranking_of_few_cases_is_not_taken_as_certain():
    truth = np.repeat([0, 1], [20, 3])
    assert auc_interval(1.0, estimates_of(np.array([0.0 * truth, truth]), truth)) == wilson(1, 3)


def test_repeats_narrow_nothing_and_their_spread_is_not_shown_as_an_interval(roc, roc_json):
    run = ("validate", PATIENTS.training, "--class", "diagnosis")
    once, often = (roc_json(*run, "--repeats", each)["intervals"] for each in (1, 9))
    assert {name: np.ptp(each) for name, each in often.items()} == pytest.approx(
        {name: np.ptp(each) for name, each in once.items()}, rel=0.1
    )
    assert "±" not in roc(*run, "--repeats", 9).out


def test_rows_that_only_repeat_a_subject_narrow_nothing():
    model, new = rb.learn(PATIENTS.training, "diagnosis"), pd.read_csv(PATIENTS.new_cases)
    once = rb.predict(model, new).confidence_intervals
    apart, together = (
        rb.predict(model, pd.concat([new] * 6), group=each).confidence_intervals for each in (None, "patient id")
    )
    for name, interval in once.items():
        assert np.ptp(together[name]) == pytest.approx(np.ptp(interval), rel=0.15), name
        assert np.ptp(apart[name]) < 0.5 * np.ptp(interval), name


def drawn(random, class_count, subjects, rows):
    """Two models' measures on a sample. A subject's rows share their class, and half of their noise."""
    truth = random.choice(class_count, subjects, p=[0.65, 0.35] if class_count == 2 else [0.5, 0.3, 0.2]).repeat(rows)
    groups, shape = np.arange(subjects).repeat(rows), (class_count, len(truth))
    noise = (random.normal(size=(class_count, subjects))[:, groups] + random.normal(size=shape)) / 2**0.5
    scores = noise + (truth == np.arange(class_count)[:, None])
    cases, classes = Cases(len(truth), {}, truth, groups=groups if rows > 1 else None), tuple("abc"[:class_count])
    own, other = (estimates_of(each, truth, cases.groups) for each in (scores, scores + random.normal(size=shape)))
    decisions = np.where(np.ptp(scores, axis=0) < 0.5, -1, scores.argmax(axis=0))
    options = rb.DecisionOptions(positive="b")
    return Performance((score(classes, truth, decisions),), Quality.of(own), options, cases, decisions, own), other


@pytest.mark.parametrize(
    ("class_count", "subjects", "rows", "samples"), [(2, 300, 1, 600), (3, 300, 1, 600), (2, 80, 4, 300)]
)
def test_the_intervals_hold_the_truth_about_95_times_in_100(class_count, subjects, rows, samples, monkeypatch):
    monkeypatch.setattr(
        "robust_bayes.evaluation.metrics.confidence_intervals._MOST_DRAWS", 100
    )  # a noisier bootstrap, for speed
    random, held = np.random.default_rng(class_count + rows), Counter()
    whole, other = drawn(random, class_count, 400_000, 1)
    truths = whole.values | {"difference": whole.quality.auc - auc_of(other)}
    for _ in range(samples):
        own, other = drawn(random, class_count, subjects, rows)
        paired = difference_interval(own.quality.auc - auc_of(other), own.estimates, other)
        held.update(
            name
            for name, (low, high) in (own.intervals | {"difference": paired}).items()
            if low <= truths[name] <= high
        )
    shares = {name: held[name] / samples for name in truths}
    assert shares == pytest.approx(dict.fromkeys(truths, 0.95), abs=3 * (0.95 * 0.05 / samples) ** 0.5 + 0.005)
    assert np.mean(list(shares.values())) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("rows", [1, 4])
def test_the_calibration_slopes_interval_holds_the_truth_too(rows, monkeypatch):
    monkeypatch.setattr(
        "robust_bayes.evaluation.metrics.confidence_intervals._MOST_DRAWS", 5
    )  # only the curve's bars are drawn
    random, held = np.random.default_rng(0), 0
    for _ in range(400):
        log_odds = random.normal(0, 2, 200)
        is_own = random.random(200) < special.expit(0.3 + 0.7 * log_odds)
        groups = np.arange(200).repeat(rows) if rows > 1 else None
        low, high = calibration_of(
            log_odds.repeat(rows), is_own.repeat(rows), Cases(200 * rows, {}, groups=groups)
        ).slope_interval
        held += low <= 0.7 <= high
    assert held / 400 == pytest.approx(0.95, abs=0.03)
