"""What leaves RoC for the ward: the calculator, and the score card."""

from .about import About
from .calculator import calculator_data, calculator_html
from .score_card import score_card
