"""Formulas over a table's columns. A formula is parsed into a tree of plain data, and never runs as code."""

from .evaluating import evaluated
from .parsing import FUNCTIONS, FormulaError, Node, columns_in, equalities, name_in_formula, parsed, text_in_formula
from .values import Values, Words
