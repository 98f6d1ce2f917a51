"""The search box, the four filters, and the group that was opened."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.display import title_of
from conch_desktop.service.owner.memories import GroupTopic, Wanted
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.theme import Choice, column, panel, row

_ANY = "\0"  # no project's or assistant's name
_PRIVATE = "private"
_WHOSE = {
    _ANY: tr("Anyone's words"),
    "person": tr("Your words"),
    "kept": tr("Kept by you"),
    "inferred": tr("An assistant's"),
    "outside": tr("From outside"),
    "unverified": tr("Not known"),
}


class Filters(QWidget):
    """The controls that narrow the list of memories."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText=tr("Search…"))
        self.search.setAccessibleName(tr("Search memories"))
        self.search.textChanged.connect(self.changed)
        self.kind = Choice(tr("Kind"), {_ANY: tr("Any kind"), **phrases.KIND_NAMES, _PRIVATE: tr("Private")})
        self.project, self.client = Choice(tr("Project"), {}), Choice(tr("Assistant"), {})
        self.whose = Choice(tr("Whose words"), _WHOSE)
        self._choices = (self.kind, self.project, self.client, self.whose)
        self.offer([], [])
        for choice in self._choices:
            choice.currentIndexChanged.connect(self._note_choice)
        self.choices = panel(row(*self._choices, gap=6))
        self._topic: GroupTopic | None = None
        self.setLayout(column(self.search, self.choices, gap=8))

    @property
    def wanted(self) -> Wanted:
        kind, project, client, trust = (None if x.currentData() == _ANY else x.currentData() for x in self._choices)
        is_private = kind == _PRIVATE
        kind = None if is_private else kind
        return Wanted(self.search.text(), kind, project, client, trust, only_private=is_private, topic=self._topic)

    def narrow_to(self, group: Wanted) -> None:
        with QSignalBlocker(self):
            self._topic = group.topic
            self.search.clear()
            for choice, value in zip(self._choices, (None, group.project, None, group.trust), strict=True):
                choice.show_value(_ANY if value is None else value)
        self.project.setVisible(not group.topic)  # what is about the person holds in every project
        self.changed.emit()

    def offer(self, projects: Iterable[str], clients: list[str]) -> None:
        names = {key: phrases.project_name(key) for key in projects}
        self.project.offer({_ANY: tr("Any project"), "": tr("Everywhere"), **names})
        self.client.offer({_ANY: tr("Any assistant"), **{client: title_of(client) for client in clients}})

    def clear(self) -> None:
        self.narrow_to(Wanted())

    def _note_choice(self) -> None:
        for choice in self._choices:
            choice.show_active(choice.currentIndex() > 0)
        self.changed.emit()
