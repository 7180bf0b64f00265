"""The measurements that are taken inside one process: in_process.py NAME PATH."""

import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa

import robust_bayes as rb
from robust_bayes.arrays import cores
from robust_bayes.choices import Choices, Question
from robust_bayes.evaluation import predict
from robust_bayes.imputation.normal import NormalModel
from robust_bayes.readers.reading import read_table
from robust_bayes.session.questions import ask
from robust_bayes.session.state import Session
from robust_bayes.variables import compared_with_training, match, shaped

WEAK = rb.DecisionOptions(rule="weak")
TUNED_SETS = {
    "arff/vote.arff": "last",
    "arff/soybean.arff": "last",
    "arff/breast-cancer.arff": "last",
    "arff/hypothyroid.arff": "last",
    "arff/credit-g.arff": "last",
    "arff/diabetes.arff": "last",
    "arff/primary.tumor.arff": "last",
    "uci/crx.data": "last",
    "uci/hepatitis.data": 1,
    "wild/titanic_train.csv": "Survived",
}
# The file, the target class, the paper's gamma, and the columns that are not attributes.
ONE_CLASS_SETS = {
    "cancer": ("breast-cancer-wisconsin.data", 2, None, ["1"]),
    "diabetes": ("pima-indians-diabetes.data", 0, 0.01, []),
    "Haberman": ("haberman.data", 1, None, []),
}


def timed(work, *arguments, **options):
    started = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - started


def folds(path, classifier="paper"):
    import_module("numpy.random")  # as for the peers, imports are outside the clock
    session = Session(Choices(paths=(str(path),), class_name="last").with_classifier(classifier)).read()
    done, seconds = timed(ask, session, Question(rb.FoldOptions(folds=10, repeats=10)))
    print(done.results[0].answer.accuracy, seconds)


def tuning(data):
    classifier, seconds = timed(rb.learn, data / "adult/adult-train.csv", "last", tune=True)
    strict, weak = (rb.predict(classifier, data / "adult/adult-test.csv", deciding=rule).score for rule in (None, WEAK))
    print(f"\nAdult tuned in {seconds:.1f} s (target: 20 s)")
    print(f"  weak {weak.accuracy:.2%}; stochastic {strict.accuracy:.2%} at coverage {strict.coverage:.2%}")
    print("Weak accuracy over 3 × 5 folds: default, then tuned inside the folds")
    for name, column in TUNED_SETS.items():
        options = {"folds": rb.FoldOptions(repeats=3), "deciding": WEAK}
        usual, tuned = (rb.cross_validate(data / name, column, tune=on, **options).accuracy for on in (False, True))
        print(f"  {name:26} {usual:6.1%} {tuned:6.1%} {100 * (tuned - usual):+5.1f}")


def imputation(data):
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    def ours(values):
        model = NormalModel(values)
        return model.augment(model.fit(), 5, np.random.default_rng(0)).completions

    def theirs(values):
        return [IterativeImputer(sample_posterior=True, random_state=seed).fit_transform(values) for seed in range(5)]

    print("\nFive imputations, 30% deleted, medians of 5 (target: 3 × IterativeImputer, error at most 1.05 × its)")
    for name, (file, target, _, ignored) in ONE_CLASS_SETS.items():
        table = np.genfromtxt(data / "uci" / file, delimiter=",")
        whole = table[(table[:, -1] == target) & ~np.isnan(table).any(axis=1), len(ignored) : -1]
        runs = {ours: [], theirs: []}
        for seed in range(5):
            gone = np.random.default_rng(seed).random(whole.shape) < 0.3
            for method, results in runs.items():
                filled, seconds = timed(method, np.where(gone, np.nan, whole))
                errors = ((np.array(filled) - whole) / whole.std(axis=0))[:, gone]
                results.append((seconds, np.sqrt(np.mean(errors**2))))
        (own, error), (other, its_error) = (map(median, zip(*results, strict=True)) for results in runs.values())
        print(f"  {name:9} {own:.3f} s against {other:.3f} s:", f"{other / own:.0f} ×, error {error / its_error:.3f} ×")


def compare(data, name, options, rates):
    file, target, _, ignored = ONE_CLASS_SETS[name]
    variables = rb.VariableOptions(columns=dict.fromkeys(ignored, rb.ColumnOptions(kind="ignored")))
    more = {"options": options, "variables": variables, "experiment": rb.ExperimentOptions(missingness=rates)}
    return rb.compare_imputations(data / "uci" / file, "last", target, workers=2, **more).results


def experiment(data):
    print("\nThe paper's experiment: TPR / TNR for mean, EM, averaged and ensemble (target: 240 s)")
    total = 0
    for name, (_, _, gamma, _) in ONE_CLASS_SETS.items():
        rates = (0.1, 0.2, 0.3, 0.4, 0.5)
        results, seconds = timed(compare, data, name, rb.DetectorOptions.paper(gamma=gamma), rates)
        total += seconds
        for rate in rates:
            print(f"  {name:9} {rate:.0%}", *(f"  {r.tpr:.3f} / {r.tnr:.3f}" for r in results if r.missingness == rate))
    print(f"  {total:.0f} s")


def detectors(data):
    print("\nThe calibrated ensemble, 20% deleted, 10 × 10 folds: TPR, TNR and AUC")
    for name in ONE_CLASS_SETS:
        for kind in ("neighbours", "svm"):
            result = compare(data, name, rb.DetectorOptions(detector=kind), (0.2,))[-1]
            print(f"  {name:9} {kind:11} {result.tpr:.3f} {result.tnr:.3f} {result.auc:.3f}")


def formula(_):
    dice = np.random.default_rng(0)
    numbers = {name: dice.normal(middle, 9, 10**6).round(1) for name, middle in (("kg", 80), ("cm", 170), ("age", 50))}
    table = read_table(pa.table(numbers))
    for text in ("kg / (cm / 100)^2", "log(kg * age) / cm", 'if(age >= 65 and kg > 90, "high", "low")'):
        seconds = []
        for _ in range(3):
            started = time.perf_counter()
            column = shaped(table, rb.VariableOptions(derive={"x": text})).table.column("x")
            seconds.append(time.perf_counter() - started)
        print(f"{text}: {len(column.texts):,} distinct values in a million rows, {median(seconds):.2f} s")


def stability(_):
    from sklearn.ensemble import HistGradientBoostingClassifier

    dice = np.random.default_rng(0)
    x = np.column_stack([dice.normal(size=(4000, 10)).round(2), dice.integers(0, 3, (4000, 5))])
    odds = x[:, 0] + np.sin(2 * x[:, 1]) + 0.6 * x[:, 2] * x[:, 3] - 0.4 * x[:, 4] ** 2 + 0.5 * x[:, 10]
    y = dice.logistic(size=4000) < odds
    table = pa.table({f"x{at}": column for at, column in enumerate(x.T)} | {"y": y})
    flexible = rb.ClassifierOptions(classifier="flexible")
    for _ in range(3):
        ours = timed(rb.stability, table, "y", options=flexible, workers=cores())[1]
        theirs = timed(lambda: [HistGradientBoostingClassifier().fit(x, y) for _ in range(100)])[1]
        print(f"Stability of 4,000 cases: {ours:.1f} s; 100 fits of boosting (the target): {theirs:.1f} s")


def new_file(data):
    model, table = rb.learn(data / "adult/adult-train.csv", "last"), read_table(data / "adult/adult-test.csv")
    table, checks, answers = table.take(np.arange(10**6) % len(table)), [], []
    for _ in range(5):
        matched, matching = timed(match, model.schema, table)
        checks.append(timed(compared_with_training, matched)[1])
        answers.append(matching + timed(predict, model, matched, rb.DecisionOptions())[1])
    print(
        f"A million cases: classified in {median(answers):.3f} s, checked in {median(checks):.3f} s (target: a tenth)"
    )


if __name__ == "__main__":
    {each.__name__: each for each in (folds, formula, tuning, imputation, experiment, detectors, stability, new_file)}[
        sys.argv[1]
    ](Path(sys.argv[2]), *sys.argv[3:])
