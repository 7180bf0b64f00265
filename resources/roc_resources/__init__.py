"""The one door to the help pages, the icon and the example data."""

from pathlib import Path
from typing import Literal, NamedTuple

from .licences import licence_list

_FOLDER = Path(__file__).absolute().parent


class Example(NamedTuple):
    """Synthetic data, written by resources/make_examples.py."""

    branch: Literal["classifier", "detector"]
    training: Path
    new_cases: Path


_DATA = _FOLDER / "examples"
EXAMPLES = (
    Example("classifier", _DATA / "synthetic-patients.csv", _DATA / "synthetic-patients-new.csv"),
    Example("detector", _DATA / "synthetic-parts.csv", _DATA / "synthetic-parts-new.csv"),
)


def example_at(path: Path) -> Example | None:
    return next((example for example in EXAMPLES if example.training == path), None)


def format_samples() -> list[Path]:
    """One small table in every format that RoC reads, written by resources/make_samples.py."""
    return sorted(path for path in (_FOLDER / "samples").iterdir() if path.suffix != ".names")


def icon_path() -> Path:
    return _FOLDER / "icons" / "roc.svg"


def help_text(topic: str) -> str:
    return (_FOLDER / "help" / f"{topic}.md").read_text(encoding="utf-8")


def licences_text() -> str:
    built = _FOLDER / "THIRD-PARTY-LICENCES.txt"  # the packaged application has the full texts
    return built.read_text(encoding="utf-8") if built.exists() else licence_list()
