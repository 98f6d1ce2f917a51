"""Settings: typed preferences, and the model for search by meaning."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, QProcessEnvironment, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFormLayout, QProgressBar, QScrollArea, QWidget

from conch_desktop.assistants.assistant import Wiring
from conch_desktop.guard.preferences import CHOICES
from conch_desktop.search import models
from conch_desktop.server.opener import Opener
from conch_desktop.ui.actions import Actions, Reply, Settings
from conch_desktop.ui.phrases import counted
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.settings.level import LevelSection
from conch_desktop.ui.settings.second_look import SecondLookSection
from conch_desktop.ui.theme import MARGIN, Choice, announce, button, column, panel, row
from conch_desktop.ui.undo_bar import UndoBar

_REFRESH_MS = 700


class ModelSection(QWidget):
    """Runs `conch-desktop model` as a process: Cancel is then certain, and the app never loads the hub's client."""

    def __init__(self, wiring: Wiring) -> None:
        super().__init__()
        self._wiring = wiring
        self._command = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("CONCH_HOME", wiring.home)
        self._command.setProcessEnvironment(environment)
        self._command.readyReadStandardOutput.connect(self._show_progress)
        self._command.finished.connect(self._finish)
        self._command.errorOccurred.connect(self._finish)
        self.state, self.problem = PlainText(), PlainText(bold=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Getting the model")
        self.get_button = button("", partial(self._run, "get", "--percent"), "accent")
        self.folder_button = button("Use another model…", self._pick_folder)
        self.cancel_button = button("Cancel", self.cancel)
        buttons = row(self.get_button, self.folder_button, self.progress, self.cancel_button, None)
        self.setLayout(column(PlainText("Search", scale=1.1, bold=True), self.state, self.problem, buttons))
        self._settings = Settings()
        self.problem.hide()

    def show_settings(self, settings: Settings) -> None:
        self._settings = settings
        home, is_busy = Path(self._wiring.home), self._command.state() != QProcess.ProcessState.NotRunning
        folder = models.chosen_folder(home)
        is_own = folder is not None and folder != models.usual_folder(home)
        if not settings.has_model:
            state = settings.model_problem or (
                "Conch finds memories by their words. With a small model it finds them by meaning too: “pets” finds "
                "“Has a dog”. The model comes from huggingface.co once, and runs on this computer."
            )
        else:
            state = f"Conch finds memories by words and by meaning{f', with the model in {folder}' * is_own}."
            state += f" {counted(settings.backlog, 'memory is', 'memories are')} still being read." * bool(
                settings.backlog
            )
        self.state.show_text(state)
        self.get_button.setText("Use the usual model" if is_own else "Get search by meaning (24 MB)")
        self.get_button.setVisible(not is_busy and (is_own or not settings.has_model))
        self.folder_button.setVisible(not is_busy)
        self.progress.setVisible(is_busy)
        self.cancel_button.setVisible(is_busy)

    def use_folder(self, folder: str) -> None:
        self._run("use", "--", folder)

    def cancel(self) -> None:
        self._command.kill()
        self._command.waitForFinished()

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, "Choose a folder with an ONNX model and its tokenizer.json"
        ):
            self.use_folder(folder)

    def _run(self, *arguments: str) -> None:
        program, *leading = self._wiring.program
        self.problem.hide()
        self.progress.setRange(0, 0)
        self._command.start(program, [*leading, "model", *arguments])
        self.show_settings(self._settings)

    def _show_progress(self) -> None:
        while self._command.canReadLine():
            if (line := bytes(self._command.readLine().data()).strip()).isdigit():
                self.progress.setRange(0, 100)
                self.progress.setValue(int(line))

    def _finish(self) -> None:
        if self._command.error() == QProcess.ProcessError.FailedToStart:
            self._say(f"Conch couldn't run its own command: {self._command.errorString()}.")
        elif self._command.exitStatus() == QProcess.ExitStatus.NormalExit and self._command.exitCode():
            said = bytes(self._command.readAllStandardError().data()).decode(errors="replace")
            self._say(said.strip().rpartition("\n")[2])
        self.show_settings(self._settings)

    def _say(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.show()
        announce(self, problem)


class SettingsPage(QScrollArea):
    def __init__(self, wiring: Wiring, actions: Actions, opener: Opener, undo_bar: UndoBar) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._actions, self._undo_bar = actions, undo_bar
        self.model = ModelSection(wiring)
        self.level, self.second_look = LevelSection(actions, opener), SecondLookSection(actions)
        self.preferences: dict[str, Choice] = {}
        form = QFormLayout(horizontalSpacing=MARGIN)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        for name, wordings in CHOICES.items():
            labels = {value: wording[0].upper() + wording[1:] for value, wording in wordings.items()}
            self.preferences[name] = Choice(name.capitalize(), {"": "No preference", **labels})
            self.preferences[name].setMinimumWidth(self.fontMetrics().averageCharWidth() * 40)
            self.preferences[name].activated.connect(partial(self._choose, name))
            form.addRow(name.capitalize(), self.preferences[name])
        about = PlainText("Every assistant is told these. They also follow what you ask one to remember.", muted=True)
        preferences = column(PlainText("Preferences", scale=1.1, bold=True), about)
        preferences.addLayout(form)
        self.setWidget(
            panel(
                column(
                    heading("Settings"),
                    self.level,
                    self.model,
                    preferences,
                    self.second_look,
                    None,
                    margin=MARGIN,
                    gap=20,
                ),
                "page",
            )
        )
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.show_settings(Settings())
        self._ask()
        self._refresh.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh.stop()

    def _ask(self) -> None:
        self._actions.read_settings(Reply(self._show))

    def _show(self, settings: Settings) -> None:
        self.model.show_settings(settings)
        self.second_look.show_failure(settings.second_look_problem)
        for name, choice in self.preferences.items():
            choice.show_value(settings.preferences.get(name, ""))

    def _choose(self, name: str, _index: int) -> None:
        saved = Reply(lambda _: self._undo_bar.offer("Saved your preference."), self._undo_bar.report)
        self._actions.prefer(name, self.preferences[name].currentData(), saved)
