"""What is given away tells of no participant. These tests try to read outcomes back, and must fail to."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

KINDS = ("paper", "weighted", "flexible", "points")
SIZE = 300


def study(seed=0):
    """Forty patients have a street of their own, and its name is in no other text."""
    dice = np.random.default_rng(seed)
    street = np.concatenate([[f"Lonely{at}" for at in range(40)], dice.choice(["High", "Mill", "Park"], SIZE - 40)])
    frame = pd.DataFrame({"street": street, "dose": dice.normal(50, 10, SIZE).round(4)})
    frame["sex"] = dice.choice(["f", "m"], SIZE)
    log_odds = (frame["dose"] - 50) / 8 + 2.0 * (frame["street"] == "High") - (frame["sex"] == "f")
    return frame.assign(y=np.where(dice.logistic(size=SIZE) < log_odds, "died", "lived"))


@pytest.fixture
def hand_outs(roc, tmp_path):
    """The text of each hand-out."""

    def hand_outs(data, kind, *flags):
        if isinstance(data, pd.DataFrame):
            data.to_csv(tmp_path / "study.csv", index=False)
            data, flags = tmp_path / "study.csv", ("--class", "y", "--positive", "died", *flags)
        names = ["calculator", "report", *(["score-card"] if kind == "points" else [])]
        outputs = [word for name in names for word in (f"--{name}", tmp_path / f"{name}.html")]
        parts = [word for part in ("model", "cases", "details", "repeat") for word in ("--supplement", part)]
        outcome = roc("validate", data, "--classifier", kind, *flags, *outputs, *parts)
        assert outcome.code == 0, outcome.err
        texts = {name: (tmp_path / f"{name}.html").read_text("utf-8") for name in names}
        return {name: re.sub(r'"data:[^"]*"', "", text) for name, text in texts.items()}

    return hand_outs


def tables_in(calculator):
    return json.loads(re.search(r'type="application/json"[^>]*>(.*?)</script>', calculator, re.DOTALL)[1])


@pytest.mark.parametrize("kind", KINDS)
def test_no_rare_value_and_nobodys_number_is_named(kind, hand_outs):
    frame = study()
    for name, text in hand_outs(frame, kind, "--subgroups", "street").items():
        assert "High" in text, name
        assert "Lonely" not in text, name
        assert not set(re.findall(r"\d+\.\d{4}\b", text)) & {f"{dose:.4f}" for dose in frame["dose"] if dose * 100 % 1}


@pytest.mark.parametrize("kind", KINDS)
def test_the_outcomes_of_those_with_a_rare_value_leave_no_trace(kind, hand_outs):
    """Two who differ only in their streets swap outcomes. No reader could tell which of the studies was run."""
    frame = study()
    frame.loc[[0, 1], ["dose", "sex", "y"]] = [[50, "f", "died"], [50, "f", "lived"]]
    swapped = frame.assign(street=frame["street"].replace({"Lonely0": "Lonely1", "Lonely1": "Lonely0"}))
    first, second = (hand_outs(each, kind) for each in (frame, swapped))
    assert tables_in(first["calculator"]) == tables_in(second["calculator"])
    for name in first.keys() - {"calculator"}:
        without_checksums = [re.sub(r"[0-9a-f]{12,}", "", each[name]) for each in (first, second)]
        assert without_checksums[0] == without_checksums[1], name


@pytest.mark.parametrize("kind", KINDS[:3])
def test_the_calculator_holds_one_rounded_log_odds_for_each_cell(kind, hand_outs):
    """Each class's own log-probability, in full, would be the log of a count and a known prior."""
    for effect in tables_in(hand_outs(study(), kind)["calculator"])["effects"]:
        table = np.array(effect["table"])
        assert sorted(table.any(axis=0).tolist()) == [False] * 3 + [True] * 3
        assert (table == table.round(3)).all()


def test_a_curve_tells_participants_hardly_better_than_strangers(hand_outs):
    """A participant alone in a fine cell would leave a kink in the curve, towards their outcome."""
    right = []
    for seed in range(4):
        frame = study(seed)[:120].drop(columns="street")
        found = tables_in(hand_outs(frame, "flexible", "--pairs", 0)["calculator"])
        (dose,) = (each for each in found["effects"] if each["title"] == "dose")
        cuts = found["attributes"][dose["axes"][0]["attribute"]]["cuts"]
        curve = np.array(dose["table"])[:, 4 + found["target"]]
        kinks = np.pad(-np.diff(curve, 2), 1)[np.searchsorted(cuts, frame["dose"])]
        right += list((kinks > 0) == (frame["y"] == "died"))
    assert np.mean(right) < 0.6


def test_a_bin_of_one_case_scores_nothing(hand_outs):
    frame = study().assign(dose=lambda frame: frame["dose"].mask(frame.index == 0, 120))
    (dose,) = (
        each for each in tables_in(hand_outs(frame, "paper")["calculator"])["effects"] if each["title"] == "dose"
    )
    assert 9 in dose["withheld"]
    assert not any(dose["table"][9])


def test_the_titanics_addresses_stay_behind(shared, hand_outs):
    path = shared / "wild" / "titanic3.xls"
    homes = pd.read_excel(path, engine="calamine")["home.dest"].str.strip().value_counts()
    lone = [home for home in homes.index[homes == 1] if not any(home in other for other in homes.index[homes > 1])]
    assert len(lone) > 150
    flags = ("--class", "survived", "--ignore", "boat", "--ignore", "body", "--kind", "home.dest=nominal")
    for text in hand_outs(path, "flexible", *flags).values():
        assert [home for home in lone if home in text] == []


def test_an_outcome_of_three_cases_is_not_handed_out(tmp_path):
    frame = study().assign(y=["died"] * 3 + ["lived"] * (SIZE - 3))
    with pytest.raises(rb.RocError, match="would tell who they are"):
        rb.save_calculator(rb.learn(frame, "y"), tmp_path / "calculator.html")


def test_saving_a_model_says_what_it_reveals(roc, tmp_path):
    study().to_csv(tmp_path / "study.csv", index=False)
    saved = roc("learn", tmp_path / "study.csv", "--class", "y", "-o", tmp_path / "model.roc")
    assert "as you would the data" in saved.err


def borrowers():
    """One has 17 late payments, one has five, one a vast income, and one is alone at a branch."""
    dice = np.random.default_rng(0)
    late = np.append([17, 5], dice.binomial(4, 0.3, 1498))
    frame = pd.DataFrame({"late": late, "grade": np.append(4, dice.integers(1, 4, 1499))})
    frame["income"] = np.append(4_873_210, dice.integers(10_000, 90_000, 1499))
    frame["branch"] = ["Sark", *["Orkney"] * 30, *dice.choice(["Leeds", "York"], 1469)]
    return frame.assign(y=np.where(dice.logistic(size=1500) < late.clip(0, 5) - 2, "died", "lived"))


def test_a_lone_count_or_income_leaves_no_trace_and_a_count_between_has_its_risk(tmp_path):
    classifier = rb.learn(borrowers(), "y", options=rb.ClassifierOptions(classifier="flexible"))
    rb.save(classifier, tmp_path / "model.roc")
    schema = rb.load(tmp_path / "model.roc").schema
    assert (schema.attribute("late").labels, schema.attribute("late").extent) == ((), (0, 8))
    assert schema.attribute("income").extent == schema.summaries["income"].extent
    assert schema.attribute("income").extent[1] < 200_000
    assert min(filter(None, schema.summaries["grade"].counts)) >= 5
    risks = rb.predict(classifier, pd.DataFrame({"late": [1, 4, 6, 7]})).probabilities[:, 0]
    assert risks[0] < risks[1] - 0.3
    assert risks[1:] == pytest.approx(risks[1])


def test_table_1_counts_a_scattered_number_as_it_is(roc, tmp_path):
    frame = borrowers()
    frame.to_csv(tmp_path / "study.csv", index=False)
    said = roc("learn", tmp_path / "study.csv", "--class", "y", "--classifier", "flexible", "--table", "late").out
    assert re.search(rf"\s1 +{(frame['late'] == 1).sum()} \(", said)


def test_a_hidden_subgroups_outcome_does_not_follow_by_subtraction(hand_outs):
    report = re.sub(r"<[^>]*>|\s", "", hand_outs(borrowers(), "flexible", "--subgroups", "branch")["report"])
    told = dict(re.findall(r"branch:(\w+?)\*?(–|\d+of)", report))
    assert told.pop("Orkney") == "–"
    assert told.keys() == {"Leeds", "York"}
    assert "–" not in told.values()


@pytest.mark.parametrize("cases", [3, 30])
def test_a_new_file_is_described_without_its_extremes_and_only_if_it_has_five_cases(cases, roc, tmp_path):
    study(1).to_csv(tmp_path / "study.csv", index=False)
    study(2).assign(dose=lambda own: own["dose"].mask(own.index == SIZE - 1, 7000))[-cases:].to_csv(
        tmp_path / "new.csv", index=False
    )
    roc("learn", tmp_path / "study.csv", "--class", "y", "--test", tmp_path / "new.csv", "--report", tmp_path / "r.txt")
    report = (tmp_path / "r.txt").read_text("utf-8")
    assert ("The training data and this file" in report) == (cases >= 5)
    assert not re.search("7,?000", report)
