"""Putting other data through a session's choices, which were made for certain columns and classes."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import Note
from ..messages import tr
from ..options import VariableOptions
from ..phrases import named
from ..progress import Progress, silent
from ..tables import normalized
from ..variables import class_sizes
from .names import ClassMoves
from .result import Outline
from .state import Session


def outline_of(session: Session) -> Outline | None:
    """The columns and classes that the choices were made for."""
    if session.table is None or session.outline:
        return session.outline
    return Outline(session.table.names, _classes(session))


def _classes(session: Session) -> tuple[str, ...]:
    definition = session.definition
    name = session.choices.class_name
    return tuple(class_sizes(definition, name)) if definition and name and definition.table.find(name) else ()


def with_data(session: Session, paths: Sequence[str]) -> Session:
    """The same choices and questions, for other files, or for these as they now are."""
    fresh = session.releasing(*paths).choose(paths=(), model_path=None).choose(paths=tuple(paths))
    return replace(fresh, waiting=session.asked, outline=outline_of(session))


def ignoring(variables: VariableOptions, names: Sequence[str]) -> VariableOptions:
    for name in names:
        variables = variables.with_column(name, kind="ignored")
    return variables


def held_to_outline(session: Session, progress: Progress = silent) -> Session:
    """Compares new data with the outline: ignores new columns, and warns of other differences."""
    session = session.read(progress)
    if (outline := session.outline) is None or (table := session.table) is None:
        return session
    known = set(map(normalized, outline.columns))
    variables = session.choices.variables
    notes = []
    if lost := [name for name in outline.columns if not table.find(name)]:
        text = tr("{file} lacks {columns}, which the earlier data had.", file=table.name, columns=named(lost, 20))
        notes.append(Note(text, warning=True))
    if new := tuple(name for name in table.names if normalized(name) not in known):
        text = tr(
            "The earlier data did not have {columns}. New columns are left out, until you give them a kind.",
            columns=named(new, 20),
        )
        notes.append(Note(text, warning=True))
        variables = ignoring(variables, new)
    waiting = session.waiting
    will_follow = session.former_class is not None
    session = replace(session.choose(variables=variables), outline=None, waiting=waiting).defined(progress)
    moves = ClassMoves.by_spelling(outline.classes, _classes(session))
    if moves.is_one_to_one and not will_follow:
        session = _with_classes_respelled(session, moves)
    elif moves.before and moves.after and not moves.is_one_to_one:
        text = tr(
            "The classes were {before}, and are now {after}. Check the codes and labels: earlier runs may answer "
            "another question.",
            before=named(moves.before),
            after=named(moves.after),
        )
        notes.append(Note(text, warning=True))
    return replace(session, table=table.noting(*notes), definition=None).defined(progress) if notes else session


def _with_classes_respelled(session: Session, moves: ClassMoves) -> Session:
    """Follows a change of letter case, which can also change which class is second."""
    if moves.before == moves.after:
        return session
    choices = session.choices
    target = moves.successors.get(choices.target, choices.target) if choices.target else choices.target
    deciding = moves.rule(choices.deciding)
    priors = moves.priors(choices.priors)
    choices = replace(choices, deciding=deciding, priors=priors, target=target)
    waiting = tuple(asked.under(moves.rule(asked.question.deciding)) for asked in session.waiting)
    return replace(session, choices=choices, waiting=waiting)
