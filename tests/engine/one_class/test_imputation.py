import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import robust_bayes as rb
from robust_bayes.imputation.normal import NormalModel

MEAN = np.array([10.0, -5.0, 200.0])
COVARIANCE = np.array([[4.0, 1.6, 8.0], [1.6, 1.0, 2.0], [8.0, 2.0, 100.0]])


def chain_of(values, draws, seed=0):
    model = NormalModel(values)
    return model.augment(model.fit(), draws, np.random.default_rng(seed))


def test_em_reproduces_the_published_cholesterol_estimates(shared):
    normal = NormalModel(pd.read_csv(shared / "wild/cholesterol.txt", sep=r"\s+").to_numpy()).fit().normal
    assert normal.mean == pytest.approx([253.9286, 230.6429, 222.237], abs=5e-4)
    upper = normal.covariance[np.triu_indices(3)]
    assert upper[:5] == pytest.approx([2194.99, 1454.62, 835.40, 2127.16, 1515.46], abs=0.01)
    assert upper[5] == pytest.approx(1952.2, abs=0.05)


def test_draws_have_the_mean_and_spread_of_the_conditional_normal():
    values = np.random.default_rng(1).multivariate_normal(MEAN, COVARIANCE, 4000)
    values[:1500, 1] = np.nan
    slopes = np.linalg.solve(COVARIANCE[np.ix_([0, 2], [0, 2])], COVARIANCE[[0, 2], 1])
    expected = MEAN[1] + (values[:1500, [0, 2]] - MEAN[[0, 2]]) @ slopes
    spread = np.sqrt(COVARIANCE[1, 1] - slopes @ COVARIANCE[[0, 2], 1])
    errors = np.array([each[:1500, 1] - expected for each in chain_of(values, 20).completions])
    assert errors.mean() == pytest.approx(0, abs=0.05 * spread)
    assert errors.std() == pytest.approx(spread, rel=0.04)
    assert errors.std(axis=0, ddof=1).mean() == pytest.approx(spread, rel=0.05)


def test_parameters_are_drawn_from_their_posterior():
    values = np.random.default_rng(2).multivariate_normal(MEAN, COVARIANCE, 30)
    normals = chain_of(values, 1500).normals
    expected = np.cov(values.T) * 29 / (29 - 3 - 1)
    assert np.mean([each.covariance for each in normals], axis=0) == pytest.approx(expected, rel=0.06)
    assert np.var([each.mean for each in normals], axis=0) == pytest.approx(np.diag(expected) / 30, rel=0.12)


def test_em_in_the_copula_is_a_regression_of_normal_scores(roc_json, tmp_path):
    random = np.random.default_rng(5)
    frame = pd.DataFrame({"a": random.poisson(12, 200)})
    frame["b"] = np.exp(frame["a"] / 4 + random.normal(0, 0.4, 200)).round().where(frame.index >= 20)
    frame.to_csv(tmp_path / "in.csv", index=False)
    roc_json("one-class", "learn", tmp_path / "in.csv", "--imputation", "em", "--completed", tmp_path / "out.csv")
    scores = (frame.rank() / (frame.count() + 1)).apply(norm.ppf)
    expected = np.polyval(np.polyfit(scores["a"][20:], scores["b"][20:], 1), scores["a"][:20])
    expected = np.interp(expected, np.unique(scores["b"][20:]), np.unique(frame["b"][20:]))
    assert pd.read_csv(tmp_path / "out.csv")["b"][:20].tolist() == pytest.approx(expected, rel=2e-3)


def test_collinear_and_constant_columns_are_filled_exactly():
    base = np.random.default_rng(3).normal(size=(80, 2))
    whole = np.column_stack([base, base.sum(axis=1), np.full(80, 7.0)])
    values = whole.copy()
    values[:10, 2] = values[10:20, 3] = np.nan
    assert chain_of(values, 2).completions[1] == pytest.approx(whole, abs=0.02)


@pytest.mark.parametrize("imputation", ["mean", "em", "averaged", "ensemble"])
@pytest.mark.parametrize("detector", ["neighbours", "svm"])
def test_awkward_data_works_and_is_named(write, roc_json, tmp_path, imputation, detector):
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(8, 12))).add_prefix("x").mask(random.random((8, 12)) < 0.2)
    frame = frame.assign(twin=frame["x0"] * 2, fixed=3, empty=np.nan, colour=["red", "blue", None, "red"] * 2)
    frame.loc[8] = np.nan
    path = write(frame.to_csv(index=False, na_rep="?").encode())
    options = ("--imputation", imputation, "--detector", detector, "--completed", tmp_path / "filled.csv")
    notes = " ".join(roc_json("one-class", "learn", path, "-o", tmp_path / "d.roc", *options)["notes"])
    assert all(
        words in notes for words in ('"empty" is set aside', 'same value of "fixed"', "only 9 targets", "in 1 target")
    )
    filled = pd.read_csv(tmp_path / "filled.csv").drop(columns="empty")
    assert len(filled) == 9 * (5 if imputation == "ensemble" else 1)
    assert set(filled["colour"]) == {"red", "blue"}
    assert np.abs(filled.drop(columns="colour").to_numpy()).max() < 20
    assert np.isfinite(rb.predict(rb.load(tmp_path / "d.roc"), path).scores).all()
