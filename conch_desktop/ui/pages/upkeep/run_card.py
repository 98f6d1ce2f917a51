"""One tidy-up, as small before-and-after changes."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.upkeep import Run, RunItem
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.shell import answers, outcomes
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.scrolling import Stack
from conch_desktop.ui.widgets.theme import button, column, panel, row, rule

_AT_A_TIME = 10
_TITLES = {
    "merge": tr("Merged repeats"),
    "shorten": tr("Shortened"),
    "correct": tr("Corrected, as you said"),
    "learn": tr("Learned from what you typed"),
    "settle": tr("No longer waiting, since you said it yourself"),
    "repeat": tr("Merge these?"),
    "conflict": tr("These may disagree"),
}


class RunCard(Section):
    """`shown` is how many items of each run are unfolded, and outlives the card."""

    def __init__(self, run: Run, actions: Actions, undo_bar: UndoBar, shown: dict[float, int]) -> None:
        super().__init__(phrases.when(run.at))
        self._run, self._actions, self._undo_bar, self._shown = run, actions, undo_bar, shown
        self.items = Stack()
        self.buttons: list[list[QPushButton]] = []
        self.more_button = button("", partial(self._unfold, _AT_A_TIME), "link")
        self.arrange(self.items, row(self.more_button, None))
        self.problem.show_text(tr("Nothing was learned. {problem}", problem=run.problem) if run.problem else "")
        self.problem.setVisible(bool(run.problem))
        self._unfold(0)

    def _unfold(self, more: int) -> None:
        count = self._shown[self._run.at] = self._shown.get(self._run.at, _AT_A_TIME) + more
        self.buttons = []
        self.items.fill(map(self._item, self._run.items[:count]))
        rest = len(self._run.items) - count
        self.more_button.setText(trn("Show more ({count})", "Show more ({count})", rest))
        self.more_button.setVisible(rest > 0)

    def _item(self, item: RunItem) -> QWidget:
        title = PlainText(
            phrases.joined(_TITLES[item.kind], "" if item.waits else tr("Saved automatically")), muted=True
        )
        leave = button(
            tr("Both are right") if item.kind == "conflict" else tr("Leave them"), partial(self._leave, item)
        )
        if item.kind == "conflict":
            pair = (*item.before, item.after)
            outdated = [button(tr("This one is out of date"), partial(self._forget, each), "link") for each in pair]
            sides = [_side(phrases.came_from(m), [m], row(b, None)) for m, b in zip(pair, outdated, strict=True)]
            self.buttons.append([*outdated, leave])
            return panel(column(rule(), row(title, leave, grow=title), _beside(sides), gap=8))
        before = (
            [*item.before, item.after]
            if item.waits
            else [m for m in item.before if m.is_usable or m.text != item.after.text]
        )
        sides = [_side(tr("Before"), before)] if before else []
        sides.append(_side(tr("After") if before else "", [item.after]))
        choices = [leave, button(tr("Keep"), partial(self._keep, item))] if item.waits else []
        self.buttons.append(choices or [button(tr("Undo"), partial(self._undo, item), "link")])
        return panel(column(rule(), row(title, *self.buttons[-1], grow=title), _beside(sides), gap=8))

    def _undo(self, item: RunItem) -> None:
        undo = answers.undo if item.kind in ("correct", "learn") else answers.undo_cleanup
        self._undo_bar.run(undo, [item.after], lambda _: tr("Undone."), None)

    def _keep(self, item: RunItem) -> None:
        self._undo_bar.run(
            answers.always(Answer(Action.ACCEPT_MERGE, others=item.before)),
            [item.after],
            lambda merged: tr("Merged into {memory}.", memory=phrases.quoted(merged[0].text)),
            answers.undo_cleanup,
        )

    def _forget(self, memory: Memory) -> None:
        self._undo_bar.run(answers.forget, [memory], outcomes.forgot, answers.undo)

    def _leave(self, item: RunItem) -> None:
        left = Reply(lambda _: self._undo_bar.offer(tr("Conch won't ask about those again.")), self._undo_bar.report)
        self._actions.do(self._actions.owner.upkeep.leave_alone([item.after, *item.before]), left)


def _side(label: str, memories: list[Memory], *below: QBoxLayout) -> QWidget:
    words = [PlainText(memory.text) for memory in memories]
    caption = [PlainText(label, muted=True, scale=0.9)] if label else []
    return panel(column(*caption, *words, None, *below, margin=10, gap=4), "passage")


def _beside(sides: list[QWidget]) -> QBoxLayout:
    layout = row(*sides)
    for side in sides:
        layout.setStretchFactor(side, 1)
    return layout
