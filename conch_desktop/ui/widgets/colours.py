"""The system's palette with one accent colour, and the style sheet made from them."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from conch_desktop.core.resources import resource_path


@dataclass(frozen=True, slots=True)
class Colours:
    """The colours of the light or the dark theme."""

    is_dark: bool
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    second: QColor  # only where two things must be told apart
    surface: QColor
    side: QColor
    line: QColor
    edge: QColor  # of a control
    tint: QColor
    hover: QColor


def colours() -> Colours:
    palette = QApplication.palette()
    return _made_from(palette.color(QPalette.ColorRole.Text).rgb(), palette.color(QPalette.ColorRole.Base).rgb())


@lru_cache(maxsize=4)
def _made_from(text_rgb: int, surface_rgb: int) -> Colours:
    text, surface = QColor(text_rgb), QColor(surface_rgb)
    is_dark = surface.lightness() < 128
    accent = QColor("#6fd0c7" if is_dark else "#156b66")
    return Colours(
        is_dark=is_dark,
        text=text,
        muted=_blend(surface, text, 0.74),
        accent=accent,
        on_accent=QColor("#0c2b29" if is_dark else "#ffffff"),
        second=QColor("#e8b04c" if is_dark else "#b87a0a"),
        surface=surface,
        side=_blend(surface, text, 0.04),
        line=_blend(surface, text, 0.15),
        edge=_blend(surface, text, 0.5),
        tint=_blend(surface, accent, 0.13),
        hover=_blend(surface, text, 0.06),
    )


def _blend(base: QColor, other: QColor, share: float) -> QColor:
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    return QColor(*(round(a + (b - a) * share) for a, b in pairs))


def style_sheet() -> str:
    c = colours()
    text, muted, accent, surface = (shade.name() for shade in (c.text, c.muted, c.accent, c.surface))
    line, edge, tint, hover = (shade.name() for shade in (c.line, c.edge, c.tint, c.hover))
    tick = resource_path("tick-dark.svg" if c.is_dark else "tick-light.svg").replace("\\", "/")
    return f"""
        #page, #card, QScrollArea, QTableView {{ background: {surface}; border: none; }}
        #card[framed="true"] {{ border: 1px solid {line}; border-radius: 10px; }}
        #quotation {{ border-left: 3px solid {accent}; }}
        #passage {{ background: {hover}; border-radius: 6px; }}
        #banner {{ background: {tint}; }}
        #footer {{ background: {surface}; border-top: 1px solid {line}; }}
        #sidebar {{ background: {c.side.name()}; }}
        #rule {{ background: {line}; }}
        QPushButton {{ color: {text}; background: {surface}; border: 1px solid {line}; border-radius: 6px;
                       padding: 7px 14px; outline: none; }}
        QPushButton:hover {{ background: {hover}; }}
        QPushButton:disabled {{ color: {edge}; }}
        QPushButton::menu-indicator {{ width: 0; }}
        QPushButton[look="accent"] {{ color: {c.on_accent.name()}; background: {accent}; border-color: {accent}; }}
        QPushButton[look="accent"]:disabled {{ color: {edge}; background: {hover}; border-color: {line}; }}
        QPushButton[look="link"]:disabled {{ color: {edge}; }}
        QPushButton[look="link"] {{ color: {accent}; background: transparent; border-color: transparent;
                                    padding: 3px 0; text-align: left; }}
        QPushButton[look="tab"] {{ background: transparent; border-color: transparent; text-align: left;
                                   padding: 8px; }}
        QPushButton[look="tab"]:hover {{ background: {hover}; }}
        QPushButton[look="tab"]:checked {{ background: {line}; }}
        QPushButton[look="pill"] {{ border-color: transparent; border-radius: 14px; padding: 6px 12px; }}
        QPushButton[look="pill"]:checked {{ color: {accent}; background: {tint}; }}
        QPushButton:focus, QPushButton[look]:focus {{ border-color: {text}; }}
        QPushButton[look="link"]:focus {{ border-color: transparent; text-decoration: underline; }}
        QMenu {{ color: {text}; background: {surface}; border: 1px solid {line}; padding: 4px; }}
        QMenu::item {{ padding: 6px 20px; border-radius: 4px; }}
        QMenu::item:selected {{ background: {tint}; }}
        QMenu::item:disabled {{ color: {edge}; }}
        QMenu::separator {{ height: 1px; background: {line}; margin: 4px 8px; }}
        QScrollBar:vertical {{ background: {surface}; width: 12px; }}
        QScrollBar::handle:vertical {{ background: {edge}; border-radius: 2px; margin: 4px; min-height: 32px; }}
        QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page {{
            height: 0; background: none; }}
        QLineEdit, QPlainTextEdit, QComboBox {{ color: {text}; background: {surface}; border: 1px solid {edge};
            border-radius: 6px; padding: 6px 8px; placeholder-text-color: {muted};
            selection-background-color: {accent}; selection-color: {c.on_accent.name()}; }}
        QComboBox {{ border-color: {line}; combobox-popup: 0; }}
        QComboBox[active="true"] {{ background: {tint}; }}
        QComboBox::drop-down {{ border: none; width: 18px; }}
        QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {{ border-color: {accent}; }}
        QCheckBox, QRadioButton {{ color: {text}; spacing: 8px; outline: none; }}
        QCheckBox:focus, QRadioButton:focus {{ text-decoration: underline; }}
        QCheckBox::indicator, QRadioButton::indicator {{ width: 14px; height: 14px; border: 1px solid {edge};
                                                         border-radius: 4px; background: {surface}; }}
        QRadioButton::indicator {{ border-radius: 8px; }}
        QCheckBox::indicator:checked {{ background: {accent}; border-color: {accent}; image: url("{tick}"); }}
        QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 5px solid {accent}; }}
        QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {text}; }}
        QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
    """
