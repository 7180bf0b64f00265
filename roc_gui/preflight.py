"""Qt aborts where it has no display or lacks a system library. These checks give a message instead."""

import os
import sys

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0"
)
_WITHOUT_WINDOW = "The command line needs no window: see 'roc --help'."


def refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 2


def install_advice(cause: str) -> str:
    if sys.platform != "linux":
        return f"The wizard cannot start: {cause}\nInstall RoC again. {_WITHOUT_WINDOW}"
    return (
        f"The wizard cannot start: {cause}\nOn Debian or Ubuntu, install Qt's system libraries with:\n"
        f"  sudo apt-get install {_PACKAGES}\n{_WITHOUT_WINDOW}"
    )


def obstacle() -> str | None:
    """The reason why no window can open, if known before Qt starts."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    has_display = os.environ.get("DISPLAY") or (not platform and os.environ.get("WAYLAND_DISPLAY"))
    if sys.platform != "linux" or platform not in ("", "xcb") or has_display:
        return None
    cause = "there is no display. Run it from a desktop, or connect with 'ssh -X'"
    return f"The wizard cannot start: {cause}.\n{_WITHOUT_WINDOW}"
