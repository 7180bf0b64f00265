"""The registry of model families, and saving and loading their models."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import RocError
from ..messages import tr
from ..storage import read_model_file, write_model_file
from ..tables import File
from .classifier.family import RobustBayes
from .family import AdaptableFamily, Family, Model, UpdatableFamily
from .one_class.family import OneClass

FAMILIES: dict[str, Family[Any]] = {family.name: family for family in (RobustBayes(), OneClass())}
ALL_ANALYSES = {name: analysis for family in FAMILIES.values() for name, analysis in family.analyses.items()}


def family_of(model: object) -> Family[Any]:
    family = FAMILIES.get(str(getattr(model, "kind", None)))
    if family is None:
        raise RocError(f"A robust_bayes.Classifier or Detector is needed here, not {type(model).__name__}.")
    return family


def _kind_in_words(family: Family[Any]) -> str:
    return tr("detector") if family.name == OneClass.name else family.name


def updatable_family_of(model: object) -> UpdatableFamily[Any]:
    if not isinstance(family := family_of(model), UpdatableFamily):
        kind = _kind_in_words(family)
        raise RocError(tr("Only a robust classifier can be updated. A {model} must be learned anew.", model=kind))
    return family


def adaptable_family_of(model: object) -> AdaptableFamily[Any]:
    if not isinstance(family := family_of(model), AdaptableFamily):
        kind = _kind_in_words(family)
        raise RocError(
            tr("A prevalence, recalibration and stability concern a classifier, and this is a {model}.", model=kind)
        )
    return family


def save_model(model: Model, path: Path, inputs: Iterable[Path] = ()) -> None:
    family = family_of(model)
    write_model_file(family.name, len(family.documents), family.to_document(model), path, inputs)


def load_model(file: File) -> Any:
    documents = {name: family.documents for name, family in FAMILIES.items()}
    return read_model_file(file, documents, lambda kind, document: FAMILIES[kind].from_document(document))
