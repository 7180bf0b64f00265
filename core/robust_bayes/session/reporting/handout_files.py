"""Writes a classifier's calculator, score card and workbook."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...cautions import be_wary
from ...errors import RocError
from ...evaluation import Usage, performance_of, risk_level_text
from ...handouts import About, calculator_html, for_readers, score_card, workbook_bytes
from ...messages import tr, tr_n
from ...models.families import family_of
from ...models.family import ClassifierFamily
from ...options import DecisionOptions
from ...phrases import listed, with_interval
from ...plots.output import png_of
from ...reports import as_html, as_word
from ...storage import write_bytes
from ..state import Session
from .report import external_results
from .result_blocks import verdict_of


def about(model: Any, trials: Iterable[str] = ()) -> About:
    if not isinstance(family := family_of(model), ClassifierFamily):
        raise RocError(
            tr("A calculator, a card and a workbook are for a classifier. A detector holds its cases, and has none.")
        )
    usage = model.usage or Usage.of(DecisionOptions(), model.schema.classes, "", None)
    return About(model.scorecard, usage, family.describe(model).adaptations, list(trials))


def external_trials(session: Session) -> Iterator[str]:
    """A sentence for the latest validation on each other file."""
    for name, result in external_results(session).items():
        performance = performance_of(result.answer)
        auc = with_interval(performance.quality.auc, performance.intervals.get("auc"))
        level = f"{risk_level_text(performance)} {be_wary(verdict_of(session, result).cautions)}".strip()
        text = tr_n(
            "On {count} case of {file}, its AUC was {auc}.",
            "On {count} cases of {file}, its AUC was {auc}.",
            performance.cases.total,
            file=name,
            auc=auc,
        )
        yield f"{text} {level}".strip()


def check_handout_name(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        text = tr("{file} must end in {suffixes}.", file=path.name, suffixes=listed(suffixes, conjunction="or"))
        pdf = tr("For a PDF, print it, or save it from the wizard.")
        raise RocError(f"{text} {pdf}" if path.suffix.lower() == ".pdf" else text)


CALCULATOR_SUFFIXES = (".html", ".htm")
CARD_SUFFIXES = (".docx", ".html")
WORKBOOK_SUFFIXES = (".xlsx",)


def write_calculator(
    model: Any, path: Path, inputs: Iterable[Path] = (), trials: Iterable[str] = (), language: str | None = None
) -> None:
    """`trials` must be lazy, to be worded in the `language`."""
    check_handout_name(path, CALCULATOR_SUFFIXES)
    page = for_readers(language, lambda: calculator_html(about(model, trials)))
    write_bytes(path, page.encode(errors="replace"), inputs)


def write_score_card(
    model: Any, path: Path, inputs: Iterable[Path] = (), trials: Iterable[str] = (), language: str | None = None
) -> None:
    def content() -> bytes:
        described = about(model, trials)
        if path.suffix.lower() == ".docx":
            return as_word(described.title, score_card(described), png_of)
        return as_html(described.title, score_card(described), png_of).encode(errors="replace")

    check_handout_name(path, CARD_SUFFIXES)
    write_bytes(path, for_readers(language, content), inputs)


def write_workbook(model: Any, path: Path, inputs: Iterable[Path] = (), trials: Iterable[str] = ()) -> None:
    check_handout_name(path, WORKBOOK_SUFFIXES)
    write_bytes(path, workbook_bytes(about(model, trials)), inputs)
