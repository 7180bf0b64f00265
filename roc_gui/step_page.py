"""The frame of one step: its page, any problem above it, progress below it, and help beside it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QSplitter, QStackedWidget, QWidget, QWizard, QWizardPage

from robust_bayes.errors import Remedy

from .opening import Opener
from .pages.base import Page
from .steps import STEPS, View, skipped_steps, view_of
from .widgets.help_panel import HelpPanel
from .widgets.layouts import column, order_tabs_by_layout, scroll_area, tab_stops
from .widgets.notices import Notices
from .widgets.status_bar import StatusBar
from .workspace import Workspace


class _Stack(QStackedWidget):
    def heightForWidth(self, width: int) -> int:
        """Scroll only below the page's minimum height, not its preferred height."""
        page = self.currentWidget()
        layout = page.layout() if page else None
        return max(layout.minimumHeightForWidth(width), layout.minimumSize().height()) if layout else 0


class StepPage(QWizardPage):
    def __init__(self, step: int, workspace: Workspace, opener: Opener, parent: QWizard) -> None:
        super().__init__(parent)
        self._step, self._workspace, self._opener = step, workspace, opener
        self._pages: dict[View, Page] = {}
        self._was_complete = self._wants_next = False
        self._wants_focus = True
        self.page: Page | None = None
        self.setTitle(view_of(step, None).title())  # a wizard makes room for a title only if its page comes with one
        splitter = QSplitter(self, childrenCollapsible=False, handleWidth=12)
        splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        column(self, splitter).setContentsMargins(9, 4, 9, 0)
        main = QWidget(splitter)
        self.problem = Notices(main, self._mend)
        self._scroll = scroll_area(QScrollArea(main))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stack = _Stack(self._scroll)
        self._scroll.setWidget(self._stack)
        self.status = StatusBar(main, self._workspace)
        column(main, self.problem, self._scroll, self.status, grow=self._scroll)
        self.help = HelpPanel(splitter)
        splitter.setStretchFactor(0, 1)

    def enter(self) -> None:
        self._was_complete = self._wants_next = False
        self._wants_focus = True

    def refresh(self, with_help: bool) -> None:
        """Draw the page from the workspace, and start any computation that it needs."""
        workspace = self._workspace
        view = view_of(self._step, workspace.session)
        page = self._page_for(view)
        page.sync_controls()
        if workspace.job is None and not workspace.stopped and (steps := page.needs()):
            workspace.advance(steps, can_undo=False)  # triggers another refresh
            return
        self.setTitle(page.title(view.title()))
        self.help.show_topic(view.help if with_help else None)
        if workspace.error:
            self.problem.show_error(workspace.error)
        else:
            self.problem.show_notes(workspace.notes)
        self._scroll.setEnabled(not workspace.is_saving)
        self._wants_focus |= workspace.is_saving  # a disabled page loses the focus
        self.status.refresh(can_resume=workspace.stopped and workspace.error is None and bool(page.needs()))
        page.draw()
        self._was_complete = page.is_complete() or (self._was_complete and workspace.job is not None)
        self.completeChanged.emit()
        if self._wants_focus and workspace.job is None:
            self._wants_focus = False
            QTimer.singleShot(0, page, self._take_focus)  # after QWizard has focused one of its buttons
        if self._wants_next and workspace.job is None:
            self._wants_next = False
            if self._was_complete and not workspace.stopped:
                self.wizard().next()

    def _take_focus(self) -> None:
        """Focus Next, or else the first control, so that Enter never quits."""
        forward = self.wizard().button(QWizard.WizardButton.NextButton)
        if self.page and self.isVisible():
            order_tabs_by_layout(self)
            stops = (forward, *tab_stops(self.page))
            next((stop for stop in stops if stop.isVisible() and stop.isEnabled()), self.page).setFocus()

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """Reports create widgets late, so set the order when Tab is pressed."""
        order_tabs_by_layout(self)
        return super().focusNextPrevChild(is_forward)

    def forget_run(self) -> None:
        """Delete an earlier session's pages, releasing their data."""
        for page in self._pages.values():
            self._stack.removeWidget(page)
            page.setParent(None)  # PySide never frees a page that `findChildren` meets between now and its deletion
            page.deleteLater()
        self._pages, self.page, self._was_complete = {}, None, False

    def _page_for(self, view: View) -> Page:
        if view not in self._pages:
            self._pages[view] = view.page(self._workspace, self._opener, self._stack)
        page = self._pages[view]
        if page is not self.page:
            # Only the page on show is in the stack, so the others do not set its size.
            if self.page:
                self._stack.removeWidget(self.page)
            self._stack.addWidget(page)
            self.page, self._wants_focus = page, True
        return page

    def _mend(self, remedy: Remedy) -> None:
        if self.page:
            self.page.mend(remedy)

    def isComplete(self) -> bool:
        return self._was_complete and not self._workspace.is_saving

    def validatePage(self) -> bool:
        if self._workspace.consume_recent_error():
            return False
        # Leaving a field for the Next button may start a job; the click then waits for it.
        self._wants_next = self._workspace.job is not None and self.isComplete() and not self.isFinalPage()
        return self.isComplete() and not self._wants_next

    def nextId(self) -> int:
        skipped = skipped_steps(self._workspace.session)
        return next((step for step in range(self._step + 1, STEPS) if step not in skipped), -1)
