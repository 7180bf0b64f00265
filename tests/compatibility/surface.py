"""What programs rely on, observed from outside. Run on a release, this writes its record: surface.py NAME.json"""

import contextlib
import csv
import inspect
import io
import json
import re
import shlex
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import robust_bayes as rb
from robust_bayes import estimators
from roc_cli.main import main

HERE = Path(__file__).absolute().parent
COMMANDS = ["", "describe", "learn", "update", "predict", "validate", "one-class learn", "one-class compare", "run"]
COMMANDS += ["recalibrate", "export"]

TWO = "training.csv --class ill --ignore stage"
THREE = "training.csv --class stage --ignore ill"
NORMAL = "training.csv --class ill --target no --ignore stage"
WEIGHTED = f"{TWO} --classifier weighted"
REMEDIES = (
    "--keep-rows form=main --years-until born=seen --merge-synonyms smokes --blank-means-no ticked "
    "--split 'symptoms=;' --order mood=low --order mood=mid --column-name weight=mass --label mood=Mood --unit mass=kg"
)
FLEXIBLE, POINTS = f"{TWO} --classifier flexible", f"{TWO} --classifier points"
COHORT = (
    "cohort.csv --class status --event relapse --censored censored --two-numbers pressure --duration walk "
    "--unopened-form signs_complete --classifier weighted"
)
BY_MONTHS = f"{COHORT} --follow-up months --horizon 48 --ignore start --ignore end --weight weight"
MENDS = "--convert 'size = size * 10' --recode smoker S yes --recode smoker N no"
RUNS = [
    "describe training.csv",
    "describe book.xlsx --sheet second --ordinal-max 3 --kind pain=nominal",
    "describe export.txt --encoding cp1252 --separator semicolon --decimal , --header --title-rows 1 --footer-rows 1 "
    "--skip-bad-rows --missing size=-9 --not-missing café=NA --exact café",
    "describe new.csv --no-header",
    f"learn {TWO} -o out.roc",
    f"learn {TWO} --test new.csv --predictions out.csv --explain 1 --explain 4 --gap-costs --shortcuts",
    f"learn {TWO} --test new.csv --threshold 0.2 --explain 2",
    f"learn {TWO} --test new.csv --threshold 0.2 --positive no",
    f"learn {TWO} --test book.xlsx --test-sheet second --map age=years --drop-unlabelled --predictions out.xlsx",
    f"learn {TWO} --classify-unlabelled --log out.txt --plots plots --plot-format svg",
    f"learn {TWO} --case age=61 --case smoker=yes --output out.roc",
    f"learn {TWO} --test new.csv --tune",
    f"learn {TWO} --test new.csv --bins 4 --binning equal-frequency --column-bins age=3 --column-binning marker=mdl "
    "--precision 3 --class-prior no=0.7 --class-prior yes=0.3 --missing-at-random smoker --gap-as-state pain "
    "--rename site west south --missing 0 --predictions out.csv",
    f"learn {TWO} --test new.csv --cut-points age=45,60 --predictions out.csv --settings "
    """'{"conditional_priors": {"smoker": {"yes": {"no": 0.3, "yes": 0.7}}}, "costs": {"no": {"yes": 4}}, """
    """"renames": {"site": {"west": "north"}}, "test_reading": {"separator": ","}}'""",
    f"learn {THREE} --test new.csv --rule pairwise --predictions out.csv --explain 1 --explain 2 --explain 3",
    f"learn {THREE} --test new.csv --rule weak --propagation iterative --predictions out.csv",
    f"learn {THREE} --test new.csv --cost none late 5 --cost early late 2 --predictions out.csv",
    "learn training.csv new.csv --class age --bin-class --column-bins age=2",
    f"validate {TWO} --predictions out.csv --shortcuts --gap-costs",
    f"validate {THREE} --folds 3 --repeats 4 --seed 7 --rule pairwise --explain 5",
    f"validate {TWO} --folds 3 --tune",
    "update v1-classifier.roc cases.csv -o out.roc",
    "update v1-classifier.roc cases.csv --reset --drop-unlabelled --output out.roc",
    "predict v1-classifier.roc cases.csv -o out.csv --explain 2",
    "predict v1-tuned.roc cases.csv --ignore age --rule weak --output out.csv --shortcuts --gap-costs",
    "predict v1-neighbours.roc cases.csv -o out.csv",
    "predict v1-svm.roc --case age=50",
    f"one-class learn {NORMAL} --paper --gamma 0.01 --test new.csv --predictions out.csv --completed completed.csv",
    f"one-class learn {NORMAL} --paper --nu 0.2 --standardize --imputation em --case age=90",
    f"one-class compare {NORMAL} --paper --folds 2 --repeats 2 --missingness 0,0.3 --workers 1 --seed 3",
    f"describe visits.csv {REMEDIES} --count n --header-rows 1",
    "describe book.xlsx --sheet second --visible-rows",
    f"learn visits.csv --class ill {REMEDIES} --ignore subject --count n --test visits.csv --predictions out.csv",
    f"learn {WEIGHTED} --test new.csv --predictions out.csv --explain 3 --curves --baselines --statistics",
    f"learn {WEIGHTED} --test new.csv --caution 0.3 --gaps-as-evidence --gap-bias 2 --pending --predictions out.csv",
    f"learn {WEIGHTED} --test new.csv --threshold 0.3 --positive yes --thresholds --gap-bias-curve --ways-out",
    f"learn {THREE} --classifier weighted --test new.csv --test-reading header=true --pending --explain 3 "
    "--predictions out.csv",
    f"learn {TWO} --test new.csv --estimates --predictions out.csv --conditional-prior smoker yes no 0.3 "
    "--conditional-prior smoker yes yes 0.7",
    f"learn {WEIGHTED} --threshold 0.2 -o out.roc --save-rule --note 'For adults'",
    f"validate {WEIGHTED} --curves --baselines --save-project out.rocp --link-data --name-run First",
    "validate visits.csv --class ill --ignore n --group subject --classifier weighted --predictions out.csv",
    "update v2-weighted.roc cases.csv -o out.roc",
    "predict v2-threshold.roc cases.csv --ignore-saved-rule -o out.csv",
    "predict v2-threshold.roc --case age=58 --case smoker=yes",
    "predict v2-neighbours.roc cases.csv --estimates --explain 1 -o out.csv",
    "run v1-classifier-project.rocp --data training.csv --run 1 --predictions out.csv",
    "run v1-detector-project.rocp --runs",
    "one-class learn visits.csv --class ill --target no --group subject --time seen --reference-from 2024-01-05 "
    "--reference-until 2024-08-01 --screen --estimates --predictions out.csv",
    "--escaped describe training.csv --missing ~3F",
    f"learn {FLEXIBLE} --pairs 2 --test new.csv --predictions out.csv --explain 2 --switches --statistics",
    f"learn {FLEXIBLE} --derive 'ratio = marker / age' --where 'age > 32' --hold-out 'site = \"west\"' --copies drop "
    "--not-a-leak ratio --predictions out.csv",
    f"learn {WEIGHTED} --prevalence yes=0.1 --stability --workers 1 --case age=61",
    f"validate {WEIGHTED} --folds 3 --fewest --subgroups site",
    f"validate {POINTS} --folds 3 --most-attributes 3 --always-use smoker --points-cost --predictions out.csv "
    "--score-card card.docx --calculator out.html",
    f"learn {THREE} --classifier weighted --test new.csv --threshold 0.2 --positive late --predictions out.csv",
    f"learn {BY_MONTHS} --test other-site.csv {MENDS} --risk-groups --recalibration --slope --predictions out.csv",
    f"validate {COHORT} --follow-up end --since start --horizon 1461 --ignore months --folds 3",
    f"learn {WEIGHTED} --report report.txt --external new.csv --supplement model",
    "recalibrate v3-horizon.roc cohort.csv --ignore-saved-steps -o out.roc",
    "export v3-points.roc --prevalence ill=0.1 --calculator out.html --score-card card.html",
    "run v2-study-project.rocp --delete-run 1 --save-project out.rocp --replace-project --runs",
    f"validate {FLEXIBLE} --folds 3 --shape age=rising --compare pain --added-value marker --site site --gains "
    "--reasons 2 --predictions out.csv",
    f"learn {TWO} --associations --statistics --table age --table smoker --table-by site --table-p",
    f"learn {FLEXIBLE} --updatable -o out.roc --workbook out.xlsx --calculator out.html --language de "
    "--outcome-name Illness --advice-above Treat --advice-below Wait --field-name age=Age --field-unit age=years "
    "--code smoker yes Smokes",
    "update v4-updatable.roc cases.csv --same-source -o out.roc",
    "describe cohort.csv --answer-to signs___1=signs --answer-to signs___2=signs",
    "learn cohort.csv --class status --follow-up months --horizon 48 --event relapse --censored censored "
    "--competing died",
]
# A detector's calibration may be corrected, so these hold their keys, types and columns, and not their figures.
SHAPE_ONLY_RUNS = [
    f"one-class learn {NORMAL} --test new.csv --predictions out.csv --completed completed.csv -o out.roc",
    f"one-class learn {NORMAL} --detector neighbours --neighbours 3 --imputations 3 --acceptance 0.9 --no-standardize",
]
# Each command, and the flags that change nothing in it because they give the defaults.
DEFAULTS = {
    f"learn {THREE} --test new.csv": "--ordinal-max 10 --bins 10 --binning equal-width --rule stochastic "
    "--propagation joint",
    f"learn {TWO} --plots plots": "--plot-format png",
    f"validate {TWO}": "--folds 5 --repeats 1 --seed 0",
    f"learn {TWO} --test new.csv": "--classifier paper",
    f"learn {FLEXIBLE} --test new.csv": "--caution 0.05 --binning smooth --pairs 12 --copies keep",
    f"learn {POINTS} --test new.csv": "--binning round --most-attributes 6",
    f"learn {WEIGHTED} --test new.csv": "--caution 0.05 --binning adaptive --precision 4",
    f"one-class learn {NORMAL} --test new.csv --predictions out.csv": "--imputation ensemble --imputations 5 "
    "--detector neighbours --neighbours 10 --acceptance 0.95 --standardize --seed 0",
    f"one-class learn {NORMAL} --test new.csv --predictions out.csv --paper": "--detector svm --nu 0.05 "
    "--acceptance none --no-standardize",
    f"one-class compare {NORMAL} --imputation mean --missingness 0 --workers 1": "--folds 10 --repeats 10 --seed 0",
    f"one-class compare {NORMAL} --imputation mean --folds 2 --repeats 1": "--missingness 0,0.1,0.2,0.3,0.4,0.5",
}

_SETTING = """
variables = rb.VariableOptions(columns={"ill": rb.ColumnOptions(kind="ignored")})
classifier = rb.learn("training.csv", "stage", variables=variables)
answers = rb.predict(classifier, "new.csv", deciding=rb.DecisionOptions(rule="pairwise"))
why = answers.explain(answers.predicted.index(None))
folds = rb.cross_validate("training.csv", "stage", variables=variables, folds=rb.FoldOptions(repeats=3))
paper = rb.DetectorOptions.paper(gamma=0.01)
detector = rb.learn_detector("training.csv", "stage", "none", options=paper, variables=variables)
flags = rb.predict(detector, "new.csv")
small = rb.ExperimentOptions(folds=2, repeats=1, missingness=(0.2,))
comparison = rb.compare_imputations("training.csv", "stage", "none", experiment=small, options=paper)
frame = pd.read_csv("training.csv", na_values="?")
X, y = frame[["age", "marker", "pain", "smoker"]], frame["stage"]
fitted = estimators.RobustBayesClassifier().fit(X, y)
novelty = estimators.OneClassDetector(detector="svm", acceptance=None, standardize=False).fit(X)
"""
_SETTING += """
weighing = dict(options=rb.ClassifierOptions(classifier="weighted"), variables=variables)
weighted = rb.learn("training.csv", "stage", **weighing)
rule = rb.DecisionOptions(gap_bias=3, positive="late")
tried = rb.cross_validate("training.csv", "stage", deciding=rule, baselines=True, project="study.rocp", **weighing)
ruled = rb.with_rule(weighted, rule, validation=tried, note="For adults")
estimated = rb.predict(ruled, "new.csv")
because = estimated.explain(2)
again = rb.run_project("study.rocp")
screened = rb.screen("training.csv", "stage", "none", variables=variables, reference=(None, 120))
weighted_fit = estimators.RobustBayesClassifier(classifier="weighted").fit(X, y)
"""
_SETTING += """
two = rb.VariableOptions(columns={"stage": rb.ColumnOptions(kind="ignored")})
flexible = rb.learn("training.csv", "ill", options=rb.ClassifierOptions(classifier="flexible"), variables=two)
few = rb.ClassifierOptions(classifier="points", most_attributes=2)
score = rb.learn("training.csv", "ill", options=few, variables=two, positive="yes")
held_out = rb.validate_held_out("training.csv", "ill", variables=replace(two, hold_out="age > 65"))
followed = rb.load("v3-horizon.roc")
mends = dict(convert={"size": "size * 10"}, recode={"smoker": {"S": "yes", "N": "no"}})
elsewhere = rb.predict(followed, "other-site.csv", **mends)
refitted = rb.recalibrate(elsewhere, slope=True)
resampled = rb.stability("training.csv", "ill", variables=two)
"""
_SETTING += """
rb.set_language("en")
sites = rb.cross_validate("training.csv", "ill", variables=two, compare=["pain"], added_value=["marker"], site="site")
"""
_MEASURES = (
    "name cases coverage sensitivity specificity positive_predictive_value negative_predictive_value "
    "worst_sensitivity worst_specificity"
)
_ATTRIBUTES = {
    "classifier": "classes attributes precision notes[0].warning",
    "rb.update(classifier, 'new.csv')": "classes attributes precision",
    "answers": "classes predicted lower upper candidates notes[0].warning",
    "answers.score": "cases decided correct accuracy coverage set_accuracy mean_set_size",
    "answers.score.per_class()[1]": _MEASURES,
    "why": "decision leading rival candidates",
    "why.evidence[1]": "name state lower upper training_gaps",
    "why.blamed[0]": "name state lower upper training_gaps",
    "folds": "accuracy coverage accuracy_sd coverage_sd scores[2].correct predictions.predicted",
    "detector": "attributes target options.nu",
    "flags": "predicted accepted scores votes rates.tpr rates.tnr rates.auc",
    "comparison.results[3]": "method missingness tpr tnr tpr_se tnr_se auc",
    "fitted": "classes_ classifier_.attributes predict(X[:9]) predict_robust(X[:9]) predict_interval(X[:9]) "
    "predict_proba(X[:9])",
    "novelty": "detector_.attributes predict(X[:9]) decision_function(X[:9]) score_samples(X[:9])",
    "rb": "to_frame(answers).to_dict('list') to_frame(flags).to_dict('list') load('v1-svm.roc').attributes "
    "RocError.__mro__[1].__name__ curves(estimated)['curves'][0] curves(estimated)['thresholds'][20] "
    "gaps_by_class('training.csv','ill')",
    "weighted": "weights precision usage",
    "ruled.usage": "note deciding.gap_bias validated.cases validated.measures",
    "tried": "confidence_intervals baselines quality.auc quality.brier",
    "estimated": "likeliest probabilities tipping_points could_flip confidence_intervals",
    "estimated.quality": "overall_accuracy auc log_loss brier",
    "because": "likeliest probabilities tipping_point pending.lower pending.upper pending.could_flip",
    "because.pending.next_tests[0]": "name title chance",
    "because.pending.next_tests[0].results[0]": "state chance predicted changes_answer probability lower upper",
    "again": "model.weights answers[0].accuracy runs[0]['number'] runs[0]['name'] notes[0].warning",
    "screened": "changes predicted p_values explain(0).flagged_fillings",
    "screened.explain(0).reasons[0]": "name share value similar low high",
    "weighted_fit": "predict(X[:9]) predict_proba(X[:9]) predict_tipping_point(X[:9])",
    "score": "selected points risk_by_points",
    "held_out": "predicted observed_over_expected calibration_in_the_large",
    "followed": "follow_up recalibration",
    "elsewhere": "probabilities[:9] score.correct quality.auc",
    "refitted": "figures classifier.recalibration",
    "resampled": "figures",
    "sites": "comparisons added_value sites",
    "flexible": "weights selected points left_out",
    "rb.predict(resampled.classifier, 'new.csv').explain(0)": "other_samples",
    "rb.with_prevalence(flexible, {'yes': 0.1})": "recalibration",
}
_CALLS = ["rb.shift(elsewhere)", "rb.subgroups(elsewhere, 'smoker')", "rb.attribute_auc('training.csv', 'ill')"]
_CALLS += ["rb.gains(estimated)", "rb.associations('training.csv', 'ill', variables=two)"]
_CALLS += ["rb.table_one('training.csv', 'ill', columns=['age'])[1:]"]
# Sentences for people may be reworded, so a record holds only that there is one.
SENTENCES, ANY_TEXT = ("verdict", "strength", "change"), "(any text)"
EXPRESSIONS = [f"{owner}.{name}" for owner, names in _ATTRIBUTES.items() for name in names.split()] + _CALLS


@contextlib.contextmanager
def in_a_copy():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(shutil.copytree(HERE, Path(folder, "work"))):
        yield


def printed(words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            code = main(words)
        except SystemExit as end:
            code = end.code
    assert code == 0, err.getvalue()
    return out.getvalue()


def flags_of(command):
    return sorted(set(re.findall(r"(?<=[\[ ])--?[a-z][-a-z]*", printed([*command.split(), "-h"]).split("\n\n")[0])))


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@cache
def outcome_of(line):
    """The JSON of a command, the names of the files that it writes, and the tables among them by column."""
    with in_a_copy():
        before = set(Path().rglob("*"))
        document = json.loads(printed([*shlex.split(line), "--json"]))
        written = sorted(path for path in set(Path().rglob("*")) - before if path.is_file())
        tables = {path.name: list(csv.reader(io.StringIO(path.read_text("utf-8-sig")))) for path in _csv(written)}
        for path in written:
            if path.suffix == ".xlsx":
                tables[path.name] = (
                    pd.read_excel(path, header=None, dtype=str, engine="calamine").fillna("").to_numpy().tolist()
                )
    cells = {name: [[number_or_text(cell) for cell in row] for row in rows[:25]] for name, rows in tables.items()}
    return {"json": document, "kinds of file": sorted({path.suffix for path in written}), "tables": cells}


def _csv(paths):
    return [path for path in paths if path.suffix == ".csv"]


def signature_of(thing):
    """Each parameter's name, kind and default. An option's default is the value that it takes."""
    usual = thing() if inspect.isclass(thing) else None
    return [
        [each.name, each.kind.name, repr(getattr(usual, each.name) if usual is not None else each.default)]
        for each in inspect.signature(thing).parameters.values()
    ]


@cache
def signatures():
    public = {name: getattr(rb, name) for name in rb.__all__ if name not in ("Classifier", "Detector", "RocError")}
    public |= {name: getattr(estimators, name) for name in estimators.__all__}
    methods = ("fit", "predict", "predict_robust", "predict_interval", "predict_proba", "decision_function")
    methods += ("predict_tipping_point",)
    for name in estimators.__all__:
        public |= {f"{name}.{each}": getattr(public[name], each, None) for each in (*methods, "score_samples")}
    public["DetectorOptions.paper"] = rb.DetectorOptions.paper
    return {name: signature_of(thing) for name, thing in public.items() if callable(thing)}


def plain(value):
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value


def values_of(expressions):
    names = {"rb": rb, "pd": pd, "estimators": estimators, "replace": replace}
    with in_a_copy():
        exec(_SETTING, names)
        return {expression: plain(eval(expression, names)) for expression in expressions}


def without_sentences(value):
    if isinstance(value, dict):
        return {key: ANY_TEXT if key in SENTENCES else without_sentences(item) for key, item in value.items()}
    return list(map(without_sentences, value)) if isinstance(value, list) else value


if __name__ == "__main__":
    record = {
        "flags": {command: flags_of(command) for command in COMMANDS},
        "defaults": DEFAULTS,
        "runs": {line: without_sentences(outcome_of(line)) for line in RUNS},
        "shapes": {line: outcome_of(line) for line in SHAPE_ONLY_RUNS},
        "names": rb.__all__,
        "signatures": signatures(),
        "values": values_of(EXPRESSIONS),
    }
    parts = (
        f"{json.dumps(part)}: " + "{\n" + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in own.items()) + "}"
        if isinstance(own, dict)
        else f"{json.dumps(part)}: {json.dumps(own)}"
        for part, own in record.items()
    )
    Path(sys.argv[1]).write_text("{" + ",\n".join(parts) + "}\n")
