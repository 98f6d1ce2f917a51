"""How Conch is named in other programs' settings."""

import re

SERVER = "conch"
NAMES_CONCH = re.compile(r"conch[-_]desktop")
COMMAND_LINE = "command line"  # the name by which its own commands call it
