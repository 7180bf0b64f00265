import numpy as np
import pytest

import robust_bayes as rb
from robust_bayes import ColumnOptions, DecisionOptions, FoldOptions, Priors, VariableOptions

WEAK = DecisionOptions(rule="weak")


def test_worked_case(write):
    path = write("A,C / x,p / x,p / y,p / ?,p / y,q / y,q / x,? / y,? / ?,?")
    classifier = rb.learn(path, "C", priors=Priors(precision=4))
    card, answer = classifier.scorecard, rb.predict(classifier, write("A,B / x,1", "new.csv"))
    lower, upper = np.exp(card.scores[0].bounds(None))
    assert (card.classes.lower[0], card.classes.upper[0]) == pytest.approx((6 / 13, 9 / 13))
    assert (*lower[0], *upper[0]) == pytest.approx((3 / 8, 1 / 6, 3 / 4, 1 / 2))
    assert (answer.lower[0, 0], answer.upper[0, 0]) == pytest.approx((9 / 23, 81 / 89))


@pytest.mark.parametrize(
    ("header", "propagation", "expected"),
    [
        ("AB", "joint", (2 / 13, 1 / 12, 3 / 7)),
        ("BA", "joint", (2 / 13, 1 / 12, 3 / 7)),
        ("AB", "iterative", (2 / 13, 1 / 12, 9 / 19)),
        ("BA", "iterative", (1 / 7, 3 / 35, 3 / 7)),
    ],
)
def test_the_iteration_depends_on_column_order_and_the_joint_form_does_not(write, header, propagation, expected):
    rows = ["ABC", "xyp", "yyp", "yyq", "y?q", "?xr", "?xr"]
    text = " / ".join(",".join(row if header == "AB" else row[1] + row[0] + row[2]) for row in rows)
    classifier = rb.learn(write(text), "C", priors=Priors(precision=6))
    answer = rb.predict(classifier, write("A,B / x,x", "new.csv"), deciding=DecisionOptions(propagation=propagation))
    assert answer.lower[0] == pytest.approx(expected)


def test_adult_with_every_default(adult):
    classifier = rb.learn(adult[0], "last")
    counts, answers = classifier.census, rb.predict(classifier, adult[1])
    assert (classifier.precision, counts.incomplete_cases, counts.missing_entries) == (82, 2399, 4262)
    assert counts.classes.tolist() == [24720, 7841, 0]
    assert (answers.score.correct, answers.score.decided, answers.score.cases) == (12253, 14163, 16281)
    assert (answers.lower[1, 1], answers.upper[1, 1]) == pytest.approx((0.233409, 0.730177), abs=1e-6)
    assert rb.predict(classifier, adult[1], deciding=WEAK).score.correct == 13432
    iterated = rb.predict(classifier, adult[1], deciding=DecisionOptions(propagation="iterative"))
    assert np.allclose(iterated.lower, answers.lower)


def test_adult_with_mdl_cut_points(adult):
    classifier = rb.learn(adult[0], "last", variables=VariableOptions(binning="mdl"))
    strict, weak = rb.predict(classifier, adult[1]).score, rb.predict(classifier, adult[1], deciding=WEAK).score
    assert (strict.accuracy, strict.coverage, weak.accuracy) == pytest.approx((0.8819, 0.8848, 0.8456), abs=5e-5)


@pytest.mark.parametrize(
    ("names", "coverage", "accuracy"),
    [
        (["occupation"], 0.9431, 0.8401),
        (["workclass"], 0.9046, None),
        (["native-country"], 0.8920, None),
        (["occupation", "workclass", "native-country"], 1, 0.8208),
    ],
)
def test_adult_with_gaps_missing_at_random(adult, names, coverage, accuracy):
    variables = VariableOptions(columns=dict.fromkeys(names, ColumnOptions(gaps="random")))
    score = rb.predict(rb.learn(adult[0], "last", variables=variables), adult[1]).score
    assert score.coverage == pytest.approx(coverage, abs=5e-5)
    assert accuracy is None or score.accuracy == pytest.approx(accuracy, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "precision", "expected"),
    [
        ("vote", None, (0.919, 0.954, 0.901, 0.954)),
        ("vote", None, (0.9205, 0.95, 0.9021, 0.95)),
        ("soybean", None, (0.882, 0.594, 0.875, 0.600)),
        ("soybean", 1, (0.926, 0.727, 0.935, 0.727)),
        ("primary.tumor", None, (0.588, 0.535, 0.484, 0.608)),
    ],
)
def test_cross_validation_figures(shared, name, precision, expected):
    strict, weak, pairwise = (
        rb.cross_validate(
            shared / f"arff/{name}.arff",
            "last",
            folds=FoldOptions(repeats=20),
            priors=Priors(precision=precision),
            deciding=DecisionOptions(rule=rule),
        )
        for rule in ("stochastic", "weak", "pairwise")
    )
    assert (strict.accuracy, strict.coverage, weak.accuracy, pairwise.coverage) == pytest.approx(expected, abs=0.012)
