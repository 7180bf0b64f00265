"""Runs RoC and its peers in turn on the same data, and prints medians and ratios. Linux only.

    python tests/benchmarks/run.py [--runs N] [--work FOLDER] [SECTION ...]

The peers are Debian's weka and r-cran-mice, scikit-learn,
and Orange 3, InterpretML, CatBoost and PyOD, which go in the work folder.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import Bench, report, throttled_seconds

HERE = Path(__file__).parent
DATA = HERE.parents[2] / "shared" / "data"
TRAIN, TEST = DATA / "adult" / "adult-train.csv", DATA / "adult" / "adult-test.csv"
ROC = str(Path(sys.executable).with_name("roc"))
WEKA = ["java", "-Xmx12g", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.meta.FilteredClassifier"]
WEKA_MODEL = ["-F", "weka.filters.unsupervised.attribute.Discretize -B 10", "-W", "weka.classifiers.bayes.NaiveBayes"]


def script(name, *arguments, python=sys.executable):
    return [python, HERE / f"{name}.py", *arguments]


def made(bench, name):
    """A generated file; its name says what it holds."""
    path = bench.work / name
    if not path.exists():
        subprocess.run(script("workloads", DATA, path), check=True)
    return path


def orange(bench):
    python = bench.work / "orange" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", bench.work / "orange"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "Orange3", "PyQt6", "PyQt6-WebEngine"], check=True)
    return python


def installed(bench, *packages):
    """A folder that holds these packages, which RoC's own environment is spared."""
    folder = bench.work / packages[0]
    if not folder.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, *packages], check=True
        )
    return folder


def learn(train, *more):
    return [ROC, "learn", train, "--class", "last", "--json", *more]


def weka(bench, copies):
    """It is spared its second pass over the training data, and the printing of its model."""
    files = ["-t", made(bench, f"adult-x{copies}.arff"), "-T", made(bench, "adult-test.arff")]
    return [*WEKA, *files, "-o", "-v", *WEKA_MODEL]


def weighted(bench):
    for copies, target in ((1, "as fast as Weka"), (30, "3.5 × Weka, 200 MiB")):
        train = made(bench, f"adult-x{copies}.csv")
        commands = {"RoC": learn(train, "--test", TEST, "--classifier", "weighted"), "Weka": weka(bench, copies)}
        if copies == 1:
            commands["logistic regression"] = script("peer_sklearn", "logistic", train, TEST)
        report(f"Weighted, Adult × {copies}, files to scored predictions (target: {target})", bench.processes(commands))


def flexible(bench):
    ours = [
        learn(made(bench, f"adult-x{copies}.csv"), "--test", TEST, "--classifier", "flexible") for copies in (1, 30)
    ]
    commands = {"RoC": ours[0], "gradient boosting": script("peer_sklearn", "boosting", TRAIN, TEST)}
    report("Flexible, Adult, files to scored predictions (target: 1.5 × boosting)", bench.processes(commands))
    commands = {"RoC": ours[1], "Weka": weka(bench, 30)}
    report("Flexible, Adult × 30 (target: 1.4 × Weka, 400 MiB)", bench.processes(commands))


def catboost(bench):
    peer = [
        "env",
        f"PYTHONPATH={installed(bench, 'catboost', 'six')}",
        *script("peer_sklearn", "catboost", TRAIN, TEST),
    ]
    commands = {"RoC": learn(TRAIN, "--test", TEST, "--classifier", "flexible"), "CatBoost": peer}
    report("Flexible, Adult (target: 20 × CatBoost)", bench.processes(commands))


def unknowns(bench):
    model = bench.work / "flexible.roc"
    subprocess.run(learn(TRAIN, "--classifier", "flexible", "-o", model), check=True, capture_output=True)
    commands = {f"{gaps}% gaps": [ROC, "predict", model, made(bench, f"gaps-{gaps}.csv"), "--json"] for gaps in (0, 30)}
    report("Flexible, a million cases classified (target: at most 3 times as long)", bench.processes(commands))


def many_classes(bench):
    for flags in ((), ("--pending",), ("--most-attributes", 10)):
        files = {f"{size} classes": made(bench, f"pending-{size}.csv") for size in (2, 30)}
        commands = {
            name: learn(path, "--classifier", "flexible", "--test", path, *flags) for name, path in files.items()
        }
        title = f"Flexible, 3,000 cases {' '.join(map(str, flags))} (target: under 10 times as long, 400 MiB)"
        report(title, bench.processes(commands))


def associations(bench):
    path = made(bench, "study-5000.csv")
    commands = {"RoC": learn(path, "--associations"), "mice and glm": ["Rscript", HERE / "peer_mice.R", path]}
    report("Odds ratios, 5,000 cases of 20 predictors with 20% gaps (target: 10 × mice)", bench.processes(commands))


def reasons(bench):
    model = bench.work / "flexible.roc"
    subprocess.run(learn(TRAIN, "--classifier", "flexible", "-o", model), check=True, capture_output=True)
    export = [ROC, "predict", model, made(bench, "adult-x31.csv"), "-o", bench.work / "answers.csv", "--json"]
    commands = {"no reasons": export, "three reasons": [*export, "--reasons", 3]}
    report("A million cases exported (target: at most twice as long)", bench.processes(commands))
    (bench.work / "answers.csv").unlink()


def deletions(bench):
    subprocess.run(script("deletions", DATA), check=True)


def growth(bench):
    subprocess.run(script("growth"), check=True)


def explainable(bench):
    peer = [
        "env",
        f"PYTHONPATH={installed(bench, 'interpret-core')}",
        *script("peer_sklearn", "explainable", TRAIN, TEST),
    ]
    commands = {"RoC": learn(TRAIN, "--test", TEST, "--classifier", "flexible"), "explainable boosting": peer}
    report("Flexible, Adult (target: 30 × the explainable boosting machine)", bench.processes(commands))


def weighted_folds(bench):
    commands = {
        "RoC": script("in_process", "folds", TRAIN, "weighted"),
        "logistic regression": script("peer_sklearn", "logistic", TRAIN),
    }
    report(
        "Weighted, Adult, 10 × 10 folds (target: 5 × logistic regression)", bench.processes(commands, self_timed=True)
    )


def accuracy(bench):
    peers = {"PYTHONPATH": installed(bench, "interpret-core")}
    subprocess.run(script("accuracy", DATA), check=True, env=os.environ | peers)


def detection(bench):
    peers = installed(bench, "pyod", "numba", "llvmlite")
    subprocess.run(script("detection", "ranking", DATA, "peers"), check=True, env=os.environ | {"PYTHONPATH": peers})
    for part in ("speed", "watching"):
        subprocess.run(script("detection", part, DATA), check=True)


def against_all_peers(bench, title, copies):
    train = made(bench, f"adult-x{copies}.csv")
    commands = {
        "RoC": learn(train, "--test", TEST),
        "Weka": weka(bench, copies),
        "scikit-learn": script("peer_sklearn", "test", train, TEST),
        "Orange": script("peer_orange", "test", train, TEST, python=orange(bench)),
    }
    report(title, bench.processes(commands))


def adult(bench):
    against_all_peers(bench, "Adult, files to scored predictions (target: as fast as Weka)", 1)


def large(bench):
    against_all_peers(bench, "Adult × 30 (target: 4 × Weka, 200 MiB)", 30)


def folds(bench):
    commands = {
        "RoC": script("in_process", "folds", TRAIN),
        "scikit-learn": script("peer_sklearn", "folds", TRAIN),
        "scikit-learn, already coded": script("peer_sklearn", "coded-folds", TRAIN),
        "Orange": script("peer_orange", "folds", TRAIN, python=orange(bench)),
    }
    report(
        "Adult, 10 × 10 folds, in process (target: 10 × the fastest peer)", bench.processes(commands, self_timed=True)
    )


def decimals(bench):
    train, test = made(bench, "decimals-1000000.csv"), made(bench, "decimals-10000.csv")
    commands = {"RoC": learn(train, "--test", test), "scikit-learn": script("peer_sklearn", "test", train, test)}
    report("A million cases of 20 distinct decimals (target: 2 × scikit-learn)", bench.processes(commands))


def shapes(bench):
    for what, sizes, target in (("attributes", (500, 1000, 2000), "linear"), ("classes", (50, 100, 200), "quadratic")):
        files = {f"{size} {what}": made(bench, f"{what}-{size}.csv") for size in sizes}
        commands = {name: learn(path, "--test", path) for name, path in files.items()}
        report(f"Growth with the {what} (target: at most {target})", bench.processes(commands))


def huge(bench):
    model, commands = bench.work / "huge.roc", {}
    for copies in (30, 300):
        commands[f"learn × {copies}"] = learn(made(bench, f"adult-x{copies}.csv"), "-o", model)
    report("Ten million cases (target: 600 MiB, at most 12 times the time)", bench.processes(commands))
    out = ["-o", bench.work / "answers.csv", "--json"]
    commands = {f"predict × {n}": [ROC, "predict", model, made(bench, f"adult-x{n}.csv"), *out] for n in (30, 300)}
    report("The same, classified to a file", bench.processes(commands))
    (bench.work / "answers.csv").unlink()


def weak_pc(bench):
    seconds = sorted(throttled_seconds(learn(TRAIN)) for _ in range(bench.runs))[bench.runs // 2]
    print(f"\nAdult on a tenth of one core (target: 8 s)\n  {seconds:.2f} s")


def wizard(bench):
    window = ["xvfb-run", "-a", "-s", "-screen 0 1024x768x24"]
    for arguments in (["paint", bench.runs], ["run", TRAIN, TEST], ["run", *[made(bench, "adult-x31.csv")] * 2]):
        subprocess.run([*window, *map(str, script("wizard_probe", *arguments))], check=True)


def project(bench):
    data, saved = made(bench, "adult-x31.csv"), bench.work / "million.rocp"
    subprocess.run([*learn(data), "--save-project", saved], check=True, capture_output=True)
    commands = {"project": [ROC, "run", saved, "--json"], "CSV": learn(data)}
    report("A million cases, opened and learned (target: no slower than the CSV)", bench.processes(commands))
    commands = {name: script("wizard_probe", "open", path) for name, path in (("project", saved), ("CSV", data))}
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    report("The same, until the wizard shows it", bench.processes(commands, self_timed=True))
    del os.environ["QT_QPA_PLATFORM"]


def in_process(name):
    return lambda bench: subprocess.run(script("in_process", name, DATA), check=True)


SECTIONS = {each.__name__: each for each in (adult, large, folds, decimals, shapes, huge, weak_pc, wizard, project)}
SECTIONS |= {each.__name__: each for each in (flexible, catboost, explainable, unknowns, many_classes, deletions)}
SECTIONS |= {each.__name__: each for each in (weighted, weighted_folds, accuracy, detection, associations, reasons)}
SECTIONS |= {name: in_process(name) for name in ("formula", "tuning", "imputation", "experiment", "detectors")}
SECTIONS |= {name: in_process(name) for name in ("stability", "new_file")}
SECTIONS["growth"] = growth


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "roc-benchmarks"))
    arguments = parser.parse_args()
    if not DATA.is_dir() or not shutil.which("java") or not set(arguments.sections) <= set(SECTIONS):
        parser.error("this needs ../shared/data, 'apt-get install weka xvfb', and sections from --help")
    arguments.work.mkdir(parents=True, exist_ok=True)
    os.environ |= {"ROC_HOME": str(arguments.work / "home"), "PYTHONUNBUFFERED": "1"}
    # pip compiles what it installs, as it has the peers; an editable install would be compiled in every run.
    for folder in ("core", "roc_gui", "resources"):
        compileall.compile_dir(HERE.parents[1] / folder, quiet=1)
    for name in arguments.sections or SECTIONS:
        SECTIONS[name](Bench(arguments.work, arguments.runs))


if __name__ == "__main__":
    main()
