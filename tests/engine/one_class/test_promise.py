"""New normal cases are accepted at the rate that was asked for, whatever their gaps and the targets' faults."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.models.one_class import document

PATTERNS = [(), (0,), (3,), (1, 4), (2, 3, 4, 5), (1, 2, 3, 4, 5)]


def normal_cases(count, seed=0, width=6):
    random = np.random.default_rng(seed)
    values = 50 + 8 * random.normal(size=(count, 1)) + 5 * random.normal(size=(count, width))
    return pd.DataFrame(values.round(2)).add_prefix("t")


def blanked(frame, pattern, rows=slice(None)):
    frame = frame.copy()
    frame.iloc[rows, list(pattern)] = np.nan
    return frame


def at_random(frame, seed, rate=0.2):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < rate)


def by_panels(frame, seed):
    return blanked(frame, PATTERNS[-1], np.random.default_rng(seed).random(len(frame)) < 0.35)


def informative(frame, seed):
    """The later tests are done only where the first is high, or now and then."""
    is_spared = (frame["t0"] < 50) & (np.random.default_rng(seed).random(len(frame)) < 0.9)
    return blanked(frame, PATTERNS[-2], is_spared.to_numpy())


def warnings_of(result):
    return " ".join(note.text for note in result.notes if note.warning)


@pytest.mark.parametrize("kind", ["neighbours", "svm"])
@pytest.mark.parametrize("gaps", [at_random, by_panels, lambda frame, _: frame])
def test_each_pattern_is_accepted_as_asked(gaps, kind):
    new = pd.concat([blanked(normal_cases(1000, seed=9), pattern) for pattern in PATTERNS])
    options = rb.DetectorOptions(detector=kind, imputations=3)
    detectors = [rb.learn_detector(gaps(normal_cases(800, seed), seed + 10), options=options) for seed in range(3)]
    rates = [rb.predict(each, new).accepted.reshape(len(PATTERNS), -1).mean(axis=1) for each in detectors]
    assert np.mean(rates, axis=0) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("rate", [0.8, 0.95])
def test_informative_gaps_are_accepted_as_asked(rate):
    detector = rb.learn_detector(informative(normal_cases(1500), 1), options=rb.DetectorOptions(acceptance=rate))
    new = informative(normal_cases(4000, seed=2), 3)
    accepted = pd.Series(rb.predict(detector, new).accepted).groupby(new["t5"].isna()).mean()
    assert accepted.tolist() == pytest.approx([rate, rate], abs=0.03)


def test_a_case_is_compared_with_the_targets_that_have_its_gaps():
    """Those who were spared the last tests are more alike than the rest."""

    def two_kinds(seed):
        return pd.concat([normal_cases(600, seed), blanked(50 + (normal_cases(600, seed + 1) - 50) * 0.2, (4, 5))])

    accepted = rb.predict(rb.learn_detector(two_kinds(0), options=rb.DetectorOptions(acceptance=0.8)), two_kinds(2))
    assert accepted.accepted.reshape(2, -1).mean(axis=1) == pytest.approx(0.8, abs=0.05)


def test_too_many_patterns_are_calibrated_by_their_number_of_gaps():
    detector = rb.learn_detector(at_random(normal_cases(1000, width=16), 1), options=rb.DetectorOptions(imputations=3))
    new = at_random(normal_cases(3000, seed=2, width=16), 3, 0.3)
    answers, gaps = rb.predict(detector, new), new.isna().sum(axis=1)
    assert "for their number of gaps" in answers.notes[-1].text
    assert [answers.accepted[own].mean() for own in (gaps <= 3, gaps >= 7)] == pytest.approx([0.95] * 2, abs=0.03)


def test_the_shared_panels(shared, roc_json):
    samples = shared.parent / "samples"
    new = ("--test", samples / "panel-new.csv")
    assert 455 <= roc_json("one-class", "learn", samples / "panel.csv", *new)["accepted"] <= 490
    visits = ("one-class", "learn", samples / "repeated-normals.csv", *new)
    assert 440 <= roc_json(*visits, "--group", "patient id")["accepted"] <= 495
    assert "looks like the id of subjects" in " ".join(roc_json(*visits)["warnings"])


@pytest.mark.parametrize("kind", ["neighbours", "svm"])
def test_neither_a_subjects_visits_nor_copies_vouch_for_each_other(kind):
    options, new = rb.DetectorOptions(detector=kind), normal_cases(2000, seed=1)
    copies = pd.concat([normal_cases(150)] * 12)
    visits = (copies + np.random.default_rng(2).normal(0, 0.3, copies.shape)).assign(who=copies.index)
    for detector in (
        rb.learn_detector(copies, options=options),
        rb.learn_detector(visits, options=options, group="who"),
    ):
        assert rb.predict(detector, new).accepted.mean() == pytest.approx(0.95, abs=0.04)


def test_cross_validation_keeps_a_subject_in_one_fold():
    copies = pd.concat([normal_cases(60)] * 12)
    visits = (copies + np.random.default_rng(2).normal(0, 0.3, copies.shape)).assign(who=copies.index, y="well")
    experiment = rb.ExperimentOptions(folds=10, repeats=1, missingness=(0,))
    options = rb.DetectorOptions(acceptance=0.7, imputations=1)
    found = rb.compare_imputations(visits, "y", "well", experiment=experiment, options=options, group="who")
    assert found.results[0].tpr == pytest.approx(0.7, abs=0.08)


def test_too_few_targets_say_what_rate_is_possible():
    assert "at most 90.9% of new normal cases" in warnings_of(rb.learn_detector(normal_cases(10, width=2)))
    assert "That would take 19." in warnings_of(rb.learn_detector(normal_cases(18, width=2)))
    assert not warnings_of(rb.learn_detector(normal_cases(19, width=2)))
    assert "With 9 subjects" in warnings_of(rb.learn_detector(normal_cases(90).assign(g=[*range(9)] * 10), group="g"))


@pytest.mark.parametrize("count", [60, 500])
def test_a_mistyped_value_is_named_and_blinds_nothing(count):
    targets, outliers = normal_cases(count), normal_cases(300, seed=1)
    outliers["t2"] += 60
    clean = rb.learn_detector(targets)
    targets.loc[6, "t2"] = 51700
    slipped = rb.learn_detector(targets)
    assert (warnings_of(clean), '"t2" is 51700 in case 7' in warnings_of(slipped)) == ("", True)
    assert rb.predict(slipped, outliers).accepted.mean() < 0.05


def test_a_constant_column_behaves_the_same_in_any_unit():
    def scores(unit, zero):
        new = normal_cases(6, seed=1).assign(dose=zero + unit * np.array([2, 2, 2.1, 2.1, 3, np.nan]))
        return rb.predict(rb.learn_detector(normal_cases(100).assign(dose=zero + 2.0 * unit)), new)

    grams = scores(1, 0)
    assert grams.accepted.tolist() == [True, True, False, False, False, True]
    for other in (scores(1000, 0), scores(0.001, 0), scores(1, 273), scores(1, -2)):
        assert other.scores == pytest.approx(grams.scores, abs=1e-6)


def test_no_draw_leaves_the_observed_range_and_a_skewed_column_is_drawn_well(roc_json, tmp_path):
    random = np.random.default_rng(0)
    whole = pd.DataFrame(np.exp(random.normal(size=(600, 1)) + 0.3 * random.normal(size=(600, 3))), columns=[*"abc"])
    gappy = at_random(whole, 1)
    gappy.dropna(how="all").to_csv(tmp_path / "in.csv", index=False)
    truth, errors = np.tile(whole[gappy.notna().any(axis=1)], (5, 1)), []
    for flags in (["--paper"], []):
        roc_json("one-class", "learn", tmp_path / "in.csv", "--completed", tmp_path / "out.csv", *flags)
        filled = pd.read_csv(tmp_path / "out.csv")[[*"abc"]]
        errors.append(np.abs(filled.to_numpy() - truth).mean())
        assert (filled.min() > 0).all() == (not flags)
    assert (filled.max() <= gappy.max() * 1.0001).all()
    assert errors[1] < 0.9 * errors[0]


def test_a_case_says_whether_its_own_gaps_could_change_the_verdict():
    detector = rb.learn_detector(normal_cases(500).assign(kind=["x", "y"] * 250))
    cases = pd.DataFrame({"t0": [50, 150, 72, 50], "t1": [50, 50, 74, 50], "kind": ["x", "x", "x", "z"]})
    answers = rb.predict(detector, cases)
    usual, wild, borderline = (answers.explain(case).flagged_fillings for case in range(3))
    assert usual < 0.05 < borderline < 0.95 < wild == 1
    assert "are unlikely to change this" in answers.of_case(1).sentence
    assert "could change this" in answers.of_case(2).sentence
    assert '"kind" is a category never seen' in answers.of_case(3).sentence
    assert [reason.name for reason in answers.explain(1).reasons] == ["t0", "t1", "kind"]


@pytest.mark.parametrize("imputation", ["mean", "ensemble"])
@pytest.mark.parametrize("kind", ["neighbours", "svm"])
def test_a_saved_detector_answers_as_it_did(tmp_path, kind, imputation):
    def mixed(seed):
        return at_random(normal_cases(90, seed).assign(kind=[*"xyz"] * 30, fixed=3), seed + 5)

    options = rb.DetectorOptions(detector=kind, imputation=imputation)
    detector = rb.learn_detector(mixed(0).assign(who=[*range(45)] * 2), options=options, group="who")
    rb.save(detector, tmp_path / "d.roc")
    before, after = (rb.predict(each, mixed(1)) for each in (detector, rb.load(tmp_path / "d.roc")))
    assert (after.scores.tolist(), after.p_values.tolist()) == (before.scores.tolist(), before.p_values.tolist())


def test_a_point_is_stored_once(tmp_path):
    sizes = []
    for members in (1, 10):
        rb.save(
            rb.learn_detector(normal_cases(2000), options=rb.DetectorOptions(imputations=members)), tmp_path / "d.roc"
        )
        sizes.append((tmp_path / "d.roc").stat().st_size)
    assert sizes[1] < 1.15 * sizes[0]


def test_a_detector_too_large_to_save_is_refused_before_it_is_learned(refusal, roc_json, tmp_path, monkeypatch):
    at_random(normal_cases(3000), 1).to_csv(tmp_path / "in.csv", index=False)
    learn = ("one-class", "learn", tmp_path / "in.csv", "-o", tmp_path / "d.roc")
    roc_json(*learn)
    size = (tmp_path / "d.roc").stat().st_size
    monkeypatch.setattr(document, "MAX_MODEL_BYTES", size)
    roc_json(*learn)
    monkeypatch.setattr(document, "MAX_MODEL_BYTES", int(0.8 * size))
    assert "would take about" in refusal(*learn)
    assert roc_json(*learn[:3])["cases"] == 3000
