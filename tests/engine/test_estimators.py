import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import robust_bayes as rb
import roc_resources
from robust_bayes.estimators import OneClassDetector, RobustBayesClassifier

PATIENTS, PARTS = (
    pd.read_csv(example.training).iloc[:, 1:] for example in (roc_resources.PATIENTS, roc_resources.PARTS)
)


@parametrize_with_checks([RobustBayesClassifier(), RobustBayesClassifier(classifier="weighted"), OneClassDetector()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_classifier_gives_the_engines_intervals_for_a_frame_with_text_and_gaps():
    cases = PATIENTS.drop(columns="diagnosis")
    estimator = RobustBayesClassifier().fit(cases, PATIENTS["diagnosis"])
    answers = rb.predict(rb.learn(PATIENTS, "diagnosis"), cases)
    assert np.array_equal(estimator.predict_interval(cases), [answers.lower, answers.upper])
    assert estimator.predict_robust(cases).tolist() == answers.predicted


def test_the_classifier_keeps_cases_without_a_class():
    labels = PATIENTS["diagnosis"].mask(PATIENTS.index < 10)
    assert RobustBayesClassifier().fit(PATIENTS[["age"]], labels).classifier_.census.missing_classes == 10


def test_both_work_in_a_pipeline_under_a_grid_search():
    pipeline = Pipeline([("scale", StandardScaler()), ("model", RobustBayesClassifier())])
    search = GridSearchCV(pipeline, {"model__bins": [1, 6]}, cv=3).fit(
        PATIENTS[["age", "glucose"]], PATIENTS["diagnosis"]
    )
    assert search.best_params_ == {"model__bins": 6}
    pipeline = Pipeline([("scale", StandardScaler()), ("model", OneClassDetector())])
    search = GridSearchCV(pipeline, {"model__neighbours": [5, 20]}, scoring="roc_auc", cv=3)
    assert search.fit(PARTS.select_dtypes("number"), np.where(PARTS["status"] == "good", 1, -1)).best_score_ > 0.8
