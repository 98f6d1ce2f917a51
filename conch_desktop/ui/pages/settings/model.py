"""The model that the check and search by meaning use."""

from PySide6.QtCore import QProcess, QProcessEnvironment, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.owner.settings import SettingsState, own_command
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import announce, button, column, row

GET_IT = tr("Get the model (310 MB)")
_REFRESH_MS = 700


class ModelPicker(QWidget):
    """Runs `conch-desktop model` as a process: Cancel is then certain, and the app never loads the hub's client."""

    changed = Signal()

    def __init__(self, actions: Actions, *, has_buttons: bool = True) -> None:
        """Without `has_buttons`, it is the page around it that offers the download."""
        super().__init__()
        self._has_buttons = has_buttons
        self._actions = actions
        self._command = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("CONCH_HOME", str(actions.owner.home))
        self._command.setProcessEnvironment(environment)
        self._command.readyReadStandardOutput.connect(self._show_progress)
        self._command.finished.connect(self._finish)
        self._command.errorOccurred.connect(self._finish)
        self.state, self.problem = PlainText(), PlainText(bold=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Getting the model"))
        self.get_button = button("", self.get)
        self.folder_button = button(tr("Search with another model…"), self._pick_folder)
        self.cancel_button = button(tr("Cancel"), self.cancel)
        buttons = row(self.get_button, self.folder_button, self.progress, self.cancel_button, None)
        self.setLayout(column(self.state, self.problem, buttons))
        self.problem.hide()
        self.show_settings(SettingsState())
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()
        self._refresh.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh.stop()

    def _ask(self) -> None:
        self._actions.ask(self._actions.owner.settings.state(), Reply(self.show_settings))

    def show_settings(self, settings: SettingsState) -> None:
        self._settings = settings
        is_busy, is_own = self._is_busy, settings.own_model is not None
        self.state.show_text(_state(settings))
        self.get_button.setText(tr("Search with the usual model") if is_own and settings.check_has_model else GET_IT)
        self.get_button.setVisible(self._has_buttons and not is_busy and (is_own or self.is_needed))
        self.folder_button.setVisible(self._has_buttons and not is_busy)
        self.progress.setVisible(is_busy)
        self.cancel_button.setVisible(is_busy)
        self.changed.emit()

    @property
    def is_needed(self) -> bool:
        """Whether the model is neither there nor on its way."""
        return not (self._is_busy or (self._settings.has_model and self._settings.check_has_model))

    @property
    def _is_busy(self) -> bool:
        return self._command.state() != QProcess.ProcessState.NotRunning

    def get(self) -> None:
        self._run("get", "--percent")

    def use_folder(self, folder: str) -> None:
        self._run("use", "--", folder)

    def cancel(self) -> None:
        self._command.kill()
        self._command.waitForFinished()

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, tr("Choose a folder with an ONNX model and tokenizer.json")
        ):
            self.use_folder(folder)

    def _run(self, *arguments: str) -> None:
        program, *leading = own_command()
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
            self._say(tr("Conch couldn't run its own command: {cause}.", cause=self._command.errorString()))
        elif self._command.exitStatus() == QProcess.ExitStatus.NormalExit and self._command.exitCode():
            said = bytes(self._command.readAllStandardError().data()).decode(errors="replace")
            self._say(said.strip().rpartition("\n")[2])
        elif self._command.exitStatus() == QProcess.ExitStatus.NormalExit:
            self._actions.do(self._actions.owner.settings.note("model"), Reply())
            announce(self, tr("The model is ready."))
        self.show_settings(self._settings)

    def _say(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.show()
        announce(self, problem)


def _state(settings: SettingsState) -> str:
    if not settings.check_has_model:
        offer = tr(
            "A small model tells planted memories from ordinary ones in many languages, and lets “pets” find “Has a "
            "dog”. It comes from huggingface.co once, and runs on this computer."
        )
        state = f"{offer}\n\n{phrases.WITHOUT_THE_MODEL}"
    else:
        state = tr("The model is ready, and the check uses it.")
    if settings.model_problem:
        return f"{state} {settings.model_problem}"
    if own_folder := settings.own_model:
        state += " " + tr(
            "Conch finds memories by words and by meaning, with the model in {folder}.", folder=own_folder
        )
    elif settings.has_model:
        state += " " + tr("Conch finds memories by words and by meaning.")
    behind = trn("{count} memory is still being read.", "{count} memories are still being read.", settings.backlog)
    return f"{state} {behind}" if settings.backlog else state
