"""Forgetting many memories at once, how long to keep one, and what an assistant is given."""

from collections.abc import Sequence
from operator import attrgetter

from PySide6.QtCore import QDate, QDateTime
from PySide6.QtWidgets import QDateEdit, QRadioButton, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText, verbatim
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, Choice, row

_HEIGHT, _FRAME_HEIGHT = 460, 180


class ForgetAllDialog(Dialog):
    """Asks before many memories are forgotten at once."""

    def __init__(self, title: str, memories: Sequence[Memory], parent: QWidget) -> None:
        super().__init__(title, trn("Forget {count} memory", "Forget {count} memories", len(memories)), parent)
        self.list = Rows(tr("What would be forgotten"), attrgetter("text"), phrases.came_from, indent=GAP)
        self.list.setSelectionMode(Rows.SelectionMode.NoSelection)
        self.list.show_items(memories)
        needed = _FRAME_HEIGHT + len(memories) * self.list.rowHeight(0)
        self.arrange(
            PlainText(tr("You can undo this for 30 days."), muted=True), self.list, height=min(_HEIGHT, needed)
        )


class ExpiryDialog(Dialog):
    """Asks for the date until which a memory is kept."""

    def __init__(self, memory: Memory, parent: QWidget) -> None:
        super().__init__(tr("How long should Conch keep this?"), tr("Keep it"), parent)
        self.for_good, self.dated = QRadioButton(tr("For good")), QRadioButton(tr("Until the end of"))
        self.date = QDateEdit()
        self.date.setCalendarPopup(True)
        self.date.setMinimumDate(QDate.currentDate())
        self.date.setAccessibleName(tr("The last day"))
        self.date.lineEdit().setAccessibleName(self.date.accessibleName())
        set_before = QDateTime.fromSecsSinceEpoch(int(memory.expires)).date()
        self.date.setDate(set_before if memory.expires else QDate.currentDate().addMonths(1))
        self.date.dateChanged.connect(lambda: self.dated.setChecked(True))
        (self.dated if memory.expires else self.for_good).setChecked(True)
        about = PlainText(tr("After that it waits under Expired, where no assistant can see it."), muted=True)
        self.arrange(self.for_good, row(self.dated, self.date, None), about)

    @property
    def until(self) -> float:
        return float(self.date.date().endOfDay().toSecsSinceEpoch()) if self.dated.isChecked() else 0.0


class BlockDialog(Dialog):
    """Shows the block of memories that an assistant is given."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("What an assistant sees"), "", parent)
        self._actions = actions
        places = {key: tr("In {project}", project=phrases.project_name(key)) for key in actions.overview.projects}
        self.project = Choice(tr("Project"), {"": tr("Outside any project"), **places})
        self.project.currentIndexChanged.connect(self._load)
        self.block = verbatim(tr("The exact text"))
        self.block.setPlaceholderText(tr("Nothing: there are no memories to give here."))
        about = PlainText(
            tr("A new chat opens with this profile. The rest comes when a prompt bears on it, or the assistant asks."),
            muted=True,
        )
        self.arrange(about, self.project, self.block, height=_HEIGHT)
        self._load()

    def _load(self) -> None:
        project = self.project.currentData()
        self._actions.ask(self._actions.owner.memories.preview_block(project), Reply(self._show))

    def _show(self, block: str) -> None:
        if self.is_open:
            self.block.setPlainText(block)
