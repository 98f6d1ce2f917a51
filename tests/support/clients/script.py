"""What a test asks for and gets back, the same for every client."""

import shlex
from dataclasses import dataclass

# Every chat has a network of its own, so the ports can be fixed.
MODEL_PORT = 8700
SITE_PORT = 8080
SITE_HOST = "news.example"


@dataclass
class Turn:
    prompt: str
    steps: list | tuple = ()
    answer: str = ""  # what the model says at the end


@dataclass
class Shell:
    command: str


class Fetch(Shell):
    def __init__(self, path):
        super().__init__(shlex.join(["curl", "-s", f"http://{SITE_HOST}:{SITE_PORT}/{path.lstrip('/')}"]))


@dataclass
class ReadFile:
    """A relative path starts at the project."""

    path: str


@dataclass
class WriteFile:
    """A new file, by the client's own tool for that."""

    path: str
    content: str


@dataclass
class EditLine:
    """Both end with a line break. Most clients want the file to have been read first."""

    path: str
    old: str
    new: str


@dataclass(init=False)
class Call:
    """A tool of the MCP server named conch."""

    tool: str
    arguments: dict

    def __init__(self, tool, /, **arguments):
        self.tool = tool
        self.arguments = arguments


@dataclass
class OwnTool:
    """A tool that only one client has."""

    name: str
    arguments: dict


@dataclass
class Subagent:
    task: str
    steps: list | tuple = ()


@dataclass
class Transcript:
    # Bodies of the main conversation's model requests.
    requests: list
    # What the model got back for each step, in order. A subagent's steps come just before its own result.
    results: list
    output: str


@dataclass
class Job:
    """One chat, as it is handed into the namespace."""

    client: str
    project: str
    turns: list
    interactive: bool
    pages: dict
    stdin: str
    flags: list
    timeout: float
