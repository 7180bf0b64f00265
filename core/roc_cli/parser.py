"""The command line's grammar. Scripts depend on these names: add to them, and never change one."""

import argparse
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NoReturn

from robust_bayes import __version__, options
from robust_bayes.choices import TABLE_ONE, Choices
from robust_bayes.commands.option_flags import OptionFlag, flags_of, flags_of_choice
from robust_bayes.commands.shell import ESCAPED, unescaped
from robust_bayes.errors import RocError
from robust_bayes.messages import LANGUAGES
from robust_bayes.models.families import ALL_ANALYSES, FAMILIES
from robust_bayes.session import SUPPLEMENTS


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise RocError(f"{message}. See '{self.prog} --help'.")


def parse(words: Sequence[str]) -> dict[str, Any]:
    """Parse the words. A leading space keeps argparse from taking a value such as -200,0 for a flag."""
    meant = [unescaped(word) if ESCAPED in words[:1] else word for word in words]
    shown = [
        f" {value}" if re.match(r"-[\d.]|-{3,}$", value) or (value != word and value.startswith("-")) else value
        for word, value in zip(words, meant, strict=True)
    ]
    originals = dict(zip(shown, meant, strict=True))

    def restored(value: Any) -> Any:
        return list(map(restored, value)) if isinstance(value, list) else originals.get(value, value)

    parser = build_parser(words[0] if words else None)
    return {name: restored(value) for name, value in vars(parser.parse_args(shown)).items()}


@cache
def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """With that command alone, if there is one of that name."""
    parser = _Parser(
        prog="roc",
        description="Classify data that has gaps. With no command, the wizard opens.",
        epilog="COL is a column's name, its number from 1, or 'last'.",
    )
    parser.add_argument("--version", action="version", version=f"RoC {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works")
    parser.add_argument(ESCAPED, action="store_true", help="in what follows, ~ and two hexadecimal digits are a byte")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    adders = {
        "describe": _add_describe,
        "learn": _add_learn,
        "update": _add_update,
        "predict": _add_predict,
        "recalibrate": _add_recalibrate,
        "validate": _add_validate,
        "export": _add_export,
        "one-class": _add_one_class,
        "run": _add_run,
    }
    for name in [command] if command in adders else adders:
        adders[name](commands)
    return parser


def _add_describe(commands: Any) -> None:
    _add_data(_command(commands, "describe", "show how a file is read, and its variables"))


def _add_learn(commands: Any) -> None:
    learn = _learning(commands, "learn", "learn a robust classifier, and try it", "classifier")
    _add_trying(learn)
    _add_deciding(learn)
    _add_stability(learn)
    _add_saving_rule(learn)
    _add_handouts(learn)


def _add_saving_rule(parser: argparse.ArgumentParser) -> None:
    group = _group(parser, "saving for daily use", flags_of(Choices, "note"))
    group.add_argument("--save-rule", action="store_true", help="the model keeps its rule, and its cross-validation")


def _add_handouts(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("hand-outs, with the rule and its cross-validation")
    group.add_argument("--calculator", metavar="FILE.html", help="write a calculator that works offline, on a phone")
    group.add_argument("--score-card", metavar="FILE.docx", help="write a points score's card, for Word or as .html")
    group.add_argument("--workbook", metavar="FILE.xlsx", help="write the classifier as plain Excel formulas")
    for flag in flags_of(options.Wording):
        flag.add_to(group)


def _add_export(commands: Any) -> None:
    export = _command(commands, "export", "write a saved classifier's calculator, workbook or score card")
    export.add_argument("model", metavar="MODEL")
    _group(export, "changes to it", flags_of(Choices, "note", "prevalence"))
    _add_handouts(export)


def _add_run(commands: Any) -> None:
    run = _command(commands, "run", "run a saved project again")
    run.add_argument("project", metavar="PROJECT")
    run.add_argument("--data", nargs="+", metavar="DATA", help="put other data through the same choices")
    run.add_argument("--run", metavar="NAME", help="go back to this run, by its name or number")
    run.add_argument("--runs", action="store_true", help="also list and compare the project's runs")
    run.add_argument("--delete-run", action="append", metavar="NAME", help="take this run out of the saved project")
    run.add_argument("-o", "--output", metavar="MODEL", help="save the model")
    run.add_argument("--predictions", metavar="FILE", help="write the last answers, as CSV or xlsx")
    _add_explain(run)
    _add_log(run)
    _add_saving_rule(run)
    _add_handouts(run)


def _add_update(commands: Any) -> None:
    update = _command(commands, "update", "add cases to a saved classifier, one file at a time")
    update.add_argument("model", metavar="MODEL")
    update.add_argument("data", nargs="+", metavar="DATA")
    update.add_argument("-o", "--output", metavar="MODEL", required=True, help="save the new classifier")
    update.add_argument("--reset", action="store_true", help="keep the variables and priors, but forget the cases")
    _add_mending(
        _group(update, "learning and reading", flags_of(Choices, "drop_unlabelled") + flags_of(options.ReadOptions))
    )


def _add_predict(commands: Any) -> None:
    predict = _command(commands, "predict", "classify a file with a saved classifier or detector")
    predict.add_argument("model", metavar="MODEL")
    predict.add_argument("test", nargs="?", metavar="DATA")
    predict.add_argument("-o", "--output", dest="predictions", metavar="FILE", help="write the answers, as CSV or xlsx")
    _add_saved_model(predict)


def _add_recalibrate(commands: Any) -> None:
    parser = _command(commands, "recalibrate", "fit a saved classifier's risks to another site's cases, or prevalence")
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("test", nargs="?", metavar="DATA")
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="save the new classifier")
    _add_saved_model(parser)
    _add_handouts(parser)


def _add_saved_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ignore", action="append", metavar="COL", help="do not use this column")
    _add_log(parser)
    _add_reading(parser, flags_of(options.ColumnOptions, "missing"))
    cases = _add_cases(parser)
    for flag in flags_of(Choices, "group", "time", "ignore_saved_rule", "prevalence"):
        flag.add_to(cases)
    _add_deciding(parser)


def _add_validate(commands: Any) -> None:
    validate = _learning(commands, "validate", "cross-validate a robust classifier", "classifier")
    validate.add_argument("--predictions", metavar="FILE", help="write the first repeat's answers, as CSV or xlsx")
    _group(validate, "folds", flags_of(options.FoldOptions))
    _add_deciding(validate)
    _add_stability(validate)
    _add_handouts(validate)


def _add_stability(parser: argparse.ArgumentParser) -> None:
    _group(parser, "for a paper", flags_of(Choices, "associations", *TABLE_ONE))
    group = _group(parser, "sampling error", flags_of(Choices, "stability"))
    group.add_argument("--workers", type=int, metavar="N", help="processes; by default, and at most, one on each core")


def _add_one_class(commands: Any) -> None:
    parser = commands.add_parser("one-class", help="learn from normal cases alone, and flag outliers")
    steps = parser.add_subparsers(dest="step", metavar="COMMAND", required=True)
    learn = _learning(steps, "learn", "learn a detector, which assumes entries missing at random", "detector")
    learn.add_argument("--completed", metavar="FILE", help="write the completed data sets, as CSV or xlsx")
    _add_trying(learn)
    group = _group(learn, "answers", flags_of(options.DecisionOptions, "estimates", "reasons"))
    group.add_argument("--screen", action="store_true", help="judge the file's own cases, each target without itself")
    _add_explain(group)
    compare = _learning(steps, "compare", "compare the imputation methods as entries are deleted", "detector")
    group = _group(compare, "folds", flags_of(options.ExperimentOptions, "folds", "repeats", "missingness"))
    group.add_argument("--workers", type=int, metavar="N", help="processes; by default, and at most, one on each core")
    for step in (learn, compare):
        step.add_argument("--paper", action="store_true", help="the paper's settings: SVM, unscaled, uncalibrated")


def _command(commands: Any, name: str, purpose: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    languages = "by default the system's, or with --json English; pt, fr and de are for a calculator or a card alone"
    parser.add_argument("--language", choices=list(LANGUAGES), help=languages)
    return parser


def _group(parser: argparse.ArgumentParser, title: str, flags: Iterable[OptionFlag]) -> Any:
    group = parser.add_argument_group(title)
    for flag in flags:
        flag.add_to(group)
    return group


def _learning(commands: Any, name: str, purpose: str, family: str) -> argparse.ArgumentParser:
    parser = _command(commands, name, purpose)
    parser.set_defaults(branch=family)
    choices = ("class_name", *FAMILIES[family].learning_choices)
    group = _group(parser, "learning", (flag for choice in choices for flag in flags_of_choice(choice)))
    group.add_argument("--bin-class", action="store_true", help="cut a continuous class column into bins")
    _add_data(parser)
    _add_log(parser)
    parser.add_argument("--statistics", action="store_true", help="also the gaps by class, and Table 1")
    return parser


def _add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help="one file, or several with the same columns")
    _add_reading(parser, [])
    _group(parser, "variables", flags_of(options.VariableOptions) + flags_of(options.ColumnOptions))


def _add_reading(parser: argparse.ArgumentParser, more: list[OptionFlag]) -> None:
    group = _group(parser, "reading (what is not given is guessed)", flags_of(options.ReadOptions) + more)
    group.add_argument("--settings", metavar="JSON", help="priors, costs and renamings, inline or in a file")


def _add_log(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--log", metavar="FILE", help="write all that was done, as .docx, .html or text")
    parser.add_argument("--report", metavar="FILE", help="write a short report for a paper, in the same formats")
    parser.add_argument("--external", action="append", metavar="DATA", help="a validation that the report tells of")
    parser.add_argument("--supplement", action="append", choices=(*SUPPLEMENTS, "none"), help="default: checklist")
    parser.add_argument("--plots", metavar="FOLDER", help="save each plot in this folder")
    parser.add_argument("--plot-format", choices=("png", "svg", "pdf"), default="png")
    parser.add_argument("--save-project", metavar="FILE", help="save the data, choices and runs as a .rocp file")
    parser.add_argument("--link-data", action="store_true", help="the project links to its data, and does not hold it")
    parser.add_argument("--replace-project", action="store_true", help="save over a project, and lose its named runs")
    parser.add_argument("--name-run", metavar="NAME", help="what the project calls this validation")


def _add_cases(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("cases to classify")
    group.add_argument("--case", action="append", metavar="ATTRIBUTE=VALUE", help="one case, an attribute at a time")
    _add_mending(group)
    group.add_argument("--ignore-saved-steps", action="store_true", help="do not mend the file as an earlier one was")
    return group


def _add_mending(group: Any) -> None:
    group.add_argument("--same-source", action="store_true", help="mend the file as the model's earlier one was")
    group.add_argument("--map", action="append", metavar="VARIABLE=COL", help="the file's column for a variable")
    group.add_argument("--convert", action="append", metavar="COL=FORMULA", help='mend the file, as by "p = p * 7.5"')
    group.add_argument(
        "--recode", action="append", nargs=3, metavar=("COL", "OLD", "NEW"), help="mend a value in the file"
    )


def _add_trying(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="MODEL", help="save the model")
    group = _add_cases(parser)
    group.add_argument("--test", metavar="DATA", help="a file to classify")
    group.add_argument("--test-sheet", metavar="NAME", help="the test file's sheet")
    group.add_argument("--test-reading", action="append", metavar="OPTION=VALUE", help="its layout, as in header=false")
    group.add_argument("--classify-unlabelled", action="store_true", help="the training cases without a class")
    group.add_argument("--predictions", metavar="FILE", help="write the answers, as CSV or xlsx")


def _add_explain(group: Any) -> None:
    group.add_argument("--explain", type=int, action="append", metavar="N", help="why case N got its answer")


def _add_deciding(parser: argparse.ArgumentParser) -> None:
    group = _group(parser, "deciding and explaining", flags_of(options.DecisionOptions))
    _add_explain(group)
    for flag in flags_of(Choices, "subgroups", "compare", "added_value", "site", "slope"):
        flag.add_to(group)
    for name, analysis in ALL_ANALYSES.items():
        if not analysis.is_asked_by and name != "sample_size":  # which is always given
            group.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=analysis.heading.english)
