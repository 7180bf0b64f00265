import itertools
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import robust_bayes as rb
from enumeration import completions
from robust_bayes.scorecards import Recalibration
from roc_resources import COHORT, PATIENTS

WEIGHTED = rb.ClassifierOptions(classifier="weighted")


def site(size, seed, shift=0.0, classes=2):
    dice = np.random.default_rng(seed)
    x = dice.normal(size=(size, 2))
    scores = np.array([0 * x[:, 0], x[:, 0] + shift, x[:, 1] - shift][:classes]) + dice.gumbel(size=(classes, size))
    return pd.DataFrame(x.round(2), columns=["a", "b"]).assign(y=np.array(list("pqr"))[scores.argmax(axis=0)])


@pytest.mark.parametrize(
    ("kind", "classes", "slope"), list(itertools.product(["paper", "flexible"], [2, 3], [False, True]))
)
def test_as_many_are_expected_as_were_observed(kind, classes, slope, tmp_path):
    model = rb.learn(site(600, 0, classes=classes), "y", options=rb.ClassifierOptions(classifier=kind))
    new = site(500, 1, 0.8, classes)
    found = rb.recalibrate(rb.predict(model, new), slope=slope)
    rb.save(found.classifier, tmp_path / "model.roc")
    after = rb.predict(rb.load(tmp_path / "model.roc"), new)
    assert after.probabilities.mean(axis=0) == pytest.approx(new.y.value_counts(normalize=True).sort_index())
    assert found.figures["before"]["observed_over_expected"] > 1.2
    assert found.figures["after"]["observed_over_expected"] == pytest.approx(1, abs=0.02)
    assert found.figures["after"]["log_loss"] > after.quality.log_loss  # as it is of cases that were not seen


def test_the_slope_is_that_of_logistic_regression():
    answers = rb.predict(rb.learn(site(200, 0), "y"), new := site(500, 1, 0.8))
    theirs = LogisticRegression(C=1e9, tol=1e-10).fit(np.diff(np.log(answers.probabilities)), new.y)
    ours = rb.recalibrate(answers, slope=True).classifier.recalibration
    assert [ours["slope"], ours["intercepts"]["q"]] == pytest.approx(
        [theirs.coef_.item(), theirs.intercept_.item()], abs=1e-4
    )


@pytest.mark.parametrize("slope", [False, True])
def test_with_censoring_observed_over_expected_is_one_too(slope):
    variables = rb.VariableOptions(follow_up="months", horizon=60, event="relapse")
    answers = rb.predict(rb.learn(COHORT.training, "status", options=WEIGHTED, variables=variables), COHORT.new_cases)
    after = rb.predict(rb.recalibrate(answers, slope=slope).classifier, COHORT.new_cases)
    assert (answers.observed_over_expected > 1.2, after.observed_over_expected) == (True, pytest.approx(1))
    assert after.quality.auc == pytest.approx(answers.quality.auc)


@cache
def learned_from(rows, classes):
    """Many completions hold the same rows."""
    frame = pd.DataFrame(rows, columns=["A", "class"])
    kinds = {"A": pd.CategoricalDtype(["x", "y"]), "class": pd.CategoricalDtype(classes)}
    return rb.learn(frame.astype(kinds), "class", priors=rb.Priors(precision=0.5))


@pytest.mark.parametrize("seed", range(40))
def test_no_completion_leaves_a_recalibrated_interval(seed):
    dice, states = np.random.default_rng(seed), {"A": list("xy"), "class": list("pqrs"[: 2 + seed % 3])}
    rows = [{"A": dice.choice(states["A"]), "class": label} for label in states["class"] * (1 + seed % 2)]
    rows += [{"A": "x", "class": None}, {"A": "y", "class": None}, {"A": None, "class": dice.choice([None, "p"])}]
    size = len(states["class"])
    moved = Recalibration(tuple(dice.normal(size=size)), dice.choice([0.15, 0.5, 1, 2.5]), (1 / size,) * size)
    cases = pd.DataFrame({"A": ["x", "y", None]})

    def in_order(rows):
        return tuple(sorted(((row["A"], row["class"]) for row in rows), key=str))

    def answers(rows):
        return rb.predict(learned_from(rows, tuple(states["class"])).recalibrated(moved), cases)

    bounds = answers(in_order(rows))
    for filled in map(answers, set(map(in_order, completions(rows, states)))):
        assert (bounds.lower - 1e-12 <= filled.probabilities).all()
        assert (filled.probabilities <= bounds.upper + 1e-12).all()


def test_a_stated_prevalence_multiplies_the_odds_and_can_be_stated_anew():
    model = rb.learn(frame := site(400, 0), "y", options=WEIGHTED)
    rare = rb.with_prevalence(rb.with_prevalence(model, {"q": 0.3}), {"q": 0.02})
    before, after = (np.diff(np.log(rb.predict(each, frame).probabilities)) for each in (model, rare))
    assert after - before == pytest.approx(np.log(0.02 / 0.98 * (frame.y == "p").sum() / (frame.y == "q").sum()))


def test_a_cross_validation_mimics_the_stated_prevalence(roc_json):
    flags = ("validate", PATIENTS.training, "--class", "diagnosis", "--classifier", "weighted", "--baselines")
    plain, rare = roc_json(*flags), roc_json(*flags, "--prevalence", "ill=0.05")
    assert rare["per_class"][1]["cases"] == 40
    assert [rare["auc"], rare["observed_over_expected"]] == pytest.approx([plain["auc"], 1], abs=0.06)
    assert rare["baselines"][1]["log_loss"] == pytest.approx(rare["log_loss"], abs=0.03)


def test_the_commands_say_what_was_done(tmp_path, roc, roc_json, refusal):
    model, new = tmp_path / "model.roc", tmp_path / "new.roc"
    learned = roc_json(
        "learn",
        PATIENTS.training,
        "--class",
        "diagnosis",
        "-o",
        model,
        "--class-prior",
        "ill=0.1",
        "--class-prior",
        "healthy=0.9",
    )
    assert any("state the prevalence" in text for text in learned["notes"])
    assert roc_json("recalibrate", model, "--prevalence", "ill=0.1", "-o", new)["recalibration"]["shares"][
        "ill"
    ] == pytest.approx(0.1)
    assert 'stated prevalence of 10.0% "ill"' in roc("predict", new, "--case", "age=50").out
    found = roc_json("recalibrate", model, PATIENTS.new_cases, "--slope", "-o", new, "--log", tmp_path / "log.txt")
    assert {"--recalibration", "--slope"} <= set((tmp_path / "log.txt").read_text("utf-8").split())
    again = roc_json("predict", new, PATIENTS.new_cases)
    assert (again["recalibration"]["source"], again["usage"]["validated"]["cases"]) == (PATIENTS.new_cases.name, 200)
    assert again["recalibration"]["slope"] == found["recalibration"]["slope"] != 1
    assert "state the --prevalence" in refusal("recalibrate", model, "-o", new)
    assert 'but the classes are "healthy"' in refusal("predict", model, PATIENTS.new_cases, "--prevalence", "sick=0.1")
    pd.read_csv(PATIENTS.new_cases).head(6).to_csv(tmp_path / "few.csv", index=False)
    assert "needs 5 cases of each outcome" in refusal("recalibrate", model, tmp_path / "few.csv", "-o", new)


def test_sampling_weights_count_in_a_recalibration():
    """The classifier gives every case one half. By weight, three quarters of the site's cases are q."""
    training = pd.DataFrame({"a": list("uv") * 20, "y": list("ppqq") * 10, "w": 1})
    model = rb.learn(training, "y", variables=rb.VariableOptions(weight="w"))
    new = training.assign(w=[1, 1, 3, 3] * 10)
    recalibrated = rb.recalibrate(rb.predict(model, new)).classifier
    assert rb.predict(recalibrated, new).probabilities[:, 1] == pytest.approx(0.75)
