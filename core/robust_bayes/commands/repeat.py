"""The `roc` command that repeats a result."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..choices import (
    TABLE_ONE,
    CaseFile,
    Choices,
    Experiment,
    Question,
    Screening,
    Subject,
    TypedCase,
    Unlabelled,
    default_test_reading,
)
from ..declaring import Options, options_of
from ..models.families import ALL_ANALYSES, FAMILIES
from ..models.family import DetectorFamily
from ..options import FoldOptions, ReadOptions
from .option_flags import flags_of
from .shell import Flag, command_line

# Named even at their defaults: a reader wants to see the seed, and --nu without --detector would select the SVM.
_ALWAYS = {"folds", "repeats", "seed", "missingness", "detector", "imputation"}


def repeat_command(choices: Choices, question: Question | None = None, analyses: Collection[str] = ()) -> str:
    subject = question.subject if question else None
    if choices.model_path:
        words = ["predict", _absolute(choices.model_path)]
        words += _only(choices, "group", "time", "prevalence", "ignore_saved_rule")
    else:
        if isinstance(FAMILIES[choices.branch], DetectorFamily):
            words = ["one-class", "compare" if isinstance(subject, Experiment) else "learn"]
        else:
            words = ["validate" if isinstance(subject, FoldOptions) else "learn"]
        words += [*map(_absolute, choices.paths), *_learning_words(choices, subject)]
    if question:
        words += [*_subject_words(choices, question.subject), *_words(question.deciding)]
        words += _mending_words(subject) if isinstance(subject, CaseFile) else []
        for name in sorted(name for name in analyses if not ALL_ANALYSES[name].is_always):
            option = ALL_ANALYSES[name].is_asked_by
            words += _only(choices, option) if option else [Flag(f"--{name.replace('_', '-')}")]
        words += _only(choices, "slope") if "recalibration" in analyses else []
    if question is None and choices.learned_for:
        words += [Flag("--positive"), choices.learned_for]
    if not choices.model_path:
        said = {column for name in ("compare", "site") if name in analyses for column in getattr(choices, name)}
        words += [word for column in sorted(choices.set_aside - said) for word in (Flag("--ignore"), column)]
        words += _only(choices, "associations", *TABLE_ONE)
    words += _only(choices, "stability")
    return command_line(words)


def _words(options: Options, *column: str, but: Collection[str] = ()) -> Iterator[str]:
    for flag in flags_of(type(options)):
        option = flag.option
        value = getattr(options, option.name)
        is_written = value != option.default or option.name in _ALWAYS
        if is_written and option.name not in but and (option.flag is not None or option.switches):
            yield from flag.words(value, *column)


def _only(choices: Choices, *names: str) -> list[str]:
    return list(_words(choices, but=options_of(Choices).keys() - names))


def _mending_words(file: CaseFile) -> Iterator[str]:
    yield from _pairs("--convert", file.convert.items())
    for name, recoding in file.recode.items():
        yield from (word for pair in recoding.items() for word in (Flag("--recode"), name, *pair))
    if file.same_source:
        yield Flag("--same-source")
    if file.ignore_saved_steps:
        yield Flag("--ignore-saved-steps")


def _pairs(flag: str, pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [word for pair in pairs for word in (Flag(flag), "=".join(pair))]


def _absolute(path: str) -> str:
    return path if path == "-" else str(Path(path).absolute())


def _learning_words(choices: Choices, subject: Subject | None) -> Iterator[str]:
    used = ("class_name", *FAMILIES[choices.branch].learning_choices)
    yield from _only(choices, *used)
    unsaid = replace(choices.variables, binning=None)
    is_usual = unsaid.for_classifier(choices.classifier.kind) == choices.variables
    yield from (*_words(choices.reading), *_words(unsaid if is_usual else choices.variables))
    for code in choices.variables.missing:
        yield from (Flag("--missing"), f"={code}" if "=" in code else code)
    for name, column in choices.variables.columns.items():
        yield from _words(column, name)
    # An experiment has its own seed, and runs every imputation unless one is named.
    settled = ("seed", "imputation" if subject.all_methods else "") if isinstance(subject, Experiment) else ()
    for name in used:
        if name not in options_of(Choices):
            yield from _words(getattr(choices, name), but=settled)


def _subject_words(choices: Choices, subject: Subject) -> Iterator[str]:
    match subject:
        case CaseFile(path, reading, mapping, missing) if choices.model_path:
            yield from (_absolute(path), *_words(reading), *_pairs("--map", mapping.items()))
            yield from _pairs("--missing", ((name, code) for name in missing for code in missing[name]))
        case CaseFile(path, reading, mapping):
            yield from (Flag("--test"), _absolute(path), *_pairs("--map", mapping.items()))
            usual = default_test_reading(choices.reading)
            for flag in flags_of(ReadOptions):
                if (value := getattr(reading, flag.option.name)) != getattr(usual, flag.option.name):
                    yield from _pairs("--test-reading", [(flag.option.name, flag.text(value))])
        case TypedCase(values):
            yield from _pairs("--case", values.items())
        case Unlabelled():
            yield Flag("--classify-unlabelled")
        case Screening():
            yield Flag("--screen")
        case FoldOptions():
            yield from _words(subject)
        case Experiment(options):
            yield from _words(options)
