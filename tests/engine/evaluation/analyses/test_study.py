"""An existing score, added value, Table 1, enough cases and gains. Pinned figures are R 4.2's, on the same files."""

import numpy as np
import pytest

import robust_bayes as rb
from robust_bayes.evaluation.analyses.sample_size import cases_needed
from studies import study, with_gaps

FLAGS = ("--class", "died", "--ignore", "weight", "--ignore", "clinic")
FLEXIBLE = rb.ClassifierOptions(classifier="flexible")


@pytest.fixture
def saved(tmp_path):
    def saved(frame, name="study.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("sign", [1, -1])
def test_a_score_is_compared_as_proc_does_on_the_cases_that_have_it(sign, roc_json, saved):
    test = study(400, 1)
    test["score"] = sign * test.score.mask(test.index % 7 == 0)
    found = roc_json("learn", saved(study()), *FLAGS, "--test", saved(test, "test.csv"), "--compare", "score")
    (row,) = found["comparisons"]
    assert (len(found["training"]["attributes"]), row["cases"], row["reversed"]) == (4, 342, sign < 0)
    figures = row["auc"], row["auc"] + row["auc_difference"], *row["interval"], row["p"]
    assert figures == pytest.approx([0.661400097, 0.757338918, 0.0362613016, 0.155616339, 0.00162779989], rel=1e-5)


@pytest.mark.parametrize(
    ("score", "cause"), [(["low", "mid", "high"], 'words, such as "'), ([3], "the same"), ([None], "or missing")]
)
def test_a_score_of_words_or_one_value_is_refused(score, cause, refusal, saved):
    assert cause in refusal(
        "validate", saved(study().assign(score=score * (600 // len(score)))), *FLAGS, "--compare", "score"
    )


def test_a_doctors_yes_or_no_is_a_score_and_a_better_one_is_bad_news(roc_json, saved):
    frame = study()
    frame["score"] = frame.died.mask(frame.index % 20 == 0, "no")
    found = roc_json("validate", saved(frame), *FLAGS, "--compare", "score")
    assert found["comparisons"][0]["auc"] > 0.95
    assert '"score"' in found["verdict"]


def test_added_value_is_the_difference_of_two_validations_and_keeps_a_gappy_marker():
    frame = with_gaps(study()).drop(columns=["weight", "clinic", "score"])
    added = rb.cross_validate(frame, "died", options=FLEXIBLE, added_value=["marker"]).added_value
    forced = rb.ClassifierOptions(classifier="flexible", always_use=("marker",))
    full = rb.cross_validate(frame, "died", options=forced).quality
    reduced = rb.cross_validate(frame.drop(columns="marker"), "died", options=FLEXIBLE).quality
    assert added["auc_without"] == pytest.approx(reduced.auc)
    assert added["auc_difference"] == pytest.approx(full.auc - reduced.auc)
    assert added["log_loss"]["value"] == pytest.approx(full.log_loss - reduced.log_loss)
    assert added["interval"][0] > 0 < added["net_benefit"]["value"]


def test_noise_adds_nothing_about_95_times_in_100():
    holds = []
    for seed in range(40):
        frame = study(300, seed)[["age", "marker", "weight", "died"]].rename(columns={"weight": "noise"})
        low, high = rb.cross_validate(frame, "died", options=FLEXIBLE, added_value=["noise"]).added_value["interval"]
        holds.append(low <= 0 <= high)
    assert np.mean(holds) >= 0.9


def test_added_value_needs_something_to_add_to(refusal, saved):
    assert "other predictor" in refusal(
        "validate", saved(study()[["age", "died"]]), "--class", "died", "--added-value", "age"
    )


def test_table_one_has_rs_differences_and_tests(roc_json, saved):
    found = roc_json("learn", saved(study()), *FLAGS, "--table-p")["table_one"]
    rows = {row["name"]: row for row in found["variables"]}
    assert found["groups"] == {"no": 373, "yes": 227}
    assert [rows[name]["standardized_difference"] for name in ("age", "stage")] == pytest.approx([0.6588772, 0.2637706])
    assert [rows[name]["p"] for name in ("age", "stage", "treated")] == pytest.approx(
        [2.839357e-13, 6.922105e-03, 6.752692e-03], rel=1e-5, abs=0
    )


def test_table_one_takes_any_columns_by_any_group_with_even_decimals():
    frame = with_gaps(study())
    variables = rb.VariableOptions(columns={"weight": rb.ColumnOptions(kind="ignored")}, hold_out="age > 70")
    header, cases, weight, _, gaps = rb.table_one(
        frame, "died", columns=["weight", "marker"], by="cohort", variables=variables
    )
    old = frame[frame.age > 70]
    assert header == ["Variable", "All", "Training", "Held out", "SMD"]
    assert cases[1:4] == ["600", str(600 - len(old)), str(len(old))]
    assert weight[3] == "{:.1f} ({:.1f} to {:.1f})".format(*old.weight.quantile([0.5, 0.25, 0.75]))
    assert gaps[3] == str(old.marker.isna().sum())
    assert rb.table_one(study(), "died", columns=["marker"], by="stage")[2][1] == "0.0 (−0.7 to 0.6)"


def test_rileys_example_and_its_line_in_the_verdict(roc_json, saved):
    assert cases_needed(24, 0.174, 0.288) == (623, 662, 221)
    found = roc_json("validate", saved(study(150)), *FLAGS, "--ignore", "score", "--classifier", "flexible")
    assert found["sample_size"]["parameters"] == 5
    assert f"too few: 5 parameters need about {found['sample_size']['needed']}" in found["verdict"]


def test_gains_count_the_outcomes_in_each_tenth():
    frame = study().drop(columns="clinic")
    test = study(400, 1)
    answers = rb.predict(rb.learn(frame, "died", options=FLEXIBLE), test)
    died = (test.died == "yes").to_numpy()[np.argsort(-answers.probabilities[:, 1])]
    gains = rb.gains(answers)
    assert [each["events"] for each in gains] == pytest.approx(died.reshape(10, -1).sum(axis=1), abs=1)
    assert gains[0]["share"] == pytest.approx(died[:40].sum() / died.sum())
    assert gains[-1]["lift"] == pytest.approx(1)


def test_a_held_out_part_is_recalibrated_and_the_correction_is_printed(roc, roc_json, saved):
    flags = "learn", saved(study(1200)), *FLAGS, "--hold-out", "age > 62", "--recalibration"
    first, second = roc_json(*flags)["recalibration"]["intercepts"].values()
    assert f"are the old {'−' if second < first else '+'} {abs(second - first):.3f}" in " ".join(
        roc(*flags).out.split()
    )
