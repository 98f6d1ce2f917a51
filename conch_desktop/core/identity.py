"""How Conch is named in other programs' settings."""

import re

SERVER = "conch"
NAMES_CONCH = re.compile(r"conch[-_]desktop")
