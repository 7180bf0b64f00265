"""A baseline is given all that the classifier was given."""

import warnings

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from roc_resources import PATIENTS


def by_model(found):
    return {each["model"]: each for each in found["baselines"]}


@pytest.mark.parametrize("flags", [["--gaps-as-evidence"], ["--gap-as-state", "a"]], ids=["evidence", "state"])
def test_where_gaps_are_evidence_the_baselines_learn_from_them_too(flags, roc, roc_json, tmp_path):
    random = np.random.default_rng(0)
    is_ill = random.random(600) < 0.4
    a = np.where(random.random(600) < np.where(is_ill, 0.6, 0.1), np.nan, random.normal(size=600))
    pd.DataFrame({"a": a, "b": random.normal(size=600), "y": is_ill}).to_csv(tmp_path / "data.csv", index=False)
    run = ("validate", tmp_path / "data.csv", "--class", "y", "--classifier", "weighted", "--baselines", *flags)
    found = roc_json(*run)
    assert found["auc"] > 0.7
    assert min(by_model(found)[name]["auc"] for name in ("logistic", "paper")) > 0.7
    assert 'whether "a" was missing' in " ".join(roc(*run).out.split())


@pytest.mark.parametrize("has_header", [True, False])
def test_the_baselines_get_the_attributes_that_tuning_dropped(has_header, roc_json, tmp_path):
    pd.read_csv(PATIENTS.new_cases, dtype=str).to_csv(tmp_path / "new.csv", index=False, header=has_header)
    run = ("learn", PATIENTS.training, "--class", "diagnosis", "--test", tmp_path / "new.csv", "--baselines")
    tuned, plain = roc_json(*run, "--tune"), roc_json(*run)
    assert tuned["tuning"]["dropped"]
    assert by_model(tuned)["logistic"]["auc"] == pytest.approx(by_model(plain)["logistic"]["auc"], abs=0.005)
    assert by_model(tuned)["weighted"]["auc"] == pytest.approx(
        roc_json(*run[:-1], "--tune", "--classifier", "weighted")["auc"]
    )


def test_with_tuning_the_logistic_penalty_is_tuned_too():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 30))).assign(y=["a", "b"] * 30)
    settled = {  # so that RoC's own model has little to tune
        "folds": rb.FoldOptions(folds=2),
        "priors": rb.Priors(precision=1),
        "variables": rb.VariableOptions(columns=dict.fromkeys(map(str, range(30)), rb.ColumnOptions(bins=2))),
    }
    tuned, plain = (rb.cross_validate(frame, "y", tune=each, baselines=True, **settled) for each in (True, False))
    assert tuned.baselines[1]["log_loss"] < 0.8 < plain.baselines[1]["log_loss"]


def test_the_other_classifiers_interval_allows_for_a_test_files_groups(roc_json, tmp_path):
    pd.concat([pd.read_csv(PATIENTS.new_cases)] * 4).to_csv(tmp_path / "new.csv", index=False)
    run = ("learn", PATIENTS.training, "--class", "diagnosis", "--group", "patient id", "--test", tmp_path / "new.csv")
    other = by_model(roc_json(*run, "--baselines"))["weighted"]["intervals"]["auc"]
    assert other == pytest.approx(roc_json(*run, "--classifier", "weighted")["intervals"]["auc"])


def test_the_callers_warning_filters_stay_as_they_were():
    import sklearn.linear_model  # noqa: F401  (loading it adds filters of SciPy's own)

    before = list(warnings.filters)
    rb.cross_validate(PATIENTS.training, "diagnosis", baselines=True)
    assert warnings.filters == before


def test_the_usual_models_are_fitted_anew_when_only_a_class_or_a_weight_differs():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=120), "w": 1.0})
    frame["y"] = np.where(frame["x"] + random.normal(size=120) > 0, "p", "q")
    weighted = rb.VariableOptions(weight="w")
    tables = frame, frame.assign(w=random.uniform(1, 9, 120)), frame.assign(y=frame["y"].replace({"p": "r"})), frame
    tried = [rb.cross_validate(each, "y", variables=weighted, baselines=True).baselines for each in tables]
    assert tried[0] == tried[3]
    assert all(same["log_loss"] != other["log_loss"] for same, other in zip(tried[0], tried[1], strict=True))
    assert tried[2][1]["auc"] == pytest.approx(tried[0][1]["auc"], abs=0.05)
