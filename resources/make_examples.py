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


def write_examples(folder: Path) -> None:
    # RandomState's stream is frozen, so every numpy writes the same files.
    random = np.random.RandomState(1999)
    for name, make, size in (("patients", patients, 800), ("parts", parts, 400)):
        for ending, cases in (("", size), ("-new", size // 4)):
            columns = make(random, cases)
            with (folder / f"synthetic-{name}{ending}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "roc_resources" / "examples")
