"""Naive Bayes on ten equal-width bins, in scikit-learn."""

import sys
import time

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, OrdinalEncoder


def read(path):
    frame = pd.read_csv(path)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def main(task, train, test=None):
    cases, labels = read(train)
    states = make_pipeline(
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), FunctionTransformer(abs)
    )
    coder = make_column_transformer(
        (KBinsDiscretizer(10, encode="ordinal", strategy="uniform"), make_column_selector(dtype_include="number")),
        (states, make_column_selector(dtype_exclude="number")),
    )
    if task == "test":
        print(make_pipeline(coder, CategoricalNB()).fit(cases, labels).score(*read(test)))
        return
    bayes = CategoricalNB(min_categories=42)
    model = make_pipeline(coder, bayes)
    if task == "coded-folds":
        model, cases, labels = bayes, coder.fit_transform(cases).astype(int), labels.factorize()[0]
    started = time.perf_counter()
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    print(cross_val_score(model, cases, labels, cv=folds, error_score="raise").mean(), time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
