"""What a set of rows amounts to, where a row may stand for several cases and each case may have a weight."""

from functools import cached_property

from ...arrays import Floats, Ints, product


class Weighed:
    """`counts` are the cases in each row, `weights` how much each of them matters, and `groups` their subjects."""

    groups: Ints | None
    counts: Ints | None
    weights: Floats | None

    def __len__(self) -> int:
        raise NotImplementedError

    @property
    def total(self) -> int:
        """The number of cases; `len` counts rows."""
        return len(self) if self.counts is None else int(self.counts.sum())

    @cached_property
    def masses(self) -> Ints | None:
        """How much each row counts: its cases times their weight. None is 1 for each."""
        return product(self.counts, self.weights)

    @property
    def mass(self) -> float:
        return len(self) if self.masses is None else self.masses.sum().item()

    @property
    def squared_masses(self) -> Ints | None:
        """Each row's sum of squared weights, which is its share of a variance."""
        return product(self.masses, self.weights)

    @property
    def effective_total(self) -> float:
        """Kish's effective sample size: as many equal cases would give a mean as sure."""
        squares = self.squared_masses
        return self.total if squares is None or self.weights is None else self.mass**2 / float(squares.sum())
