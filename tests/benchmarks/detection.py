"""The detector beside its peers and the first release: detection.py ranking|speed|watching DATA

With the release's `core` on PYTHONPATH, this measures the release. The peers need PyOD.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import robust_bayes as rb
from robust_bayes.models.one_class.watch.findings import Watched
from robust_bayes.readers.reading import read_table
from robust_bayes.variables import match

# The class, and the columns to leave out. The commonest class is the normal one.
SETS = {
    "uci/breast-cancer-wisconsin.data": (-1, [0]),
    "uci/pima-indians-diabetes.data": (-1, []),
    "uci/haberman.data": (-1, []),
    "uci/hepatitis.data": (0, []),
    "uci/processed.cleveland.data": (-1, []),
    "uci/crx.data": (-1, []),
    "uci/house-votes-84.data": (0, []),
    "arff/hypothyroid.arff": (-1, []),
    "arff/iris.arff": (-1, []),
    "arff/credit-g.arff": (-1, []),
    "arff/breast-cancer.arff": (-1, []),
    "wild/penguins.csv": (0, []),
}
SPLITS = 3


def loaded(data, name):
    """The attributes, as numbers or text, and which cases are normal."""
    path, (label, ignored) = data / name, SETS[name]
    if path.suffix == ".arff":
        lines = [line for line in path.read_text("utf-8").lower().split("@data")[1].splitlines() if line[:1] not in "%"]
        frame = pd.DataFrame([line.replace("'", "").split(",") for line in lines]).replace("?", np.nan)
    else:
        frame = pd.read_csv(path, header=0 if path.suffix == ".csv" else None, na_values="?", dtype=object)
    classes = frame.iloc[:, label]
    frame = frame.drop(columns=frame.columns[[label, *ignored]]).add_prefix("x")
    for column in frame:
        numbers = pd.to_numeric(frame[column], errors="coerce")
        frame[column] = numbers if numbers.count() == frame[column].count() else frame[column]
    return frame.loc[:, frame.nunique() > 1], (classes == classes.mode()[0]).to_numpy()


def with_gaps(frame, rate, random):
    return frame.mask(random.random(frame.shape) < rate)


def ours(train, test):
    return rb.predict(rb.learn_detector(train), test).scores


def after_imputation(make):
    def scores(train, test):
        numeric = train.select_dtypes("number").columns
        filling = {**train.mode().iloc[0], **train[numeric].mean()}
        both = pd.concat([train, test]).fillna(filling)
        both[numeric] = (both[numeric] - train[numeric].mean()) / train[numeric].std().replace(0, 1)
        coded = pd.get_dummies(both).to_numpy(float)
        return -make().fit(coded[: len(train)]).decision_function(coded[len(train) :])

    return scores


def ranking(data, *peers):
    methods = {"RoC": ours}
    if peers:
        from pyod.models.iforest import IForest
        from pyod.models.knn import KNN

        methods |= {"KNN": after_imputation(KNN), "Isolation Forest": after_imputation(lambda: IForest(random_state=0))}
    rows = []
    for name in SETS:
        frame, is_normal = loaded(data, name)
        for rate in (0, 0.3):
            for split in range(SPLITS):
                random = np.random.default_rng(split)
                gappy, trains = with_gaps(frame, rate, random), is_normal & (random.random(len(frame)) < 0.7)
                tests = ~trains & gappy.notna().any(axis=1).to_numpy()
                for method, scores in methods.items():
                    area = roc_auc_score(is_normal[tests], scores(gappy[trains], gappy[tests]))
                    rows.append((name, rate, method, area))
    table = pd.DataFrame(rows, columns=["set", "gaps", "method", "AUC"]).pivot_table("AUC", "set", ["gaps", "method"])
    table.loc["mean"] = table.mean()
    print("\nAUC of the detectors\n" + table.round(4).to_string())


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def speed(data):
    random = np.random.default_rng(0)
    frame, is_normal = loaded(data, "arff/hypothyroid.arff")
    targets = with_gaps(frame[is_normal], 0.3, random)
    seconds = np.median([timed(rb.learn_detector, targets)[1] for _ in range(3)])
    print(f"\nLearning hypothyroid with 30% gaps: {seconds:.2f} s")
    mixing = random.normal(size=(10, 10))
    for rate in (0, 0.1):
        targets, cases = (
            with_gaps(pd.DataFrame(random.normal(size=(50_000, 10)) @ mixing), rate, random) for _ in range(2)
        )
        detector, learning = timed(rb.learn_detector, targets)
        answers, scoring = timed(rb.predict, detector, cases)
        print(
            f"50,000 cases against 50,000 targets, {rate:.0%} gaps: learning {learning:.1f} s, "
            f"scoring {scoring:.1f} s, {answers.accepted.mean():.1%} accepted"
        )


def watching(_):
    random = np.random.default_rng(0)
    frame = pd.DataFrame((random.normal(size=(10**6, 20)) + random.normal(size=(10**6, 1))).round(3)).add_prefix("x")
    frame["time"] = pd.date_range("2020-01-01", periods=len(frame), freq="min").strftime("%Y-%m-%d %H:%M")
    detector = rb.learn_detector(frame[: 30 * 1440 : 100], time="time")
    matched = match(detector.schema, read_table(frame, rb.ReadOptions()))
    seconds = np.median([timed(lambda: Watched.of(detector.watch, matched.timed_by("time")))[1] for _ in range(3)])
    print(f"Reading the times of a million rows of 20 variables, and finding their changes: {seconds:.2f} s")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"ranking": ranking, "speed": speed, "watching": watching}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
