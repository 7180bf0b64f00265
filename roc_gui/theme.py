"""The light and the dark palette, and the fonts that go with them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from robust_bayes.plots.colours import SERIES_ON_DARK, Colours

Role = QPalette.ColorRole

# Each role's colour in the light palette and in the dark one.
_COLOURS = {
    (Role.Window,): ("#f5f7fa", "#22262e"),
    (Role.Base, Role.ToolTipBase): ("#ffffff", "#181b21"),
    (Role.AlternateBase,): ("#f3f6fa", "#1f232b"),
    (Role.Button,): ("#f7f8fa", "#2b303b"),
    (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): ("#1c2330", "#e6e9ef"),
    (Role.PlaceholderText,): ("#5d6778", "#9ea7b6"),
    (Role.Highlight, Role.Accent): ("#1f63b5", "#2f74c8"),
    (Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (Role.Link,): ("#1f63b5", "#6cb0ff"),
    (Role.Mid, Role.Midlight): ("#d5dbe4", "#3d4452"),
    (Role.Light,): ("#ffffff", "#464e5e"),
    (Role.Dark, Role.Shadow): ("#a4adbb", "#101216"),
}
_DISABLED_TEXT = ("#98a1b0", "#7c8595")
_DARK_OUTLINE = "#8f99ab"
_LEVELS = {
    "good": ("#1d7a46", "#63d194"),
    "warning": ("#a35f00", "#f0b04a"),
    "error": ("#bb2d2d", "#ff8585"),
    "note": _COLOURS[(Role.Link,)],
}
MARK_TINT = QColor(255, 170, 40, 70)


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def is_high_contrast() -> bool:
    hints = getattr(QApplication.styleHints(), "accessibility", None)  # from Qt 6.10
    return bool(hints and hints().contrastPreference() == Qt.ContrastPreference.HighContrast)


def _strengthened(system: QPalette) -> QPalette:
    """The system's colours, with lines as strong as the text, and hints nearly so."""
    palette = QPalette(system)
    palette.setColor(Role.PlaceholderText, blended(system.color(Role.Base), system.color(Role.Text), 0.75))
    for role in (Role.Mid, Role.Midlight, Role.Dark):
        palette.setColor(role, system.color(Role.WindowText))
    palette.setColor(Role.AlternateBase, system.color(Role.Base))
    return palette


def apply_theme(dark: bool) -> None:
    if is_high_contrast():
        palette = _strengthened(QApplication.palette())
        _apply(palette, palette.color(Role.WindowText))
        return
    palette = QPalette()
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED_TEXT[dark]))
    _apply(palette, QColor(_DARK_OUTLINE))


def _apply(palette: QPalette, outline: QColor) -> None:
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    # Fusion derives outlines and tab pages from these roles, and on dark colours loses them.
    outlined, tabbed = QPalette(palette), QPalette(palette)
    if is_dark(palette):
        outlined.setColor(Role.Window, outline)
        tabbed.setColor(Role.Button, palette.color(Role.AlternateBase).darker(115))
    for name in ("QLineEdit", "QAbstractSpinBox", "QCheckBox", "QRadioButton", "QTableWidget", "QSlider"):
        QApplication.setPalette(outlined, name)  # type: ignore[arg-type]  # the stub says bytes
    QApplication.setPalette(tabbed, "QTabWidget")  # type: ignore[arg-type]


def is_dark(palette: QPalette) -> bool:
    return palette.color(Role.Window).lightness() < 128


def series_colours(palette: QPalette) -> tuple[str, ...]:
    return SERIES_ON_DARK if is_dark(palette) else Colours().series


def level_colour(level: str, palette: QPalette) -> QColor:
    return QColor(_LEVELS[level][is_dark(palette)])


def tinted(colour: QColor, strength: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * strength))


def blended(first: QColor, second: QColor, share: float) -> QColor:
    pairs = ((first.red(), second.red()), (first.green(), second.green()), (first.blue(), second.blue()))
    return QColor(*(round(start + share * (end - start)) for start, end in pairs))


def bold(widget: QWidget, scale: float = 1) -> QFont:
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(True)
    return font
