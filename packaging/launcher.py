"""Where both programs of the packaged application start. Their names tell them apart."""

import multiprocessing
import os
import sys
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    if home := os.environ.get("ROC_HOME"):
        return Path(home, "cache")
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "RoC", "cache")
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/RoC"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "RoC")


def keep_font_cache() -> None:
    """PyInstaller gives matplotlib a temporary folder, so every start would read all of the system's fonts again.

    The list names matplotlib's own fonts by relative paths, so it holds when the application is moved.
    """
    with suppress(OSError, RuntimeError):  # with no home to write in, the temporary folder serves
        folder = cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            os.environ["MPLCONFIGDIR"] = str(folder)


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:3] == ["-P", "-m", "roc_gui"]:  # how roc starts the wizard, taking sys.executable for Python
        arguments = arguments[3:]
    elif Path(sys.executable).stem.lower() == "roc":
        from roc_cli.main import main as command_line

        return command_line(arguments)
    from roc_gui.__main__ import main as wizard

    return wizard(arguments=arguments)


if __name__ == "__main__":
    multiprocessing.freeze_support()
    keep_font_cache()
    sys.exit(main())
