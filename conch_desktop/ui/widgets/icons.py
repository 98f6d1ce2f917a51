"""Line icons, drawn in the theme's colours."""

import tomllib
from functools import cache

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from conch_desktop.core.resources import read_resource
from conch_desktop.model.memory import Memory
from conch_desktop.ui.widgets.colours import colours
from conch_desktop.ui.widgets.theme import Button

BADGE_SIZE = 28
_ICON_SIZE, _BESIDE_ICON = 18, 4
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g fill="none" stroke="{colour}" stroke-width="1.7" '
    'stroke-linecap="round" stroke-linejoin="round">{shapes}</g></svg>'
)


@cache
def _svg(name: str, colour: str) -> bytes:
    shapes = tomllib.loads(read_resource("icons.toml").decode())[name]
    return _SVG.format(colour=colour, shapes=shapes).encode()


def draw_icon(painter: QPainter, name: str, area: QRectF, colour: QColor) -> None:
    QSvgRenderer(_svg(name, colour.name())).render(painter, area)


def draw_whose_words(painter: QPainter, memory: Memory, disc: QRectF) -> None:
    """Each has its own shape, so that colour is never the only sign."""
    shades = colours()
    ink = shades.accent if memory.is_own else shades.second if memory.trust == "outside" else shades.muted
    ground = QColor(ink)
    ground.setAlpha(32)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawEllipse(disc)
    is_imported = memory.origin.via == "import" and memory.trust == "unverified"
    draw_icon(painter, "imported" if is_imported else memory.trust, disc.adjusted(5, 5, -5, -5), ink)


class IconButton(Button):
    """A button of the sidebar. Its icon is drawn again when the theme changes."""

    def __init__(self, label: str, icon: str) -> None:
        self._icon = icon
        super().__init__(label, "tab")
        self.setIconSize(QSize(_ICON_SIZE + 2 * _BESIDE_ICON, _ICON_SIZE))
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._draw()

    def _draw(self) -> None:
        scale = max(2.0, self.devicePixelRatio())
        picture = QPixmap(self.iconSize() * scale)
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            draw_icon(painter, self._icon, QRectF(_BESIDE_ICON, 0, _ICON_SIZE, _ICON_SIZE), colours().muted)
        self.setIcon(QIcon(picture))
