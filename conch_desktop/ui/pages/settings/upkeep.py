"""What Conch does by itself: the nightly tidy-up, quiet learning and expiry."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.display import title_of
from conch_desktop.service.owner.memories import Overview
from conch_desktop.service.owner.upkeep import Message
from conch_desktop.ui.pages.settings.section import Section, form
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, Choice, button, row, show_switched, when_switched

_EXPIRY_DAYS = (30, 90, 180, 365)


class QuietChatsDialog(Dialog):
    """Says what quiet learning keeps, before it is switched on."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Chats that Conch may learn from"), tr("Mark as quiet"), parent)
        self._actions = actions
        self.about = PlainText(muted=True)
        self.list = Rows(tr("Chats"), lambda first: first.text, _about_chat, many=True, indent=GAP)
        self.list.chosen.connect(lambda: self.go_button.setEnabled(bool(self.list.selected)))
        self.cancel_button.setText(tr("Close"))
        self.arrange(self.about, self.list, height=420)
        self._load()

    def confirm(self) -> None:
        chats = [message.chat for message in self.list.selected]
        self._actions.ask(self._actions.owner.upkeep.make_quiet(chats), Reply(lambda _: self._load(), self.say))

    def _load(self) -> None:
        self._actions.ask(self._actions.owner.upkeep.first_messages(), Reply(self._show, self.say))

    def _show(self, firsts: list[Message]) -> None:
        if self.is_open:
            self.list.show_items(firsts)
            quiet = tr(
                "A quiet chat's messages are erased, and no more are kept. Typing “off the record” does the same."
            )
            self.about.show_text(quiet if firsts else tr("No messages are kept at the moment."))


def _about_chat(first: Message) -> str:
    return phrases.joined(title_of(first.chat.partition(":")[0]) if ":" in first.chat else "", phrases.ago(first.at))


class UpkeepSection(Section):
    """Sets the tidy-up, quiet learning and expiry."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Upkeep"))
        self._actions = actions
        self.switches = {
            "tidies_nightly": QCheckBox(tr("Tidy up each night")),
            "learns": QCheckBox(tr("Learn quietly from what I type")),
        }
        for name, switch in self.switches.items():
            when_switched(switch, partial(self._switch, name))
        self.about_learning = PlainText(muted=True)
        self.chats_button = button(tr("Mark a chat as quiet…"), lambda: QuietChatsDialog(actions, self).open(), "link")
        labels = {str(days): trn("After {count} day", "After {count} days", days) for days in _EXPIRY_DAYS}
        self.expiry = Choice(tr("Memories from outside expire"), labels | {"0": tr("Never")})
        self.expiry.activated.connect(lambda: self._set("expiry_days", int(self.expiry.currentData())))
        self.arrange(*self.switches.values(), self.about_learning, row(self.chats_button, None), form(self.expiry))
        actions.refreshed.connect(self._show)

    def _show(self, overview: Overview) -> None:
        options = overview.options
        for name, switch in self.switches.items():
            show_switched(switch, getattr(options, name))
        self.expiry.show_value(str(options.expiry_days))
        self.chats_button.setVisible(options.learns)
        about = tr(
            "Learning keeps your messages for 14 days, sealed and without secrets, and sends them to your language "
            "model each night. Turning it off erases them."
        )
        needs = "" if options.second_look else tr("First set up a language model, under Models.")
        self.about_learning.show_text(f"{about} {needs}".strip())

    def _switch(self, name: str) -> None:
        self._set(name, self.switches[name].isChecked())

    def _set(self, name: str, value: object) -> None:
        self._actions.set_option(name, value, Reply(failed=self.say))
