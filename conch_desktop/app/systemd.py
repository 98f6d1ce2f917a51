"""A systemd user unit that runs `conch-desktop serve`."""

from conch_desktop.bridge.launcher import PASSPHRASE_VARIABLE, own_command


def unit(home: str, passphrase_file: str) -> str:
    variables = {"CONCH_HOME": home} | ({PASSPHRASE_VARIABLE: passphrase_file} if passphrase_file else {})
    command = " ".join(_quoted(word).replace("$", "$$") for word in own_command())
    lines = [
        "[Unit]",
        "Description=Conch, one memory for your AI assistants",
        "",
        "[Service]",
        f"ExecStart={command} serve",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()),
        "Restart=on-failure",
        "RestartSec=30",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines)


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%")
    return f'"{escaped}"'
