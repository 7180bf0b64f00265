"""What one detector has learned, as plain numbers, and the one-class SVM."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints, pieces
from ....options import DetectorOptions

_PIECE_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Boundary:
    """Support vectors with their `weights` and their `rows` among the targets, or all the targets as neighbours."""

    points: Floats
    weights: Floats | None = None
    offset: float = 0.0
    rows: Ints | None = None

    def kernel_scores(self, cases: Floats, options: DetectorOptions) -> Floats:
        """The SVM's decision function, higher for cases more like the targets."""
        # Centring keeps the expanded squares accurate for values far from zero.
        origin = self.points.mean(axis=0)
        points = self.points - origin
        cases = cases - origin
        norms = np.einsum("ij,ij->i", points, points)
        scores = np.empty(len(cases))
        for rows in pieces(len(cases), max(_PIECE_CELLS // len(points), 1)):
            part = cases[rows]
            squares = norms - 2 * part @ points.T + np.einsum("ij,ij->i", part, part)[:, None]
            kernel = np.exp(-gamma_of(options, points.shape[1]) * np.maximum(squares, 0))
            scores[rows] = kernel @ self.weights - self.offset
        return scores


def gamma_of(options: DetectorOptions, columns: int) -> float:
    return options.gamma or 1 / columns


def fit_svm(targets: Floats, rows: Ints, options: DetectorOptions) -> Boundary:
    from sklearn.svm import OneClassSVM

    svm = OneClassSVM(nu=options.nu, gamma=gamma_of(options, targets.shape[1])).fit(targets[rows])
    # LIBSVM's weights sum to nu × cases; dividing that out makes folds and the whole comparable.
    total = options.nu * len(rows)
    weights = svm.dual_coef_[0] / total
    offset = float(-svm.intercept_[0] / total)
    return Boundary(svm.support_vectors_, weights, offset, rows[svm.support_])
