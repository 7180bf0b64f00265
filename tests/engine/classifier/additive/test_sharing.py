"""The additive model's file: it gives the same answers, tells of no participant, and on request can be updated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

FLEXIBLE = rb.ClassifierOptions(classifier="flexible")
UPDATABLE = replace(FLEXIBLE, updatable=True)


def study(seed, cases=600, classes=2):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame(dice.normal(50, 10, (cases, 6)).round(6)).add_prefix("x")
    frame["ward"] = np.where(
        dice.random(cases) < 0.04, [f"Flat {seed}-{at}" for at in range(cases)], dice.choice(["east", "west"], cases)
    )
    frame["children"] = dice.poisson(1, cases)
    log_odds = (
        (frame["x0"] - 50) / 10
        + (frame["x1"] - 50) / 6 * np.where(frame["ward"] == "east", 1, -0.5)
        + frame["children"] / 3
    )
    outcome = pd.qcut(log_odds + dice.logistic(size=cases), classes, labels=False)
    return frame.mask(dice.random(frame.shape) < 0.04).assign(y=[f"c{each}" for each in outcome])


def saved(model, path):
    rb.save(model, path)
    return rb.load(path)


def answers_of(model, cases):
    answers = rb.predict(model, cases, deciding=rb.DecisionOptions(gap_bias=3))
    return np.array([answers.lower, answers.probabilities, answers.upper])


@pytest.mark.parametrize(
    ("options", "classes"),
    [(FLEXIBLE, 2), (replace(FLEXIBLE, gaps_as_evidence=True), 3), (rb.ClassifierOptions(classifier="points"), 2)],
)
def test_the_file_gives_the_same_answers_and_holds_no_rare_name_or_value(options, classes, tmp_path):
    frame = study(0, classes=classes)
    frame.loc[:9, "y"] = None
    variables = rb.VariableOptions(columns={"ward": rb.ColumnOptions(kind="nominal")}, derive={"sum": "x2 + x3"})
    model = rb.learn(frame, "y", options=replace(options, always_use=("ward",)), variables=variables)
    loaded = saved(model, tmp_path / "m.roc")
    assert answers_of(saved(loaded, tmp_path / "again.roc"), frame) == pytest.approx(answers_of(model, frame), abs=1e-6)
    text = (tmp_path / "m.roc").read_text("utf-8")
    assert "flat 0" not in text.lower()
    numbers = set()
    json.loads(text, parse_float=lambda each: numbers.add(float(each)))
    assert not numbers & set(frame.filter(like="x").to_numpy().ravel())


def test_participants_are_told_rightly_hardly_more_often_than_strangers(tmp_path):
    advantages = []
    for seed in range(4):
        model = saved(rb.learn(study(seed), "y", options=FLEXIBLE), tmp_path / "m.roc")
        assert (model.kept_counts, model.fit.totals) == (None, None)
        own, strangers = (rb.predict(model, each).quality.overall_accuracy for each in (study(seed), study(9, 4000)))
        advantages.append(own - strangers)
    assert np.mean(advantages) < 0.05


def test_the_profile_that_a_participant_fits_best_tells_no_more_than_the_estimate(tmp_path):
    """Many weak predictors let a profile know its members, whose real outcomes it must then not share."""
    frame = study(0, 300).join(pd.DataFrame(np.random.default_rng(0).choice(list("abcdef"), (300, 60))).add_prefix("z"))
    model = saved(rb.learn(frame, "y", options=FLEXIBLE), tmp_path / "m.roc")
    answers = rb.predict(model, frame)
    weights = model.scorecard.unknowns._weights(model.scorecard.states_of(answers.matched.cases, slice(None)), 300)
    leans_second = answers.probabilities[:, 1] @ weights > weights.sum(axis=0) / 2
    assert np.mean((weights @ leans_second > 0.5) == (frame["y"] == "c1")) < answers.quality.overall_accuracy


def test_the_one_case_with_a_gap_or_a_rare_value_does_not_show_its_outcome():
    frame = study(0).dropna().query("ward in ('east', 'west')").reset_index(drop=True)
    frame.loc[0, "x0"], frame.loc[0, "ward"] = None, "north"
    pulls, rare = [], []
    for outcome in ("c0", "c1"):
        frame.loc[0, "y"] = outcome
        card = rb.learn(frame, "y", options=replace(FLEXIBLE, pairs=0)).scorecard
        pulls.append(card.scores[0].pulls)
        rare.append(card.scores[6].best[2, 1])
    assert pulls[0] == pytest.approx(pulls[1], abs=0.1 * pulls[0].max())
    assert rare[0] == pytest.approx(rare[1], abs=0.01)


@pytest.mark.parametrize("kind", ["flexible", "points"])
def test_a_model_passed_through_four_sites_is_nearly_the_pooled_one(kind, tmp_path):
    options = replace(UPDATABLE, classifier=kind, pairs=12)
    sites, new = [study(seed, 250).drop(columns="ward") for seed in range(4)], study(9, 5000)
    passed = first = rb.learn(sites[0], "y", options=options)
    for site in sites[1:]:
        passed = rb.update(saved(passed, tmp_path / "m.roc"), site)
    pooled = rb.learn(pd.concat(sites), "y", options=options)
    alone, updated, whole = (rb.predict(each, new).quality.log_loss for each in (first, passed, pooled))
    assert updated < alone
    assert updated == pytest.approx(whole, abs=0.008)
    assert passed.census.cases == 1000


def test_an_update_keeps_pairs_and_rare_categories_and_refuses_new_classes(tmp_path):
    variables = rb.VariableOptions(columns={"ward": rb.ColumnOptions(kind="nominal")})
    model = saved(rb.learn(study(0, 1500), "y", options=UPDATABLE, variables=variables), tmp_path / "m.roc")
    updated = saved(rb.update(model, study(1)), tmp_path / "m.roc")
    assert [pair.name for pair in updated.scorecard.pairs] == [pair.name for pair in model.scorecard.pairs] != []
    assert "Flat" not in (tmp_path / "m.roc").read_text("utf-8")
    assert rb.predict(updated, study(2, 4000)).quality.auc > rb.predict(model, study(2, 4000)).quality.auc - 0.003
    with pytest.raises(rb.RocError, match="new classes"):
        rb.update(model, study(1, classes=3))


def test_only_an_updatable_file_can_be_updated_and_only_that_one_warns(tmp_path, roc_json, refusal):
    study(0).to_csv(data := tmp_path / "data.csv", index=False)
    learn = "learn", data, "--class", "y", "--classifier", "flexible", "-o", tmp_path / "m.roc"
    assert "Guard it" not in " ".join(roc_json(*learn)["notes"])
    assert "--updatable" in refusal("update", tmp_path / "m.roc", data, "-o", tmp_path / "new.roc")
    assert "Guard it" in " ".join(roc_json(*learn, "--updatable")["notes"])
    assert roc_json("update", tmp_path / "m.roc", data, "-o", tmp_path / "new.roc")["cases"] == 1200
    assert roc_json("update", tmp_path / "m.roc", data, "--reset", "-o", tmp_path / "new.roc")["cases"] == 600
