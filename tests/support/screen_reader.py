"""Reads and presses a program's controls through AT-SPI, as a screen reader does."""

from typing import NamedTuple

from jeepney import DBusAddress, MessageType, Properties, new_method_call

from tests.support.process import PATIENCE, wait_for

_DESKTOP = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_SHOWING = 1 << 25


class Node(NamedTuple):
    role: str
    name: str
    description: str
    address: tuple[str, str]


class ScreenReader:
    def __init__(self, bus):
        self._bus = bus

    def showing(self):
        """Every control that is on the screen, in reading order."""
        programs = self._call(_DESKTOP, "Accessible", "GetChildren")
        return [node for program in programs for node in self._below(program)]

    def find(self, name):
        return wait_for(lambda: next((node for node in self.showing() if node.name.startswith(name)), None), name)

    def press(self, name):
        self.act_on(self.find(name))

    def act_on(self, node):
        self._call(node.address, "Action", "DoAction", "i", (0,))

    def _below(self, address):
        for child in self._call(address, "Accessible", "GetChildren"):
            if (self._call(child, "Accessible", "GetState") or [0])[0] & _SHOWING:
                texts = (self._text(child, name) for name in ("Name", "Description"))
                yield Node(self._call(child, "Accessible", "GetRoleName"), *texts, child)
                yield from self._below(child)

    def _text(self, address, name):
        value = self._send(Properties(_at(address, "Accessible")).get(name))
        return value[1] if value else ""

    def _call(self, address, interface, method, *arguments):
        return self._send(new_method_call(_at(address, interface), method, *arguments))

    def _send(self, message):
        """Empty for a control that has gone meanwhile."""
        reply = self._bus.send_and_get_reply(message, timeout=PATIENCE)
        return () if reply.header.message_type is MessageType.error else reply.body[0]


def _at(address, interface):
    return DBusAddress(address[1], address[0], f"org.a11y.atspi.{interface}")
