"""What was found wrong when the store opened, and the way on."""

from PySide6.QtWidgets import QFrame

from conch_desktop.core.i18n import tr
from conch_desktop.model.damage import Damage
from conch_desktop.model.damage_report import report_of
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import announce, button, centred, row


class DamagePage(QFrame):
    """It takes the window's place until the person presses Carry on."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self.report = PlainText()
        failed = Reply(failed=lambda error: self.report.show_text(str(error)))
        self.go_button = button(
            tr("Carry on"), lambda: actions.do(actions.owner.memories.dismiss_damage(), failed), "accent"
        )
        advice = tr(
            "A failing disk, a sync program or a restored copy can cause this. Conch uses nothing that it can't "
            "vouch for."
        )
        parts = (heading(tr("Conch's files were changed")), self.report, PlainText(advice, muted=True))
        self.setLayout(centred(*parts, row(self.go_button, None)))

    def explain(self, damage: Damage) -> None:
        if (report := report_of(damage, phrases.when)) != self.report.text():
            self.report.show_text(report)
            announce(self, report)
