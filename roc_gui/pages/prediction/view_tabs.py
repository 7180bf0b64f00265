"""Step 6's few tabs. The rarer views are under the last of them."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar, QWidget

from robust_bayes.messages import tr

from ...widgets.controls import Choice
from ...widgets.layouts import row


class ViewTabs(QTabBar):
    """`more` belongs to the parent, which lays it out below the tabs."""

    def __init__(self, parent: QWidget, changed: Callable[[], None]) -> None:
        super().__init__(parent, expanding=False)
        self.setAccessibleName(tr("View"))
        self.view = ""
        self._changed = changed
        self._tabs: dict[str | None, str] = {}
        self.more = QWidget(parent)
        self._others = Choice(self.more, tr("More to see"), {}, self.open)
        row(self.more, self._others, None)
        self.more.hide()
        self.currentChanged.connect(lambda at: self.open(list(self._tabs)[at] or self._others.value))

    def open(self, view: str) -> None:
        self.view = view
        self._changed()

    def offer(self, titles: Mapping[str, str], with_a_tab: Collection[str]) -> None:
        others = {view: title for view, title in titles.items() if view not in with_a_tab}
        tabs: dict[str | None, str] = {view: title for view, title in titles.items() if view in with_a_tab}
        tabs |= {None: tr("More")} if others else {}
        self.view = self.view if self.view in titles else next(iter(titles))
        with QSignalBlocker(self):
            if tabs != self._tabs:
                self._tabs = tabs
                while self.count():
                    self.removeTab(0)
                for title in tabs.values():
                    self.addTab(title)
            self.setCurrentIndex(list(tabs).index(None if self.view in others else self.view))
        self._others.offer(others)
        self._others.show_value(self.view if self.view in others else self._others.value or next(iter(others), None))
        self.more.setVisible(self.view in others)
