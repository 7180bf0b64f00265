"""The additive model's intervals, against every filling of small tables' gaps."""

import itertools

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.models.classifier.additive.gap_pulls import covariance
from robust_bayes.models.classifier.additive.model import AdditiveModel

VALUES = {"A": [-1.0, 0.0, 1.0], "B": ["u", "v"], "C": [1.0, 2.0, 5.0]}
CASES = list(itertools.product(*([*values, None] for values in VALUES.values())))
FRAME = pd.DataFrame(CASES, columns=list(VALUES))
UNCAUTIOUS = rb.ClassifierOptions(classifier="flexible", caution=0)


def small_table(seed, gaps=6, unlabelled=0):
    """A acts alone, and together with B."""
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({name: dice.choice(values, 240) for name, values in VALUES.items()})
    log_odds = frame["A"] * np.where(frame["B"] == "u", 3, -2) + frame["C"] / 3
    frame["y"] = [f"c{each}" for each in pd.qcut(log_odds + dice.logistic(size=240), 2 + seed % 2, labels=False)]
    frame.loc[: gaps - 2, "A"] = None
    frame.loc[gaps - 2 : gaps - 1, "B"] = None
    frame.loc[240 - unlabelled :, "y"] = None
    return frame


@pytest.fixture
def fitted(monkeypatch):
    """Learns, and also gives the model as it stood when its scorecard was made."""
    models, scorecard = [], AdditiveModel.scorecard
    monkeypatch.setattr(
        AdditiveModel, "scorecard", lambda model, census: models.append(model) or scorecard(model, census)
    )
    return lambda frame, options=UNCAUTIOUS: (rb.learn(frame, "y", options=options), models[-1])


def corrected_tables(model, term):
    """The term's table under each filling, by the Newton step written out: fillings by scores by cells."""
    sample, residuals = model.fit.sample, model.fit.slopes()[0]
    sizes = [axis.size for axis in term.axes]
    steps = []
    for row in np.flatnonzero(term.cells == term.size):
        sides = [axis.cells(sample.states[axis.position][[row]]).item() for axis in term.axes]
        options = [
            [(side, 1)] if side < size else list(enumerate(shares))
            for side, size, shares in zip(sides, sizes, term.shares, strict=True)
        ]
        cells, chances = zip(
            *(
                (np.ravel_multi_index([c for c, _ in each], sizes), np.prod([p for _, p in each]))
                for each in itertools.product(*options)
            ),
            strict=True,
        )
        by_score = np.array([covariance(term, at, table[:-1])[:, cells] for at, table in enumerate(term.table)])
        by_score -= by_score @ np.array(chances)[:, None]
        steps.append(np.moveaxis(by_score * residuals[:, row, None, None], 2, 0))
    pulls = np.array([sum(each, np.zeros((len(residuals), term.size))) for each in itertools.product(*steps)])
    pulls *= model.slope * (1 if len(residuals) == 1 else 1 - 1 / len(residuals))
    return np.sign(pulls) * np.log1p(np.abs(pulls))


@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_are_the_extremes_of_every_fillings_corrected_effects(seed, fitted):
    classifier, model = fitted(small_table(seed))
    card = classifier.scorecard
    assert card.pairs
    for term, scores in zip(model.terms, card.scores, strict=True):
        moves = corrected_tables(model, term)
        below, above = ((end - scores.best)[:-1, -len(term.table) :].T for end in scores.bounds(None))
        assert (below <= moves.min(axis=0) + 1e-6).all()
        assert (above >= moves.max(axis=0) - 1e-6).all()
        if np.count_nonzero(term.cells == term.size) >= 5:  # fewer gaps are widened, so as not to tell their outcomes
            assert np.array([below, above]) == pytest.approx(np.array([moves.min(axis=0), moves.max(axis=0)]), abs=2e-4)


@pytest.mark.parametrize("seed", range(4))
def test_no_filling_contradicts_a_decision(seed, fitted):
    classifier, model = fitted(small_table(seed))
    answers = rb.predict(classifier, FRAME.dropna(), deciding=rb.DecisionOptions(threshold=0.4, positive="c0"))
    states = classifier.scorecard.states_of(answers.matched.cases, slice(None))
    dice = np.random.default_rng(0)
    moves = [corrected_tables(model, term) for term in model.terms]
    for _ in range(200):
        logs = np.log(answers.probabilities)
        for effect, own in zip(classifier.scorecard.effects, moves, strict=True):
            logs[:, -own.shape[1] :] += own[dice.integers(len(own))][:, effect.cells(states)].T
        risks = np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
        assert ((answers.lower - 1e-6 <= risks) & (risks <= answers.upper + 1e-6)).all()
        assert ((risks[:, 0] > 0.4) == (answers.decisions == 0))[~answers.undecided].all()


@pytest.mark.parametrize("seed", range(2))
def test_rounded_bounds_hold_the_points_of_every_filling(seed, fitted):
    frame = small_table(2 * seed, gaps=7).assign(B=lambda frame: frame["B"].fillna("u"))
    frame["y"] = frame["y"].where(frame["A"] != 1, "c1")
    score, model = fitted(frame, rb.ClassifierOptions(classifier="points", caution=0))
    unit = score.scorecard.points.unit
    for term, exact, scores in zip(
        model.terms, model.scorecard(score.census).scores, score.scorecard.scores, strict=True
    ):
        floor = exact.best[:, 1].min()
        filled = np.round((exact.best[:-1, 1] + corrected_tables(model, term)[:, 0] - floor) / unit) - np.round(
            -floor / unit
        )
        lower, upper = (end[:-1, 1] / unit for end in scores.bounds(None))
        assert (lower, upper) == (pytest.approx(filled.min(axis=0)), pytest.approx(filled.max(axis=0)))


@pytest.mark.parametrize("kind", ["flexible", "points"])
@pytest.mark.parametrize("seed", range(4))
def test_intervals_hold_the_best_estimate_and_nest_as_the_gap_bias_grows(seed, kind):
    options = rb.ClassifierOptions(classifier=kind, caution=0)
    classifier = rb.learn(small_table(seed, gaps=30, unlabelled=10 * (seed // 2)), "y", options=options)
    lower = upper = best = rb.predict(classifier, FRAME).probabilities
    for bias in (1, 1.5, 4, 50, None):
        answers = rb.predict(classifier, FRAME, deciding=rb.DecisionOptions(gap_bias=bias))
        assert (answers.lower <= lower + 1e-9).all()
        assert (answers.upper >= upper - 1e-9).all()
        assert np.allclose(answers.lower, best) == (bias == 1) or kind == "points"
        lower, upper = answers.lower, answers.upper


def test_a_case_is_decided_up_to_its_tipping_point():
    classifier = rb.learn(small_table(0, gaps=40, unlabelled=15), "y", options=UNCAUTIOUS)
    points = rb.predict(classifier, FRAME).tipping_points
    assert ((points > 1.5) & (points < 50)).any()
    for bias in (1.5, 3, 10):
        answers = rb.predict(classifier, FRAME, deciding=rb.DecisionOptions(gap_bias=bias))
        assert (answers.undecided == (points < bias)).all()


def test_cases_without_a_class_widen_the_shares_as_in_equations_9_and_10():
    frame = pd.DataFrame({"x": ["a", "b"] * 50, "y": ["p"] * 60 + ["q"] * 20 + [None] * 20})
    answers = rb.predict(rb.learn(frame, "y", options=UNCAUTIOUS), frame[:1])
    assert (answers.lower[0, 1], answers.upper[0, 1]) == pytest.approx((0.2, 0.4), abs=0.006)
    assert "in one kind of case" in answers.verdict().text


@pytest.mark.parametrize("seed", range(6))
def test_the_pending_range_holds_every_result_and_the_estimate(seed):
    answers = rb.predict(rb.learn(small_table(seed), "y", options=UNCAUTIOUS), FRAME)
    for own, case in enumerate(CASES):
        ranges = (values if value is None else [value] for value, values in zip(case, VALUES.values(), strict=True))
        rows = [own, *(CASES.index(each) for each in itertools.product(*ranges))]
        pending, least, most = answers.explain(own).pending, answers.lower[rows].min(0), answers.upper[rows].max(0)
        assert (pending.lower <= least + 1e-9).all()
        assert (pending.upper >= most - 1e-9).all()
        assert pending.could_flip == (len({answers.predicted[at] for at in rows}) > 1)
        if len(answers.classes) == 2 and not pending.loose_pairs:
            assert np.allclose([pending.lower, pending.upper], [least, most])
