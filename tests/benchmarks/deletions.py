"""How often does learning from the true values overturn a decided answer? deletions.py DATA

In five folds of the 13 sets, each as its commonest class against the rest, half the attributes lose 30% of their
training values where the side of the median matches the outcome, and 5% elsewhere. Then they are restored.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import SETS, frame_of

import robust_bayes as rb

FLEXIBLE = rb.ClassifierOptions(classifier="flexible")


def with_deletions(frame, outcome, dice):
    frame = frame.copy()
    for name in dice.permutation(frame.columns)[: len(frame.columns) // 2]:
        ranks = frame[name].rank(method="dense") if frame[name].dtype.kind != "f" else frame[name]
        matches = (ranks > ranks.median()) == outcome
        frame[name] = frame[name].mask(dice.random(len(frame)) < np.where(matches, 0.3, 0.05))
    return frame


def trials(frame, outcome, folds):
    for seed in np.unique(folds).tolist():
        held = folds == seed
        damaged = with_deletions(frame[~held], outcome[~held], np.random.default_rng(seed))
        gappy, whole = (
            rb.learn(each.assign(y=outcome[~held]), "y", options=FLEXIBLE) for each in (damaged, frame[~held])
        )
        anew = rb.predict(whole, frame[held]).probabilities[:, 1]
        for bias in (3, None):
            answers = rb.predict(gappy, frame[held], deciding=rb.DecisionOptions(gap_bias=bias))
            odds, lower, upper = (np.log(p / (1 - p)) for p in (anew, answers.lower[:, 1], answers.upper[:, 1]))
            yield {
                "gap bias": bias or "no limit",
                "decided": np.mean(~answers.undecided),
                "decided and overturned": np.mean(~answers.undecided & (answers.decisions != (anew > 0.5))),
                "over 0.1 log-odds outside": np.mean((odds < lower - 0.1) | (odds > upper + 0.1)),
            }


def main(data):
    rows = []
    for name, (column, variables) in SETS.items():
        more = {"variables": rb.VariableOptions(**variables), "reading": rb.ReadOptions(skip_bad_rows=True)}
        answers = rb.cross_validate(data / name, column, drop_unlabelled=True, **more).predictions
        labels = answers.matched.cases.labels
        rows += trials(frame_of(answers), labels != np.bincount(labels).argmax(), answers.owners)
    print(f"\n{len(SETS)} sets, in per cent of all cases (target: under 0.4 decided and overturned at a gap bias of 3)")
    print((100 * pd.DataFrame(rows).groupby("gap bias").mean()).round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
