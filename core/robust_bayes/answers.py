"""The interfaces through which sessions, logs and front ends use any model's results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Protocol

from .arrays import Bools, Floats, Ints
from .cautions import Caution, be_wary
from .errors import Note
from .messages import ENGLISH, in_language
from .options import DecisionOptions
from .progress import Progress
from .reports import Block, Chart
from .storage import Sheet
from .tables import Column
from .variables import Matched

USUAL_REASONS = 3  # in an export from the wizard
Json = dict[str, Any]
"""Scripts depend on these keys: add to them, and never change one."""


class Finding(Protocol):
    def report(self) -> list[Block]: ...

    def figures(self) -> Json: ...


class Verdict(NamedTuple):
    """A classifier is a success if it is shown to beat the commonest class."""

    sentences: Sequence[str] = ()
    cautions: Sequence[Caution] = ()
    is_success: bool = True

    @property
    def text(self) -> str:
        return " ".join([*self.sentences, be_wary(self.cautions)]).strip()


class Check(NamedTuple):
    """One short line of a validation's checklist, with the best change that there is to `offer`."""

    state: Literal["good", "doubtful", "bad"]
    text: str
    offer: Note | None = None


Points = tuple[Sequence[float], Sequence[float]]


class Pairing(NamedTuple):
    """What lets two runs' AUCs be compared: a key for their cases, and those cases' influences, summed in buckets."""

    cases: str
    influences: Sequence[float]


class Measured(NamedTuple):
    """A validation's measures by JSON key, kept for comparing runs. `positive` is the class of interest."""

    values: Mapping[str, float | None]
    intervals: Mapping[str, tuple[float, float]]
    curves: Mapping[str, Points]
    positive: str | None = None
    pairing: Pairing | None = None


class Answer(Finding, Protocol):
    """The answer to a question that was put to a model."""

    @property
    def notes(self) -> tuple[Note, ...]: ...

    @property
    def by_case(self) -> "CaseAnswers | None": ...

    def verdict(self) -> Verdict: ...

    def overview(self) -> list[Block]:
        """The report as a page shows it."""

    def in_a_line(self) -> str: ...

    def measured(self) -> Measured | None:
        """The measures, if the true classes were known."""

    def decided_by(self, options: DecisionOptions, progress: Progress) -> "Answer | None":
        """The answer under another rule, if it needs no learning."""


class Field(NamedTuple):
    """A column of answers on the screen. A case's value may be a row, which sorts by its first number.

    Without `text`, that row is an interval.
    """

    header: str
    values: Callable[[Ints], Floats | Ints]
    text: Callable[[Any], str] | None = None
    needs_a_look: Callable[[Any], bool] = lambda _: False
    meaning: str = ""  # a line under the table, if the header is not enough


class CaseAnswer(NamedTuple):
    word: str
    sentence: str
    report: list[Block]
    chart: Chart | None = None


class CaseAnswers(Answer, Protocol):
    @property
    def matched(self) -> Matched: ...

    def __len__(self) -> int: ...

    def sheet(self, in_full: bool = False) -> Sheet:
        """The cases' own columns, then the answers; `in_full`, with all that a page shows."""

    def fields(self) -> list[Field]:
        """The on-screen columns, the verdict first."""

    def subsets(self) -> dict[str, Callable[[Progress], Bools]]:
        """The groups of cases that are worth a look, by name."""

    def of_case(self, case: int) -> CaseAnswer: ...

    def case_figures(self, cases: Sequence[int]) -> Json: ...


def reason_names(count: int) -> list[str]:
    return [f"reason_{at + 1}" for at in range(count)]


@in_language(ENGLISH)
def answers_sheet(answers: CaseAnswers, in_full: bool = False, order: Ints | None = None) -> Sheet:
    """The sheet to export, with a last column `unseen` if any case is flagged."""
    sheet = replace(answers.sheet(in_full), order=order)
    matched = answers.matched
    if not matched.unseen():
        return sheet
    names = [*sheet.more_names, "unseen"]
    return Sheet(sheet.table, names, lambda rows: [*sheet.more(rows), Column.of("", matched.flags(rows))], order)
