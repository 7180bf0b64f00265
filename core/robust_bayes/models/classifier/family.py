"""The robust Bayesian classifier as a model family."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...choices import Choices, Mending, Question
from ...errors import RocError, checked
from ...evaluation import Recalibrated, Stability, Usage, Validated, Validation, attribute_aucs, stability_of
from ...messages import tr
from ...options import FoldOptions
from ...progress import Progress
from ...reports import gaps_by_class, gaps_in_words
from ...scorecards import rare_classes
from ...storage import Document
from ...tables import Table
from ...variables import Cases, Training
from ..family import AdaptableFamily, ClassifierFamily, Description, UpdatableFamily
from . import document, report
from .additive import updating as by_totals
from .additive.fit import Additive
from .analyses.registry import ANALYSES
from .earlier import documents as earlier
from .learning import at_prevalence, learn_as_chosen, learner_of, validate_as_chosen
from .model import Classifier
from .naive_bayes import updating as by_counts
from .updating import with_level_kept


class RobustBayes(ClassifierFamily[Classifier], UpdatableFamily[Classifier], AdaptableFamily[Classifier]):
    name = Classifier.kind
    learning_choices: tuple[str, ...] = ("classifier", "group", "drop_unlabelled", "priors", "tune", "prevalence")
    analyses = ANALYSES
    documents: Sequence[type[Document]] = (
        earlier.ClassifierV1,
        earlier.ClassifierV2,
        earlier.ClassifierV3,
        document.ClassifierV4,
    )
    to_document = staticmethod(document.document_of)
    from_document = staticmethod(document.classifier_from)
    learn = staticmethod(learn_as_chosen)
    learner = staticmethod(learner_of)
    at_prevalence = staticmethod(at_prevalence)

    def recalibrated(self, model: Classifier, found: Recalibrated) -> Classifier:
        note = model.usage.note if model.usage else ""
        usage = Usage.of(found.before.options, model.classes, note, Validated.of(found.after))
        usage = usage._replace(wording=model.usage.wording) if model.usage else usage
        return replace(
            model.recalibrated(found.recalibration), usage=usage, schema=model.schema.with_source(found.source)
        )

    def stability(
        self, model: Classifier, training: Training, choices: Choices, workers: int | None, progress: Progress
    ) -> Stability:
        make_learner = partial(learner_of, choices=choices)
        return stability_of(model.scorecard, training, make_learner, choices.deciding, workers, progress)

    def with_stability(self, model: Classifier, stability: Stability) -> Classifier:
        return replace(model, sampling=stability.ranges)

    def is_safe_to_share(self, model: Classifier) -> bool:
        return isinstance(model.fit, Additive) and not (model.fit.is_updatable or rare_classes(model.scorecard).any())

    def update(
        self, model: Classifier, table: Table, mending: Mending, forget: bool, drop_unlabelled: bool, progress: Progress
    ) -> Classifier:
        if isinstance(model.fit, Additive):
            new = by_totals.updated(model, table, mending, forget, drop_unlabelled, progress)
        elif model.fit.is_updated_by_counts:
            new = by_counts.updated(
                by_counts.emptied(model) if forget else model, table, mending, drop_unlabelled, progress
            )
        else:
            raise RocError(
                tr(
                    "This classifier is a fixed scorecard, which new cases cannot update. Learn it again with "
                    "--updatable, or recalibrate it to the new cases."
                )
            )
        return with_level_kept(model, new)

    def validate(self, training: Training, choices: Choices, question: Question, progress: Progress) -> Validation:
        folds = checked(FoldOptions, question.subject)
        return validate_as_chosen(training, choices, folds, question.deciding, progress)

    def describe(self, model: Classifier, cases: Cases | None = None) -> Description:
        if not model.census.cases:
            raise RocError(tr("No case is left to learn from."))
        figures = report.figures(model)
        tests = []
        if cases is not None:
            tests = gaps_by_class(model.schema.attributes, model.classes, cases.weighted(None))
            figures["gaps_by_class"] = [test._asdict() for test in tests]
            figures["attribute_auc"] = attribute_aucs(model.schema, cases)
        statistics = [
            *report.statistics(model, cases, tests),
            *report.aucs_alone(model, figures.get("attribute_auc", {})),
        ]
        return Description(
            statistics=statistics,
            settings=report.settings(model),
            methods=report.methods(model),
            figures=figures,
            findings=() if cases is None else gaps_in_words(tests),
            learned=partial(report.weights_report, model),
            effects=partial(report.effects, model),
            in_full=partial(report.in_full, model),
            adaptations=[each.in_a_sentence(model.classes) for each in model.recalibrations],
        )
