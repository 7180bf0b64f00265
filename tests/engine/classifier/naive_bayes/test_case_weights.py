"""The learner and the resampler, on cases with fractional weights."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize

import robust_bayes as rb
from robust_bayes.choices import Choices
from robust_bayes.evaluation import fold_splits
from robust_bayes.models.classifier.learning import learner_of
from robust_bayes.progress import silent
from robust_bayes.session import Session
from roc_resources import PATIENTS


def training_and_learner(path, class_name, kind="paper", binning="equal-width", **options):
    choices = Choices(
        paths=(str(path),),
        class_name=class_name,
        classifier=rb.ClassifierOptions(classifier=kind, **options),
        variables=rb.VariableOptions(binning=binning),
    )
    training = Session(choices).ready().training
    return training, learner_of(training, choices)


def same_counts(first, second):
    assert first.schema == second.schema
    assert np.vstack(first.counts.attributes) == pytest.approx(np.vstack(second.counts.attributes))


@pytest.mark.parametrize("binning", ["equal-width", "equal-frequency", "mdl", "adaptive"])
def test_whole_weights_cut_and_count_as_copies_do(binning):
    training, learn = training_and_learner(PATIENTS.training, "diagnosis", binning=binning)
    copies = np.random.default_rng(0).integers(0, 4, len(training.cases))
    copied = training.cases.take(np.repeat(np.arange(len(copies)), copies))
    same_counts(learn(training.cases.weighted(copies.astype(float)), silent), learn(copied, silent))


@pytest.mark.parametrize("binning", ["equal-width", "adaptive"])
def test_subtracting_a_fold_is_learning_from_the_rest(binning):
    training, learn = training_and_learner(PATIENTS.training, "diagnosis", binning=binning)
    cases = training.cases.weighted(np.random.default_rng(0).uniform(0.2, 1.8, len(training.cases)))
    for split in fold_splits(cases, 2, rb.FoldOptions()):
        same_counts(learn(split.training, silent), learn(replace(split.training, part_of=None), silent))


def test_each_case_is_left_out_with_its_own_weight_and_counts_by_it_in_the_loss(write):
    random = np.random.default_rng(1)
    truth, weights = np.arange(60) % 2, random.uniform(0.1, 1.9, 60)
    states = np.where(random.random(60) < 0.7, truth, 1 - truth)
    path = write(" / ".join(["a,y", *(f"s{state},c{label}" for state, label in zip(states, truth, strict=True))]))
    training, learn = training_and_learner(path, "y", "weighted", caution=0)

    def loss(point):
        total = 2 * (point[0] - 0.25) ** 2 + (point[1:] ** 2).sum() / 2
        for case in range(60):
            others = np.where(np.arange(60) == case, 0, weights)
            sizes = np.array([2 + others[truth == c].sum() for c in (0, 1)])
            alike = np.array([1 + others[(truth == c) & (states == states[case])].sum() for c in (0, 1)])
            scores = np.log(sizes) + point[1:] + point[0] * np.log(alike / sizes)
            total += weights[case] * (np.logaddexp.reduce(scores) - scores[truth[case]])
        return total

    fit = learn(training.cases.weighted(weights), silent).fit
    assert [*fit.weights, *fit.intercepts] == pytest.approx(optimize.minimize(loss, np.zeros(3)).x, abs=1e-4)
