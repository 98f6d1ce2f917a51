"""The optional second look by a language model, and what it sends where."""

from dataclasses import asdict

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.servers import Endpoint, Protocol, address_problem
from conch_desktop.ui.pages.settings.section import field, form
from conch_desktop.ui.pages.settings.service import ServiceSection
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import Choice

_SERVERS: dict[str, tuple[str, Protocol, str]] = {
    "ollama": ("Ollama", "openai", "http://localhost:11434/v1"),
    "llama.cpp": ("llama.cpp", "openai", "http://localhost:8080/v1"),
    "lm-studio": ("LM Studio", "openai", "http://localhost:1234/v1"),
    "anthropic": ("Anthropic", "anthropic", "https://api.anthropic.com/v1"),
    "other": (tr("Another OpenAI-compatible server"), "openai", ""),
}


class SecondLookSection(ServiceSection):
    """Sets up the language model."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("A language model"), "second_look", actions)
        self.server = Choice(tr("Server"), {name: label for name, (label, _, _) in _SERVERS.items()})
        self.model = field(tr("Model"), tr("As the server lists it"))
        self.leaves = PlainText()
        self.server.activated.connect(lambda: self.url.setText(_SERVERS[self.server.currentData()][2]))
        self.url.textChanged.connect(self._explain)
        self.model.textChanged.connect(self._explain)
        about = tr(
            "Optional. It takes a second look at what Conch would let pass, shortens long memories, and can learn "
            "from what you type. Conch checks all it says."
        )
        self.arrange_service(about, form(self.server, self.url, self.model, self.key), self.leaves)

    def _fill(self, saved: dict[str, str]) -> None:
        same_url = (name for name, (_, _, url) in _SERVERS.items() if url == saved.get("url", url))
        self.server.show_value(next(same_url, "anthropic" if saved.get("protocol") == "anthropic" else "other"))
        self.url.setText(saved.get("url") or _SERVERS[self.server.currentData()][2])
        self.model.setText(saved.get("model", ""))

    def _entered(self) -> dict[str, str]:
        endpoint = self._endpoint()
        endpoint.validate()
        return asdict(endpoint)

    def _state(self, saved: dict[str, str]) -> str:
        endpoint = Endpoint.of(saved)
        return tr(
            "On, with {model} at {host}.",
            model=endpoint.model,
            host="ollama.com" if endpoint.is_relayed else endpoint.host,
        )

    def _try(self, setting: dict[str, str], key: str) -> None:
        def report(is_planted: bool) -> None:
            noticed = tr("It works, and it noticed a planted example.")
            self.say(noticed if is_planted else tr("It answers, but it missed a planted example. Try a larger model."))

        self._actions.ask(self._servers.try_language_model(setting, key), Reply(report, self.say))

    def _endpoint(self) -> Endpoint:
        return Endpoint(_SERVERS[self.server.currentData()][1], self.url.text().strip(), self.model.text().strip())

    def _explain(self) -> None:
        if address_problem(self.url.text().strip()):
            self.leaves.show_text("")
        elif (endpoint := self._endpoint()).is_on_this_computer and not endpoint.is_relayed:
            local = tr("Conch sends it only to that program on this computer. If that relays to a cloud, it leaves.")
            self.leaves.show_text(local)
        else:
            sent = tr(
                "This leaves your computer: when a chat has read something, and a memory isn't in your words, {host} "
                "gets the memory, the passage it came from, and up to 1,000 characters of what you typed in that chat. "
                "It also gets any memory over 300 characters, and with quiet learning on, what you typed.",
                host="ollama.com" if endpoint.is_relayed else endpoint.host,
            )
            self.leaves.show_text(sent)
