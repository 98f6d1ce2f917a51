"""What was found wrong when the store opened, in words."""

from collections.abc import Callable

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.damage import Damage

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


def report_of(damage: Damage, when: Callable[[float], str]) -> str:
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
                when=when(damage.restored_from),
            )
        )
    sentences += [sentence for name, sentence in _SENTENCES.items() if getattr(damage, name)]
    if damage.is_wholly_mended:
        sentences.append(tr("Nothing is lost."))
    else:
        sentences.append(tr("Look through what Conch knows, and add again whatever is missing."))
    return " ".join(sentences)
