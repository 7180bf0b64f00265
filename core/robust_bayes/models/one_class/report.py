"""Reports on a one-class detector."""

from ...answers import Json
from ...cautions import Caution
from ...phrases import counted, percent
from ...reports import Block, Crowd, Facts, Paragraph, Work, attributes_grid, gap_chart, gap_facts, gap_patterns
from ...variables import Cases
from .detector import Detector
from .scoring.boundary import gamma_of

ASSUMPTION = "This branch assumes that entries are missing at random."
_WATCHING = (
    " Changes were sought by period: in each variable's mean beside what the others predict, in their common "
    "direction, and in each one's jitter and gaps. The limits came from the reference's own periods, and allowed for "
    "their autocorrelation and for the number of variables."
)
IMPUTATIONS = {
    "mean": "Mean or mode",
    "em": "EM",
    "averaged": "Averaged imputations",
    "ensemble": "Imputation ensemble",
}
DETECTORS = {"neighbours": "Nearest neighbours", "svm": "One-class SVM"}


def findings(detector: Detector) -> list[str]:
    gaps = detector.statistics
    if not gaps.incomplete_cases:
        return ["The normal cases have no gaps."]
    return [
        f"{percent(gaps.incomplete_cases / gaps.cases, 0)} of the normal cases have a gap, and none was dropped.",
        "Filling them is safe unless values went unrecorded because they were unusual.",
    ]


def statistics(detector: Detector, cases: Cases | None) -> list[Block]:
    gaps = detector.statistics
    attributes = detector.schema.attributes
    facts = gap_facts(gaps.cases, len(attributes), gaps.incomplete_cases, sum(gaps.missing_by_attribute))
    facts[0] = ("Target cases", facts[0][1])
    details: list[Block] = [*gap_chart(attributes, gaps.missing_by_attribute, gaps.cases, cases)]
    if cases is not None:
        details += gap_patterns(attributes, cases)
        details = details or [attributes_grid(attributes, gaps.missing_by_attribute)]
    return [Facts(facts, headline=True), *details]


def _settings_in_words(detector: Detector) -> tuple[str, str, str, str]:
    """The imputation, the kind of detector, the scale and the threshold."""
    options = detector.options
    columns = detector.ensemble.features.width
    reference = detector.ensemble.reference
    draws = f", {counted(options.imputations, 'draw')}" if options.imputation in ("averaged", "ensemble") else ""
    draws += ", in a Gaussian copula" if detector.ensemble.copula.knots else ""
    detail = f"mean distance to the nearest {options.neighbours}"
    if options.detector == "svm":
        detail = f"RBF kernel, nu {options.nu:g}, gamma {gamma_of(options, columns):.4g}"
    scale = "unscaled" if not options.standardize else "robustly standardized" if reference else "standardized"
    threshold = "the SVM's own boundary"
    if options.acceptance:
        held_out = "subjects" if reference and reference.groups is not None else "targets"
        threshold = f"set on held-out {held_out} to accept {100 * options.acceptance:g}%"
        threshold += " in each pattern of gaps" if reference else ""
    return IMPUTATIONS[options.imputation] + draws, f"{DETECTORS[options.detector]} ({detail})", scale, threshold


def setting_facts(detector: Detector) -> Facts:
    name = detector.schema.variables[-1].name
    target = detector.target
    texts = "cases of any class" if target is None else f"{name} = {target}", *_settings_in_words(detector)
    titles = "Targets", "Imputation", "Detector", "Scale", "Threshold"
    return Facts([*zip(titles, texts, strict=True), ("Seed", str(detector.options.seed))])


def settings(detector: Detector) -> list[Block]:
    missing = detector.statistics.missing_by_attribute
    return [setting_facts(detector), attributes_grid(detector.schema.attributes, missing)]


def methods(detector: Detector) -> Paragraph:
    imputation, kind, scale, threshold = _settings_in_words(detector)
    targets = counted(detector.statistics.cases, "target")
    attributes = counted(len(detector.attributes), "variable")
    return Paragraph(
        f"A one-class detector (Khan, Hoey and Lizotte) was learned from {targets} and {attributes}, {scale}. "
        f"Gaps in the targets: {imputation}, with seed {detector.options.seed}. Detector: {kind}. "
        f"The threshold was {threshold}. Gaps in a case to classify were filled with their likeliest "
        f"values given its others. {ASSUMPTION}" + (_WATCHING if detector.watch and detector.watch.reference else ""),
        (Work.KHAN,),
    )


def figures(detector: Detector) -> Json:
    targets = detector.statistics
    gaps = {"incomplete_cases": targets.incomplete_cases, "missing_entries": sum(targets.missing_by_attribute)}
    return {"training": {"cases": targets.cases, "attributes": detector.attributes} | gaps}


def rate_text(value: float | None, error: float | None = None) -> str:
    return "n/a" if value is None else f"{value:.3f}" + ("" if error is None else f" ± {error:.3f}")


def rates_in_words(tpr: float, tnr: float | None) -> str:
    caught = "" if tnr is None else f", and catches {percent(tnr, 0)} of the others"
    return f"It accepts {percent(tpr, 0)} of the normal cases{caught}."


def acceptance_chart(rate: float, is_promised: bool = True) -> Crowd:
    title = "Of 100 normal cases" if is_promised else "Of 100 normal cases, at best"
    return Crowd(title, 1 - rate, "flagged: false alarms", "accepted")


def rate_cautions(tpr: float, tnr: float | None) -> list[Caution]:
    if tpr >= 0.5 and tnr is not None and tnr <= 1.5 * (1 - tpr):
        return [Caution("misses outliers")]
    return [Caution("flags normal cases")] if tpr < 0.5 else []
