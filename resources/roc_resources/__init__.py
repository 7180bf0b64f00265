"""Access to the help pages, the icon and the example data."""

from pathlib import Path
from typing import Any, NamedTuple

from robust_bayes.messages import Later, language

from .licences import licence_list

_FOLDER = Path(__file__).absolute().parent


class Example(NamedTuple):
    """A synthetic data set from resources/make_examples.py, with the wizard's initial `choices`."""

    title: Later
    lesson: Later
    path: Path
    choices: dict[str, Any]


class TidyPair(NamedTuple):
    """Plain synthetic files, for the manual's commands and the self-test."""

    training: Path
    new_cases: Path


_DATA = _FOLDER / "examples"
EXAMPLES = (
    Example(
        Later("A chest-pain clinic"),
        Later(
            "Tests were ordered for the sicker patients, so the gaps are not chance. Under One case, see which test "
            "to do next."
        ),
        _DATA / "synthetic-clinic.csv",
        {"class_name": "heart attack"},
    ),
    Example(
        Later("A staff survey"),
        Later(
            "The unhappy skipped questions, and 99 means refused. Fix the warnings, then see under More, Gaps, how "
            "much bias the answers withstand."
        ),
        _DATA / "synthetic-survey.csv",
        {"class_name": "left"},
    ),
    Example(
        Later("A pump's sensors"),
        Later(
            "Learn from a good month, outages and all. Step 6 shows when a bearing began to wear; click a point there."
        ),
        _DATA / "synthetic-pump.csv",
        {"branch": "detector", "time": "time", "reference_until": "2026-03-31"},
    ),
)
PATIENTS = TidyPair(_DATA / "synthetic-patients.csv", _DATA / "synthetic-patients-new.csv")
COHORT = TidyPair(_DATA / "synthetic-cohort.csv", _DATA / "synthetic-cohort-new.csv")
PARTS = TidyPair(_DATA / "synthetic-parts.csv", _DATA / "synthetic-parts-new.csv")


def example_at(path: Path) -> Example | None:
    return next((example for example in EXAMPLES if example.path == path), None)


def format_samples() -> list[Path]:
    """One small table in every format that RoC reads, written by resources/make_samples.py."""
    return sorted(path for path in (_FOLDER / "samples").iterdir() if path.suffix != ".names")


def icon_path() -> Path:
    return _FOLDER / "icons" / "roc.svg"


def help_text(topic: str) -> str:
    return (_FOLDER / "help" / language() / f"{topic}.md").read_text(encoding="utf-8")


def licences_text() -> str:
    built = _FOLDER / "THIRD-PARTY-LICENCES.txt"  # the packaged application has the full texts
    return built.read_text(encoding="utf-8") if built.exists() else licence_list()
