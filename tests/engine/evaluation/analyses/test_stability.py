import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices
from robust_bayes.evaluation.analyses.stability import _ranges
from robust_bayes.evaluation.validation.bootstrap import Scores, bootstrap_sample
from robust_bayes.progress import Cancelled
from robust_bayes.session import Session, with_stability
from roc_resources import COHORT, PATIENTS


def sample(dice, size):
    x = dice.normal(size=(size, 4))
    is_ill = dice.logistic(size=size) < x[:, 0] + 0.7 * (x[:, 1] > 0) - 0.5 * x[:, 2] - 1
    return pd.DataFrame(
        {"a": x[:, 0].round(2), "b": x[:, 1] > 0, "c": x[:, 2].round(2), "d": x[:, 3].round(2), "y": is_ill}
    )


@pytest.mark.parametrize("kind", ["weighted", "flexible"])
def test_the_range_is_close_to_the_spread_over_fresh_samples(kind):
    dice, options = np.random.default_rng(0), rb.ClassifierOptions(classifier=kind)
    found, cases = rb.stability(sample(dice, 600), "y", options=options), sample(dice, 500)
    fresh = np.array(
        [rb.predict(rb.learn(sample(dice, 600), "y", options=options), cases).probabilities[:, 1] for _ in range(60)]
    )
    ranges = np.array([found.classifier.sampling.around(risk) for risk in fresh.mean(axis=0)])
    widths = np.diff(ranges).mean(), np.diff(np.percentile(fresh, [2.5, 97.5], axis=0), axis=0).mean()
    assert 0.8 < widths[0] / widths[1] < 1.3
    assert 0.9 < ((ranges[:, 0] <= fresh) & (fresh <= ranges[:, 1])).mean() < 0.995


def test_groups_are_drawn_whole_and_censoring_is_weighed_anew():
    variables = rb.VariableOptions(follow_up="months", horizon=60, event="relapse")
    choices = Choices(paths=(str(COHORT.training),), class_name="status", variables=variables, group="age")
    cases = Session(choices).ready().training.cases
    drawn = bootstrap_sample(cases, np.random.default_rng(0))
    by_group = pd.Series(drawn.sampling).groupby(drawn.groups)
    assert (by_group.nunique() == 1).all()
    assert (by_group.size() == np.bincount(cases.groups)[by_group.size().index]).all()
    assert drawn.weights == pytest.approx(drawn.sampling * drawn.followed.weights(drawn.sampling))


def test_a_saved_classifier_keeps_the_range_and_two_processes_agree_with_one(tmp_path, roc, roc_json):
    flags = ("learn", PATIENTS.training, "--class", "diagnosis", "--stability")
    found = roc_json(*flags, "--workers", 2, "-o", tmp_path / "model.roc", "--save-project", tmp_path / "work.rocp")
    assert roc_json("run", tmp_path / "work.rocp", "--log", tmp_path / "log.txt")["stability"] == found["stability"]
    assert "--stability" in (tmp_path / "log.txt").read_text("utf-8")
    assert [size["cases"] for size in found["stability"]["learning_curve"]] == [80, 160, 320, 640]
    case = ("predict", tmp_path / "model.roc", "--case", "age=58", "--case", "smoker=yes")
    (why,) = roc_json(*case)["explanations"]
    assert why["other_samples"]["ill"][0] < why["probability"][1] < why["other_samples"]["ill"][1]
    assert "In resamples" in roc(*case).out


def test_it_can_be_cancelled():
    def cancel(activity, done):
        if activity.startswith("Run") and done > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        with_stability(Session(Choices(paths=(str(PATIENTS.training),), class_name="diagnosis")), 1, cancel)


def test_more_cases_help_a_small_sample_and_not_a_large_one():
    dice = np.random.default_rng(0)
    assert [rb.stability(sample(dice, size), "y").figures["more_cases_help"] for size in (150, 20_000)] == [True, False]


def test_the_mean_change_and_the_changed_answers_by_hand():
    """Two cases, of weights 3 and 1, in two resamples."""

    def scores(risks, decisions):
        return Scores(np.log(risks) - np.log1p(-np.array(risks)), np.array(decisions), {})

    resamples = [scores([0.3, 0.4], [0, 0]), scores([0.1, 0.9], [0, 1])]
    found = _ranges(1, scores([0.2, 0.6], [0, 1]), resamples, np.array([0.75, 0.25]))
    assert found.mean_change == pytest.approx(0.75 * (0.1 + 0.1) / 2 + 0.25 * (0.2 + 0.3) / 2)
    assert found.changed_answers == pytest.approx(0.25 / 2)
