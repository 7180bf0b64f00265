"""What the spec needs besides the code: the icon as a bitmap, and the third-party licences."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from gnu import gnu_files

from roc_resources import icon_path
from roc_resources.licences import dependencies, licence_list

_QT_NOTICE = (
    "Qt and PySide6 are used under the GNU LGPL, version 3. Their libraries are separate files in this "
    "application, which you may replace; their source is at https://download.qt.io."
)


def write_icon(path: Path) -> None:
    """Also as an .ico file beside it, for the Windows installer."""
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(icon_path()))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(path)):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")
    with Image.open(path) as image:
        image.save(path.with_suffix(".ico"))


def _section(title: str, path: Path) -> str:
    return f"{'=' * 78}\n{title}\n{'=' * 78}\n{path.read_text(encoding='utf-8', errors='replace')}"


def _debian_notices(binaries: Iterable[str]) -> dict[str, Path]:
    """The copyright files of the system libraries that a Linux build takes along."""
    if not shutil.which("dpkg"):
        return {}
    patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    packages = sorted({line.partition(":")[0] for line in owners.splitlines()})
    return {name: Path("/usr/share/doc", name, "copyright") for name in packages}


def _python_licence() -> Path:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for name in ("LICENSE.txt", "LICENSE_PYTHON.txt"):  # the second is conda's, on Windows
            if (path := Path(folder, name)).is_file():
                return path
    sys.exit(f"The licence of the Python in {sys.base_prefix} was not found.")


def licence_texts(binaries: Iterable[str]) -> str:
    files = gnu_files() | {"Python": _python_licence()}
    for package in dependencies():
        for file in package.files or ():
            if re.match(r"LICEN[CS]E|COPYING|NOTICE", file.name.upper()) and ".py" not in file.suffix:
                files[f"{package.name}: {file}"] = Path(str(file.locate()))
    files |= _debian_notices(binaries)
    sections = [_section(title, path) for title, path in files.items() if path.is_file()]
    return "\n\n".join([licence_list(), _QT_NOTICE, *sections])
