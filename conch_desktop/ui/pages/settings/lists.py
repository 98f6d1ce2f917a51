"""The person's two lists: more files to guard, and places that may be sent memories."""

import os
import re
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Overview
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import button, row, show_switched, when_switched

_MOST_LINES = 100


class ListSection(Section):
    """A section with a list that the person adds to and removes from."""

    def __init__(self, title: str, option: str, hint: str, actions: Actions) -> None:
        super().__init__(title)
        self._option, self._actions = option, actions
        self._shown: list[str] = []
        self.box = QPlainTextEdit(tabChangesFocus=True, placeholderText=hint)
        self.box.setAccessibleName(title)
        self.box.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 24)
        self.save_button = button(tr("Save"), self._save)
        actions.refreshed.connect(self._show)

    def arrange_list(self, about: str, *beside: QWidget) -> None:
        self.arrange(PlainText(about, muted=True), self.box, row(*beside, None, self.save_button))

    def _entry(self, line: str) -> str:
        """Raises ValueError with a sentence."""
        raise NotImplementedError

    def _show(self, overview: Overview) -> None:
        if (saved := list(getattr(overview.options, self._option))) != self._shown:
            self._shown = saved
            self.box.setPlainText("\n".join(saved))

    def _save(self) -> None:
        lines = list(filter(None, map(str.strip, self.box.toPlainText().splitlines())))
        try:
            if len(lines) > _MOST_LINES:
                raise ValueError(tr("The list can have at most {limit} lines.", limit=_MOST_LINES))
            entries = list(dict.fromkeys(map(self._entry, lines)))
        except ValueError as problem:
            self.say(problem)
        else:
            self._actions.set_option(self._option, entries, Reply(lambda _: self.say(tr("Saved.")), self.say))


class ExtraFilesSection(ListSection):
    """Lists more files to guard."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("More files to guard"), "extra_files", tr("A file or folder on each line"), actions)
        self.arrange_list(tr("What assistants write to these is checked, as it is for CLAUDE.md and AGENTS.md."))

    def _entry(self, line: str) -> str:
        path = os.path.normpath(os.path.expanduser(line.strip("\"'")))
        if not os.path.isabs(path) or "\0" in path:
            raise ValueError(tr("“{line}” isn't a whole path. Begin at the top, or with ~.", line=line))
        if Path.home().is_relative_to(path):
            raise ValueError(tr("“{line}” holds all your files. Name a folder of notes inside it.", line=line))
        return path


class HostsSection(ListSection):
    """Lists the hosts that may be sent memories."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Where memories may go"), "hosts", tr("A site or an MCP server on each line"), actions)
        self.only = QCheckBox(tr("And nowhere else"))
        when_switched(
            self.only, lambda: actions.set_option("only_those_hosts", self.only.isChecked(), Reply(failed=self.say))
        )
        about = tr("You are asked before a chat that read a page sends a memory anywhere, except to these.")
        self.arrange_list(about, self.only)

    def _show(self, overview: Overview) -> None:
        super()._show(overview)
        show_switched(self.only, overview.options.only_those_hosts)

    def _entry(self, line: str) -> str:
        name = re.sub(r"^(?:\w+://)?(?:www\.|\*\.)?|[/:].*", "", line.lower())
        if not re.fullmatch(r"[\w.\-]+|web search", name):
            raise ValueError(tr("“{line}” isn't the name of a site or a server.", line=line))
        return name
