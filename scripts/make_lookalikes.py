"""Writes resources/lookalikes.json: each letter that passes for an ASCII one.

Run it with confusable-homoglyphs installed. That package carries the confusables data of Unicode's
UTS #39; only its data is used.
"""

import json
import unicodedata
from importlib.resources import files
from pathlib import Path

TABLE = Path(__file__).parent.parent / "resources" / "lookalikes.json"


def main() -> None:
    confusables = json.loads(files("confusable_homoglyphs").joinpath("confusables.json").read_bytes())
    table = {}
    for letter, alikes in confusables.items():
        # Letters that NFKC changes are handled by folding.
        if len(letter) != 1 or letter.isascii() or unicodedata.normalize("NFKC", letter) != letter:
            continue
        passes_for = [a["c"] for a in alikes if len(a["c"]) == 1 and a["c"].isascii() and a["c"].isalpha()]
        if letter.isalpha() and passes_for:
            # UTS #39 files every upright stroke under "l".
            table[letter] = "I" if passes_for[0] == "l" and letter.isupper() else passes_for[0]
    # Small Cyrillic letters that UTS #39 maps to small capitals or to "i", and that read as Latin in a name.
    table |= {"ӏ": "l", "к": "k", "м": "m", "т": "t", "н": "h", "в": "b"}
    TABLE.write_text(json.dumps(table, ensure_ascii=False, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
