"""What was found wrong when the store opened, and the way on."""

from PySide6.QtWidgets import QFrame

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.damage import Damage
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import announce, button, centred, row

_SENTENCES = {
    "rebuilt": tr("The store's file was missing or couldn't be read, so Conch made it again from its journal."),
    "went_back": tr("The store's file lacked some of your changes, and Conch put them back from its journal."),
    "key_slots": tr("The records that keep Conch's key had been changed, and are mended."),
    "lost_key_slots": tr("Your recovery code may no longer work. Make a new one in Settings."),
    "log_entries": tr("Part of Conch's activity log is damaged or missing."),
    "lost_journal": tr("Conch's journal is missing or damaged, so it can't tell whether recent changes are all there."),
    "lost_refusals": tr("Until you carry on, Conch asks about every memory that isn't in your words."),
    "may_have_lost_settings": tr(
        "No assistant is served until you carry on. Then check the level in Settings, and what each assistant may do."
    ),
}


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
        sentences = []
        if damage.rows:
            sentences.append(
                trn(
                    "{count} record was damaged, changed or removed outside Conch.",
                    "{count} records were damaged, changed or removed outside Conch.",
                    damage.rows,
                )
            )
        if count := damage.mended:
            sentences.append(
                trn(
                    "{count} is back, just as it was.",
                    "{count} are back, just as they were.",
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
            sentences += [lost] if damage.lost else []
        if damage.restored_from:
            sentences.append(
                tr(
                    "Neither the store nor its journal could be read, so Conch went back to the newest good backup "
                    "({when}). What you saved, changed or forgot after that is lost.",
                    when=phrases.when(damage.restored_from),
                )
            )
        sentences += [sentence for name, sentence in _SENTENCES.items() if getattr(damage, name)]
        if damage.is_wholly_mended:
            sentences.append(tr("Nothing is lost."))
        else:
            sentences.append(tr("Look through what Conch knows, and add again whatever is missing."))
        if (report := " ".join(sentences)) != self.report.text():
            self.report.show_text(report)
            announce(self, report)
