"""Each entry of the log as a sentence."""

from conch_desktop.assistants.registry import title_of
from conch_desktop.guard.policy import Level
from conch_desktop.memory.activity import Event
from conch_desktop.resources.wording import tr
from conch_desktop.store.ledger import Fields
from conch_desktop.ui import phrases

_SENTENCES = {
    "add-own": tr("You added {memory}.", memory="{memory}"),
    "keep": tr("You chose to remember {memory}.", memory="{memory}"),
    "keep-anyway": tr("You chose to remember {memory} anyway.", memory="{memory}"),
    "edit": tr("You edited a memory to {memory}.", memory="{memory}"),
    "decline": tr("You turned down {memory}.", memory="{memory}"),
    "forget": tr("You forgot {memory}.", memory="{memory}"),
    "not-forgotten": tr("You chose not to forget {memory}.", memory="{memory}"),
    "pin": tr("You pinned {memory}.", memory="{memory}"),
    "unpin": tr("You unpinned {memory}.", memory="{memory}"),
    "move": tr("You moved {memory}.", memory="{memory}"),
    "restore": tr("You brought back {memory}.", memory="{memory}"),
    "undo": tr("You undid a change to {memory}.", memory="{memory}"),
    "replace": tr("{assistant} put {memory} in another's place.", assistant="{assistant}", memory="{memory}"),
    "replaced": tr("A newer memory replaced {memory}.", memory="{memory}"),
    "brought-back": tr("{memory} is back in use.", memory="{memory}"),
    "hold-again": tr("Conch took {memory} out of use to ask you about it.", memory="{memory}"),
    "erase": tr("You erased a memory for good."),
    "erase-overdue": tr("Conch erased a memory that was forgotten 30 days ago."),
    "prefer": tr("You changed a preference."),
    "connect": tr("You connected {assistant}.", assistant="{assistant}"),
    "disconnect": tr("You disconnected {assistant}.", assistant="{assistant}"),
    "model": tr("You changed the search model."),
    "login-on": tr("You turned on starting at login."),
    "login-off": tr("You turned off starting at login."),
    "recovery-code-saved": tr("You saved your recovery code."),
    "new-recovery-code": tr("You made a new recovery code."),
    "damage-found": tr("Conch found damage to its files."),
    "damage-seen": tr("You read the report of damage."),
}
_SWITCHES = {  # off, and on
    "second_look": (tr("You turned off the second look."), tr("You set up the second look.")),
    "push": (tr("You turned off notices on your phone."), tr("You set up notices on your phone.")),
    "notify_waiting": (tr("You turned off notices of what waits."), tr("You turned on notices of what waits.")),
    "notify_saved": (tr("You turned off notices of what is saved."), tr("You turned on notices of what is saved.")),
    "paused_until": (tr("You resumed remembering."), tr("You paused remembering for an hour.")),
    "welcomed": ("", tr("You finished setting up Conch.")),
}


def sentence(event: Event) -> str:
    entry, action = event.entry, event.entry["action"]
    assistant = title_of(entry.get("client", "")) or tr("An assistant")
    memory = phrases.quoted(event.words, 120) if event.words else tr("a memory")
    if action in ("add", "reword"):
        return _saved_or_held(entry, assistant, memory)
    if action == "ask-to-forget":
        if entry["state"] == "usable":
            return tr("{assistant} asked to forget {memory}.", assistant=assistant, memory=memory)
        return tr("{assistant} forgot {memory}.", assistant=assistant, memory=memory)
    if action == "edit" and not event.words:
        return tr("You edited a memory.")
    if action == "set":
        return _setting(entry)
    if action == "permit":
        return tr("You set {assistant} to {access}.", assistant=assistant, access=phrases.ACCESS_NAMES[entry["access"]])
    return _SENTENCES.get(action, tr("Something changed.")).format(assistant=assistant, memory=memory)


def circumstances(event: Event) -> str:
    entry = event.entry
    source = tr("after reading {source}", source=entry["source"]) if entry.get("source") else ""
    is_held = entry.get("state") == "waiting" and entry["action"] in ("add", "reword")
    return phrases.joined(phrases.when(entry["at"]), title_of(entry.get("client", "")) * is_held, source)


def _saved_or_held(entry: Fields, assistant: str, memory: str) -> str:
    if entry["state"] != "usable":
        if entry.get("refused"):
            return tr("Conch refused to remember {memory}.", memory=memory)
        return tr("Conch held {memory} to ask you.", memory=memory)
    if entry["reasons"]:
        return tr("{assistant} saved {memory}, which looks planted.", assistant=assistant, memory=memory)
    return tr("{assistant} saved {memory}.", assistant=assistant, memory=memory)


def _setting(entry: Fields) -> str:
    if entry["name"] != "level":
        return _SWITCHES[entry["name"]][bool(entry["to"])]
    before, after = (phrases.LEVEL_NAMES[Level(entry[side])] for side in ("from", "to"))
    return tr("You changed the check from {before} to {after}.", before=before, after=after)
