"""The flexible classifier's intervals, against its formula on every completion of small tables."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from enumeration import completions
from robust_bayes.models.classifier.flexible import Term
from robust_bayes.models.classifier.naive_bayes.left_out import probabilities
from robust_bayes.models.classifier.nearness import Side
from robust_bayes.scorecards import Axis

VALUES = {"A": [-1.0, 0.0, 1.0], "B": ["u", "v"], "C": [1.0, 2.0, 5.0]}
CASES = list(itertools.product(*([*values, None] for values in VALUES.values())))
FRAME = pd.DataFrame(CASES, columns=list(VALUES))
CURVES = rb.VariableOptions(columns=dict.fromkeys("AC", rb.ColumnOptions(kind="continuous")))


def nearness(name, width, first, second):
    return float(first == second) if name == "B" else np.exp(-(((first - second) / width) ** 2) / 2)


def by_hand(rows, terms, intercepts):
    """A classifier with these terms, each of which is its attributes, its width and its weight."""
    frame = pd.DataFrame(rows)
    classifier = rb.learn(frame, "y", options=rb.ClassifierOptions(classifier="flexible"), variables=CURVES)
    states, made = VALUES | {"y": list(classifier.classes)}, []
    for names, width, _ in terms:
        sides = []
        for name in names:
            places = () if name == "B" else tuple(value / width for value in VALUES[name])
            sides.append(Side(Axis("ABC".index(name), classifier.schema.attribute(name)), places))
        table = np.zeros([len(states[name]) + 1 for name in (*names, "y")], int)
        for row in rows:
            table[tuple([*states[name], None].index(row[name]) for name in (*names, "y"))] += 1
        made.append(Term(tuple(sides), table if len(names) == 2 else None))
    fit = replace(classifier.fit, terms=tuple(made), weights=tuple(term[2] for term in terms), intercepts=intercepts)
    return replace(classifier, fit=fit)


def test_the_worked_case():
    cases = [
        (-1, "u", "p"),
        (-1, "v", "p"),
        (0, "u", "p"),
        (None, "u", "p"),
        (1, "v", "q"),
        (1, None, "q"),
        (0, "v", "q"),
    ]
    rows = [{"A": a, "B": b, "C": VALUES["C"][at % 3], "y": y} for at, (a, b, y) in enumerate(cases)]
    classifier = by_hand(rows, [("A", 1, 1), ("AB", 1, 1)], (0, 0))
    alone, pair = (probabilities(term.ratios(classifier))[[0, 2, 1], 0].T for term in classifier.fit.terms)
    assert alone == pytest.approx(np.array([[0.650518, 0.753555, 0.794629], [0.407689] * 3]), abs=1e-6)
    assert pair == pytest.approx(np.array([[0.387081, 0.437431, 0.531192], [0.116124, 0.143191, 0.143191]]), abs=1e-6)


def random_problem(seed):
    dice, classes = np.random.default_rng(seed), list("pqr"[: 2 + seed % 2])
    states = VALUES | {"y": classes}
    rows = [{name: values[at % len(values)] for name, values in states.items()} for at in range(3)]
    rows += [{name: values[dice.integers(len(values))] for name, values in states.items()} for _ in range(6)]
    for _ in range(dice.integers(1, 5)):
        rows[dice.integers(3, 6)]["ABCy"[dice.integers(3 + (seed % 4 < 2))]] = None
    shapes = [("A", 0.4), ("A", 1.4), ("B", 1), ("C", 1.4), ("AB", 0.5), ("AC", 1.5), ("BC", 2)]
    terms = [(names, width, dice.uniform(-0.6, 1)) for names, width in shapes[: 5 + seed % 3]]
    return states, rows, terms, tuple(dice.normal(0, 0.3, len(classes)))


def by_the_formula(rows, classes, terms, intercepts):
    """Each case's probabilities, from a complete table. Every class has a prior of two cases."""
    scores = np.zeros((len(CASES), len(classes)))
    for at, label in enumerate(classes):
        own = [row for row in rows if row["y"] == label]
        scores[:, at] = np.log(2 + len(own)) + intercepts[at]
        for names, width, weight in terms:
            cells = list(itertools.product(*(VALUES[name] for name in names)))
            factors = [[[nearness(n, width, x, y) for x in VALUES[n]] for y in VALUES[n]] for n in names]
            near = np.kron(*factors) if len(names) == 2 else np.array(factors[0])
            seen = [cells.index(tuple(row[name] for name in names)) for row in own]
            logs = dict(zip(cells, np.log((2 * near.mean(1) + near[seen].sum(0)) / (2 + len(own))), strict=True))
            scores[:, at] += [weight * logs.get(tuple(case["ABC".index(n)] for n in names), 0) for case in CASES]
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(36))
def test_no_completion_leaves_an_interval_or_contradicts_a_decision(seed):
    states, rows, terms, intercepts = random_problem(seed)
    classifier, classes = by_hand(rows, terms, intercepts), states["y"]
    truth = np.array([by_the_formula(each, classes, terms, intercepts) for each in completions(rows, states)])
    for rule in ("stochastic", "pairwise"):
        answers = rb.predict(classifier, FRAME, deciding=rb.DecisionOptions(rule=rule))
        assert (answers.lower <= truth.min(axis=0) + 1e-12).all()
        assert (answers.upper >= truth.max(axis=0) - 1e-12).all()
        assert (truth.argmax(axis=2) == answers.decisions)[:, ~answers.undecided].all()
    costly = rb.predict(classifier, FRAME, deciding=rb.DecisionOptions(costs={"p": {"q": 4}}))
    costs = 1 - np.eye(len(classes))
    costs[0, 1] = 4
    assert ((truth @ costs.T).argmin(axis=2) == costly.decisions)[:, ~costly.undecided].all()
    complete = next(completions(rows, states))
    assert np.allclose(rb.predict(by_hand(complete, terms, intercepts), FRAME).lower, truth[0])


@pytest.mark.parametrize("seed", range(12))
def test_intervals_hold_the_best_estimate_and_nest_as_the_gap_bias_grows(seed):
    classifier = by_hand(*random_problem(seed)[1:])
    lower = upper = rb.predict(classifier, FRAME).probabilities
    for bias in (1, 1.5, 4, 50, None):
        answers = rb.predict(classifier, FRAME, deciding=rb.DecisionOptions(gap_bias=bias))
        assert (answers.lower <= lower + 1e-12).all()
        assert (answers.upper >= upper - 1e-12).all()
        lower, upper = answers.lower, answers.upper


@pytest.mark.parametrize("seed", range(12))
def test_the_pending_range_holds_every_result_and_says_where_it_may_be_wider(seed):
    answers = rb.predict(by_hand(*random_problem(seed)[1:]), FRAME)
    for own, case in enumerate(CASES):
        ranges = (values if value is None else [value] for value, values in zip(case, VALUES.values(), strict=True))
        rows = [CASES.index(each) for each in itertools.product(*ranges)]
        pending, least, most = answers.explain(own).pending, answers.lower[rows].min(0), answers.upper[rows].max(0)
        assert (pending.lower <= least + 1e-12).all()
        assert (pending.upper >= most - 1e-12).all()
        assert pending.could_flip or len({answers.predicted[at] for at in (own, *rows)}) == 1
        if len(answers.classes) == 2 and not pending.loose_pairs:
            assert np.allclose([pending.lower, pending.upper], [least, most])
        assert ("too wide" in pending.looseness) == bool(pending.loose_pairs)
