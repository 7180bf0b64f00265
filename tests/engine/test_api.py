"""The public functions, as a program that works with DataFrames meets them."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from roc_resources import PARTS, PATIENTS


@pytest.fixture
def patients():
    return pd.read_csv(PATIENTS.training, index_col="patient id")


def texts(notes):
    return " ".join(note.text for note in notes)


def test_answers_keep_the_frames_index(patients, tmp_path):
    classifier, older = rb.learn(patients, "diagnosis"), patients[patients["age"] > 60]
    answers = rb.predict(classifier, older)
    assert rb.to_frame(answers).equals(rb.to_frame(rb.predict(classifier, patients)).loc[older.index])
    rb.export(answers, tmp_path / "answers.csv")
    assert pd.read_csv(tmp_path / "answers.csv")["patient id"].tolist() == older.index.tolist()
    patients.loc[3, "diagnosis"] = None
    assert rb.to_frame(rb.cross_validate(patients, "diagnosis").predictions).index.equals(patients.index.drop(3))


def test_an_attribute_is_never_lost_to_a_stray_word_in_silence(patients, tmp_path):
    patients["glucose"] = patients["glucose"].astype(object).mask(patients.index == 5, "5,x")
    with pytest.warns(UserWarning, match='"glucose" holds numbers, but also words'):
        classifier = rb.learn(patients, "diagnosis")
    assert ('"5,x" (case 5)' in texts(classifier.notes), "glucose" in classifier.attributes) == (True, True)
    rb.save(classifier, tmp_path / "m.roc")
    assert rb.load(tmp_path / "m.roc").notes == ()


def test_a_whole_number_is_a_label_before_it_is_a_position(patients):
    numbered = patients.set_axis(range(7), axis=1)
    assert rb.learn(numbered, 6).classes == rb.learn(patients, 7).classes == ("healthy", "ill")


def test_the_bins_of_pandas_cut_keep_their_labels(patients):
    classifier = rb.learn(patients.assign(age=pd.cut(patients["age"], [0, 40, 100])), "diagnosis")
    assert classifier.schema.attribute("age").states == ("(0, 40]", "(40, 100]")


def test_options_of_a_kindred_type_are_converted_so_that_the_model_loads(patients, tmp_path):
    patients["diagnosis"] = (patients["diagnosis"] == "ill").astype(int)
    columns = {"age": rb.ColumnOptions(bins=np.int64(4), exact=np.True_, missing=-999)}
    variables, priors = rb.VariableOptions(bins=3.0, columns=columns), rb.Priors(classes={0: 0.25, 1: np.float32(0.75)})
    rb.save(rb.learn(patients, "diagnosis", variables=variables, priors=priors), tmp_path / "m.roc")
    assert rb.load(tmp_path / "m.roc").priors.classes == {"0": 0.25, "1": 0.75}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: rb.ReadOptions(header=0), "True or False"),
        (lambda: rb.VariableOptions(bins=2.5), "a whole number"),
        (lambda: rb.VariableOptions(bins=None), "a whole number"),
        (lambda: rb.DecisionOptions(rule=None), "rule is None"),
        (lambda: rb.DecisionOptions(threshold=0.2, rule="weak"), "a rule of their own"),
        (lambda: rb.cross_validate(PATIENTS.training, "last", folds=10), "FoldOptions"),
        (lambda: rb.predict("m.roc", PATIENTS.new_cases), "Classifier or Detector"),
    ],
)
def test_a_mistaken_argument_is_named(mistake, cause):
    with pytest.raises(rb.RocError, match=cause):
        mistake()


@pytest.mark.parametrize(("age", "is_far"), [(95, False), (10, False), (580, True), (-1, True)])
def test_a_value_far_outside_the_training_range_is_warned_of(patients, age, is_far):
    answers = rb.predict(rb.learn(patients, "diagnosis"), patients[:3].assign(age=[50, 60, age]))
    assert ('In 1 case, "age" is far outside the training range, 25 to 88' in texts(answers.notes)) == is_far


def test_accuracy_that_guessing_reaches_is_warned_of(patients):
    assert "no better than" not in texts(rb.cross_validate(patients, "diagnosis").notes)
    patients["diagnosis"] = np.where(patients.index % 80, "common", "rare")
    assert 'no better than that of always answering "common"' in texts(rb.cross_validate(patients, "diagnosis").notes)


def test_a_renaming_holds_for_a_value_that_comes_in_a_later_part():
    cases = pd.DataFrame({"x": list("abbac"), "y": list("pqqpp")})
    variables = rb.VariableOptions(columns={"x": rb.ColumnOptions(renames={"c": "a"})})
    in_parts = rb.update(rb.learn(cases[:4], "y", variables=variables), cases[4:].assign(z=1))
    whole = rb.learn(cases, "y", variables=variables)
    assert in_parts.counts.attributes[0].tolist() == whole.counts.attributes[0].tolist()
    assert 'does not use "z"' in texts(in_parts.notes)


def test_negative_draws_of_what_is_never_negative_are_noted(patients):
    assert "negative" not in texts(rb.learn_detector(PARTS.training, "status", "good").notes)
    patients["glucose"] = (patients["glucose"] - 6).clip(0)
    assert "negative" not in texts(rb.learn_detector(patients).notes)
    paper = rb.learn_detector(patients, options=rb.DetectorOptions.paper())
    assert 'values of "glucose" are negative' in texts(paper.notes)
