"""What must hold on every screen of the tour."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.mofile import write_mo
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit, QScrollArea, QWidget

from conch_desktop.core.i18n import language
from conch_desktop.ui.widgets.colours import colours
from conch_desktop.ui.widgets.plain_text import PlainText
from scripts.messages import messages
from tests.support.tour import THEMES, tour, use_theme

JARGON = re.compile(r"provenance|taint|verdict|datamark", re.IGNORECASE)
# Prints what the screens say, with the translation in argv[1].
TRANSLATED_TOUR = """
import gettext, json, pathlib, sys
gettext.translation = lambda *_, **__: gettext.GNUTranslations(open(sys.argv[1], "rb"))
from PySide6.QtWidgets import QApplication
from tests.support.tour import tour
from tests.ui.test_every_screen import texts_on
app = QApplication([])
print(json.dumps(sorted({text for _, screen in tour(pathlib.Path(sys.argv[2])) for text in texts_on(screen)})))
"""
FAULTS_OF_THE_TOUR = """
import json, pathlib, sys
from PySide6.QtWidgets import QApplication
from conch_desktop.core.i18n import language
from tests.support.tour import offscreen_platform, tour
from tests.ui.test_every_screen import faults_on
folder = pathlib.Path(sys.argv[1])
app = QApplication(["tour", "-platform", offscreen_platform(folder, 1)])
print(json.dumps([language(), [fault for step in tour(folder / "tour") for fault in faults_on(*step)]]))
"""


@pytest.fixture(autouse=True)
def restored(qapp, monkeypatch):
    for name in ("HOME", "PATH"):
        monkeypatch.setenv(name, os.environ[name])
    palette = qapp.palette()
    yield
    qapp.setPalette(palette)


def shown(screen, kind):
    return [widget for widget in screen.findChildren(kind) if widget.isVisible()]


def texts_on(screen):
    yield from (widget.text() for kind in (PlainText, QAbstractButton) for widget in shown(screen, kind))
    yield from (field.placeholderText() for field in shown(screen, QLineEdit))
    yield from (choice.itemText(0) for choice in shown(screen, QComboBox))
    yield from (text for widget in shown(screen, QWidget) for text in (widget.accessibleName(), widget.toolTip()))


def faults_on(name, screen):
    faults = []
    for control in (
        c for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractScrollArea) for c in shown(screen, kind)
    ):
        if isinstance(control, QScrollArea):
            faults += [(name, "too wide")] * (control.widget().width() > control.viewport().width())
            continue
        label = control.accessibleName() or QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        in_group = isinstance(control, QAbstractButton) and control.autoExclusive()
        if not label or not (in_group or control.focusPolicy() & Qt.FocusPolicy.TabFocus):
            faults.append((name, type(control).__name__, label))
        if isinstance(control, QAbstractButton) and control.width() < control.sizeHint().width():
            faults.append((name, "squeezed", label))
    faults += [(name, t.text()) for t in shown(screen, PlainText) if t.heightForWidth(t.width()) > t.height()]
    faults += [(name, text) for text in texts_on(screen) if language() == "en" and JARGON.search(text)]
    return faults


def test_controls_are_named_and_reachable_and_no_text_is_cut_off(qtbot, tmp_path):
    faults = {name: faults_on(name, screen) for name, screen in tour(tmp_path)}
    assert len(faults) > 40
    assert [fault for found in faults.values() for fault in found] == []


@pytest.mark.parametrize("code", ["de", "fr"])
def test_nothing_is_cut_off_in_the_longest_languages(code, tmp_path):
    command, environment = [sys.executable, "-c", FAULTS_OF_THE_TOUR, tmp_path], os.environ | {"LANGUAGE": code}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [code, []]


def contrast(one, other):
    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", THEMES)
def test_the_theme_follows_the_system_at_aa_contrast(person, qapp, theme):
    use_theme(theme)
    person.until(lambda: f"background: {THEMES[theme][0]}" in qapp.styleSheet())
    c = colours()
    for ground in (c.surface, c.side, c.tint, c.hover):
        assert min(contrast(ink, ground) for ink in (c.text, c.muted, c.accent)) >= 4.5
    assert min(contrast(c.on_accent, c.accent), contrast(c.text, c.line)) >= 4.5
    assert min(contrast(c.edge, c.surface), contrast(c.second, c.surface)) >= 3


def test_every_word_of_conchs_own_is_translated(tmp_path):
    catalog = messages()
    for message in filter(lambda message: message.id, catalog):
        message.string = tuple(f"«{form}»" for form in message.id) if message.pluralizable else f"«{message.id}»"
    with (tmp_path / "conch.mo").open("wb") as file:
        write_mo(file, catalog)
    command = [sys.executable, "-c", TRANSLATED_TOUR, tmp_path / "conch.mo", tmp_path / "tour"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    texts = json.loads(done.stdout)
    invented = Path(sys.modules[tour.__module__].__file__).read_text()
    is_data = re.compile(
        r"^\d+$|\.example|^Llanfair|^~/|allotment|Acme|hidden U\+|^(?:Claude Code|Codex|Cursor|Gemini CLI|Ollama)$"
    ).search
    assert len(texts) > 200
    assert [text for text in texts if "«" not in text and text not in invented and not is_data(text)] == []
