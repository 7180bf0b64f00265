"""The flexible classifier: what it finds, how it is shown, and all that it shares with the weighted one."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import isotonic_regression
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

import robust_bayes as rb
from robust_bayes.estimators import RobustBayesClassifier
from robust_bayes.models.classifier.additive.monotone import monotone
from robust_bayes.reports import as_text
from robust_bayes.scorecards import panels_report

FLEXIBLE = rb.ClassifierOptions(classifier="flexible")


def learn(data, column="last", **more):
    return rb.learn(data, column, **{"options": FLEXIBLE} | more)


def pairs_of(classifier):
    return [pair.name for pair in classifier.scorecard.pairs]


def simulated(seed, together=0.0, cases=1500, gaps=0.0):
    """The log-odds are a + b / 2, and `together` × c × d."""
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame(dice.normal(size=(cases, 5)).round(2), columns=list("abcef"))
    frame["d"] = dice.choice(["off", "on"], cases)
    log_odds = frame["a"] + frame["b"] / 2 + together * frame["c"] * np.where(frame["d"] == "on", 1, -1)
    return frame.mask(dice.random(frame.shape) < gaps).assign(
        y=np.where(dice.logistic(size=cases) < log_odds, "yes", "no")
    )


@pytest.fixture
def planted(tmp_path):
    simulated(0, 1, gaps=0.03).to_csv(tmp_path / "planted.csv", index=False)
    return "learn", tmp_path / "planted.csv", "--class", "y", "--classifier", "flexible"


def test_adult(adult, roc_json):
    found = roc_json(
        "learn", adult[0], "--class", "last", "--test", adult[1], "--classifier", "flexible", "--gap-bias", 3
    )
    assert found["auc"] >= 0.925
    assert found["log_loss"] <= 0.281
    assert (found["coverage"], found["coverage_without_limit"]) == pytest.approx((0.96, 0.89), abs=0.015)


def test_the_diabetes_reference(shared):
    zero_is_a_gap = dict.fromkeys(("plas", "pres", "skin", "insu", "mass"), rb.ColumnOptions(missing="0"))
    path = shared / "arff/diabetes.arff"
    classifier = learn(path, variables=rb.VariableOptions(columns=zero_is_a_gap))
    assert (classifier.left_out, pairs_of(classifier)) == (("insu",), [])
    answers = rb.predict(classifier, path)
    first = [each[0, 1] for each in (answers.lower, answers.probabilities, answers.upper)]
    assert first == pytest.approx((0.790, 0.802, 0.813), abs=0.01)


def test_a_planted_pair_is_always_found_and_additive_data_seldom_give_one():
    assert all("c × d" in pairs_of(learn(simulated(seed, 0.6))) for seed in range(20))
    assert sum(bool(pairs_of(learn(simulated(seed)))) for seed in range(20)) <= 1


def test_a_confounded_odds_ratio_of_two_is_found():
    ratios = []
    for seed in range(20):
        dice = np.random.default_rng(seed)
        age = dice.normal(60, 10, 3000).round()
        smokes = dice.logistic(size=3000) < (60 - age) / 8
        ill = dice.logistic(size=3000) < (age - 62) / 10 + np.log(2) * smokes
        classifier = learn(pd.DataFrame({"age": age, "smokes": smokes, "ill": ill}))
        risks = rb.predict(classifier, pd.DataFrame({"age": 60, "smokes": [False, True]})).probabilities
        ratios.append(risks[1, 1] / risks[1, 0] / (risks[0, 1] / risks[0, 0]))
    assert 1.8 <= np.median(ratios) <= 2.1


def test_ten_visits_a_patient_tell_about_as_much_as_one():
    patients, new = simulated(0, cases=300), simulated(1, cases=3000)
    visits = patients.loc[patients.index.repeat(10)].reset_index(names="patient")
    visits[list("abcef")] += np.random.default_rng(0).normal(0, 0.02, (3000, 5)).round(2)
    once, often = (
        rb.predict(model, new).quality.log_loss for model in (learn(patients), learn(visits, group="patient"))
    )
    assert often == pytest.approx(once, abs=0.01)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("shape", "positive"), [("rising", "c0"), ("falling", "c1"), ("straight", "c0")])
def test_a_shape_holds_for_the_class_of_interest(classes, shape, positive):
    frame = simulated(0, 1)
    outcome = pd.qcut(np.sin(2 * frame["a"]) + frame["a"] * frame["b"] + frame["e"], classes, labels=False)
    options = rb.ClassifierOptions(classifier="flexible", shape={"a": shape})
    classifier = learn(frame.assign(y=[f"c{each}" for each in outcome]), options=options, positive=positive)
    cases = frame.iloc[[0] * 41].assign(a=np.linspace(-1.5, 1.5, 41))
    risks = rb.predict(classifier, cases).probabilities[:, int(positive[1])]
    log_odds = np.log(risks / (1 - risks))
    assert not [pair for pair in pairs_of(classifier) if "a" in pair]
    assert np.ptp(log_odds) > 0.05 or shape != "straight"
    if shape == "straight":
        assert abs(np.corrcoef(cases["a"], log_odds)[0, 1]) > 0.995
    else:
        assert (np.diff(log_odds) * (1 if shape == "rising" else -1) >= -1e-12).all()


def test_isotonic_regression_is_scipys():
    dice = np.random.default_rng(0)
    values, weights = dice.normal(size=50), dice.random(50)
    for is_rising in (True, False):
        expected = isotonic_regression(values, weights=weights, increasing=is_rising).x
        assert monotone(values, weights, is_rising) == pytest.approx(expected)


def test_a_shape_needs_an_order(planted, refusal, tmp_path):
    simulated(0).assign(d=list("pqr") * 500).to_csv(planted[1], index=False)
    assert "have no order" in refusal(*planted, "--shape", "d=rising")
    assert "no variable" in refusal(*planted, "--shape", "z=rising")


def test_a_predictor_that_its_gaps_leave_out_is_named_and_can_be_kept(planted, roc, roc_json):
    frame = simulated(0)
    frame.assign(e=frame["e"].mask(frame.index % 2 == 0)).to_csv(planted[1], index=False)
    assert roc_json(*planted)["left_out"] == ["e"]
    printed = " ".join(roc(*planted).out.split())
    assert 'Left out because of their gaps: "e"' in printed
    assert not re.search(r'little or nothing[^.]*"e"', printed)
    assert roc_json(*planted, "--always-use", "e")["left_out"] == []


def test_rare_and_new_categories_share_one_score():
    frame = simulated(0)
    frame.loc[:59, ["d", "y"]] = [[f"rare {at}", "yes"] for at in range(60)]
    classifier = learn(frame)
    answers = rb.predict(classifier, frame.iloc[[0] * 4].assign(d=["rare 1", "rare 2", "new", "on"]))
    rare, other, new, common = answers.probabilities[:, 1]
    assert rare == other == new > common + 0.1
    assert any(
        "with the rare categories" in note.text for note in rb.predict(classifier, frame[60:61].assign(d="new")).notes
    )


def test_an_attribute_that_a_whole_class_lacks_makes_no_pair():
    frame = simulated(0, cases=400)
    assert not [pair for pair in pairs_of(learn(frame.assign(e=frame["e"].mask(frame["y"] == "yes")))) if "e" in pair]


def test_a_risk_rises_smoothly_and_goes_on_rising():
    classifier = learn(simulated(1, cases=4000))
    risks = rb.predict(classifier, pd.DataFrame({"a": np.linspace(-2, 2, 81)})).probabilities[:, 1]
    assert np.abs(np.diff(risks)).max() < 0.06
    assert (np.diff(risks[::10]) > 0.01).all()


def test_a_treatment_given_to_the_sickest_can_protect():
    dice = np.random.default_rng(0)
    illness = dice.normal(size=4000)
    treated = illness + dice.normal(size=4000) > 0
    frame = pd.DataFrame(
        {"illness": illness, "treated": treated, "died": dice.logistic(size=4000) < 2 * illness - treated}
    )
    assert frame["died"][treated].mean() > frame["died"][~treated].mean()
    risks = rb.predict(learn(frame), pd.DataFrame({"illness": 0.0, "treated": [False, True]})).probabilities[:, 1]
    assert risks[1] < risks[0] - 0.1


def awkward_table(kind):
    dice = np.random.default_rng(0)
    cases, attributes, classes = {"wide": (120, 2000, 2), "many classes": (2000, 3, 200)}.get(kind, (2000, 1, 2))
    label = np.arange(cases) % classes
    signal = np.outer(label, np.arange(attributes) < 20)
    frame = pd.DataFrame((dice.normal(size=signal.shape) / 3 + signal).round(1 if kind == "wide" else 3)).add_prefix(
        "x"
    )
    if kind == "mostly zeros":
        frame["rare"] = np.where(dice.random(cases) < 0.95, 0, dice.random(cases) + label)
    if kind == "many states":
        frame["place"] = [f"s{each}" for each in dice.permutation(cases) % 500]
    return frame.mask(dice.random(frame.shape) < 0.02).assign(y=[f"c{each}" for each in label])


@pytest.mark.parametrize("kind", ["one attribute", "wide", "many classes", "mostly zeros", "many states"])
def test_the_fit_copes(kind):
    frame = awkward_table(kind)
    classifier = learn(
        frame,
        variables=rb.VariableOptions(columns={"place": rb.ColumnOptions(kind="nominal")} if "place" in frame else {}),
    )
    answers = rb.predict(classifier, frame[:200])
    assert classifier.fit.converged
    assert answers.quality.auc > 0.95
    assert (answers.lower - 1e-12 <= answers.probabilities).all()
    assert (answers.probabilities <= answers.upper + 1e-12).all()
    assert "Odds of" in as_text(panels_report(classifier.scorecard, 1))


def test_counted_rows_give_the_model_of_their_cases():
    rows = simulated(2, 1, 600, gaps=0.05).assign(n=np.arange(600) % 3 + 1)
    counted = learn(rows, "y", variables=rb.VariableOptions(count="n"))
    expanded = learn(rows.loc[rows.index.repeat(rows["n"])].drop(columns="n"), "y")
    assert pairs_of(counted) == pairs_of(expanded) != []
    new = rows.drop(columns="n")
    assert np.allclose(rb.predict(counted, new).lower, rb.predict(expanded, new).lower, atol=1e-4)


def test_everything_is_learned_inside_the_folds_which_keep_groups_whole():
    frame = simulated(3, 1, 800, gaps=0.05).assign(ward=np.arange(800) % 40)
    folds = rb.FoldOptions(folds=2)
    answers = rb.cross_validate(frame, "y", options=FLEXIBLE, folds=folds, group="ward").predictions
    held = answers.owners == 1
    assert not set(frame["ward"][held]) & set(frame["ward"][~held])
    alone = rb.predict(learn(frame[~held], "y", group="ward"), frame[held])
    assert np.allclose(alone.lower, answers.lower[held], atol=1e-5)


def test_the_further_analyses_work(planted, roc_json):
    found = roc_json(*planted, "--test", planted[1], "--gap-costs", "--shortcuts", "--gap-bias-curve")
    assert found["gap_costs"][0]["coverage"] - found["gap_costs"][0]["gain"] == pytest.approx(found["coverage"])
    assert {each["method"]: each["decided"] for each in found["shortcuts"]}["stochastic"] == found["decided"]


def test_options_that_it_has_no_use_for_say_so(planted, roc_json):
    found = roc_json(*planted, "--tune", "--precision", 50)
    assert any("no use for tuning and the precision" in text for text in found["warnings"])
    assert found["weights"] == roc_json(*planted)["weights"]


def test_its_options_are_refused_for_the_other_classifiers(planted, refusal):
    for flags in (("--pairs", 3), ("--binning", "smooth"), ("--classifier", "weighted", "--pairs", 0)):
        assert "flexible classifier" in refusal(*planted[:4], *flags)


def test_the_estimator_gives_the_engines_estimates():
    frame = simulated(0, 1, gaps=0.05)
    cases = frame.drop(columns="y")
    fitted = RobustBayesClassifier(classifier="flexible", pairs=1).fit(cases, frame["y"])
    answers = rb.predict(learn(frame, options=rb.ClassifierOptions(classifier="flexible", pairs=1)), cases)
    assert np.allclose(fitted.predict_proba(cases), answers.probabilities)


def test_the_odds_against_a_reference_are_those_of_two_predictions(planted, roc_json, tmp_path):
    found = roc_json(*planted, "--pairs", 0, "-o", tmp_path / "m.roc")
    (values,) = (effect["values"] for effect in found["effects"] if effect["name"] == "a")
    shares = rb.predict(
        rb.load(tmp_path / "m.roc"), simulated(0).iloc[[0] * len(values)].assign(a=[row["value"] for row in values])
    ).probabilities
    odds, reference = shares[:, 1] / shares[:, 0], [row["reference"] for row in values].index(True)
    assert [row["odds_ratio"] for row in values] == pytest.approx(odds / odds[reference])
    assert all(row["lower"] <= row["odds_ratio"] <= row["upper"] for row in values)


def test_the_log_has_the_panels_the_pairs_sentence_and_the_promise(planted, roc, tmp_path):
    assert roc(*planted, "--test", planted[1], "--log", tmp_path / "log.html").code == 0
    log = (tmp_path / "log.html").read_text("utf-8").replace("&quot;", '"').replace("−", "-")
    assert all(part in log for part in ("against a reference value", "residual fixed", 'alt="Odds of'))
    found = re.search(
        r'Changing "c" from about -[01].* by ([\d.]+) where "d" is "off", and by ([\d.]+) where it is "on"', log
    )
    assert float(found[1]) < 0.3 < 3 < float(found[2])


def test_an_explanation_and_the_next_test_speak_in_values():
    answers = rb.predict(learn(simulated(0, 1)), pd.DataFrame({"b": [0.37], "c": [-0.12], "d": ["on"]}))
    why = answers.explain(0)
    assert {item.name: item.state for item in why.evidence}["b"] == "0.37"
    odds = why.prior.lower + why.unknown.lower + sum(item.lower for item in why.evidence)
    assert 1 / (1 + np.exp(-odds)) == pytest.approx(answers.lower[0, answers.classes.index(why.leading)])
    test = why.pending.next_tests[0]
    assert test.name == "a"
    assert re.fullmatch(r"above about -?[\d.]{1,4}", test.results[-1].state)
    assert sum(each.chance for each in test.results) == pytest.approx(1)
    assert all(
        "about" in each.state for test in why.pending.next_tests for each in test.results if len(test.results) > 1
    )


def test_gaps_that_go_with_the_class_are_worth_a_switch_and_others_are_not(planted, roc_json):
    assert roc_json("validate", *planted[1:], "--folds", 3, "--switches", "--pairs", 0)["switches"] == []
    frame = pd.read_csv(planted[1])
    frame.assign(e=frame["e"].mask((frame["y"] == "yes") & (frame.index % 3 == 0))).to_csv(planted[1], index=False)
    (switch, *_) = roc_json("validate", *planted[1:], "--folds", 3, "--switches")["switches"]
    switched = roc_json("validate", *planted[1:], "--folds", 3, "--gaps-as-evidence")
    assert switch == {
        "change": "gaps_as_evidence",
        "auc": switched["auc"],
        "coverage": switched["coverage"],
        "helps": True,
    }


def test_splines_bend_and_boosting_is_scikit_learns(roc_json, tmp_path):
    frame = simulated(0, cases=1200).drop(columns="d")
    frame["y"] = frame["a"] ** 2 + frame["b"] / 2 > 1
    for name, part in (("old", frame[:800]), ("new", frame[800:])):
        part.to_csv(tmp_path / f"{name}.csv", index=False)
    found = roc_json("learn", tmp_path / "old.csv", "--class", "y", "--test", tmp_path / "new.csv", "--baselines")
    auc = {each["model"]: each["auc"] for each in found["baselines"]}
    boosted = HistGradientBoostingClassifier().fit(frame.iloc[:800, :-1], frame["y"][:800])
    assert auc["boosting"] == pytest.approx(
        roc_auc_score(frame["y"][800:], boosted.predict_proba(frame.iloc[800:, :-1])[:, 1])
    )
    assert auc["logistic"] < 0.75 < 0.98 < auc["splines"]


def test_the_weighted_classifiers_cut_points_are_round_and_move_no_case(tmp_path):
    values = np.random.default_rng(0).normal(1, 0.3, 60).astype(np.float32).astype(float)
    classifier = rb.learn(
        pd.DataFrame({"x": values, "y": values > 1}), "y", options=rb.ClassifierOptions(classifier="weighted")
    )
    (attribute,) = classifier.schema.attributes
    assert max(map(len, attribute.shown_states)) <= len("(0.999, 1.111]")
    assert np.bincount(np.searchsorted(attribute.cut_points, values)).tolist() == [15] * 4
    rb.save(classifier, tmp_path / "m.roc")
    assert rb.load(tmp_path / "m.roc").schema.attributes[0].shown_states == attribute.shown_states
