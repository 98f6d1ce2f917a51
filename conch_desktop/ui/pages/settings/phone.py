"""Notices on a phone, through ntfy."""

import secrets
from urllib.parse import urlsplit

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.core.patterns import Pattern
from conch_desktop.service.owner.servers import address_problem
from conch_desktop.ui.pages.settings.section import field, form
from conch_desktop.ui.pages.settings.service import ServiceSection
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText

_USUAL_SERVER = "https://ntfy.sh"
_TOPIC = Pattern(r"[A-Za-z0-9_\-]{1,64}")


class PhoneSection(ServiceSection):
    """Sets up notices on a phone."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("On your phone"), "push", actions)
        self.topic = field(tr("Topic"))
        advice = tr(
            "Subscribe to this topic in the ntfy app. The server, and anyone who guesses the topic, learns how many "
            "memories wait, and nothing else."
        )
        about = tr("Conch can tell your phone that something waits, through an ntfy server. You answer here.")
        self.arrange_service(about, form(self.url, self.topic, self.key), PlainText(advice))

    def _fill(self, saved: dict[str, str]) -> None:
        self.url.setText(saved.get("url", _USUAL_SERVER))
        self.topic.setText(saved.get("topic") or f"conch-{secrets.token_hex(8)}")

    def _entered(self) -> dict[str, str]:
        url, topic = self.url.text().strip(), self.topic.text().strip()
        if problem := address_problem(url):
            raise ConchError(problem)
        if (parts := urlsplit(url)).path.strip("/"):  # a topic's own address. ntfy is never served under a path
            url, topic = f"{parts.scheme}://{parts.netloc}", parts.path.strip("/")
            self.url.setText(url)
            self.topic.setText(topic)
        if not _TOPIC.fullmatch(topic):
            raise ConchError(tr("A topic has up to 64 letters, digits, hyphens and underscores."))
        return {"url": url, "topic": topic}

    def _state(self, saved: dict[str, str]) -> str:
        return tr("On, to {topic} at {host}.", topic=saved["topic"], host=urlsplit(saved["url"]).hostname)

    def _try(self, setting: dict[str, str], key: str) -> None:
        sent = Reply(lambda _: self.say(tr("Sent. Look at your phone.")), self.say)
        self._actions.ask(self._servers.try_phone(setting, key, tr("Conch"), tr("This is a test.")), sent)
