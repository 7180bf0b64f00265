"""A model's answers: getting them, judging them, and taking them away."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ..answers import answers_sheet
from ..errors import RocError, checked
from ..evaluation import (
    Predictions,
    Validation,
    curves_of,
    risk_groups_of,
    subgroups_in,
    thresholds_of,
)
from ..messages import tr
from ..models.classifier.model import Classifier
from ..models.families import family_of
from ..models.family import ClassifierFamily
from ..models.one_class.detections import Detections
from ..models.one_class.detector import Detector
from ..options import (
    DecisionOptions,
    ReadOptions,
)
from ..progress import silent
from ..readers.reading import Data, read_table
from ..storage import Sheet, write_sheet
from ..tables import Column
from ..variables import Shift, match_new_file
from .starting import PathLike, Recodings, given, mending_of

if TYPE_CHECKING:
    import pandas as pd


def subgroups(answers: Predictions | Validation, *columns: str) -> list[dict[str, Any]]:
    """The performance by each column's values, as `--subgroups --json` gives it.

    Args:
        answers: What `predict` or `cross_validate` gave.
        columns: The columns whose values make the subgroups.
    """
    if not isinstance(answers, Predictions | Validation) or not answers.by_case.matched.is_scored:
        raise RocError(tr("Subgroups need a classifier's answers on cases whose outcome is known."))
    return [group.figures() for name in columns for group in subgroups_in(answers.by_case, str(name), silent)]


@overload
def predict(
    model: Classifier,
    data: Data,
    *,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    group: str | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
    same_source: bool = False,
) -> Predictions: ...


@overload
def predict(
    model: Detector,
    data: Data,
    *,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
    same_source: bool = False,
) -> Detections: ...


def predict(
    model: Classifier | Detector,
    data: Data,
    *,
    deciding: DecisionOptions | None = None,
    reading: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    group: str | None = None,
    convert: Mapping[str, str] | None = None,
    recode: Recodings | None = None,
    same_source: bool = False,
) -> Predictions | Detections:
    """Answer every case.

    Args:
        model: A classifier or a detector.
        data: A file in any input format, a pandas DataFrame or a pyarrow Table.
        deciding: The rule, threshold or costs, and the gap bias; by default those saved with the model.
        reading: The layout of the file, where it is not to be guessed.
        columns: The data's column for each variable that it calls otherwise.
        group: The column of subjects, for the confidence intervals.
        convert: By column, a formula that replaces it.
        recode: By column, the new value for each old one.
        same_source: Whether to mend the data as a saved earlier file from its site was.
    """
    family = family_of(model)
    rule = given(deciding, DecisionOptions)
    if (rule.sets_a_rule or rule.pending) and not isinstance(family, ClassifierFamily):
        raise RocError(tr("A detector takes no decision rule: it has its own threshold."))
    table = model.schema.read(data, given(reading, ReadOptions))
    matched = match_new_file(model.schema, table, mending_of(columns, convert, recode, same_source))
    matched = matched if group is None else matched.grouped_by(matched.table.column(group).name)
    if model.usage and (deciding is None or (rule != rule.rule_alone and not rule.sets_a_rule)):
        rule = model.usage.overridden(
            len(model.schema.classes), estimates=rule.estimates, pending=rule.pending, reasons=rule.reasons
        )
    answers = family.answer(model, matched, rule, silent)
    if isinstance(family, ClassifierFamily):
        return checked(Predictions, answers)
    return checked(Detections, answers)


def curves(answers: Predictions | Validation) -> dict[str, Any]:
    """The ROC, precision–recall, calibration and decision curves, as `--curves --thresholds --json` gives them.

    Args:
        answers: What `predict` or `cross_validate` gave.
    """
    if not isinstance(answers, Predictions | Validation) or not answers.by_case.matched.is_scored:
        raise RocError(tr("Curves need a classifier's answers on cases whose outcome is known."))
    figures = curves_of(answers.performance, silent).figures() | thresholds_of(answers.by_case, silent).figures()
    if answers.by_case.matched.schema.horizon:
        figures |= risk_groups_of(answers.by_case, False).figures() | {"follow_up": answers.figures()["follow_up"]}
    return figures


def shift(answers: Predictions | Detections) -> list[dict[str, Any]]:
    """The cases that `predict` answered, beside the training data, as in the JSON.

    Args:
        answers: What `predict` gave.
    """
    found: Shift | None = getattr(getattr(answers, "matched", None), "shift", None)
    if found is None:
        raise RocError(tr("A comparison with the training data needs what predict gives."))
    return found.figures()


def _sheet_of(answers: object) -> Sheet:
    by_case = getattr(answers, "by_case", None)
    if by_case is None:
        raise RocError(
            tr("The result of predict or cross_validate is needed here, not {type}.", type=type(answers).__name__)
        )
    return answers_sheet(by_case)


def export(answers: Predictions | Detections | Validation, path: PathLike) -> None:
    """Write the cases with their answers, as xlsx if the name ends so and otherwise as CSV.

    Args:
        answers: What `predict` or `cross_validate` gave.
        path: The file to write.
    """
    sheet = _sheet_of(answers)
    index = sheet.table.index
    if index is not None and None not in index.names:  # a named index tells the cases apart
        names = [column for column in read_table(index.to_frame()).columns if not sheet.table.find(column.name)]
        sheet = replace(sheet, table=replace(sheet.table, columns=(*names, *sheet.table.columns)))
    write_sheet(sheet, Path(path))


def to_frame(answers: Predictions | Detections | Validation) -> "pd.DataFrame":
    """The answers' columns of `export`, a row for each case. An undecided case's `predicted` is missing.

    Args:
        answers: What `predict` or `cross_validate` gave.
    """
    import pandas as pd

    sheet = _sheet_of(answers)
    columns = [
        [cell or None for cell in column.cells()] if isinstance(column, Column) else column
        for column in sheet.further_columns(slice(0, len(sheet.table)))
    ]
    return pd.DataFrame(dict(zip(sheet.more_names, columns, strict=True)), index=sheet.table.index)
