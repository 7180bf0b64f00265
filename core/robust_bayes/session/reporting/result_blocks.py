"""A session's model and results as report blocks, whichever branch it took."""

from collections.abc import Sequence
from pathlib import Path

from ...answers import Json, Verdict
from ...choices import CaseFile, Experiment, HeldOut, Question, Screening, TypedCase
from ...evaluation import outcomes_left_out, performance_of, risk_level_text
from ...evaluation.wording.measure_tables import accuracy_and_coverage
from ...messages import Later, tr, tr_n
from ...models.family import Description
from ...options import FoldOptions
from ...phrases import abridged, percent, quoted, shortened
from ...reports import (
    Block,
    Chart,
    Facts,
    Grid,
    Heading,
    Panels,
    Paragraph,
    cohorts_report,
    section,
    shift_in_a_sentence,
)
from ..result import Result
from ..state import Session
from .case_sheet import case_facts
from .table_one import table_one


def description_of(session: Session, with_cases: bool = False) -> Description:
    return session.family.describe(session.model, session.training.cases if session.training and with_cases else None)


def training_in_a_sentence(session: Session) -> str:
    if (training := session.training) is None:
        if session.choices.class_name or session.detects:
            return tr("Nothing can be learned from these choices yet.")
        return tr("Choose the column to predict.")
    schema = training.schema
    size = len(schema.attributes)
    if session.detects:
        cases = tr_n("{count} case", "{count} cases", training.cases.total)
        variables = tr_n("{count} variable", "{count} variables", size)
        return tr("RoC learns what is normal from {cases}, and {variables}.", cases=cases, variables=variables)
    predictors = tr_n("{count} predictor", "{count} predictors", size)
    sizes = training.class_sizes
    if schema.horizon:
        event, risk = shortened(schema.horizon.words, 60), percent(sizes[1] / sizes.sum(), 0)
        return tr(
            "RoC predicts {event} from {predictors}; the risk is {risk}.", event=event, predictors=predictors, risk=risk
        )
    positive = session.class_of_interest
    share = percent(sizes[positive] / sizes.sum(), 0)
    outcome = schema.class_in_words(schema.classes[positive])
    if schema.is_bare(schema.classes[positive]):  # its words name the column already
        text = Later("RoC predicts {outcome} from {predictors}; that is {share} of the cases.")
        return text(outcome=outcome, predictors=predictors, share=share)
    name = quoted(abridged(schema.outcome_title, 40))
    label = quoted(shortened(schema.classes[positive], 24))
    text = Later("RoC predicts {column} from {predictors}; {share} of the cases are {label}.")
    return text(column=name, predictors=predictors, share=share, label=label)


def verdict_of(session: Session, result: Result) -> Verdict:
    """The answer's verdict, extended by its findings and the training data's pitfalls."""
    verdict = result.answer.verdict()
    if not (verdict.sentences and result.is_scored):
        return verdict
    added = [session.family.analyses[name].in_a_sentence(finding) for name, finding in result.findings.items()]
    pitfalls = [each.caution for each in session.training.pitfalls] if session.training else []
    found = [
        each for name, finding in result.findings.items() for each in session.family.analyses[name].cautions(finding)
    ]
    left_out = outcomes_left_out(session.model_in_use.scorecard) if session.classifies else []
    sentences = [*verdict.sentences[:2], *filter(None, added), *verdict.sentences[2:]]
    if session.model and (horizon := session.model.schema.horizon):
        sentences.insert(2, tr("The outcome is {event}.", event=horizon.words))
    return Verdict(sentences, [*pitfalls, *left_out, *verdict.cautions, *found], verdict.is_success and not pitfalls)


def brief_verdict(session: Session, result: Result) -> Verdict:
    """Of a classifier's validation: the rule, the AUC, the level of the risks, and every caution."""
    sentences = *result.answer.verdict().sentences[:2], risk_level_text(performance_of(result.answer))
    return verdict_of(session, result)._replace(sentences=list(filter(None, dict.fromkeys(sentences))))


def _last_tested(session: Session) -> Result | None:
    """The latest result that was scored on other cases than the training ones."""
    tested = [each for each in reversed(session.results) if each.is_scored and not each.is_of_own_data]
    if not tested:
        return None
    wanted = Question(tested[0].question.subject, session.applicable_rule())  # the user may have gone back to a rule
    return next((each for each in tested if each.question == wanted), tested[0])


def final_verdict(session: Session) -> Verdict:
    if not session.classifies:
        return session.results[-1].answer.verdict() if session.results else Verdict()
    if (tested := _last_tested(session)) is None:
        return Verdict([tr("The classifier has not been tried on new cases whose outcome is known.")], is_success=False)
    verdict = verdict_of(session, tested)
    return verdict._replace(sentences=[*verdict.sentences, _origin_of_figures(tested)])


def _origin_of_figures(result: Result) -> str:
    if isinstance(result.question.subject, HeldOut):
        return tr("These figures come from the held-out cases.")
    if result.paths:
        return tr("These figures come from the cases of {file}.", file=result.paths[0].name)
    return tr("These figures come from cross-validation.")


def result_title(result: Result) -> str:
    match result.question.subject:
        case CaseFile(path) if result.is_external:
            return tr("External validation on {file}", file=Path(path).name)
        case CaseFile(path):
            return tr("Predictions for {file}", file=Path(path).name)
        case TypedCase():
            return tr("Prediction for a typed case")
        case HeldOut():
            return tr("Predictions for the held-out cases")
        case Screening():
            return tr("Screening of the database's own cases")
        case Experiment(all_methods=True):
            return tr("Comparison of imputation methods")
        case FoldOptions() | Experiment():
            return tr("Cross-validation")
    return tr("Predictions for the cases without an outcome")


def result_blocks(session: Session, result: Result) -> list[Block]:
    subject = result.question.subject
    typed = result.typed
    if typed and isinstance(subject, TypedCase):
        known = case_facts(session, subject)
        case = Grid(tr("Case"), (tr("Predictor"), tr("Value")), known, 2)
        blocks = [case if known else Paragraph(tr("Nothing is known of the case.")), *typed.report]
    else:
        blocks = [*paragraph_of(verdict_of(session, result)), *file_check(result), *result.answer.report()]
    for name, analysis in session.family.analyses.items():
        if name in result.findings:
            blocks += section(analysis.heading(), result.findings[name].report(), 3)
    return blocks


def file_check(result: Result, in_any_case: bool = False) -> list[Block]:
    """The file beside the training data: for a validation, or where something is off."""
    matched = result.cases.matched if result.cases else None
    if not (matched and matched.shift and (in_any_case or matched.is_scored or matched.shift.differing)):
        return []
    return [
        Paragraph(shift_in_a_sentence(matched.shift)),
        *cohorts_report(matched.schema, matched.shift, matched.source),
    ]


def paragraph_of(verdict: Verdict) -> list[Block]:
    return [Paragraph(verdict.text)] if verdict.text else []


def headline_of(verdict: Verdict) -> list[Block]:
    """Makes the first sentence a heading."""
    first = verdict.sentences[:1]
    rest = verdict._replace(sentences=verdict.sentences[1:])
    return [*(Heading(each, 3) for each in first), *paragraph_of(rest)]


def statistics_overview(session: Session) -> list[Block]:
    """The statistics, headed by their first finding."""
    described = description_of(session, with_cases=True)
    sentences = list(described.findings)
    if sentences and session.unlabelled and session.choices.drop_unlabelled:
        cases = tr_n("{count} case", "{count} cases", session.unlabelled)
        sentences.append(
            tr("Left out for want of an outcome: {cases}. They may differ, and no result speaks for them.", cases=cases)
        )
    return [*headline_of(Verdict(sentences)), *described.statistics]


def statistics_report(session: Session) -> list[Block]:
    """The gaps, and Table 1."""
    table = table_one(session)
    return [*description_of(session, with_cases=True).statistics_report(), *(table.report() if table else ())]


def summary_blocks(session: Session) -> list[Block]:
    """The verdict in brief, a picture, and each result in a line if none is a classifier's validation."""
    verdict = final_verdict(session)
    if session.classifies and (tested := _last_tested(session)):
        sentences = [*brief_verdict(session, tested).sentences, _origin_of_figures(tested)]
        if session.is_the_papers:
            sentences[:-1] = [accuracy_and_coverage(performance_of(tested.answer))]
            return [*headline_of(verdict._replace(sentences=sentences)), *tested.answer.overview()[:1]]
        reports = (each.report() for name, each in tested.findings.items() if name != "gains")
        curves = [block for report in reports for block in report if isinstance(block, Panels)]
        return [*headline_of(verdict._replace(sentences=sentences)), *curves]
    overview = session.results[-1].answer.overview() if session.results and session.detects else ()
    facts = [
        (shortened(result_title(result), 45), typed.word if (typed := result.typed) else result.answer.in_a_line())
        for result in session.results
    ]
    nothing = Paragraph(tr("Nothing has been predicted or cross-validated with these settings."))
    pictures = [block for block in overview if isinstance(block, Chart)]
    return [*headline_of(verdict), *pictures[:1], Heading(tr("Results")), Facts(facts) if facts else nothing]


def figures_of(session: Session, explained: Sequence[int] = (), with_cases: bool = False) -> Json:
    """The model and the last result, with the reasons for some of its cases."""
    figures = description_of(session, with_cases).figures | (session.learning.figures() if session.learning else {})
    for finding in (session.stability, session.associations, table_one(session) if with_cases else None):
        figures |= finding.figures() if finding else {}
    if not session.results:
        return {"cases": figures["training"]["cases"]} | figures
    result = session.results[-1]
    explained = [0] if isinstance(result.question.subject, TypedCase) else explained
    for more in (each.figures() for each in (*result.findings.values(), result.answer)):
        for key in figures.keys() & more.keys() & {"follow_up", "recalibration"}:  # these have a part in both
            figures[key] |= more[key]
        figures = more | figures
    if result.cases and (shift := result.cases.matched.shift):
        figures["shift"] = shift.figures()
    if verdict := verdict_of(session, result).text:
        figures["verdict"] = verdict
    return figures | (result.cases.case_figures(explained) if result.cases and explained else {})
