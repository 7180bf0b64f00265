"""The paper's four ways to fill the gaps of the target cases."""

from dataclasses import dataclass, field

import numpy as np

from ....arrays import Floats, Random
from ....errors import Note
from ....imputation.normal import ENOUGH_TO_DETECT, THOROUGH, Chain, Fit, Normal, NormalModel, centre_and_scale
from ....messages import tr
from ....options import DetectorOptions, Imputation
from ....progress import Progress, silent
from ..features import Features
from .copula import Copula, fit_copula


@dataclass(frozen=True, eq=False)
class Imputed:
    """One completed data set, and one model of the `copula`'s scores, for each detector to be learned.

    `trace` has the middle of each column at each step, and every `spacing`th step was kept.
    """

    completions: list[Floats]
    normals: list[Normal]
    copula: Copula = field(default_factory=Copula)
    trace: Floats | None = None
    spacing: int = 0
    converged: bool = True

    @property
    def notes(self) -> list[Note]:
        text = tr("EM had not settled when it was stopped: there are many gaps for so few cases. Look at the trace.")
        return [] if self.converged else [Note(text, warning=True)]


class Imputer:
    """Shares one EM fit and one chain among the methods. The paper's settings keep its plain normal and long chain."""

    def __init__(
        self, values: Floats, features: Features, options: DetectorOptions, random: Random, progress: Progress = silent
    ) -> None:
        self._values = values
        self._features = features
        self._draws = options.imputations
        self._random = random
        self._progress = progress
        is_paper = options.acceptance is None
        self._copula = Copula() if is_paper else fit_copula(values, features)
        self._scores = self._copula.scores(values)
        self._model = NormalModel(self._scores, THOROUGH if is_paper else ENOUGH_TO_DETECT)
        self._fit: Fit | None = None
        self._chain: Chain | None = None

    def impute(self, method: Imputation) -> Imputed:
        values = self._values
        rounded = self._features.rounded
        copula = self._copula
        if method == "mean":
            # With no correlations, the conditional mean is the mean.
            centre, scale = centre_and_scale(values)
            return Imputed([rounded(np.where(np.isnan(values), centre, values))], [Normal(centre, np.diag(scale**2))])
        fit = self._fit = self._fit or self._model.fit(self._progress)
        if method == "em":
            completed = rounded(copula.filled(values, fit.normal.fill(self._scores)))
            return Imputed([completed], [fit.normal], copula, copula.values(fit.trace), 0, fit.converged)
        chain = self._chain = self._chain or self._model.augment(fit, self._draws, self._random, self._progress)
        completions = [copula.filled(values, scores) for scores in chain.completions]
        normals = chain.normals
        if method == "averaged":
            completions = [np.where(np.isnan(values), np.mean(completions, axis=0), values)]
            means = [normal.mean for normal in normals]
            covariances = [normal.covariance for normal in normals]
            normals = [Normal(np.mean(means, axis=0), np.mean(covariances, axis=0))]
        completions = list(map(rounded, completions))
        return Imputed(completions, normals, copula, copula.values(chain.trace), chain.spacing, fit.converged)
