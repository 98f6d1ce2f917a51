"""What was found wrong when the store opened, and the way on."""

from PySide6.QtWidgets import QFrame

from conch_desktop.core.errors import Damage
from conch_desktop.core.i18n import tr, trn
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import announce, button, centred, row


class DamagePage(QFrame):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self.report = PlainText()
        failed = Reply(failed=lambda error: self.report.show_text(str(error)))
        self.go_button = button(
            tr("Carry on"), lambda: actions.tidy(lambda s: s.store.dismiss_damage(), failed), "accent"
        )
        advice = tr(
            "A failing disk, a sync program or a restored copy can cause this. Conch uses nothing that it can't "
            "vouch for. Look through what it knows, and add again whatever is missing."
        )
        parts = (heading(tr("Conch's files were changed")), self.report, PlainText(advice, muted=True))
        self.setLayout(centred(*parts, row(self.go_button, None)))

    def explain(self, damage: Damage) -> None:
        sentences = []
        if damage.rows:
            sentences.append(
                trn(
                    "{count} record was damaged, changed or removed outside Conch, and is set aside.",
                    "{count} records were damaged, changed or removed outside Conch, and are set aside.",
                    damage.rows,
                )
            )
        if count := damage.mended:
            sentences.append(
                trn(
                    "{count} is back from a backup, just as it was.",
                    "{count} are back from a backup, just as they were.",
                    count,
                )
            )
        if count := damage.older:
            sentences.append(
                trn(
                    "{count} is back in an earlier form, under Waiting.",
                    "{count} are back in an earlier form, under Waiting.",
                    count,
                )
            )
        if damage.rows:
            lost = trn("{count} is lost: no backup had it.", "{count} are lost: no backup had them.", damage.lost)
            sentences.append(lost if damage.lost else tr("Nothing is lost.") * (not damage.log_entries))
        if damage.restored_from:
            sentences.append(
                tr(
                    "The store couldn't be read, so Conch set it aside and went back to the newest good backup "
                    "({when}). What you saved, changed or forgot after that is lost.",
                    when=phrases.when(damage.restored_from),
                )
            )
        if damage.log_entries:
            sentences.append(tr("Part of Conch's activity log is damaged or missing."))
        if damage.lost_refusals:
            sentences.append(tr("Until you carry on, Conch asks about every memory that isn't in your words."))
        if damage.went_back:
            sentences.append(tr("Your memories went back to an earlier copy, so recent changes may be missing."))
        if (report := " ".join(sentences)) != self.report.text():
            self.report.show_text(report)
            announce(self, report)
