"""A classifier that keeps its rule gives the same answers wherever it is opened."""

import json

import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.storage.model_file import checksum
from roc_resources import PATIENTS

TRAINING, NEW = PATIENTS.training, PATIENTS.new_cases
LEARN = ["learn", TRAINING, "--class", "diagnosis"]
RULE = ["--threshold", 0.2, "--positive", "ill", "--gap-bias", 3]


@pytest.fixture
def models(roc_json, tmp_path):
    ruled, plain = tmp_path / "ruled.roc", tmp_path / "plain.roc"
    roc_json(*LEARN, *RULE, "-o", ruled, "--save-rule", "--note", "For <adults>")
    roc_json(*LEARN, *RULE, "-o", plain)
    return ruled, plain


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ([], RULE),
        (["--estimates", "--pending"], RULE),
        (["--threshold", 0.7], ["--threshold", 0.7, "--positive", "ill", "--gap-bias", 3]),
        (["--rule", "stochastic"], ["--gap-bias", 3]),
        (["--cost", "ill", "healthy", 9], ["--cost", "ill", "healthy", 9, "--gap-bias", 3]),
        (["--gap-bias", "inf"], RULE[:4]),
        (["--positive", "healthy"], RULE),
        (["--ignore-saved-rule"], []),
    ],
)
def test_it_is_used_unless_told_otherwise(models, roc_json, given, meant):
    ruled, plain = models
    assert roc_json("predict", ruled, NEW, *given)["confusion"] == roc_json("predict", plain, NEW, *meant)["confusion"]


def test_without_the_flag_no_rule_is_saved(models, roc_json):
    ruled, plain = (roc_json("predict", each, NEW) for each in models)
    assert "usage" not in plain
    assert plain["confusion"] == roc_json(*LEARN, "--test", NEW)["confusion"] != ruled["confusion"]


def test_its_cross_validation_and_its_note_are_shown_on_loading(models, roc, roc_json):
    usage, folds = roc_json("predict", models[0], NEW)["usage"], roc_json("validate", *LEARN[1:], *RULE)
    assert (usage["note"], usage["deciding"]["positive"]) == ("For <adults>", "ill")
    for name in ("auc", "sensitivity", "coverage"):
        assert usage["validated"]["measures"][name] == folds[name]
        assert usage["validated"]["intervals"][name] == folds["intervals"][name]
    printed = roc("predict", models[0], "--case", "age=60").out
    assert all(text in printed for text in ("For <adults>", "threshold 0.2 for ill", f"{folds['auc']:.3f}"))


def test_a_logs_command_gives_the_logged_answers_whatever_was_saved(models, roc, tmp_path):
    roc("predict", models[0], NEW, "--rule", "weak", "--gap-bias", "inf", "--log", tmp_path / "log.txt")
    (command,) = (line for line in (tmp_path / "log.txt").read_text("utf-8").splitlines() if line.startswith("roc "))
    assert "--ignore-saved-rule" in command
    assert "--rule weak" in command


def test_the_api_keeps_it_too(models, tmp_path):
    deciding = rb.DecisionOptions(threshold=0.2, positive="ill", gap_bias=3)
    plain, folds = rb.learn(TRAINING, "diagnosis"), rb.cross_validate(TRAINING, "diagnosis", deciding=deciding)
    rb.save(rb.with_rule(plain, deciding, validation=folds, note="For <adults>"), tmp_path / "api.roc")
    assert (tmp_path / "api.roc").read_bytes() == models[0].read_bytes()
    loaded, expected = rb.load(models[0]), rb.predict(plain, NEW, deciding=deciding).predicted
    assert rb.predict(loaded, NEW).predicted == expected
    assert rb.predict(loaded, NEW, deciding=rb.DecisionOptions(estimates=True)).predicted == expected
    assert rb.predict(loaded, NEW, deciding=rb.DecisionOptions()).predicted == rb.predict(plain, NEW).predicted
    with pytest.raises(rb.RocError, match="same `deciding`"):
        rb.with_rule(plain, rb.DecisionOptions(), validation=folds)


def test_an_update_keeps_the_rule_and_drops_the_figures_that_it_outdates(models):
    loaded = rb.load(models[0])
    assert rb.update(loaded, NEW).usage == loaded.usage._replace(validated=None)
    with pytest.raises(rb.RocError, match="new classes"):
        rb.update(loaded, pd.read_csv(NEW).assign(diagnosis="other"))


def test_a_rule_for_other_classes_is_refused(models, refusal, write, tmp_path):
    assert "no class" in refusal(*LEARN, "--positive", "sick", "--save-rule", "-o", tmp_path / "m.roc")
    assert "needs --output" in refusal(*LEARN, "--save-rule")
    saved = json.loads(models[0].read_bytes())
    saved["model"]["usage"]["deciding"]["positive"] = "sick"
    edited = write(json.dumps(saved | {"sha256": checksum(saved["model"])}).encode(), "m.roc")
    assert "damaged" in refusal("predict", edited, NEW)
