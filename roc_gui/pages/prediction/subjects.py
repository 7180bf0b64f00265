"""The controls for each source of cases in step 6."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import CaseFile, Experiment, HeldOut, Screening, Subject, Unlabelled, default_test_reading
from robust_bayes.errors import RocError
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.options import ExperimentOptions
from robust_bayes.phrases import shortened
from robust_bayes.session import NEEDS_DATA, Session, is_filtered_by_outcome, with_case_file
from robust_bayes.tables import parse_number_list

from ...widgets import dialogs
from ...widgets.controls import Text, button, label
from ...widgets.layouts import caption, row
from ...widgets.option_controls import OptionControls
from ...workspace import Workspace
from .file_dialog import CaseFileDialog
from .mend_dialog import MendDialog


class SubjectPanel(QWidget):
    """`changed` redraws the page; `ask` puts the panel's subject to the model."""

    title: Later

    def __init__(
        self, parent: QWidget, workspace: Workspace, changed: Callable[[], None], ask: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self.workspace, self.changed, self.ask = workspace, changed, ask
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def subject(self) -> Subject | None:
        raise NotImplementedError

    def draw(self, session: Session) -> None:
        """Update the controls."""

    def invitation(self) -> str:
        """The text shown until there is a result."""
        raise NotImplementedError


class FilePanel(SubjectPanel):
    title = Later("A file")

    @property
    def file(self) -> CaseFile | None:
        return self.workspace.current.choices.case_file

    def build(self) -> None:
        self._name = label(self, wrap=False)
        self._name.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 10))  # it gives way to the help
        choose = button(self, tr("Choose a file…"), lambda: self.browse(self.take))
        self._options = button(self, tr("Columns and layout…"), self.open_options)
        self._go = button(self, tr("&Classify"), lambda: self.use(self.file) if self.file else None)
        row(self, choose, self._name, None, self._options, self._go)

    def browse(self, chosen: Callable[[Path], None]) -> None:
        dialogs.choose_file(
            self, self.workspace.settings, tr("Choose the cases to classify"), dialogs.DATA_FILES, chosen
        )

    def take(self, path: Path) -> None:
        self.use_as_earlier(CaseFile(str(path), default_test_reading(self.workspace.current.choices.reading)))

    def use_as_earlier(self, file: CaseFile) -> None:
        """A file from the source of an earlier one is mended as that was."""
        self._choose(file)
        self.workspace.advance(
            [lambda session, progress: with_case_file(session, file, progress)], self.ask, can_undo=False
        )

    def use(self, file: CaseFile) -> None:
        self._choose(file)
        self.ask()

    def _choose(self, file: CaseFile) -> None:
        """Prefer the file on disk, which may be newer, to a project's copy."""
        session = self.workspace.current.choose(case_file=file)
        prefers_disk = Path(file.path).is_file() and file.path not in session.choices.paths
        self.workspace.show(session.releasing(file.path) if prefers_disk else session)

    def open_mending(self, column: str) -> None:
        model = self.workspace.current.model
        if self.file and model:
            MendDialog(self, self.workspace, model.schema, self.file, column, self.use).open()

    def open_options(self) -> None:
        model = self.workspace.current.model
        if self.file and model:
            CaseFileDialog(self, self.workspace, model.schema, self.file, self.use).open()

    def subject(self) -> CaseFile | None:
        return self.file

    def draw(self, session: Session) -> None:
        self._name.setText(shortened(Path(self.file.path).name, 30) if self.file else "")
        for control in (self._options, self._go):
            control.setEnabled(self.file is not None)

    def invitation(self) -> str:
        if self.file:
            return tr("Press Classify to answer the cases in this file.")
        return tr("Choose a file of cases, or drop one here. If it has the outcome, the answers are also scored.")


class UnlabelledPanel(SubjectPanel):
    title = Later("Cases without an outcome")

    def build(self) -> None:
        self._lead = label(self)
        row(self, self._lead, button(self, tr("&Classify"), self.ask), grow=self._lead)

    def draw(self, session: Session) -> None:
        text = tr_n(
            "The database has {count} case whose outcome is missing.",
            "The database has {count} cases whose outcome is missing.",
            session.unlabelled,
        )
        self._lead.setText(
            tr("Those that a filter left out are included.") if is_filtered_by_outcome(session) else text
        )

    def subject(self) -> Subject:
        return Unlabelled()

    def invitation(self) -> str:
        return tr("Press Classify to answer them.")


class HeldOutPanel(UnlabelledPanel):
    title = Later("The held-out cases")

    def draw(self, session: Session) -> None:
        held_out = session.definition.held_out if session.definition else None
        condition = shortened(session.choices.variables.hold_out or "", 50)
        cases = held_out.cases if held_out else 0
        text = tr_n(
            "{count} case in which {condition}.", "{count} cases in which {condition}.", cases, condition=condition
        )
        self._lead.setText(text if held_out else "")

    def subject(self) -> Subject:
        return HeldOut()


class ScreeningPanel(SubjectPanel):
    title = Later("The database itself")

    def build(self) -> None:
        row(self, None, button(self, tr("&Screen"), self.ask))

    def draw(self, session: Session) -> None:
        self.setEnabled(not session.is_loaded)

    def subject(self) -> Screening:
        return Screening()

    def invitation(self) -> str:
        if self.workspace.current.is_loaded:
            return tr("Screening needs the database, which a saved detector does not come with.")
        return tr("Press Screen to compare each target with the other targets. Any remaining cases are judged as new.")


class FoldsPanel(SubjectPanel):
    title = Later("Cross-validation")
    choice = "folds"
    action = Later("&Cross-validate")
    purpose = Later("Each part of the database in turn is held out, and classified by what is learned from the rest.")

    def build(self) -> None:
        self._options = OptionControls(self.workspace, self.choice)
        captions = {"folds": tr("Folds"), "repeats": tr("Repeats"), "seed": tr("Seed")}
        numbers = [self._options.number(self, name, text) for name, text in captions.items()]
        for number in numbers:
            number.setMaximumWidth(number.minimumWidth())
            number.setMinimumWidth(number.minimumWidth() * 3 // 4)  # leaves room for the help
        captioned = (part for number in numbers for part in (caption(number), number))
        self._row = row(self, *captioned, None, button(self, self.action(), self.ask))

    def draw(self, session: Session) -> None:
        self.setEnabled(not session.is_loaded)
        self._options.draw()

    def subject(self) -> Subject:
        session = self.workspace.current
        if not session.detects:
            return session.choices.folds
        return Experiment(ExperimentOptions(**asdict(session.choices.folds), missingness=(0.0,)), all_methods=False)

    def invitation(self) -> str:
        return NEEDS_DATA() if self.workspace.current.is_loaded else self.purpose()


class ExperimentPanel(FoldsPanel):
    title = Later("Compare imputations")
    choice = "experiment"
    action = Later("&Compare")
    purpose = Later(
        "Entries are deleted from the training targets at each rate, and the four imputation methods fill the same "
        "gaps. With many repeats this takes a minute or more."
    )

    def build(self) -> None:
        super().build()
        self._percents = Text(self, tr("Delete (%)"), "", self._set_rates)
        self._percents.setMinimumWidth(self.fontMetrics().horizontalAdvance("0; 20;"))
        self._row.insertWidget(self._row.count() - 2, caption(self._percents))
        self._row.insertWidget(self._row.count() - 2, self._percents, 100)
        self.setTabOrder(self._options["seed"], self._percents)

    def _set_rates(self, text: str) -> None:
        with self.workspace.complaining():
            shares = parse_number_list(text.replace("%", ""))
            if not all(0 <= share <= 95 for share in shares):
                raise RocError(tr("Each share to delete must be from 0 to 95 per cent."))
            self._options.set("missingness", tuple(share / 100 for share in shares))

    def draw(self, session: Session) -> None:
        super().draw(session)
        # With a decimal point in every language, as a lone 2,5 would read back as two numbers.
        self._percents.show_value("; ".join(f"{100 * rate:g}" for rate in session.choices.experiment.missingness))

    def subject(self) -> Experiment:
        return Experiment(self.workspace.current.choices.experiment)
