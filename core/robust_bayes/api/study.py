"""What a paper needs beside the model."""

import warnings
from collections.abc import Sequence
from typing import Any

from ..errors import RocError, checked
from ..evaluation import Associations, Gains, Predictions, Validation
from ..messages import tr
from ..options import DecisionOptions, ReadOptions, VariableOptions
from ..readers.reading import Data
from ..reports import Grid
from ..reports.characteristics import TableOne
from ..session import table_one as table_one_of
from ..session.questions import with_associations
from ..session.reporting.table_one import COHORT
from .starting import session_for


def associations(
    data: Data,
    class_column: str | int,
    *,
    positive: str | None = None,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
    group: str | int | None = None,
) -> list[dict[str, Any]]:
    """Unadjusted and adjusted odds ratios, as `--associations --json` gives them.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        positive: The class of interest.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
        group: The column that identifies each subject, whose rows stay together.
    """
    session = session_for(data, class_column, reading, variables, group, deciding=DecisionOptions(positive=positive))
    found = checked(Associations, with_associations(session).associations)
    for note in found.notes:
        warnings.warn(note.text, stacklevel=2)
    return list(found.figures()["associations"])


def table_one(
    data: Data,
    class_column: str | int,
    *,
    columns: Sequence[str] = (),
    by: str | None = None,
    p: bool = False,
    reading: ReadOptions | None = None,
    variables: VariableOptions | None = None,
) -> list[list[str]]:
    """The cases' characteristics as a paper prints them: a header, and then rows of text.

    Args:
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        class_column: The outcome: its name, its number from 1, or "last".
        columns: Any columns; by default the predictors.
        by: A column, or "cohort" for the held-out cases against the others; by default the outcome.
        p: Whether to test each difference.
        reading: The layout of the file, where it is not to be guessed.
        variables: Kinds, missing codes, bins, formulas, follow-up and weights.
    """
    session = session_for(
        data, class_column, reading, variables, table_columns=columns, table_by=by, table_p=bool(p)
    ).ready()
    if by not in (None, COHORT) and session.definition:
        session.definition.table.column(by)  # which refuses one that is not there
    grid = checked(Grid, checked(TableOne, table_one_of(session)).report()[0])
    return [list(row) for row in (grid.header, *grid.rows)]


def gains(answers: Predictions | Validation) -> list[dict[str, Any]]:
    """By tenths of the estimate, how many have the outcome, as `--gains --json` gives it.

    Args:
        answers: What `predict` or `cross_validate` gave.
    """
    if not isinstance(answers, Predictions | Validation) or not answers.by_case.matched.is_scored:
        raise RocError(tr("Gains need a classifier's answers on cases whose outcome is known."))
    return list(Gains.of(answers.performance).figures()["gains"])
