"""Walks both branches on the synthetic examples and saves what each page looks like.

    xvfb-run -s "-screen 0 1024x768x24" python docs/make_screenshots.py

That rewrites the manual's pictures. With a FOLDER, it saves every view there instead; --dark changes the palette,
and --language the language.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt

from roc_gui.application import start_application
from roc_resources import PATIENTS

DOCS = Path(__file__).parent
IN_THE_MANUAL = {"definition", "variables", "learning", "statistics", "summary", "threshold", "one-case", "runs"}
IN_THE_MANUAL |= {"monitoring"}


def classifier_views(user):
    yield "welcome"
    user.click("A chest-pain clinic")
    yield "definition"
    user.click("All ")
    yield "notes"
    user.click("Fewer notes")
    user.click("Treat as missing")
    user.click("How the file is read")
    yield "reading"
    user.go_to(2)
    user.click_cell("Variables", 9, 0)
    yield "variables"
    user.click_cell("Variables", 4, 0)
    user.click("Categories and gaps")
    yield "states"
    user.click("Cancel")
    user.go_to(3)
    yield "priors"
    user.click("Weighted")
    user.click("Prior probabilities")
    yield "prior-tables"
    user.click("Prior probabilities")
    user.open_more()
    user.click("Tune")
    user.click("Help")
    yield "tuned"
    user.click("Help")
    user.click("Undo tuning")
    user.click("Points")
    yield "points"
    user.click("Flexible")
    yield "more-options"
    user.go_to(4)
    yield "learning"
    user.go_to(5)
    yield "statistics"
    user.go_to(6)
    yield "summary"
    user.tab("Cases")
    user.pick("Show", "Undecided")
    yield "cases"
    user.tab("Every measure")
    yield "measures"
    user.tab("Comparisons")
    yield "comparisons"
    user.tab("Stability")
    yield "stability"
    user.tab("Gaps")
    yield "gaps"
    user.pick("Decide", "By ")
    yield "costs"
    user.click("Cancel")
    user.tab("Threshold")
    user.drag("Threshold", 0.215)()
    yield "threshold"
    user.click("Decide with this threshold")
    user.tab("One case")
    user.type("age (years)", "68")
    for name, state in (("sex", "M"), ("pain", "pressing"), ("ECG", "normal")):
        user.pick(name, state)
    yield "one-case"
    user.go_to(2)
    user.click_cell("Variables", 9, 0)
    user.click_cell("Variables", 10, 0, Qt.KeyboardModifier.ShiftModifier)
    user.pick("Kind", "Ignore")
    user.go_to(6)
    user.tab("Runs")
    user.type("Name of the run", "Without blood tests")
    yield "runs"
    user.go_to(7)
    yield "finish"
    user.click("Start again")
    user.click("Discard")


def paper_views(user):
    user.open(PATIENTS.training)
    user.click("As in the paper")
    user.go_to(3)
    yield "paper-priors"
    user.go_to(5)
    yield "paper-statistics"
    user.go_to(6)
    yield "paper-summary"
    user.with_file("Classify a file", PATIENTS.new_cases)
    user.tab("New site")
    yield "new-site"
    user.go_to(7)
    yield "paper-finish"
    user.click("Start again")
    user.click("Discard")


def detector_views(user):
    user.click("A pump's sensors")
    yield "detector-definition"
    user.go_to(2)
    yield "targets"
    user.go_to(3)
    yield "detector"
    user.click("More options")
    yield "detector-options"
    user.go_to(4)
    yield "imputation"
    user.go_to(5)
    yield "target-statistics"
    user.go_to(6)
    yield "monitoring"
    user.tab("Cases")
    user.pick("Show", "Outliers")
    user.click_cell("Cases", user.table("Cases").model().rowCount() - 1, 0)
    yield "detected-cases"
    user.tab("One case")
    user.type("bearing (°C)", "66")
    yield "detector-one-case"
    user.go_to(7)
    yield "detector-finish"
    user.go_to(6)
    user.tab("Answers")
    user.pick("Try it on", "Compare imputations")
    for name, value in (("Folds", "3"), ("Repeats", "1"), ("Delete (%)", "0; 20; 40")):
        user.type(name, value)
    user.click("Compare")
    yield "comparison"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--language", default="en")
    arguments = parser.parse_args()
    folder = arguments.folder or DOCS / "images"
    folder.mkdir(parents=True, exist_ok=True)
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from driver import Driver

    start_application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["ROC_HOME"] = home
        user = Driver()
        user.speak(arguments.language)
        if arguments.dark:
            user.click("Dark")
        for views in (classifier_views, paper_views, detector_views):
            for name in views(user):
                if arguments.folder or name in IN_THE_MANUAL:
                    (user.dialog or user.wizard).grab().save(str(folder / f"{name}.png"))
        user.close()


if __name__ == "__main__":
    main()
