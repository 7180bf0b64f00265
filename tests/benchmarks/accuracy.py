"""The classifiers beside the usual models, on the same five folds of 13 public sets: accuracy.py DATA [PEER ...]"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from peer_sklearn import usual_model
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import robust_bayes as rb

IGNORED, ZERO_IS_A_GAP = rb.ColumnOptions(kind="ignored"), rb.ColumnOptions(missing="0")
# The class, and what is said of the variables.
SETS = {
    "uci/hepatitis.data": (1, {}),
    "uci/horse-colic.data": (24, {"columns": dict.fromkeys((3, 23, 25, 26, 27, 28), IGNORED)}),
    "wild/chronic_kidney_disease_full.arff": ("last", {}),
    "arff/hypothyroid.arff": ("last", {}),
    "uci/crx.data": ("last", {}),
    "arff/diabetes.arff": ("last", {"columns": dict.fromkeys(("plas", "pres", "skin", "insu", "mass"), ZERO_IS_A_GAP)}),
    "wild/titanic_train.csv": ("Survived", {}),
    "arff/anneal.orig.arff": ("last", {}),
    "arff/soybean.arff": ("last", {}),
    "arff/vote.arff": ("last", {}),
    "arff/primary.tumor.arff": ("last", {}),
    "arff/credit-g.arff": ("last", {}),
    "wild/bank.csv": ("last", {"missing": "unknown"}),
}
OURS = {
    "flexible": rb.ClassifierOptions(classifier="flexible"),
    "flexible, gaps as evidence": rb.ClassifierOptions(classifier="flexible", gaps_as_evidence=True),
    "weighted": rb.ClassifierOptions(classifier="weighted"),
    "weighted, gaps as evidence": rb.ClassifierOptions(classifier="weighted", gaps_as_evidence=True),
    "the paper's": rb.ClassifierOptions(),
}


def explainable():
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(outer_bags=2)  # its default of 14 takes hours


PEERS = {
    "logistic regression": lambda: usual_model(LogisticRegression(max_iter=1000)),
    "random forest": lambda: usual_model(RandomForestClassifier(random_state=0)),
    "gradient boosting": lambda: usual_model(HistGradientBoostingClassifier(max_depth=4, early_stopping=False)),
    "explainable boosting": explainable,
}


def frame_of(answers):
    """The cases as RoC read them: numbers, or the names of states, with NaN for a gap."""
    cases, columns = answers.matched.cases, {}
    for each in answers.matched.schema.attributes:
        coded = cases.columns[each.name]
        names = np.array([*each.states, np.nan, np.nan], object)
        columns[each.name] = names[cases.states(each)] if each.kind == "nominal" else coded.numbers[coded.codes]
    return pd.DataFrame(columns)


def peer_estimates(make, answers):
    frame, truth, estimates = frame_of(answers), answers.matched.cases.labels, np.zeros(answers.lower.shape)
    for fold in np.unique(answers.owners):
        held = answers.owners == fold
        model = make().fit(frame[~held], truth[~held])
        estimates[np.ix_(held, model.classes_)] = model.predict_proba(frame[held])
    return estimates


def estimates_with_little_known(answers, unknown=0.7):
    frame, truth, estimates = frame_of(answers), answers.matched.cases.labels, np.zeros(answers.lower.shape)
    masked = frame.mask(np.random.default_rng(0).random(frame.shape) < unknown)
    for fold in np.unique(answers.owners):
        held = answers.owners == fold
        model = rb.learn(frame[~held].assign(y=[f"c{each}" for each in truth[~held]]), "y", options=OURS["flexible"])
        estimates[np.ix_(held, [int(name[1:]) for name in model.classes])] = rb.predict(
            model, masked[held]
        ).probabilities
    return estimates


def auc_within_folds(is_own, scores, folds):
    parts = [(is_own[folds == fold], scores[folds == fold]) for fold in np.unique(folds)]
    pairs = [(own.sum() * (~own).sum(), own, ranks) for own, ranks in parts if 0 < own.sum() < len(own)]
    return np.average([roc_auc_score(own, ranks) for _, own, ranks in pairs], weights=[each[0] for each in pairs])


def measures(truth, estimates, folds):
    classes, sizes = np.unique(truth, return_counts=True)
    auc = np.average([auc_within_folds(truth == each, estimates[:, each], folds) for each in classes], weights=sizes)
    own = np.clip(estimates[np.arange(len(truth)), truth], 1e-15, 1)
    return {"accuracy": 100 * np.mean(estimates.argmax(axis=1) == truth), "AUC": auc, "log-loss": -np.log(own).mean()}


def main(data, *chosen):
    warnings.filterwarnings("ignore", "Skipping features without any observed")
    rows = {}
    for name, (column, variables) in SETS.items():
        more = {"variables": rb.VariableOptions(**variables), "reading": rb.ReadOptions(skip_bad_rows=True)}
        for model, options in OURS.items():
            found = rb.cross_validate(data / name, column, options=options, drop_unlabelled=True, **more)
            answers = found.predictions
            truth = answers.matched.cases.labels
            rows[Path(name).stem, model] = measures(truth, answers.probabilities, answers.owners) | {
                "coverage": 100 * found.coverage
            }
        rows[Path(name).stem, "flexible, 70% unknown"] = measures(
            truth, estimates_with_little_known(answers), answers.owners
        )
        for model in PEERS if chosen == () else set(chosen) & PEERS.keys():
            if model == "explainable boosting" and len(answers.classes) > 2:  # as do these sets
                continue
            rows[Path(name).stem, model] = measures(truth, peer_estimates(PEERS[model], answers), answers.owners)
    table = pd.DataFrame.from_dict(rows, orient="index")
    print("\nFive folds (targets for flexible: mean AUC 0.912, log-loss 0.39; AUC 0.81 with 70% unknown)")
    print(table.round(3).to_string(), table.groupby(level=1, sort=False).mean().round(4).to_string(), sep="\n\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
