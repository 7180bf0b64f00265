"""A file of counts gives just what its expansion does."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

EVERYTHING = "--curves --thresholds --gap-bias-curve --gap-costs --shortcuts --statistics"
RUNS = [
    "--classifier weighted --gaps-as-evidence --folds 3 --repeats 2 --baselines",
    "--binning equal-frequency --bins 4 --rule pairwise --seed 5 --folds 2 --drop-unlabelled --baselines",
    "--binning mdl --drop-unlabelled --folds 12",  # the usual models know nothing of bins, and are slow in many folds
    "--group site --classifier weighted --folds 4 --baselines",
    "--tune --folds 2",
]


def counted_and_expanded(seed, tmp_path):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 2 + seed % 2, 40)
    frame = pd.DataFrame(
        {
            "size": (truth + random.normal(size=40)).round(1),
            "grade": truth + random.integers(0, 3, 40),
            "colour": random.choice(["red", "Red", "green"], 40),
            "site": random.choice(list("abcdefgh"), 40),
            "y": np.array(list("pqr"))[truth],
        }
    ).mask(random.random((40, 5)) < [0.15, 0.1, 0.1, 0, 0.05])
    counts = random.integers(0, 12, 40)
    frame.assign(n=counts).to_csv(tmp_path / "counted.csv", index=False)
    frame.loc[frame.index.repeat(counts)].to_csv(tmp_path / "expanded.csv", index=False)
    return (tmp_path / "counted.csv", "--count", "n"), (tmp_path / "expanded.csv",)


def flat(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            key: leaf
            for name, each in items
            if name not in ("notes", "warnings")
            for key, leaf in flat(each, f"{path}.{name}").items()
        }
    return {path: value}


def assert_alike(first, second):
    first, second = flat(first), flat(second)
    assert first.keys() == second.keys()
    if ".verdict" in second:  # only the expanded file has rows that are copies
        second[".verdict"] = re.sub(
            r"( Be wary: many rows are copies[^;.]*\.|many rows are copies[^;.]*; )", "", second[".verdict"]
        )
    for key, value in first.items():
        assert value == pytest.approx(second[key], abs=2e-3 if ".baselines.1." in key else 1e-6), key


@pytest.mark.parametrize("seed", range(10))
def test_cross_validation(seed, roc_json, tmp_path):
    words = f"--class y {RUNS[seed // 2]} {EVERYTHING}".split()
    assert_alike(*(roc_json("validate", *data, *words) for data in counted_and_expanded(seed, tmp_path)))


def test_tuned_baselines(roc_json, tmp_path):
    words = ["--class", "y", "--tune", "--precision", "1", "--folds", "2", "--baselines"]
    assert_alike(*(roc_json("validate", *data, *words) for data in counted_and_expanded(8, tmp_path)))


@pytest.mark.parametrize("seed", range(2))
def test_a_saved_classifier_scores_and_learns_counted_files(seed, roc_json, tmp_path):
    model, (counted, expanded) = tmp_path / "model.roc", counted_and_expanded(seed, tmp_path)
    roc_json("learn", *counted, "--class", "y", "-o", model)
    assert_alike(*(roc_json("predict", model, data[0], "--curves", "--shortcuts") for data in (counted, expanded)))
    assert_alike(*(roc_json("update", model, data[0], "-o", tmp_path / "new.roc") for data in (counted, expanded)))


def test_the_reports_tables_and_the_detector_agree_too(roc, roc_json, tmp_path):
    both = counted_and_expanded(0, tmp_path)
    assert len({roc("learn", *data, "--class", "y", "--statistics").out for data in both}) == 1
    assert_alike(
        *(roc_json("one-class", "learn", *data, "--class", "y", "--target", "p", "--case", "size=1") for data in both)
    )


def test_exported_folds_share_out_each_rows_count(roc, tmp_path):
    counted, _ = counted_and_expanded(0, tmp_path)
    roc("validate", *counted, "--class", "y", "--predictions", tmp_path / "out.csv")
    before, after = (pd.read_csv(path).groupby("y")["n"].sum() for path in (counted[0], tmp_path / "out.csv"))
    assert before.equals(after)


def test_billions_of_cases_are_never_expanded():
    frame = pd.DataFrame({"x": list("aabb"), "y": list("pqpq"), "n": np.array([3, 1, 1, 3]) * 10**9})
    more = {"variables": rb.VariableOptions(count="n"), "options": rb.ClassifierOptions(classifier="weighted")}
    rb.learn(frame, "y", **more)  # what is loaded at first need
    tracemalloc.start()
    found = rb.cross_validate(frame, "y", **more)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.scores[0].cases, found.accuracy, peak < 2**25) == (8 * 10**9, 0.75, True)


@pytest.mark.parametrize(
    ("cell", "said"), [("2.5", 'row 2 of data.csv holds "2.5"'), ("-1", '"-1"'), ("", "nothing"), ("1e13", "add up")]
)
def test_what_is_no_count_is_refused(cell, said, refusal, write):
    assert said in refusal("describe", write(f"x,y,n / a,p,1 / b,q,{cell}"), "--count", "n")


@pytest.mark.parametrize("name", ["Freq", "Patienten"])
def test_a_table_of_counts_is_offered_as_one(name, roc, write):
    rows = (
        f"{a},{b},{y},{3 + 7 * at}" for at, (a, b, y) in enumerate((a, b, y) for a in "mf" for b in "xz" for y in "pq")
    )
    path = write(" / ".join([f"a,b,y,{name}", *rows]))
    assert f"--count {name}" in roc("describe", path).err
    assert "Warning" not in roc("describe", path, "--count", name).err


@pytest.mark.parametrize("labels", ["Batch {}".format, int], ids=["text", "running number"])
def test_a_column_that_names_the_rows_is_set_aside_however_many_cases_they_stand_for(labels):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"batch": map(labels, range(100)), "n": random.integers(1, 9, 100)})
    frame = frame.assign(a=random.choice(list("uv"), 100), y=random.choice(list("pq"), 100))
    counted = rb.VariableOptions(count="n")
    assert rb.learn(frame, "y", variables=counted).attributes == ("a",)
    assert rb.learn_detector(frame, "y", "p", variables=counted).attributes == ("a",)


@pytest.mark.parametrize("without_id", [0, 3])
def test_subjects_get_the_same_folds_where_the_rarer_class_has_more_rows(without_id):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"subject": random.choice(list("abcdefghijkl"), 40), "a": random.choice(list("uvw"), 40)})
    frame["y"] = np.where(np.arange(40) % 3, "p", "q")
    frame.loc[: without_id - 1, "subject"] = None
    counts = np.where(frame["y"] == "p", 1, 6)
    counted = rb.cross_validate(frame.assign(n=counts), "y", group="subject", variables=rb.VariableOptions(count="n"))
    assert_alike(
        counted.figures(), rb.cross_validate(frame.loc[frame.index.repeat(counts)], "y", group="subject").figures()
    )
