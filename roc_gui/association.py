"""Registers RoC's file types on Windows, where no installer has done so."""

import sys
from pathlib import Path

from robust_bayes.errors import RocError
from robust_bayes.messages import tr

_KINDS = {".rocp": ("RoC.Project", "RoC project"), ".roc": ("RoC.Classifier", "RoC classifier")}
_NO_PACKAGE = 15700  # APPMODEL_ERROR_NO_PACKAGE


def _opening_command() -> str:
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return f'"{program.with_name("roc-gui.exe")}" "%1"'
    return f'"{program.with_name("pythonw.exe")}" -P -m roc_gui "%1"'


def associate(classes: str = r"Software\Classes") -> None:
    """Register for this user only, which needs no administrator."""
    if sys.platform == "win32":
        import ctypes
        import winreg

        if ctypes.windll.kernel32.GetCurrentPackageFullName(ctypes.byref(ctypes.c_uint()), None) != _NO_PACKAGE:
            raise RocError(
                tr(
                    "This Python is from the Microsoft Store, and Windows keeps its changes to file types private. "
                    "Right-click a .rocp file instead, choose 'Open with', and pick roc-gui.exe."
                )
            )
        try:
            for suffix, (name, title) in _KINDS.items():
                for key, value in ((suffix, name), (name, title), (rf"{name}\shell\open\command", _opening_command())):
                    winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"{classes}\{key}", winreg.REG_SZ, value)
        except OSError as error:
            raise RocError(
                tr("Windows did not allow it: {cause}. Use 'Open with' on such a file instead.", cause=error.strerror)
            ) from None
        ctypes.windll.shell32.SHChangeNotify(0x08000000, 0, None, None)  # SHCNE_ASSOCCHANGED
