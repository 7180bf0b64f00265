import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.models.classifier.additive import terms
from robust_bayes.models.classifier.naive_bayes import estimator
from robust_bayes.storage import read_unfinished_run
from robust_bayes.storage.model_file import checksum
from robust_bayes.variables import Horizon

KEPT = Path(__file__).parents[2] / "compatibility"
FILES = sorted(KEPT.glob("*.roc"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_files_saved_by_every_release_give_their_recorded_answers(path, tmp_path):
    expected = pd.read_csv(path.with_suffix(".csv"))
    model = rb.load(path)
    answers = rb.to_frame(rb.predict(model, KEPT / "cases.csv"))
    pd.testing.assert_frame_equal(
        answers.fillna(""), expected[answers.columns].fillna(""), check_dtype=False, atol=1e-9, rtol=0
    )
    rb.save(model, tmp_path / "again.roc")
    assert rb.to_frame(rb.predict(rb.load(tmp_path / "again.roc"), KEPT / "cases.csv")).equals(answers)


def test_there_is_a_kept_file_of_each_kind():
    assert {json.loads(path.read_text("utf-8"))["kind"] for path in FILES} == {"classifier", "detector"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace('"version":1', '"version":99'), "newer RoC"),
        (lambda text: text.replace('"precision":8', '"precision":9'), "edited"),
        (lambda text: text.replace('"incomplete_cases"', '"__class__"'), "unknown field `__class__`"),
        (lambda text: text.replace('"kind":"classifier"', '"kind":"forest"'), "newer RoC"),
        (lambda text: text.replace('"version":1', '"version":2'), "weighting"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: "[1, 2]", "not a saved RoC classifier"),
        (lambda text: "cos\nsystem\n(S'true'\ntR.", "not JSON"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(write, refusal, change, cause):
    path = write(change((KEPT / "v1-classifier.roc").read_text("utf-8")).encode(), "m.roc")
    assert cause in refusal("predict", path, KEPT / "cases.csv")


def test_an_oversized_file_is_refused_unread(write):
    path = write(b"{", "m.roc")
    with path.open("r+b") as file:
        file.truncate(2**28 + 2)
    with pytest.raises(rb.RocError, match="too large"):
        rb.load(path)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_edits_under_a_fresh_checksum_are_refused_or_harmless(path, write):
    dice, refused = random.Random(0), 0
    for _ in range(200):
        document = json.loads(path.read_text("utf-8"))
        holder, key = document, "model"
        while holder[key] and isinstance(holder[key], dict | list) and dice.random() < 0.85:
            holder = holder[key]
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = dice.choice([None, -1, 0, 2.5, 10**30, "x", [], {}, [[1]], True])
        document["sha256"] = checksum(document["model"])
        try:
            answers = rb.to_frame(
                rb.predict(rb.load(write(json.dumps(document).encode(), "m.roc")), KEPT / "cases.csv")
            )
            if "tipping_point" in answers:
                assert (answers.pop("tipping_point") >= 1).all()  # infinite where no bias would tip the case
            assert np.isfinite(answers.select_dtypes("number").to_numpy()).all()
        except rb.RocError:
            refused += 1
    assert refused > 100


def test_the_first_releases_unfinished_run_is_restored_whole():
    choices = read_unfinished_run(KEPT / "v1-unfinished-run.json")
    assert (choices.class_name, choices.tune, choices.deciding.costs) == ("ill", True, {"no": {"yes": 9}})
    assert choices.variables.columns == {"age": rb.ColumnOptions(cut_points=(50, 60))}


@pytest.mark.parametrize("kind", ["paper", "weighted", "flexible", "points"])
def test_a_changed_formula_leaves_a_saved_models_answers_alone(kind, tmp_path, monkeypatch):
    def learned():
        return rb.learn(KEPT / "training.csv", "ill", options=rb.ClassifierOptions(classifier=kind))

    def answers(model):
        found = rb.predict(model, KEPT / "new.csv", deciding=rb.DecisionOptions(gap_bias=2, estimates=True))
        return rb.to_frame(found).to_csv(), found.explain(1).pending

    before = answers(model := learned())
    rb.save(model, tmp_path / "model.roc")
    monkeypatch.setattr(estimator, "precision_of", lambda priors, schema: 50.0)
    monkeypatch.setattr(terms, "SIZES", terms.SIZES / 10)
    assert answers(learned()) != before
    assert answers(rb.load(tmp_path / "model.roc")) == before


def test_the_words_for_no_event_are_not_part_of_the_format(monkeypatch):
    monkeypatch.setattr(Horizon, "outcome", property(lambda _: pytest.fail("the saved classes were worded anew")))
    assert rb.load(KEPT / "v3-horizon.roc").classes == ("no relapse", "relapse")
