"""What leaves RoC for the ward and the office: the calculator, the score card and the workbook."""

from .about import About
from .calculator import calculator_html, calculator_preview
from .open_model import open_model
from .readers import for_readers
from .score_card import score_card
from .workbook import workbook_bytes
