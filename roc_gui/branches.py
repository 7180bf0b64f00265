"""The three approaches that step 1 offers."""

from dataclasses import replace
from typing import NamedTuple

from robust_bayes.choices import RECOMMENDED_GAP_BIAS, Choices
from robust_bayes.classifier_kinds import KINDS, KindName
from robust_bayes.messages import Later


class Approach(NamedTuple):
    title: Later
    detail: Later
    branch: str
    classifier: KindName

    def is_chosen(self, choices: Choices) -> bool:
        """Step 3 can change the recommended classifier to the weighted one."""
        return (choices.branch, choices.classifier.kind.is_fitted) == (self.branch, KINDS[self.classifier].is_fitted)

    def is_changed(self, choices: Choices) -> bool:
        """Whether this is the paper's card, with choices that would give other figures."""
        is_the_papers = (self.branch, self.classifier) == ("classifier", "paper")
        return is_the_papers and self.is_chosen(choices) and choices != choices.as_in_the_paper()

    def applied_to(self, choices: Choices) -> Choices:
        """Only the paper's classifier keeps unlabelled cases, and assumes nothing about the gaps."""
        if self.is_chosen(choices):
            return choices.as_in_the_paper() if self.is_changed(choices) else choices
        choices = choices.with_classifier(self.classifier)
        gap_bias = RECOMMENDED_GAP_BIAS if choices.classifier.kind.is_fitted else None
        choices = replace(choices, deciding=replace(choices.deciding, gap_bias=gap_bias))
        return replace(choices.with_time(None), branch=self.branch, drop_unlabelled=choices.classifier.kind.is_fitted)


CHANGED = (
    Later("Changed from the paper"),
    Later("Your missing codes or settings change its figures. Click to undo them."),
)
APPROACHES = (
    Approach(
        Later("Flexible classifier"),
        Later("Recommended. Learns each predictor's effect, adjusted for the others."),
        "classifier",
        "flexible",
    ),
    Approach(
        Later("As in the paper"),
        Later("The robust Bayesian classifier as published. Every predictor counts in full."),
        "classifier",
        "paper",
    ),
    Approach(
        Later("One-class detector"), Later("Learns from normal cases alone, and flags outliers."), "detector", "paper"
    ),
)


def recommended(choices: Choices) -> Choices:
    """Apply the first approach of the chosen branch."""
    return next(approach for approach in APPROACHES if approach.branch == choices.branch).applied_to(choices)
