import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, recall_score, roc_auc_score

import robust_bayes as rb
from robust_bayes.evaluation.metrics.confidence_intervals import wilson
from roc_resources import PATIENTS

BY_W = rb.VariableOptions(weight="w")
WEIGHTED = rb.ClassifierOptions(classifier="weighted")


def patients(weights, path=PATIENTS.training):
    frame = pd.read_csv(path)
    return frame.assign(w=weights(len(frame)))


def uneven(size):
    return np.random.default_rng(0).lognormal(0, 0.7, size)


@pytest.mark.parametrize(("kind", "weight"), [("paper", 1e-9), ("weighted", 0.37), ("flexible", 4e12)])
def test_equal_weights_change_nothing(kind, weight):
    options = rb.ClassifierOptions(classifier=kind)
    found = rb.cross_validate(patients(lambda _: weight), "diagnosis", options=options, variables=BY_W)
    assert found.figures() == rb.cross_validate(PATIENTS.training, "diagnosis", options=options).figures()


def test_the_scale_does_not_matter_and_a_saved_model_is_the_same(tmp_path):
    options = rb.ClassifierOptions(classifier="flexible")
    small, large = (
        rb.learn(patients(lambda size, scale=scale: scale * uneven(size)), "diagnosis", options=options, variables=BY_W)
        for scale in (1, 4096)
    )
    rb.save(large, tmp_path / "model.roc")
    loaded = rb.load(tmp_path / "model.roc")
    first, second = (rb.predict(model, PATIENTS.new_cases) for model in (small, loaded))
    assert first.lower == pytest.approx(second.lower)
    assert (loaded.census.cases, loaded.census.missing_entries) == (800, patients(uneven).isna().sum().sum())
    assert any("scored unweighted" in note.text for note in second.notes)


def test_measures_are_scikit_learns_and_a_share_goes_by_its_effective_cases():
    model = rb.learn(patients(uneven), "diagnosis", options=WEIGHTED, variables=BY_W)
    new = patients(uneven, PATIENTS.new_cases)
    answers, is_ill = rb.predict(model, new, deciding=rb.DecisionOptions(rule="weak")), new.diagnosis == "ill"
    figures, (curves,), risks = answers.figures(), rb.curves(answers)["curves"], answers.probabilities[:, 1]
    assert figures["auc"] == pytest.approx(roc_auc_score(is_ill, risks, sample_weight=new.w))
    assert curves["average_precision"] == pytest.approx(average_precision_score(is_ill, risks, sample_weight=new.w))
    sensitivity = recall_score(is_ill, np.equal(answers.predicted, "ill"), sample_weight=new.w)
    effective = new.w[is_ill].sum() ** 2 / (new.w[is_ill] ** 2).sum()
    assert figures["intervals"]["sensitivity"] == pytest.approx(wilson(sensitivity, effective))
    fit = LogisticRegression(C=1e9, tol=1e-9).fit(np.log(risks / (1 - risks))[:, None], is_ill, new.w)
    assert curves["calibration"]["slope"] == pytest.approx(fit.coef_.item(), abs=1e-4)
    at = next(row for row in rb.curves(answers)["thresholds"] if row["threshold"] == 0.2)
    assert at["net_benefit"] == pytest.approx(np.average((risks > 0.2) * np.where(is_ill, 1, -0.25), weights=new.w))


def test_weights_undo_oversampling_and_their_intervals_cover():
    dice = np.random.default_rng(1)

    def sample(size, is_oversampled=True):
        x = dice.normal(size=size)
        y = dice.random(size) < 1 / (1 + np.exp(1.5 - 1.2 * x))
        chance = np.where(y, 1, 0.3) * np.where(x > 0, 1, 0.4) if is_oversampled else np.ones(size)
        return pd.DataFrame({"x": x.round(2), "w": 1 / chance, "y": y.astype(int)})[dice.random(size) < chance]

    model = rb.learn(sample(20_000), "y", options=WEIGHTED, variables=BY_W)
    everyone = rb.predict(model, sample(200_000, is_oversampled=False))
    assert everyone.observed_over_expected == pytest.approx(1, abs=0.05)
    truths = everyone.figures() | {"slope": rb.curves(everyone)["curves"][0]["calibration"]["slope"]}
    tried = [rb.predict(model, sample(1200)) for _ in range(150)]
    intervals = [
        each.confidence_intervals | {"slope": rb.curves(each)["curves"][0]["calibration"]["slope_interval"]}
        for each in tried
    ]
    for name in ("auc", "log_loss", "calibration_in_the_large", "observed_over_expected", "slope"):
        covered = np.mean([each[name][0] <= truths[name] <= each[name][1] for each in intervals])
        assert 0.9 <= covered <= 0.995, name


@pytest.mark.parametrize("more", [["--tune"], ["--classifier", "weighted", "--baselines"]])
def test_everything_runs_with_weights_groups_and_missing_classes(more, tmp_path, roc_json):
    frame = patients(uneven).assign(family=np.arange(800) // 3)
    frame.loc[:9, "diagnosis"], frame.loc[20:24, "w"] = None, 0
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    flags = ("--weight", "w", "--group", "family", "--folds", 2, "--shortcuts", *more)
    found = roc_json("validate", path, "--class", "diagnosis", *flags, "--log", tmp_path / "log.html")
    assert (found["cases"], found["training"]["missing_classes"], found["auc"] > 0.85) == (785, 10, True)
    assert found["effective_cases"] < 600


@pytest.mark.parametrize(("cell", "message"), [("-1", 'row 2 of data.csv holds "-1"'), ("heavy", 'holds "heavy"')])
def test_a_weight_that_cannot_be_is_refused(cell, message, write, refusal):
    assert message in refusal("learn", write(f"x,w,y / a,1,p / b,{cell},q / a,2,q"), "--class", "y", "--weight", "w")


def test_a_few_huge_weights_and_missing_ones_get_a_warning():
    for weights, words in (([500, 1], "A few weigh far more"), ([np.nan, 1], "0 or missing in 1 case"), ([2, 1], None)):
        frame = patients(lambda size, weights=weights: np.repeat(weights, [1, size - 1]))
        warnings = [note.text for note in rb.learn(frame, "diagnosis", variables=BY_W).notes if note.warning]
        assert [words in text for text in warnings] == ([True] if words else [])
