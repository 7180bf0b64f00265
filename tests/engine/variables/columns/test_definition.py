import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.tables.numbers import parse_number, parse_number_list
from robust_bayes.variables.cases.cut_points import equal_frequency, equal_width


def table_of(write, **columns):
    return write(pd.DataFrame(columns).to_csv(index=False).encode())


def test_default_markers_are_gaps_and_suspicious_words_are_only_suggested(write, describe):
    gaps, values = ["", " ", "?", "na", "N/A", "NaN", "Null", ".", "#N/A"], ["None", "-", "unknown", "0", "-999"]
    found = describe(table_of(write, v=values + gaps, y=["a", "b"] * 7))
    assert (found["missing_entries"], len(found["variables"]["v"]["states"])) == (9, 5)
    assert all(f'"{code}" may be a missing code' in found["notes"] for code in ("None", "-", "unknown", "-999"))


def test_spellings_join_under_the_commonest_unless_switched_off(write, describe):
    path = table_of(
        write,
        v=["Café", "Café", " café", "Cafe\u0301", "tea"],
        n=["1", "1.0", "2", "2", "1"],
        g=["AA", "Aa", "aa", "AA", "AA"],
    )
    found = describe(path, "--exact", "g")
    assert [each["states"] for each in found["variables"].values()] == [["Café", "tea"], ["1", "2"], ["AA", "Aa", "aa"]]
    assert "read as one category" in found["notes"]


def test_a_column_with_many_words_among_its_numbers_waits_for_the_user(write, describe):
    path = table_of(write, v=[*(n * 1.5 for n in range(32)), *"ABCD" * 2], y=["a", "b"] * 20)
    found = describe(path)
    assert found["variables"]["v"]["kind"] == "ignored"
    assert '"A" (case 33), "B" (case 34)' in found["notes"]
    mended = describe(path, *(word for code in "ABCD" for word in ("--missing", f"v={code}")))["variables"]["v"]
    assert (mended["kind"], mended["missing"]) == ("continuous", 8)


def test_what_is_set_aside(write, describe):
    rows = range(30)
    path = table_of(
        write,
        count=[n + 100 for n in rows],
        PatientID=[n * 7 for n in rows],
        name=[f"person {n}" for n in rows],
        seen=[f"2024-01-{n % 5 + 1:02}" for n in rows],
        paid=[n * 13 for n in rows],
        ward=[f"ward {n % 3}" for n in rows],
    )
    assert [each["kind"] for each in describe(path)["variables"].values()] == [
        *["ignored"] * 4,
        "continuous",
        "nominal",
    ]


def test_an_identifier_or_a_continuous_column_is_no_class_but_the_latter_can_be_binned(write, refusal, roc_json):
    path = table_of(write, name=[f"person {n}" for n in range(40)], v=[n * 1.5 for n in range(40)], a=["x", "z"] * 20)
    assert "identifier" in refusal("learn", path, "--class", "name")
    assert "--bin-class" in refusal("learn", path, "--class", "v")
    assert list(
        roc_json("learn", path, "--class", "v", "--bin-class", "--bins", 2)["training"]["classes"].values()
    ) == [20, 20]


def test_limits_on_states_and_classes(write, refusal):
    path = table_of(
        write,
        many=[f"s{n}" for n in range(10_001)] * 3,
        some=[f"c{n % 1001}" for n in range(30_003)],
        y=list("abc") * 10_001,
    )
    assert "10,000 categories" in refusal("learn", path, "--class", "y", "--kind", "many=nominal")
    assert "limit is 1,000" in refusal("learn", path, "--class", "some")


def test_renamed_states_merge_and_travel_with_missing_codes(write, roc_json, tmp_path):
    path, model = write("sex,v,y / M,1,p / male,9,p / F,2,q / F,2,q"), tmp_path / "m.roc"
    roc_json("learn", path, "--class", "y", "--rename", "sex", "M", "male", "--missing", "v=9", "-o", model)
    answers = rb.predict(rb.load(model), write("sex,v / M,9 / male,", "new.csv"))
    assert answers.lower[0].tolist() == answers.lower[1].tolist()
    assert not answers.matched.flagged().any()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("1'234", 1234),
        ("−3", -3),
        ("$5", 5),
        ("12.3 %", 0.123),
        ("1e3", 1000),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["inf", "1e999", "1,2,3", "10.03.2004", "1_000", "0x10", "-", "²"])
def test_what_is_no_number(text):
    assert parse_number(text) is None


def test_typed_lists_of_numbers():
    assert [parse_number_list(text) for text in ("1,2", "1, 2", "1,5; 2", "")] == [(1, 2), (1, 2), (1.5, 2), ()]


def test_an_ambiguous_comma_is_noted_and_can_be_overridden(write, describe):
    path = write('v,y / "1,234",a / 5,b')
    assert "thousands separator" in describe(path)["notes"]
    assert describe(path, "--decimal", ",")["variables"]["v"]["states"] == ["1.234", "5"]


def test_bins_are_closed_on_the_right_and_open_at_the_ends():
    frame = pd.DataFrame({"v": [0.7, 0.8, 0.9], "y": list("aab")})
    classifier = rb.learn(frame, "y", variables=rb.VariableOptions(ordinal_max=0, bins=2))
    answers = rb.predict(classifier, pd.DataFrame({"v": [-50, 0.8, 0.81, 50]}))
    assert [answers.explain(case).evidence[0].state for case in range(4)] == ["≤ 0.8", "≤ 0.8", "> 0.8", "> 0.8"]
    assert equal_width(5, 5, 10) == ()


def test_equal_frequency_cuts_are_the_quantiles():
    sample = np.random.default_rng(0).normal(size=500).round(1)
    cuts = equal_frequency(*np.unique(sample, return_counts=True), 7)
    assert cuts == pytest.approx(np.quantile(sample, np.arange(1, 7) / 7))


def test_a_missing_code_matches_as_it_is_spelled_in_the_file(write, describe):
    path = write("x;said / 1,5;Don’t  know / 9,999;yes / 2,5;no")
    assert describe(path, "--missing", "9,999", "--missing", "don't know")["missing_entries"] == 2
    assert 'holds the missing code "7"' in describe(path, "--missing", "x=7")["notes"]


@pytest.mark.parametrize("bands", [["<=20", "20-50", ">50"], ["$0 - $24,999", "$25,000 - $99,999", "$100,000+"]])
def test_bands_run_from_the_lowest(bands, write, describe):
    path = write(" / ".join(["size;y", *(f"{band};p" for band in reversed(bands))]))
    assert describe(path, "--separator", ";")["variables"]["size"]["states"] == bands


@pytest.mark.parametrize(
    "bands",
    [
        ["Under $25,000", "$25,000–49,999", "$50,000–99,999", "$100,000 or more", "Prefer not to say"],
        ["17 or younger", "18-24", "25 to 64", "65+"],
        ["Under 65", "65 and over"],
        ["0", "1-2", "3-10", "More than 10"],
        ["Up to 5k", "5-25k", "25k-100k", "100 000 - 200 000"],
        [f"{age}-{age + 4}" for age in range(0, 105, 5)],
    ],
)
def test_bands_are_sorted_by_their_numbers(bands, write, roc_json):
    path = write(" / ".join(["x,y", *(f'"{band}",{y}' for band in sorted(bands) for y in "pqp")]))
    assert roc_json("describe", path)["variables"][0]["states"] == bands
