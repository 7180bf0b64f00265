"""The figures and warnings on a set of answers whose confusion matrix is known beforehand."""

import re

import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.progress import silent

# The attribute gives the class away: "a" is answered p, "b" q and "c" r, and a gap leaves a tie.
TRAINING = "x,y / " + " / ".join(["a,p", "b,q", "c,r"] * 9)
CONFUSION = {"p": (7, 2, 1, 3), "q": (1, 5, 0, 2), "r": (0, 3, 4, 1), "?": (2, 1, 0, 1), "new": (1, 0, 2, 1)}


def cases_of(confusion):
    rows = [f"{x},{y}" for y, row in confusion.items() for x, n in zip("abc?", row, strict=True) for _ in range(n)]
    return " / ".join(["x,y", *rows])


@pytest.fixture
def run(write):
    def run(confusion=CONFUSION):
        return "learn", write(TRAINING), "--class", "y", "--test", write(cases_of(confusion), "new.csv")

    return run


@pytest.fixture
def answers(write):
    return rb.predict(rb.learn(write(TRAINING), "y"), write(cases_of(CONFUSION), "new.csv"))


def facts(text):
    return dict(re.findall(r"^ *([A-Z][a-z ]*?):? +(\d\S*)$", text, re.MULTILINE))


def test_cases_without_a_class_are_not_scored_and_those_of_a_new_class_are_wrong(roc_json, run):
    found = roc_json(*run(), "--rule", "pairwise")
    assert [found[key] for key in ("cases", "decided", "scored", "correct")] == [37, 29, 26, 16]
    assert (found["accuracy"], found["coverage"]) == pytest.approx((16 / 26, 29 / 37))
    assert (found["set_accuracy"], found["mean_set_size"]) == pytest.approx(((16 + 6) / 33, (29 + 8 * 3) / 37))
    assert found["confusion"] == [list(CONFUSION[name]) for name in "pqr"]
    assert found["per_class"][1] == pytest.approx(
        {
            "name": "q",
            "cases": 8,
            "coverage": 6 / 8,
            "sensitivity": 5 / 6,
            "specificity": 15 / 20,
            "positive_predictive_value": 5 / 10,
            "negative_predictive_value": 15 / 16,
            "worst_sensitivity": 5 / 8,
            "worst_specificity": 15 / 25,
        }
    )


def test_the_printed_report_gives_the_same_figures(roc, run):
    text = roc(*run(), "--rule", "pairwise").out
    expected = {"Cases": "37", "Decided": "29", "Correct": "16", "Accuracy": "61.54%", "Coverage": "78.38%"}
    assert facts(text).items() >= (expected | {"Set accuracy": "66.67%", "Mean set size": "1.43"}).items()
    assert "Mean cost" not in text
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"p 7 2 1 3", "(outcome not given) 2 1 0 1", "(outcome never seen) 1 0 2 1"} <= set(lines)
    bare = {re.sub(r" \(.*?\)", "", line) for line in lines}
    assert {"q 83.3% 75.0% 50.0% 93.8%", "q 75.0% 62.5% 60.0%"} <= bare
    assert any(line.startswith("q 83.3% (43.6 to 97.0)") for line in lines)  # Wilson's for 5 of 6
    assert "Always answering y = p would be right on 38.5%" in " ".join(lines)


def test_the_mean_cost_is_over_decided_cases_of_a_known_class(roc, run):
    decided = {name: (*row[:3], 0) for name, row in CONFUSION.items()}
    text = roc(*run(decided), "--cost", "q", "p", 3, "--cost", "r", "r", 0.25).out
    assert facts(text)["Mean cost"] == f"{(2 * 3 + 1 + 1 + 3 + 4 * 0.25) / 23:.3g}"


def test_each_cell_of_the_matrix_leads_to_its_own_cases(answers):
    matrix, start = answers.linked_matrix(), 0
    for row, (label, counts) in enumerate(zip(matrix.rows, CONFUSION.values(), strict=True)):
        for column, count in enumerate(counts, 1):
            name, cases = matrix.cases_in(row, column)
            assert (name, cases.tolist()) == (f"{label[0]} → {matrix.header[column]}", [*range(start, start + count)])
            start += count


def test_wrong_answers_are_the_decided_cases_of_another_class(answers):
    truth = [name for name, row in CONFUSION.items() for _ in range(sum(row))]
    pairs = list(zip(answers.predicted, truth, strict=True))
    assert {name: chosen(silent).tolist() for name, chosen in answers.subsets().items()} == {
        "Could change with pending results": answers.could_flip.tolist(),
        "Undecided": [answer is None for answer, _ in pairs],
        "Wrong answers": [answer not in (None, true) and true != "?" for answer, true in pairs],
    }


@pytest.mark.parametrize(
    ("confusion", "warning", "is_given"),
    [
        ({"p": (19, 1, 0, 0), "q": (9, 1, 0, 0)}, 'always answering "p"', True),
        ({"p": (19, 1, 0, 0), "q": (8, 2, 0, 0)}, "always answering", False),
        ({"p": (18, 1, 0, 0), "q": (9, 1, 0, 0)}, "always answering", False),
        ({"p": (2, 0, 0, 3)}, "Most cases are undecided (60.0%): the outcomes are tied", True),
        ({"p": (3, 0, 0, 3)}, "undecided", False),
        ({"p": (0, 0, 0, 2)}, "No case is decided", True),
        ({"p": (0, 0, 0, 1)}, "No case is decided", False),
    ],
)
def test_poor_answers_are_warned_of_from_their_limit_on(roc_json, run, confusion, warning, is_given):
    assert (warning in " ".join(roc_json(*run(confusion))["warnings"])) == is_given


def test_repeats_are_pooled_and_cases_without_a_class_are_left_out(roc_json, write):
    """With one case in each fold, every repeat gives the same answers."""
    path = write(TRAINING + " / a,q / ?,p / ?,r / b,?")
    run = ("validate", path, "--class", "y", "--folds", 30, "--rule", "pairwise")
    once, thrice = roc_json(*run), roc_json(*run, "--repeats", 3)
    assert (once["cases"], thrice["cases"], once["accuracy_sd"]) == (30, 30, None)
    assert thrice["confusion"] == [[3 * cases for cases in row] for row in once["confusion"]]
    for key in ("accuracy", "coverage", "set_accuracy", "mean_set_size"):
        assert thrice[key] == pytest.approx(once[key])


def test_a_fold_explains_its_own_cases(write):
    frame = pd.read_csv(write(TRAINING + " / a,q / b,r / b,r"))
    answers = rb.cross_validate(frame, "y", folds=rb.FoldOptions(folds=30, repeats=2)).predictions
    for case in (0, 13, 29):
        alone = rb.predict(rb.learn(frame.drop(index=case), "y"), frame[case : case + 1])
        assert answers.lower[case] == pytest.approx(alone.lower[0])
        assert answers.explain(case).evidence == alone.explain(0).evidence
