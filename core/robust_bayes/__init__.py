"""Classification that holds however the training data's gaps are filled.

The names in `__all__`, and `robust_bayes.estimators`, are the public API; docs/python-api.md describes them.
"""

from .api import (
    attribute_auc,
    compare_imputations,
    cross_validate,
    curves,
    export,
    gaps_by_class,
    learn,
    learn_detector,
    load,
    predict,
    recalibrate,
    run_project,
    save,
    screen,
    shift,
    stability,
    subgroups,
    to_frame,
    update,
    validate_held_out,
    with_prevalence,
    with_rule,
)
from .errors import RocError
from .models.classifier.model import Classifier
from .models.one_class.detector import Detector
from .options import (
    ClassifierOptions,
    ColumnOptions,
    DecisionOptions,
    DetectorOptions,
    ExperimentOptions,
    FoldOptions,
    Priors,
    ReadOptions,
    VariableOptions,
)
from .version import __version__

__all__ = [
    "Classifier",
    "ClassifierOptions",
    "ColumnOptions",
    "DecisionOptions",
    "Detector",
    "DetectorOptions",
    "ExperimentOptions",
    "FoldOptions",
    "Priors",
    "ReadOptions",
    "RocError",
    "VariableOptions",
    "__version__",
    "attribute_auc",
    "compare_imputations",
    "cross_validate",
    "curves",
    "export",
    "gaps_by_class",
    "learn",
    "learn_detector",
    "load",
    "predict",
    "recalibrate",
    "run_project",
    "save",
    "screen",
    "shift",
    "stability",
    "subgroups",
    "to_frame",
    "update",
    "validate_held_out",
    "with_prevalence",
    "with_rule",
]
