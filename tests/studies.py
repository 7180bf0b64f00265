"""A made-up clinical study, the same on every machine, so that R's figures for it can be pinned."""

import numpy as np
import pandas as pd


def study(cases=600, seed=0):
    random = np.random.RandomState(seed)
    age = random.normal(60, 10, cases).round()
    marker = (0.04 * (age - 60) + random.normal(size=cases)).round(2)
    stage = random.choice(["I", "II", "III"], cases, p=[0.5, 0.3, 0.2])
    treated = random.random_sample(cases) < 0.4
    log_odds = 0.04 * (age - 60) + 0.7 * marker + 0.5 * (stage == "II") + (stage == "III") - 0.7 * treated - 0.8
    return pd.DataFrame(
        {
            "age": age,
            "marker": marker,
            "stage": stage,
            "treated": np.where(treated, "yes", "no"),
            "score": (log_odds + random.normal(0, 1.5, cases)).round(),
            "weight": random.uniform(0.5, 3, cases).round(2),
            "clinic": [f"c{each}" for each in random.randint(0, 60, cases)],
            "died": np.where(random.logistic(size=cases) < log_odds, "yes", "no"),
        }
    )


def with_gaps(frame, seed=0):
    """About 30% of the marker is missing at random: more often in the old, and in those who died."""
    random = np.random.RandomState(seed)
    log_odds = 0.05 * (frame.age - 60) + 1.2 * (frame.died == "yes") - 1.4
    return frame.assign(marker=frame.marker.mask(random.logistic(size=len(frame)) < log_odds))
