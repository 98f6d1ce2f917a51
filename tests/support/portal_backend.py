"""Stands in for a desktop behind the real portal: it grants each shortcut, and at once presses it."""

import sys

from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection

NAME, INTERFACE = "org.freedesktop.impl.portal.desktop.test", "org.freedesktop.impl.portal.GlobalShortcuts"
DESCRIPTION = f"[portal]\nDBusName={NAME}\nInterfaces={INTERFACE};\nUseIn=test\n"


def serve(log):
    bus, ours = open_dbus_connection(), DBusAddress("/org/freedesktop/portal/desktop", interface=INTERFACE)
    bus.send_and_get_reply(message_bus.RequestName(NAME))
    while True:
        call = bus.receive()
        if call.header.message_type is not MessageType.method_call:
            continue
        method = call.header.fields[HeaderFields.member]
        if method == "GetAll":
            bus.send(new_method_return(call, "a{sv}", ({"version": ("u", 1)},)))
        else:
            bus.send(new_method_return(call, "ua{sv}", (0, {})))
        if method == "BindShortcuts":
            _, session, ((name, details),), *_ = call.body
            print(details["preferred_trigger"][1], file=log, flush=True)
            bus.send(new_signal(ours, "Activated", "osta{sv}", (session, name, 0, {})))


if __name__ == "__main__":
    with open(sys.argv[1], "w") as file:
        serve(file)
