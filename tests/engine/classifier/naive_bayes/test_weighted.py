"""The weighted classifier: its reference values, its fit, and all that it shares with the paper's."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import robust_bayes as rb
from robust_bayes.estimators import RobustBayesClassifier
from robust_bayes.models.classifier.naive_bayes import weight_fit
from robust_bayes.variables.cases.cut_points import mdl
from roc_resources import PATIENTS

WEIGHTED = rb.ClassifierOptions(classifier="weighted")
LEARN = ("learn", PATIENTS.training, "--class", "diagnosis", "--classifier", "weighted")


def learn(data, column="last", **more):
    return rb.learn(data, column, **{"options": WEIGHTED} | more)


def texts(notes):
    return " ".join(note.text for note in notes)


def test_the_voting_weights(shared):
    path = shared / "arff/vote.arff"
    classifier = learn(path)
    expected = {
        "physician-fee-freeze": 0.797,
        "synfuels-corporation-cutback": 1.305,
        "immigration": 0.594,
        "adoption-of-the-budget-resolution": 0.494,
        "education-spending": 0.275,
        "mx-missile": 0.211,
        "duty-free-exports": 0.184,
        "crime": 0.134,
        "water-project-cost-sharing": 0.111,
    }
    assert classifier.weights == pytest.approx(dict.fromkeys(classifier.attributes, 0) | expected, abs=1e-3)
    assert classifier.fit.intercepts == pytest.approx((-0.024, 0.024), abs=1e-3)
    answers = rb.predict(classifier, path)
    first = answers.lower[0, 0], answers.probabilities[0, 0], answers.upper[0, 0]
    assert (answers.score.decided, first) == (423, pytest.approx((0.01554, 0.01778, 0.03456), abs=2e-5))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--classifier", "paper"), (0.8208, 0.8962, 0.450, 0.8699, 0.8651)),
        (("--classifier", "weighted", "--caution", 0), (0.8704, 0.9251, 0.281, 0.9391, 0.8901)),
        (("--classifier", "weighted"), (0.8686, 0.9248, 0.282, 0.9616, 0.8825)),
        (("--classifier", "weighted", "--caution", 0.3), (0.8648, 0.9204, 0.288, 1, 0.8648)),
    ],
)
def test_adult(adult, roc_json, flags, expected):
    found = roc_json("learn", adult[0], "--class", "last", "--test", adult[1], *flags)
    measures = ("overall_accuracy", "auc", "log_loss", "coverage", "accuracy")
    assert [found[name] for name in measures] == pytest.approx(expected, abs=6e-4)


def small_table(seed, classes):
    random = np.random.default_rng(seed)
    label = np.arange(45) % classes
    frame = pd.DataFrame({name: (label + random.integers(0, 2 + at, 45)) % 3 for at, name in enumerate("abc")})
    return frame.mask(random.random(frame.shape) < 0.2).assign(y=np.where(np.arange(45) < 42, label, np.nan))


def loss_by_the_formula(frame, classes, caution, point):
    """Case by case, with each case really left out of the counts."""
    weights, intercepts = point[:3], point[3:]
    total = 2 * ((weights - 0.25) ** 2).sum() + (intercepts**2).sum() / 2
    for case in frame.dropna(subset="y").itertuples():
        rest, truth = frame.drop(index=case.Index), int(case.y)
        best = np.log([2 + (rest["y"] == c).sum() for c in range(classes)]) + intercepts
        worst = best.copy()
        for weight, name in zip(weights, "abc", strict=True):
            state, column, unlabelled = getattr(case, name), rest[name], rest["y"].isna()
            for c in range(classes) if state == state else ():
                own = column[rest["y"] == c]
                seen, within = 2 / 3 + (own == state).sum(), 2 + own.count()
                n_max = own.isna().sum() + (unlabelled & (column.isna() | (column == state))).sum()
                n_min = own.isna().sum() + (unlabelled & (column != state)).sum()
                best[c] += weight * np.log(seen / within)
                worst[c] += weight * np.log(
                    seen / (within + n_min) if c == truth else (seen + n_max) / (within + n_max)
                )
        for share, scores in ((1 - caution, best), (caution, worst)):
            total += share * (np.logaddexp.reduce(scores) - scores[truth])
    return total


@pytest.mark.parametrize("classes", [2, 3])
def test_no_nearby_weights_have_a_smaller_loss(classes):
    frame = small_table(classes, classes)
    own = learn(frame, options=rb.ClassifierOptions(classifier="weighted", caution=0.2)).fit
    point = np.array([*own.weights, *own.intercepts])
    slopes = optimize.approx_fprime(point, lambda at: loss_by_the_formula(frame, classes, 0.2, at), 1e-6)
    assert np.where((point == 0) & (slopes > 0), 0, slopes) == pytest.approx(0, abs=1e-3)


def test_both_searches_find_the_same_weights(shared, monkeypatch):
    by_newton = learn(shared / "arff/soybean.arff").weights
    monkeypatch.setattr(weight_fit, "_MOST_FOR_NEWTON", 0)
    assert learn(shared / "arff/soybean.arff").weights == pytest.approx(by_newton, abs=1e-3)


def awkward_table(kind):
    random = np.random.default_rng(0)
    cases, attributes, classes = {"wide": (120, 2000, 2), "many classes": (2000, 5, 200)}.get(kind, (60, 1, 2))
    label = np.arange(cases) % classes
    values = np.where(random.random((cases, attributes)) < (1 if kind == "separated" else 0.8), label[:, None], 0)
    frame = pd.DataFrame(values.astype(str)).map("s{}".format).mask(random.random(values.shape) < 0.05)
    return frame.assign(y=np.where(np.arange(cases) == 0, 7, label) if kind == "lone case" else label)


@pytest.mark.parametrize("kind", ["one attribute", "wide", "many classes", "lone case", "separated"])
def test_the_fit_copes(kind):
    frame = awkward_table(kind)
    classifier = learn(frame, "y")
    answers = rb.predict(classifier, frame[:100])
    assert classifier.fit.converged
    assert answers.quality.overall_accuracy > 0.8
    assert (answers.lower - 1e-12 <= answers.probabilities).all()
    assert (answers.probabilities <= answers.upper + 1e-12).all()
    assert (answers.tipping_points >= 1).all()


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr("robust_bayes.newton.MAX_STEPS", 1)
    assert "did not converge" in texts(learn(PATIENTS.training).notes)
    assert "not converge in 5 folds" in texts(rb.cross_validate(PATIENTS.training, "last", options=WEIGHTED).notes)


def test_on_very_large_data_the_weights_come_from_a_seeded_sample_and_the_evidence_from_all():
    frame = pd.concat([pd.read_csv(PATIENTS.training, index_col=0)] * 70)
    first, second = learn(frame), learn(frame)
    assert (first.fit.cases, first.census.cases, first.weights) == (50_000, 56_000, second.weights)
    assert "seeded sample of 50,000" in texts(first.notes)


def test_a_repeated_attribute_shares_its_weight_and_noise_is_named(roc, write):
    frame = pd.read_csv(PATIENTS.training, index_col=0)
    once, twice = learn(frame, "diagnosis"), learn(frame.assign(again=frame["age"]), "diagnosis")
    assert twice.weights["age"] == pytest.approx(twice.weights["again"], abs=1e-4)
    assert 2 * twice.weights["age"] == pytest.approx(once.weights["age"], rel=0.1)
    path = write(frame.assign(coin=np.arange(800) % 2).to_csv().encode())
    assert "nothing beyond the others:" in (said := " ".join(roc("learn", path, *LEARN[2:]).out.split()))
    assert '"coin"' in said.split("nothing beyond the others:")[1].split(".")[0]


def test_adaptive_bins_are_mdls_if_it_gives_four_and_else_quartiles():
    x = np.arange(400)
    frame = pd.DataFrame({"steps": x, "noise": (x * 37) % 101, "y": x // 80 % 2}).set_axis(["a", "b", "y"], axis=1)
    steps, noise = learn(frame.assign(a=x + 0.25)).schema.attributes
    assert steps.cut_points == (80, 160, 240, 320)
    assert noise.cut_points == tuple(np.floor(np.quantile(frame["b"], [0.25, 0.5, 0.75])))


def test_repeated_rows_are_not_learned_by_heart():
    dice = np.random.default_rng(3)
    frame = pd.DataFrame({"noise": dice.random(2000), "signal": dice.normal(size=2000)})
    frame["y"] = frame["signal"] + dice.normal(size=2000) > 0
    repeated, new = pd.concat([frame[:1000]] * 30), frame[1000:]
    classifier = learn(repeated)
    assert max(each.size for each in classifier.schema.attributes) == 32
    by_heart = learn(repeated, variables=rb.VariableOptions(binning="mdl"))
    assert by_heart.schema.attributes[0].size > 200
    assert rb.predict(classifier, new).quality.auc > rb.predict(by_heart, new).quality.auc + 0.05


def test_the_cuts_that_gain_most_come_first():
    classes = np.repeat([0, 1, 0, 1], [30, 30, 400, 400])
    cuts = [mdl(np.arange(860.0), np.arange(860), classes, 2, most) for most in (2, 3, 4, 5)]
    assert cuts == [(459.5,), (59.5, 459.5), (29.5, 59.5, 459.5), (29.5, 59.5, 459.5)]


def test_its_own_bins_and_precision_give_way_to_the_users(roc_json, tmp_path):
    def age(*flags):
        roc_json(*LEARN, *flags, "-o", tmp_path / "m.roc")
        model = rb.load(tmp_path / "m.roc")
        return model.schema.attribute("age").binning, model.schema.attribute("age").size, model.precision

    assert age() == ("adaptive", 4, 4)
    assert age("--binning", "equal-width", "--precision", 9) == ("equal-width", 10, 9)
    assert age("--bins", 10) == ("equal-frequency", 10, 4)
    assert age("--column-bins", "age=3") == ("equal-frequency", 3, 4)
    for variables, binning in (({"missing": "-9"}, "adaptive"), ({"binning": "equal-width"}, "equal-width")):
        assert (
            learn(PATIENTS.training, variables=rb.VariableOptions(**variables)).schema.attributes[0].binning == binning
        )


def test_gaps_as_evidence_equal_a_column_that_says_so(roc_json):
    frame = pd.read_csv(PATIENTS.training, index_col=0)
    frame.loc[frame["age"].index[:4], "age"] = None  # too few for a companion
    told = frame.assign(**{f"{name} is missing": frame[name].isna() for name in ("smoker", "glucose", "chest pain")})
    own = learn(frame, "diagnosis", options=rb.ClassifierOptions(classifier="weighted", gaps_as_evidence=True))
    plain = learn(told, "diagnosis")
    assert own.weights == pytest.approx(plain.weights, abs=1e-5)
    assert np.allclose(rb.predict(own, frame).lower, rb.predict(plain, told).lower, atol=1e-5)
    assert "gives the outcome away" in texts(note for note in own.notes if note.warning)
    without = {item.name: item.state for item in rb.predict(own, frame.drop(columns="smoker")).explain(0).evidence}
    assert without["smoker is missing"] is None, "a column that the file lacks says nothing"


def test_caution_and_gaps_as_evidence_are_refused_for_the_papers_classifier(refusal):
    for flags in (("--caution", 0.3), ("--gaps-as-evidence",)):
        assert "weighted classifier" in refusal(*LEARN[:4], *flags)


@pytest.mark.parametrize("tune", [False, True])
def test_the_weights_are_fitted_inside_the_folds(tune):
    frame = pd.read_csv(PATIENTS.training)[:300]
    frame.loc[:3, "diagnosis"] = None
    answers = rb.cross_validate(frame, "last", options=WEIGHTED, folds=rb.FoldOptions(folds=2), tune=tune).predictions
    rows = np.flatnonzero(answers.owners == 1)
    alone = rb.predict(learn(frame.drop(index=rows + 4), tune=tune), frame.loc[rows + 4])
    assert np.allclose(alone.lower, answers.lower[rows], atol=1e-6)
    assert np.allclose(1 / alone.tipping_points, 1 / answers.tipping_points[rows], atol=1e-4)


def test_it_is_saved_whole_and_an_update_keeps_its_weights(tmp_path):
    classifier = learn(PATIENTS.training, options=rb.ClassifierOptions(classifier="weighted", gaps_as_evidence=True))
    rb.save(classifier, tmp_path / "m.roc")
    loaded = rb.load(tmp_path / "m.roc")
    assert rb.to_frame(rb.predict(loaded, PATIENTS.new_cases)).equals(
        rb.to_frame(rb.predict(classifier, PATIENTS.new_cases))
    )
    more = pd.read_csv(PATIENTS.new_cases)
    more.loc[:9, "diagnosis"] = "borderline"
    updated = rb.update(loaded, more)
    assert (updated.weights, updated.census.cases) == (classifier.weights, 1000)
    assert updated.fit.intercepts == (0, *classifier.fit.intercepts)
    assert "weights stay" in texts(updated.notes)
    assert json.loads((tmp_path / "m.roc").read_bytes())["version"] == 4


def test_an_explanation_adds_up_and_gap_costs_and_shortcuts_work(roc_json):
    answers = rb.predict(learn(PATIENTS.training), PATIENTS.new_cases)
    why = answers.explain(1)
    odds = why.prior.lower + sum(item.lower for item in why.evidence)
    assert 1 / (1 + np.exp(-odds)) == pytest.approx(answers.lower[1, answers.classes.index(why.leading)])
    found = roc_json(*LEARN, "--test", PATIENTS.new_cases, "--gap-costs", "--shortcuts", "--gap-bias", 3)
    assert found["gap_costs"][0]["coverage"] - found["gap_costs"][0]["gain"] == pytest.approx(found["coverage"])
    unweighted = roc_json(*LEARN[:4], "--test", PATIENTS.new_cases, "--binning", "adaptive", "--precision", 4)
    by_method = {each["method"]: each for each in found["shortcuts"]}
    assert (by_method["stochastic"]["decided"], by_method["skip"]["accuracy"]) == (
        found["decided"],
        unweighted["overall_accuracy"],
    )


def test_the_shortcuts_are_said_to_lack_the_weights(roc):
    said = [
        "plain naive Bayes, so" in " ".join(roc(*each, "--test", PATIENTS.new_cases, "--shortcuts").out.split())
        for each in (LEARN, LEARN[:4])
    ]
    assert said == [True, False]


@pytest.mark.parametrize("column", ["diagnosis", "chest pain"])
def test_the_quality_of_the_estimates_is_scikit_learns(column):
    new = pd.read_csv(PATIENTS.new_cases).dropna(subset=column)
    answers = rb.predict(learn(PATIENTS.training, column, drop_unlabelled=True), new)
    truth, shares = new[column].map(answers.classes.index), answers.probabilities
    scored = shares[:, 1] if column == "diagnosis" else shares
    assert vars(answers.quality) == pytest.approx(
        {
            "overall_accuracy": (new[column] == answers.likeliest).mean(),
            "auc": roc_auc_score(truth, scored, multi_class="ovr", average="weighted"),
            "log_loss": log_loss(truth, shares),
            "brier": brier_score_loss(truth, shares[:, 1])
            if column == "diagnosis"
            else ((shares - np.eye(3)[truth]) ** 2).sum(axis=1).mean(),
        }
    )


def test_the_estimator_gives_the_engines_estimates():
    frame = pd.read_csv(PATIENTS.training, index_col=0)
    cases = frame.drop(columns="diagnosis")
    fitted = RobustBayesClassifier(classifier="weighted", gap_bias=2).fit(cases, frame["diagnosis"])
    answers = rb.predict(learn(frame), cases, deciding=rb.DecisionOptions(gap_bias=2))
    assert np.allclose(fitted.predict_proba(cases), answers.probabilities)
    assert np.allclose(fitted.predict_tipping_point(cases), answers.tipping_points)
    assert (fitted.predict(cases).tolist(), fitted.predict_robust(cases).tolist()) == (
        answers.likeliest,
        answers.predicted,
    )


def test_the_log_says_what_is_promised(roc, tmp_path):
    assert roc(*LEARN, "--test", PATIENTS.new_cases, "--gap-bias-curve", "--log", tmp_path / "log.html").code == 0
    log = (tmp_path / "log.html").read_text("utf-8")
    assert (
        "holds for every filling of the training gaps (under joint propagation). That holds the cut points and weights"
        in log
    )
    assert all(part in log for part in ('alt="Evidence', 'alt="Coverage and accuracy', "--classifier weighted"))
