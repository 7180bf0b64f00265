"""Counts, rules, priors, tuning and explanations on tables whose answers are known beforehand."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb


def gappy(count, seed, classes="pqr", missing=0.15):
    random = np.random.default_rng(seed)
    label = random.integers(len(classes), size=count)
    states = np.where(random.random((count, 4)) < 0.4, label[:, None], random.integers(4, size=(count, 4)))
    frame = pd.DataFrame(np.array([*"wxyz"])[states], columns=[*"abcd"])
    return frame.mask(random.random((count, 4)) < missing).assign(y=np.array([*classes])[label])


def warnings_of(result):
    return " ".join(note.text for note in result.notes if note.warning)


@pytest.mark.parametrize("classes", ["pq", "pqr", "pqrs"])
def test_weak_dominance_takes_the_largest_weighted_bound(classes):
    classifier, count = rb.learn(gappy(60, 0, classes, missing=0.3), "y"), len(classes)
    answers = rb.predict(classifier, gappy(400, 1, classes), deciding=rb.DecisionOptions(rule="weak"))
    scores = answers.lower * (count - 1) / count + answers.upper / count
    assert answers.predicted == [classes[at] for at in scores.round(12).argmax(axis=1)]


def test_many_cases_are_all_counted():
    """Enough of them to be counted in several pieces."""
    copies, rows = 40_000, pd.DataFrame({"a": ["x", "x", "z", None, "z"], "y": ["p", "p", "q", "q", None]})
    many = rb.learn(
        rows.astype("category").iloc[np.tile(np.arange(5), copies)], "y", priors=rb.Priors(precision=copies)
    )
    few = rb.learn(rows, "y", priors=rb.Priors(precision=1))
    found, expected = rb.predict(many, rows), rb.predict(few, rows)
    assert np.stack([found.lower, found.upper]) == pytest.approx(np.stack([expected.lower, expected.upper]))


def test_incomplete_cases_are_counted_whichever_states_occur(roc_json, write, tmp_path):
    path, model = write("a,b,y / x,u,p / ?,u,p / z,?,q / ?,?,q / z,v,?"), tmp_path / "m.roc"
    first = roc_json("learn", path, "--class", "y", "-o", model)["training"]
    second = roc_json("update", model, write("a,b,y / x,u,p / ?,u,q", "new.csv"), "-o", model)["training"]
    keys = ("incomplete_cases", "missing_entries", "missing_classes")
    assert [[each[key] for key in keys] for each in (first, second)] == [[4, 5, 1], [5, 6, 1]]


def test_an_attribute_that_a_class_never_shows_is_warned_of(write):
    classifier = rb.learn(write("a,b,y / x,u,p / z,?,p / ?,v,q / ?,?,q"), "y", priors=rb.Priors(precision=1))
    assert warnings_of(classifier) == '"a" is missing in every case of class "q".'


def test_folds_that_learn_no_value_of_an_attribute_are_warned_of():
    frame = gappy(12, 0, "pq", missing=0).assign(rare=["u"] + [None] * 11, scarce=["v", "v"] + [None] * 10)
    kinds = rb.VariableOptions(columns=dict.fromkeys(["rare", "scarce"], rb.ColumnOptions(kind="nominal")))
    validation = rb.cross_validate(frame, "y", variables=kinds, folds=rb.FoldOptions(folds=12))
    assert 'the training cases have no value of "rare".' in warnings_of(validation)


def test_equal_width_cut_points_follow_a_fold_that_loses_the_end_of_the_range():
    frame = pd.DataFrame({"x": [*range(11), 100], "y": [*"ppppppqqqqqq"]})
    variables = rb.VariableOptions(bins=2, columns={"x": rb.ColumnOptions(kind="continuous")})
    answers = rb.cross_validate(frame, "y", variables=variables, folds=rb.FoldOptions(folds=12)).predictions
    for case in (0, 5, 11):
        alone = rb.predict(rb.learn(frame.drop(index=case), "y", variables=variables), frame[case : case + 1])
        assert answers.lower[case] == pytest.approx(alone.lower[0])


def test_the_prior_of_a_gap_as_a_state_stays_when_a_fold_moves_the_cut_points():
    frame = pd.DataFrame({"x": [*range(11), 100, None, None], "y": [*"ppppppqqqqqqpq"]})
    variables = rb.VariableOptions(bins=2, ordinal_max=2, columns={"x": rb.ColumnOptions(gaps="state")})
    states = rb.learn(frame, "y", variables=variables).schema.attributes[0].states
    prior = {
        name: dict(zip(states, row, strict=True)) for name, row in {"p": (0.1, 0.1, 0.8), "q": (0.4, 0.4, 0.2)}.items()
    }
    priors, folds = rb.Priors(precision=1e9, conditionals={"x": prior}), rb.FoldOptions(folds=14)
    answers = rb.cross_validate(frame, "y", variables=variables, priors=priors, folds=folds).predictions
    for fold in answers.classifiers:
        assert rb.predict(fold, frame[-1:]).lower[0] == pytest.approx([0.8, 0.2])
    # Without the case at 100, the lower bin is a tenth as wide, and takes a tenth of its prior with it.
    last = answers.classifiers[answers.owners[11]]
    assert list(last.priors.conditionals["x"]["q"].values()) == pytest.approx([0.04, 0.76, 0.2])


def test_an_update_refuses_a_state_that_an_edited_prior_does_not_cover(write):
    priors = rb.Priors(conditionals={"a": {"p": {"x": 0.9, "z": 0.1}}})
    classifier = rb.learn(write("a,y / x,p / z,q / x,q"), "y", priors=priors)
    with pytest.raises(rb.RocError, match="edited priors do not cover"):
        rb.update(classifier, write("a,y / new,p / x,q", "new.csv"))


@pytest.mark.parametrize("own", [{"bins": 2}, {"binning": "equal-width"}])
def test_tuning_leaves_a_columns_own_binning_alone(own):
    values = np.exp(np.random.default_rng(0).normal(size=200) * 3)
    frame = pd.DataFrame({"x": values, "y": np.where(values > 1, "p", "q")})
    variables = rb.VariableOptions(columns={"x": rb.ColumnOptions(**own)})
    plain, tuned = (rb.learn(frame, "y", variables=variables, tune=tune) for tune in (False, True))
    assert tuned.schema.attributes[0].cut_points == plain.schema.attributes[0].cut_points


def test_tuning_can_drop_all_but_one_attribute():
    """The second attribute is noise, with so many states that chance outweighs the first."""
    frame = pd.DataFrame({"good": [*"x" * 14, *"z" * 6, *"x" * 6, *"z" * 14], "y": [*"p" * 20, *"q" * 20]})
    frame = pd.concat([frame] * 3, ignore_index=True)
    frame["noise"] = np.random.default_rng(0).choice([*"abcdefghijklmnopqrst"], len(frame))
    assert rb.learn(frame, "y").attributes == ("good", "noise")
    assert rb.learn(frame, "y", tune=True).attributes == ("good",)


@pytest.mark.parametrize("propagation", ["joint", "iterative"])
def test_the_blamed_attributes_are_the_fewest_of_the_widest_that_decide_the_case(propagation):
    training, cases = gappy(90, 0, missing=0.2), gappy(150, 1)
    deciding = rb.DecisionOptions(propagation=propagation)
    answers, known = rb.predict(rb.learn(training, "y"), cases, deciding=deciding), {}

    def is_decided(case, names):
        if (key := frozenset(names)) not in known:
            variables = rb.VariableOptions(columns=dict.fromkeys(names, rb.ColumnOptions(gaps="random")))
            known[key] = rb.predict(rb.learn(training, "y", variables=variables), cases, deciding=deciding).predicted
        return known[key][case] is not None

    assert answers.predicted.count(None) > 10
    for case in range(len(cases)):
        why = answers.explain(case)
        spoken = [each for each in why.evidence if each.state is not None]
        widest = [each.name for each in sorted(spoken, key=lambda each: each.lower - each.upper)]
        needed = next((count for count in range(len(widest)) if is_decided(case, widest[:count])), len(widest))
        assert ([each.name for each in why.blamed], why.blames_classes) == (widest[:needed], False)


@pytest.mark.parametrize(("flags", "is_promised"), [((), True), (("--propagation", "iterative"), False)])
def test_only_joint_propagation_promises_an_answer_among_three_classes(roc_json, write, flags, is_promised):
    path = write("x,y / " + " / ".join(["a,p", "b,q", "c,r"] * 40))
    found = roc_json("learn", path, "--class", "y", "--test", write("x / a / b", "new.csv"), "--explain", 1, *flags)
    assert ("however the training gaps are filled" in found["explanations"][0]["verdict"]) == is_promised
    assert ("no guarantee" in " ".join(found["warnings"])) != is_promised


def test_the_printed_gap_costs_start_from_the_runs_coverage(roc, roc_json, tmp_path):
    gappy(90, 0).to_csv(tmp_path / "old.csv", index=False)
    gappy(200, 1).to_csv(tmp_path / "new.csv", index=False)
    run = ("learn", tmp_path / "old.csv", "--class", "y", "--test", tmp_path / "new.csv")
    best = max(roc_json(*run, "--missing-at-random", name)["coverage"] for name in "abcd")
    said = f"from {roc_json(*run)['coverage']:.1%} to an estimated {best:.1%}"
    assert said in " ".join(roc(*run, "--gap-costs").out.split())
