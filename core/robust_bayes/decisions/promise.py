"""The terms of the promise that a decided answer stands: what it holds fixed, and what it leaves out."""

from typing import NamedTuple

from ..messages import Later, tr, tr_n
from ..options import DecisionOptions
from ..phrases import listed, named


class Promise(NamedTuple):
    """`without_outcome` counts the cases that learning left out, and `has_unlabelled` says that it kept some."""

    held_fixed: str = Later("the cut points")
    has_gaps: bool = True
    without_outcome: int = 0
    has_unlabelled: bool = False
    has_censored: bool = False
    assumed_random: tuple[str, ...] = ()
    limits_unlabelled: bool = False  # whether those kept widen the classes' shares alone, within the gap bias

    @property
    def left_out(self) -> list[str]:
        return [
            *(
                [
                    tr_n(
                        "the {count} case without an outcome",
                        "the {count} cases without an outcome",
                        self.without_outcome,
                    )
                ]
                if self.without_outcome
                else []
            ),
            *([tr("the outcomes of cases that were censored early")] if self.has_censored else []),
            *(
                [tr("the gaps in {assumed_random}", assumed_random=named(self.assumed_random, 3))]
                if self.assumed_random
                else []
            ),
            *([tr("outcomes that are missing more often in one kind of case")] if self.limits_unlabelled else []),
            tr("sampling error"),
        ]

    def terms(self, options: DecisionOptions) -> str:
        """To follow a sentence that makes the promise."""
        text = tr(
            "That holds {held_fixed} fixed, and leaves out {left_out}.",
            held_fixed=self.held_fixed,
            left_out=listed(self.left_out),
        )
        return f"{text} {self.unlimited}".rstrip() if options.gap_bias and self.has_unlabelled else text

    @property
    def unlimited(self) -> str:
        """What a gap bias does not limit, if anything."""
        if self.without_outcome:
            return tr_n(
                "The gap bias says nothing of the {count} case without an outcome.",
                "The gap bias says nothing of the {count} cases without an outcome.",
                self.without_outcome,
            )
        return (
            tr("The gap bias does not limit missing outcomes, which could be anything.")
            if self.has_unlabelled and not self.limits_unlabelled
            else ""
        )
