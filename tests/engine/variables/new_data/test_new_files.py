"""A model meets a new file: it is checked against the training data, and mended."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import robust_bayes as rb
from robust_bayes.choices import Choices, Mending
from robust_bayes.readers.reading import read_table
from robust_bayes.session import Session
from robust_bayes.variables import match_new_file

WEIGHTED = ("--class", "ill", "--classifier", "weighted")
RELEASED = Path(__file__).parents[3] / "compatibility"


def patients(size, seed):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": dice.normal(55, 12, size).round(), "pressure": dice.normal(130, 15, size).round()})
    frame["temperature"], frame["smoker"] = dice.normal(37.2, 0.6, size).round(1), dice.integers(0, 2, size)
    frame["mm"] = dice.integers(5, 70, size)
    frame["size"] = np.select([frame.mm <= 20, frame.mm <= 50], ["<=20", "20-50"], ">50")
    odds = (frame.pressure - 130) / 10 + 2 * frame.smoker + frame.mm / 20 - 3
    return frame.assign(ill=np.where(dice.logistic(size=size) < odds, "yes", "no"))


@pytest.fixture
def files(tmp_path):
    """Writes the training file, a new one as a function changes it, and that one's clean twin."""

    def files(change):
        new = patients(150, 1)
        frames = patients(500, 0).drop(columns="mm"), change(new).drop(columns="mm"), new.drop(columns="mm")
        for frame, name in zip(frames, ("train", "new", "twin"), strict=True):
            frame.to_csv(tmp_path / f"{name}.csv", index=False)
        return [tmp_path / f"{name}.csv" for name in ("train", "new", "twin")]

    return files


FAULTS = {
    "kPa": lambda frame: frame.assign(pressure=frame.pressure / 7.5),
    "°F": lambda frame: frame.assign(temperature=(frame.temperature * 1.8 + 32).round(2)),
    "per cent sign": lambda frame: frame.assign(age=[f"{age:g}%" for age in frame.age]),
    "codes moved": lambda frame: frame.assign(smoker=frame.smoker + 1),
    "words for codes": lambda frame: frame.assign(smoker=frame.smoker.map({0: "N", 1: "Y"})),
    "numbers for bands": lambda frame: frame.assign(size=frame.mm),
    "outcome's labels": lambda frame: frame.assign(ill=(frame.ill == "yes").astype(int)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_one_warning_whose_flags_give_the_twins_result(fault, files, roc, roc_json):
    training, new, twin = files(FAULTS[fault])
    clean = roc_json("learn", training, *WEIGHTED, "--test", twin)
    warning = roc("learn", training, *WEIGHTED, "--test", new).err.splitlines()[0]
    flags = shlex.split(warning.partition("(To change this: ")[2][:-1])
    mended = roc_json("learn", training, *WEIGHTED, "--test", new, *flags)
    assert (clean["warnings"], mended["warnings"]) == ([], [])
    assert mended["log_loss"] == pytest.approx(clean["log_loss"])


def test_shifted_attributes_and_gaps_are_named_first(files, roc_json):
    def change(frame):
        narrow = (37.2 + (frame.temperature - 37.2) / 4).round(1)
        return frame.assign(age=frame.age + 18, temperature=narrow, size=frame["size"].where(frame.index % 2 == 0))

    training, new, _ = files(change)
    found = roc_json("learn", training, *WEIGHTED, "--test", new)
    differences = {each["name"]: each["difference"] for each in found["shift"][:3]}
    assert differences == {"age": "higher", "temperature": "narrower", "size": "gaps"}
    assert all(f'"{name}"' in found["warnings"][0] for name in differences)
    age = next(each for each in found["shift"] if each["name"] == "age")
    assert age["file"]["quartiles"] == pytest.approx(pd.read_csv(new).age.quantile([0.25, 0.5, 0.75]).tolist())


def test_detectors_and_updates_are_checked_and_mended_too(files, roc_json, refusal, tmp_path):
    training, new, twin = files(FAULTS["kPa"])
    model, convert = tmp_path / "model.roc", ("--convert", "pressure = pressure * 7.5")
    roc_json("one-class", "learn", training, "--ignore", "ill", "-o", model)
    assert "from kPa to mmHg" in roc_json("predict", model, new)["warnings"][0]
    assert roc_json("predict", model, new, *convert)["accepted"] == roc_json("predict", model, twin)["accepted"]
    roc_json("learn", training, *WEIGHTED, "-o", model)
    assert "from kPa to mmHg" in refusal("update", model, new, "-o", tmp_path / "more.roc")
    assert roc_json("update", model, new, *convert, "-o", tmp_path / "more.roc")["warnings"] == []
    assert rb.load(tmp_path / "more.roc").schema.attribute("pressure").extent[0] > 60


@pytest.mark.parametrize("model", ["v2-weighted", "v2-neighbours"])
def test_an_older_model_checks_what_its_contents_allow(model):
    loaded, frame = rb.load(RELEASED / f"{model}.roc"), pd.read_csv(RELEASED / "training.csv")
    name = next(each.name for each in loaded.schema.attributes if each.is_continuous)
    found = rb.shift(rb.predict(loaded, frame.assign(**{name: pd.to_numeric(frame[name], "coerce") * 100})))
    assert (found[0]["name"], found[0]["difference"]) == (name, "unit")


def test_codes_that_the_training_file_declared_are_read_as_their_labels(tmp_path):
    frame, labels = patients(300, 0)[["pressure", "smoker", "ill"]], {0: "never", 1: "daily"}
    pyreadstat.write_sav(frame, tmp_path / "data.sav", variable_value_labels={"smoker": labels})
    rb.save(rb.learn(tmp_path / "data.sav", "ill"), tmp_path / "model.roc")
    coded, worded = (
        rb.predict(rb.load(tmp_path / "model.roc"), each) for each in (frame, frame.replace({"smoker": labels}))
    )
    assert coded.lower == pytest.approx(worded.lower)
    assert [note.warning for note in coded.notes if "as the training file declared" in note.text] == [False]


def test_recodings_swap_and_missing_codes_hold_before_a_conversion():
    frame = patients(300, 0).drop(columns="mm")
    model = rb.learn(frame, "ill", variables=rb.VariableOptions(missing="-9"))
    new = frame.assign(smoker=1 - frame.smoker, pressure=np.where(frame.index < 9, -9, frame.pressure / 2))
    mended = rb.predict(model, new, recode={"smoker": {0: 1, 1: 0}}, convert={"pressure": "2 * pressure"})
    assert mended.lower == pytest.approx(
        rb.predict(model, frame.assign(pressure=frame.pressure.where(frame.index > 8))).lower
    )


@pytest.mark.parametrize("fault", FAULTS)
def test_steps_are_kept_for_the_next_file_but_spare_one_that_needs_none(fault, files, roc, roc_json, tmp_path):
    training, new, twin = files(FAULTS[fault])
    model, site = tmp_path / "model.roc", tmp_path / "site.roc"
    roc_json("learn", training, *WEIGHTED, "-o", model)
    flags = shlex.split(roc("predict", model, new).err.splitlines()[0].partition("(To change this: ")[2][:-1])
    roc_json("recalibrate", model, new, *flags, "-o", site)
    raw, clean = roc_json("predict", site, new), roc_json("predict", site, twin)
    assert [raw["observed_over_expected"], clean["observed_over_expected"]] == pytest.approx([1, 1])
    assert [any("As for new.csv" in text for text in each["notes"]) for each in (raw, clean)] == [True, False]
    assert roc_json("predict", site, new, "--ignore-saved-steps")["warnings"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--convert", "nope = age"), 'Cannot convert "nope"'),
        (("--convert", "age = age *"), "age = age *:"),
        (("--recode", "nope", "1", "2"), 'no column "nope"'),
    ],
)
def test_a_mending_that_cannot_be_is_refused(flags, message, files, refusal):
    training, _, twin = files(FAULTS["kPa"])
    assert message in refusal("learn", training, *WEIGHTED, "--test", twin, *flags)


SETS = {
    **dict.fromkeys(["arff/vote.arff", "arff/soybean.arff", "arff/hypothyroid.arff", "arff/credit-g.arff"], "last"),
    **dict.fromkeys(["arff/diabetes.arff", "arff/primary.tumor.arff", "uci/crx.data"], "last"),
    "uci/hepatitis.data": 1,
    "wild/titanic_train.csv": "Survived",
}


def test_random_splits_seldom_get_a_warning_of_shift(shared):
    dice, warned = np.random.default_rng(0), []
    for name, column in SETS.items():
        table = read_table(shared / name)
        for share in (0.02, 0.1, 0.3, 0.5) * 2:
            test, rest = np.split(dice.permutation(len(table)), [max(int(share * len(table)), 3)])
            session = Session(Choices(class_name=table.column(column).name), table=table.take(rest)).ready()
            notes = match_new_file(session.training.schema, table.take(test), Mending()).notes
            warned.append(any(note.kind in ("shift", "unit", "codes") for note in notes))
    assert np.mean(warned) < 0.05
