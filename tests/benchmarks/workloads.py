"""Writes one benchmark file: workloads.py DATA_FOLDER PATH. The path's name says what it holds."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def adult(data, path, part):
    header, body = (
        (data / "adult" / f"adult-{'test' if part == 'test' else 'train'}.csv").read_text("utf-8").split("\n", 1)
    )
    if path.suffix == ".arff":
        frame = pd.read_csv(data / "adult" / "adult-train.csv", na_values="?")
        kinds = {
            name: "numeric" if c.dtype.kind == "i" else "{" + ",".join(sorted(c.dropna().unique())) + "}"
            for name, c in frame.items()
        }
        header = "\n".join(["@relation adult", *(f"@attribute {name} {kind}" for name, kind in kinds.items()), "@data"])
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines([body] * (1 if part == "test" else int(part[1:])))


def synthetic(path, cases, attributes, classes, digits, gaps=0):
    random = np.random.default_rng(0)
    label = random.integers(0, classes, cases)
    values = random.normal(size=(cases, attributes)) + random.normal(size=(classes, attributes))[label] / 2
    frame = (
        pd.DataFrame(values)
        .mask(random.random(values.shape) < gaps)
        .add_prefix("x")
        .assign(y=[f"c{each}" for each in label])
    )
    frame.to_csv(path, index=False, float_format=f"%.{digits}f")


def with_gaps(data, path, share):
    """A million of Adult's complete test cases, less this share of their values."""
    frame = pd.read_csv(data / "adult" / "adult-test.csv", dtype=str, na_values="?").dropna().iloc[:, :-1]
    frame = frame.sample(10**6, replace=True, random_state=0)
    frame.mask(np.random.default_rng(0).random(frame.shape) < share).to_csv(path, index=False)


def main(data, path):
    kind, size = path.stem.split("-")
    if kind == "adult":
        adult(data, path, size)
    elif kind == "gaps":
        with_gaps(data, path, int(size) / 100)
    elif kind == "study":
        synthetic(path, int(size), 20, 2, 2, gaps=0.2)
    elif kind == "pending":
        synthetic(path, 3000, 20, int(size), 2, gaps=0.1)
    else:
        shapes = {
            "decimals": (int(size), 20, 2, 9),
            "attributes": (2000, int(size), 2, 1),
            "classes": (50_000, 20, int(size), 1),
        }
        synthetic(path, *shapes[kind])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
