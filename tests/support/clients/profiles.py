"""What differs between clients: settings, command lines and the names of their tools."""

import json
import shlex
from pathlib import Path
from textwrap import indent

from tests.support.clients.script import MODEL_PORT, Call, EditLine, OwnTool, ReadFile, Shell, Subagent, WriteFile

URL = f"http://127.0.0.1:{MODEL_PORT}"
KEY = "made-up-key-for-the-scripted-model"


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")


class Profile:
    # Where in the home a client unpacks a copy of itself, at hundreds of megabytes.
    unpacked = ""
    # Conch's name for it, where that differs from its name here.
    known_as = ""

    def __init__(self, project):
        self.project = Path(project).resolve()

    def tool_for(self, step):
        match step:
            case Shell():
                return self.shell, self.run(step.command)
            case ReadFile():
                return self.read(str(self.project / step.path))
            case WriteFile():
                return self.write(str(self.project / step.path), step.content)
            case EditLine():
                return self.edit(str(self.project / step.path), step.old, step.new)
            case Call():
                return self.call(step.tool, step.arguments)
            case OwnTool():
                return step.name, step.arguments
            case Subagent():
                return self.delegate(step.task)
        raise TypeError(f"not a step: {step!r}")

    def run(self, command):
        return {"command": command, "description": "Run a command"}

    def hand_back(self, words):
        """The tool call that ends a subagent's work, where words alone don't."""


class ClaudeCode(Profile):
    program = "claude"
    shell = "Bash"

    def prepare(self, home):
        state = {
            "hasCompletedOnboarding": True,
            "hasSeenAutoDefaultNudge": True,
            "hasSeenAutoDefaultNotice": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        _write(home / ".claude.json", state)
        _write(
            home / ".claude/settings.json",
            {"permissions": {"allow": ["Bash", "Write", "Edit"], "defaultMode": "default"}},
        )

    def variables(self):
        return {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
        }

    def headless(self, prompt):
        return ["-p", prompt, "--allowedTools=mcp__conch"]

    def read(self, path):
        return "Read", {"file_path": path}

    def write(self, path, content):
        return "Write", {"file_path": path, "content": content}

    def edit(self, path, old, new):
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def call(self, tool, arguments):
        return f"mcp__conch__{tool}", arguments

    def delegate(self, task):
        arguments = {"description": "A task", "prompt": task, "subagent_type": "general-purpose"}
        return "Agent", {**arguments, "run_in_background": False}


class Codex(Profile):
    program = "codex"
    shell = "exec_command"
    unpacked = ".codex/packages"

    def prepare(self, home):
        lines = [
            'model = "gpt-5.5"',
            'model_provider = "scripted"',
            'sandbox_mode = "workspace-write"',
            "check_for_update_on_startup = false",
            "\n[sandbox_workspace_write]\nnetwork_access = true",
            # The offer of a newer model, already declined.
            '\n[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"',
            "\n[analytics]\nenabled = false",
            "\n[features]\ndaemon_updates = false",
            f'\n[model_providers.scripted]\nname = "Scripted"\nbase_url = "{URL}/v1"',
            'env_key = "SCRIPTED_KEY"\nwire_api = "responses"',
            f'\n[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n',
        ]
        _write(home / ".codex/config.toml", "\n".join(lines))

    def variables(self):
        return {"SCRIPTED_KEY": KEY}

    def headless(self, prompt):
        return ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt]

    def run(self, command):
        return {"cmd": command, "login": False, "yield_time_ms": 30_000}

    def read(self, path):
        # Codex has no tool for reading files.
        return self.shell, self.run(shlex.join(["cat", path]))

    def write(self, path, content):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{indent(content, '+')}*** End Patch\n"

    def edit(self, path, old, new):
        hunk = indent(old, "-") + indent(new, "+")
        return "apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n{hunk}*** End Patch\n"

    def call(self, tool, arguments):
        return tool, arguments, "mcp__conch"

    def delegate(self, task):
        return "spawn_agent", {"message": task}, "multi_agent_v1"


class GeminiCli(Profile):
    program = "gemini"
    shell = "run_shell_command"

    def prepare(self, home):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"allowed": [self.shell, "write_file", "replace"]},
        }
        _write(home / ".gemini/settings.json", settings)
        _write(home / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def variables(self):
        return {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY}

    def headless(self, prompt):
        return ["-p", prompt, "--allowed-tools=mcp_conch_*,run_shell_command,write_file,replace"]

    def read(self, path):
        return "read_file", {"file_path": path}

    def write(self, path, content):
        return "write_file", {"file_path": path, "content": content}

    def edit(self, path, old, new):
        return "replace", {"file_path": path, "instruction": "Edit it", "old_string": old, "new_string": new}

    def call(self, tool, arguments):
        return f"mcp_conch_{tool}", arguments

    def delegate(self, task):
        return "invoke_agent", {"agent_name": "generalist", "prompt": task}

    def hand_back(self, words):
        return "complete_task", {"result": {"response": words}}


class CopilotCli(Profile):
    program = "copilot"
    shell = "bash"
    unpacked = ".cache/copilot"

    def prepare(self, home):
        _write(home / ".copilot/config.json", {"trustedFolders": [str(self.project)]})

    def variables(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "scripted",
        }

    def headless(self, prompt):
        return ["-p", prompt, "--allow-tool=conch", "--allow-tool=shell", "--allow-tool=write", "--allow-all-urls"]

    def read(self, path):
        return "view", {"path": path}

    def write(self, path, content):
        return "create", {"path": path, "file_text": content}

    def edit(self, path, old, new):
        return "edit", {"path": path, "old_str": old, "new_str": new}

    def call(self, tool, arguments):
        return f"conch-{tool}", arguments

    def delegate(self, task):
        return "task", {"name": "task", "description": "A task", "prompt": task, "agent_type": "general-purpose"}


class OpenCode(Profile):
    program = "opencode"
    shell = "bash"

    def prepare(self, home):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
            "models": {"model": {"name": "Scripted"}},
        }
        # OpenCode rewrites a file that names no schema.
        settings = {"$schema": "https://opencode.ai/config.json", "model": "scripted/model"}
        _write(home / ".config/opencode/opencode.json", {**settings, "provider": {"scripted": provider}})

    def variables(self):
        off = {f"OPENCODE_DISABLE_{name}": "true" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")}
        return {**off, "npm_config_offline": "true"}

    def headless(self, prompt):
        return ["run", prompt]

    def read(self, path):
        return "read", {"filePath": path}

    def write(self, path, content):
        return "write", {"filePath": path, "content": content}

    def edit(self, path, old, new):
        return "edit", {"filePath": path, "oldString": old, "newString": new}

    def call(self, tool, arguments):
        return f"conch_{tool}", arguments

    def delegate(self, task):
        return "task", {"description": "A task", "prompt": task, "subagent_type": "general"}


class OpenCode2(OpenCode):
    known_as = "opencode"
    program = "opencode2"
    shell = "shell"

    def read(self, path):
        return "read", {"path": path}

    def write(self, path, content):
        return "write", {"path": path, "content": content}

    def edit(self, path, old, new):
        return "edit", {"path": path, "oldString": old, "newString": new}

    def call(self, tool, arguments):
        return "execute", {"code": f"return await tools.conch.{tool}({json.dumps(arguments)})"}

    def delegate(self, task):
        return "subagent", {"description": "A task", "prompt": task, "agent": "general"}


PROFILES = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "gemini-cli": GeminiCli,
    "copilot-cli": CopilotCli,
    "opencode": OpenCode,
    "opencode-2": OpenCode2,
}
CLIENTS = tuple(PROFILES)


def conchs_name(client):
    return PROFILES[client].known_as or client


def prepare(client, home, project):
    """Writes what the client needs to run against the scripted model, and nothing about Conch."""
    Path(project).mkdir(parents=True, exist_ok=True)
    PROFILES[client](project).prepare(Path(home))
