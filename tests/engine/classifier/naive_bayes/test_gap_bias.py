"""The scale between gaps at random and gaps that could be anything, and the tipping point on it."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.decisions.tipping import tipping_text
from roc_resources import PATIENTS

KINDS = [rb.ClassifierOptions(classifier=kind) for kind in ("paper", "weighted")]


@pytest.fixture
def worked():
    frame = pd.DataFrame({"a": [*"xxxy", None, None, *"yyx", None], "y": list("ppppppqqqq")})
    return rb.learn(frame, "y", priors=rb.Priors(precision=4))


@pytest.mark.parametrize(
    ("bias", "lower", "upper"),
    [(1, (2 / 3, 2 / 5), (2 / 3, 2 / 5)), (2, (5 / 8, 3 / 8), (7 / 10, 3 / 7)), (None, (1 / 2, 1 / 3), (3 / 4, 1 / 2))],
)
def test_the_worked_cases_bounds(worked, bias, lower, upper):
    assert np.allclose([ends[0] for ends in np.exp(worked.scorecard.scores[0].bounds(bias))], [lower, upper])


def test_the_worked_cases_tipping_points(worked):
    answers = rb.predict(worked, pd.DataFrame({"a": ["x", "y"]}))
    assert answers.probabilities.max(axis=1) == pytest.approx([0.689655, 0.574468], abs=1e-6)
    assert answers.tipping_points == pytest.approx([np.inf, 3.64575], abs=1e-5)
    assert answers.explain(0).strength == "p, 69%; this stands however the training gaps are filled"
    assert (
        answers.explain(1).strength
        == "q, 57%; this stands unless the missing values are over 3.6 times as biased as chance"
    )


def test_adult_at_each_gap_bias(adult, roc_json):
    run = ("learn", adult[0], "--class", "last", "--test", adult[1])
    found = roc_json(*run, "--gap-bias-curve", "--explain", 2)
    curve = {each["gap_bias"]: (each["decided"], each["correct"]) for each in found["gap_bias_curve"]}
    decided, correct = zip(*(curve[bias] for bias in (1, 1.5, 2, 3, 5, 10, None)), strict=True)
    assert decided == (16281, 16153, 16031, 15860, 15674, 15383, 14163)
    assert correct == (13363, 13302, 13255, 13171, 13084, 12951, 12253)
    assert [roc_json(*run, "--gap-bias", 3)[key] for key in ("decided", "correct")] == [15860, 13171]
    (second,) = found["explanations"]
    assert (second["probability"][1], second["tipping_point"]) == pytest.approx((0.471723, 2.7678), abs=5e-5)
    quality = [found[name] for name in ("overall_accuracy", "auc", "brier", "log_loss")]
    assert quality == pytest.approx([0.820773, 0.896190, 0.129962, 0.449719], abs=1e-6)


def gappy_table(seed):
    random = np.random.default_rng(seed)
    label = np.arange(80) % (2 + seed % 3)
    frame = pd.DataFrame({name: (label + random.integers(0, 3, 80) // 2) % 3 for name in "abcd"}).assign(y=label)
    return frame.mask(random.random(frame.shape) < [0.3, 0.15, 0.05, 0, 0.04 * (seed % 2)])


@pytest.mark.parametrize("options", KINDS, ids=["paper", "weighted"])
@pytest.mark.parametrize("seed", range(6))
def test_intervals_nest_and_a_case_is_decided_up_to_its_tipping_point(seed, options):
    frame = gappy_table(seed)
    classifier, biases = rb.learn(frame, "y", options=options), (1, 1.3, 2, 6, 50, np.inf)
    answers = [
        rb.predict(classifier, frame, deciding=rb.DecisionOptions(rule="pairwise", gap_bias=each)) for each in biases
    ]
    for inner, outer in pairwise(answers):
        assert (outer.lower <= inner.lower + 1e-12).all()
        assert (inner.upper <= outer.upper + 1e-12).all()
    assert answers[0].score.decided > answers[-1].score.decided
    points, likeliest = answers[0].tipping_points, np.array(answers[0].likeliest)
    for bias, own in zip(biases[1:], answers[1:], strict=True):
        assert (np.array(own.predicted) == likeliest).tolist() == (points >= bias).tolist()
    assert (points == 1).tolist() == answers[0].undecided.tolist()
    if frame["y"].notna().all():
        assert np.allclose([answers[0].lower, answers[0].upper], answers[0].probabilities)


def test_estimates_are_further_columns_which_a_weighted_model_always_has(roc_json, tmp_path):
    def columns(*flags, name="out.csv"):
        run = ("learn", PATIENTS.training, "--class", "last", "--test", PATIENTS.new_cases)
        roc_json(*run, "--predictions", tmp_path / name, *flags)
        return (
            pd.read_csv(tmp_path / name) if name == "out.csv" else pd.read_excel(tmp_path / name, engine="calamine")
        ).iloc[:, 13:]

    assert list(columns()) == []
    for found in (columns("--estimates"), columns("--classifier", "weighted"), columns("--estimates", name="out.xlsx")):
        assert list(found) == ["likeliest", "probability(healthy)", "probability(ill)", "tipping_point"]
        assert (found["likeliest"] == "ill").tolist() == (found["probability(ill)"] > 0.5).tolist()
        assert 1 <= found["tipping_point"].min() < found["tipping_point"].max() == np.inf


def test_a_tipping_point_is_rounded_down():
    assert list(map(tipping_text, (1, 1.049, 3.69, 27.9, 4321.5, np.inf))) == [
        "1",
        "1.04",
        "3.6",
        "27",
        "4,321",
        "never",
    ]


def test_a_gap_bias_below_one_is_refused(refusal):
    assert "at least 1" in refusal("validate", PATIENTS.training, "--class", "last", "--gap-bias", 0.5)


@pytest.mark.parametrize("asked", [("validate",), ("learn", "--test", PATIENTS.new_cases)])
def test_each_way_out_gives_the_coverage_that_it_promises(roc, roc_json, write, asked):
    frame = pd.read_csv(PATIENTS.training)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < [0, 0.3, 0.1, 0, 0.1, 0, 0, 0.03])
    run = (asked[0], write(frame.to_csv(index=False).encode()), "--class", "last", *asked[1:])
    ways = roc_json(*run, "--ways-out")["ways_out"]
    hints = re.findall(
        r"would be decided\. \(To change this: (.*?)(?: when learning)?\)",
        " ".join(roc(*run, "--ways-out").out.split()),
    )
    assert {hint.split()[0] for hint in hints} >= {
        "--drop-unlabelled",
        "--classifier",
        "--gap-bias",
        "--missing-at-random",
        "--rule",
    }
    for way, hint in zip(ways, hints, strict=True):
        assert roc_json(*run, *hint.split())["coverage"] == pytest.approx(way["coverage"])
