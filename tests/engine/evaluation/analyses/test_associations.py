"""The pinned figures are R 4.2's, on the same files: glm, survey's svyglm, and mice with 500 imputations."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from studies import study, with_gaps

ASIDE = ["score", "weight", "clinic"]
Z = 1.959964


def ratios(frame, kept=(), **more):
    return rb.associations(frame.drop(columns=[each for each in ASIDE if each not in kept]), "died", **more)


def as_in_r(rows):
    return np.array([[row["odds_ratio"], *row["interval"], row["p"]] for row in rows])


def test_complete_data_give_what_glm_gives():
    rows = ratios(study())
    assert [(row["name"], row["value"], row["per"]) for row in rows] == [
        ("age", None, 10),
        ("marker", None, 1),
        ("stage", "II", None),
        ("stage", "III", None),
        ("treated", "yes", None),
    ]
    glm = [
        [1.61331074, 1.301962660, 1.9991138, 1.231050e-05],
        [2.37006577, 1.900526978, 2.9556075, 1.855202e-14],
        [1.75658076, 1.122691632, 2.7483735, 1.363736e-02],
        [2.60907717, 1.597883842, 4.2601868, 1.263635e-04],
        [0.51528649, 0.343262346, 0.7735196, 1.379100e-03],
    ]
    np.testing.assert_allclose(as_in_r(rows), glm, 1e-5)
    np.testing.assert_allclose(as_in_r([rows[3]["unadjusted"]]), [[1.975629, 1.2898708, 3.025971, 1.747305e-03]], 1e-5)


@pytest.mark.parametrize(
    ("group", "svyglm"),
    [
        (None, [[1.67598786, 1.324090414, 2.12140747, 1.967409e-05], [0.49235337, 0.3158972, 0.7673757, 1.798828e-03]]),
        ("clinic", [[1.67598786, 1.3216963, 2.12525, 5.891199e-05], [0.49235337, 0.303006, 0.8000232, 5.008654e-03]]),
    ],
)
def test_weights_and_subjects_give_what_svyglm_gives(group, svyglm):
    rows = ratios(study(), ("weight", group), variables=rb.VariableOptions(weight="weight"), group=group)
    np.testing.assert_allclose(as_in_r(rows)[[0, -1]], svyglm, 1e-5)


def test_counted_rows_give_what_their_cases_give():
    frame = study()[["stage", "treated", "died"]]
    counted = frame.value_counts().rename("n").reset_index()
    found = rb.associations(counted, "died", variables=rb.VariableOptions(count="n"))
    np.testing.assert_allclose(as_in_r(found), as_in_r(rb.associations(frame, "died")), 1e-6)


def test_gaps_give_what_mice_gives():
    rows = ratios(with_gaps(study()))
    logs = np.log(as_in_r(rows)[:, :3])
    errors = np.array([0.1166187, 0.1471907, 0.2362954, 0.2596703, 0.2142766])
    assert (abs(logs[:, 0] - [0.4532530, 0.8300532, 0.6150637, 0.9382112, -0.7015144]) < 0.3 * errors).all()
    np.testing.assert_allclose((logs[:, 2] - logs[:, 1]) / 2 / Z, errors, 0.12)
    complete = [row["complete_cases"]["odds_ratio"] for row in rows]
    assert complete == pytest.approx([1.40882720, 2.30950094, 2.29269927, 3.23013420, 0.34743277])


def test_the_intervals_cover_with_30_per_cent_missing_at_random():
    truth = np.exp([0.4, 0.7, 0.5, 1, -0.7])
    found = np.array([as_in_r(ratios(with_gaps(study(400, seed), seed))) for seed in range(1, 121)])
    covered = (found[..., 1] < truth) & (truth < found[..., 2])
    assert 0.93 < covered.mean() < 0.975
    assert covered[:, 1].mean() > 0.9
    assert np.log(found[:, 1, 0]).mean() == pytest.approx(0.7, abs=0.06)


def test_separation_gets_firths_estimate_which_adds_half_a_case_to_each_cell(roc, write):
    path = write(" / ".join(["x,y", *["a,no"] * 20, *["a,yes"] * 10, *["b,yes"] * 8]))
    (row,) = rb.associations(path, "y")
    assert row["odds_ratio"] == pytest.approx((8.5 / 0.5) / (10.5 / 20.5), rel=1e-4)
    assert 1 < row["interval"][0] < row["interval"][1] < 1e4
    assert "Firth" in roc("learn", path, "--class", "y", "--associations").out


def test_a_collinear_column_is_named_and_leaves_the_others_right():
    frame = study()
    with pytest.warns(UserWarning, match='"months" follows'):
        rows = ratios(frame.assign(months=12 * frame.age))
    assert rows[-1]["odds_ratio"] is None
    assert rows[-1]["unadjusted"]["odds_ratio"] > 1
    np.testing.assert_allclose(as_in_r(rows[:-1]), as_in_r(ratios(frame)), 1e-6)


def test_a_rare_category_is_never_named():
    frame = study()
    frame.loc[:5, "stage"] = ["IV", "IV", "IV", "V", "V", "V"]
    values = [row["value"] for row in ratios(frame) if row["name"] == "stage"]
    assert (len(values), {"IV", "V"} & set(values)) == (3, set())


def test_with_more_parameters_than_events_only_unadjusted_ratios_are_given():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 10))).add_prefix("x")
    frame["y"] = ["yes"] * 7 + ["no"] * 73
    with pytest.warns(UserWarning, match="10 parameters and 7 cases .* cannot be adjusted"):
        rows = rb.associations(frame, "y")
    assert all(row["odds_ratio"] is None and row["unadjusted"] for row in rows)
    with pytest.raises(rb.RocError, match="need 5 cases"):
        rb.associations(frame[4:], "y")


def test_the_command_the_project_and_the_report_hold_the_same_ratios(roc_json, roc, tmp_path):
    frame = with_gaps(study()).drop(columns=ASIDE)
    frame.to_csv(path := tmp_path / "study.csv", index=False)
    project = tmp_path / "study.rocp"
    found = roc_json("validate", path, "--class", "died", "--associations", "--save-project", project)["associations"]
    np.testing.assert_allclose(as_in_r(found), as_in_r(rb.associations(path, "died")))
    roc("run", project, "--report", tmp_path / "report.txt", "--log", tmp_path / "log.txt")
    printed = "{:.2f} ({:.2f} to {:.2f})".format(*as_in_r(found)[1])
    report, log = ((tmp_path / name).read_text("utf-8") for name in ("report.txt", "log.txt"))
    assert [part for part in (printed, "Barnard J", "not causes") if part not in " ".join(report.split())] == []
    assert printed in log
    assert "--associations" in log


@pytest.mark.parametrize("gaps", [{(None, "well"): 4}, {(None, "well"): 5, (None, "ill"): 41}])
def test_a_category_with_one_outcome_gets_firths_ratio_despite_gaps(gaps):
    """For a two by two table, Firth's estimate adds a half to each cell."""
    cells = {("present", "ill"): 42, ("absent", "ill"): 208, ("absent", "well"): 145} | gaps
    frame = pd.DataFrame([cell for cell, count in cells.items() for _ in range(count)], columns=["sign", "y"])
    (row,) = rb.associations(frame, "y", positive="ill")
    assert row["odds_ratio"] == pytest.approx(42.5 * 145.5 / 0.5 / 208.5, rel=0.4)
    assert row["interval"][0] > 2
