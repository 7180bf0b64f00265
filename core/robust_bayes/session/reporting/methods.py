"""The methods paragraphs of a report, and the flow of the cases."""

from collections.abc import Iterator

from ...choices import CaseFile, Experiment, HeldOut
from ...evaluation import Baselines
from ...messages import Later, numeral, tr, tr_n
from ...options import FoldOptions
from ...phrases import listed, named, quoted
from ...reports import INDENT, Block, Grid, Paragraph, Work
from ..result import Result
from ..state import Session

_WITH_CENSORING = Later(
    "Those two set the observed risk at the horizon against the estimates of all the cases, censored or not, by "
    "jackknife pseudo-values."
)
_WITH_WEIGHTS = Later(
    "With weights, a share's CI goes by the effective number of cases, the squared sum of the weights over the sum of "
    "their squares; in the other CIs, each case's part of the variance has its squared weight. The weights are taken "
    "as fixed."
)
_MANY_CLASSES = Later(
    "The AUC is that of each outcome against the rest, weighted by prevalence, and the Brier score is summed over the "
    "outcomes."
)


def learning_methods(session: Session) -> list[Paragraph]:
    tuning = session.learning.methods if session.learning else ""
    paragraphs = *session.family.describe(session.model).methods, Paragraph.of(tuning, *_left_out(session))
    return [each for each in paragraphs if each.text]


def _dropped(session: Session) -> dict[str, int]:
    """The cases that were read and not learned from, by the reason."""
    assert session.definition is not None
    assert session.training is not None
    dropped = session.definition.table.cases - session.training.cases.total
    unlabelled = min(session.unlabelled, dropped)
    others = tr("of other outcomes") if session.choices.class_name else ""
    if session.choices.has_period:
        others = (
            tr("of other outcomes or outside the reference period") if others else tr("outside the reference period")
        )
    reasons = {tr("without an outcome"): unlabelled, others: dropped - unlabelled}
    return {why: cases for why, cases in reasons.items() if cases}


def _left_out(session: Session) -> Iterator[str]:
    """Yields sentences on the data that the model did not learn from."""
    table = session.table
    choices = session.choices
    if table is None or session.training is None or session.definition is None:
        return
    if table.skipped_rows:
        yield tr_n(
            "Reading skipped {count} malformed row.", "Reading skipped {count} malformed rows.", table.skipped_rows
        )
    table = session.definition.table
    if derive := choices.variables.derive:
        formulas = "; ".join(f"{name} = {text}" for name, text in derive.items())
        yield tr("These variables were derived: {formulas}.", formulas=formulas)
    for why, cases in table.left_out:
        yield tr_n(
            "Set aside before learning was {count} case: {reason}.",
            "Set aside before learning were {count} cases: {reason}.",
            cases,
            reason=why,
        )
    if weight := session.training.schema.weight:
        yield tr(
            "The cases had the sampling weights in {column}, scaled to a mean of 1, in learning and in every measure. "
            "Strata of the sampling design were not taken into account.",
            column=quoted(weight),
        )
    if table.count_name:
        yield tr("Each row stood for the number of cases in {column}.", column=quoted(table.count_name))
    if choices.has_period:
        start, end = choices.reference_from or tr("the start"), choices.reference_until or tr("the end")
        order = quoted(choices.time) if choices.time else tr("row number")
        yield tr("The reference period ran from {start} to {end}, by {column}.", start=start, end=end, column=order)
    dropped = listed(tr("{count:,} {reason}", count=cases, reason=why) for why, cases in _dropped(session).items())
    if dropped and table.left_out:
        yield tr_n(
            "Of the {count} case that remained, learning left out {dropped}.",
            "Of the {count} cases that remained, learning left out {dropped}.",
            table.cases,
            dropped=dropped,
        )
    elif dropped:
        yield tr_n(
            "Of the {count} case read, learning left out {dropped}.",
            "Of the {count} cases read, learning left out {dropped}.",
            table.cases,
            dropped=dropped,
        )
    elif session.unlabelled:
        yield tr_n(
            "The outcome was missing in {count} case, used in learning but never scored.",
            "The outcome was missing in {count} cases, used in learning but never scored.",
            session.unlabelled,
        )
    if choices.class_name and (renames := choices.variables.column(choices.class_name).renames):
        changes = (tr("{old} as {new}", old=quoted(old), new=quoted(new)) for old, new in renames.items())
        yield tr("The outcome was recoded: {changes}.", changes=listed(changes, 20))
    ignored = (name for name, profile in session.definition.profiles.items() if profile.variable.kind == "ignored")
    in_use = choices.group, choices.time, table.count_name, *session.training.schema.read_names
    if unused := [name for name in ignored if name not in in_use]:
        yield tr("Not used: {columns}.", columns=named(unused, 30))


def _experiment_methods(asked: Experiment) -> str:
    options = asked.options
    rates = listed((f"{numeral(100 * rate, 'g')}%" for rate in options.missingness), 20)
    design = tr(
        "The targets were cross-validated in {repeats} × {folds} folds (seed {seed}).",
        repeats=options.repeats,
        folds=options.folds,
        seed=options.seed,
    )
    if asked.all_methods:
        deleting = Later(
            "Entries of the training targets were deleted at random, at {rates}, and each of the four imputation "
            "methods filled the same gaps."
        )
    else:
        deleting = Later("Entries of the training targets were deleted at random, at {rates}, and they were imputed.")
    return f"{design} {deleting(rates=rates)}" if asked.all_methods or any(options.missingness) else design


def validation_methods(session: Session) -> list[Block]:
    subjects = (result.question.subject for result in session.results)
    if experiments := [subject for subject in subjects if isinstance(subject, Experiment)]:
        return [Paragraph.of(*map(_experiment_methods, experiments))]
    scored = [result for result in session.results if result.is_scored] if session.classifies else []
    if not scored:
        return []
    group = session.choices.group
    intervals = Paragraph(
        tr(
            "95% confidence intervals (CI) are Wilson's for a share (Wilson, 1927), DeLong's for an area under the "
            "ROC curve (AUC) and for the difference of two (DeLong et al., 1988), and log-normal for a mean loss."
        ),
        (Work.WILSON, Work.DELONG),
    )
    if any(result.cases and result.cases.matched.cases.groups is not None for result in scored):
        intervals = Paragraph(
            tr(
                "95% confidence intervals (CI) rest on a seeded bootstrap of the values of {group}; for a share they "
                "are Wilson's (Wilson, 1927), at the sample size that the bootstrap implies.",
                group=quoted(group or ""),
            ),
            (Work.WILSON,),
        )
    has_many_classes = session.model is not None and len(session.model.schema.classes) > 2
    sentences: list[str | Paragraph] = [
        tr(
            "Coverage is the share of the cases that the rule decides; the others are those whose answer the gaps "
            "might change."
        ),
        tr("Every measure uses all the cases that have an outcome, at their best estimates, unless it says otherwise."),
        _MANY_CLASSES() if has_many_classes else "",
        tr(
            "The level of the risks is judged by observed over expected cases, with a CI by the delta method, and by "
            "calibration in the large, the intercept of a logistic fit with the slope held at 1."
        ),
        _WITH_CENSORING() if session.model and session.model.schema.horizon else "",
    ]
    is_weighted = any(each.cases and each.cases.matched.cases.weights is not None for each in scored)
    sizes = [each.sample_size.methods for each in scored if each.sample_size]
    return [
        Paragraph.of(*dict.fromkeys(_design(result, group) for result in scored)),
        Paragraph.of(*sentences),
        Paragraph.of(intervals, _WITH_WEIGHTS() if is_weighted else "", *sizes[:1]),
        *[found.methods for each in scored if isinstance(found := each.findings.get("baselines"), Baselines)][:1],
    ]


def _design(result: Result, group: str | None) -> str | Paragraph:
    match result.question.subject:
        case FoldOptions(folds=folds, repeats=repeats, seed=seed):
            design = Later(
                "Performance was estimated by stratified {folds}-fold cross-validation (seed {seed}), with everything "
                "that is learned, cut points included, learned inside the training folds."
            )
            if repeats > 1:
                design = Later(
                    "Performance was estimated by stratified {folds}-fold cross-validation, repeated {repeats:,} "
                    "times (seed {seed}), with everything that is learned, cut points included, learned inside the "
                    "training folds."
                )
            limits = tr(
                "The AUC compares only cases of the same fold, and the folds' variances are combined, since pooling "
                "the folds biases it (Parker et al., 2007). The confidence intervals of a cross-validation treat each "
                "fold's classifier as fixed: they leave out how much it would change with other training cases, and "
                "that the folds share theirs, so on small data they are too narrow."
            )
            return Paragraph.of(
                design(folds=folds, repeats=repeats, seed=seed),
                tr("All the rows with one value of {group} were in one fold.", group=quoted(group)) if group else "",
                Paragraph(limits, (Work.PARKER,)),
            )
        case CaseFile():
            return tr("Performance was measured on the cases of {name}.", name=result.paths[0].name)
        case HeldOut():
            return tr("Performance was measured on the held-out cases, which had no part in learning.")
    return ""


def flow_of_cases(session: Session) -> list[Block]:
    table = session.table
    training = session.training
    if table is None or training is None or session.definition is None:
        return []
    cases = training.cases
    classes = training.schema.classes
    rows = [(tr("Rows in {name}", name=table.name), len(table) + table.skipped_rows)]
    if table.skipped_rows:
        rows.append((INDENT + tr("Left out as malformed"), table.skipped_rows))
    used = session.definition.table
    rows += [(INDENT + tr("Left out: {reason}", reason=why), dropped) for why, dropped in used.left_out]
    if used.count_name:
        stage = tr("Cases that the remaining rows stand for") if used.left_out else tr("Cases that they stand for")
        rows.append((stage, used.cases))
    elif used.left_out:
        rows.append((tr("Rows that were kept"), used.cases))
    rows += [(INDENT + tr("Left out: {reason}", reason=why), dropped) for why, dropped in _dropped(session).items()]
    rows.append((tr("Cases learned from"), cases.total))
    if cases.groups is not None:
        rows.append((INDENT + tr("Their subjects"), int(cases.groups.max()) + 1))
    if classes and training.unlabelled:
        rows.append((INDENT + tr("Without an outcome"), training.unlabelled))
    if cases.lost:
        rows.append((INDENT + tr("Censored before the horizon"), cases.lost))
    for result in session.results:
        if result.cases and isinstance(result.question.subject, FoldOptions):
            rows.append((tr("Cases cross-validated"), result.cases.matched.cases.total))
        elif result.cases and isinstance(result.question.subject, HeldOut):
            rows.append((tr("Held-out cases classified"), result.cases.matched.cases.total))
        elif result.cases and result.paths:
            rows.append((tr("Cases classified in {name}", name=result.paths[0].name), result.cases.matched.cases.total))
    stages = [(stage, numeral(size)) for stage, size in dict(rows).items()]
    return [Grid(tr("Flow of the cases"), (tr("Stage"), tr("Number")), stages)]
