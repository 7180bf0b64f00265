"""The one-class detector as a model family."""

from collections.abc import Sequence

from ...choices import Choices, Experiment, Question
from ...options import DecisionOptions
from ...progress import Progress
from ...storage import Document
from ...variables import Cases, Definition, Matched, Training
from ..family import Description, DetectorFamily, Learned
from . import document, report
from .comparison import Comparison
from .detections import Detections, detect
from .detector import Detector, learn_detector
from .experiment import METHODS, compare
from .imputation_report import Imputations
from .targets import Targets, select_targets


class OneClass(DetectorFamily[Detector]):
    name = Detector.kind
    learning_choices: tuple[str, ...] = ("target", "group", "time", "reference_from", "reference_until", "detector")
    documents: Sequence[type[Document]] = (
        document.DetectorV1,
        document.DetectorV2,
        document.DetectorV3,
        document.DetectorV4,
    )
    to_document = staticmethod(document.document_of)
    from_document = staticmethod(document.detector_from)

    def prepare(self, definition: Definition, choices: Choices, progress: Progress) -> Targets:
        return select_targets(definition, choices, progress)

    def check_saveable(self, training: Training, choices: Choices) -> None:
        assert isinstance(training, Targets)
        document.check_saveable(training, choices.detector)

    def learn(self, training: Training, choices: Choices, progress: Progress) -> Learned[Detector]:
        assert isinstance(training, Targets)
        detector, imputed = learn_detector(training, choices.detector, progress)
        return Imputations(detector, detector.notes, training, imputed)

    def answer(self, model: Detector, matched: Matched, deciding: DecisionOptions, progress: Progress) -> Detections:
        return detect(model, matched, deciding, progress)

    def validate(self, training: Training, choices: Choices, question: Question, progress: Progress) -> Comparison:
        asked = question.subject
        assert isinstance(training, Targets)
        assert isinstance(asked, Experiment)
        methods = METHODS if asked.all_methods else [choices.detector.imputation]
        return compare(training, choices.detector, asked.options, methods, asked.workers, progress)

    def describe(self, model: Detector, cases: Cases | None = None) -> Description:
        parts = report.statistics(model, cases), report.settings(model), [report.methods(model)], report.figures(model)
        return Description(*parts, () if cases is None else report.findings(model))
