"""The pane beside the list: all about the selected memory, and what can be done with the selection."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QScrollArea, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory, expiry_of
from conch_desktop.service.owner.memories import Details
from conch_desktop.ui.cards.editor import Editor, Save
from conch_desktop.ui.pages.known.commands import Command, Commands, can_be_claimed
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import GAP, MARGIN, button, column, panel, row, show_switched, when_switched


class Fact(QWidget):
    """Hidden while it has nothing to say."""

    def __init__(self, title: str, *below: QWidget) -> None:
        super().__init__()
        self.text = PlainText()
        self.setLayout(column(PlainText(title, muted=True, scale=0.9), self.text, *below, gap=4))

    def say(self, text: str) -> None:
        self.text.show_text(text)
        self.setVisible(bool(text))


class DetailPane(QWidget):
    """Shows the selected memory, with its actions."""

    def __init__(self, commands: Commands, edit: Command) -> None:
        super().__init__()
        self._selection: Sequence[Memory] = ()
        self.setAccessibleName(tr("About the selection"))
        self.words, self.editor, self.passage = PlainText(scale=1.1), Editor(hint=False), PlainText(muted=True)
        self._passage_panel = panel(row(self.passage, margin=10), "passage")
        self.expiry_button = button(tr("Keep until…"), lambda: commands.set_expiry(self._selection), "link")
        self.claim_button = button(tr("This is mine"), lambda: commands.claim(self._selection), "link")
        self.claim_button.setToolTip(tr("Assistants will take it as your own words, and it won't expire"))
        self.undo_cleanup_button = button(tr("Undo that"), lambda: commands.undo_cleanup(self._selection), "link")
        self.tidied = Fact(tr("Tidied automatically from"), self.undo_cleanup_button)
        self.private = QCheckBox(tr("Private"))
        when_switched(self.private, lambda: commands.mark(self._selection, as_private=self.private.isChecked()))
        self._about_private = PlainText(tr("A chat in a project gets it only when asked about it."), muted=True)
        self.said = Fact(tr("Your own sentence, which assistants are given"))
        self.origin, self.scope = (
            Fact(tr("Where it came from"), self._passage_panel, self.claim_button),
            Fact(tr("Used"), self.expiry_button),
        )
        self.noted, self.shown = Fact(tr("Why it is marked")), Fact(tr("Shown to"))
        self.history = Fact(tr("Earlier wordings"))
        self._facts = panel(
            column(
                self.said,
                self.origin,
                self.noted,
                self.scope,
                column(self.private, self._about_private, gap=2),
                self.shown,
                self.tidied,
                self.history,
                gap=16,
            )
        )
        self.edit_button = button(tr("Edit"), lambda: edit(self._selection))
        self.copy_button = button(tr("Copy"), lambda: commands.copy(self._selection))
        self.more_button, self.more_menu = button(tr("More…"), lambda: None), QMenu(self)
        self.more_button.setMenu(self.more_menu)
        self.more_menu.aboutToShow.connect(lambda: commands.fill_menu(self.more_menu, self._selection, edit))
        self.forget_button = button(tr("Forget"), lambda: commands.forget(self._selection))
        grid = QGridLayout()
        grid.setSpacing(6)
        for number, part in enumerate((self.copy_button, self.edit_button, self.forget_button, self.more_button)):
            grid.addWidget(part, *divmod(number, 2))
        self._buttons = panel(grid, margins=(MARGIN, GAP))
        self._area = QScrollArea(widgetResizable=True)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setAccessibleName(self.accessibleName())
        content = column(self.words, self.editor, self._facts, None, gap=16)
        self._area.setWidget(panel(content, "page", margins=(MARGIN, GAP)))
        self.setLayout(column(self._area, self._buttons, gap=0))
        self.editor.hide()
        self._shown_id = ""

    @property
    def is_editing(self) -> bool:
        return not self.editor.isHidden()

    def show_selection(self, memories: Sequence[Memory], expiry_days: int) -> None:
        self._selection, is_one = memories, len(memories) == 1
        self._facts.setVisible(is_one)
        self.edit_button.setEnabled(is_one)
        if not is_one:
            self._shown_id = ""
            self.words.show_text(trn("{count} memory selected", "{count} memories selected", len(memories)))
            return
        (memory,) = memories
        source = memory.origin.source
        self.words.show_text(memory.text)
        self.origin.say(phrases.origin_in_full(memory))
        self.passage.show_text(source.passage if source else "")
        self._passage_panel.setVisible(bool(source and source.passage))
        self.claim_button.setVisible(can_be_claimed(memory))
        self.said.say(memory.said)
        self.noted.say(phrases.why(memory.noted))
        until = expiry_of(memory, expiry_days)
        ends = tr("until {date}", date=phrases.date(until)) if until else ""
        self.scope.say(phrases.joined(phrases.scope(memory), ends))
        if memory.id != self._shown_id:
            self._shown_id = memory.id
            self.shown.say("")
            self.history.say("")
            self.tidied.say("")
            self._area.verticalScrollBar().setValue(0)

    def show_details(self, details: Details) -> None:
        if details.memory.id == self._shown_id:
            show_switched(self.private, details.is_private)
            self._about_private.setVisible(details.is_private)
            self.shown.say(phrases.shown_to(details.access_log))
            self.history.say(phrases.earlier(details.history))
            self.tidied.say("\n".join(phrases.quoted(text, 400) for text in details.tidied_from))

    def begin_editing(self, text: str, save: Save) -> None:
        self.show()
        self.editor.begin(text, save)
        self.words.show_text(tr("Editing {memory}", memory=phrases.quoted(text)) if text else tr("A new memory"))
        for part in (self._facts, self._buttons):
            part.hide()

    def end_editing(self) -> None:
        self.editor.hide()
        self._buttons.show()
