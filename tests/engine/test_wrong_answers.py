"""Answers that could be wrong without a word, each with its right value."""

import json

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.estimators import RobustBayesClassifier
from robust_bayes.phrases import percent
from roc_resources import PARTS, PATIENTS

ACIDITY = pd.DataFrame({"ph": [7.1, 7.15, 7.2, 7.36, 7.4, 7.44] * 3, "outcome": (["ill"] * 3 + ["well"] * 3) * 3})


def texts(notes):
    return " ".join(note.text for note in notes)


def test_an_edited_prior_is_shared_out_over_a_folds_other_bins():
    random = np.random.default_rng(3)
    label = np.arange(150) % 2
    frame = pd.DataFrame({"x": label * 1.6 + random.normal(size=150), "y": label})
    variables = rb.VariableOptions(binning="mdl")
    states = rb.learn(frame, "y", variables=variables).schema.attributes[0].states
    rising = {state: 0.98 if state == states[-1] else 0.02 / (len(states) - 1) for state in states}
    falling = dict(zip(states, reversed(rising.values()), strict=True))
    against_the_data = rb.Priors(precision=1e6, conditionals={"x": {"0": rising, "1": falling}})
    found = rb.cross_validate(frame, "y", variables=variables, priors=against_the_data, folds=rb.FoldOptions(folds=10))
    folds = found.predictions.classifiers
    assert {each.schema.attributes[0].size for each in folds} > {len(states)}
    for each in folds:
        x, prior = each.schema.attributes[0], each.priors.conditionals["x"]
        assert (list(prior["0"]), sum(prior["0"].values())) == (list(x.states), pytest.approx(1))
        assert prior["0"][x.states[-1]] > prior["1"][x.states[-1]]
    assert found.accuracy < 0.35
    assert 'cut "x" at other points' in texts(found.notes)


def test_gap_costs_follow_the_runs_propagation(shared, roc_json):
    path = shared / "arff/soybean.arff"
    run = ("learn", path, "--class", "last", "--test", path, "--propagation", "iterative")
    found = roc_json(*run, "--gap-costs")
    best = found["gap_costs"][0]
    assert best["coverage"] - best["gain"] == pytest.approx(found["coverage"])
    assert best["coverage"] == pytest.approx(roc_json(*run, "--missing-at-random", best["name"])["coverage"])


@pytest.mark.parametrize("attributes", [1, 40, 2000])
def test_costs_that_tie_on_the_likeliest_class_are_settled_by_the_others(attributes):
    rows = [("a", "p")] * 9 + [("a", "q")] * 3 + [("b", "q")] * 6 + [("b", "r")] * 9
    frame = pd.DataFrame([[value] * attributes + [label] for value, label in rows])
    costs = {"p": {"p": 0, "q": 5, "r": 0}, "q": {"p": 0, "q": 0, "r": 1}, "r": {"p": 9, "q": 9, "r": 9}}
    answers = rb.predict(rb.learn(frame, attributes), frame[:1], deciding=rb.DecisionOptions(costs=costs))
    assert answers.predicted == ["q"]


def test_a_new_decimal_is_the_nearest_state_and_is_flagged():
    classifier = rb.learn(ACIDITY, "outcome")
    answers = rb.predict(classifier, pd.DataFrame({"ph": [7.35, 7.36, 7.0, 7]}))
    assert answers.predicted == ["well", "well", "ill", "ill"]
    assert answers.lower[0].tolist() == answers.lower[1].tolist()
    assert rb.to_frame(answers)["unseen"].fillna("").tolist() == ["ph", "", "ph", "ph"]
    assert '"7.35" as "7.36"' in texts(answers.notes)


def test_a_new_code_among_whole_numbers_is_left_out_and_flagged():
    classifier = rb.learn(ACIDITY.assign(ph=[1, 1, 2, 3, 4, 4] * 3), "outcome")
    answers = rb.predict(classifier, pd.DataFrame({"ph": [9, None, 3.9, 4]}))
    assert (answers.lower[0].tolist(), answers.lower[2].tolist()) == tuple(answers.lower[[1, 3]].tolist())
    assert rb.to_frame(answers)["unseen"].fillna("").tolist() == ["ph", "", "ph", ""]


def test_the_estimator_warns_of_a_new_value():
    fitted = RobustBayesClassifier().fit(ACIDITY[["ph"]], ACIDITY["outcome"])
    with pytest.warns(UserWarning, match="nearest category"):
        assert fitted.predict(pd.DataFrame({"ph": [7.35]})).tolist() == ["well"]


@pytest.mark.parametrize("options", [{}, {"ordinal_max": 2, "binning": "equal-frequency", "bins": 6}])
@pytest.mark.parametrize(
    ("values", "other"),
    [
        (ACIDITY["outcome"] == "ill", np.int64),
        (ACIDITY["outcome"] == "ill", np.float64),
        (ACIDITY["ph"].astype(np.float32), np.float64),
    ],
    ids=["bool and int", "bool and float", "single and double"],
)
def test_the_same_values_in_another_type_get_the_same_answers(values, other, options):
    forms = [each.to_numpy()[:, None] for each in (values, values.astype(other))]
    for training, new in (forms, forms[::-1]):
        fitted = RobustBayesClassifier(**options).fit(training[:13], ACIDITY["outcome"][:13])
        assert np.array_equal(fitted.predict_interval(new), fitted.predict_interval(training))


def test_a_threshold_without_a_positive_class_names_the_class_that_it_applies_to(roc, roc_json, write):
    rows = ["high,cancer"] * 9 + ["low,cancer"] + ["high,healthy"] * 4 + ["low,healthy"] * 26
    path = write(" / ".join(["marker,diagnosis", *rows]))
    run = ("learn", path, "--class", "last", "--test", write(path.read_bytes(), "new.csv"), "--threshold", 0.2)
    unnamed, named = roc_json(*run), roc_json(*run, "--positive", "cancer")
    assert (unnamed["confusion"][0][0], named["confusion"][0][0], named["warnings"]) == (0, 9, [])
    assert 'applies to "healthy"' in unnamed["warnings"][0]
    assert "--positive cancer" in roc(*run).err


def test_the_baseline_is_that_of_all_the_repeats(roc, roc_json):
    run = ("validate", PATIENTS.training, "--class", "last", "--folds", 2, "--repeats", 6)
    decided = np.array(roc_json(*run)["confusion"])[:, :-1].sum(axis=1)
    first = np.array(roc_json(*run[:-2])["confusion"])[:, :-1].sum(axis=1)
    pooled = f"{decided.max() / decided.sum():.1%}"
    assert pooled != f"{first.max() / first.sum():.1%}"
    assert f"would be right on {pooled}" in roc(*run).out


def test_the_methods_paragraph_accounts_for_every_row(roc, write, tmp_path):
    path = write("id,a,y / 1,1,p / 2,2,q / 3,2, / 4,1,p / 5 / 6,3,p / 7,2,p")

    def methods(*run):
        assert roc(*run, path, "--class", "y", "--skip-bad-rows", "--log", tmp_path / "log.txt").code == 0
        return " ".join((tmp_path / "log.txt").read_text("utf-8").split("Methods")[1].split("Settings")[0].split())

    dropping = methods("learn", "--drop-unlabelled")
    assert "skipped 1 malformed row. Of the 6 cases read, learning left out 1 without an outcome." in dropping
    assert 'Not used: "id".' in dropping
    assert "missing in 1 case, used in learning" in methods("learn")
    assert "1 without an outcome and 1 of other outcomes" in methods("one-class", "learn", "--target", "p")


def test_a_tiny_gain_is_not_advised_and_a_rate_rounds_neither_to_none_nor_to_all(roc, write):
    training = write("a,b,y / x,u,p / x,u,p / z,v,q / z,v,q / ?,u,q / ?,v,q / ?,v,p / ?,u,q / ?,v,p / ?,v,p")
    cases = write(" / ".join(["a,b", "x,?", *["?,?"] * 2999]), "new.csv")
    run = ("learn", training, "--class", "y", "--test", cases, "--gap-costs", "--precision", 8)
    (cost,) = json.loads(roc(*run, "--json").out)["gap_costs"]
    assert cost["coverage"] == cost["gain"] == pytest.approx(1 / 3000)
    assert "No one variable's gaps" in roc(*run).out
    assert [percent(rate, 1) for rate in (0, 0.0004, 0.9996, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_a_case_without_any_value_is_neither_a_target_nor_an_outlier(write, tmp_path):
    detector = rb.learn_detector(PARTS.training, "status", "good")
    answers = rb.predict(detector, write("length,mass,status / ?,?,good / 999,1,bad", "new.csv"))
    assert (answers.predicted, answers.accepted.tolist(), answers.rates.tpr) == ([None, "outlier"], [False] * 2, None)
    rb.export(answers, tmp_path / "out.csv")
    rb.export(answers, tmp_path / "out.xlsx")
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines()[1] == "?,?,good,,,"
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine")["score"].isna().tolist() == [True, False]


def test_a_cross_validation_exports_its_first_repeat(tmp_path):
    validation = rb.cross_validate(PATIENTS.training, "diagnosis")
    assert rb.to_frame(validation).equals(rb.to_frame(validation.predictions))
    rb.export(validation, tmp_path / "out.csv")
    assert len(pd.read_csv(tmp_path / "out.csv")) == 800
    with pytest.raises(rb.RocError, match="predict or cross_validate"):
        rb.to_frame(validation.scores[0])


def test_dir_shows_the_api():
    assert set(rb.__all__) <= set(dir(rb))


def test_an_update_renames_the_values_that_the_first_cases_lacked(roc, write, tmp_path):
    first, second = write("g,t,y / a,x,p / b,x,q"), write("g,t,y / d,,r / Late,x,p / e,x,s", "more.csv")
    renames = [
        "--rename",
        "g",
        "d",
        "late",
        "--rename",
        "g",
        "e",
        "late",
        "--rename",
        "y",
        "r",
        "other",
        "--rename",
        "y",
        "s",
        "other",
        "--blank-means-no",
        "t",
    ]
    roc("learn", first, "--header", "--class", "y", *renames, "-o", tmp_path / "first.roc")
    roc("update", tmp_path / "first.roc", second, "-o", tmp_path / "updated.roc")
    roc(
        "learn",
        first,
        second,
        "--header",
        "--class",
        "y",
        *renames,
        "--rename",
        "g",
        "Late",
        "late",
        "-o",
        tmp_path / "whole.roc",
    )
    updated, whole = (rb.load(tmp_path / name).schema.variables for name in ("updated.roc", "whole.roc"))
    assert [set(each.states) for each in updated] == [set(each.states) for each in whole]
    assert [set(each.states) for each in updated] == [{"a", "b", "late"}, {"x", "no"}, {"p", "q", "other"}]


def test_the_rows_that_are_kept_are_named_as_they_are_spelled(describe, write):
    path = write("country,y / England,p / Poland,q / Wales,p")
    assert '"England" or "Poland"' in describe(path, "--keep-rows", "1=England", "--keep-rows", "1=Poland")["notes"]


def test_options_that_learn_different_models_are_not_equal():
    usual, asked = rb.VariableOptions(), rb.VariableOptions(binning="equal-width")
    weighted = rb.ClassifierOptions(classifier="weighted")
    first, second = (
        rb.learn(PATIENTS.training, "diagnosis", options=weighted, variables=each) for each in (usual, asked)
    )
    assert first.weights != second.weights
    assert usual != asked
    assert (usual, usual.binning) == (rb.VariableOptions(bins=10), None)
