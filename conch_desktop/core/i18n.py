"""Translation. Pass the English as a literal, with {names} for what varies, so that it can be extracted."""

import gettext
from functools import cache

from conch_desktop.core.resources import resource_path


@cache
def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("conch", resource_path("locale"), fallback=True)


def tr(message: str, /, **values: object) -> str:
    """With no `values` it is a template, for the caller to fill in."""
    translated = _catalogue().gettext(message)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Either form may use {count}."""
    return _catalogue().ngettext(one, many, count).format(count=f"{count:,}", **values)
