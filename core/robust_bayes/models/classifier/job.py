"""What a learner is asked for."""

from dataclasses import replace
from typing import NamedTuple

from ...errors import RocError
from ...messages import Later
from ...options import ClassifierOptions
from ...phrases import quoted
from ...tables import normalized
from ...variables import Schema
from .model import Classifier

_NO_ORDER = {
    "rising": Later("{name} cannot be rising: its categories have no order. Make it ordinal."),
    "falling": Later("{name} cannot be falling: its categories have no order. Make it ordinal."),
    "straight": Later("{name} cannot be straight: its categories have no order. Make it ordinal."),
}


class Job(NamedTuple):
    """`target` is the class that shapes and points speak of. The `options` name attributes exactly."""

    options: ClassifierOptions
    target: int

    @classmethod
    def of(cls, options: ClassifierOptions, schema: Schema, target: int) -> "Job":
        """What is asked of a column that is set aside is dropped."""
        aside = set(map(normalized, schema.columns)) - {normalized(each.name) for each in schema.attributes}
        always_use = (schema.attribute(name).name for name in options.always_use if normalized(name) not in aside)
        shapes = {
            schema.attribute(name).name: shape for name, shape in options.shape.items() if normalized(name) not in aside
        }
        for name, shape in shapes.items():
            if not schema.attribute(name).has_an_order:
                raise RocError(_NO_ORDER[shape](name=quoted(name)))
        return cls(replace(options, always_use=tuple(dict.fromkeys(always_use)), shape=shapes), target)

    def required(self, classifier: Classifier) -> list[int]:
        """The attributes that must be used."""
        return [classifier.attributes.index(name) for name in self.options.always_use if name in classifier.attributes]
