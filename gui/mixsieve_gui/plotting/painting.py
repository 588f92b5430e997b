"""Each kind of layer, drawn. QPainter knows no markup, so the users' text stays text."""

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from mixsieve.report import palette
from mixsieve.report.label_layout import arrange, leader_ends
from mixsieve.report.plots import Area, Bars, Callouts, Disc, HeatMap, Layer, Line, Mark, Points, Rule, Text
from mixsieve.support.numeric import Floats
from mixsieve_gui import theme
from mixsieve_gui.plotting.frame import Frame
from mixsieve_gui.plotting.markers import draw_markers

BADGE_RADIUS = 9.5
PIXELS_A_POINT = 1.15

_CROWD = 40
_DASHES = {"dashed": [4.0, 2.5], "dotted": [1.0, 2.0], "dash-dot": [5.0, 2.0, 1.0, 2.0]}


def draw(painter: QPainter, frame: Frame, layer: Layer) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not isinstance(layer, Bars | HeatMap))
    match layer:
        case Bars():
            _bars(painter, frame, layer)
        case Line():
            thin = 1 if len(frame.plot.layers) > _CROWD else 1.2
            pen = pen_of(layer, thin, 0.7) if layer.thin else pen_of(layer, 1.8)
            painter.strokePath(curve(frame, layer), pen)
        case Area():
            draw_area(painter, frame, layer, palette.AREA_OPACITY)
        case Points():
            x, y, size = frame.x(layer.x), frame.y(layer.y, layer), PIXELS_A_POINT * layer.size
            area = QRectF(0, 0, frame.width, frame.height)
            if style_of(layer).marker == "ring":
                # A halo lifts it off the cloud behind it.
                draw_markers(painter, x, y, "ring", size + 2.5, QColor(theme.colours().surface), area)
            draw_markers(painter, x, y, style_of(layer).marker, size, colour_of(layer), area)
        case Rule():
            _rule(painter, frame, layer)
        case Text():
            _text(painter, frame, layer)
        case Callouts():
            _callouts(painter, frame, layer)
        case Disc():
            painter.setPen(QPen(colour_of(layer), 1.6))
            painter.setBrush(colour_of(layer, palette.AREA_OPACITY))
            centre = QPointF(float(frame.x(layer.x)), float(frame.y(layer.y)))
            radius = float(frame.x(layer.x + layer.radius)) - centre.x()
            painter.drawEllipse(centre, radius, radius)
        case HeatMap():
            _heat_map(painter, frame, layer)


def style_of(mark: Mark) -> palette.Style:
    return palette.style(mark, dark=theme.is_dark())


def colour_of(mark: Mark, opacity: float = 1) -> QColor:
    colour = QColor(style_of(mark).colour)
    colour.setAlphaF(opacity)
    return colour


def pen_of(mark: Mark, width: float, opacity: float = 1) -> QPen:
    pen = QPen(colour_of(mark, opacity), width, c=Qt.PenCapStyle.FlatCap)
    # Qt's cosmetic one-pixel pen is many times faster, which matters for a crowd of curves.
    pen.setCosmetic(width == 1)
    if dashes := _DASHES.get(style_of(mark).dash):
        pen.setDashPattern(dashes)
    return pen


def curve(frame: Frame, layer: Line | Area) -> QPainterPath:
    return arrayToQPath(frame.x(layer.x), frame.y(layer.y, layer), connect="finite")


def fill_bars(painter: QPainter, bars: Bars, rectangles: list[QRectF]) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour_of(bars, palette.PALE_OPACITY if bars.pale else 1))
    painter.drawRects(rectangles)
    if style_of(bars).hatched:
        painter.setBrush(QBrush(colour_of(bars, 0.5), Qt.BrushStyle.BDiagPattern))
        painter.drawRects(rectangles)


def draw_area(painter: QPainter, frame: Frame, area: Area, opacity: float) -> None:
    x, y, floor = frame.x(area.x), frame.y(area.y, area), float(frame.y(0, area))
    # The tails that lie flat on the axis are most of the curve, and most of its cost.
    if len(raised := np.flatnonzero(y < floor - 0.3)):
        x, y = (values[max(raised[0] - 1, 0) : raised[-1] + 2] for values in (x, y))
        # The outline hides the fill's rough edge.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(
            arrayToQPath(np.r_[x[0], x, x[-1]], np.r_[floor, y, floor]), colour_of(area, opacity)
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(arrayToQPath(x, y), pen_of(area, 1.5))


def _bars(painter: QPainter, frame: Frame, bars: Bars) -> None:
    left, right = frame.x(bars.x0).round(), frame.x(bars.x1).round()
    first, second = frame.y(bars.y0, bars).round(), frame.y(bars.y1, bars).round()
    gap = float(np.median(right - left) > 4) if len(left) else 0
    boxes = np.column_stack([left, np.minimum(first, second), right - left - gap, np.abs(first - second)])
    fill_bars(painter, bars, [QRectF(*box) for box in boxes[(boxes[:, 2:] > 0).all(axis=1)].tolist()])


def _rule(painter: QPainter, frame: Frame, rule: Rule) -> None:
    painter.setPen(pen_of(rule, 1.5 if rule.text else 1.1))
    if rule.axis == "y":
        level = float(frame.y(rule.at, rule))
        painter.drawLine(QPointF(0, level), QPointF(frame.width, level))
        _write(painter, frame, rule, rule.text, QPointF(0, level - 10), "right")
        return
    place = float(frame.x(rule.at))
    painter.drawLine(QPointF(place, 0), QPointF(place, frame.height))
    # A chosen gene's name goes below the threshold's two lines.
    start = QPointF(place, 46 if rule.role == "chosen" else 18)
    _write(painter, frame, rule, rule.text, start, "right" if place < frame.width / 2 else "left")


def _text(painter: QPainter, frame: Frame, text: Text) -> None:
    point = QPointF(float(frame.x(text.x)), float(frame.y(text.y, text)))
    if text.place != "badge":
        _write(painter, frame, text, text.text, point, text.place)
        return
    surface, hollow = QColor(theme.colours().surface), style_of(text).hatched
    disc = QRectF(point, point).adjusted(-BADGE_RADIUS, -BADGE_RADIUS, BADGE_RADIUS, BADGE_RADIUS)
    painter.setPen(QPen(colour_of(text) if hollow else surface, 1.5))
    painter.setBrush(surface if hollow else colour_of(text))
    painter.drawEllipse(disc)
    painter.setFont(theme.font(11, bold=True))
    painter.setPen(colour_of(text) if hollow else surface)
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, text.text)


def _callouts(painter: QPainter, frame: Frame, callouts: Callouts) -> None:
    painter.setFont(theme.font(11))
    metrics, crowd = painter.fontMetrics(), frame.plot.points
    points = np.column_stack([frame.x(callouts.x), frame.y(callouts.y)])
    sizes = np.array([(metrics.horizontalAdvance(text) + 3.0, 13) for text in callouts.texts])
    others = np.column_stack([frame.x(crowd[:, 0]), frame.y(crowd[:, 1])])
    centres = arrange(points, sizes, (frame.width, frame.height), others)
    painter.setPen(QPen(colour_of(callouts, 0.7), 0.8))
    for point, end in zip(points, leader_ends(points, centres, sizes), strict=True):
        if np.isfinite(end).all():
            painter.drawLine(QPointF(*point), QPointF(*end))
    backing = QColor(theme.colours().surface)
    backing.setAlphaF(0.7)
    painter.setPen(colour_of(callouts))
    for text, centre, size in zip(callouts.texts, centres, sizes, strict=True):
        if np.isfinite(centre).all():
            frame.labels.append(box := QRectF(*(centre - size / 2), *size))
            painter.fillRect(box, backing)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _write(painter: QPainter, frame: Frame, mark: Mark, text: str, point: QPointF, place: str) -> None:
    if not text or not QRectF(-1, -1, frame.width + 2, frame.height + 2).contains(point):
        return
    painter.setFont(theme.font(14 if place == "centre" else 12 if isinstance(mark, Rule) else 11))
    align = Qt.AlignmentFlag.AlignRight if place == "left" else Qt.AlignmentFlag.AlignLeft
    # Qt measures no text without a pen, and bars leave none.
    painter.setPen(colour_of(mark))
    box = painter.boundingRect(QRectF(), align, text)
    aside, apart = box.width() / 2 + 8, box.height() / 2 + 5
    shift = {"left": (-aside, 0), "right": (aside, 0), "above": (0, -apart), "below": (0, apart)}.get(
        place, (0, 0)
    )
    box.moveCenter(point + QPointF(*shift))
    box.moveLeft(max(0, min(box.left(), frame.width - box.width())))
    # The builders space their labels for a plot of the usual size; this one may be smaller.
    if any(box.adjusted(0, 2, 0, -2).intersects(other) for other in frame.labels) and isinstance(mark, Text):
        return
    frame.labels.append(box)
    if isinstance(mark, Rule) or (isinstance(mark, Text) and mark.backed):
        backing = QColor(theme.colours().surface)
        backing.setAlphaF(0.85)
        painter.fillRect(box.adjusted(-3, -1, 3, 1), backing)
    painter.setPen(colour_of(mark))
    painter.drawText(box, align, text)


def heat_colours(shares: Floats) -> QImage:
    """A table of values from 0 to 1 as an image, one pixel each."""
    colours = palette.theme(dark=theme.is_dark())
    stops = np.array([QColor(stop).getRgb() for stop in colours.heat])
    places = np.linspace(0, 1, len(stops))
    shades = np.stack([np.interp(np.linspace(0, 1, 255), places, part) for part in stops.T], axis=-1)
    table = np.vstack([shades, np.array(QColor(colours.missing).getRgb())]).astype(np.uint8)
    data = table.take(np.where(np.isnan(shares), 255, 254 * shares.clip(0, 1) + 0.5).astype(np.intp), axis=0)
    return QImage(data.data, data.shape[1], data.shape[0], QImage.Format.Format_RGBA8888).copy()


def _heat_map(painter: QPainter, frame: Frame, heat: HeatMap) -> None:
    if heat.values.size:
        rows, columns = heat.values.shape
        (left, right), (first, last) = frame.x([-0.5, columns - 0.5]), frame.y([-0.5, rows - 0.5])
        ratio = painter.device().devicePixelRatioF()
        values = heat.sampled(int(abs(last - first) * ratio) + 1, int((right - left) * ratio) + 1)
        shares = ((values if first < last else values[::-1]) - heat.centre) / (2 * heat.limit) + 0.5
        painter.drawImage(
            QRectF(left, min(first, last), right - left, abs(last - first)), heat_colours(shares)
        )
