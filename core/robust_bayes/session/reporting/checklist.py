"""The items of TRIPOD+AI, each with where a report meets it and what is left to its authors."""

import re

from ...messages import Later, tr, tr_as
from ...reports import Block, Grid, Paragraph, Work
from ...variables.columns.kinds import words_of_name
from ...variables.columns.outcome_names import events_in
from ..state import Session

_CLINICAL = (
    r"pa[ct]ient\w*|diagnos\w*|disease|ill|sick|healthy|death|died|mortality|malignant|benign|tumou?r\w*|cancer|diabet\w*"
    r"|\w*thyroid|glucose|glucosa|bmi|imc|cholesterol|chol|creatinine?a?|bilirubin|albumin|ha?emoglobin|sbp|systolic|ecg|icu"
    r"|therapy|symptoms?|nodes|\w*(患者|诊断|血压|血糖|死亡)\w*"
)
_LEAD = Later(
    "The items are those of TRIPOD+AI (Collins et al., 2024), in short. Use the statement's own checklist for a "
    "submission. A dash under the second heading means that the data cannot tell."
)


def checklist(session: Session, has_model: bool, has_commands: bool) -> list[Block]:
    findings = {name for result in session.results for name in result.findings}
    is_external = any(result.is_external for result in session.results)
    is_whole = has_model or session.model_in_use.scorecard.points is not None
    cases = tr("Participants") if session.training else ""
    results = tr("Performance") if any(result.is_scored for result in session.results) else ""
    subgroups = tr("By subgroup") if "subgroups" in findings else ""
    updated = tr("External validation") if "recalibration" in findings else ""
    compared = tr("External validation") if is_external else ""
    methods, supplement = tr("Methods"), tr("Supplement")
    model = (supplement if has_model else tr("The model")) if is_whole else ""
    terms = tr("Terms of use") if is_whole else tr("The supplement of the full model, or the calculator")
    items = [
        ("1", tr("Title"), tr("Title"), tr("The population")),
        ("2", tr("Abstract"), tr("Summary"), tr("Setting, aims, meaning and registration")),
        ("3a–c", tr("Background"), "", tr("Context, earlier models, users, known inequalities")),
        ("4", tr("Objectives"), "", tr("Development, evaluation or both")),
        ("5a–b", tr("Data"), "", tr("Sources, why these, and their dates")),
        ("6a–c", tr("Participants"), cases, tr("Setting, centres, eligibility, treatments")),
        ("7", tr("Data preparation"), methods, tr("Any cleaning before RoC, and quality checks")),
        ("8a–c", tr("Outcome"), methods, tr("How, when and by whom it was assessed; blinding")),
        ("9a–c", tr("Predictors"), methods, tr("Why these; how, when and by whom measured")),
        ("10", tr("Sample size"), methods if "sample_size" in findings else "", tr("Why it is enough")),
        ("11", tr("Missing data"), methods, tr("Why values are missing")),
        ("12a–c, e, g", tr("Analysis"), methods, tr("Why this kind of model")),
        ("12d, 23b", tr("Clusters"), subgroups, tr("Differences between centres, if there are several")),
        (
            "12f, 24",
            tr_as("of a model", "Updating"),
            updated,
            "" if updated else tr("Any updating, or that there was none"),
        ),
        ("13", tr("Class imbalance"), methods, tr("Any sampling by outcome before RoC")),
        ("14", tr("Fairness"), subgroups, tr("How it was addressed")),
        ("15", tr_as("of a model", "Output"), methods, tr("Why this rule or threshold, and when it was set")),
        ("16, 20c", tr("Training and evaluation data"), compared, tr("Differences in setting and in definitions")),
        ("17", tr("Ethics"), "", tr("Approval and consent")),
        ("18a–e", tr("Open science"), "", tr("Funding, interests, protocol, registration, data")),
        (
            "18f",
            tr_as("of a program", "Code"),
            supplement if has_commands else "",
            tr("Where the project file or the commands are kept"),
        ),
        ("19", tr("Patient involvement"), "", tr("Any, or that there was none")),
        ("20a–b", tr("Flow and characteristics"), cases, tr("Dates, treatments, demographic groups")),
        ("21", tr("Numbers analysed"), results or cases, ""),
        ("22", tr("The full model"), model, terms),
        ("23a", tr("Performance"), results, "" if subgroups else tr("Key subgroups")),
        ("25, 26", tr("Discussion"), "", tr("Interpretation, fairness and limitations")),
        (
            "27a–c",
            tr_as("of a model", "Use"),
            tr("Methods (unknown values)"),
            tr("Poor inputs, users' skills, next studies"),
        ),
    ]
    rows = [(f"{number} {topic}", where or "–", left or tr("Nothing")) for number, topic, where, left in items]
    header = tr("Item"), tr("In this report"), tr("For the authors to add")
    return [Paragraph(_LEAD(), (Work.COLLINS,)), Grid("TRIPOD+AI", header, rows, 3)]


def looks_clinical(session: Session) -> bool:
    """Whether the columns' names, or the outcomes, are those of a study of patients."""
    schema = session.model_in_use.schema
    names = (*schema.columns, *schema.classes, *(each.label for each in schema.variables))
    words = {word for name in names for word in words_of_name(name)}
    return bool(events_in(*schema.classes, schema.variables[-1].name) & {"relapse", "readmission"}) or any(
        re.fullmatch(_CLINICAL, word) for word in words
    )
