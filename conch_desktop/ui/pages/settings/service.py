"""A section for a server of the person's choice: off until they set it up, with a key and a Test button."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Overview
from conch_desktop.service.owner.servers import ServerOption
from conch_desktop.ui.pages.settings.section import Section, field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import announce, button, column, panel, row

_KEY_FIELDS = ("entry", "key")


class ServiceSection(Section):
    """The base of the sections that set up a server."""

    def __init__(self, title: str, option: ServerOption, actions: Actions) -> None:
        super().__init__(title)
        self._option, self._actions = option, actions
        self._servers = actions.owner.servers
        self._saved: dict[str, str] = {}
        self.url, self.key = field(tr("Address")), field(tr("Key"), secret=True)
        self.state, self.last_failure = PlainText(), PlainText(muted=True)
        self.last_failure.hide()
        self.set_up_button = button("", self._open_form)
        self.off_button = button(tr("Turn off"), lambda: self._store({}, ""))
        self.test_button = button(tr("Test"), self._test)
        self.save_button = button(tr("Turn on"), self._save, "accent")
        self.cancel_button = button(tr("Cancel"), self._close_form)
        actions.refreshed.connect(self._show)

    def arrange_service(self, about: str, *parts: QWidget) -> None:
        self._form = panel(column(*parts, row(self.test_button, None, self.cancel_button, self.save_button), gap=10))
        self._summary = panel(row(self.state, self.off_button, self.set_up_button, grow=self.state))
        self.arrange(PlainText(about, muted=True), self._summary, self.last_failure, self._form)
        self._form.hide()
        self._show(self._actions.overview)

    def show_failure(self, cause: str) -> None:
        self.last_failure.show_text(tr("It failed last time: {cause}", cause=cause))
        self.last_failure.setVisible(bool(cause and self._saved))

    def _fill(self, saved: dict[str, str]) -> None:
        raise NotImplementedError

    def _entered(self) -> dict[str, str]:
        """The setting without its key. Raises ConchError."""
        raise NotImplementedError

    def _state(self, saved: dict[str, str]) -> str:
        raise NotImplementedError

    def _try(self, setting: dict[str, str], key: str) -> None:
        raise NotImplementedError

    def _show(self, overview: Overview) -> None:
        self._saved = dict(getattr(overview.options, self._option))
        self.state.show_text(self._state(self._saved) if self._saved else tr("Off."))
        self.set_up_button.setText(tr("Change…") if self._saved else tr("Set up…"))
        self.off_button.setVisible(bool(self._saved))

    def _open_form(self) -> None:
        self.say("")
        self._fill(self._saved)
        has_key = any(name in self._saved for name in _KEY_FIELDS)
        self.key.setPlaceholderText(tr("Leave empty to keep it") if has_key else tr("If the server needs one"))
        self._form.show()
        self.url.setFocus()
        self._summary.hide()

    def _close_form(self) -> None:
        self.say("")
        self.key.clear()
        self._summary.show()
        self.set_up_button.setFocus()
        self._form.hide()

    def _setting(self) -> dict[str, str] | None:
        try:
            return self._entered()
        except ConchError as error:
            self.say(error)
            return None

    def _test(self) -> None:
        if setting := self._setting():
            self.say(tr("Trying…"))
            self._try(setting, self.key.text().strip())

    def _save(self) -> None:
        if setting := self._setting():
            self._store(setting, self.key.text().strip())

    def _store(self, setting: Mapping[str, str], key: str) -> None:
        def finish(_: object) -> None:
            self._close_form()
            announce(self, tr("Turned on.") if setting else tr("Turned off."))

        self._actions.do(self._servers.save(self._option, setting, key), Reply(finish, self.say))
