import gc
import json
import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests share the cores out between their processes
os.environ.update(LANGUAGE="en", LC_MESSAGES="C")  # whatever the system speaks

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def spared_libraries():
    """A search for garbage need not take in all that the tests have imported."""
    for name in ("matplotlib.figure", "scipy.stats", "sklearn.ensemble", "sklearn.linear_model"):
        import_module(name)
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        reason = "the public data sets are not in ../shared/data"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return SHARED


@pytest.fixture(scope="session")
def adult(shared):
    return shared / "adult" / "adult-train.csv", shared / "adult" / "adult-test.csv"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROC_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def in_english():
    yield
    import_module("robust_bayes").set_language("en")


@pytest.fixture
def pseudo(tmp_path, monkeypatch):
    """The code of a made-up language, with every message."""
    from pseudo_language import CODE, install

    install(tmp_path / "locale", monkeypatch)
    return CODE


@pytest.fixture
def write(tmp_path):
    """Writes a file whose lines are parted by ' / ', or bytes as they are."""

    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(
            content if isinstance(content, bytes) else (content.replace(" / ", "\n") + "\n").encode(encoding)
        )
        return path

    return write


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def roc(capsys):
    from roc_cli.main import main

    def roc(*arguments):
        return Outcome(main([str(each) for each in arguments]), *capsys.readouterr())

    return roc


@pytest.fixture
def roc_json(roc):
    def roc_json(*arguments):
        outcome = roc(*arguments, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return roc_json


@pytest.fixture
def refusal(roc):
    """The one message of a command that must be refused."""

    def refusal(*arguments):
        outcome = roc(*arguments)
        assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1), outcome
        return outcome.err

    return refusal


@pytest.fixture
def describe(roc_json):
    """`roc describe`, with the variables by name and the notes as one text."""

    def describe(*arguments):
        found = roc_json("describe", *arguments)
        return found | {
            "variables": {each["name"]: each for each in found["variables"]},
            "notes": "\n".join(found["notes"]),
        }

    return describe
