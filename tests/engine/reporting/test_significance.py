import numpy as np
import pytest
from scipy import stats

from robust_bayes.reports.significance import fisher_p


@pytest.mark.parametrize("most", [3, 30, 3000, 300_000])
def test_fishers_p_is_scipys(most):
    dice = np.random.default_rng(most)
    for _ in range(40):
        rows = dice.integers(1, most, 2)
        first = dice.binomial(rows, dice.uniform(0.01, 0.99) * np.array([1, dice.choice([1, 0.99, 0.5])]))
        table = np.column_stack([first, rows - first])
        assert fisher_p(table) == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6, abs=1e-200)
