"""Under every page: the running job with its Cancel button, or how the last one ended."""

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from robust_bayes.messages import tr

from ..workspace import Workspace
from .controls import button, label
from .layouts import row

_STEPS = 1000


class StatusBar(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.words = label(self, muted=True, wrap=False)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = QProgressBar(self, maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedSize(220, 10)
        self._cancel = button(self, tr("Cancel"), workspace.cancel)
        self._resume = button(self, tr("Try again"), workspace.resume)
        row(self, self.words, self._bar, self._cancel, self._resume, grow=self.words)
        # The page must not jump as jobs come and go.
        self.setFixedHeight(self._cancel.sizeHint().height())
        workspace.worker.ticked.connect(self._tick)

    def refresh(self, can_resume: bool) -> None:
        is_busy = self._workspace.job is not None
        self._bar.setVisible(is_busy)
        self._cancel.setVisible(is_busy)
        self._resume.setVisible(can_resume)
        self.words.setText(self._workspace.message)
        self._tick()

    def _tick(self) -> None:
        if (job := self._workspace.job) and self.isVisible():
            self.words.setText(f"{job.activity}…")
            self._bar.setValue(int(_STEPS * job.done))
