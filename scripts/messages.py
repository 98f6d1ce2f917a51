"""Rewrites the template for translators: .venv/bin/python -m scripts.messages"""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

PACKAGE = Path(__file__).parent.parent / "conch_desktop"
TEMPLATE = PACKAGE.parent / "resources" / "locale" / "conch.pot"


def messages() -> Catalog:
    catalog = Catalog(project="Conch Desktop")
    for name, _, message, _, _ in extract_from_dir(PACKAGE, keywords={"tr": None, "trn": (1, 2)}):
        catalog.add(message, locations=[(name, None)])
    return catalog


if __name__ == "__main__":
    TEMPLATE.parent.mkdir(exist_ok=True)
    with TEMPLATE.open("wb") as file:
        write_po(file, messages(), omit_header=True, sort_output=True, include_lineno=False, width=120)
