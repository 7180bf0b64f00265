"""What a case's own gaps allow, against predictions for every one of its completions."""

import itertools

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes import DecisionOptions
from robust_bayes.reports import as_text
from roc_resources import PATIENTS

STATES = {"A": list("xyz"), "B": list("xy"), "C": list("wxyz"), "D": list("xy")}
KINDS = {
    "paper": rb.ClassifierOptions(),
    "weighted": rb.ClassifierOptions(classifier="weighted"),
    "gaps as evidence": rb.ClassifierOptions(classifier="weighted", gaps_as_evidence=True),
}
CASES = list(itertools.product(*([*states, None] for states in STATES.values())))
FRAME = pd.DataFrame(CASES, columns=list(STATES))


def learned(seed, classes, kind):
    random = np.random.default_rng(seed)
    label = random.integers(0, classes, 200)
    columns = {}
    for name, states in STATES.items():
        shares = random.dirichlet([0.9] * len(states), classes)
        values = pd.Series([random.choice(states, p=shares[each]) for each in label])
        columns[name] = values.mask(random.random(200) < 0.02 + 0.08 * (label == 0))
    y = pd.Series([f"c{each}" for each in label]).mask(random.random(200) < 0.015 * (seed % 2))
    return rb.learn(pd.DataFrame(columns | {"y": y}), "y", options=KINDS[kind])


def rules_for(classes):
    costs = {"c0": {"c1": 4}, "c1": {"c0": 0.5}}
    found = [DecisionOptions(rule=rule) for rule in ("stochastic", "weak", "pairwise")]
    found += [DecisionOptions(costs=costs), DecisionOptions(gap_bias=2), DecisionOptions(propagation="iterative")]
    return found + [DecisionOptions(threshold=0.2, positive="c0")] * (classes == 2)


def completions_of(case):
    ranges = ([value] if value else states for value, states in zip(case, STATES.values(), strict=True))
    return [CASES.index(each) for each in itertools.product(*ranges)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 2), (2, 2), (3, 3), (4, 3), (5, 4)])
def test_the_range_and_the_flips_are_those_of_enumeration(seed, classes, kind):
    classifier = learned(seed, classes, kind)
    for deciding in rules_for(classes):
        answers = rb.predict(classifier, FRAME, deciding=deciding)
        predicted = answers.predicted
        flips = [any(predicted[at] != predicted[own] for at in completions_of(case)) for own, case in enumerate(CASES)]
        assert answers.could_flip.tolist() == flips
        for own in range(seed, len(CASES), 11) if deciding.propagation == "joint" else ():
            pending, rows = answers.explain(own).pending, completions_of(CASES[own])
            least, most = answers.lower[rows].min(axis=0), answers.upper[rows].max(axis=0)
            assert pending.could_flip == flips[own]
            assert (pending.lower <= least + 1e-12).all()
            assert (pending.upper >= most - 1e-12).all()
            if classes == 2 or len(rows) == 1:
                assert np.allclose([pending.lower, pending.upper], [least, most])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("classes", [2, 3])
def test_each_next_result_is_what_the_case_would_get_with_it(classes, kind):
    answers = rb.predict(learned(2, classes, kind), FRAME)
    for own in range(0, len(CASES), 7):
        case, tests = dict(zip(STATES, CASES[own], strict=True)), answers.explain(own).pending.next_tests
        assert {test.name for test in tests} == {name for name, value in case.items() if value is None}
        assert [round(test.chance, 9) for test in tests] == sorted(
            (round(test.chance, 9) for test in tests), reverse=True
        )
        for test in tests:
            assert sum(each.chance for each in test.results) == pytest.approx(1)
            for each in test.results:
                then = CASES.index(tuple((case | {test.name: each.state}).values()))
                assert (each.predicted, each.changes_answer) == (
                    answers.predicted[then],
                    answers.predicted[then] != answers.predicted[own],
                )
                assert np.allclose(each.probability, answers.probabilities[then])


def test_the_chance_of_a_change_by_hand(write, roc_json):
    """p(ill) = 4/10 and p(+ | ill) = 3/4, p(+ | well) = 1/6, so p(+) = 0.4, and only + makes "ill" the likelier."""
    rows = ["+,ill"] * 3 + ["-,ill", "+,well"] + ["-,well"] * 5
    found = roc_json("learn", write(" / ".join(["t,y", *rows])), "--class", "y", "--precision", 1e-9, "--case", "t=")
    pending = found["explanations"][0]["pending"]
    assert (pending["next_tests"][0]["name"], pending["could_flip"]) == ("t", True)
    assert pending["next_tests"][0]["chance"] == pytest.approx(0.4)
    assert pending["lower"] + pending["upper"] == pytest.approx([1 / 6, 1 / 4, 3 / 4, 5 / 6])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_hundred_unknown_fields_are_not_enumerated(classes):
    random = np.random.default_rng(0)
    label = random.integers(0, classes, 600)
    frame = pd.DataFrame((random.normal(size=(600, 101)) + label[:, None]).round(2)).assign(y=label)
    answers = rb.predict(rb.learn(frame, "y"), frame.iloc[:1, :1])
    pending = answers.explain(0).pending
    assert (len(pending.next_tests), pending.could_flip) == (100, True)
    assert max(pending.lower) < 0.01 < 0.99 < min(pending.upper)


def test_the_command_line_marks_and_counts_the_cases_that_could_flip(roc_json, tmp_path):
    patients, out = PATIENTS, tmp_path / "out.csv"
    command = ["learn", patients.training, "--class", "diagnosis", "--test", patients.new_cases, "--predictions", out]
    assert "could_flip" not in roc_json(*command)
    assert "could_flip" not in pd.read_csv(out)
    count, table = roc_json(*command, "--pending")["could_flip"], pd.read_csv(out)
    flipping = table[table["could_flip"] == "yes"]
    assert 0 < count == len(flipping)
    assert flipping[pd.read_csv(patients.new_cases).columns].isna().any(axis=1).all()


@pytest.mark.parametrize(("age", "said"), [(50, ""), (91, "above the training range"), (900, "far outside")])
def test_a_typed_value_beyond_the_training_range_is_named_once(write, roc_json, age, said):
    path = write("age,y / " + " / ".join(f"{each},{'pq'[each % 2]}" for each in [*range(25, 91)] * 2))
    warnings = roc_json("learn", path, "--class", "y", "--case", f"age={age}")["warnings"]
    assert [said in each for each in warnings if "age" in each and "range" in each] == [True] * bool(said)


def test_under_weak_dominance_the_state_that_flips_need_not_have_the_widest_bound():
    """Each state's interval has another width, so the least sum of the bounds is not at the least of either."""
    for seed in range(40):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {name: random.choice(own, 24, p=random.dirichlet([1] * len(own))) for name, own in STATES.items()}
        )
        frame = frame.mask(random.random(frame.shape) < 0.35).astype(
            {n: pd.CategoricalDtype(s) for n, s in STATES.items()}
        )
        classifier = rb.learn(frame.assign(y=list("pq") * 12), "y", priors=rb.Priors(precision=1))
        answers = rb.predict(classifier, FRAME, deciding=DecisionOptions(rule="weak"))
        flips = [
            (answers.decisions[completions_of(case)] != answers.decisions[own]).any() for own, case in enumerate(CASES)
        ]
        assert answers.could_flip.tolist() == flips


def test_a_case_is_told_when_its_estimate_rests_on_little():
    frame = pd.read_csv(PATIENTS.training)
    frame.loc[:2, "chest pain"] = "crushing"
    classifier = rb.learn(frame, "diagnosis", options=KINDS["weighted"])
    answers = rb.predict(classifier, pd.concat([frame[:1], frame[3:].dropna()[:1], frame[["age"]][3:4]]))
    rare, whole, bare = (as_text(answers.of_case(at).report) for at in range(3))
    assert 'Fewer than 5 training cases had "chest pain: crushing"' in rare
    assert ("Fewer than" in whole, "go by the range" in whole, "go by the range" in bare) == (False, False, True)


def test_a_blank_case_is_told_the_prevalence_and_not_the_weighted_intercept():
    frame = pd.DataFrame({"sign": ["no"] * 184 + ["yes"] * 16, "y": ["well"] * 180 + ["ill"] * 20})
    cases, deciding = pd.DataFrame({"sign": ["?", "no"]}), DecisionOptions(positive="ill")
    answers = rb.predict(rb.learn(frame, "y", options=KINDS["weighted"]), cases, deciding=deciding)
    assert answers.explain(0).prevalence == {"ill": 0.1, "well": 0.9}
    blank = as_text(answers.of_case(0).report)
    assert ('"ill" in 10% of the training cases.' in blank, "Likeliest" in blank) == (True, False)
    assert rb.predict(rb.learn(frame, "y"), cases).explain(0).prevalence is None


def test_an_answer_that_one_result_changes_is_not_called_unchangeable():
    """One result decides for "p", but the other attribute's training gaps leave every whole case undecided."""
    sure = ["x"] * 14 + ["y"] * 6 + ["x"] * 6 + ["y"] * 14
    frame = pd.DataFrame({"sure": sure, "gappy": (["u", "v"] + [None] * 18) * 2, "y": ["p"] * 20 + ["q"] * 20})
    pending = rb.predict(rb.learn(frame, "y"), pd.DataFrame({"sure": ["?", "x"], "gappy": "?"})).explain(0).pending
    assert (pending.could_flip, pending.next_tests[0].chance) == (False, pytest.approx(1))
    assert "may change on the way" in pending.caution


@pytest.mark.parametrize("classifier", ["paper", "weighted"])
def test_a_blank_is_still_pending_where_gaps_are_a_state(classifier):
    variables = rb.VariableOptions(columns={"smoker": rb.ColumnOptions(gaps="state")})
    model = rb.learn(
        PATIENTS.training, "diagnosis", variables=variables, options=rb.ClassifierOptions(classifier=classifier)
    )
    cases = pd.read_csv(PATIENTS.new_cases).dropna()
    blank, no, yes = (rb.predict(model, cases.assign(smoker=each)) for each in (None, "no", "yes"))
    flips = [len(set(answers)) > 1 for answers in zip(blank.predicted, no.predicted, yes.predicted, strict=True)]
    assert any(flips)
    assert blank.could_flip.tolist() == flips
    pending = blank.explain(case := flips.index(True)).pending
    assert pending.lower == pytest.approx(np.minimum(no.lower[case], yes.lower[case]))
    assert pending.upper == pytest.approx(np.maximum(no.upper[case], yes.upper[case]))
    (test,) = pending.next_tests
    assert [each.state for each in test.results] == ["no", "yes"]
    assert sum(each.chance for each in test.results) == pytest.approx(1)
