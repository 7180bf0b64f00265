"""A cross-validation's AUC compares only cases that one classifier scored."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.evaluation.metrics.auc import auc_interval, auc_of, difference_interval
from robust_bayes.evaluation.metrics.confidence_intervals import Z
from robust_bayes.evaluation.metrics.estimates import Estimates
from roc_resources import PATIENTS


def noise(seed, cases=60):
    values = np.random.default_rng(seed).normal(size=(cases, 4)).round(3)
    return pd.DataFrame(values, columns=list("abcd")).assign(y=["yes", "no"] * (cases // 2))


def in_folds(scores, truth, folds, groups=None):
    return Estimates(2, truth, groups, None, scores[None].astype(float), folds)


@pytest.mark.parametrize(("classifier", "folds"), [("paper", 2), ("paper", 10), ("paper", 45), ("weighted", 30)])
def test_noise_has_an_auc_of_a_half_at_any_number_of_folds(classifier, folds):
    more = {"options": rb.ClassifierOptions(classifier=classifier), "folds": rb.FoldOptions(folds=folds)}
    areas = [rb.cross_validate(noise(seed), "y", **more).quality.auc for seed in range(24)]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.07)


def test_with_one_case_a_fold_there_is_no_auc_and_a_sentence_says_why(roc, roc_json, tmp_path):
    noise(0).to_csv(tmp_path / "noise.csv", index=False)
    run = ("validate", tmp_path / "noise.csv", "--class", "y", "--folds", 60, "--curves", "--baselines")
    found = roc_json(*run)
    assert (found["auc"], found["curves"][0]["sensitivity"], found["baselines"][1]["auc"]) == (None, [], None)
    assert "no fold holds two outcomes" in found["verdict"]
    assert any("no fold holds two outcomes" in text for text in found["warnings"])
    assert "cannot tell which model" in " ".join(roc(*run, "--log", tmp_path / "log.html").out.split())


def test_a_note_says_how_many_cases_the_auc_rests_on():
    found = rb.cross_validate(noise(0), "y", folds=rb.FoldOptions(folds=50))
    assert any("rests on 20 of the 60 cases" in note.text and note.warning for note in found.notes)


def test_sites_with_other_prevalences_keep_the_auc_that_each_has(roc_json, shared):
    run = ("validate", shared.parent / "samples/faults/sites.csv", "--class", "y", "--group", "site")
    assert roc_json(*run, "--classifier", "weighted")["auc"] == pytest.approx(0.594, abs=0.001)


def test_the_variance_is_that_of_the_folds_combined():
    random = np.random.default_rng(0)
    truth, folds = random.integers(0, 2, 90), np.repeat([0, 1, 2], [20, 30, 40])
    models = (truth + random.normal(size=90) + 3 * folds + random.normal(0, 0.5, (2, 90))).round()
    wins = [
        (np.sign(models[:, (truth == 1) & (folds == at), None] - models[:, None, (truth == 0) & (folds == at)]) + 1) / 2
        for at in range(3)
    ]
    shares = np.array([each[0].size for each in wins]) / sum(each[0].size for each in wins)
    covariance = sum(
        share**2 * (np.cov(each.mean(axis=2)) / each.shape[1] + np.cov(each.mean(axis=1)) / each.shape[2])
        for share, each in zip(shares, wins, strict=True)
    )
    first, second = (in_folds(each, truth, folds) for each in models)
    reach, contrast = Z * np.array([-1, 1]), np.array([1, -1])
    assert auc_of(first) == pytest.approx(shares @ [each[0].mean() for each in wins])
    assert auc_interval(0.5, first) == pytest.approx(0.5 + reach * covariance[0, 0] ** 0.5)
    assert difference_interval(0, first, second) == pytest.approx(reach * (contrast @ covariance @ contrast) ** 0.5)


@pytest.mark.parametrize(("positives", "negatives"), [(1, 1), (1, 6), (3, 3)])
def test_the_standard_error_is_right_for_the_smallest_folds(positives, negatives):
    random = np.random.default_rng(0)
    truth = np.tile(np.repeat([1, 0], [positives, negatives]), 30)
    folds = np.arange(30).repeat(positives + negatives)
    samples = [in_folds(truth / 2 + random.normal(size=len(truth)), truth, folds) for _ in range(150)]
    errors = [np.ptp(auc_interval(0.5, each)) / (2 * Z) for each in samples]
    assert np.mean(errors) == pytest.approx(np.std(list(map(auc_of, samples))), rel=0.15)


@pytest.mark.parametrize("folds", [2, 5, 100])
def test_the_drawn_curve_has_the_auc_as_its_area(folds):
    found = rb.cross_validate(PATIENTS.training, "diagnosis", folds=rb.FoldOptions(folds=folds))
    (curve,) = rb.curves(found)["curves"]
    assert np.trapezoid(curve["sensitivity"], curve["false_positive_rate"]) == pytest.approx(found.quality.auc, 1e-6)
    assert curve["auc"] == found.quality.auc
    assert min(np.diff(curve["sensitivity"]).min(), np.diff(curve["false_positive_rate"]).min()) > -1e-9


def test_small_folds_do_not_flatter_the_precision_of_noise():
    validations = (rb.cross_validate(noise(seed), "y", folds=rb.FoldOptions(folds=30)) for seed in range(8))
    assert np.mean([rb.curves(each)["curves"][0]["average_precision"] for each in validations]) < 0.58


def test_the_methods_say_what_the_intervals_leave_out(roc, tmp_path):
    roc("validate", PATIENTS.training, "--class", "diagnosis", "--log", tmp_path / "log.txt")
    text = " ".join((tmp_path / "log.txt").read_text("utf-8").split())
    assert "leave out how much it would change with other training cases" in text
    assert "Parker BJ" in text
