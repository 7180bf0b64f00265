"""What is printed, logged or charted agrees with the JSON and with the choices made."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.reports import Grid, Lines
from roc_resources import PATIENTS


def flat(text):
    return " ".join(text.replace(":", "").split())


def test_the_log_records_the_class_the_prior_and_the_rule(roc, write, tmp_path):
    path = write("a,b,y / x,u,p / x,v,p / z,u,q / z,v,q / x,u,q")
    run = ("learn", path, "--class", "y", "--test", path, "--log", tmp_path / "log.txt", "--cost", "p", "q", 7)
    run += ("--class-prior", "p=0.3", "--class-prior", "q=0.7", "--propagation", "iterative")
    run += ("--conditional-prior", "a", "p", "x", 0.9, "--conditional-prior", "a", "p", "z", 0.1)
    assert roc(*run).code == 0
    log = flat((tmp_path / "log.txt").read_text("utf-8"))
    assert "Outcome column y Cases by outcome p (2), q (3)" in log
    assert 'Class prior p 0.3, q 0.7 Conditional priors edited for "a"' in log
    assert "p x 0.9 p z 0.1" in log.split("Prior of a")[1][:120]
    assert 'Rule least cost, iterative propagation Costs 7 for deciding "p" when it is "q"' in log


def test_the_tables_of_shortcuts_and_gap_costs_hold_the_figures_of_the_json(roc, roc_json):
    run = ("validate", PATIENTS.training, "--class", "last", "--folds", 2, "--shortcuts", "--gap-costs")
    found, text = roc_json(*run), flat(roc(*run).out)
    for each in found["shortcuts"]:
        assert f"{each['accuracy']:.2%} {each['coverage']:.2%} {each['relative_gain']:+.4f}" in text
    for each in found["gap_costs"]:
        assert f"{each['name']} {each['missing']} {each['coverage']:.1%} {100 * each['gain']:+.1f}" in text


def test_shortcuts_are_refused_where_no_case_has_a_class(refusal, write):
    training, cases = write("a,y / x,p / z,q / x,p"), write("a,y / x,? / z,?", "new.csv")
    assert "outcome" in refusal("learn", training, "--class", "y", "--test", cases, "--shortcuts")


def test_tuning_reports_the_binning_that_it_chose(roc, roc_json, tmp_path):
    """Equal widths put nearly all these values in one bin, and one cut point parts the classes."""
    values = np.exp(np.random.default_rng(0).normal(size=200) * 3)
    pd.DataFrame({"x": values, "y": np.where(values > 2, "p", "q")}).to_csv(tmp_path / "data.csv", index=False)
    run = ("learn", tmp_path / "data.csv", "--class", "y", "--tune")
    assert roc_json(*run)["tuning"]["binning"] == "mdl"
    text = flat(roc(*run).out)
    assert "Binning MDL cut points" in text
    assert "accuracy went from" in text


def test_the_experiments_table_and_charts_hold_its_results():
    experiment = rb.ExperimentOptions(folds=2, repeats=1, missingness=(0.0, 0.3))
    options = rb.DetectorOptions(imputations=2)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["a", "b"])
    frame[40:] += 2
    frame["y"] = ["good"] * 40 + ["bad"] * 20
    comparison = rb.compare_imputations(frame, "y", "good", experiment=experiment, options=options)
    (grid,) = (block for block in comparison.report() if isinstance(block, Grid))
    assert [row[2:] for row in grid.rows] == [
        (f"{each.tpr:.3f} ± {each.tpr_se:.3f}", f"{each.tnr:.3f} ± {each.tnr_se:.3f}", f"{each.auc:.3f}")
        for each in comparison.results[::2] + comparison.results[1::2]
    ]
    charts = [block for block in comparison.report() if isinstance(block, Lines)]
    for chart, axes in zip(charts, [("missingness", "tpr"), ("missingness", "tnr"), ("tnr", "tpr")], strict=True):
        drawn = [point for line in chart.series for point in zip(line.x, line.y, strict=True)]
        expected = [[100 * getattr(each, axis) for axis in axes] for each in comparison.results]
        assert np.array(drawn) == pytest.approx(np.array(expected))
