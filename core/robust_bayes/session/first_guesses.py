"""First guesses at the class and the target, so that Next, Next, Next gives a sound result."""

from ..errors import Action, Note, Remedy
from ..messages import tr
from ..phrases import quoted
from ..tables import normalized
from ..variables import Definition, class_sizes
from ..variables.columns.outcome_names import outcome_likeness
from .state import Session

_CLASS_NAMES = ("class", "target", "label", "outcome", "diagnosis", "survived", "status", "species", "y")
_NORMAL = {"normal", "good", "ok", "healthy", "pass", "passed", "benign", "negative", "well", "conforming"}
_MOST_OFFERED = 4
_USUAL_CLASSES = range(2, 31)


def with_guesses(session: Session) -> Session:
    """The session with a class, and for a detector a target, where none is chosen yet."""
    if session.definition and session.choices.class_name is None:
        likely, _ = _likely_classes(session.definition, session.detects)
        session = session.choose(class_name=likely[0] if likely else None)
    return with_target(session)


def _likely_classes(definition: Definition, detects: bool) -> tuple[list[str], bool]:
    """The columns that may be the class, the likeliest first, and whether the file leaves no doubt of that one."""
    table = definition.table
    if table.class_name:
        return [table.column(table.class_name).name], True
    named = [each.name for name in _CLASS_NAMES if (each := table.find(name)) and _varies(definition, each.name)]
    if detects:
        return named, True
    sizes = {name: each.variable.size for name, each in definition.profiles.items() if each.variable.kind != "ignored"}
    discrete = [name for name in reversed(sizes) if sizes[name] in _USUAL_CLASSES and _varies(definition, name)]
    named += [name for name in discrete if name not in named and outcome_likeness(name) == 2]
    binary = [name for name in discrete if sizes[name] == 2 and normalized(name) not in ("sex", "gender")]
    ends = (*list(sizes)[-1:], *list(sizes)[:1])
    guessed = [*filter(outcome_likeness, binary), *(name for name in ends if name in binary), *discrete]
    return named + guessed, len(named) == 1 or any(normalized(name) in _CLASS_NAMES[:4] for name in named)


def outcome_question(session: Session) -> str:
    """Asks about an outcome that was only guessed."""
    likely, is_sure = _likely_classes(session.definition, session.detects) if session.definition else ([], True)
    if is_sure or likely[:1] != [session.choices.class_name]:
        return ""
    return tr("The outcome is only a guess: is {column} what you want to predict?", column=quoted(likely[0]))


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
    text = tr("No case has the target {old}, so it is now {new}.", old=quoted(choices.target), new=quoted(commonest))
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
    text = tr("Which cases are normal? For now RoC takes the commonest, {target}.", target=quoted(choices.target))
    return [Note(text, first, warning=True, alternatives=tuple(others))] if others else []
