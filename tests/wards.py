"""Made-up patients, and classifiers of every kind, for trying the hand-outs."""

import numpy as np
import pandas as pd

import robust_bayes as rb

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">"


FIELDS = ["age", "weight", "height", "ward", "grade", "dose", "seen", "left"]


FORMULAS = {"bmi": "weight / (height / 100) ^ 2", "stay": "days(seen, left)", "frail": "age >= 75 and ward != 'west'"}


def patients(seed, cases, classes=("ill", "well"), gaps=0.08):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": dice.integers(20, 95, cases), "weight": dice.normal(78, 14, cases).round(1)})
    frame["height"], frame["dose"] = dice.normal(170, 9, cases).round(), dice.normal(size=cases).round(2)
    frame["ward"], frame["grade"] = dice.choice(["east", "west", HOSTILE], cases), dice.integers(1, 4, cases)
    seen, stay = (
        pd.Timestamp("2020-01-01") + pd.to_timedelta(dice.integers(0, 700, cases), "D"),
        dice.integers(1, 40, cases),
    )
    frame["seen"], frame["left"] = (days.strftime("%Y-%m-%d") for days in (seen, seen + pd.to_timedelta(stay, "D")))
    log_odds = (frame["age"] - 60) / 20 + frame["dose"] * np.where(frame["ward"] == "east", 1.5, -1) + stay / 15
    log_odds += frame["weight"] / (frame["height"] / 100) ** 2 / 6 + frame["grade"] / 2 - 7
    noisy = log_odds + dice.logistic(size=cases)
    outcome = pd.qcut(-noisy, len(classes), classes).astype(str).mask(dice.random(cases) < gaps / 8)
    frame = frame.astype(str).mask(dice.random(frame.shape) < gaps).assign(y=outcome)
    return frame.assign(time=(np.exp(-noisy / 2) * 5).clip(0.01, dice.uniform(1, 30, cases)).round(2))


def learned(kind, classes=("ill", "well"), horizon=False, **options):
    columns = dict.fromkeys(
        ("seen", "left", "weight", "height", *(() if horizon else ("time",))), rb.ColumnOptions(kind="ignored")
    )
    follow_up = {"follow_up": "time", "horizon": 5, "event": "ill", "censored": ("well",)} if horizon else {}
    variables = rb.VariableOptions(columns=columns, derive=FORMULAS, **follow_up)
    training = patients(0, 1500, classes, gaps=0.01 if kind == "paper" else 0.08)
    training = training.dropna(subset="y") if horizon else training
    return rb.learn(training, "y", variables=variables, options=rb.ClassifierOptions(classifier=kind, **options))


def recalibrated(classifier):
    return rb.recalibrate(rb.predict(classifier, patients(2, 500).query("age > '5'")), slope=True).classifier


THREE = ("ill", "unsure", "well")


CLASSIFIERS = {
    "paper": lambda: (learned("paper"), {}),
    "paper, iterated": lambda: (learned("paper", THREE), {"propagation": "iterative", "rule": "weak"}),
    "weighted": lambda: (learned("weighted", gaps_as_evidence=True), {"threshold": 0.3, "positive": "ill"}),
    "weighted, three": lambda: (learned("weighted", THREE), {"rule": "pairwise", "gap_bias": 2}),
    "flexible": lambda: (recalibrated(learned("flexible")), {"costs": {"ill": {"well": 1}, "well": {"ill": 3}}}),
    "flexible, three": lambda: (learned("flexible", THREE), {"threshold": 0.25, "positive": "unsure"}),
    "flexible, horizon": lambda: (learned("flexible", horizon=True), {}),
    "points": lambda: (recalibrated(learned("points")), {"threshold": 0.4, "positive": "ill"}),
}


EVERY_FUNCTION = {
    "f1": "if(age >= 65, min(weight, 80, height), max(dose, grade))",
    "f2": "mean(age, weight) - abs(dose) * round(dose) + round(weight / 7, 1)",
    "f3": "log(dose) + exp(-dose) + sqrt(dose + 1) ^ (grade - 1)",
    "f4": 'if(missing(age) or not (ward = "east"), "a", if(grade != 2 and dose <= 0, "b", ""))',
    "f5": 'years(seen, left) + days("2020-06-01", max(seen, left + 3)) * (age < 50) / (grade > 1)',
}


def with_every_function():
    """Each formula is a predictor, and has an effect."""
    raw = dict.fromkeys((*FIELDS, "time"), rb.ColumnOptions(kind="ignored"))
    cuts = {"f1": (1, 2, 3, 66, 74), "f2": (60, 70, 75, 80, 85, 90), "f3": (0, 1, 1.5, 2), "f5": (0.02, 0.06, 1, 200)}
    made = {name: rb.ColumnOptions(cut_points=points) for name, points in cuts.items()}
    variables = rb.VariableOptions(columns=raw | made, derive=EVERY_FUNCTION)
    return rb.learn(patients(0, 3000, gaps=0.01), "y", variables=variables)
