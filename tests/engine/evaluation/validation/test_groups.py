"""Several rows a subject, attributes that give the class away, and many folds."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.evaluation import stratified_folds
from roc_resources import PATIENTS

WEIGHTED = rb.ClassifierOptions(classifier="weighted")


def visits(name="patient id", label="P{:03}".format, subjects=80, each=5):
    """The class is noise, and a subject's measurements hardly change."""
    random = np.random.default_rng(0)
    values = random.normal(size=(subjects, 12)).repeat(each, 0) + random.normal(0, 0.01, (subjects * each, 12))
    frame = pd.DataFrame(values.round(3)).add_prefix("test ")
    frame[name] = [label(at) for at in np.arange(subjects).repeat(each)]
    return frame.assign(outcome=random.choice(["ill", "well"], subjects).repeat(each))


def remedies(result):
    return {
        (note.remedy.action.flag, *note.remedy.columns, *note.remedy.values) for note in result.notes if note.remedy
    }


@pytest.mark.parametrize("more", [{}, {"options": WEIGHTED}, {"tune": True}], ids=["paper", "weighted", "tuned"])
def test_noise_is_learned_by_heart_unless_a_subjects_rows_stay_together(more):
    apart, together = (rb.cross_validate(visits(), "outcome", group=each, **more) for each in (None, "patient id"))
    assert apart.quality.overall_accuracy > 0.95
    assert together.quality.overall_accuracy == pytest.approx(0.5, abs=0.15)
    assert ("--group", "patient id") in remedies(apart) - remedies(together)
    assert "patient id" not in together.predictions.classifiers[0].attributes


def test_the_visits_sample_falls_to_chance_when_grouped(roc, roc_json, shared):
    run = ("validate", shared.parent / "samples" / "visits.csv", "--class", "outcome")
    assert roc_json(*run)["accuracy"] == 1
    assert "--group" in roc(*run).err
    assert roc_json(*run, "--group", "patient id")["accuracy"] == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("seed", range(5))
def test_folds_part_the_groups_and_spread_the_events(seed):
    random = np.random.default_rng(seed)
    groups = random.permutation(np.arange(60).repeat(random.integers(1, 6, 60)))
    classes = np.where(random.random(len(groups)) < 0.1, 2, 1)
    classes[[np.argmax(groups == each) for each in range(10)]] = 0
    classes[groups == 59] = 2
    first, second = stratified_folds(classes, 2, rb.FoldOptions(repeats=2, seed=seed), groups)
    for folds in (first, second):
        assert sum(len(set(groups[rows])) for rows in folds) == len(set(groups[classes < 2]))
        assert set(np.concatenate(folds)) == set(np.flatnonzero(np.isin(groups, groups[classes < 2])))
        assert [np.count_nonzero(classes[rows] == 0) for rows in folds] == [2] * 5
    assert list(map(list, first)) != list(map(list, second))


def test_a_held_out_subjects_rows_without_a_class_are_not_learned_or_scored():
    frame = visits()
    frame.loc[::5, "outcome"] = None
    found = rb.cross_validate(frame, "outcome", group="patient id")
    assert found.scores[0].cases == len(rb.to_frame(found)) == 320
    assert {each.census.missing_classes for each in found.predictions.classifiers} == {64}


def test_spellings_of_an_id_are_one_subject_and_a_row_without_one_is_its_own():
    frame = visits(subjects=10)
    frame.loc[1::5, "patient id"] = frame["patient id"].str.lower() + " "
    frame.loc[[0, 7], "patient id"] = None
    found = rb.cross_validate(frame, "outcome", group="Patient ID")
    assert len(set(found.predictions.matched.cases.groups)) == 12
    assert any("missing in 2 cases" in note.text for note in found.notes)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"group": "outcome"}, "both the class and the group"),
        ({"group": "ward"}, 'no column "ward"'),
        ({"group": "patient id", "folds": rb.FoldOptions(folds=81)}, r"than groups with an outcome \(80\)"),
    ],
)
def test_a_group_that_cannot_be_is_refused(more, message):
    with pytest.raises(rb.RocError, match=message):
        rb.cross_validate(visits(), "outcome", **more)


@pytest.mark.parametrize(
    ("name", "label", "is_shuffled", "is_named"),
    [
        ("SubjectID", int, True, True),
        ("participant no", int, True, True),
        ("Kennung", "K-{}".format, False, True),
        ("Kennung", "K-{}".format, True, True),
        ("chart", lambda at: 1000 + 7 * at, False, True),
        ("patient age", int, True, False),
        ("town", lambda at: "abcdefghij"[at // 10] + "klmnopqrst"[at % 10], False, False),
    ],
)
def test_what_looks_like_a_repeated_id_is_named(name, label, is_shuffled, is_named):
    frame = visits(name, label)
    found = rb.learn(frame.sample(frac=1, random_state=0) if is_shuffled else frame, "outcome")
    assert (("--group", name) in remedies(found)) == is_named


def test_sorted_ages_and_ids_that_do_not_repeat_raise_nothing():
    frame = visits("age", int).assign(outcome=np.random.default_rng(1).choice(["a", "b"], 400), id=range(400))
    assert not [each for each in remedies(rb.learn(frame, "outcome")) if each[0] in ("--group", "--ignore")]


@pytest.mark.parametrize("kind", ["state", "number", "gap"])
def test_an_attribute_that_gives_the_class_away_is_named(kind, roc, tmp_path):
    frame = pd.read_csv(PATIENTS.training)
    is_ill, noise = frame["diagnosis"] == "ill", np.random.default_rng(0).random(len(frame))
    frame["billed"] = {
        "state": np.where(is_ill ^ (noise < 0.005), "yes", "no"),
        "number": np.where(is_ill, 0.55 + 0.45 * noise, 0.55 * noise),
        "gap": np.where(is_ill, noise, np.nan),
    }[kind]
    frame.to_csv(tmp_path / "data.csv", index=False)
    said = roc("validate", tmp_path / "data.csv", "--class", "diagnosis").err
    assert '"billed" alone predicts' in said
    assert "--ignore billed" in said
    assert said.count("alone predicts") == 1


def test_with_many_folds_each_case_still_has_the_answer_of_the_classifier_without_it():
    frame = pd.read_csv(PATIENTS.training, index_col=0).head(130)
    found = rb.cross_validate(frame, "diagnosis", folds=rb.FoldOptions(folds=130)).predictions
    for case in (0, 57, 129):
        alone = rb.predict(rb.learn(frame.drop(frame.index[case]), "diagnosis"), frame.iloc[[case]])
        assert found.lower[case] == pytest.approx(alone.lower[0])
        assert found.explain(case).decision == found.predicted[case] == alone.predicted[0]


def test_leave_one_out_takes_no_more_memory_than_five_folds():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (400, 30)))

    def peak(folds):
        tracemalloc.start()
        rb.cross_validate(frame, "last", folds=rb.FoldOptions(folds=folds))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)  # what is loaded at first need
    assert peak(400) < 1.5 * peak(5)


def test_the_dates_of_a_file_in_date_order_are_no_subjects_id(write, roc_json):
    rows = (f"2026-01-{1 + at // 4:02},{at % 7},{'pq'[at % 3 == 0]}" for at in range(120))
    assert "subject" not in " ".join(roc_json("learn", write(" / ".join(["seen,a,y", *rows])), "--class", "y")["notes"])
