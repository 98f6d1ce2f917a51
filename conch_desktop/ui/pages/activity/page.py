"""The week, the chart, the filter, and the log's sentences, read a page at a time."""

from datetime import date
from functools import partial

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Day, LoggedEvent, Page
from conch_desktop.ui.pages.activity import sentences
from conch_desktop.ui.pages.activity.chart import Chart
from conch_desktop.ui.pages.activity.week import WeekSummary
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Choice, announce, button, column, panel, row, rule

_TOPICS = {
    "": tr("Everything"),
    "saved": tr("Saved"),
    "held": tr("Held or refused"),
    "answered": tr("Your answers"),
    "changed": tr("Edited or moved"),
    "forgotten": tr("Forgotten"),
    "files": tr("Files, and what leaves"),
    "settings": tr("Settings"),
}
_AT_FIRST = 60
_ROOM_FOR_CHART = 580


class ActivityPage(QFrame):
    """The Activity page."""

    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions, self._undo_bar = actions, undo_bar
        self._reading = 0  # so that the answer to an earlier filter is dropped
        self._goes_on_before: int | None = None
        self._is_counting = False
        self.topic = Choice(tr("Show"), _TOPICS, fits_labels=True)
        self.topic.currentIndexChanged.connect(self._filter)
        self.chart, self.soundness, self.empty_note = Chart(), PlainText(muted=True), PlainText(muted=True)
        self.list = Rows(tr("Activity"), sentences.sentence, sentences.circumstances)
        self.list.chosen.connect(self._show_selected)
        self.list.verticalScrollBar().valueChanged.connect(self._read_on_at_end)
        self.chosen, self.undo_button = PlainText(), button(tr("Undo this"), self._undo)
        self._footer = panel(row(self.chosen, self.undo_button, grow=self.chosen), "footer", margins=(MARGIN, 10))
        self.week = WeekSummary()
        log = row(self.soundness, self.topic, gap=GAP, grow=self.soundness)
        top = panel(column(heading(tr("Activity")), self.week, self.chart, log))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        self._empty = panel(column(self.empty_note), margins=(MARGIN, GAP))
        layout = column(top, rule(), self._empty, self.list, self._footer, gap=0)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self._footer.hide()
        actions.refreshed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._actions.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chart.setVisible(self.height() >= _ROOM_FOR_CHART)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        intact = tr("The log was intact when Conch started: no entry had been changed or removed.")
        broken = tr("Part of the log was damaged, changed or removed outside Conch.")
        self.soundness.show_text(intact if self._actions.overview.log_is_intact else broken)
        self._read([], None, max(_AT_FIRST, len(self.list.items)))
        if not self._is_counting:
            self._count(None)

    def _count(self, days: list[Day] | None) -> None:
        self._is_counting = days is None and self.isVisible()
        if days:
            self.chart.show_days(days)
            self._actions.ask(self._actions.owner.memories.week(date.today()), Reply(self.week.show_week))
        elif self._is_counting:
            self._actions.ask(self._actions.owner.memories.activity_by_day(date.today()), Reply(self._count))

    def _filter(self) -> None:
        self.list.show_items([])
        self._read([], None, _AT_FIRST)
        announce(self, self.topic.currentText())

    def _read_on_at_end(self, position: int) -> None:
        if self._goes_on_before and position == self.list.verticalScrollBar().maximum():
            self._read(list(self.list.items), self._goes_on_before, len(self.list.items) + _AT_FIRST)

    def _read(self, so_far: list[LoggedEvent], before: int | None, wanted: int) -> None:
        self._reading += 1
        self._goes_on_before, topic = None, self.topic.currentData()
        take = partial(self._take, self._reading, so_far, wanted)
        self._actions.ask(self._actions.owner.memories.activity(topic, before), Reply(take))

    def _take(self, reading: int, so_far: list[LoggedEvent], wanted: int, page: Page) -> None:
        if reading != self._reading:
            return
        events = so_far + page.events
        goes_on = bool(page.goes_on_before) and len(events) < wanted and self.isVisible()
        if not goes_on or len(events) > len(self.list.items):
            self.list.show_items(events)
        self.empty_note.show_text(tr("Looking…") if goes_on else tr("Nothing of this kind has happened yet."))
        self._empty.setVisible(not self.list.items)
        if goes_on:
            self._read(events, page.goes_on_before, wanted)
        else:
            self._goes_on_before = page.goes_on_before

    def _show_selected(self) -> None:
        self._footer.setVisible(bool(self.list.selected))
        for event in self.list.selected:
            self.chosen.show_text(sentences.sentence(event))
            self.undo_button.setVisible(event.undoable is not None)

    def _undo(self) -> None:
        self.list.setFocus()
        for event in self.list.selected:
            self._undo_bar.take_back(event.undoable)
