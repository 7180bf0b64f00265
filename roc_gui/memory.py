"""What the wizard keeps between runs: its window, folders, recent files, and unfinished work, as a project."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths

from robust_bayes.errors import RocError
from robust_bayes.session import Project, keep_project

from .jobs import JobRunner, LatestJob
from .saved import work_in

_MOST_RECENT = 6


def data_folder() -> Path:
    """ROC_HOME overrides the system's place for application data."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("ROC_HOME") or Path(usual, "RoC"))
    with suppress(OSError):  # the wizard works without it, and only forgets
        folder.mkdir(parents=True, exist_ok=True)
    return folder


class Memory(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.folder = data_folder()
        self._settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat, self)
        self._unfinished = self.folder / f"unfinished-{os.urandom(6).hex()}.rocp"
        self._lock = _lock_of(self._unfinished)
        self._kept: object = None
        self.keeper = JobRunner("roc-keeper", self)
        self._keeping = LatestJob(self.keeper, self)

    def recall(self, key: str, kind: type, default: Any = None) -> Any:
        try:
            value = json.loads(str(self._settings.value(key)))
        except ValueError:
            return default
        return value if isinstance(value, kind) else default

    def remember(self, key: str, value: Any) -> None:
        self._settings.setValue(key, json.dumps(value))
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self.recall("recent", list, []) if isinstance(name, str)]

    def add_recent(self, path: Path) -> None:
        others = [str(each) for each in self.recent if each != path]
        self.remember("recent", [str(path), *others][:_MOST_RECENT])

    def keep(self, project: Project | None) -> None:
        """Note the work in hand, or that there is none. The lock tells live work from that of a crash."""
        work = project and (work_in(project.session), project.session.checksums)
        if work != self._kept and (self._lock.isLocked() or self._lock.tryLock(0)):
            self._kept = work
            self._keeping.start(lambda _: self._write(project), lambda _: None)

    def _write(self, project: Project | None) -> None:
        with suppress(OSError, RocError):
            keep_project(project, self._unfinished) if project else self._unfinished.unlink(missing_ok=True)

    def close(self) -> None:
        self.keeper.close()
        self._write(None)
        self._lock.unlock()

    def crashed_run(self) -> Path | None:
        """The latest run that no open wizard owns."""
        with suppress(OSError):
            found = (*self.folder.glob("unfinished-*.rocp"), *self.folder.glob("unfinished-*.json"))
            for path in sorted(found, key=lambda each: -each.stat().st_mtime):
                lock = _lock_of(path)
                if lock.tryLock(0):
                    lock.unlock()
                    return path
        return None


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock
