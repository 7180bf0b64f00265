"""Tracks what has been saved, and what closing now would lose."""

from dataclasses import dataclass
from pathlib import Path

from robust_bayes.evaluation import Usage
from robust_bayes.messages import tr
from robust_bayes.options import DecisionOptions
from robust_bayes.session import Session, Stamp


def work_in(session: Session) -> object:
    """A comparable summary of what a project stores, ignoring the order of the results."""
    questions = sorted(repr(asked.question) for asked in session.asked)
    return session.choices, questions, [run[:2] for run in session.runs]


def _rule_of(session: Session, deciding: DecisionOptions, note: str) -> object:
    assert session.model is not None
    usage = Usage.of(deciding, session.model.schema.classes, note, None) if session.classifies else None
    return session.model, session.stability, usage


@dataclass
class Saved:
    project: Path | None = None
    holds_data: bool = True
    work: object = None
    model: object = None
    has_log: bool = True
    stamp: Stamp | None = None

    def note_model(self, session: Session) -> None:
        self.model = _rule_of(session, session.applicable_rule(), session.choices.note)

    def has_model(self, session: Session) -> bool:
        """Whether the model is saved with its current rule and note."""
        assert session.model is not None
        now, usage = _rule_of(session, session.applicable_rule(), session.choices.note), session.model.usage
        as_loaded = _rule_of(session, *(usage[:2] if usage else (DecisionOptions(), "")))
        return now == self.model or (
            self.model is None and session.is_loaded and now == as_loaded and not session.choices.prevalence
        )

    def lacks(self, session: Session) -> list[str]:
        if self.project:
            return [] if work_in(session) == self.work else [tr("the changes to {name}", name=self.project.name)]
        lost = []
        if session.model and not self.has_model(session):
            model = tr("the classifier") if session.classifies else tr("the detector")
            lost.append(tr("the changed rule or note") if session.is_loaded else model)
        elif not session.model and (session.choices.is_edited or session.runs):
            lost.append(tr("your choices"))
        return lost if self.has_log else [*lost, tr("the results")]
