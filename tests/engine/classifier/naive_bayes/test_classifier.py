import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes import ColumnOptions, DecisionOptions, Priors, RocError, VariableOptions
from robust_bayes.models.classifier.document import document_of
from robust_bayes.scorecards import summarized_by
from roc_resources import EXAMPLES, PARTS, PATIENTS

WEAK = DecisionOptions(rule="weak")


def test_an_exact_tie_is_undecided_and_weak_dominance_takes_the_first_class():
    frame = pd.DataFrame({"a": list("xyxy"), "y": list("qqpp")})
    classifier = rb.learn(frame, "y")
    assert rb.predict(classifier, frame).predicted == [None] * 4
    assert rb.predict(classifier, frame).score.accuracy is None
    assert rb.predict(classifier, frame, deciding=WEAK).predicted == ["p"] * 4


@pytest.mark.parametrize(("classes", "missing"), [(2, 0), (3, 0), (2, 0.6)])
def test_two_thousand_attributes_do_not_underflow(classes, missing):
    random = np.random.default_rng(0)
    label = np.arange(60) % classes
    values = np.where(random.random((60, 2000)) < 0.9, label[:, None], random.integers(0, classes, (60, 2000)))
    whole = pd.DataFrame(values).assign(y=label)
    training = pd.DataFrame(np.where(random.random(values.shape) < missing, np.nan, values)).assign(y=label)
    answers = rb.predict(rb.learn(training, "y"), whole, deciding=WEAK)
    assert np.isfinite([answers.lower, answers.upper]).all()
    assert answers.score.accuracy == 1


@pytest.mark.parametrize(
    ("classes", "cause"),
    [
        ({"healthy": -0.5, "ill": 1.5}, "negative"),
        ({"healthy": 0.5, "ill": 0.6}, "sums to 1.1"),
        ({"healthy": 0, "ill": 1}, "above 0"),
        ({"ill": 1}, "each of"),
    ],
)
def test_a_bad_prior_is_refused(classes, cause):
    with pytest.raises(RocError, match=cause):
        rb.learn(PATIENTS.training, "diagnosis", priors=Priors(classes=classes))


def test_a_gap_as_a_state_leaves_no_doubt_and_is_evidence():
    frame = pd.DataFrame({"a": ["x", "x", None, None], "y": list("ppqq")})
    classifier = rb.learn(frame, "y", variables=VariableOptions(columns={"a": ColumnOptions(gaps="state")}))
    answers = rb.predict(classifier, frame)
    assert answers.predicted == list("ppqq")
    assert np.allclose(answers.lower, answers.upper)


def test_a_threshold_decides_exactly_where_the_interval_is_clear_of_it():
    classifier = rb.learn(PATIENTS.training, "diagnosis")
    answers = rb.predict(classifier, PATIENTS.new_cases, deciding=DecisionOptions(threshold=0.2, positive="ill"))
    expected = np.select([answers.lower[:, 1] > 0.2, answers.upper[:, 1] < 0.2], [1, 0], -1)
    assert answers.decisions.tolist() == expected.tolist()
    assert set(expected) == {-1, 0, 1}


def test_evidence_adds_up_to_the_interval_and_the_blamed_gaps_decide_the_case():
    answers = rb.predict(rb.learn(PATIENTS.training, "diagnosis"), PATIENTS.new_cases)
    case = answers.predicted.index(None)
    explanation = answers.explain(case)
    odds = explanation.prior.lower + sum(item.lower for item in explanation.evidence)
    assert 1 / (1 + np.exp(-odds)) == pytest.approx(answers.lower[case, answers.classes.index(explanation.leading)])
    assumed = VariableOptions(columns={item.name: ColumnOptions(gaps="random") for item in explanation.blamed})
    assert rb.predict(rb.learn(PATIENTS.training, "diagnosis", variables=assumed), PATIENTS.new_cases).predicted[case]


def test_learning_in_parts_gives_exactly_the_classifier_of_the_whole():
    frame = pd.read_csv(PATIENTS.training).drop(columns="patient id")
    frame.loc[700:, "sex"], frame.loc[790:, "diagnosis"], frame.loc[5, "diagnosis"] = "another", "borderline", None
    cuts = {"age": [45, 60], "blood pressure": [130], "glucose": [5, 6, 7]}
    fixed = VariableOptions(columns={name: ColumnOptions(cut_points=points) for name, points in cuts.items()})
    in_parts = rb.update(rb.update(rb.learn(frame[:300], "diagnosis", variables=fixed), frame[300:600]), frame[600:])
    whole = rb.learn(frame, "diagnosis", variables=fixed)
    assert document_of(in_parts) == document_of(
        replace(
            whole,
            schema=summarized_by(whole.schema, whole.census, [table.sum(axis=1) for table in whole.counts.attributes]),
        )
    )


def test_the_example_is_what_its_generator_writes_and_its_gaps_matter(tmp_path):
    runpy.run_path(str(Path(__file__).parents[4] / "resources" / "make_examples.py"))["write_examples"](tmp_path)
    for path in (*PATIENTS, *PARTS, *(example.path for example in EXAMPLES)):
        assert path.read_text("utf-8") == (tmp_path / path.name).read_text("utf-8")
    assert 0.7 < rb.predict(rb.learn(PATIENTS.training, "diagnosis"), PATIENTS.new_cases).score.coverage < 0.9


def test_an_explanations_rival_is_the_class_that_comes_closest():
    frame = pd.DataFrame({"a": list("xxxxxxxzzzzzxzzz"), "y": list("ppppqqqqrrrrssss")})
    why = rb.predict(rb.learn(frame, "y"), frame).explain(0)
    assert (why.leading, why.rival) == ("p", "q")
    assert why.evidence[0].lower == pytest.approx(np.log(5 / 4))
