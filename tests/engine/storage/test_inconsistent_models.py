"""Saved models with a good checksum whose parts contradict each other, and those at the edge that do not."""

import json
from pathlib import Path

import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.storage.model_file import checksum

KEPT = Path(__file__).parents[2] / "compatibility"
MEMBER = "ensemble.members.0"


@pytest.fixture
def load_edited(write):
    """Loads a kept file after setting the value at a dotted path, or passing it through a function."""

    def load_edited(name, path, value):
        document = json.loads((KEPT / f"v1-{name}.roc").read_text("utf-8"))
        *steps, key = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = document["model"]
        for step in steps:
            holder = holder[step]
        holder[key] = value(holder[key]) if callable(value) else value
        document["sha256"] = checksum(document["model"])
        return rb.load(write(json.dumps(document).encode(), "m.roc"))

    return load_edited


def shorter(values):
    return values[:-1]


def without_cases(counts):
    tables = [[[0] * len(row) for row in table] for table in counts["attributes"]]
    return {"classes": [0, 0, 0], "attributes": tables, "incomplete_cases": 0}


# The classifier has 40 cases, and the SVM has 23 targets, four attributes and three members.
@pytest.mark.parametrize(
    ("name", "path", "value", "cause"),
    [
        ("classifier", "counts.incomplete_cases", 41, "more incomplete cases"),
        ("classifier", "counts", without_cases, "no cases"),
        ("classifier", "counts.attributes", shorter, "do not fit the attributes"),
        ("classifier", "counts.attributes", lambda tables: tables + tables[:1], "do not fit the attributes"),
        ("classifier", "counts.attributes.0.0.0", 6, "do not add up"),
        ("classifier", "counts.attributes.0.0.0", 8, "do not add up"),
        ("classifier", "priors.classes.ill", 0.5, "sum to one"),
        ("classifier", "priors.conditionals.smoker.ill.no", 0.2, "sum to one"),
        ("classifier", "priors.conditionals.smoker.dead", {"no": 0.5, "yes": 0.5}, "must name"),
        ("svm", "target", "dead", "not one of its classes"),
        ("svm", "target", None, "not one of its classes"),
        ("svm", "statistics.incomplete_cases", 24, "statistics disagree"),
        ("svm", "statistics.missing_by_attribute.0", 24, "statistics disagree"),
        ("svm", "statistics.missing_by_attribute", [0] * 3, "statistics disagree"),
        ("svm", "statistics.missing_by_attribute", [0] * 5, "statistics disagree"),
        ("svm", "statistics", {"cases": 0, "incomplete_cases": 0, "missing_by_attribute": [0] * 4}, "disagree"),
        ("svm", "ensemble.scale.0", 0, "not positive"),
        ("svm", "ensemble.scale.0", -0.5, "not positive"),
        ("svm", "ensemble.members", [], "no members"),
        ("svm", "options.imputations", 2, "too many"),
        ("svm", "options.detector", "neighbours", "weights do not fit"),
        ("svm", f"{MEMBER}.boundary.weights", None, "weights do not fit"),
        ("svm", f"{MEMBER}.boundary.weights", shorter, "wrong size"),
        ("neighbours", f"{MEMBER}.boundary.points", [], "wrong size"),
        ("svm", f"{MEMBER}.normal.covariance.0.1", lambda value: value + 0.001, "not symmetric"),
        ("svm", f"{MEMBER}.normal.covariance.0.0", -1, "not positive definite"),
    ],
)
def test_a_contradiction_is_refused_with_its_cause(load_edited, name, path, value, cause):
    with pytest.raises(rb.RocError, match=cause):
        load_edited(name, path, value)


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("classifier", "counts.incomplete_cases", 40),
        ("svm", "statistics.incomplete_cases", 23),
        ("svm", "statistics.missing_by_attribute.0", 23),
        ("svm", "options.imputations", 4),
    ],
)
def test_a_value_at_its_limit_is_accepted_and_changes_no_answer(load_edited, name, path, value):
    edited, kept = load_edited(name, path, value), rb.load(KEPT / f"v1-{name}.roc")
    found, expected = (rb.to_frame(rb.predict(model, KEPT / "cases.csv")) for model in (edited, kept))
    pd.testing.assert_frame_equal(found, expected)
