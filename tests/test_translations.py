"""The translations are whole, fit the code, and are the ones that ship."""

import ast
import gettext
import subprocess
import sys
from string import Formatter

import pytest

from scripts.messages import PACKAGE, TEMPLATE, TRANSLATIONS, messages, read
from tests.support import story
from tests.support.isolation import environment

IDS = {message.id for message in messages() if message.id}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_the_template_has_all_of_the_codes_wording():
    """The extractor doesn't see a call inside an f-string, or inside another call of `tr`."""
    nodes = (node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    worded = {call.args[0].value for call in calls if getattr(call.func, "id", "") in ("tr", "trn")}
    assert worded == {forms(each)[0] for each in IDS}
    assert {message.id for message in read(TEMPLATE) if message.id} == IDS, "run scripts/messages.py"


@pytest.mark.parametrize("language", ["de", "es", "fr", "ja", "zh_CN"])
def test_every_message_is_translated_with_its_placeholders_and_compiled(language):
    (path,) = (path for path in TRANSLATIONS if language in path.parts)
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    translated = {message.id: forms(message.string) for message in read(path) if message.id}
    assert set(translated) == IDS
    for original, wordings in translated.items():
        assert all(wording and fields(wording) <= fields(forms(original)[-1]) for wording in wordings), original
        assert fields(wordings[-1]) == fields(forms(original)[-1]), original
        assert "&" not in "".join(wordings), "a button would swallow it"
        shipped = compiled.gettext(original) if isinstance(original, str) else compiled.ngettext(*original, 2)
        assert shipped == wordings[-1], "run scripts/messages.py"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de 12.345"),
        ({"LANG": "it_IT.UTF-8"}, "en 12,345"),
        ({"LANGUAGE": "it:de:en"}, "de 12.345"),
        ({"LANGUAGE": "en_US:en:de", "LANG": "de_AT.UTF-8"}, "en 12,345"),
    ],
)
def test_the_systems_locale_chooses_the_language_and_how_numbers_are_written(variables, expected, tmp_path):
    script = "from conch_desktop.core.i18n import *; print(language(), tr('{n:,}', n=12345))"
    done = subprocess.run([sys.executable, "-c", script], env=environment(tmp_path, **variables), capture_output=True)
    assert done.stdout.decode().strip() == expected


def test_nothing_is_translated_before_the_app_has_asked_the_system_for_its_language():
    script = (
        "import conch_desktop.cli, conch_desktop.ui.platform.language\n"
        "print(conch_desktop.core.i18n._catalogue.cache_info().currsize)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0\n"


def test_what_an_assistant_is_given_stays_in_english(make_app):
    app = make_app()
    app.env["LANGUAGE"] = "ja"
    saved, held = story.play(app.start().call)
    assert (saved["status"], held["status"]) == ("remembered", "waiting")
    assert app.call("context")["block"].isascii()
    assert not app.run("doctor").stdout.isascii()
