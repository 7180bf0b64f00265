"""What a step's frame expects of its page."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Action, Remedy
from robust_bayes.progress import Progress
from robust_bayes.session import Asked, Session, caught_up

from ..opening import Opener
from ..workspace import Step, Workspace


class Page(QWidget):
    """A page keeps no result of its own: `draw` shows the workspace's session, as often as it is called."""

    def __init__(self, workspace: Workspace, opener: Opener, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self.opener = workspace, opener
        self._drawn: dict[str, tuple[object, ...]] = {}
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        """Set any control that `needs` reads, after a change that was made elsewhere."""

    def needs(self) -> list[Step]:
        """What must be worked out before the page is whole."""
        return []

    def title(self, usual: str) -> str:
        return usual

    def is_complete(self) -> bool:
        return not self.needs()

    def is_new(self, part: str, *shown: object) -> bool:
        """Whether a costly part of the page would show something else than when this was last asked."""
        is_new = self._drawn.get(part) != shown
        self._drawn[part] = shown
        return is_new

    def mend(self, remedy: Remedy) -> None:
        if remedy.action == Action.FIND_DATA:
            self.opener.browse_other_data()
        else:
            self.workspace.choosing(self.workspace.current.choices.mended(remedy))

    def take_file(self, path: Path) -> None:
        """A file was dropped on the window."""
        self.opener.open(path)


class ModelPage(Page):
    """A page that shows the learned model."""

    def needs(self) -> list[Step]:
        session = self.workspace.current
        return [] if session.model else [Session.ready, Session.learned]


class ResultsPage(ModelPage):
    """A page that also shows results."""

    def needs(self) -> list[Step]:
        """Each waiting question is taken off first, so that one which fails does not block the page for good."""
        steps = super().needs()
        for asked in self.workspace.current.waiting:
            steps += [lambda session, _: replace(session, waiting=session.waiting[1:]), partial(_answered, asked)]
        return steps


def _answered(asked: Asked, session: Session, progress: Progress) -> Session:
    return replace(caught_up(replace(session, waiting=(asked,)), progress), waiting=session.waiting)
