"""Reports on a one-class detector."""

from ...answers import Json
from ...cautions import Caution
from ...messages import Later, numeral, tr, tr_as, tr_n
from ...phrases import percent
from ...reports import Block, Crowd, Facts, Paragraph, Work, attributes_grid, gap_chart, gap_facts, gap_patterns
from ...variables import Cases
from .detector import Detector
from .scoring.boundary import gamma_of

ASSUMPTION = Later("This branch assumes that entries are missing at random.")
_WATCHING = Later(
    "Changes were sought by period: in each variable's mean beside what the others predict, in their common "
    "direction, and in each one's jitter and gaps. The limits came from the reference's own periods, and allowed for "
    "their autocorrelation and for the number of variables."
)
IMPUTATIONS = {
    "mean": Later("Mean or mode"),
    "em": Later("EM"),
    "averaged": Later("Averaged imputations"),
    "ensemble": Later("Imputation ensemble"),
}
DETECTORS = {"neighbours": Later("Nearest neighbours"), "svm": Later("One-class SVM")}


def findings(detector: Detector) -> list[str]:
    gaps = detector.statistics
    if not gaps.incomplete_cases:
        return [tr("The normal cases have no gaps.")]
    share = percent(gaps.incomplete_cases / gaps.cases, 0)
    return [
        tr("{share} of the normal cases have a gap, and none was dropped.", share=share),
        tr("Filling them is safe unless values went unrecorded because they were unusual."),
    ]


def statistics(detector: Detector, cases: Cases | None) -> list[Block]:
    gaps = detector.statistics
    attributes = detector.schema.attributes
    facts = gap_facts(gaps.cases, len(attributes), gaps.incomplete_cases, sum(gaps.missing_by_attribute))
    facts[0] = (tr("Target cases"), facts[0][1])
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
    imputation = IMPUTATIONS[options.imputation]()
    if options.imputation in ("averaged", "ensemble"):
        imputation = tr_n("{method}, {count} draw", "{method}, {count} draws", options.imputations, method=imputation)
    if detector.ensemble.copula.knots:
        imputation = tr("{method}, in a Gaussian copula", method=imputation)
    detail = tr("mean distance to the nearest {neighbours}", neighbours=options.neighbours)
    if options.detector == "svm":
        detail = tr("RBF kernel, nu {nu:g}, gamma {gamma:.4g}", nu=options.nu, gamma=gamma_of(options, columns))
    scale = (
        tr("unscaled") if not options.standardize else tr("robustly standardized") if reference else tr("standardized")
    )
    if not options.acceptance:
        threshold = Later("the SVM's own boundary")
    elif not reference:
        threshold = Later("set on held-out targets to accept {share:g}%")
    elif reference.groups is None:
        threshold = Later("set on held-out targets to accept {share:g}% in each pattern of gaps")
    else:
        threshold = Later("set on held-out subjects to accept {share:g}% in each pattern of gaps")
    kind = f"{DETECTORS[options.detector]()} ({detail})"
    return imputation, kind, scale, threshold(share=100 * (options.acceptance or 0))


def setting_facts(detector: Detector) -> Facts:
    name = detector.schema.variables[-1].name
    target = detector.target
    texts = tr("cases of any class") if target is None else f"{name} = {target}", *_settings_in_words(detector)
    titles = tr("Targets"), tr("Imputation"), tr("Detector"), tr("Scale"), tr("Threshold")
    return Facts([*zip(titles, texts, strict=True), (tr("Seed"), str(detector.options.seed))])


def settings(detector: Detector) -> list[Block]:
    missing = detector.statistics.missing_by_attribute
    return [setting_facts(detector), attributes_grid(detector.schema.attributes, missing)]


def methods(detector: Detector) -> Paragraph:
    imputation, kind, scale, threshold = _settings_in_words(detector)
    targets = tr_n("{count} target", "{count} targets", detector.statistics.cases)
    attributes = tr_n("{count} variable", "{count} variables", len(detector.attributes))
    text = tr(
        "A one-class detector (Khan, Hoey and Lizotte) was learned from {targets} and {variables}, {scaling}. Gaps in "
        "the targets: {imputation}, with seed {seed}. Detector: {detector}. The threshold was {threshold}. Gaps in a "
        "case to classify were filled with their likeliest values given its others.",
        targets=targets,
        variables=attributes,
        scaling=scale,
        imputation=imputation,
        seed=detector.options.seed,
        detector=kind,
        threshold=threshold,
    )
    watching = _WATCHING() if detector.watch and detector.watch.reference else ""
    return Paragraph.of(Paragraph(text, (Work.KHAN,)), ASSUMPTION(), watching)


def figures(detector: Detector) -> Json:
    targets = detector.statistics
    gaps = {"incomplete_cases": targets.incomplete_cases, "missing_entries": sum(targets.missing_by_attribute)}
    return {"training": {"cases": targets.cases, "attributes": detector.attributes} | gaps}


def rate_text(value: float | None, error: float | None = None) -> str:
    if value is None:
        return tr("n/a")
    return numeral(value, ".3f") + ("" if error is None else f" ± {numeral(error, '.3f')}")


def rates_in_words(tpr: float, tnr: float | None) -> str:
    if tnr is None:
        return tr("It accepts {accepted} of the normal cases.", accepted=percent(tpr, 0))
    return tr(
        "It accepts {accepted} of the normal cases, and catches {caught} of the others.",
        accepted=percent(tpr, 0),
        caught=percent(tnr, 0),
    )


def acceptance_chart(rate: float, is_promised: bool = True) -> Crowd:
    title = tr("Of 100 normal cases") if is_promised else tr("Of 100 normal cases, at best")
    return Crowd(title, 1 - rate, tr("flagged: false alarms"), tr_as("cases", "accepted"))


def rate_cautions(tpr: float, tnr: float | None) -> list[Caution]:
    if tpr >= 0.5 and tnr is not None and tnr <= 1.5 * (1 - tpr):
        return [Caution("misses outliers")]
    return [Caution("flags normal cases")] if tpr < 0.5 else []
