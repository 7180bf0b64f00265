"""The usual shortcuts, against an ordinary naive Bayes written out in full."""

import re

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

PRECISION, CUTS = 5, [-0.5, 0.4, 1.1]


def sample(count, seed):
    random = np.random.default_rng(seed)
    label = random.choice(3, count, p=[0.5, 0.3, 0.2])
    columns = {
        name: np.where(random.random(count) < 0.5, np.array([*states])[label], random.choice([*states], count))
        for name, states in {"a": "xyz", "b": "wvu", "c": "llk", "d": "mnm"}.items()
    }
    frame = pd.DataFrame(columns | {"e": (0.6 * label + random.normal(size=count)).round(2)})
    gaps = random.random(frame.shape) < np.outer(1 + label, [0.08, 0.05, 0.03, 0, 0.06])
    return frame.mask(gaps).assign(y=np.array([*"pqr"])[label])


def binned(frame):
    return frame.assign(e=pd.cut(frame["e"], [-np.inf, *CUTS, np.inf]).astype(object))


def naive_bayes(training, cases):
    """The answers, and their probabilities. Gaps are skipped."""
    joint = {}
    for label, own in training.groupby("y"):
        joint[label] = PRECISION / 3 + len(own)
        for name in "abcde":
            seen = own[name].value_counts().reindex(training[name].dropna().unique(), fill_value=0)
            seen += PRECISION / 3 / len(seen)
            joint[label] *= cases[name].map(seen / seen.sum()).astype(float).fillna(1)
    joint = pd.DataFrame(joint)
    return joint.idxmax(axis=1), joint.max(axis=1) / joint.sum(axis=1)


@pytest.mark.parametrize("seed", [0, 1])
def test_every_shortcut_scores_as_naive_bayes_on_data_so_prepared(roc, roc_json, tmp_path, seed):
    training, cases = sample(150, seed), sample(400, seed + 10)
    training.to_csv(tmp_path / "old.csv", index=False)
    cases.to_csv(tmp_path / "new.csv", index=False)
    run = ("learn", tmp_path / "old.csv", "--class", "y", "--test", tmp_path / "new.csv", "--shortcuts")
    run += ("--precision", PRECISION, "--cut-points", "e=" + ",".join(map(str, CUTS)))
    found = roc_json(*run, "--predictions", tmp_path / "out.csv")
    decided = pd.read_csv(tmp_path / "out.csv")["predicted"].notna()

    usual = training.mode().iloc[0].to_dict() | {"e": training["e"].mean()}
    skipping, sureness = naive_bayes(binned(training), binned(cases))
    answers = {
        "drop": naive_bayes(binned(training).dropna(), binned(cases).dropna())[0],
        "skip": skipping,
        "state": naive_bayes(binned(training).fillna("gap"), binned(cases).fillna("gap"))[0],
        "impute": naive_bayes(binned(training.fillna(usual)), binned(cases.fillna(usual)))[0],
        "abstain": skipping[sureness.sort_values(kind="stable").index[(~decided).sum() :]],
    }
    correct = {method: (own == cases["y"][own.index]).sum() for method, own in answers.items()}
    methods = {each["method"]: each for each in found["shortcuts"]}
    for method, own in answers.items():
        assert (methods[method]["decided"], methods[method]["correct"]) == (len(own), correct[method]), method
        assert methods[method]["relative_gain"] == pytest.approx((correct[method] - correct["drop"]) / 400)
    right = skipping == cases["y"]
    assert found["naive_bayes_on_decided"] == pytest.approx(right[decided].mean())
    assert found["naive_bayes_on_undecided"] == pytest.approx(right[~decided].mean())

    text = " ".join(roc(*run).out.split())
    points = (methods["weak"]["correct"] - max(correct[name] for name in ("skip", "state", "impute"))) / 4
    said = re.search(r"weak dominance is (?:as accurate as|(\S+) points (more|less))", text)
    assert float(said[1] or 0) * (-1 if said[2] == "less" else 1) == pytest.approx(points, abs=0.051)
    assert f"right on {right[decided].mean():.1%} of the cases that stochastic dominance decides" in text


def test_the_shortcuts_of_a_cross_validation_are_pooled_over_its_folds(roc_json, tmp_path):
    frame = sample(60, 0)
    frame.to_csv(tmp_path / "data.csv", index=False)
    found = roc_json("validate", tmp_path / "data.csv", "--class", "y", "--folds", 3, "--shortcuts")
    methods = {each["method"]: each for each in found["shortcuts"]}
    assert {each["cases"] for each in methods.values()} == {60}
    assert methods["drop"]["decided"] == len(frame.dropna())
    weak = rb.cross_validate(frame, "y", folds=rb.FoldOptions(folds=3), deciding=rb.DecisionOptions(rule="weak"))
    assert methods["weak"]["accuracy"] == pytest.approx(weak.accuracy)
