"""Walks both branches on the synthetic examples and saves what each page looks like.

    xvfb-run -s "-screen 0 1024x768x24" python docs/make_screenshots.py

That rewrites the manual's pictures. With a FOLDER, it saves every view there instead; --dark changes the palette.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from roc_gui.application import start_application

DOCS = Path(__file__).parent
IN_THE_MANUAL = {"definition", "variables", "priors", "learning", "statistics", "summary", "cases", "threshold"}
IN_THE_MANUAL |= {"detector", "imputation", "comparison"}


def classifier_views(user):
    yield "welcome"
    user.click("Open an example")
    yield "definition"
    user.tab("Notes")
    user.click("How the file is read")
    user.click("Missing codes")
    yield "notes"
    user.go_to(2)
    yield "variables"
    user.click_cell("Variables", 3, 0)
    user.click("States and gaps")
    yield "states"
    user.click("Cancel")
    user.go_to(3)
    yield "priors"
    user.click("Tune")
    user.click("Help")
    yield "tuned"
    user.click("Help")
    user.click("Undo tuning")
    user.go_to(4)
    yield "learning"
    user.go_to(5)
    yield "statistics"
    user.go_to(6)
    yield "prediction"
    user.click("Columns and layout")
    yield "columns"
    user.click("OK")
    yield "summary"
    user.tab("Cases")
    user.click_cell("Cases", next(row for row in range(200) if user.cells("Cases", row)[0] == "undecided"), 0)
    yield "cases"
    user.tab("Gaps")
    yield "gaps"
    user.tab("Threshold")
    yield "threshold"
    user.pick("Decide", "By ")
    yield "costs"
    user.click("Cancel")
    user.tab("One case")
    user.pick("smoker", "yes")
    user.type("age", "58")
    yield "typed"
    user.tab("Performance")
    user.pick("Try it on", "Cross-validation")
    user.type("Repeats", "5")
    user.click("Cross-validate")
    yield "validation"
    user.go_to(7)
    yield "finish"
    user.click("Start again")
    user.click("Discard")


def detector_views(user):
    user.click("Open a one-class example")
    user.go_to(2)
    yield "targets"
    user.go_to(3)
    user.click("More options")
    yield "detector"
    user.go_to(4)
    yield "imputation"
    user.go_to(5)
    yield "target-statistics"
    user.go_to(6)
    user.click("Classify")
    yield "detections"
    user.tab("Cases")
    yield "detected-cases"
    user.tab("Performance")
    user.pick("Try it on", "Compare imputations")
    user.type("Repeats", "1")
    user.click("Compare")
    yield "comparison"
    user.go_to(7)
    yield "detector-finish"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.folder or DOCS / "images"
    folder.mkdir(parents=True, exist_ok=True)
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from driver import Driver

    start_application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["ROC_HOME"] = home
        user = Driver()
        if arguments.dark:
            user.click("Dark")
        for views in (classifier_views, detector_views):
            for name in views(user):
                if arguments.folder or name in IN_THE_MANUAL:
                    (user.dialog or user.wizard).grab().save(str(folder / f"{name}.png"))
        user.close()


if __name__ == "__main__":
    main()
