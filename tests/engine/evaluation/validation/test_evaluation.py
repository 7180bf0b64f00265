import statistics

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes import DecisionOptions, FoldOptions, VariableOptions
from robust_bayes.evaluation.metrics.confusion import score
from robust_bayes.evaluation.validation.folds import stratified_folds
from robust_bayes.progress import silent
from roc_resources import PATIENTS


def test_folds_are_stratified_seeded_and_leave_out_unlabelled_cases():
    classes = np.array([0] * 50 + [1] * 10 + [2] * 7, np.uint8)
    first, second = stratified_folds(classes, 2, FoldOptions(repeats=2, seed=3))
    assert [np.bincount(classes[rows]).tolist() for rows in first] == [[10, 2]] * 5
    assert sorted(np.concatenate(first)) == list(range(60))
    assert not np.array_equal(first, second)
    assert np.array_equal(first, next(stratified_folds(classes, 2, FoldOptions(seed=3))))


@pytest.mark.parametrize(
    ("binning", "tune"), [("equal-width", False), ("equal-frequency", False), ("mdl", False), ("equal-width", True)]
)
def test_each_fold_is_answered_as_if_learned_from_the_other_folds_alone(binning, tune):
    frame = pd.read_csv(PATIENTS.training)
    frame.loc[:3, "diagnosis"] = None
    options = {"variables": VariableOptions(binning=binning), "tune": tune}
    answers = rb.cross_validate(frame, "diagnosis", folds=FoldOptions(folds=3), **options).predictions
    assert len(answers) == 796
    for fold in range(3):
        rows = np.flatnonzero(answers.owners == fold)
        alone = rb.predict(rb.learn(frame.drop(index=rows + 4), "diagnosis", **options), frame.loc[rows + 4])
        assert np.allclose(alone.lower, answers.lower[rows])


def test_measures_by_class_account_for_the_undecided():
    truth = np.array([0] * 10 + [1] * 10)
    decisions = np.array([0] * 6 + [1] * 2 + [-1] * 2 + [0] * 1 + [1] * 4 + [-1] * 5)
    result = score(("a", "b"), truth, decisions)
    first = result.per_class()[0]
    assert (result.accuracy, result.coverage) == (10 / 13, 13 / 20)
    assert (first.coverage, first.sensitivity, first.specificity) == (0.8, 6 / 8, 4 / 5)
    assert (first.positive_predictive_value, first.negative_predictive_value) == (6 / 7, 4 / 6)
    assert (first.worst_sensitivity, first.worst_specificity) == (0.6, 0.4)


def test_set_accuracy_and_size_follow_from_the_candidates(shared):
    path = shared / "arff/primary.tumor.arff"
    answers = rb.predict(rb.learn(path, "last"), path, deciding=DecisionOptions(rule="pairwise"))
    truth = answers.matched.table.column("last").cells()
    assert answers.score.mean_set_size == pytest.approx(np.mean([len(each) for each in answers.candidates]))
    assert answers.score.set_accuracy == pytest.approx(
        np.mean([t in c for t, c in zip(truth, answers.candidates, strict=True)])
    )


def test_adult_shortcuts_and_gap_costs(adult, roc_json):
    found = roc_json("learn", adult[0], "--class", "last", "--test", adult[1], "--shortcuts", "--gap-costs")
    by_method = {each["method"]: each for each in found["shortcuts"]}
    assert (by_method["drop"]["correct"], by_method["drop"]["decided"]) == (12311, 15060)
    assert (by_method["skip"]["accuracy"], by_method["abstain"]["accuracy"]) == pytest.approx(
        (0.8208, 0.8652), abs=5e-5
    )
    assert [by_method[rule]["relative_gain"] for rule in ("weak", "stochastic")] == pytest.approx(
        [0.0689, -0.0036], abs=5e-5
    )
    assert (found["naive_bayes_on_decided"], found["naive_bayes_on_undecided"]) == pytest.approx(
        (0.865, 0.524), abs=5e-4
    )
    assert [each["name"] for each in found["gap_costs"]] == ["occupation", "workclass", "native-country"]
    assert [each["coverage"] for each in found["gap_costs"]] == pytest.approx([0.9431, 0.9046, 0.8920], abs=5e-5)


def test_imputing_and_gap_as_state_equal_learning_from_such_data(roc_json):
    training, new = (pd.read_csv(path) for path in (PATIENTS.training, PATIENTS.new_cases))
    found = roc_json("learn", PATIENTS.training, "--class", "last", "--test", PATIENTS.new_cases, "--shortcuts")
    correct = {each["method"]: each["correct"] for each in found["shortcuts"]}
    fills = {"glucose": training["glucose"].mean(), **training[["smoker", "chest pain"]].mode().iloc[0]}
    assert rb.predict(rb.learn(training.fillna(fills), "last"), new.fillna(fills)).score.correct == correct["impute"]
    as_states = VariableOptions(columns=dict.fromkeys(fills, rb.ColumnOptions(gaps="state")))
    classifier = rb.learn(training, "last", variables=as_states, priors=rb.Priors(precision=20))
    assert rb.predict(classifier, new).score.correct == correct["state"]


def test_adult_tuned_on_the_training_file_alone(adult):
    classifier = rb.learn(adult[0], "last", tune=True)
    strict = rb.predict(classifier, adult[1]).score
    assert rb.predict(classifier, adult[1], deciding=DecisionOptions(rule="weak")).score.accuracy >= 0.86
    assert strict.accuracy >= 0.895
    assert strict.coverage >= 0.85


def test_a_heavy_precision_is_warned_of(shared, adult, roc_json):
    def warns(path):
        return any("imaginary cases" in note for note in roc_json("learn", path, "--class", "last")["notes"])

    assert warns(shared / "arff/soybean.arff")
    assert not warns(adult[0])


def test_the_spread_over_repeats_is_their_standard_deviation():
    found = rb.cross_validate(PATIENTS.training, "diagnosis", folds=FoldOptions(repeats=4))
    for measure in ("accuracy", "coverage"):
        rates = [getattr(each, measure) for each in found.scores]
        assert getattr(found, measure) == pytest.approx(statistics.mean(rates))
        assert getattr(found, f"{measure}_sd") == pytest.approx(statistics.stdev(rates))


def test_the_cost_of_missing_classes_is_the_coverage_gained_by_leaving_those_cases_out(roc_json, write):
    frame = pd.read_csv(PATIENTS.training)[["sex", "smoker", "chest pain", "diagnosis"]]
    frame.loc[:60, "diagnosis"] = None
    run = ("learn", write(frame.to_csv(index=False).encode()), "--class", "last", "--test", PATIENTS.new_cases)
    cost = {each["name"]: each for each in roc_json(*run, "--gap-costs")["gap_costs"]}["diagnosis"]
    assert cost["coverage"] == pytest.approx(roc_json(*run, "--drop-unlabelled")["coverage"])
    assert cost["gain"] > 0.05


@pytest.mark.parametrize("tune", [False, True])
def test_folds_keep_conditional_priors(tune):
    frame = pd.read_csv(PATIENTS.training)[["smoker", "diagnosis"]]
    priors = rb.Priors(precision=500, conditionals={"smoker": {"ill": {"no": 0.99, "yes": 0.01}}})
    answers = rb.cross_validate(frame, "diagnosis", priors=priors, tune=tune).predictions
    rows = np.flatnonzero(answers.owners == 0)
    alone = rb.predict(rb.learn(frame.drop(index=rows), "diagnosis", priors=priors), frame.loc[rows])
    assert np.allclose(alone.lower, answers.lower[rows])


def test_the_verdict_says_when_the_class_of_interest_is_seldom_found():
    frame = pd.DataFrame({"a": ["x"] * 180 + ["z"] * 120, "y": ["no"] * 175 + ["yes"] * 5 + ["no"] * 70 + ["yes"] * 50})
    assert "finds none of the cases of y = yes" in rb.cross_validate(frame, "y").verdict().text
    assert (
        "this rule finds"
        not in rb.cross_validate(frame, "y", deciding=rb.DecisionOptions(threshold=0.2)).verdict().text
    )


@pytest.mark.parametrize("before", [DecisionOptions(), DecisionOptions(gap_bias=3), DecisionOptions(rule="weak")])
@pytest.mark.parametrize("after", [DecisionOptions(), DecisionOptions(gap_bias=1.5)])
def test_deciding_anew_gives_what_that_rule_gives_from_the_start(before, after):
    earlier, fresh = (rb.cross_validate(PATIENTS.training, "diagnosis", deciding=each) for each in (before, after))
    anew = earlier.decided_by(after, silent)
    assert anew.predictions.predicted == fresh.predictions.predicted
    assert anew.figures() == fresh.figures()
