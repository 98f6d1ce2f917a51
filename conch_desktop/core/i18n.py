"""Translation. Pass the English as a literal, with {names} for what varies, so that it can be extracted."""

import gettext
import os
from functools import cache
from itertools import takewhile
from pathlib import Path
from string import Formatter
from typing import Any

from conch_desktop.core.resources import resource_path


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return digits(value) if format_spec == "," else format(value, format_spec)


def _wanted() -> list[str] | None:
    """LANGUAGE is a list, best first. English has no catalogue, so gettext would pass it over for the next."""
    listed = os.environ.get("LANGUAGE")
    return list(takewhile(lambda name: not name.startswith("en"), listed.split(":"))) if listed else None


@cache
def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("conch", resource_path("locale"), _wanted(), fallback=True)


def language() -> str:
    """The language that Conch speaks, as `de` or `zh_CN`. gettext's usual variables choose it."""
    found = gettext.find("conch", resource_path("locale"), _wanted())
    return Path(found).parent.parent.name if found else "en"


def tr(message: str, /, **values: object) -> str:
    """With no `values` it is a template, for the caller to fill in."""
    translated = _catalogue().gettext(message)
    return _Formatter().format(translated, **values) if values else translated


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Either form may use {count}."""
    return _Formatter().format(_catalogue().ngettext(one, many, count), count=digits(count), **values)


def digits(number: int) -> str:
    """With its thousands set apart as the language does it."""
    # Translators: only the sign between the 1 and the 000 is used.
    return f"{number:,}".replace(",", tr("1,000")[1:-3])
