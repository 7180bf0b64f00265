"""Every way to fill the gaps of a small table."""

import itertools
from collections import Counter


def completions(rows, states):
    """Tables that differ only in the order of their rows come once."""
    seen = set()
    gaps = [(index, name) for index, row in enumerate(rows) for name in row if row[name] is None]
    for filling in itertools.product(*(states[name] for _, name in gaps)):
        completed = [dict(row) for row in rows]
        for (index, name), state in zip(gaps, filling, strict=True):
            completed[index][name] = state
        if (table := frozenset(Counter(tuple(row.items()) for row in completed).items())) not in seen:
            seen.add(table)
            yield completed
