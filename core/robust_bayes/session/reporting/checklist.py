"""The items of TRIPOD+AI, each with where a report meets it and what is left to its authors."""

import re

from ...messages import Later, tr
from ...reports import Block, Grid, Paragraph, Work
from ...variables.columns.kinds import words_of_name
from ...variables.columns.outcome_names import events_in
from ..state import Session

_CLINICAL = (
    r"pa[ct]ient\w*|diagnos\w*|disease|ill|sick|healthy|death|died|mortality|malignant|benign|tumou?r\w*|cancer|diabet\w*"
    r"|\w*thyroid|glucose|glucosa|bmi|imc|cholesterol|chol|creatinine?a?|bilirubin|albumin|ha?emoglobin|sbp|systolic|ecg|icu"
    r"|therapy|symptoms?|nodes|\w*(患者|诊断|血压|血糖|死亡)\w*"
)
_LEAD = Paragraph(
    Later(
        "The items are those of TRIPOD+AI (Collins et al., 2024), in short. Use the statement's own checklist for a "
        "submission. A dash under the second heading means that the data cannot tell."
    ),
    (Work.COLLINS,),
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
    items = [
        ("1 Title", tr("Title"), tr("The population")),
        ("2 Abstract", tr("Summary"), tr("Setting, aims, meaning and registration")),
        ("3a–c Background", "", tr("Context, earlier models, users, known inequalities")),
        ("4 Objectives", "", tr("Development, evaluation or both")),
        ("5a–b Data", "", tr("Sources, why these, and their dates")),
        ("6a–c Participants", tr("Methods (filters)"), tr("Setting, centres, eligibility, treatments")),
        (tr("7 Data preparation"), tr("Methods"), tr("Any cleaning before RoC, and quality checks")),
        ("8a–c Outcome", tr("Methods"), tr("How, when and by whom it was assessed; blinding")),
        ("9a–c Predictors", tr("Methods"), tr("Why these; how, when and by whom measured")),
        (tr("10 Sample size"), "", tr("Why it is enough")),
        (tr("11 Missing data"), tr("Methods"), tr("Why values are missing")),
        ("12a–c, e, g Analysis", tr("Methods"), tr("Why this kind of model")),
        ("12d, 23b Clusters", subgroups, tr("Differences between centres, if there are several")),
        ("12f, 24 Updating", updated, "" if updated else tr("Any updating, or that there was none")),
        (tr("13 Class imbalance"), tr("Methods"), tr("Any sampling by outcome before RoC")),
        ("14 Fairness", subgroups, tr("How it was addressed")),
        ("15 Output", tr("Methods"), tr("Why this rule or threshold, and when it was set")),
        (tr("16, 20c Training and evaluation data"), compared, tr("Differences in setting and in definitions")),
        ("17 Ethics", "", tr("Approval and consent")),
        (tr("18a–e Open science"), "", tr("Funding, interests, protocol, registration, data")),
        ("18f Code", tr("Supplement") if has_commands else "", tr("Where the project file or the commands are kept")),
        (tr("19 Patient involvement"), "", tr("Any, or that there was none")),
        (tr("20a–b Flow and characteristics"), cases, tr("Dates, treatments, demographic groups")),
        (tr("21 Numbers analysed"), results or cases, ""),
        (
            tr("22 The full model"),
            (tr("Supplement") if has_model else tr("The model")) if is_whole else "",
            tr("Terms of use") if is_whole else tr("The supplement of the full model, or the calculator"),
        ),
        ("23a Performance", results, "" if subgroups else tr("Key subgroups")),
        ("25, 26 Discussion", "", tr("Interpretation, fairness and limitations")),
        ("27a–c Use", tr("Methods (unknown values)"), tr("Poor inputs, users' skills, next studies")),
    ]
    rows = [(item, where or "–", left or tr("Nothing")) for item, where, left in items]
    return [_LEAD, Grid("TRIPOD+AI", (tr("Item"), tr("In this report"), tr("For the authors to add")), rows, 3)]


def looks_clinical(session: Session) -> bool:
    """Whether the columns' names, or the outcomes, are those of a study of patients."""
    schema = session.model_in_use.schema
    names = (*schema.columns, *schema.classes, *(each.label for each in schema.variables))
    words = {word for name in names for word in words_of_name(name)}
    return bool(events_in(*schema.classes, schema.variables[-1].name) & {"relapse", "readmission"}) or any(
        re.fullmatch(_CLINICAL, word) for word in words
    )
