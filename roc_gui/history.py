"""Undo and redo: the choices as they stood, with the step at which each was changed."""

from collections import deque
from typing import NamedTuple

from robust_bayes.choices import Choices
from robust_bayes.session import Asked, Session

_MOST_STEPS = 200


class Moment(NamedTuple):
    step: int
    choices: Choices
    asked: tuple[Asked, ...]


class History:
    """It keeps no data and no results, which are worked out again."""

    def __init__(self) -> None:
        self.past: deque[Moment] = deque(maxlen=_MOST_STEPS)
        self.future: deque[Moment] = deque()

    def leave(self, session: Session, step: int) -> None:
        """The user has changed one of this session's choices."""
        self.past.append(Moment(step, session.choices, session.asked))
        self.future.clear()

    def travel(self, session: Session, is_back: bool) -> tuple[Session, int]:
        source, other = (self.past, self.future) if is_back else (self.future, self.past)
        step, choices, asked = source.pop()
        other.append(Moment(step, session.choices, session.asked))
        return session.returning_to(choices, asked), step
