"""First guesses at the class and the target, so that Next, Next, Next gives a sound result."""

from ..errors import Action, Note, Remedy
from ..phrases import quoted
from ..tables import normalized
from ..variables import Definition, class_sizes
from .state import Session

_CLASS_NAMES = ("class", "target", "label", "outcome", "diagnosis", "survived", "status", "species", "y")
_NORMAL = {"normal", "good", "ok", "healthy", "pass", "passed", "benign", "negative", "well", "conforming"}
_MOST_OFFERED = 4
_USUAL_CLASSES = range(2, 31)


def with_guesses(session: Session) -> Session:
    """The session with a class, and for a detector a target, where none is chosen yet."""
    definition = session.definition
    choices = session.choices
    if definition is None or choices.class_name is not None:
        return with_target(session)
    named = (column.name for name in _CLASS_NAMES if (column := definition.table.find(name)))
    name = definition.table.class_name or next((column for column in named if _varies(definition, column)), None)
    if name is None and not session.detects:
        profiles = reversed(definition.profiles.items())
        discrete = (name for name, profile in profiles if profile.variable.size in _USUAL_CLASSES)
        name = next((column for column in discrete if _varies(definition, column)), None)
    return with_target(session.choose(class_name=definition.table.column(name).name if name else name))


def _varies(definition: Definition, name: str) -> bool:
    """Counts only the states that occur, as a file may declare others."""
    return sum(bool(value.spellings) for value in definition.profiles[name].values) != 1


def with_target(session: Session) -> Session:
    """A detector's target is the class that says that it is normal, or else the commonest, until one is chosen."""
    definition = session.definition
    choices = session.choices
    if definition is None or not session.detects or choices.class_name is None:
        return session
    sizes = class_sizes(definition, choices.class_name)
    if normalized(choices.target or "") in map(normalized, sizes):
        return session
    commonest = max(sizes, key=lambda name: (_says_normal(name), sizes[name]), default="")
    if not sizes and choices.target:  # the column cannot be the class for now, and an error will say why
        return session
    session = session.choose(target=commonest)
    if not choices.target:
        return session
    text = f"No case has the target {quoted(choices.target)}, so it is now {quoted(commonest)}."
    return session.noting(Note(text, warning=True))


def _says_normal(name: str) -> bool:
    return normalized(name) in _NORMAL


def target_question(session: Session) -> list[Note]:
    """Asks which class is normal, unless its name says so."""
    choices = session.choices
    if not (session.definition and choices.class_name and choices.target) or _says_normal(choices.target):
        return []
    sizes = class_sizes(session.definition, choices.class_name)
    first, *others = (
        Remedy(Action.TAKE_AS_NORMAL, values=(name,))
        for name in sorted(sizes, key=lambda name: -sizes[name])[:_MOST_OFFERED]
    )
    text = f"Which cases are normal? For now RoC takes the commonest, {quoted(choices.target)}."
    return [Note(text, first, warning=True, alternatives=tuple(others))] if others else []
