"""Rewrites the template for translators, brings each translation up to it, and compiles them.

.venv/bin/python -m scripts.messages
"""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parent.parent / "conch_desktop"
LOCALES = PACKAGE.parent / "resources" / "locale"
TEMPLATE = LOCALES / "conch.pot"
TRANSLATIONS = sorted(LOCALES.glob("*/LC_MESSAGES/conch.po"))


def messages() -> Catalog:
    catalog = Catalog(project="Conch Desktop")
    found = extract_from_dir(PACKAGE, keywords={"tr": None, "trn": (1, 2)}, comment_tags=["Translators:"])
    for name, _, message, comments, _ in found:
        catalog.add(message, locations=[(name, None)], auto_comments=comments)
    return catalog


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def main() -> None:
    template = messages()
    with TEMPLATE.open("wb") as file:
        write_po(file, template, omit_header=True, sort_output=True, include_lineno=False, width=120)
    for path in TRANSLATIONS:
        translation = read(path)
        translation.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, translation, no_location=True, sort_output=True, ignore_obsolete=True, width=0)
        with path.with_suffix(".mo").open("wb") as file:
            write_mo(file, translation)
        print(f"{translation.locale}: {sum(not message.string for message in translation)} left to translate")


if __name__ == "__main__":
    main()
