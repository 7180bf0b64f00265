"""The licences of the packages that RoC runs on, from their own metadata."""

import re
from contextlib import suppress
from importlib.metadata import Distribution, PackageNotFoundError, distribution

from robust_bayes.messages import tr

_DISTRIBUTION = "roc-classifier"


def dependencies() -> list[Distribution]:
    packages: dict[str, Distribution] = {}
    waiting = [_DISTRIBUTION]
    while waiting:
        with suppress(PackageNotFoundError):  # a requirement of another system
            package = distribution(waiting.pop())
            if package.name not in packages:
                packages[package.name] = package
                waiting += [re.split(r"[^\w.-]", line)[0] for line in package.requires or () if "extra" not in line]
    return [packages[name] for name in sorted(packages, key=str.lower) if name != _DISTRIBUTION]


def licence_name(package: Distribution) -> str:
    meta = package.metadata
    classified = [line.rpartition(":: ")[2] for line in meta.get_all("Classifier", []) if line.startswith("License")]
    stated = [*meta.get_all("License-Expression", []), *classified, *meta.get_all("License", [])]
    return str(stated[0].strip().splitlines()[0]) if stated else tr("see its licence file")


def licence_list() -> str:
    return "\n".join(f"{package.name} {package.version}: {licence_name(package)}" for package in dependencies())
