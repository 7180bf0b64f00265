"""The log of a run: its files, settings and statistics, and every result with the command that repeats it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..classifier.model import Classifier
from ..evaluation.cross_validation import Validation
from ..evaluation.predictions import Predictions
from ..one_class.detector import Detections
from ..one_class.experiment import Comparison
from ..options import FoldOptions
from ..phrases import counted, shortened
from ..progress import Progress, silent
from ..reports import classifier, one_class, results
from ..reports.blocks import Block, Chart, Command, Facts, Grid, Heading, Paragraph
from ..reports.data import layout_text
from ..reports.html import as_html
from ..reports.text import as_text
from ..storage.atomic import write_bytes
from ..storage.model_file import Model
from ..version import __version__
from .choices import CaseFile, Experiment, TypedCase
from .command import repeat_command
from .result import Result, Superseded
from .run import Session


def statistics_blocks(session: Session, with_map: bool = True) -> list[Block]:
    model, cases = session.model, session.prepared.cases if session.prepared and with_map else None
    assert model is not None
    return classifier.statistics(model, cases) if isinstance(model, Classifier) else one_class.statistics(model, cases)


def settings_blocks(model: Model) -> list[Block]:
    return classifier.settings(model) if isinstance(model, Classifier) else one_class.settings(model)


def _methods(session: Session) -> Paragraph:
    model = session.model
    assert model is not None
    return (
        classifier.methods(model, bool(session.tuning)) if isinstance(model, Classifier) else one_class.methods(model)
    )


def summary_blocks(session: Session) -> list[Block]:
    """What was done, and each result in a line."""
    facts = [(shortened(result_title(result), 45), _outcome(result)) for result in session.results]
    outcomes = (
        Facts(facts) if facts else Paragraph("Nothing has been predicted or cross-validated with these settings.")
    )
    blocks: list[Block] = [Heading("What you did"), _methods(session), Heading("Results"), outcomes]
    if earlier := sum(each.results for each in session.superseded):
        blocks.append(Paragraph(f"The log also keeps {counted(earlier, 'earlier result')} from other settings."))
    return blocks


def _outcome(result: Result) -> str:
    answer, deciding = result.answer, result.question.deciding
    is_typed = isinstance(result.question.subject, TypedCase)
    if isinstance(answer, Detections):
        return answer.predicted[0] if is_typed else _in_a_line(one_class.detections_headline(answer))
    if isinstance(answer, Comparison):
        return one_class.comparison_line(answer)
    if isinstance(answer, Predictions) and is_typed:
        return f"{results.rule_text(deciding)}: {answer.predicted[0] or results.undecided_word(deciding)}"
    scores = answer.scores if isinstance(answer, Validation) else [answer.score]
    return f"{results.rule_text(deciding)}: {_in_a_line(results.headline(scores))}"


def _in_a_line(facts: Facts) -> str:
    return ", ".join(f"{name if name.isupper() else name[0].lower() + name[1:]} {value}" for name, value in facts.rows)


def result_title(result: Result) -> str:
    match result.question.subject:
        case CaseFile(path):
            return f"Predictions for {Path(path).name}"
        case TypedCase():
            return "Prediction for a typed case"
        case Experiment(all_methods=True):
            return "Comparison of imputation methods"
        case FoldOptions() | Experiment():
            return "Cross-validation"
    return "Predictions for the cases without a class"


def result_blocks(result: Result) -> list[Block]:
    answer, subject = result.answer, result.question.subject
    blocks: list[Block] = []
    if isinstance(subject, TypedCase):
        blocks.append(Grid("Case", ("Attribute", "Value"), list(subject.values.items()), 2))
    if isinstance(answer, Predictions):
        blocks += results.case_report(answer, 0) if blocks else results.predictions_report(answer)
    elif isinstance(answer, Validation):
        blocks += results.validation_report(answer)
    elif not isinstance(answer, Detections):
        blocks += one_class.comparison_report(answer)
    elif blocks:
        blocks.append(Paragraph(one_class.detection_verdict(answer, 0)))
    else:
        blocks += [one_class.detections_headline(answer), one_class.score_chart(answer)]
    if result.gap_costs:
        blocks += [Heading("Which gaps are worth chasing?", 3), *results.gap_costs_report(result.gap_costs)]
    if result.shortcuts:
        blocks += [
            Heading("What would the usual shortcuts have done?", 3),
            *results.shortcuts_report(result.shortcuts),
        ]
    return blocks


def _files(checksums: Mapping[Path, str]) -> list[tuple[str, str]]:
    return [fact for path, digest in checksums.items() for fact in (("File", path.name), ("SHA-256", digest))]


def log_blocks(session: Session) -> list[Block]:
    written = Paragraph(f"Written {datetime.now():%Y-%m-%d %H:%M} by RoC {__version__}.")
    blocks = [Heading("RoC log", 1), written, *_model_blocks(session)]
    for number, earlier in enumerate(session.superseded, 1):
        blocks += [Heading(f"Earlier in this run, with other settings ({number})", 1), *earlier.blocks]
    return blocks


def keeping_history(before: Session, after: Session) -> Session:
    """`after`, with the results that a changed choice has dropped kept for the log, beside their settings."""
    superseded = before.superseded
    if before.results and before.model is not after.model:
        superseded += (Superseded(_model_blocks(before, with_map=False), before.inputs, len(before.results)),)
    return replace(after, superseded=superseded)


def _model_blocks(session: Session, with_map: bool = True) -> list[Block]:
    assert session.model is not None
    choices = session.choices
    choices = replace(choices, variables=session.definition.options) if session.definition else choices
    facts = _files(session.checksums) + ([("Read as", layout_text(session.table))] if session.table else [])
    blocks: list[Block] = [*[Facts(facts)] * bool(facts), Heading("Methods"), _methods(session)]
    blocks += [Heading("Settings"), *settings_blocks(session.model)]
    if session.tuning:
        blocks += [Heading("Tuning"), *classifier.tuning_report(session.tuning)]
    blocks += [Heading("Database statistics"), *statistics_blocks(session, with_map), *session.notes]
    for result in session.results:
        blocks += [Heading(result_title(result)), *[Facts(_files(result.checksums))] * bool(result.checksums)]
        blocks += [*result_blocks(result), *result.notes]
        blocks += [Paragraph("To repeat this result:"), Command(repeat_command(choices, result))]
    if not session.results and not session.is_loaded:
        blocks += [Paragraph("To repeat this run:"), Command(repeat_command(choices, None))]
    return blocks


def save_log(session: Session, path: Path, png_of: Callable[[Chart], bytes], progress: Progress = silent) -> None:
    """As HTML, with plots drawn by `png_of`, if the name ends in .html; otherwise as text."""
    blocks = log_blocks(session)
    is_html = path.suffix.lower() in (".html", ".htm")
    text = as_html("RoC log", blocks, png_of, progress) if is_html else as_text(blocks)
    write_bytes(path, text.encode(errors="replace"), [*session.inputs, *session.checksums])
