"""Each entry of the log as a sentence."""

from conch_desktop.core.i18n import tr
from conch_desktop.model.options import Level
from conch_desktop.service.display import title_of
from conch_desktop.service.owner.memories import Entry, LoggedEvent
from conch_desktop.ui.widgets import phrases

_SENTENCES = {
    "add-own": tr("You added {memory}."),
    "keep": tr("You chose to remember {memory}."),
    "keep-anyway": tr("You chose to remember {memory} anyway."),
    "claim": tr("You said that {memory} is your own."),
    "edit": tr("You edited a memory to {memory}."),
    "decline": tr("You turned down {memory}."),
    "forget": tr("You forgot {memory}."),
    "not-forgotten": tr("You chose not to forget {memory}."),
    "pin": tr("You pinned {memory}."),
    "unpin": tr("You unpinned {memory}."),
    "private": tr("You marked {memory} as private."),
    "not-private": tr("You marked {memory} as not private."),
    "restate": tr("You said {memory} again."),
    "project-renamed": tr("You renamed a project to {project}."),
    "project-merged": tr("You merged a project into {project}."),
    "project-off": tr("You switched Conch off for {project}."),
    "project-on": tr("You switched Conch on for {project}."),
    "move": tr("You moved {memory}."),
    "restore": tr("You brought back {memory}."),
    "undo": tr("You undid a change to {memory}."),
    "replace": tr("{assistant} put {memory} in another's place."),
    "replaced": tr("A newer memory replaced {memory}."),
    "brought-back": tr("{memory} is back in use."),
    "reinstate": tr("{memory} is back in use."),
    "hold-again": tr("Conch took {memory} out of use to ask you about it."),
    "erase": tr("You erased a memory for good."),
    "erase-overdue": tr("Conch erased a memory that had been out of use for 30 days."),
    "prefer": tr("You changed a preference."),
    "connect": tr("You connected {assistant}."),
    "disconnect": tr("You disconnected {assistant}."),
    "model": tr("You changed the model."),
    "login-on": tr("You turned on starting at login."),
    "login-off": tr("You turned off starting at login."),
    "recovery-code-saved": tr("You saved your recovery code."),
    "new-recovery-code": tr("You made a new recovery code."),
    "hold-write": tr("Conch held {memory}, which {assistant} was adding to {path}."),
    "let-write": tr("You agreed to a change to {path}."),
    "file-written": tr("{assistant} wrote to {path}."),
    "file-changed": tr("{path} changed, and Conch didn't see who did it."),
    "file-finding": tr("Conch found a line in {path} that looks planted."),
    "line-left": tr("You left a line in {path}."),
    "line-removed": tr("You removed a line from {path}."),
    "line-put-back": tr("You put a line back in {path}."),
    "write-refused": tr("Conch stopped {assistant} from writing to {path}."),
    "own-files-denied": tr("Conch stopped {assistant} from reaching Conch's own files."),
    "leak-hinted": tr("{assistant} sent {to} a few words that are also in a memory."),
    "leak-seen": tr("{assistant} sent a memory to {to}."),
    "leak-asked": tr("Conch had {assistant} ask you before sending a memory to {to}."),
    "leak-denied": tr("Conch stopped {assistant} from sending a memory to {to}."),
    "merge": tr("Conch merged repeats into {memory}."),
    "merge-kept": tr("You merged repeats into {memory}."),
    "shorten": tr("Conch shortened a memory to {memory}."),
    "correct": tr("Conch put {memory}, which you said, in an older memory's place."),
    "settle": tr("Conch keeps {memory} as your own words, since you said it yourself."),
    "said-again": tr("Conch keeps {memory} as your own words, since you said it yourself."),
    "new-passphrase": tr("You changed your passphrase."),
    "untidy": tr("You undid a change to {memory}."),
    "expire": tr("{memory} expired."),
    "keep-until": tr("You chose how long to keep {memory}."),
    "import": tr("You imported {memory}."),
    "unimport": tr("You undid the import of a memory."),
    "export": tr("Your memories were exported."),
    "backup": tr("Conch made a backup."),
    "backup-copy": tr("A backup was made on the command line."),
    "restored": tr("The store was restored from a backup."),
    "mended": tr("Conch mended a damaged record from a backup."),
    "arrive": tr("A change to {memory} came from another computer."),
    "unite": tr("Two computers each had {memory}, and Conch keeps it once."),
    "removal-confirmed": tr("You agreed to another computer's removal of {memory}."),
    "removal-refused": tr("You kept {memory}, which another computer had removed."),
    "sync-started": tr("You started syncing."),
    "sync-joined": tr("You joined your other computers."),
    "sync-removed": tr("You removed a computer, and Conch made a new joining code."),
    "sync-needs-code": tr("A computer was removed elsewhere, so sync waits for the new code."),
    "sync-left": tr("You stopped syncing."),
    "repair": tr("The checkup made a repair."),
    "damage-found": tr("Conch found damage to its files."),
    "damage-seen": tr("You read the report of damage."),
}
_SWITCHES = {  # off, and on
    "second_look": (tr("You turned off the language model."), tr("You set up a language model.")),
    "push": (tr("You turned off notices on your phone."), tr("You set up notices on your phone.")),
    "notify_waiting": (tr("You turned off notices of what waits."), tr("You turned on notices of what waits.")),
    "notify_saved": (tr("You turned off notices of what is saved."), tr("You turned on notices of what is saved.")),
    "has_shortcut": (tr("You turned off the keyboard shortcut."), tr("You turned on the keyboard shortcut.")),
    "paused_until": (tr("You resumed remembering."), tr("You paused remembering for an hour.")),
    "extra_files": (tr("You emptied the list of files to guard."), tr("You changed the list of files to guard.")),
    "hosts": (tr("You emptied the list of where memories may go."), tr("You changed where memories may go.")),
    "only_those_hosts": (tr("You let memories go beyond your list."), tr("You kept memories to your list.")),
    "tidies_nightly": (tr("You turned off the nightly tidy-up."), tr("You turned on the nightly tidy-up.")),
    "learns": (tr("You turned off quiet learning."), tr("You turned on quiet learning.")),
    "expiry_days": (tr("You turned off expiry."), tr("You changed when memories from outside expire.")),
    "backup_folder": ("", tr("You chose a folder for backups.")),
    "profile_characters": ("", tr("You changed the size of a chat's profile.")),
    "welcomed": ("", tr("You finished setting up Conch.")),
}


def sentence(event: LoggedEvent) -> str:
    entry, action = event.entry, event.entry["action"]
    assistant = title_of(entry.get("client", "")) or tr("An assistant")
    memory = phrases.quoted(event.words, 120) if event.words else tr("a memory")
    if action == "add":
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
        sees = "" if entry.get("sees", "everything") == "everything" else phrases.SEES_NAMES[entry["sees"]]
        access = phrases.joined(phrases.ACCESS_NAMES[entry["access"]], sees)
        return tr("You set {assistant} to {access}.", assistant=assistant, access=access)
    template = _SENTENCES.get(action, tr("Something changed."))
    if action == "file-written" and entry["reasons"]:
        template = tr("{assistant} wrote something to {path} that looks planted.")
    path = phrases.path(entry.get("path", ""))
    return template.format_map({**entry, "assistant": assistant, "memory": memory, "path": path})


def circumstances(event: LoggedEvent) -> str:
    entry = event.entry
    source = tr("from {source}", source=entry["source"]) if entry.get("source") and entry.get("via") != "import" else ""
    is_held = entry.get("state") == "waiting" and entry["action"] == "add"
    return phrases.joined(phrases.when(entry["at"]), title_of(entry.get("client", "")) if is_held else "", source)


def _saved_or_held(entry: Entry, assistant: str, memory: str) -> str:
    if entry["state"] != "usable":
        if entry.get("refused"):
            return tr("Conch refused to remember {memory}.", memory=memory)
        return tr("Conch held {memory} to ask you.", memory=memory)
    if entry.get("via") == "learning":
        return tr("Conch learned {memory} from what you typed.", memory=memory)
    if entry["reasons"]:
        return tr("{assistant} saved {memory}, which looks planted.", assistant=assistant, memory=memory)
    return tr("{assistant} saved {memory}.", assistant=assistant, memory=memory)


def _setting(entry: Entry) -> str:
    if entry["name"] != "level":
        return _SWITCHES[entry["name"]][bool(entry["to"])]
    before, after = (phrases.LEVEL_NAMES[Level(entry[side])] for side in ("from", "to"))
    return tr("You changed the check from {before} to {after}.", before=before, after=after)
