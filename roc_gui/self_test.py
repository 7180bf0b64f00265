"""`--self-test`: uses every library once, so that a broken installation or build shows before a user meets it."""

import os
import shutil
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWizard

import robust_bayes as rb
from robust_bayes.choices import Choices, Question
from robust_bayes.evaluation import risk_groups_of
from robust_bayes.limits import require_memory
from robust_bayes.messages import ENGLISH, LANGUAGES, in_language, tr
from robust_bayes.models.classifier.report import learned_chart
from robust_bayes.options import DetectorKind
from robust_bayes.plots.output import save_chart
from robust_bayes.reports import Chart, ControlChart, Paragraph
from robust_bayes.scorecards import effect_panels
from robust_bayes.session import Session, analyse, ask, write_report
from roc_resources import COHORT, EXAMPLES, PARTS, PATIENTS, format_samples, help_text, licences_text

from .conductor import Conductor
from .printing import paint_page
from .steps import STEPS, view_of
from .wizard import Wizard

_PATIENCE_SECONDS = 120


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(what)


def _formats(_: Path) -> None:
    for path in format_samples():
        classifier = rb.learn(path, "class")
        summary = (
            classifier.census.cases,
            classifier.census.missing_entries,
            classifier.schema.attribute("site").states,
        )
        _expect(summary == (6, 2, ("Köln", "Orléans")), f"{path.name} was read as {summary}")
    require_memory(2**24)


def _answers_once_loaded(model: Any, cases: Path, folder: Path) -> Any:
    rb.save(model, folder / "model.roc")
    before = rb.predict(model, cases)
    after = rb.predict(rb.load(folder / "model.roc"), cases)
    _expect(rb.to_frame(before).equals(rb.to_frame(after)), "the loaded model answers differently")
    return after


def _classifier(folder: Path) -> None:
    classifier = rb.learn(PATIENTS.training, "diagnosis")
    after = _answers_once_loaded(classifier, PATIENTS.new_cases, folder)
    _expect((after.score.accuracy or 0) > 0.8, "the classifier is wrong too often")
    for name in ("answers.csv", "answers.xlsx"):
        rb.export(after, folder / name)
        _expect(rb.predict(classifier, folder / name).predicted == after.predicted, f"{name} does not read back")


def _weights(folder: Path) -> None:
    weighted = rb.ClassifierOptions(classifier="weighted")
    classifier = rb.learn(PATIENTS.training, "diagnosis", options=weighted)
    after = _answers_once_loaded(classifier, PATIENTS.new_cases, folder)
    _expect((after.quality.auc or 0) > 0.8, "the weights are poor")
    wide = folder / "wide.csv"  # so many attributes that SciPy fits them
    np.savetxt(wide, np.random.default_rng(0).integers(0, 2, (20, 300)), "%d", ",")
    _expect(rb.learn(wide, "last", options=weighted).weights, "there are no weights")


def _curves_and_pairs(folder: Path) -> None:
    random = np.random.default_rng(0)
    path = folder / "crossed.csv"
    values = random.normal(size=(400, 2))
    np.savetxt(path, np.column_stack([values, values.prod(axis=1) > 0]), "%.3f", ",", header="a,b,y", comments="")
    classifier = rb.learn(path, "y", options=rb.ClassifierOptions(classifier="flexible"))
    _expect((_answers_once_loaded(classifier, path, folder).quality.auc or 0) > 0.9, "the pair was not found")
    for block in effect_panels(classifier.scorecard, 1):
        if isinstance(block, Chart):
            save_chart(block, folder / "effects.png")


def _horizon(folder: Path) -> None:
    variables = rb.VariableOptions(follow_up="months", horizon=60, event="relapse")
    classifier = rb.learn(
        COHORT.training, "status", variables=variables, options=rb.ClassifierOptions(classifier="weighted")
    )
    after = _answers_once_loaded(classifier, COHORT.new_cases, folder)
    _expect((after.quality.auc or 0) > 0.6 and after.matched.cases.lost, "the follow-up was not used")
    recalibrated = _answers_once_loaded(rb.recalibrate(after).classifier, COHORT.new_cases, folder)
    _expect(abs(recalibrated.observed_over_expected - 1) < 1e-3, "the recalibration failed")
    _expect(len(rb.subgroups(after, "sex")) == 2 and rb.shift(after), "the new site was not described")
    save_chart(risk_groups_of(after, True).curves, folder / "over-time.png")


def _preparing(folder: Path) -> None:
    variables = rb.VariableOptions(
        derive={"decades": "age / 10"}, where=("age >= 40",), hold_out="age > 70", weight="age"
    )
    held_out = rb.validate_held_out(PATIENTS.training, "diagnosis", variables=variables)
    _expect(0 < len(held_out.predicted) < 400 and held_out.matched.cases.weights is not None, "no rows were held out")
    classifier = rb.learn(PATIENTS.training, "diagnosis")
    usual, mended = (
        rb.predict(classifier, PATIENTS.new_cases, convert=convert) for convert in (None, {"age": "age + 20"})
    )
    _expect(mended.probabilities[:, 1].mean() > usual.probabilities[:, 1].mean(), "the file was not mended")


def _handouts(folder: Path) -> None:
    score = rb.learn(
        PATIENTS.training, "diagnosis", options=rb.ClassifierOptions(classifier="points", most_attributes=3)
    )
    after = _answers_once_loaded(score, PATIENTS.new_cases, folder)
    _expect(len(score.attributes) == 3 and (after.quality.auc or 0) > 0.8, "the points score is poor")
    rb.save_score_card(score, folder / "card.docx")
    rb.save_calculator(score, folder / "calculator.html")
    page = (folder / "calculator.html").read_text(encoding="utf-8")
    _expect(
        all(part in page for part in ("function answerFor", "glucose", "prefers-color-scheme")),
        "the calculator lacks a part",
    )


def _detectors(folder: Path) -> None:
    kinds: tuple[DetectorKind, ...] = ("neighbours", "svm")
    for kind in kinds:
        detector = rb.learn_detector(PARTS.training, "status", "good", options=rb.DetectorOptions(detector=kind))
        after = _answers_once_loaded(detector, PARTS.new_cases, folder)
        _expect(after.rates and (after.rates.auc or 0) > 0.7, "the detector misses the outliers")
    screened = rb.screen(PARTS.training, "status", "good", reference=(None, 300))
    _expect(screened.explain(0).reasons, "a screened case has no reasons")
    chart = next(block for block in screened.report() if isinstance(block, ControlChart))
    save_chart(chart._replace(is_dated=True), folder / "over-time.png")


def _worker_processes(_: Path) -> None:
    small = rb.ExperimentOptions(folds=2, repeats=1, missingness=(0.1,))
    compare = partial(rb.compare_imputations, PARTS.training, "status", "good", experiment=small)
    _expect(compare(workers=1) == compare(workers=2), "one process and two give different results")
    _expect(rb.stability(PATIENTS.training, "diagnosis", workers=2).figures["mean_change"], "the risks never moved")


def _plots(folder: Path) -> None:
    chart = learned_chart(rb.learn(PATIENTS.training, "diagnosis"), 2)
    for kind, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        save_chart(chart, folder / f"plot.{kind}")
        _expect((folder / f"plot.{kind}").read_bytes().startswith(start), f"the {kind} plot is invalid")


def _languages(folder: Path) -> None:
    classifier = rb.learn(PATIENTS.training, "diagnosis")
    for code in set(LANGUAGES) - {ENGLISH}:
        with in_language(code):
            _expect(tr("Print") != "Print", f"there are no messages in {code}")
            if LANGUAGES[code].is_whole:
                _expect(help_text("definition"), f"there is no help in {code}")
                save_chart(learned_chart(classifier, 2), folder / "plot.png")


def _word_report(folder: Path) -> None:
    choices = Choices(paths=(str(PATIENTS.training),), class_name="diagnosis")
    session = ask(Session(choices), Question(rb.FoldOptions()))
    write_report(analyse(session, session.results[0], "baselines"), folder / "report.docx", rb.DecisionOptions())
    with zipfile.ZipFile(folder / "report.docx") as report:
        text = report.read("word/document.xml").decode()
    _expect(all(part in text for part in ("<w:tbl>", "<w:drawing>", "boosting", "TRIPOD")), "the report lacks a part")


def _project(folder: Path) -> None:
    data = Path(shutil.copy(PATIENTS.training, folder))
    deciding = rb.DecisionOptions(threshold=0.2, positive="ill")
    before = rb.cross_validate(data, "diagnosis", deciding=deciding, project=folder / "work.rocp")
    data.unlink()
    after = rb.run_project(folder / "work.rocp")
    rb.save_log(folder / "work.rocp", folder / "log.txt")
    _expect("roc validate" in (folder / "log.txt").read_text(encoding="utf-8"), "the log lacks its command")
    _expect(after.answers[0].figures() == before.figures(), "the project gives another result")
    loaded = _answers_once_loaded(after.model, PATIENTS.new_cases, folder)
    _expect(loaded.options == deciding and loaded.could_flip.any(), "the rule was not kept, or nothing is pending")


def _printing(folder: Path) -> None:
    from PySide6.QtPrintSupport import QPrinter

    printer = QPrinter()
    printer.setOutputFileName(str(folder / "page.pdf"))
    paint_page([Paragraph("One case")], printer)
    _expect((folder / "page.pdf").read_bytes().startswith(b"%PDF"), "nothing was printed")


def _wizard(folder: Path) -> None:
    os.environ["ROC_HOME"] = str(folder)  # the user's own settings stay as they are
    _expect("numpy" in licences_text(), "the licences are missing")
    for example in EXAMPLES:
        conductor = Conductor(wizard := Wizard())
        try:
            wizard.show()
            _expect(not wizard.windowIcon().pixmap(32).isNull(), "the icon does not load")
            conductor.opener.open_example(example)
            for step in range(STEPS):
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while not conductor.is_idle and time.monotonic() < deadline:
                    QApplication.processEvents()
                    time.sleep(0.01)
                _expect(wizard.currentId() == step and conductor.step_page.isComplete(), f"step {step + 1} failed")
                _expect(help_text(view_of(step, conductor.workspace.session).help), "a help page is empty")
                if step + 1 < STEPS:
                    wizard.button(QWizard.WizardButton.NextButton).click()
        finally:
            conductor.shut()
            wizard.deleteLater()  # Qt deletes widgets in a safe order; the garbage collector may not
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


_CHECKS: dict[str, Callable[[Path], None]] = {
    "input formats": _formats,
    "robust classifier": _classifier,
    "weighted classifier": _weights,
    "flexible classifier": _curves_and_pairs,
    "formulas, weights and mending": _preparing,
    "risk by a horizon, at another site": _horizon,
    "points score and calculator": _handouts,
    "one-class detectors": _detectors,
    "worker processes": _worker_processes,
    "plots": _plots,
    "languages": _languages,
    "Word report": _word_report,
    "projects": _project,
    "printing": _printing,
    "wizard": _wizard,
}


def run_self_test() -> int:
    failures = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, check in _CHECKS.items():
            try:
                check(Path(folder))
            except Exception:
                failures += 1
                print(f"FAILED  {name}\n{traceback.format_exc()}")
            else:
                print(f"ok      {name}")
    print("The self-test failed." if failures else "The self-test passed.")
    return int(failures > 0)
