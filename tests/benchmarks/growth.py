"""Every feature on made-up data, and on ten times the cases, columns, classes or distinct values.

growth.py [FEATURE ...]    seconds in process, through the command line's own code
"""

import contextlib
import io
import sys
import tempfile
import time

import numpy as np
import pandas as pd

from roc_cli.main import main

SMALL = {"cases": 3000, "columns": 8, "classes": 2, "values": 8}
LEARN = "learn data.csv --class y"
FLEXIBLE = f"{LEARN} --classifier flexible"
TRIED = f"{FLEXIBLE} --test data.csv"
VALIDATE = "validate data.csv --class y --classifier flexible"
DETECT = "one-class learn data.csv --class y --target c0"
FEATURES = {
    "describe": "describe data.csv",
    "paper": f"{LEARN} --test data.csv",
    "tune": f"{LEARN} --tune",
    "weighted": f"{LEARN} --classifier weighted --test data.csv",
    "flexible": f"{TRIED} -o model.roc",
    "select": f"{FLEXIBLE} --most-attributes 4",
    "points": f"{LEARN} --classifier points --score-card card.html",
    "export": f"{TRIED} --reasons 3 --predictions answers.xlsx",
    "pending": f"{TRIED} --pending --predictions answers.csv",
    "case": f"{FLEXIBLE} --case x0=1",
    "statistics": f"{LEARN} --statistics --table-p",
    "associations": f"{LEARN} --associations",
    "validate": f"{VALIDATE} --curves --gains",
    "baselines": f"{VALIDATE} --baselines",
    "added": f"{VALIDATE} --added-value x0 --compare x2",
    "sites": f"{VALIDATE} --site site --subgroups site",
    "gaps": f"{TRIED} --gap-costs --gap-bias-curve --ways-out",
    "calculator": f"{FLEXIBLE} --calculator page.html",
    "workbook": f"{FLEXIBLE} --workbook model.xlsx",
    "report": f"{VALIDATE} --report report.docx",
    "project": f"{TRIED} --save-project work.rocp --replace-project",
    "detector": f"{DETECT} --screen",
}


def made_up(cases, columns, classes, values):
    """Numbers and categories by turns, with a tenth missing."""
    dice = np.random.default_rng(7)
    hidden = dice.normal(size=(cases, columns)) + 0.5 * dice.normal(size=(cases, 1))
    frame = pd.DataFrame(hidden.round(3)).add_prefix("x")
    for name in frame.columns[1::2]:
        frame[name] = pd.qcut(frame[name], values, [f"v{at}" for at in dice.permutation(values)]).astype(str)
    scores = hidden[:, :6] @ dice.normal(size=(6, classes)) + dice.gumbel(size=(cases, classes))
    frame = frame.mask(dice.random(frame.shape) < 0.1)
    return frame.assign(site=dice.choice(list("abcd"), cases), y=[f"c{at}" for at in scores.argmax(axis=1)])


def seconds(command):
    """None if it is refused."""
    started = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        code = main(command.split())
    return None if code else time.perf_counter() - started


def row(command):
    found = []
    for sizes in (SMALL, SMALL, *({**SMALL, name: 10 * size} for name, size in SMALL.items())):
        made_up(**sizes).to_csv("data.csv", index=False)
        found.append(seconds(command))
    small, *large = found[1:]  # the first run loads the libraries
    return [f"{small:.2f} s", *("refused" if each is None else f"× {each / small:.1f}" for each in large)]


if __name__ == "__main__":
    print("\nGrowth at ten times the size (target: no faster than the job)")
    print(f"{'':14}", *(f"{name:>9}" for name in ("small", *SMALL)))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for feature in sys.argv[1:] or FEATURES:
            print(f"{feature:14}", *(f"{cell:>9}" for cell in row(FEATURES[feature])), flush=True)
