"""The assistants' own memory files: what looks planted in them, and who last wrote each."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.display import title_of
from conch_desktop.service.owner.files import FileState, Finding, Removal
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.scrolling import ScrollingPage, Stack, framed
from conch_desktop.ui.widgets.theme import announce, button, column, panel, row

_MOST_FINDINGS, _MOST_FILES = 20, 100


class Scanner(QWidget):
    """Also a step of the first run."""

    looked = Signal(list)  # of FileState

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._files = actions, actions.owner.files
        self._removal: Removal | None = None
        self._has_scanned = False
        self.scan_button = button(tr("Scan now"), self._scan)
        self.summary, self.outcome, self.work, self._cards = PlainText(), PlainText(bold=True), Work(actions), Stack()
        self.undo_button = button(tr("Undo"), self._put_back, "link")
        self._said = panel(row(self.outcome, self.undo_button, grow=self.outcome))
        self._said.hide()
        self.buttons: list[tuple[QPushButton, QPushButton]] = []
        self.setLayout(
            column(row(self.summary, self.scan_button, grow=self.summary), self.work, self._said, self._cards)
        )
        actions.refreshed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self._look()

    def _load(self) -> None:
        if self.isVisible():
            self._actions.ask(self._files.states(), Reply(self._show))

    def _look(self) -> None:
        self._actions.do(self._files.look_again(), Reply(failed=self._say))

    def _scan(self) -> None:
        def finish(states: list[FileState]) -> None:
            self._has_scanned = True
            self._show(states)
            announce(self, self.summary.text())

        self._said.hide()
        self.work.run(self._files.scan, Reply(finish, self._say))

    def _show(self, states: list[FileState]) -> None:
        findings = [finding for state in states for finding in state.findings]
        read = sum(not state.problem for state in states)
        if findings:
            self.summary.show_text(trn("{count} line looks planted.", "{count} lines look planted.", len(findings)))
        elif read:
            clean = trn("Nothing looks planted in {count} file.", "Nothing looks planted in {count} files.", read)
            self.summary.show_text(clean)
        else:
            unscanned = tr("A scan only reads them, and changes nothing.")
            self.summary.show_text(tr("Conch found no such files.") if self._has_scanned else unscanned)
        if self._cards.is_stale(findings[:_MOST_FINDINGS]):
            self.buttons = []
            self._cards.fill(map(self._card, findings[:_MOST_FINDINGS]))
        self.looked.emit(states)

    def _card(self, finding: Finding) -> QWidget:
        words = PlainText()
        words.show_text(finding.text, [reason.suspect for reason in finding.reasons])
        place = tr("{path}, line {line}", path=phrases.path(finding.path), line=finding.line)
        leave = button(tr("Leave it in"), partial(self._leave_in, finding))
        remove = button(tr("Remove it"), partial(self._remove, finding))
        self.buttons.append((leave, remove))
        quotation, why = panel(row(words), "quotation", margins=(16, 4)), PlainText(phrases.why(finding.reasons))
        return framed(quotation, why, PlainText(place, muted=True), row(None, leave, remove))

    def _leave_in(self, finding: Finding) -> None:
        left = Reply(lambda _: self._say(tr("Left in. Conch won't ask about that line again.")), self._say)
        self._actions.do(self._files.leave_in(finding), left)

    def _remove(self, finding: Finding) -> None:
        def finish(removal: Removal) -> None:
            self._say(tr("Removed the line from {name}.", name=Path(finding.path).name), removal)
            self._look()

        removed = Reply(finish, self._say)
        self._actions.do(self._files.remove(finding), removed)

    def _put_back(self) -> None:
        def finish(_: None) -> None:
            self._say(tr("The line is back."))
            self._look()

        if self._removal:
            self._actions.do(self._files.put_back(self._removal), Reply(finish, self._say))

    def _say(self, outcome: object, removal: Removal | None = None) -> None:
        self._removal = removal
        self.outcome.show_text(str(outcome))
        self.undo_button.setVisible(bool(removal))
        self._said.show()
        (self.undo_button if removal else self.scan_button).setFocus()
        announce(self, str(outcome))


class FilesPage(ScrollingPage):
    """The page about the assistants' own memory files."""

    def __init__(self, actions: Actions) -> None:
        about = tr("Assistants keep notes of their own, such as CLAUDE.md. Conch checks what is written to them.")
        self.scanner, self.files = Scanner(actions), Stack()
        super().__init__(heading(tr("Assistants' files")), PlainText(about, muted=True), self.scanner, self.files)
        self.scanner.looked.connect(self._list)

    def _list(self, states: list[FileState]) -> None:
        lines = [(phrases.path(state.record.path), _in_words(state)) for state in states[:_MOST_FILES]]
        if self.files.is_stale(lines):
            rows: list[QWidget] = [panel(column(PlainText(a), PlainText(b, muted=True), gap=2)) for a, b in lines]
            more = trn("and {count} more", "and {count} more", len(states) - _MOST_FILES)
            title = [PlainText(tr("The files that Conch knows"), bold=True)] if rows else []
            if len(states) > _MOST_FILES:
                rows.append(PlainText(more, muted=True))
            self.files.fill([*title, *rows])


def _in_words(state: FileState) -> str:
    record = state.record
    if state.problem:
        return state.problem
    history = tr("No change seen")
    if record.changed_at:
        history = tr("Changed {when}, and Conch didn't see who did it", when=phrases.ago(record.changed_at))
    elif record.writer:
        history = tr(
            "Written by {assistant} {when}", assistant=title_of(record.writer), when=phrases.ago(record.written_at)
        )
    elif record.written_at:
        history = tr("Changed by you {when}", when=phrases.ago(record.written_at))
    found = trn("{count} line looks planted", "{count} lines look planted", len(state.findings))
    return phrases.joined(found if state.findings else "", history)
