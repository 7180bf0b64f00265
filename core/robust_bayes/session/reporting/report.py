"""The report: one model and its validations, as a paper tells of them. The log keeps everything else."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...answers import Verdict
from ...cautions import be_wary
from ...choices import CaseFile, HeldOut, Question, TypedCase
from ...errors import RocError
from ...evaluation import Curves, Thresholds, confusion, performance_of, rule_methods, side_by_side, target_of
from ...evaluation.analyses.gains import Gains
from ...evaluation.wording.measure_tables import accuracy_and_coverage
from ...messages import Later, tr, tr_as, tr_n
from ...options import DecisionOptions, FoldOptions
from ...phrases import listed, named, percent, quoted
from ...progress import Progress, silent
from ...reports import Block, Chart, Heading, Paragraph, follow_up_report, references_in, section
from ...scorecards import outcome_text, used_attributes
from ...scorecards.views.drivers import drivers
from ...version import __version__
from ..analyses import analyse, for_a_report, is_quick, is_quick_to_validate
from ..questions import ask, caught_up, decided_anew, with_associations
from ..result import Result
from ..runs import run_of, runs_report
from ..state import Session
from .checklist import checklist
from .log import check_log_name, how_to_repeat, write_blocks
from .methods import flow_of_cases, learning_methods, validation_methods
from .result_blocks import (
    brief_verdict,
    description_of,
    file_check,
    paragraph_of,
    result_blocks,
    result_title,
    verdict_of,
)
from .table_one import table_one

SUPPLEMENTS = {
    "checklist": Later("The TRIPOD+AI checklist"),
    "model": Later("The model in full"),
    "cases": Later("Every predictor, and the gaps"),
    "details": Later("Every measure, threshold and gap analysis"),
    "runs": Later("The runs that were tried"),
    "repeat": Later("Settings, and commands that repeat the results"),
}
_HEADINGS = {
    "checklist": Later("Supplement: the TRIPOD+AI checklist"),
    "model": Later("Supplement: the model in full"),
    "cases": Later("Supplement: every predictor, and the gaps"),
    "details": Later("Supplement: every measure, threshold and gap analysis"),
    "runs": Later("Supplement: the runs that were tried"),
    "repeat": Later("Supplement: settings, and commands that repeat the results"),
}
USUAL_SUPPLEMENTS = ("checklist",)
_MOST_FIGURES_OF_EFFECTS = 2
_IN_THE_SUMMARY = ("compare", "added_value")
_IN_THE_MAIN_TEXT = ("baselines", "compare", "added_value", "site", "subgroups", "recalibration")


def external_results(session: Session) -> dict[str, Result]:
    """The latest validation on each other file, by the file's name. The latest of all comes last."""
    latest = {result.paths[0].name: result for result in session.results if result.is_external and result.paths}
    return dict(sorted(latest.items(), key=lambda named_result: session.results.index(named_result[1])))


def _told_of(session: Session, rule: DecisionOptions, external: Sequence[str] | None, progress: Progress) -> Session:
    """The session with only the results to tell of, all under the rule."""
    if not session.classifies:
        if external:
            raise RocError(tr("An external validation is of a classifier."))
        return session
    files = list(external_results(session))[-1:] if external is None else external
    for file in files:
        if Path(file).name not in external_results(session):
            session = ask(session, Question(CaseFile(file), rule), progress)
            if not session.results[-1].is_external:
                raise RocError(
                    tr("{name} validates nothing: it lacks the outcome, or is the training file.", name=Path(file).name)
                )
    internal = {type(each.question.subject): each for each in session.results if each.is_scored}
    if FoldOptions not in internal and is_quick_to_validate(session):
        internal[FoldOptions] = ask(session, Question(session.choices.folds, rule), progress).results[-1]
    chosen = [internal[kind] for kind in (FoldOptions, HeldOut) if kind in internal]
    chosen += [external_results(session)[name] for name in dict.fromkeys(Path(file).name for file in files)]
    chosen += [each for each in session.results if isinstance(each.question.subject, TypedCase)]
    results = tuple(_under(rule, replace(session, results=(result,)), progress) for result in chosen)
    return _compared_alike(replace(session, results=results), progress)


def _compared_alike(session: Session, progress: Progress) -> Session:
    """A comparison with the usual models in one validation alone could give a one-sided picture."""
    if any("baselines" in result.findings for result in session.results):
        for result in session.results:
            is_due = result.is_scored and "baselines" not in result.findings
            if is_due and is_quick(session, result, session.family.analyses["baselines"]):
                session = analyse(session, result, "baselines", progress)
    return session


def _under(rule: DecisionOptions, session: Session, progress: Progress) -> Result:
    (result,) = session.results
    if result.question.deciding != rule:
        session = decided_anew(session, result, rule, progress)
        for name in result.findings:
            if name in _IN_THE_MAIN_TEXT and name not in session.results[-1].findings:
                session = analyse(session, session.results[-1], name, progress)
    return session.results[-1]


def _other_runs(whole: Session, told: Session) -> str:
    own = {run.number for result in told.results if (run := run_of(whole, result))}
    if not (others := len(whole.runs) - len(own)):
        return ""
    return tr_n(
        "{count} other run was tried, with other settings or data.",
        "{count} other runs were tried, with other settings or data.",
        others,
    )


def _summary(session: Session, rule: DecisionOptions, validations: Sequence[Result], other_runs: str) -> list[Block]:
    """Half a page that a client can read alone."""
    card = session.model_in_use.scorecard
    target = target_of(card, rule.positive)
    share = percent(card.census.classes[target] / card.census.classes[:-1].sum(), 0)
    predicted = tr_n(
        "The chance of {outcome}, from {count} predictor. The model learned from {cases}, of which {share} had that "
        "outcome.",
        "The chance of {outcome}, from {count} predictors. The model learned from {cases}, of which {share} had that "
        "outcome.",
        len(used_attributes(card)),
        outcome=outcome_text(card, target),
        cases=tr_n("{count} case", "{count} cases", card.census.cases),
        share=share,
    )
    is_external = any(result.is_external for result in validations)
    caveats = (
        *_cautions(session, validations),
        *(note.text for note in (session.associations.notes if session.associations else ()) if note.warning),
        "" if is_external else tr("It has not been tried on data from elsewhere."),
        tr("What goes with the outcome need not cause it."),
        other_runs,
    )
    how_well = [Paragraph.of(*_how_well(session, result)) for result in validations]
    odds_ratios = session.associations.in_a_sentence() if session.associations else ""
    driving = drivers(card, target) or [tr("No predictor tells much.")]
    return [
        *section(tr("What was predicted"), [Paragraph.of(predicted, session.choices.note)], 3),
        *section(tr("How well"), how_well or [Paragraph(tr("It has not been validated."))], 3),
        *section(tr("What drives it"), [Paragraph.of(*driving, odds_ratios)], 3),
        *section(tr("Caveats"), [Paragraph.of(*caveats)], 3),
    ]


def _title_as_a_sentence(result: Result) -> str:
    return tr_as("a clause as a sentence", "{clause}.", clause=result_title(result))


def _cautions(session: Session, validations: Sequence[Result]) -> Iterator[str]:
    """Each once. With several validations, those that they do not share follow their titles."""
    by_result = [verdict_of(session, result).cautions for result in validations]
    shared = [caution for own in by_result[:1] for caution in own if all(caution in each for each in by_result)]
    yield be_wary(shared)
    for result, own in zip(validations, by_result, strict=True):
        if text := be_wary(caution for caution in own if caution not in shared):
            yield _title_as_a_sentence(result)
            yield text
    if validations and (size := validations[0].sample_size) and not size.is_enough:
        yield size.in_a_sentence()


def _how_well(session: Session, result: Result) -> Iterator[str]:
    yield _title_as_a_sentence(result)
    if session.is_the_papers:
        yield accuracy_and_coverage(performance_of(result.answer))
    yield from brief_verdict(session, result).sentences
    if isinstance(gains := result.findings.get("gains"), Gains):
        yield gains.finding()
    for name in _IN_THE_SUMMARY:
        if name in result.findings:
            yield session.family.analyses[name].in_a_sentence(result.findings[name])


def _participants(session: Session) -> list[Block]:
    if (training := session.training) is None:
        return []
    schema = training.schema
    follow = follow_up_report(schema.horizon, training.cases, with_curve=False) if schema.horizon else []
    table = table_one(session)
    gaps = Paragraph.of(*description_of(session, with_cases=True).findings)
    return [*flow_of_cases(session), *follow, *(table.report() if table else ()), gaps]


def _effects(session: Session, rule: DecisionOptions) -> list[Block]:
    """The leading words and figures. A model without figures, such as a points score, is given whole."""
    blocks = description_of(session).effects(rule.positive)
    charts = [block for block in blocks if isinstance(block, Chart)]
    return [blocks[0], *charts[:_MOST_FIGURES_OF_EFFECTS]] if charts else list(blocks)


def _validation(session: Session, result: Result, is_first: bool) -> list[Block]:
    performance = performance_of(result.answer)
    findings = result.findings
    told = list(_how_well(session, result))
    if (size := result.sample_size) and not (is_first and size.is_enough):
        told.append(size.in_a_sentence())  # it is of the training cases, so the first validation speaks for it
    rest = [sentence for sentence in verdict_of(session, result).sentences if sentence not in told]
    blocks = [*paragraph_of(Verdict(rest)), *file_check(result)]
    if isinstance(curves := findings.get("curves"), Curves):
        blocks += curves.for_a_paper()
    if "risk_groups" in findings and result is session.results[-1]:
        blocks += findings["risk_groups"].report()[: 4 if result.is_external else 3]
    if is_first:
        blocks.append(confusion(performance.scores[0]))
    if isinstance(thresholds := findings.get("thresholds"), Thresholds) and performance.has_class_of_interest:
        blocks += thresholds.report() if is_first else [Paragraph(thresholds.finding())]
    if is_first and "gains" in findings:
        blocks += findings["gains"].report()[1:]  # the summary has its sentence
    for name in _IN_THE_MAIN_TEXT:
        if finding := findings.get(name):
            blocks += finding.report()
    return section(result_title(result), blocks, 3)


def _in_full(session: Session, results: Sequence[Result]) -> list[Block]:
    return [block for each in results for block in section(result_title(each), result_blocks(session, each), 3)]


def _short_title(result: Result) -> str:
    if result.paths:
        return result.paths[0].name
    return tr("Held-out cases") if isinstance(result.question.subject, HeldOut) else result_title(result)


def _main_text(session: Session, rule: DecisionOptions, other_runs: str) -> list[Block]:
    validations = [result for result in session.results if result.is_scored]
    performances = {_short_title(result): performance_of(result.answer) for result in validations}
    methods = [Paragraph(rule_methods(rule, session.model_in_use.scorecard)), *learning_methods(session)]
    results = [
        *section(tr("Participants"), _participants(session), 3),
        *section(tr("The model"), _effects(session, rule), 3),
    ]
    if associations := session.associations:
        methods.append(associations.methods)
        results += section(tr("Associations"), associations.report(with_methods=False), 3)
    results += section(tr("Performance"), side_by_side(performances), 3)
    for result in validations:
        results += _validation(session, result, result is validations[0])
    results += section(tr("Stability"), session.stability.report() if session.stability else [], 3)
    results += _in_full(session, [result for result in session.results if result.typed])
    return [
        *section(tr("Summary"), _summary(session, rule, validations, other_runs)),
        *section(tr("Methods"), [*methods, *validation_methods(session)]),
        *section(tr("Results"), results),
    ]


def _of_a_detector(session: Session, other_runs: str) -> list[Block]:
    """Every result's verdict, and the last one in full."""
    assert session.learning is not None
    results = _in_full(session, session.results[-1:])
    verdicts = [Paragraph.of(_title_as_a_sentence(each), each.answer.verdict().text) for each in session.results]
    return [
        *section(tr("Summary"), [*verdicts, Paragraph(other_runs)] if other_runs else verdicts),
        *section(tr("Methods"), [*learning_methods(session), *validation_methods(session)]),
        *section(tr("Results"), [*flow_of_cases(session), *session.learning.report(), *results]),
    ]


def _supplement(whole: Session, session: Session, rule: DecisionOptions, parts: Collection[str]) -> list[Block]:
    described = description_of(session, with_cases="cases" in parts)
    blocks = list[Block]()
    writers: dict[str, Callable[[], Sequence[Block]]] = {
        "checklist": lambda: checklist(session, "model" in parts, "repeat" in parts) if session.classifies else [],
        "model": lambda: described.in_full(rule.positive),
        "cases": described.statistics_report,
        "details": lambda: _in_full(session, session.results),
        "runs": lambda: runs_report(whole.runs),
        "repeat": lambda: how_to_repeat(session),
    }
    for part, heading in _HEADINGS.items():
        blocks += section(heading(), writers[part]() if part in parts else [])
    return blocks


def _check_supplements(parts: Collection[str]) -> None:
    if unknown := [part for part in parts if part not in SUPPLEMENTS]:
        text = tr(
            "A report has no supplement {name}. Choose from {choices}.",
            name=named(unknown),
            choices=listed(SUPPLEMENTS, 9),
        )
        raise RocError(text)


def write_report(
    session: Session,
    path: Path,
    rule: DecisionOptions,
    external: Sequence[str] | None = None,
    supplements: Collection[str] = USUAL_SUPPLEMENTS,
    progress: Progress = silent,
) -> None:
    """`external` names files that were validated on, or gives the paths of others. By default it is the latest."""
    check_log_name(path)
    _check_supplements(supplements)
    whole = caught_up(session, progress).learned(progress)
    session = for_a_report(_told_of(replace(whole, logged=False), rule, external, progress), progress)
    if session.classifies:
        session = with_associations(session, progress) if session.associations else session  # for the rule's class
        card = session.model_in_use.scorecard
        outcome = outcome_text(card, target_of(card, rule.positive))
        outcome = outcome if len(card.schema.classes) == 2 else quoted(card.schema.outcome_title)
        title = tr("A prediction model for {outcome}", outcome=outcome)
        main = _main_text(session, rule, _other_runs(whole, session))
    else:
        title = tr("Outlier detection in {name}", name=session.choices.source.name)
        main = _of_a_detector(session, _other_runs(whole, session))
    supplement = _supplement(whole, session, rule, supplements)
    source = Paragraph(
        tr("Analysed with RoC {version}, from {name}.", version=__version__, name=session.choices.source.name)
    )
    blocks = [Heading(title, 1), source, *main, *references_in([*main, *supplement]), *supplement]
    write_blocks(title, blocks, path, [*whole.inputs, *whole.checksums, *session.inputs], progress)
