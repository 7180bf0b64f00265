"""Writes the synthetic example data. No real person or part is in it.

python resources/make_examples.py [FOLDER]
"""

import csv
import sys
from pathlib import Path
from typing import Any

import numpy as np

Columns = dict[str, Any]


def _hide(random: np.random.RandomState, values: Any, chance: Any) -> Any:
    return np.where(random.random_sample(len(values)) < chance, "", values.astype(str))


def patients(random: np.random.RandomState, size: int) -> Columns:
    """Smokers decline to say so, and high glucose goes unrecorded: the gaps depend on the hidden values."""
    ill = random.random_sample(size) < 0.4
    smoker = random.random_sample(size) < np.where(ill, 0.6, 0.25)
    glucose = random.normal(np.where(ill, 6.8, 5.4), 0.9)
    pain = np.where(ill, random.choice(3, size, p=[0.25, 0.35, 0.4]), random.choice(3, size, p=[0.6, 0.3, 0.1]))
    return {
        "patient id": np.arange(1, size + 1),
        "age": random.normal(np.where(ill, 61, 52), 11).clip(25, 90).round().astype(int),
        "sex": np.where(random.random_sample(size) < np.where(ill, 0.6, 0.45), "male", "female"),
        "smoker": _hide(random, np.where(smoker, "yes", "no"), np.where(smoker, 0.3, 0.03)),
        "blood pressure": random.normal(np.where(ill, 143, 127), 15).round().astype(int),
        "glucose": _hide(random, glucose.round(1), np.where(glucose > 7, 0.15, 0.01)),
        "chest pain": _hide(random, np.array(["absent", "mild", "severe"])[pain], np.where(pain == 0, 0.06, 0.01)),
        "diagnosis": np.where(ill, "ill", "healthy"),
    }


def parts(random: np.random.RandomState, size: int) -> Columns:
    """Good parts have measurements that go together, and faulty ones do not. Gaps fall at random."""
    faulty = random.random_sample(size) < 0.15
    common = random.normal(size=size)
    columns: Columns = {"part id": np.arange(1, size + 1)}
    for name, mean, spread in (("length", 120, 0.8), ("width", 45, 0.4), ("mass", 310, 6), ("hardness", 58, 1.5)):
        error = np.where(faulty, 2.2, 0.5) * random.normal(size=size)
        columns[name] = _hide(random, (mean + spread * (0.85 * common + error)).round(2), 0.12)
    columns["machine"] = _hide(random, random.choice(["A", "B", "C"], size), 0.05)
    return columns | {"status": np.where(faulty, "faulty", "good")}


def _either(random: np.random.RandomState, chance: Any, size: int, yes: Any, no: Any) -> Any:
    return np.where(random.random_sample(size) < chance, yes, no)


def clinic(random: np.random.RandomState, size: int) -> Columns:
    """The sicker a patient looks, the likelier a test is ordered. Several people typed it in."""
    event = random.random_sample(size) < 0.24
    looks = event + random.normal(size=size)  # how ill, to the doctor
    troponin = np.exp(random.normal(np.where(event, 3.5, 2.1), 0.85)).round().astype(int)
    untested = np.where(looks > 0.2, 0.01, 0.27)
    enzyme = (troponin**0.7 * np.exp(random.normal(-0.6, 0.25, size))).round(1)  # which says little more
    smoker = _either(random, np.where(event, 0.5, 0.27), size, "yes", "no")
    ecg = np.where(event, random.choice(3, size, p=[0.3, 0.42, 0.28]), random.choice(3, size, p=[0.76, 0.21, 0.03]))
    pain = np.where(event, random.choice(3, size, p=[0.6, 0.2, 0.2]), random.choice(3, size, p=[0.27, 0.45, 0.28]))
    mass = random.normal(np.where(event, 28.5, 27), 4).clip(17, 45).round(1)
    return {
        "record id": [f"C-{1000 + 3 * at + random.randint(3)}" for at in range(size)],
        "admitted": np.datetime64("2025-01-02") + np.sort(random.randint(0, 360, size)),
        "age (years)": random.normal(np.where(event, 66, 56), 12).clip(24, 94).round().astype(int),
        "sex": _either(random, np.where(event, 0.66, 0.48), size, "M", "F"),
        "smoker": _hide(
            random, _either(random, 0.12, size, np.char.title(smoker), smoker), 0.04 + 0.12 * (smoker == "yes")
        ),
        "pain": _hide(random, np.array(["pressing", "stabbing", "burning"])[pain], 0.04),
        "pulse (/min)": _hide(random, random.normal(np.where(event, 88, 78), 14).round().astype(int), 0.03),
        "BMI": _either(random, 0.09, size, "999", _hide(random, mass, 0.18)),
        "ECG": _either(random, 0.05, size, "n/a", np.array(["normal", "T-wave changes", "ST elevation"])[ecg]),
        "troponin (ng/l)": _hide(random, np.where(troponin < 5, "<5", troponin.astype(str)), untested),
        "CK-MB (µg/l)": _hide(random, enzyme, 0.1),
        "cholesterol (mmol/l)": _hide(random, random.normal(np.where(event, 5.8, 5.2), 1).round(1), 0.45),
        "heart attack": _hide(random, np.where(event, "yes", "no"), 0.015),
    }


def survey(random: np.random.RandomState, size: int) -> Columns:
    """As a survey tool exports it, with the questions in a second row. The least content skip the most."""
    content = random.normal(size=size)
    years = random.exponential(6, size).clip(0, 35).round().astype(int)
    left = random.random_sample(size) < 1 / (1 + np.exp(0.5 + 3 * content + 0.08 * years))
    steps = np.array(["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"])

    def opinion(weight: float, skipped: float) -> Any:
        step = (2.3 + weight * content + random.normal(0, 0.75, size)).round().clip(0, 4).astype(int)
        return _hide(random, steps[step], np.where(step < 2, 2.5 * skipped, skipped / 2))

    pay = (3 + 0.6 * content + random.normal(0, 0.9, size)).round().clip(1, 5).astype(int)
    perks = np.array(["Canteen", "Gym", "Remote work", "Training"])
    used = random.random_sample((size, 4)) < 0.4 + np.outer(np.tanh(content), [0, 0, 0.2, 0.3])
    questions = {
        ("ResponseId", "Response ID"): [f"R_{random.randint(16**6):06x}" for _ in range(size)],
        ("Q1", "In which department do you work?"): random.choice(["Care", "IT", "Office", "Sales"], size),
        ("Q2", "How many years have you worked here?"): _hide(random, years, 0.06),
        ("Q3_1", "My manager listens to me"): opinion(1.0, 0.06),
        ("Q3_2", "My workload is reasonable"): opinion(0.6, 0.05),
        ("Q3_3", "I can see a future here"): opinion(1.3, 0.04),
        ("Q4", "How fair is your pay, from 1 to 5?"): _either(random, np.where(pay < 3, 0.25, 0.06), size, 99, pay),
        ("Q5", "Which of these do you use?"): [",".join(perks[each]) or "None of these" for each in used],
        ("left", "Left within a year"): np.where(left, "Yes", "No"),
    }
    return {name: [question, *answers] for (name, question), answers in questions.items()}


def pump(random: np.random.RandomState, size: int) -> Columns:
    """A reading every three hours. From 20 April a bearing wears, and shakes and warms the pump at any load."""
    times = np.datetime64("2026-03-01T00:00") + np.arange(size) * np.timedelta64(3, "h")
    wear = np.maximum((times - np.datetime64("2026-04-20")) / np.timedelta64(14, "D"), 0)
    load = np.sin(np.arange(size) * np.pi / 4) + random.normal(0, 0.5, size)
    columns: Columns = {"time": np.char.replace(times.astype(str), "T", " ")}
    for name, mean, by_load, by_wear, noise in (
        ("flow (m³/h)", 62, 8, -1, 1.6),
        ("pressure (bar)", 4.1, -0.35, 0, 0.08),
        ("current (A)", 18, 1.9, 0.7, 0.35),
        ("bearing (°C)", 54, 2.5, 5, 1.0),
        ("vibration (mm/s)", 2.4, 0.25, 1.0, 0.15),
    ):
        values = _hide(random, (mean + by_load * load + by_wear * wear + random.normal(0, noise, size)).round(2), 0.05)
        for start in random.randint(0, size, 3):  # the sensor was out
            values[start : start + random.randint(4, 20)] = "#N/A"
        columns[name] = values
    return columns


def cohort(random: np.random.RandomState, size: int, hazard: float, stages: list[float]) -> Columns:
    """Patients are followed until a relapse, a death from another cause, or their last visit."""
    age, stage = random.normal(61, 11, size).clip(25, 90), random.choice(3, size, p=stages)
    marker, treated = random.lognormal(2.5 + 0.3 * stage, 0.7), random.random_sample(size) < 0.3 + 0.15 * stage
    relapses = hazard * np.exp(0.7 * stage + 0.6 * (np.log(marker) - 2.8) - 0.5 * treated)
    times = [
        random.uniform(6, 130, size),
        random.exponential(1 / relapses),
        random.exponential(600 / np.exp(age / 14 - 4.4)),
    ]
    return {
        "age": age.round().astype(int),
        "sex": _either(random, 0.5, size, "female", "male"),
        "stage": np.array(["I", "II", "III"])[stage],
        "marker": _hide(random, marker.round(1), 0.04),
        "treated": np.where(treated, "yes", "no"),
        "months": np.min(times, axis=0).round(1),
        "status": np.array(["censored", "relapse", "death"])[np.argmin(times, axis=0)],
    }


def _write(columns: Columns, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


def write_examples(folder: Path) -> None:
    # RandomState's stream is frozen, so every numpy writes the same files.
    random = np.random.RandomState(1999)
    for name, make, size in (("patients", patients, 800), ("parts", parts, 400)):
        for ending, cases in (("", size), ("-new", size // 4)):
            _write(make(random, cases), folder / f"synthetic-{name}{ending}.csv")
    for name, make, size in (("clinic", clinic, 700), ("survey", survey, 600), ("pump", pump, 560)):
        _write(make(random, size), folder / f"synthetic-{name}.csv")
    _write(cohort(random, 900, 0.004, [0.45, 0.35, 0.2]), folder / "synthetic-cohort.csv")
    _write(cohort(random, 500, 0.007, [0.4, 0.35, 0.25]), folder / "synthetic-cohort-new.csv")


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "roc_resources" / "examples")
