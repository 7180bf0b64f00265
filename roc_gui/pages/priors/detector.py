"""Step 3 of the one-class branch: imputation, detector and acceptance rate."""

from functools import partial

from robust_bayes.errors import Note, RocError
from robust_bayes.messages import Later, tr
from robust_bayes.models.family import DetectorFamily
from robust_bayes.models.one_class.report import ASSUMPTION, DETECTORS, IMPUTATIONS, acceptance_chart
from robust_bayes.options import DetectorOptions

from ...widgets.controls import Choice, Collapsible, Lead, Number, Switch, button, label
from ...widgets.layouts import align_captions, column, form, row
from ...widgets.notices import Notices
from ...widgets.option_controls import OptionControls
from ...widgets.plot_view import PlotView
from ..base import Page

_TRADE_OFF = Later("Accepting more gives fewer false alarms, but catches fewer outliers. If unsure, press Next.")
_NO_PROMISE = (
    Later("No rate of false alarms is promised: the SVM keeps its own boundary, as in the paper."),
    Later("It can flag most normal cases, above all on unscaled columns. Step 6 measures how many."),
)
_DEFAULT_RATE = DetectorOptions.acceptance
_EXPLANATIONS = {
    "mean": Later("Each gap gets its column's mean or mode. Quick, but the targets look more alike than they are."),
    "em": Later("Each gap gets its likeliest value, given the rest of its case."),
    "averaged": Later("Each gap gets the average of several plausible values, drawn by Bayesian multiple imputation."),
    "ensemble": Later(
        "The gaps are filled several times by Bayesian multiple imputation. A detector learns from each completed "
        "data set, and they vote."
    ),
}


class DetectorPage(Page):
    def build(self) -> None:
        self._notice, self._lead = Notices(self), Lead(self)
        self._plot = PlotView(self, self.workspace, tr("What to expect of normal cases"))
        controls = self._controls = OptionControls(self.workspace, "detector")
        self._detector = Choice(self, tr("Detector"), DETECTORS, self._set_detector)
        self._acceptance = Number(self, tr("Normal cases to accept"), (1, 99.99), self._set_acceptance, 2)
        self._acceptance.setSuffix(" %")
        self._explanation = label(self, muted=True)
        more = Collapsible(self, tr("More options"))
        usual = (self._acceptance, self._detector, controls.choice(self, "imputation", tr("Imputation"), IMPUTATIONS))
        numbers = (
            controls.number(more.body, "imputations", tr("Imputations")),
            controls.number(more.body, "neighbours", tr("Neighbours")),
            controls.number(more.body, "nu", tr("SVM nu"), 6),
            controls.number(more.body, "gamma", tr("SVM gamma"), 8, tr("1 / columns")),
            controls.number(more.body, "seed", tr("Seed")),
        )
        texts = ("0" * 28, *(f"{name()}00000" for name in (*DETECTORS.values(), *IMPUTATIONS.values())))
        for control in (*usual, *numbers):
            control.setFixedWidth(max(self.fontMetrics().horizontalAdvance(text) for text in texts))
        self._calibrate = Switch(more.body, tr("Set the threshold from held-out targets"), self._set_calibration)
        standardize = controls.switch(more.body, "standardize", tr("Standardize the variables"))
        forms = (form(None, *usual), form(more.body, *numbers, standardize, self._calibrate))
        align_captions(*forms)
        choose = self.workspace.choose
        defaults = button(self, tr("Use the defaults"), lambda: choose(detector=DetectorOptions()))
        paper = button(self, tr("Use the paper's settings"), lambda: choose(detector=DetectorOptions.paper()))
        parts = (self._lead, self._notice, self._plot, forms[0], self._explanation, more)
        column(self, *parts, row(None, defaults, paper, None), grow=self._plot)
        more.toggled.connect(lambda: self._plot.setMinimumHeight(150 if more.body.isHidden() else 90))

    def _set_acceptance(self, percent: float) -> None:
        self._controls.set("acceptance", round(percent / 100, 6))

    def _set_calibration(self, is_on: bool) -> None:
        self._controls.set("acceptance", _DEFAULT_RATE if is_on else None)

    def _set_detector(self, kind: str) -> None:
        acceptance = self._controls.options.acceptance or (None if kind == "svm" else _DEFAULT_RATE)
        self._controls.set("detector", kind, acceptance=acceptance)

    def draw(self) -> None:
        session = self.workspace.current
        options, notes = session.choices.detector, [Note(ASSUMPTION())]
        try:
            if session.training and isinstance(session.family, DetectorFamily):
                session.family.check_saveable(session.training, session.choices)
        except RocError as error:
            notes.append(Note(str(error), warning=True))
        self._notice.show_notes(notes)
        is_svm = options.detector == "svm"
        rate = options.acceptance or 1 - options.nu
        if options.acceptance:
            flagged = tr("About {flagged:.3g} in 100 normal cases will be flagged by chance.", flagged=100 * (1 - rate))
            self._lead.say(flagged, _TRADE_OFF())
        else:
            self._lead.say(*(sentence() for sentence in _NO_PROMISE))
        if self.is_new("plot", rate, options.acceptance):
            self._plot.show_chart(partial(acceptance_chart, rate, bool(options.acceptance)), keep_old=True)
        self._controls.draw()
        self._explanation.setText(_EXPLANATIONS[options.imputation]())
        self._detector.show_value(options.detector)
        self._acceptance.show_value(round(100 * rate, 2))
        self._acceptance.setEnabled(options.acceptance is not None)
        for name in ("neighbours", "nu", "gamma"):
            self._controls[name].setEnabled(is_svm != (name == "neighbours"))
        self._calibrate.setChecked(options.acceptance is not None)
        self._calibrate.setEnabled(is_svm)
