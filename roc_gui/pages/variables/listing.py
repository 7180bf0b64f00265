"""The variable view: a row for each column, with a small picture of it."""

import math
from collections.abc import Sequence

import numpy as np

from robust_bayes.arrays import Floats, Ints
from robust_bayes.evaluation import attribute_aucs
from robust_bayes.messages import Later, numeral, tr
from robust_bayes.phrases import percent
from robust_bayes.progress import Progress
from robust_bayes.reports import Chart, Grid, by_class, class_histogram, histogram, whole_risk_curve
from robust_bayes.reports.data import KIND_NAMES
from robust_bayes.session import Session
from robust_bayes.tables import normalized
from robust_bayes.variables import Definition, Profile

from ...widgets.table_sources import Cell, GridSource

_MOST_BARS = 14
_SPEAKS_FOR_ITSELF = 30  # characters of a name
_LABEL, _UNIT, _KIND, _VALUES, _MISSING, _AUC, _PICTURE = range(1, 8)
_ROLES = {
    **KIND_NAMES,
    "time": Later("time"),
    "subject id": Later("subject id"),
    "count": Later("count"),
    "weight": Later("weight"),
    "outcome": Later("outcome"),
    "follow-up": Later("follow-up"),
    "from the outcome": Later("from the outcome"),
}
Pictures = tuple[dict[int, Floats], dict[str, float | None]]  # each row's bars, and each attribute's AUC


class Listing(GridSource):
    """The table of variables. Its slow histograms come later, from `work_out_pictures`."""

    def __init__(self, session: Session, definition: Definition) -> None:
        self._session, self.profiles = session, list(definition.profiles.values())
        variables = session.training.schema.variables if session.training else ()
        self._used = {variable.name: variable for variable in variables}
        self.pictures: dict[int, Floats] = {}
        self.aucs: dict[str, float | None] = {}
        roles: dict[str | None, str] = {
            session.choices.time: "time",
            session.choices.group: "subject id",
            definition.table.count_name: "count",
            definition.weight.name if definition.weight else None: "weight",
            session.choices.class_name: "outcome",
        }
        roles.update((column.name, "follow-up") for column in definition.clock)
        if variables:  # a column that is worked out from the class is never used
            unused = (each.variable for each in self.profiles if each.variable.name not in self._used)
            roles = {each.name: "from the outcome" for each in unused if each.kind != "ignored"} | roles
        kinds = [roles.get(each.variable.name, each.variable.kind) for each in self.profiles]
        rows = list(map(self._row, self.profiles, kinds))
        muted = {at for at, kind in enumerate(kinds) if kind in ("ignored", "subject id", "count", "from the outcome")}
        self._ticks = [
            None if each.variable.name in roles else at not in muted for at, each in enumerate(self.profiles)
        ]
        self._has_pictures = session.classifies
        names = tr("Variable"), tr("Label"), tr("Unit"), tr("Kind"), tr("Values"), tr("Missing")
        header = (*names, tr("AUC"), tr("By outcome")) if self._has_pictures else names
        self.has_labels = any(row[_LABEL] and len(row[0]) < _SPEAKS_FOR_ITSELF for row in rows)
        is_shown = {_LABEL: self.has_labels, _UNIT: any(row[_UNIT] for row in rows), _VALUES: not self.has_labels}
        shown = self._shown = [at for at in range(len(header)) if is_shown.get(at, True)]
        cells = [[row[at] for at in shown] for row in rows]
        super().__init__(Grid("", [header[at] for at in shown], cells, shown.index(_KIND) + 1), muted)

    def _row(self, profile: Profile, role: str) -> tuple[str, ...]:
        variable = self._used.get(profile.variable.name, profile.variable)
        is_cut = variable.name in self._used and self._session.classifies
        states = numeral(variable.size) if variable.kind != "ignored" and (is_cut or not variable.is_continuous) else ""
        states = tr("curve") if is_cut and variable.is_smooth else states
        missing = percent(profile.entries.missing / profile.entries.column.cases, 1)
        return variable.name, profile.variable.label, profile.variable.unit, _ROLES[role](), states, missing, "", ""

    def cells(self, column: int, rows: Ints) -> list[Cell]:
        if column == 0:
            named = zip(super().cells(column, rows), rows.tolist(), strict=True)
            return [cell._replace(is_ticked=self._ticks[row]) for cell, row in named]
        if self._shown[column] == _AUC:
            return [Cell("" if np.isnan(auc) else numeral(auc, ".2f"), True) for auc in self._aucs_by_row[rows]]
        if self._shown[column] != _PICTURE:
            return super().cells(column, rows)
        return [Cell("", bars=self.pictures.get(row, np.zeros((2, 0)))) for row in rows.tolist()]

    @property
    def _aucs_by_row(self) -> Floats:
        return np.array([self.aucs.get(profile.variable.name) for profile in self.profiles], float)

    def sort_keys(self, column: int, progress: Progress) -> Ints | Floats:
        return self._aucs_by_row if self._shown[column] == _AUC else super().sort_keys(column, progress)

    def matching(self, words: str) -> Ints | None:
        """The rows whose name or label holds all these words."""
        wanted = normalized(words).split()
        texts = (f"{profile.variable.name} {profile.variable.label}" for profile in self.profiles)
        return np.flatnonzero([all(word in normalized(text) for word in wanted) for text in texts]) if wanted else None

    def _class_groups(self, profile: Profile) -> tuple[Ints, dict[int, str]] | None:
        """Code each training case as other (0), class of interest (1) or unlabelled (2), with names."""
        session, training = self._session, self._session.training
        if not (training and session.classifies and profile.variable.name in training.cases.columns):
            return None
        classes, truth = training.schema.classes, training.cases.labels
        positive = session.class_of_interest
        names = {0: classes[1 - positive] if len(classes) == 2 else tr("other outcomes"), 1: classes[positive]}
        return np.where(truth < len(classes), truth == positive, np.uint8(2)), names

    def _learned_from(self, profile: Profile) -> Profile:
        assert self._session.training is not None
        return self._session.training.definition.profiles[profile.variable.name]

    def cut_points(self, profile: Profile) -> Sequence[float]:
        variable = self._used.get(profile.variable.name, profile.variable)
        return () if variable.is_smooth else variable.cut_points

    def chart(self, profile: Profile) -> Chart | None:
        training = self._session.training
        horizon = training.schema.horizon if training else None
        if training and horizon and profile.variable.name in (horizon.status.name, *horizon.columns):
            return whole_risk_curve(horizon, training.cases)
        if groups := self._class_groups(profile):
            return class_histogram(self._learned_from(profile), self.cut_points(profile), *groups)
        return histogram(profile, self.cut_points(profile))

    def work_out_pictures(self, progress: Progress) -> Pictures:
        pictures, groups, training = {}, None, self._session.training
        for row, profile in enumerate(self.profiles):
            progress(tr("Drawing"), row / len(self.profiles))
            is_used = training is not None and profile.variable.name in training.cases.columns
            if is_used and (groups := groups or self._class_groups(profile)):
                counts = by_class(self._learned_from(profile), groups[0], (0, 1))[1]
                bars = counts.shape[1]
                counts = np.add.reduceat(counts, np.arange(0, bars, math.ceil(bars / _MOST_BARS)), axis=1)
                pictures[row] = counts / max(counts.sum(axis=0).max(), 1)
        if not (training and self._has_pictures):
            return pictures, {}
        return pictures, attribute_aucs(training.schema, training.cases, self._session.applicable_rule().positive)
