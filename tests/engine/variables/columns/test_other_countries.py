"""Files from other countries and programs give the results of their plain twins, or a warning that leads to them."""

import shlex
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

import robust_bayes as rb

N = 200
DICE = np.random.default_rng(0)
SIZE = DICE.normal(170, 9, N).round()
Y = np.where(SIZE + DICE.normal(0, 8, N) > 170, "tall", "short")
NOISE = DICE.normal(size=N).round(2)
FULL_WIDTH = {ord(character): ord(character) + 0xFEE0 for character in "0123456789."}


@pytest.fixture
def table(tmp_path):
    def table(name="data.csv", **columns):
        pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return table


@pytest.fixture
def warned(roc):
    """The one warning with these words, and the flags that it offers."""

    def warned(words, *arguments):
        (line,) = (line for line in roc(*arguments).err.splitlines() if line.startswith("Warning") and words in line)
        return line, shlex.split(line.partition("(To change this: ")[2][:-1].partition("; or ")[0])

    return warned


@pytest.fixture
def answers(roc_json, tmp_path):
    """What the saved model gives the file that it was learned from."""

    def answers(path, *flags):
        roc_json("learn", path, "--class", "y", *flags, "-o", tmp_path / "model.roc")
        return rb.predict(rb.load(tmp_path / "model.roc"), path).probabilities

    return answers


@pytest.mark.parametrize(
    "typed",
    [
        lambda size: f"{size} H" if size > 178 else f"{size} L" if size < 162 else size,
        lambda size: f"{size}↑" if size > 178 else f"{size}↓" if size < 162 else size,
        lambda size: str(size).translate(FULL_WIDTH),
    ],
)
def test_flags_and_other_digits_leave_the_number(typed, table, answers):
    twin = answers(table(x=SIZE, y=Y))
    assert answers(table(x=list(map(typed, SIZE)), y=Y)) == pytest.approx(twin)


def test_metres_among_centimetres(table, warned, answers):
    twin = answers(table(height=SIZE, y=Y))
    mixed = table(height=np.where(np.arange(N) % 8, SIZE, SIZE / 100), y=Y)
    text, flags = warned("another unit", "describe", mixed)
    assert "25 cells" in text
    assert answers(mixed, *flags) == pytest.approx(twin)


def test_ages_in_months_and_years(table, warned, answers):
    months = np.where(np.arange(N) % 2, (SIZE - 140) * 12, np.arange(N) % 23 + 1).astype(int)
    twin = answers(table(age=months / 12, y=Y))
    typed = table(age=[f"{each} months" if each < 24 else f"{each // 12} years" for each in months], y=Y)
    assert answers(typed, *warned("unit", "describe", typed)[1]) == pytest.approx(twin)


def test_turkish_capitals_are_one_class_and_no_is_not_of_interest(table, roc_json):
    outcome = np.where(Y == "tall", np.tile(["EVET", "Evet"], N // 2), np.tile(["HAYIR", "Hay\u0131r"], N // 2))
    found = roc_json("validate", table(x=SIZE, y=outcome), "--class", "y")
    assert (len(found["classes"]), found["positive"].lower()) == (2, "evet")


def test_lines_that_start_with_a_hash_are_no_cases(write, describe):
    rows = [f"P{at}\t{size}\t{outcome}" for at, (size, outcome) in enumerate(zip(SIZE, Y, strict=True))]
    head = ["#Patient\tHeight\tGroup", "#Its id\tAt entry\tAs seen", "#STRING\tNUMBER\tSTRING", "#1\t1\t1"]
    found = describe(write(" / ".join([*head, "ID\tHEIGHT\tGROUP", *rows]), "clinical.txt"))
    assert (found["cases"], list(found["variables"])) == (N, ["ID", "HEIGHT", "GROUP"])


def test_text_that_starts_like_a_bitmap(write, describe):
    found = describe(write(" / ".join(["BMI;Größe", *(f"{at};groß" for at in range(30))]), encoding="cp1252"))
    assert (found["cases"], list(found["variables"])) == (30, ["BMI", "Größe"])


@pytest.mark.parametrize(
    ("form", "locale"),
    [
        ("M/d/yy", "en"),
        ("dd.MM.yy", "de"),
        ("dd-MMM-y", "es"),
        ("d MMMM y", "fr"),
        ("d. MMM y", "de"),
        ("d MMMM y", "pl"),
    ],
)
def test_dates_as_other_programs_write_them(form, locale, table, roc_json):
    starts = [date(1997, 1, 1) + timedelta(13 * at) for at in range(N)]
    ends = [start + timedelta(int(size * 9) % 1100) for start, size in zip(starts, SIZE, strict=True)]
    flags = ("--class", "y", "--follow-up", "seen", "--since", "start", "--horizon", 500, "--censored", "short")
    risks = []
    for written in (str, lambda day: format_date(day, form, locale)):
        path = table(x=NOISE, start=list(map(written, starts)), seen=list(map(written, ends)), y=Y)
        found = roc_json("learn", path, *flags)
        risks.append(found["follow_up"]["risk"])
    assert risks[0] == risks[1]
    assert any("their century" in note for note in found["notes"]) == form.endswith("yy")


def test_a_placeholder_among_dates_is_offered_as_a_gap(table, warned, describe):
    path = table(died=["9999-99-99" if at % 4 else f"2021-03-{at % 28 + 1:02}" for at in range(N)], x=SIZE, y=Y)
    assert describe(path, *warned("9999-99-99", "describe", path)[1])["variables"]["died"]["missing"] == 150


def test_options_that_hold_commas(table, describe):
    options = ["Gym, at least weekly", "Cycling", "Team sports (football, volleyball)", "Running"]
    ticks = np.random.default_rng(0).random((N, 4)) < 0.45
    path = table(sport=[", ".join(np.array(options)[row]) for row in ticks], y=Y)
    made = [name for name in describe(path, "--split", "sport=,")["variables"] if name not in ("sport", "y")]
    assert sorted(name.partition(": ")[2] for name in made) == sorted(options)


def test_one_answer_in_several_tick_boxes(table, warned, answers):
    band = pd.Series(pd.cut(SIZE + 9 * NOISE, 3, labels=["low", "middle", "high"])).astype(str).mask(NOISE > 1.2)
    twin = answers(table(Income=band, y=Y))
    boxes = table(**{f"Income - {name}": band.where(band == name) for name in ("low", "middle", "high")}, y=Y)
    assert answers(boxes, *warned("Nobody ticked two", "describe", boxes)[1]) == pytest.approx(twin)
    spread = (
        "--blank-means-no",
        "Income - low",
        "--blank-means-no",
        "Income - middle",
        "--blank-means-no",
        "Income - high",
    )
    assert (
        '"Income - low"' in warned("one answer to a question", "learn", boxes, "--class", "Income - high", *spread)[0]
    )


@pytest.mark.parametrize("name", ["tiempo_seguimiento", "Überlebenszeit", "d.time", "hospdead"])
def test_a_leak_under_a_local_or_run_together_name(name, table, warned):
    has_died = Y == "tall"
    leak = has_died & (NOISE > -0.5) if "dead" in name else (np.exp(NOISE) * np.where(has_died, 100, 400)).round()
    path = table(x=NOISE[::-1], **{name: leak.astype(int)}, death=has_died.astype(int))
    assert warned(f'"{name}"', "learn", path, "--class", "death")[1]


def test_one_column_that_does_it_all_draws_a_question(table, warned):
    path = table(x=NOISE[::-1], q7=(NOISE + 3 * (Y == "tall")).round(2), y=Y)
    assert "--ignore" in warned('"q7"', "learn", path, "--class", "y")[1]


@pytest.mark.parametrize("is_resampled", [False, True])
def test_copies_among_coarse_values(is_resampled, roc, table):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame(dice.integers(0, 2, (1500, 11))).add_prefix("v").assign(y=dice.integers(0, 2, 1500))
    frame = frame[:400].sample(1500, replace=True, random_state=0) if is_resampled else frame
    assert ("--copies" in roc("learn", table(**frame), "--class", "y").err) == is_resampled


def test_numbers_formatted_as_dates_in_the_1904_system(shared, tmp_path, roc_json):
    path = shared.parent / "samples" / "risks" / "dates-1904.xlsx"
    roc_json("learn", path, "--class", "last", "--test", path, "--predictions", tmp_path / "out.csv")
    ages = pd.read_csv(tmp_path / "out.csv")["age"]
    assert {43, 47} <= set(ages)
    assert ages.max() < 120
