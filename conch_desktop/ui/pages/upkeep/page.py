"""The checkup, above a card for each tidy-up."""

from PySide6.QtGui import QShowEvent

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.owner.upkeep import Report, Run
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.pages.upkeep.run_card import RunCard
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.scrolling import ScrollingPage, Stack
from conch_desktop.ui.widgets.theme import announce, button, column, panel, row


class CheckupSection(Section):
    """Runs the checkup, and shows its results."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Checkup"))
        self.summary = PlainText(tr("Looks at your key, the store, backups and each assistant."))
        self.work, self.findings = Work(actions), Stack()
        reply = Reply(self._show, self.say)
        self.run_button = button(tr("Run the checkup"), lambda: self.work.run(actions.owner.upkeep.check_up, reply))
        self.repair_button = button(
            tr("Repair everything"), lambda: self.work.run(actions.owner.upkeep.repair, reply), "accent"
        )
        self._repair = panel(row(None, self.repair_button))
        self._repair.hide()
        self.arrange(row(self.summary, self.run_button, grow=self.summary), self.work, self.findings, self._repair)

    def _show(self, report: Report) -> None:
        faults = [finding for finding in report.findings if finding.advice]
        attention = trn("{count} thing needs attention.", "{count} things need attention.", len(faults))
        self.summary.show_text(attention if faults else tr("All is well."))
        well = "\n".join(f"✓ {finding.sentence}" for finding in report.findings if not finding.advice)
        rows = [panel(column(PlainText(f.sentence, bold=True), PlainText(f.advice), gap=2)) for f in faults]
        self.findings.fill([*rows, PlainText(well, muted=True)])
        if self.repair_button.hasFocus():
            self.run_button.setFocus()
        self._repair.setVisible(any(finding.can_be_repaired for finding in faults))
        announce(self, self.summary.text())
        self.say(" ".join(report.repairs))


class UpkeepPage(ScrollingPage):
    """The Upkeep page."""

    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        self.checkup, self.tidy, self.work, self.runs = (
            CheckupSection(actions),
            Section(tr("Tidy-up")),
            Work(actions),
            Stack(),
        )
        about = PlainText(tr("Merges repeats, and finds memories that disagree. Each change can be undone."))
        self.tidy_button = button(tr("Tidy up now"), self._tidy)
        self.tidy.arrange(row(about, self.tidy_button, grow=about), self.work)
        super().__init__(heading(tr("Upkeep")), self.checkup, self.tidy, self.runs)
        self._actions, self._undo_bar = actions, undo_bar
        self._shown_items: dict[float, int] = {}
        actions.refreshed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible() and not self.work.is_running:
            self._actions.ask(self._actions.owner.upkeep.runs(), Reply(self._show))

    def _tidy(self) -> None:
        def finish(run: Run) -> None:
            self.tidy.say("" if run.items or run.problem else tr("Everything is tidy."))
            announce(self, tr("The tidy-up is done."))
            self._load()

        def fail(problem: object) -> None:
            self.tidy.say(problem)
            self._load()

        self.tidy.say("")
        self.work.run(self._actions.owner.upkeep.tidy_up, Reply(finish, fail))

    def _show(self, runs: list[Run]) -> None:
        if self.runs.is_stale(runs := [run for run in runs if run.items or run.problem]):
            if self.runs.isAncestorOf(self.focusWidget() or self):
                self.setFocus()
            self.runs.fill(RunCard(run, self._actions, self._undo_bar, self._shown_items) for run in runs)
