"""Naive Bayes, logistic regression, or boosting, in scikit-learn, InterpretML or CatBoost."""

import sys
import time

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler


def read(path):
    frame = pd.read_csv(path)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def usual_model(classifier, sparse=False):
    """Medians for missing numbers, which are standardized, and indicators for states, of which a gap is one."""
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    states = OneHotEncoder(handle_unknown="ignore", sparse_output=sparse)
    coder = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), (states, make_column_selector(dtype_exclude="number"))
    )
    return make_pipeline(coder, classifier)


def boost(task, train, test):
    """Each is imported only if it is timed. Both take gaps and states as they are."""
    (cases, labels), (new, truth) = read(train), read(test)
    if task == "explainable":
        from interpret.glassbox import ExplainableBoostingClassifier

        model = ExplainableBoostingClassifier()
    elif task == "catboost":
        from catboost import CatBoostClassifier

        states = list(cases.select_dtypes(exclude="number"))
        model = CatBoostClassifier(cat_features=states, verbose=False, allow_writing_files=False)
        cases, new = (each.fillna(dict.fromkeys(states, "?")) for each in (cases, new))
    else:
        from sklearn.ensemble import HistGradientBoostingClassifier

        model = HistGradientBoostingClassifier(random_state=0)
        states = dict.fromkeys(cases.select_dtypes(exclude="number"), "category")
        cases, new = cases.astype(states), new.astype(states)
    estimates = model.fit(cases, labels).predict_proba(new)[:, 1]
    print(f"AUC {roc_auc_score(truth, estimates):.4f}, log-loss {log_loss(truth, estimates):.4f}")


def main(task, train, test=None):
    if task in ("boosting", "explainable", "catboost"):
        boost(task, train, test)
        return
    cases, labels = read(train)
    states = make_pipeline(
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), FunctionTransformer(abs)
    )
    coder = make_column_transformer(
        (KBinsDiscretizer(10, encode="ordinal", strategy="uniform"), make_column_selector(dtype_include="number")),
        (states, make_column_selector(dtype_exclude="number")),
    )
    bayes = CategoricalNB(min_categories=42)
    model = usual_model(LogisticRegression(), sparse=True) if "logistic" in task else make_pipeline(coder, bayes)
    if test:
        print(model.fit(cases, labels).score(*read(test)))
        return
    if task == "coded-folds":
        model, cases, labels = bayes, coder.fit_transform(cases).astype(int), labels.factorize()[0]
    started = time.perf_counter()
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    print(cross_val_score(model, cases, labels, cv=folds, error_score="raise").mean(), time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
