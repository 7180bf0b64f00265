"""The licences of the packages that RoC runs on, from their own metadata."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_DISTRIBUTION = "roc-classifier"


def dependencies() -> "list[Distribution]":
    from importlib.metadata import PackageNotFoundError, distribution  # which would hold up the first window

    found: dict[str, Distribution] = {}
    waiting = [_DISTRIBUTION]
    while waiting:
        with suppress(PackageNotFoundError):  # a requirement of another system
            package = distribution(waiting.pop())
            if package.name not in found:
                found[package.name] = package
                waiting += [re.split(r"[^\w.-]", line)[0] for line in package.requires or () if "extra" not in line]
    return [found[name] for name in sorted(found, key=str.lower) if name != _DISTRIBUTION]


def licence_name(package: "Distribution") -> str:
    about = package.metadata
    classified = [line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")]
    stated = [*about.get_all("License-Expression", []), *classified, *about.get_all("License", [])]
    return str(stated[0].strip().splitlines()[0]) if stated else "see its licence file"


def licence_list() -> str:
    return "\n".join(f"{package.name} {package.version}: {licence_name(package)}" for package in dependencies())
