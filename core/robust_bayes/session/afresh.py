"""A session with its choices and questions, but none of the answers that it has put into words."""

from contextlib import suppress
from dataclasses import replace

from ..errors import RocError
from ..progress import Progress
from .state import Session


def afresh(session: Session, progress: Progress) -> Session:
    """The data stays as it was read if its file has changed or gone since."""
    fresh = replace(
        session,
        definition=None,
        training=None,
        learning=session.learning if session.is_loaded else None,
        associations=None,
        results=(),
        waiting=session.asked,
    )
    with suppress(RocError):
        reread = replace(fresh, table=None).read(progress)
        if reread.checksums.items() <= session.checksums.items():
            return replace(fresh, table=reread.table)
    return fresh
