import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import OneClassSVM

import robust_bayes as rb
from robust_bayes import DetectorOptions, ExperimentOptions
from robust_bayes.models.one_class.scoring.neighbours import Neighbours
from roc_resources import PARTS

SETS = {
    "cancer": ("breast-cancer-wisconsin.data", 2, ["--ignore", "1"]),
    "diabetes": ("pima-indians-diabetes.data", 0, []),
    "haberman": ("haberman.data", 1, []),
}
# TPR and TNR at 0, 30 and 50% gaps, for the mean, EM, averaged and ensemble methods in turn.
PAPER = {
    "cancer": [
        0.86,
        1,
        0.79,
        1,
        0.68,
        1,
        0.86,
        1,
        0.81,
        1,
        0.76,
        1,
        0.86,
        1,
        0.83,
        1,
        0.79,
        1,
        0.86,
        1,
        0.87,
        1,
        0.86,
        1,
    ],
    "diabetes": [
        0.05,
        0.98,
        0.03,
        0.98,
        0.02,
        0.99,
        0.05,
        0.98,
        0.03,
        0.99,
        0.02,
        0.99,
        0.05,
        0.98,
        0.04,
        0.98,
        0.03,
        0.99,
        0.05,
        0.98,
        0.02,
        0.99,
        0,
        1,
    ],
    "haberman": [
        0.15,
        0.89,
        0.09,
        0.93,
        0.04,
        0.97,
        0.15,
        0.89,
        0.09,
        0.95,
        0.04,
        0.98,
        0.15,
        0.89,
        0.14,
        0.94,
        0.11,
        0.96,
        0.15,
        0.89,
        0.06,
        0.96,
        0.03,
        0.98,
    ],
}


@pytest.fixture
def compare(shared, roc_json):
    def compare(name, *options):
        file, target, more = SETS[name]
        data = (shared / "uci" / file, "--class", "last", "--target", target, *more)
        return roc_json("one-class", "compare", *data, "--workers", 1, *options)["results"]  # other tests use the cores

    return compare


@pytest.mark.parametrize("name", SETS)
def test_the_papers_experiment_matches_the_reference(compare, name):
    results = compare(name, "--paper", "--missingness", "0,0.3,0.5", *["--gamma", "0.01"] * (name == "diabetes"))
    assert [each[rate] for each in results for rate in ("tpr", "tnr")] == pytest.approx(PAPER[name], abs=0.03)


@pytest.mark.parametrize("name", SETS)
def test_the_defaults_accept_what_is_asked_for(compare, name):
    (result,) = compare(name, "--imputation", "ensemble", "--missingness", "0.2", "--repeats", 3)
    assert result["tpr"] == pytest.approx(0.95, abs=0.025)
    assert name != "diabetes" or result["auc"] > 0.72


@pytest.mark.parametrize("name", SETS)
def test_held_out_targets_with_gaps_of_their_own_are_accepted_as_asked(shared, name):
    file, target, ignored = SETS[name]
    frame = pd.read_csv(shared / "uci" / file, header=None, na_values="?")
    targets = frame[frame.iloc[:, -1] == target].iloc[:, int(bool(ignored)) : -1]
    random, accepted = np.random.default_rng(0), []
    for _ in range(3):
        gappy, fold = targets.mask(random.random(targets.shape) < 0.2), random.permutation(len(targets)) % 5
        for held in range(5):
            accepted += rb.predict(rb.learn_detector(gappy[fold != held]), gappy[fold == held]).accepted.tolist()
    assert np.mean(accepted) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("kind", ["neighbours", "svm"])
def test_a_cases_answer_does_not_depend_on_the_other_cases(kind):
    detector = rb.learn_detector(PARTS.training, "status", "good", options=DetectorOptions(detector=kind))
    frame = pd.read_csv(PARTS.new_cases)
    together = rb.predict(detector, frame)
    for case in frame.index[frame.isna().any(axis=1)][:8]:
        alone = rb.predict(detector, frame.loc[[case]])
        assert (alone.scores[0], alone.votes[0]) == (
            pytest.approx(together.scores[case], abs=1e-9),
            together.votes[case],
        )
    assert together.accepted.tolist() == (together.votes >= 3).tolist()
    assert together.rates.auc == pytest.approx(roc_auc_score(frame["status"] == "good", together.scores))


def test_only_targets_train_the_detector_and_the_seed_fixes_it():
    frame = pd.read_csv(PARTS.training)
    good = frame[frame["status"] == "good"].drop(columns="status")
    learned = [
        rb.learn_detector(frame, "status", "good"),
        rb.learn_detector(good),
        rb.learn_detector(good, options=DetectorOptions(seed=1)),
    ]
    whole, alone, reseeded = (rb.predict(each, PARTS.new_cases).scores.tolist() for each in learned)
    assert whole == alone != reseeded


def test_the_stored_svm_scores_as_libsvm_does():
    targets, cases = np.random.default_rng(0).normal(size=(2, 200, 3))
    answers = rb.predict(rb.learn_detector(pd.DataFrame(targets), options=DetectorOptions.paper()), pd.DataFrame(cases))
    expected = OneClassSVM(nu=0.05, gamma=1 / 3).fit(targets).decision_function(cases)
    assert answers.scores * 0.05 * 200 == pytest.approx(expected, abs=1e-7)


def test_a_state_never_seen_counts_against_a_case():
    frame = pd.DataFrame({"v": np.random.default_rng(0).normal(size=60), "colour": ["red", "blue"] * 30})
    answers = rb.predict(rb.learn_detector(frame), pd.DataFrame({"v": [0, 0], "colour": ["red", "green"]}))
    assert answers.predicted == ["target", "outlier"]


def test_the_result_is_the_same_on_any_number_of_cores():
    small = ExperimentOptions(folds=3, repeats=1, missingness=(0, 0.3))
    one, three = (rb.compare_imputations(PARTS.training, "status", "good", experiment=small, workers=n) for n in (1, 3))
    assert one == three
    assert len(one.results) == 8


@pytest.mark.parametrize("targets", [7, 700, 12_001])
def test_neighbour_scores_equal_a_plain_search(targets):
    random = np.random.default_rng(targets)
    points, cases = random.integers(0, 40, (targets, 3)).astype(float), random.normal(20, 10, (50, 3))
    distances = np.sort(np.linalg.norm(points - cases[:, None], axis=2), axis=1)
    assert Neighbours([points], 10, None).distances([cases])[0] == pytest.approx(distances[:, :10].mean(axis=1))


@pytest.mark.parametrize("spread", [1e7, 1e30])
def test_the_search_is_exact_where_single_precision_is_not(spread):
    random = np.random.default_rng(0)
    points, cases = random.normal(size=(4000, 2)), random.normal(size=(100, 2))
    points[2500:, 1] += 300
    cases[:, 1] += 300
    points[0, 0] = spread
    distances = np.sort(np.linalg.norm(points - cases[:, None], axis=2), axis=1)[:, :10].mean(axis=1)
    assert Neighbours([points], 10, None).distances([cases])[0] == pytest.approx(distances, rel=1e-9)


@pytest.mark.parametrize(("targets", "families"), [(9, 6), (3001, 6), (3001, 5000)])
def test_members_that_share_points_and_leave_out_kin_equal_a_plain_search(targets, families):
    random = np.random.default_rng(targets)

    def versions(count):
        first, varies = random.normal(size=(count, 4)), random.random((count, 1)) < 0.3
        return [np.where(varies, random.normal(size=(count, 4)), first) for _ in range(3)]

    points, cases = versions(targets), versions(300)
    kin, theirs = random.integers(0, families, (2, targets)), random.integers(-1, families, (2, 300))
    if families > targets:  # the cases are targets, and so have kin nearby
        cases, theirs = [each[:300] for each in points], kin[:, :300]
    related = (kin[:, None] == theirs[:, :, None]).any(axis=0)
    for own, its_cases, found in zip(points, cases, Neighbours(points, 10, kin).distances(cases, theirs), strict=True):
        distances = np.sort(np.where(related, np.nan, np.linalg.norm(own - its_cases[:, None], axis=2)), axis=1)
        assert found == pytest.approx(np.nanmean(distances[:, :10], axis=1))


@pytest.mark.parametrize("reach", [0.05, 1])
def test_one_search_for_all_members_finds_what_a_search_for_each_does(reach):
    random = np.random.default_rng(0)
    points, cases = random.normal(size=(3000, 8)), random.normal(size=(200, 8))
    are_gaps = [random.random(each.shape) < 0.15 for each in (points, cases)]
    drawn = [
        [each + reach * gaps * random.normal(size=each.shape) for _ in range(3)]
        for each, gaps in zip((points, cases), are_gaps, strict=True)
    ]
    for own, its_cases, found in zip(*drawn, Neighbours(drawn[0], 10, None).distances(drawn[1]), strict=True):
        assert found == pytest.approx(np.sort(np.linalg.norm(own - its_cases[:, None], axis=2))[:, :10].mean(axis=1))
