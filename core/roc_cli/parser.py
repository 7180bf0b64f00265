"""The command line's grammar. Scripts depend on these names: add to them, and never change one."""

import argparse
import re
from typing import Any, NoReturn, get_args

from robust_bayes import __version__
from robust_bayes.errors import RocError
from robust_bayes.options import Binning, DetectorKind, Imputation, Propagation, Rule


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"^-[\d.]|^-+$")  # so that -200,0 is a value

    def error(self, message: str) -> NoReturn:
        raise RocError(f"{message}. See '{self.prog} --help'.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="roc",
        description="Classify data that has gaps. With no command, the wizard opens.",
        epilog="COL is a column's name, its number from 1, or 'last'.",
    )
    parser.add_argument("--version", action="version", version=f"RoC {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    describe = _command(commands, "describe", "show how a file is read, and its variables")
    describe.add_argument("data", nargs="+", metavar="DATA")
    _add_reading(describe)
    _add_variables(describe)

    learn = _command(commands, "learn", "learn a robust classifier, and try it")
    _add_training(learn)
    learn.add_argument("-o", "--output", metavar="MODEL", help="save the classifier")
    _add_classifier(learn)
    _add_cases(learn, of_training=True)
    _add_deciding(learn)

    update = _command(commands, "update", "add cases to a saved classifier, one file at a time")
    update.add_argument("model", metavar="MODEL")
    update.add_argument("data", nargs="+", metavar="DATA")
    update.add_argument("-o", "--output", metavar="MODEL", required=True, help="save the new classifier")
    update.add_argument("--reset", action="store_true", help="keep the variables and priors, but forget the cases")
    update.add_argument("--drop-unlabelled", action="store_true", help="leave out cases without a class")
    _add_layout(update)

    predict = _command(commands, "predict", "classify a file with a saved classifier or detector")
    predict.add_argument("model", metavar="MODEL")
    predict.add_argument("test", nargs="?", metavar="DATA")
    predict.add_argument("-o", "--output", dest="predictions", metavar="FILE", help="write the answers, as CSV or xlsx")
    _add_log(predict)
    _add_reading(predict)
    _add_cases(predict, of_training=False)
    _add_deciding(predict)

    validate = _command(commands, "validate", "cross-validate a robust classifier")
    _add_training(validate)
    validate.add_argument("--predictions", metavar="FILE", help="write the first repeat's answers, as CSV or xlsx")
    _add_classifier(validate)
    _add_folds(validate, "5", "1")
    validate.add_argument("--seed", type=int, metavar="S", help="default 0")
    _add_deciding(validate)

    one_class = commands.add_parser("one-class", help="learn from normal cases alone, and flag outliers")
    branch = one_class.add_subparsers(dest="step", metavar="COMMAND", required=True)
    detector = _command(branch, "learn", "learn a detector, for use with 'roc predict'")
    _add_training(detector)
    detector.add_argument("-o", "--output", metavar="MODEL", help="save the detector")
    detector.add_argument("--completed", metavar="FILE", help="write the completed data sets, as CSV or xlsx")
    _add_detector(detector)
    _add_cases(detector, of_training=True)
    compare = _command(branch, "compare", "compare the imputation methods as entries are deleted")
    _add_training(compare)
    _add_detector(compare)
    _add_folds(compare, "10", "10")
    compare.add_argument("--missingness", metavar="RATES", help="default 0,0.1,0.2,0.3,0.4,0.5")
    compare.add_argument("--workers", type=int, metavar="N", help="processes; default one on each core")
    return parser


def _command(commands: Any, name: str, purpose: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _repeatable(group: Any, flag: str, metavar: Any, purpose: str) -> None:
    values = len(metavar) if isinstance(metavar, tuple) else None
    group.add_argument(flag, action="append", default=[], nargs=values, metavar=metavar, help=purpose)


def _add_training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help="one file, or several with the same columns")
    parser.add_argument("--class", dest="class_column", metavar="COL", help="needed unless the file declares it")
    parser.add_argument("--bin-class", action="store_true", help="cut a continuous class column into bins")
    _add_log(parser)
    _add_reading(parser)
    _add_variables(parser)


def _add_log(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--log", metavar="FILE", help="write a log: HTML with plots for .html, otherwise text")
    parser.add_argument("--plots", metavar="FOLDER", help="save each plot in this folder")
    parser.add_argument("--plot-format", choices=("png", "svg", "pdf"), default="png")


def _add_layout(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("reading (what is not given is guessed)")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    group.add_argument("--separator", metavar="MARK", help="comma, semicolon, tab, bar, space or a character")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    group.add_argument("--sheet", metavar="NAME", help="a sheet's name or number")
    group.add_argument("--title-rows", type=int, metavar="N", help="rows above the table, not counting empty ones")
    group.add_argument("--footer-rows", type=int, metavar="N", help="rows below the table, not counting empty ones")
    group.add_argument("--skip-bad-rows", action="store_true", help="skip rows with too few or too many fields")
    return group


def _add_reading(parser: argparse.ArgumentParser) -> None:
    group = _add_layout(parser)
    _repeatable(group, "--ignore", "COL", "do not use this column")
    _repeatable(group, "--missing", "[COL=]CODE", "a code that marks a gap, everywhere or in one column")
    group.add_argument("--settings", metavar="JSON", help="priors, costs and renamings, inline or in a file")


def _add_variables(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("variables")
    group.add_argument("--ordinal-max", type=int, metavar="T", help="most distinct numbers of an ordinal; default 10")
    group.add_argument("--bins", type=int, metavar="B", help="default 10")
    group.add_argument("--binning", choices=get_args(Binning), help="default equal-width")
    _repeatable(group, "--kind", "COL=KIND", "nominal, ordinal, continuous or ignored")
    _repeatable(group, "--column-bins", "COL=B", "bins for one column")
    _repeatable(group, "--column-binning", "COL=METHOD", "binning for one column")
    _repeatable(group, "--cut-points", "COL=A,B", "cut points of your own")
    _repeatable(group, "--not-missing", "COL=CODE", "a marker, such as NA, that is a real value here")
    _repeatable(group, "--exact", "COL", "tell apart spellings that differ in case or padding")
    _repeatable(group, "--rename", ("COL", "OLD", "NEW"), "rename a state; those renamed alike merge")
    _repeatable(group, "--missing-at-random", "COL", "assume that this column's gaps fall at random")
    _repeatable(group, "--gap-as-state", "COL", "take this column's gaps as a state of their own")


def _add_classifier(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("learning")
    group.add_argument("--precision", type=float, metavar="ALPHA", help="imaginary cases behind the prior")
    _repeatable(group, "--class-prior", "CLASS=P", "give one for each class")
    group.add_argument("--drop-unlabelled", action="store_true", help="leave out cases without a class")
    group.add_argument("--tune", action="store_true", help="choose binning, precision and attributes")


def _add_cases(parser: argparse.ArgumentParser, of_training: bool) -> None:
    group = parser.add_argument_group("cases to classify")
    if of_training:
        group.add_argument("--test", metavar="DATA", help="a file to classify")
        group.add_argument("--test-sheet", metavar="NAME", help="its sheet")
        group.add_argument("--classify-unlabelled", action="store_true", help="the training cases without a class")
        group.add_argument("--predictions", metavar="FILE", help="write the answers, as CSV or xlsx")
    _repeatable(group, "--case", "ATTRIBUTE=VALUE", "one case, an attribute at a time")
    _repeatable(group, "--map", "VARIABLE=COL", "the file's column for a variable that it calls otherwise")


def _add_deciding(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("deciding and explaining")
    group.add_argument("--rule", choices=get_args(Rule), help="default stochastic")
    group.add_argument(
        "--propagation", choices=get_args(Propagation), help="iterative has no guarantee beyond two classes"
    )
    _repeatable(group, "--cost", ("DECIDED", "TRUE", "COST"), "decide by costs; others are 0 if right and 1 if wrong")
    group.add_argument("--threshold", type=float, metavar="P", help="of two classes, decide the positive one above P")
    group.add_argument("--positive", metavar="CLASS", help="default the second class")
    group.add_argument(
        "--explain", type=int, action="append", default=[], metavar="N", help="why case N got its answer"
    )
    group.add_argument("--gap-costs", action="store_true", help="rank attributes by the coverage that their gaps cost")
    group.add_argument("--shortcuts", action="store_true", help="compare with the usual ways to handle gaps")


def _add_folds(parser: argparse.ArgumentParser, folds: str, repeats: str) -> None:
    parser.add_argument("--folds", type=int, metavar="K", help=f"default {folds}")
    parser.add_argument("--repeats", type=int, metavar="R", help=f"default {repeats}")


def _add_detector(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("detector (assumes entries missing at random)")
    group.add_argument("--target", metavar="VALUE", help="the normal class; without --class, every case is a target")
    group.add_argument("--imputation", choices=get_args(Imputation), help="default ensemble; in compare, all four")
    group.add_argument("--imputations", type=int, metavar="M", help="default 5")
    group.add_argument(
        "--detector", choices=get_args(DetectorKind), help="default neighbours, or svm with --nu or --gamma"
    )
    group.add_argument("--neighbours", type=int, metavar="K", help="default 10")
    group.add_argument("--nu", type=float, help="default 0.05")
    group.add_argument("--gamma", type=float, help="default 1 / columns")
    group.add_argument("--acceptance", metavar="RATE", help="default 0.95; 'none' for the SVM's own boundary")
    group.add_argument("--standardize", action=argparse.BooleanOptionalAction, help="on unless --paper")
    group.add_argument("--paper", action="store_true", help="the paper's settings: SVM, unscaled, uncalibrated")
    group.add_argument("--seed", type=int, metavar="S", help="default 0")
