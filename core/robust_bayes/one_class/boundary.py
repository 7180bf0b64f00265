"""The two detectors, as plain numbers. Each scores a case higher the more it is like the targets."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, pieces
from ..options import DetectorOptions
from ..progress import Progress, silent

_PIECE_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Boundary:
    """Support vectors with their `weights`, or for the neighbour detector, all the targets."""

    points: Floats
    weights: Floats | None = None
    offset: float = 0.0

    def scores(self, cases: Floats, options: DetectorOptions, progress: Progress = silent) -> Floats:
        # Centring keeps the expanded squares accurate for values far from zero.
        origin = self.points.mean(axis=0)
        points, cases = self.points - origin, cases - origin
        lengths = np.einsum("ij,ij->i", points, points)
        nearest = min(options.neighbours, len(points))
        scores = np.empty(len(cases))
        for rows in pieces(len(cases), max(_PIECE_CELLS // max(len(points), nearest * points.shape[1]), 1)):
            progress("Scoring cases", rows.start / len(cases))
            part = cases[rows]
            squares = part @ (-2 * points.T)
            squares += lengths
            if self.weights is None:
                neighbours = points[np.argpartition(squares, nearest - 1, axis=1)[:, :nearest]]
                scores[rows] = -np.linalg.norm(neighbours - part[:, None], axis=2).mean(axis=1)
            else:
                squares += np.einsum("ij,ij->i", part, part)[:, None]
                kernel = np.exp(-gamma_of(options, points.shape[1]) * np.maximum(squares, 0))
                scores[rows] = kernel @ self.weights - self.offset
        return scores


def gamma_of(options: DetectorOptions, columns: int) -> float:
    return options.gamma or 1 / columns


def fit_boundary(targets: Floats, options: DetectorOptions) -> Boundary:
    if options.detector == "neighbours":
        return Boundary(targets)
    from sklearn.svm import OneClassSVM

    svm = OneClassSVM(nu=options.nu, gamma=gamma_of(options, targets.shape[1])).fit(targets)
    # LIBSVM's weights sum to nu × cases; dividing that out makes folds and the whole comparable.
    total = options.nu * len(targets)
    return Boundary(svm.support_vectors_, svm.dual_coef_[0] / total, float(-svm.intercept_[0] / total))
