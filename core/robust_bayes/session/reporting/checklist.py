"""The items of TRIPOD+AI, each with where a report meets it and what is left to its authors."""

import re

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
    "The items are those of TRIPOD+AI (Collins et al., 2024), in short. Use the statement's own checklist for a "
    "submission. A dash under the second heading means that the data cannot tell.",
    (Work.COLLINS,),
)


def checklist(session: Session, has_model: bool, has_commands: bool) -> list[Block]:
    findings = {name for result in session.results for name in result.findings}
    is_external = any(result.is_external for result in session.results)
    is_whole = has_model or session.model_in_use.scorecard.points is not None
    cases = "Participants" if session.training else ""
    results = "Performance" if any(result.is_scored for result in session.results) else ""
    subgroups = "By subgroup" if "subgroups" in findings else ""
    updated = "External validation" if "recalibration" in findings else ""
    compared = "External validation" if is_external else ""
    items = [
        ("1 Title", "Title", "The population"),
        ("2 Abstract", "Summary", "Setting, aims, meaning and registration"),
        ("3a–c Background", "", "Context, earlier models, users, known inequalities"),
        ("4 Objectives", "", "Development, evaluation or both"),
        ("5a–b Data", "", "Sources, why these, and their dates"),
        ("6a–c Participants", "Methods (filters)", "Setting, centres, eligibility, treatments"),
        ("7 Data preparation", "Methods", "Any cleaning before RoC, and quality checks"),
        ("8a–c Outcome", "Methods", "How, when and by whom it was assessed; blinding"),
        ("9a–c Predictors", "Methods", "Why these; how, when and by whom measured"),
        ("10 Sample size", "", "Why it is enough"),
        ("11 Missing data", "Methods", "Why values are missing"),
        ("12a–c, e, g Analysis", "Methods", "Why this kind of model"),
        ("12d, 23b Clusters", subgroups, "Differences between centres, if there are several"),
        ("12f, 24 Updating", updated, "" if updated else "Any updating, or that there was none"),
        ("13 Class imbalance", "Methods", "Any sampling by outcome before RoC"),
        ("14 Fairness", subgroups, "How it was addressed"),
        ("15 Output", "Methods", "Why this rule or threshold, and when it was set"),
        ("16, 20c Training and evaluation data", compared, "Differences in setting and in definitions"),
        ("17 Ethics", "", "Approval and consent"),
        ("18a–e Open science", "", "Funding, interests, protocol, registration, data"),
        ("18f Code", "Supplement" if has_commands else "", "Where the project file or the commands are kept"),
        ("19 Patient involvement", "", "Any, or that there was none"),
        ("20a–b Flow and characteristics", cases, "Dates, treatments, demographic groups"),
        ("21 Numbers analysed", results or cases, ""),
        (
            "22 The full model",
            ("Supplement" if has_model else "The model") if is_whole else "",
            "Terms of use" if is_whole else "The supplement of the full model, or the calculator",
        ),
        ("23a Performance", results, "" if subgroups else "Key subgroups"),
        ("25, 26 Discussion", "", "Interpretation, fairness and limitations"),
        ("27a–c Use", "Methods (unknown values)", "Poor inputs, users' skills, next studies"),
    ]
    rows = [(item, where or "–", left or "Nothing") for item, where, left in items]
    return [_LEAD, Grid("TRIPOD+AI", ("Item", "In this report", "For the authors to add"), rows, 3)]


def looks_clinical(session: Session) -> bool:
    """Whether the columns' names, or the outcomes, are those of a study of patients."""
    schema = session.model_in_use.schema
    names = (*schema.columns, *schema.classes, *(each.label for each in schema.variables))
    words = {word for name in names for word in words_of_name(name)}
    return bool(events_in(*schema.classes, schema.variables[-1].name) & {"relapse", "readmission"}) or any(
        re.fullmatch(_CLINICAL, word) for word in words
    )
