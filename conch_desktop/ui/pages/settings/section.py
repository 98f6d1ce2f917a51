"""What the sections of Settings share."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QLineEdit, QWidget

from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import GAP, announce, column, panel


class Section(QFrame):
    """One titled card of a page, with a line for what just happened."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", True)
        self.setAccessibleName(title)
        self.title = PlainText(title, scale=1.1, bold=True)
        self.problem = PlainText(bold=True)
        self.problem.hide()

    def arrange(self, *parts: QWidget | QBoxLayout) -> None:
        self.setLayout(column(self.title, *parts, self.problem, margin=16, gap=10))

    def say(self, outcome: object) -> None:
        self.problem.show_text(str(outcome))
        self.problem.setVisible(bool(outcome))
        if outcome:
            announce(self, str(outcome))


def field(name: str, hint: str = "", *, secret: bool = False) -> QLineEdit:
    made = QLineEdit(placeholderText=hint)
    made.setAccessibleName(name)
    made.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
    return made


def form(*controls: QWidget) -> QWidget:
    """Each control beside its accessible name."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(GAP)
    grid.setVerticalSpacing(8)
    grid.setColumnStretch(1, 1)
    for number, control in enumerate(controls):
        grid.addWidget(PlainText(control.accessibleName()), number, 0)
        grid.addWidget(control, number, 1)
    return panel(grid, margins=(0, 0))
