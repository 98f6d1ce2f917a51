"""The real app, in which someone pastes standard input and presses Import. It prints each count that it shows."""

import sys
from pathlib import Path

from conch_desktop.app.parts import Conch
from conch_desktop.ui.pages.transfer.importing import ImportDialog
from conch_desktop.ui.shell.application import create_application
from tests.support.process import PASSPHRASE
from tests.support.tour import wait

app = create_application()
conch = Conch(Path(sys.argv[1]), PASSPHRASE, background=False)
window = conch.desktop.window
window.begin_import([sys.stdin.read()])
dialog = window.findChild(ImportDialog)
while not dialog.plan.list.items:
    wait(5)
window.undo_bar.progress.valueChanged.connect(lambda done: print(done, flush=True))
print(0, flush=True)
dialog.go_button.click()
app.exec()
