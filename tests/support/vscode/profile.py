"""VS Code's settings, and the names of its tools."""

import json
from dataclasses import dataclass

from tests.support.clients.namespace import CHECKOUT
from tests.support.clients.profiles import URL, Profile

INSTALLED = CHECKOUT / "build/vscode"
NODE = INSTALLED / "node/bin/node"
CODE_SERVER = INSTALLED / "code-server/out/node/entry.js"
PLAYWRIGHT = INSTALLED / "playwright/node_modules/playwright-core"
USER_DATA = ".config/Code"  # in the home, where the desktop build has it
GO = "go"  # a file in the home, which a background command waits for


@dataclass
class OwnMemory:
    """A new file, by VS Code's own memory tool. The path starts with /memories/."""

    path: str
    content: str


@dataclass
class InBackground:
    """A command that is left running, and waits until the chat is at a turn with no prompt."""

    command: str


class VsCode(Profile):
    shell = "run_in_terminal"

    def prepare(self, home):
        user = home / USER_DATA / "User"
        user.mkdir(parents=True)
        settings = {"chat.disableAIFeatures": False, "workbench.startupEditor": "none"}
        model = {"id": "scripted", "name": "Scripted", "url": f"{URL}/v1/chat/completions", "toolCalling": True}
        model |= {"vision": False, "maxInputTokens": 400_000, "maxOutputTokens": 8000}
        provider = {"name": "Scripted", "vendor": "customendpoint", "apiType": "chat-completions", "models": [model]}
        (user / "settings.json").write_text(json.dumps(settings))
        (user / "chatLanguageModels.json").write_text(json.dumps([provider]))

    def tool_for(self, step):
        if isinstance(step, OwnMemory):
            return "memory", {"command": "create", "path": step.path, "file_text": step.content}
        if isinstance(step, InBackground):
            return self.shell, self.run(f"until [ -e ~/{GO} ]; do sleep 1; done; {step.command}") | {"mode": "async"}
        return super().tool_for(step)

    def run(self, command):
        return {"command": command, "explanation": "Run a command", "goal": "Run a command", "mode": "sync"}

    def read(self, path):
        return "read_file", {"filePath": path, "startLine": 1, "endLine": 100}

    def write(self, path, content):
        return "create_file", {"filePath": path, "content": content}

    def call(self, tool, arguments):
        return f"mcp_conch_{tool}", arguments

    def delegate(self, task):
        return "runSubagent", {"prompt": task, "description": "A task"}
