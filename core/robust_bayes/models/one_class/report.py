"""Reports on a one-class detector."""

from ...answers import Json
from ...phrases import counted, percent
from ...reports import Block, Crowd, Facts, Paragraph, attributes_grid, gap_chart, gap_facts, gap_patterns
from ...variables import Cases
from .boundary import gamma_of
from .detector import Detector
from .ensemble import Ensemble

ASSUMPTION = "This branch assumes that entries are missing at random."
IMPUTATIONS = {
    "mean": "Mean or mode",
    "em": "EM",
    "averaged": "Averaged imputations",
    "ensemble": "Imputation ensemble",
}
DETECTORS = {"neighbours": "Nearest neighbours", "svm": "One-class SVM"}


def statistics(detector: Detector, cases: Cases | None) -> list[Block]:
    own, attributes = detector.statistics, detector.schema.attributes
    facts = gap_facts(own.cases, len(attributes), own.incomplete_cases, sum(own.missing_by_attribute))
    facts[0] = ("Target cases", facts[0][1])
    where = gap_chart(attributes, own.missing_by_attribute, own.cases, cases)
    if cases is None:
        return [Facts(facts, headline=True), *where]
    finding = "The normal cases have no gap of their own."
    if own.incomplete_cases:
        finding = (
            f"{percent(own.incomplete_cases / own.cases, 0)} of the normal cases have a gap, and none was dropped. "
            "Filling them is safe unless values went unrecorded because they were unusual."
        )
    details = [*where, *gap_patterns(attributes, cases)] or [attributes_grid(attributes, own.missing_by_attribute)]
    return [Paragraph(finding), Facts(facts, headline=True), *details]


def _option_facts(ensemble: Ensemble) -> list[tuple[str, str]]:
    options, columns, reference = ensemble.options, ensemble.features.width, ensemble.reference
    detail = f"mean distance to the nearest {options.neighbours}"
    if options.detector == "svm":
        detail = f"RBF kernel, nu {options.nu:g}, gamma {gamma_of(options, columns):.4g}"
    threshold = "the SVM's own boundary"
    if options.acceptance:
        held_out = "subjects" if reference and reference.groups is not None else "targets"
        threshold = f"set on held-out {held_out} to accept {100 * options.acceptance:g}%"
        threshold += " in each pattern of gaps" if reference else ""
    return [
        ("Detector", f"{DETECTORS[options.detector]} ({detail})"),
        ("Scale", ("robustly " * bool(reference) + "standardized") if options.standardize else "unscaled"),
        ("Threshold", threshold),
    ]


def setting_facts(detector: Detector) -> Facts:
    options, schema = detector.options, detector.schema
    draws = f", {counted(options.imputations, 'draw')}" if options.imputation in ("averaged", "ensemble") else ""
    draws += ", in a Gaussian copula" if detector.ensemble.copula.knots else ""
    target = "cases of any class" if detector.target is None else f"{schema.variables[-1].name} = {detector.target}"
    facts = [("Targets", target), ("Imputation", IMPUTATIONS[options.imputation] + draws)]
    return Facts([*facts, *_option_facts(detector.ensemble), ("Seed", str(options.seed))])


def settings(detector: Detector) -> list[Block]:
    return [
        setting_facts(detector),
        attributes_grid(detector.schema.attributes, detector.statistics.missing_by_attribute),
    ]


def methods(detector: Detector) -> str:
    facts = dict(setting_facts(detector).rows)
    targets, attributes = counted(detector.statistics.cases, "target"), counted(len(detector.attributes), "attribute")
    return (
        f"A one-class detector (Khan, Hoey and Lizotte) was learned from {targets} and {attributes}, {facts['Scale']}. "
        f"Gaps in the targets: {facts['Imputation']}, with seed {facts['Seed']}. Detector: {facts['Detector']}. "
        f"The threshold was {facts['Threshold']}. Gaps in a case to classify were filled with their likeliest "
        f"values given its others. {ASSUMPTION}"
    )


def figures(detector: Detector) -> Json:
    own = detector.statistics
    gaps = {"incomplete_cases": own.incomplete_cases, "missing_entries": sum(own.missing_by_attribute)}
    return {"training": {"cases": own.cases, "attributes": detector.attributes} | gaps}


def rate_text(value: float | None, error: float | None = None) -> str:
    return "n/a" if value is None else f"{value:.3f}" + ("" if error is None else f" ± {error:.3f}")


def rate_texts(tpr: float | None, tnr: float | None, auc: float | None) -> dict[str, str]:
    return {"Targets accepted (TPR)": percent(tpr, 1), "Outliers caught (TNR)": percent(tnr, 1), "AUC": rate_text(auc)}


def rates_in_words(tpr: float, tnr: float | None) -> str:
    caught = "" if tnr is None else f", and catches {percent(tnr, 0)} of the others"
    return f"It accepts {percent(tpr, 0)} of the normal cases{caught}."


def acceptance_chart(rate: float, is_promised: bool = True) -> Crowd:
    return Crowd("Of 100 normal cases" + ", at best" * (not is_promised), 1 - rate, "flagged: false alarms", "accepted")


def rate_cautions(tpr: float, tnr: float | None) -> list[str]:
    if tpr >= 0.5 and tnr is not None and tnr <= 1.5 * (1 - tpr):
        return ["it flags the others hardly more often than the normal cases"]
    cause = "as happens with a column of ids, or with the paper's unscaled SVM on columns of large numbers"
    return [f"it flags most normal cases, {cause}"] * (tpr < 0.5)
