"""Curves, thresholds and baselines, against scikit-learn and against the rule itself."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import robust_bayes as rb
from roc_resources import PATIENTS

WEIGHTED = rb.ClassifierOptions(classifier="weighted")
EVERYTHING = ("--curves", "--thresholds", "--baselines", "--gap-bias-curve", "--statistics")


@pytest.mark.parametrize("attributes", [["smoker", "age"], None], ids=["many ties", "few ties"])
@pytest.mark.parametrize("column", ["diagnosis", "chest pain"])
def test_the_curves_are_scikit_learns(column, attributes):
    training, new = (
        pd.read_csv(path, index_col=0).dropna(subset=column) for path in (PATIENTS.new_cases, PATIENTS.training)
    )
    answers = rb.predict(rb.learn(training[[*attributes, column]] if attributes else training, column), new)
    found = rb.curves(answers)["curves"]
    assert len(found) == (1 if column == "diagnosis" else 3)
    for own in found:
        truth, shares = new[column] == own["name"], answers.probabilities[:, answers.classes.index(own["name"])]
        tied = shares.round(9)
        alarms, hits, _ = metrics.roc_curve(truth, tied, drop_intermediate=False)
        precision, recall, _ = metrics.precision_recall_curve(truth, tied)
        assert np.allclose([own["false_positive_rate"], own["sensitivity"]], [alarms, hits])
        assert np.allclose([own["sensitivity"], own["precision"]], [recall[::-1], precision[::-1]])
        assert own["auc"] == pytest.approx(metrics.roc_auc_score(truth, tied))
        assert own["average_precision"] == pytest.approx(metrics.average_precision_score(truth, tied))
        fit = own["calibration"]
        assert np.allclose(
            [fit["observed"], fit["estimated"]], calibration_curve(truth, tied, n_bins=10, strategy="quantile")
        )
        usual = LogisticRegression(C=1e12, tol=1e-10).fit(np.log(shares / (1 - shares))[:, None], truth)
        assert [fit["intercept"], fit["slope"]] == pytest.approx([*usual.intercept_, *usual.coef_[0]], abs=1e-4)


@pytest.mark.parametrize("positive", ["healthy", "ill"])
@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.5])
def test_a_thresholds_outcome_is_what_deciding_with_it_gives(positive, threshold):
    deciding = rb.DecisionOptions(positive=positive, threshold=threshold, gap_bias=4)
    answers = rb.cross_validate(PATIENTS.training, "diagnosis", deciding=deciding).predictions
    (at,) = (each for each in rb.curves(answers)["thresholds"] if each["threshold"] == threshold)
    own = answers.classes.index(positive)
    assert answers.score.confusion[[own, 1 - own]][:, [own, 1 - own, 2]].tolist() == [
        [at["found"], at["missed"], at["positives_referred"]],
        [at["false_alarms"], at["cleared"], at["negatives_referred"]],
    ]
    truth, raised = answers.matched.cases.labels == own, answers.probabilities[:, own] > threshold
    odds = threshold / (1 - threshold)
    assert at["net_benefit"] == pytest.approx((raised & truth).mean() - (raised & ~truth).mean() * odds)
    assert at["net_benefit_of_all"] == pytest.approx(truth.mean() - (~truth).mean() * odds)


def test_the_class_of_interest_needs_no_threshold(roc_json, refusal):
    run = ("validate", PATIENTS.training, "--class", "diagnosis")
    usual, other = roc_json(*run), roc_json(*run, "--positive", "healthy")
    assert (usual["positive"], other["positive"], other["confusion"]) == ("ill", "healthy", usual["confusion"])
    assert other["sensitivity"] == usual["specificity"] != usual["sensitivity"]
    assert 'no class "dead"' in refusal(*run, "--positive", "dead")


def test_the_baselines_are_learned_on_the_same_folds():
    frame = pd.read_csv(PATIENTS.training, index_col=0)
    found = rb.cross_validate(frame, "diagnosis", options=WEIGHTED, baselines=True)
    by_name = {each["model"]: each for each in found.baselines}
    assert list(by_name) == ["commonest", "logistic", "paper", "drop", "skip", "state", "impute", "splines", "boosting"]
    truth, cases = frame["diagnosis"] == "ill", frame.drop(columns="diagnosis")
    numbers, shares = cases.select_dtypes("number").columns, np.zeros(len(frame))
    for fold in range(5):
        held = found.predictions.owners == fold
        scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        coder = make_column_transformer((scaled, numbers), remainder=OneHotEncoder())
        model = make_pipeline(coder, LogisticRegression()).fit(cases[~held], truth[~held])
        shares[held] = model.predict_proba(cases[held])[:, 1]
    usual = by_name["logistic"]
    assert usual["auc"] == pytest.approx(metrics.roc_auc_score(truth, shares), abs=1e-4)
    assert usual["brier"] == pytest.approx(metrics.brier_score_loss(truth, shares), abs=1e-4)
    assert usual["auc_difference"] == pytest.approx(found.quality.auc - usual["auc"])
    assert (by_name["commonest"]["auc"], by_name["commonest"]["overall_accuracy"]) == (0.5, (~truth).mean())


def test_the_other_classifier_is_as_it_would_be_by_itself_over_all_the_repeats():
    more = {"folds": rb.FoldOptions(repeats=3), "baselines": True}
    paper, weighted = (
        rb.cross_validate(PATIENTS.training, "diagnosis", options=each, **more) for each in (None, WEIGHTED)
    )
    assert (paper.baselines[2]["auc"], weighted.baselines[2]["auc"]) == (weighted.quality.auc, paper.quality.auc)
    assert paper.baselines[4]["auc"] == pytest.approx(paper.quality.auc)  # skipping gaps is its best estimate


def test_a_loss_to_logistic_regression_is_said_plainly(roc_json, tmp_path):
    common, own = np.random.default_rng(0).normal(size=(2, 400))
    pd.DataFrame({"a": 5 * common + own, "b": 5 * common, "y": own > 0}).to_csv(tmp_path / "data.csv", index=False)
    verdict = roc_json("validate", tmp_path / "data.csv", "--class", "y", "--baselines")["verdict"]
    assert "Logistic regression does better" in verdict


def test_a_saved_classifier_has_curves_but_no_baselines(roc_json, refusal, tmp_path):
    rb.save(rb.learn(PATIENTS.training, "diagnosis"), tmp_path / "model.roc")
    run = ("predict", tmp_path / "model.roc")
    assert roc_json(*run, PATIENTS.new_cases, "--curves")["curves"][0]["auc"] > 0.8
    assert "training data" in refusal(*run, PATIENTS.new_cases, "--baselines")
    assert "whose outcome is known" in refusal(*run, "--case", "age=50", "--curves")


def rows(*parts):
    return " / ".join(["x,y", *(f"{x},{y}" for x, y, times in parts for _ in range(times))])


@pytest.mark.parametrize(
    ("training", "test", "said"),
    [
        (rows(("a", "no", 30), ("b", "no", 9), ("b", "yes", 2), ("a", "yes", 1)), None, "only 3 cases of y = yes"),
        (rows(("a", "no", 30), ("b", "no", 9), ("b", "yes", 3)), None, "2 folds hold one outcome only"),
        (rows(("a", "no", 30), ("b", "yes", 1)), None, "has no case to learn them from"),
        (rows(("a", "no", 5), ("b", "yes", 5), ("a", "", 90), ("b", "", 90)), None, "No answer stands"),
        (rows(("a", "no", 9), ("b", "yes", 9)), rows(("a", "no", 3), ("b", "no", 1)), "so there is no AUC"),
        (rows(("a", "no", 9), ("b", "yes", 9)), rows(("a", "maybe", 3)), "so there is no AUC"),
        (rows(("a", "no", 9), ("b", "yes", 9)), rows(("a", "no", 1), ("b", "yes", 1)), "too few to say how sure"),
        (rows(("a", "no", 40), ("a", "yes", 20), ("a", "other", 6)), None, "no better than always answering"),
    ],
    ids=[
        "three events",
        "one class in a fold",
        "one event",
        "nothing decided",
        "one class",
        "new class",
        "two cases",
        "no use",
    ],
)
@pytest.mark.parametrize("classifier", ["paper", "weighted"])
def test_too_little_to_measure_gives_a_sentence(training, test, said, classifier, roc, write, tmp_path):
    run = ["learn", write(training), "--test", write(test, "new.csv")] if test else ["validate", write(training)]
    run += ["--class", "y", "--classifier", classifier, *EVERYTHING]
    outcome = roc(*run, "--log", tmp_path / "log.txt")
    log = " ".join((tmp_path / "log.txt").read_text("utf-8").split())
    assert (outcome.code, said in log) == (0, True), log
    assert not {"nan", "inf", "None"} & {word.strip("(),.%+−") for word in log.split()}
    assert json.loads(roc(*run, "--json").out)["verdict"]


@pytest.mark.parametrize(
    ("classes", "positive"),
    [
        ("3,3,3,1,2,4,5,9", "5"),
        ("Neutral,Neutral,Agree,Disagree,Strongly agree", "Strongly agree"),
        ("medium,medium,medium,high,high,low", "high"),
        ("18-24,18-24,65+,Under 18", "65+"),
        ("disease,no disease", "disease"),
        ("1 = Yes,2 = No", "1 = Yes"),
        ("not ill,not ill,not ill,flu,flu,cold", "flu"),
    ],
)
def test_the_default_class_of_interest_is_no_negation_and_no_middle(classes, positive, write, roc_json):
    path = write(" / ".join(["x,y", *(f"s{at % 3},{y}" for at, y in enumerate(classes.split(",") * 12))]))
    assert roc_json("validate", path, "--class", "y")["positive"] == positive


def test_a_threshold_is_not_for_the_censored(write, roc_json):
    path = write(" / ".join(["x,y", *(f"s{at % 3},{y}" for at, y in enumerate(["Died", "censored"] * 20))]))
    assert roc_json("validate", path, "--class", "y", "--threshold", 0.3)["positive"] == "Died"
