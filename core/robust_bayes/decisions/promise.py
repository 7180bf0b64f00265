"""The terms of the promise that a decided answer stands: what it holds fixed, and what it leaves out."""

from typing import NamedTuple

from ..messages import Later, tr, tr_n
from ..options import DecisionOptions
from ..phrases import listed, named


class Promise(NamedTuple):
    """`without_outcome` counts the cases that learning left out, and `has_unlabelled` says that it kept some."""

    held_fixed: Later | str = Later("the cut points")
    has_gaps: bool = True
    without_outcome: int = 0
    has_unlabelled: bool = False
    has_censored: bool = False
    assumed_random: tuple[str, ...] = ()
    limits_unlabelled: bool = False  # whether those kept widen the classes' shares alone, within the gap bias

    @property
    def left_out(self) -> list[str]:
        parts = []
        if count := self.without_outcome:
            parts.append(tr_n("the {count} case without an outcome", "the {count} cases without an outcome", count))
        if self.has_censored:
            parts.append(tr("the outcomes of cases that were censored early"))
        if self.assumed_random:
            parts.append(tr("the gaps in {predictors}", predictors=named(self.assumed_random, 3)))
        if self.limits_unlabelled:
            parts.append(tr("outcomes that are missing more often in one kind of case"))
        return [*parts, tr("sampling error")]

    def terms(self, options: DecisionOptions) -> str:
        """To follow a sentence that makes the promise."""
        left_out = listed(self.left_out)
        text = tr("That holds {parts} fixed, and leaves out {doubts}.", parts=self.held_fixed, doubts=left_out)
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
        if self.has_unlabelled and not self.limits_unlabelled:
            return tr("The gap bias does not limit missing outcomes, which could be anything.")
        return ""
