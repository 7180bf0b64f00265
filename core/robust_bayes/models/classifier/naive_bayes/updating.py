"""Adding the counts of new cases to a classifier whose cut points stay fixed."""

from dataclasses import replace

import numpy as np

from ....arrays import or_ones
from ....choices import Mending
from ....errors import Note, RocError
from ....limits import MAX_CLASSES, MAX_STATES
from ....messages import Later, tr
from ....phrases import named, quoted
from ....progress import Progress
from ....scorecards import Counts, Unweighted, count, summarized_by
from ....tables import Table
from ....variables import (
    Cases,
    Entries,
    Schema,
    Summary,
    Variable,
    in_spelling_of,
    match,
    mean_weight,
    places_of_states,
    sort_key,
    stray_words,
    summaries_of,
    values_of,
)
from ..model import Classifier, scaled
from ..updating import after_update, read_for_update
from .priors import still_applicable


def emptied(classifier: Classifier) -> Classifier:
    """The same variables and priors, with no cases."""
    attributes = tuple(replace(attribute, extent=()) for attribute in classifier.schema.attributes)
    nothing = scaled(classifier, np.zeros(len(classifier.classes) + 1, np.int64))
    return replace(nothing, schema=replace(classifier.schema, attributes=attributes, summaries={}, without_outcome=0))


def updated(
    classifier: Classifier, table: Table, mending: Mending, drop_unlabelled: bool, progress: Progress
) -> Classifier:
    old = classifier.schema
    assert old.class_variable is not None
    matched, table = read_for_update(old, table, mending, drop_unlabelled)
    left_out = old.without_outcome + matched.table.cases - table.cases

    def entries_of(variable: Variable) -> Entries:
        return Entries(in_spelling_of(variable, table.column(matched.sources[variable.name])), variable.matching)

    entries = {variable.name: entries_of(variable) for variable in old.variables}
    attributes = [_with_new_states(attribute, entries[attribute.name]) for attribute in old.attributes]
    classes = (
        old.class_variable if old.horizon else _with_new_states(old.class_variable, entries[old.class_variable.name])
    )
    attributes = [attribute.extended_to(entries[attribute.name].numbers) for attribute in attributes]
    if classes.size > MAX_CLASSES:
        text = tr(
            "{file} would take the classifier past the limit of {limit:,} classes.", file=table.name, limit=MAX_CLASSES
        )
        raise RocError(text)
    schema = replace(old, class_variable=classes, attributes=tuple(attributes), without_outcome=left_out)
    if still_applicable(classifier.priors, schema) != classifier.priors:
        text = tr(
            "{file} has new categories or classes, which the edited priors do not cover. Learn anew.", file=table.name
        )
        raise RocError(text)

    cases = match(schema, replace(table, has_names=True), matched.mapping, is_for_learning=True).cases
    if old.weight:
        own = mean_weight(table, table.column(matched.sources[old.weight]))
        classifier, cases, pooled = _on_one_scale(classifier, cases, own)
        schema = replace(schema, mean_weight=pooled)
    counts = _added(count(cases, attributes, classes.size, progress), schema, classifier)
    notes = []
    for before, after in zip(old.variables, schema.variables, strict=True):
        if after.size > before.size:
            gained = named(label for label in after.labels if label not in before.labels)
            notes.append(Note(tr("{name} gains {categories}.", name=quoted(after.name), categories=gained)))
    if classes.size > old.class_variable.size:
        if classifier.usage and classifier.usage.deciding.by_costs:
            text = tr(
                "{file} has new classes, which the saved threshold or costs do not cover. Learn anew.", file=table.name
            )
            raise RocError(text)
        if classifier.recalibrations:
            text = tr("{file} has new classes, which the recalibration does not cover. Learn anew.", file=table.name)
            raise RocError(text)
    fit, fit_notes = classifier.fit.updated(old, schema)
    schema = summarized_by(schema, counts.census, [table.sum(axis=1) for table in counts.attributes])
    if counts.unweighted:
        schema = replace(schema, summaries={**schema.summaries, **_real_category_sizes(old, schema, cases)})
    return after_update(classifier.with_counts(counts, schema=schema, fit=fit), matched, [*notes, *fit_notes])


def _on_one_scale(classifier: Classifier, cases: Cases, mean: float) -> tuple[Classifier, Cases, float]:
    """Both have weights that average 1. They are scaled as if they were of one file, whose mean weight comes last."""
    size = float(classifier.counts.classes.sum())
    if not size:
        return classifier, cases, mean
    if (earlier := classifier.schema.mean_weight) is None:
        raise RocError(
            tr(
                "This classifier was saved without the scale of its sampling weights, so new cases cannot be set "
                "beside its own. Learn anew from all the files."
            )
        )
    share = size / (size + cases.mass)
    pooled = share * earlier + (1 - share) * mean
    rescaled = scaled(classifier, np.full(len(classifier.classes) + 1, earlier / pooled))
    counts = replace(
        rescaled.counts, incomplete_cases=classifier.counts.incomplete_cases, unweighted=classifier.counts.real
    )
    weights = or_ones(cases.weights, len(cases)) * (mean / pooled)
    return rescaled.with_counts(counts), cases.weighted(weights), pooled


def _real_category_sizes(old: Schema, new: Schema, cases: Cases) -> dict[str, Summary]:
    """Weighted counts do not say how many cases a category has, and hand-outs must not name a rare one."""
    discrete = [pair for pair in zip(old.attributes, new.attributes, strict=True) if not pair[0].is_continuous]
    summaries = summaries_of((after for _, after in discrete), cases.weighted(None))
    for before, after in discrete:
        if earlier := old.summaries.get(before.name):
            sizes = np.array(summaries[after.name].counts)
            sizes[[*map(after.labels.index, before.labels), -2, -1]] += earlier.counts
            summaries[after.name] = Summary(tuple(sizes.tolist()))
    return summaries


def _added(new: Counts, schema: Schema, classifier: Classifier) -> Counts:
    """The new counts, which go by the `schema`, and the classifier's."""
    old = classifier.counts
    kind = np.result_type(new.classes, classifier.counts.classes)
    class_places = places_of_states(classifier.schema.variables[-1], schema.variables[-1])
    classes = new.classes.astype(kind)
    real = new.real.classes.copy()
    tables = [each.astype(kind) for each in new.attributes]
    classes[class_places] += old.classes
    real[class_places] += old.real.classes
    for before, after, earlier, table in zip(
        classifier.schema.attributes, schema.attributes, old.attributes, tables, strict=True
    ):
        table[np.ix_(places_of_states(before, after), class_places)] += earlier
    unweighted = Unweighted(real, new.real.lost + old.real.lost, new.real.gaps + old.real.gaps)
    incomplete = new.incomplete_cases + old.incomplete_cases
    return Counts(classes, tuple(tables), incomplete, unweighted if kind.kind == "f" else None)


def _with_new_states(variable: Variable, entries: Entries) -> Variable:
    """A value never seen before becomes a state: counting it as a gap would invent one."""
    name = quoted(variable.name)
    if variable.kind != "nominal" and entries.words.any():
        text = Later("{name} is ordinal in the classifier, but in the new cases {fault}.")
        if variable.is_continuous:
            text = Later("{name} is continuous in the classifier, but in the new cases {fault}.")
        raise RocError(text(name=name, fault=stray_words(entries)))
    if variable.is_continuous:  # a rounded cut point is shown only while it would move no case
        numbers = entries.numbers[~np.isnan(entries.numbers)]
        moves = np.searchsorted(variable.shown_cuts, numbers) != np.searchsorted(variable.cut_points, numbers)
        return replace(variable, shown_cuts=()) if moves.any() else variable
    if variable.size + entries.distinct_numbers(MAX_STATES) + entries.distinct_words() > 2 * MAX_STATES:
        raise RocError(tr("{name} would have more categories than the limit, {limit:,}.", name=name, limit=MAX_STATES))
    label_of = {key: variable.labels[position] for key, position in variable.keys.items()}
    unknown = (value for value in values_of(entries) if value.spellings and value.key not in label_of)
    new = {value.key: variable.later_labels.get(value.key, value.label) for value in unknown}
    if not new:
        return variable
    label_of |= new | {key: label for key, label in variable.later_labels.items() if label in new.values()}
    order = {label: sort_key(key, label) for key, label in label_of.items()}
    labels = list(dict.fromkeys([*variable.labels, *new.values()]))
    if list(variable.labels) == sorted(variable.labels, key=order.__getitem__):
        labels.sort(key=order.__getitem__)
    position = {label: index for index, label in enumerate(labels)}
    keys = {key: position[label] for key, label in label_of.items()}
    later = {key: label for key, label in variable.later_labels.items() if key not in keys}
    return replace(variable, labels=tuple(labels), keys=keys, later_labels=later)
