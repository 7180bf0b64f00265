"""From bounds on each class to an answer, and its reasons."""

from .explanation import Evidence, Explanation, case_figures, case_report, case_sentences, evidence_chart
from .pending import NextTest, Pending, PossibleResult
from .posterior import ClassBounds, Posterior, by_class, joint, log_shares, probability
from .promise import Promise
from .rules import MARGIN, UNDECIDED, assumption_text, at_best, cost_matrix, rule_text, threshold_class
from .tipping import beats_every_rival, largest_bias, tipping_text
