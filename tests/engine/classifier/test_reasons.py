"""Reasons in the exported answers, and the report's first half page."""

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from studies import study, with_gaps
from wards import learned, patients


@pytest.mark.parametrize("kind", ["paper", "weighted", "flexible", "points"])
def test_the_reasons_are_the_strongest_evidence_and_say_which_way(kind):
    answers = rb.predict(
        learned(kind), patients(1, 40, gaps=0.2), deciding=rb.DecisionOptions(reasons=2, positive="ill", gap_bias=1)
    )
    frame = rb.to_frame(answers)
    for at in range(40):
        why = answers.explain(at)
        middles = {
            item.title: (item.lower + item.upper) / 2 * (1 if why.leading == "ill" else -1) for item in why.evidence
        }
        title = max(middles, key=lambda title: abs(middles[title]))
        second = sorted(map(abs, middles.values()))[-2]
        if abs(middles[title]) > second + 0.05:
            assert frame["reason_1"][at].startswith(title.split(" × ")[0])
            assert frame["reason_1"][at].endswith(f"{'raises' if middles[title] > 0 else 'lowers'} the chance of ill")
    assert (frame["reason_1"] != frame["reason_2"]).all()


def test_a_reason_names_the_range_that_the_value_lies_in(roc, tmp_path):
    study().drop(columns=["clinic", "score", "weight"]).to_csv(tmp_path / "study.csv", index=False)
    flags = "--class", "died", "--classifier", "flexible", "--reasons", 5, "--predictions", tmp_path / "out.csv"
    roc("validate", tmp_path / "study.csv", *flags)
    frame = pd.read_csv(tmp_path / "out.csv")
    ends = frame["reason_1"].str.extract(r"^marker over (\S+), up to (\S+)").astype(float).dropna()
    assert len(ends) > 100
    assert np.mean(frame.marker[ends.index].between(ends[0] - 0.01, ends[1] + 0.01)) == 1
    assert frame["reason_5"].isna().all()  # there are four predictors


def test_the_report_opens_with_half_a_page_for_a_client(roc, tmp_path):
    with_gaps(study(2000)).drop(columns=["clinic", "score", "weight"]).to_csv(tmp_path / "study.csv", index=False)
    roc(
        "validate",
        tmp_path / "study.csv",
        "--class",
        "died",
        "--classifier",
        "flexible",
        "--report",
        tmp_path / "report.txt",
    )
    opening = " ".join((tmp_path / "report.txt").read_text("utf-8").split("Methods")[0].split())
    parts = "What was predicted", "The top 10% hold", 'rises with "age"', '"treated" is no, and lowest', "Caveats"
    assert [part for part in parts if part not in opening] == []
    assert len(opening.split()) < 260
