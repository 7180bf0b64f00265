"""Intervals and decisions against ordinary naive Bayes on every completion of small tables."""

import itertools
import random

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from enumeration import completions
from robust_bayes import DecisionOptions, Priors


def random_problem(seed):
    dice = random.Random(seed)
    states = {name: list("xyz"[: dice.randint(1, 3)]) for name in "ABC"[: dice.randint(1, 3)]}
    states["class"] = classes = list("pqrs"[: 2 + seed % 3])
    rows = [{name: dice.choice(own) for name, own in states.items()} | {"class": label} for label in classes]
    rows += [{name: dice.choice(own) for name, own in states.items()} for _ in range(dice.randint(2, 9))]
    may_be_missing = [(row, name) for row in rows[len(classes) :] for name in states if name != "class" or seed % 2]
    for row, name in dice.sample(may_be_missing, min(dice.randint(1, 4), len(may_be_missing))):
        row[name] = None

    def distribution(labels):
        weights = [dice.uniform(0.2, 1) if seed % 5 < 2 else 1 for _ in labels]
        return {label: weight / sum(weights) for label, weight in zip(labels, weights, strict=True)}

    conditionals = {
        name: {label: distribution(own) for label in classes} for name, own in states.items() if name != "class"
    }
    return (
        states,
        rows,
        Priors(precision=dice.choice([0.5, 2, 6]), classes=distribution(classes), conditionals=conditionals),
    )


def naive_bayes(rows, priors, case, weights, intercepts):
    joint = []
    for (label, share), intercept in zip(priors.classes.items(), intercepts, strict=True):
        own, alpha = [row for row in rows if row["class"] == label], priors.precision * share
        product = (alpha + len(own)) * np.exp(intercept)
        for name, state in case.items():
            if state is not None:
                seen = sum(row[name] == state for row in own)
                conditional = (alpha * priors.conditionals[name][label][state] + seen) / (alpha + len(own))
                product *= conditional ** weights[name]
        joint.append(product)
    return np.array(joint) / sum(joint)


def frame_of(rows, states):
    return pd.DataFrame({name: pd.Categorical([row[name] for row in rows], states[name]) for name in rows[0]})


@pytest.mark.parametrize("kind", ["paper", "weighted"])
@pytest.mark.parametrize("seed", range(120))
def test_no_completion_leaves_an_interval_or_contradicts_a_decision(seed, kind):
    states, rows, priors = random_problem(seed)
    classes, names = states["class"], list(priors.conditionals)
    cases = [
        dict(zip(names, values, strict=True)) for values in itertools.product(*([*states[n], None] for n in names))
    ]
    options = rb.ClassifierOptions(classifier=kind)
    classifier, frame = (
        rb.learn(frame_of(rows, states), "class", priors=priors, options=options),
        frame_of(cases, states),
    )
    fixed = (
        (classifier.weights, classifier.fit.intercepts)
        if kind == "weighted"
        else (dict.fromkeys(names, 1), [0] * len(classes))
    )
    truth = np.array(
        [[naive_bayes(each, priors, case, *fixed) for case in cases] for each in completions(rows, states)]
    )

    strict = rb.predict(classifier, frame)
    assert (strict.lower <= truth.min(axis=0) + 1e-12).all()
    assert (strict.upper >= truth.max(axis=0) - 1e-12).all()
    if all(row["class"] for row in rows):
        assert np.allclose([strict.lower, strict.upper], [truth.min(axis=0), truth.max(axis=0)])

    pairwise = rb.predict(classifier, frame, deciding=DecisionOptions(rule="pairwise"))
    costs = np.random.default_rng(seed).integers(0, 6, (len(classes), len(classes))) * (1 - np.eye(len(classes)))
    table = {
        decided: dict(zip(classes, row, strict=True)) for decided, row in zip(classes, costs.tolist(), strict=True)
    }
    cheapest = rb.predict(classifier, frame, deciding=DecisionOptions(costs=table))
    for case in range(len(cases)):
        winners = {classes[index] for each in truth[:, case] for index in np.flatnonzero(each > each.max() - 1e-12)}
        assert winners <= set(pairwise.candidates[case])
        assert pairwise.predicted[case] is None or {pairwise.predicted[case]} == winners
        assert strict.predicted[case] in (None, pairwise.predicted[case])
        losses = truth[:, case] @ costs.T
        margins = [(np.delete(losses, at, axis=1).min(axis=1) - losses[:, at]).min() for at in range(len(classes))]
        if not cheapest.undecided[case]:
            assert margins[cheapest.decisions[case]] > 0
        elif all(row["class"] for row in rows):
            assert max(margins) < 1e-8, "a decision that no completion contradicts was withheld"


@pytest.mark.parametrize("binning", ["equal-width", "equal-frequency", "mdl"])
def test_row_and_column_order_change_nothing(binning):
    random = np.random.default_rng(1)
    label = random.integers(0, 3, 300)
    frame = pd.DataFrame(
        {
            "a": label + random.normal(size=300),
            "b": random.choice(list("uvw"), 300),
            "c": (label + random.integers(0, 2, 300)),
            "y": label,
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.03)
    shuffled = frame.sample(frac=1, random_state=2)[["c", "y", "b", "a"]]
    first, second = (
        rb.predict(rb.learn(each, "y", variables=rb.VariableOptions(binning=binning)), frame)
        for each in (frame, shuffled)
    )
    assert first.predicted == second.predicted
    assert np.allclose([first.lower, first.upper], [second.lower, second.upper], rtol=1e-12, atol=0)
