"""From a program's arguments to a session."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..choices import COLUMN_LISTS, Choices, Mending
from ..errors import RocError, checked
from ..messages import tr, use_language, whole_languages
from ..models.classifier.model import Classifier
from ..models.one_class.detector import Detector
from ..options import (
    DecisionOptions,
    ReadOptions,
    VariableOptions,
)
from ..phrases import listed, quoted
from ..progress import silent
from ..readers.reading import Data, read_table
from ..session import (
    Project,
    Session,
    check_project_name,
    save_project,
)
from ..variables import shaped

PathLike = str | os.PathLike[str]
Recodings = Mapping[str, Mapping[Any, Any]]
Group = TypeVar("Group")
Learnt = TypeVar("Learnt", Classifier, Detector)
ESTIMATES = DecisionOptions(estimates=True)


def set_language(code: str) -> None:
    """Write notes, errors and reports in this language from now on. The default is English, whatever the system's.

    Keys, the names of columns, and exported answers are the same in every language.

    Args:
        code: "en" for English, "es" for Spanish, or "zh" for Chinese.
    """
    if code not in whole_languages():
        codes = listed(whole_languages())
        raise RocError(
            tr("There is no language {code}. The languages are {codes}.", code=quoted(str(code)), codes=codes)
        )
    use_language(code)


def given(options: Group | None, group: type[Group]) -> Group:
    if not isinstance(options, group | None):
        found = type(options).__name__
        raise RocError(tr("A robust_bayes.{needed} is needed here, not {type}.", needed=group.__name__, type=found))
    return group() if options is None else options


def saved(session: Session, project: PathLike | None) -> Session:
    if project is not None:
        save_project(Project(session), Path(project))
    return session


def learned(kind: type[Learnt], session: Session, project: PathLike | None) -> Learnt:
    """The model, with every note of its run."""
    session = saved(session.learned(), project)
    return replace(checked(kind, session.model), notes=tuple(session.notes))


def session_for(
    data: Data,
    class_column: str | int | None,
    reading: ReadOptions | None,
    variables: VariableOptions | None,
    group: str | int | None = None,
    project: PathLike | None = None,
    **more: Any,
) -> Session:
    table = read_table(data, given(reading, ReadOptions))
    variables = given(variables, VariableOptions)
    columns = {}
    for name, column_options in variables.columns.items():
        column = table.referred(name)
        columns[column.name if column else name] = column_options
    variables = replace(variables, columns=columns)
    whole = shaped(table, variables).table
    for name in columns:
        whole.column(name)  # which refuses one that is neither in the data nor made from it
    class_name, group = (None if name is None else whole.column(name).name for name in (class_column, group))
    choices = Choices(class_name=class_name, group=group, variables=variables, **more)
    lists: dict[str, Any] = {
        key: tuple(whole.column(name).name for name in getattr(choices, key)) for key in COLUMN_LISTS
    }
    choices = replace(choices, **lists)
    session = Session(choices, table=table).defined()
    if project is not None:
        check_project_name(Path(project))
        if not isinstance(data, str | os.PathLike):
            raise RocError(tr("A project needs its data as a file. Write the table to one first."))
        choices = replace(choices, paths=(os.fspath(data),), reading=given(reading, ReadOptions))
        session = replace(session, choices=choices, logged=True)
        session = replace(session, checksums=session.checksums_of(table.files, silent))
    assert session.definition is not None
    # A program may never look at the notes, and must not take stray words for gaps unawares.
    for name, profile in session.definition.profiles.items():
        if name != class_name:
            for note in profile.unreadable:
                warnings.warn(note.text, stacklevel=3)
    return session


def mending_of(
    columns: Mapping[str, str] | None, convert: Mapping[str, str] | None, recode: Recodings | None, same_source: bool
) -> Mending:
    recodings = {
        str(name): {str(old): str(new) for old, new in pairs.items()} for name, pairs in (recode or {}).items()
    }
    return Mending(columns or {}, convert or {}, recodings, bool(same_source))
