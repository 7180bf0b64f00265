"""The help page of a step."""

from PySide6.QtWidgets import QTextBrowser, QWidget

from robust_bayes.messages import tr
from roc_resources import help_text


class HelpPanel(QTextBrowser):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Help"))
        self.setMinimumWidth(270)
        self.setMaximumWidth(420)
        self.document().setDocumentMargin(12)
        self.document().setIndentWidth(16)
        self._topic: str | None = None
        self.hide()

    def show_topic(self, topic: str | None) -> None:
        if topic and topic != self._topic:
            self.setMarkdown(help_text(topic))
            self._topic = topic
        self.setVisible(topic is not None)
