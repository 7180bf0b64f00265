"""The idea of RoC in one picture: three cases, each with the interval that the gaps allow."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from robust_bayes.messages import Later, tr

from ... import theme

Role, Side = QPalette.ColorRole, Qt.AlignmentFlag
_SCALE = (Side.AlignLeft, Side.AlignHCenter, Side.AlignRight)
_CASES = (
    (Later("Case A"), 0.68, 0.91, Later("ill, whatever the gaps hide")),
    (Later("Case B"), 0.06, 0.22, Later("healthy, whatever they hide")),
    (Later("Case C"), 0.37, 0.66, Later("undecided: they could tip it")),
)


class Illustration(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Three cases and their probabilities of illness"))
        descriptions = (
            tr("{case}, {low:.0%} to {high:.0%}: {verdict}", case=name(), low=low, high=high, verdict=words())
            for name, low, high, words in _CASES
        )
        self.setAccessibleDescription("; ".join(descriptions))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(5 * self.fontMetrics().height())
        self.setMaximumHeight(17 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, metrics = self.palette(), self.fontMetrics()
        left = max(metrics.horizontalAdvance(name()) for name, *_ in _CASES) + 20
        right = self.width() - max(metrics.horizontalAdvance(words()) for *_, words in _CASES) - 24
        step = (self.height() - metrics.height() - 6) / len(_CASES)
        healthy, ill, *_ = map(QColor, theme.series_colours(palette))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, low, high, words) in enumerate(_CASES):
                line, middle = QRectF(0, at * step, self.width(), step), (at + 0.5) * step
                painter.setPen(palette.color(Role.Text))
                painter.drawText(line, Side.AlignVCenter, name())
                painter.drawText(line.adjusted(right + 16, 0, 0, 0), Side.AlignVCenter, words())
                colour = ill if low > 0.5 else healthy if high < 0.5 else palette.color(Role.PlaceholderText)
                for start, end, shade in ((0, 1, theme.tinted(palette.color(Role.Text), 0.1)), (low, high, colour)):
                    painter.setPen(QPen(shade, 11, c=Qt.PenCapStyle.RoundCap))
                    painter.drawLine(*(QPointF(left + (right - left) * share, middle) for share in (start, end)))
            painter.setPen(QPen(palette.color(Role.PlaceholderText), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF((left + right) / 2, step / 4), QPointF((left + right) / 2, 3 * step))
            scale = QRectF(left - 6, 3 * step, right - left + 12, metrics.height() + 4)
            for text, side in zip(("0%", tr("50% likely to be ill"), "100%"), _SCALE, strict=True):
                painter.drawText(scale, side | Side.AlignVCenter, text)
