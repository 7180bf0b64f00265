"""A scorecard that is built by hand, with a pair in it, and no learner."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.decisions import ClassBounds
from robust_bayes.models.classifier.model import Given
from robust_bayes.plots.output import png_of
from robust_bayes.reports import Chart, as_text
from robust_bayes.scorecards import Axis, Counts, Effect, Missing, Scorecard, effects_report
from robust_bayes.variables import Schema, Variable

STATES = {"fever": ("no", "yes"), "rash": ("none", "mild", "severe"), "age": ("young", "old")}


def variable(name, labels):
    return Variable(name=name, kind="nominal", labels=labels, keys={label: at for at, label in enumerate(labels)})


def by_hand(tables, classes=("well", "ill")):
    """`tables` takes the three axes, and gives each effect's table."""
    attributes, size = tuple(variable(*each) for each in STATES.items()), len(classes)
    schema = Schema(class_variable=variable("y", classes), attributes=attributes, columns=(*STATES, "y"))
    cases = [np.tile([12 // each.size] * each.size + [2], (size + 1, 1)).T * ([1] * size + [0]) for each in attributes]
    counts, shares = Counts(np.array([14] * size + [0]), tuple(cases)), np.full(size, 1 / size)
    axes = [Axis(at, each) for at, each in enumerate(attributes)]
    card = Scorecard.of_tables(schema, counts, ClassBounds(shares, shares), 0 * shares, tables(*axes))
    return rb.Classifier(schema, rb.Priors(), None, fit=Given(), card=card)


def for_ill(*rows):
    """From the lower, best and upper log-odds of illness in each cell."""
    return np.array([[0, lower, 0, upper, 0, best] for lower, best, upper in rows], float)


@pytest.fixture
def classifier():
    nothing = (0, 0, 0)
    return by_hand(
        lambda fever, rash, age: {
            Effect("fever", (fever,)): for_ill((-1.2, -1, -0.9), (0.2, 0.5, 0.6)),
            Effect("age", (age,)): for_ill((-0.3, -0.3, -0.3), (0.3, 0.3, 0.3)),
            Effect("both", (fever, rash)): for_ill(nothing, nothing, (0.5, 1, 2), nothing, (-2, -2, -2), (1, 2, 3)),
        }
    )


def frame(*cases):
    return pd.DataFrame(cases, columns=list(STATES))


CASES = frame(("yes", "severe", "old"), ("yes", "mild", "old"), ("no", "severe", "young"), ("yes", None, "old"))


def log_odds(probability):
    return np.log(probability / (1 - probability))


def test_it_decides(classifier):
    answers = rb.predict(classifier, CASES)
    assert answers.predicted == ["ill", "well", None, "ill"]
    assert log_odds(answers.lower[:, 1]) == pytest.approx([1.5, -1.5, -1, 0.5])
    assert log_odds(answers.probabilities[:, 1]) == pytest.approx([2.8, -1.2, -0.3, 0.8])
    assert log_odds(answers.upper[:, 1]) == pytest.approx([3.9, -1.1, 0.8, 0.9])


def test_a_case_is_undecided_from_its_tipping_point_on(classifier):
    point = rb.predict(classifier, CASES).tipping_points[2]
    below, above = (
        rb.predict(classifier, CASES, deciding=rb.DecisionOptions(gap_bias=point * k)) for k in (0.99, 1.01)
    )
    assert (below.predicted[2], above.predicted[2]) == ("well", None)


def test_it_explains(classifier):
    why = rb.predict(classifier, CASES).explain(2)
    pair = why.evidence[2]
    assert (why.leading, pair.title, pair.state) == ("well", "fever × rash", "no and severe")
    assert (pair.lower, pair.upper) == pytest.approx((-2, -0.5))
    assert why.blamed == (pair,)


def test_a_pending_result_acts_through_the_pair(classifier):
    pending = rb.predict(classifier, CASES).explain(3).pending
    assert log_odds(np.array([pending.lower[1], pending.upper[1]])) == pytest.approx([-1.5, 3.9])
    (test,) = pending.next_tests
    assert (pending.could_flip, test.name, test.chance) == (True, "rash", pytest.approx(1 / 3))
    assert [each.predicted for each in test.results] == ["ill", "well", "ill"]


def test_it_is_plotted(classifier):
    blocks = [*effects_report(classifier.scorecard, 1), *rb.predict(classifier, CASES).of_case(3).report]
    charts = [block for block in blocks if isinstance(block, Chart)]
    assert [png_of(chart)[1:4] for chart in charts] == [b"PNG"] * 3
    assert {row.name for row in charts[0].rows} == {"fever", "age", "fever × rash"}
    assert "2.72 to 20.09" in as_text(blocks)


def test_it_is_saved_and_loaded(classifier, tmp_path, roc_json):
    rb.save(classifier, tmp_path / "card.roc")
    before, after = (rb.to_frame(rb.predict(each, CASES)) for each in (classifier, rb.load(tmp_path / "card.roc")))
    pd.testing.assert_frame_equal(before, after)
    case = ["--case", "fever=yes", "--case", "rash=mild", "--log", tmp_path / "report.html"]
    assert roc_json("predict", tmp_path / "card.roc", *case)["explanations"][0]["predicted"] == "well"
    with pytest.raises(rb.RocError, match="fixed scorecard"):
        rb.update(classifier, CASES.assign(y="ill"))


@pytest.mark.parametrize("seed", range(30))
def test_pending_results_agree_with_trying_every_completion(seed):
    random, size = np.random.default_rng(seed), 2 + seed % 2

    def tables(fever, rash, age):
        sides = [(fever,), (rash,), (Missing(2, age.attribute),), (fever, rash), (rash, age)]
        effects = [Effect(str(at), axes) for at, axes in enumerate(sides)]
        bests = {effect: random.normal(size=(effect.size, size)) for effect in effects}
        return {
            e: np.hstack([b - random.random(b.shape) / 5, b + random.random(b.shape) / 5, b]) for e, b in bests.items()
        }

    classifier = by_hand(tables, ("a", "b", "c")[:size])
    complete, cases = frame(*product(*STATES.values())), frame(*product(*((*each, None) for each in STATES.values())))
    whole, answers = rb.predict(classifier, complete), rb.predict(classifier, cases)
    for at, case in cases.iterrows():
        fits, pending = ((complete == case) | case.isna()).all(axis=1).to_numpy(), answers.explain(at).pending
        lower, upper = whole.lower[fits].min(axis=0), whole.upper[fits].max(axis=0)
        assert (pending.lower <= lower + 1e-9).all()
        assert (pending.upper >= upper - 1e-9).all()
        if size == 2 and (case.notna()["rash"] or case.notna().sum() == 2):
            assert (*pending.lower, *pending.upper) == pytest.approx((*lower, *upper))
        assert answers.could_flip[at] == any(each != answers.predicted[at] for each in np.array(whole.predicted)[fits])
