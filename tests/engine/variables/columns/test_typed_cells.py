"""Cells as people and laboratory systems type them, and the remedies that a saved model carries to other files."""

import shlex

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb

N = 60
RANDOM = np.random.default_rng(0)
SIZE = RANDOM.normal(70, 12, N).round(1)
Y = np.where(SIZE + RANDOM.normal(0, 3, N) > 70, "big", "small")


@pytest.fixture
def table(tmp_path):
    def table(name="data.csv", sep=",", **columns):
        pd.DataFrame(columns).to_csv(tmp_path / name, index=False, sep=sep)
        return tmp_path / name

    return table


@pytest.fixture
def offered(roc):
    """The flags that the warnings on a file offer."""

    def offered(*arguments):
        warnings = [line for line in roc("describe", *arguments).err.splitlines() if line.startswith("Warning")]
        return [word for line in warnings for word in shlex.split(line.partition("(To change this: ")[2][:-1])]

    return offered


@pytest.fixture
def answers(roc_json, tmp_path):
    """Learns and saves with these flags, and gives the saved model's probabilities for a file."""

    def answers(training, new, *flags):
        roc_json("learn", training, "--class", "y", *flags, "-o", tmp_path / "model.roc")
        return rb.predict(rb.load(tmp_path / "model.roc"), new).probabilities

    return answers


@pytest.mark.parametrize(
    ("forms", "unit"),
    [
        (["{} kg", "{}kg", "{}", "{} KG"], "kg"),
        (["{} µmol/l"], "µmol/l"),
        (["{} Jahre", "{}"], "Jahre"),
        (["{} °C"], "°C"),
    ],
)
@pytest.mark.parametrize("mark", ".,")
def test_numbers_with_a_unit_are_their_twins(forms, unit, mark, table, describe, answers):
    cells = [forms[at % len(forms)].format(str(size).replace(".", mark)) for at, size in enumerate(SIZE)]
    typed, twin = table("typed.csv", ";", x=cells, y=Y), table(x=SIZE, y=Y)
    assert (describe(typed)["variables"]["x"]["unit"], describe(typed)["warnings"]) == (unit, [])
    expected = answers(twin, twin)
    assert all(np.array_equal(answers(*pair), expected) for pair in ((typed, typed), (typed, twin), (twin, typed)))


def test_a_second_unit_is_named_and_never_read_as_the_first(table, describe, roc_json):
    path = table(x=[f"{size} {'lb' if at in (3, 9) else 'kg'}" for at, size in enumerate(SIZE)], y=Y)
    found = describe(path)
    assert (found["variables"]["x"]["missing"], f'"{SIZE[3]} lb" (case 4)' in found["warnings"][0]) == (2, True)
    asked = [roc_json("learn", path, "--class", "y", "--case", f"x={each}") for each in ("150 lb", "68.04", "150 cm")]
    pounds, kilograms, length = (each["explanations"][0]["evidence"][0]["state"] for each in asked)
    assert (pounds, length) == (kilograms, None)


def test_a_value_beyond_a_limit_lies_on_its_side_of_it(table):
    cells = ["<60" if size < 60 else "> 80" if size > 80 else size for size in SIZE]
    cuts = rb.VariableOptions(columns={"x": rb.ColumnOptions(cut_points=(59.99999, 80))})
    model = rb.learn(table(x=cells, y=Y), "y", variables=cuts)
    assert model.counts.attributes[0].sum(axis=1).tolist() == [
        sum(SIZE < 60),
        sum(abs(SIZE - 70) <= 10),
        sum(SIZE > 80),
        0,
    ]
    found = rb.predict(model, table(x=["<60", "60", "≤80", ">80"]))
    assert [found.explain(at).evidence[0].state for at in range(4)] == ["≤ 60", "(60, 80]", "(60, 80]", "> 80"]


@pytest.mark.parametrize("slip", ["7O.5", "7O", "7l", "n.d.", "inf", "70..5"])
def test_an_unreadable_number_is_a_gap_with_a_warning(slip, table, describe, answers):
    typed, twin = (table(name, x=[cell, *SIZE[1:]], y=Y) for name, cell in (("typed.csv", slip), ("twin.csv", "")))
    assert f'"{slip}" (case 1)' in describe(typed)["warnings"][0]
    assert np.array_equal(answers(typed, typed), answers(twin, twin))


@pytest.mark.parametrize(
    ("cells", "kind", "states"),
    [
        ([*"123" * 13, "2x"], "ordinal", 3),
        (["1", "2", "3", ">3"] * 10, "nominal", 4),
        (["<=50K", ">50K"] * 20, "nominal", 2),
        (["1st", "2nd", "3rd", "4th"] * 10, "nominal", 4),
        (["10 mg", "10mg", "10", "20 mg"] * 10, "ordinal", 2),
        ([f"{row}{seat}" for row in range(12) for seat in "AB"] * 3, "nominal", 24),
        (["0389", "389", "4280"] * 10, "nominal", 3),
        (["07", "08", "12"] * 10, "ordinal", 3),
        (["07", *map(str, range(40))] * 2, "continuous", 0),
    ],
)
def test_what_is_a_number_and_what_a_state(cells, kind, states, table, describe):
    found = describe(table(x=cells, y=["p"] * len(cells)), "--header")["variables"]["x"]
    assert (found["kind"], len(found["states"])) == (kind, states)


def test_codes_keep_their_leading_zeros_in_a_file_that_has_one_spelling_only(table, answers):
    found = answers(table(x=["0389", "389"] * 10, y=["p", "q"] * 10), table("new.csv", x=["0389"], other=["a"]))
    assert found[0, 0] > 0.8


@pytest.mark.parametrize(
    ("yes", "no", "later"), [("yes y 1 TRUE", "no N 0", "ja"), ("Oui o.k.", "Non", None), ("m Male", "F", "man")]
)
def test_synonyms_are_offered_as_one_state(yes, no, later, table, offered, answers):
    cells = [RANDOM.choice((yes if y == "big" else no).split()) for y in Y]
    flags = offered(path := table(x=cells, y=Y))
    assert flags == (["--merge-synonyms", "x"] if later else [])
    if later:
        assert answers(path, table("new.csv", x=[later], other=["a"]), *flags)[0, 0] > 0.9


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 2, 3, 4, 8, 9], [8, 9]),
        ([1, 2, 7], [7]),
        ([0, 1, 2, 97, 98], [97, 98]),
        ([0, 1, 2, 3, 4, 5, 8], []),
        (range(1, 10), []),
    ],
)
def test_refusal_codes_are_offered_as_gaps(values, codes, table, offered):
    path = table(x=list(values) * 8, y=["p", "q"] * 4 * len(values))
    assert offered(path)[1::2] == [f"x={code}" for code in codes]


def test_tick_boxes_are_mended_all_at_once(table, offered, answers, roc_json):
    path = table(a=np.where(Y == "big", "✓", ""), b=np.where(SIZE > 80, "1", ""), c=np.where(SIZE > 80, "x", "?"), y=Y)
    flags = offered(path)
    assert flags == ["--blank-means-no", "a", "--blank-means-no", "b"]
    assert (answers(path, path, *flags).argmax(axis=1) == (Y == "small")).all()
    typed = roc_json("learn", path, "--class", "y", *flags, "--case", "b=no")["explanations"][0]["evidence"]
    assert [each["state"] for each in typed[:2]] == [None, "no"]  # what is not typed is unknown, not blank


@pytest.mark.parametrize("mark", [";", ", ", "|"])
def test_a_list_of_options_becomes_a_column_for_each(mark, table, offered, answers):
    ticks = RANDOM.random((N, 4)) < 0.4
    ticks[:, 0], ticks[:, 3] = Y == "big", ticks[:, 3] | ~ticks[:, 1]
    names = np.array(["cough", "fever", "rash", "sore throat"])
    path = table(x=[mark.join(RANDOM.permutation(names[row])) for row in ticks], y=Y)
    twin = table(
        "twin.csv", **{f"x: {name}": np.where(own, "yes", "no") for name, own in zip(names, ticks.T, strict=True)}, y=Y
    )
    flags = offered(path)
    assert flags == ["--split", f"x={mark.strip()}"]
    assert np.allclose(answers(path, path, *flags), answers(twin, twin))
    assert np.allclose(answers(path, twin, *flags), answers(twin, twin))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d.%m.%Y", "%d %b %Y"])
def test_two_dates_become_the_years_between_them(form, table, offered, answers):
    seen = pd.Timestamp("2026-01-02") + pd.to_timedelta(np.arange(N) * 5, "D")
    days = (SIZE * 365.25).round()
    born = seen - pd.to_timedelta(days, "D")
    path, twin = (
        table(seen=seen.strftime(form), born=born.strftime(form), y=Y),
        table("twin.csv", x=(days / 365.25).round(3), y=Y),
    )
    flags, expected = offered(path), answers(twin, twin)
    assert flags == ["--years-until", "born=seen"]
    assert np.allclose(answers(path, path, *flags), expected)
    assert np.allclose(answers(path, pd.read_csv(path).head(1), *flags), expected[:1])


@pytest.mark.parametrize(("born", "said"), [("01/02/1980", "either way round"), ("01/02/80", "either way round")])
def test_a_date_that_could_be_two_is_refused(born, said, table, refusal):
    assert said in refusal("describe", table(born=[born] * 3, y=list("pqp")), "--years-until", "born=2026-01-01")


def test_a_rising_number_is_offered_to_be_set_aside(table, offered):
    assert offered(table(Akte=np.cumsum(RANDOM.integers(1, 9, N)), y=np.sort(Y))) == ["--ignore", "Akte"]


@pytest.mark.parametrize("form", ["redcap_repeat_instrument", "Formular"])
def test_a_repeating_forms_rows_are_left_out_here_and_in_new_files(form, table, offered, answers, roc):
    main = pd.DataFrame({"record": range(N), form: None, "nr": None, "x": SIZE, "pulse": None, "y": Y})
    extra = pd.DataFrame({"record": np.arange(N).repeat(2), form: "vitals", "nr": [1, 2] * N, "pulse": 70})
    path = table(**pd.concat([main, extra], ignore_index=True).sort_values("record", kind="stable"))
    twin = table("twin.csv", x=SIZE, y=Y)
    assert '"vitals"' in roc("describe", path).err
    assert np.array_equal(answers(path, path, *offered(path)), answers(twin, twin))


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Strongly agree|Don't know",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll zu",
        "Pas du tout d'accord|Pas d'accord|D'accord|Tout à fait d'accord",
        "Muy insatisfecho|Insatisfecho|Satisfecho|Muy satisfecho",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "amber|blue|green",
    ],
)
def test_a_scale_of_answers_has_its_natural_order(scale, table, describe):
    states = scale.split("|")
    path = table(x=RANDOM.permutation(states * 8), y=["p", "q"] * 4 * len(states))
    assert describe(path)["variables"]["x"]["states"] == states
    assert describe(path, "--order", f"x={states[2]}")["variables"]["x"]["states"] == [
        states[2],
        *states[:2],
        *states[3:],
    ]


def test_a_new_name_label_and_unit_reach_the_report_and_its_command(table, roc, roc_json, answers, tmp_path):
    path = table(v1=SIZE, v2=Y)
    flags = shlex.split(
        "--column-name v1=weight --column-name v2=y --label 'weight=Body weight' --unit v1=kg --column-bins weight=3"
    )
    assert answers(path, path, *flags).shape == (N, 2)
    assert roc_json("predict", tmp_path / "model.roc", "--case", "weight=90")["explanations"][0]["predicted"] == "big"
    found = roc_json("validate", path, "--class", "y", *flags, "--log", tmp_path / "log.txt")
    log = (tmp_path / "log.txt").read_text("utf-8")
    assert (found["training"]["attributes"], log.count("Body weight (kg)") >= 3) == (["weight"], True)
    assert roc_json(*shlex.split(log.splitlines()[-1].replace("\\", "/"))[1:])["confusion"] == found["confusion"]


def test_names_may_be_swapped_but_not_shared(table, answers, refusal):
    path = table(a=SIZE, b=RANDOM.integers(0, 3, N), y=Y)
    assert np.array_equal(answers(path, path, "--column-name", "a=b", "--column-name", "b=a"), answers(path, path))
    assert "both be called" in refusal("describe", path, "--column-name", "a=B")


def test_an_update_applies_the_remedies_too(table):
    path = table(x=np.where(Y == "big", "a;b", "b"), y=Y)
    model = rb.learn(path, "y", variables=rb.VariableOptions(columns={"x": rb.ColumnOptions(split=";")}))
    assert np.array_equal(rb.update(model, path).counts.attributes[0], 2 * model.counts.attributes[0])
