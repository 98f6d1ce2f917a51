"""How the last seven days went, in three figures and a sentence."""

from PySide6.QtWidgets import QWidget

from conch_desktop.core.i18n import digits, tr
from conch_desktop.service.owner.memories import Week
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import GAP, column, panel, row


class WeekSummary(QWidget):
    """Memories saved, given to chats and asked about, and how the person answered."""

    def __init__(self) -> None:
        super().__init__()
        self.saved, self.given, self.asked = (PlainText(scale=1.45, bold=True) for _ in range(3))
        self.answers = PlainText(muted=True)
        labels = {self.saved: tr("Saved"), self.given: tr("Given to chats"), self.asked: tr("Asked about")}
        tiles = row(gap=GAP)
        for figure, label in labels.items():
            tile = panel(row(figure, name := PlainText(label), gap=10, grow=name), "passage", margins=(GAP, 8))
            tiles.addWidget(tile, 1)
        self.setLayout(column(PlainText(tr("Memories in the last 7 days"), bold=True), tiles, self.answers, gap=8))
        self.show_week(Week())

    def show_week(self, week: Week) -> None:
        for figure, count in ((self.saved, week.saved), (self.given, week.given), (self.asked, week.asked)):
            figure.show_text(digits(count))
        answers = tr(
            "You said yes: {yes:,} · You said no: {no:,} · Still waiting: {waiting:,}",
            yes=week.agreed,
            no=week.refused,
            waiting=week.unanswered,
        )
        self.answers.show_text(answers if week.asked else tr("Conch didn't need to ask you anything."))
