"""The parameters of assistants' calls, and how they are read from what a caller sent."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from conch_desktop.core.errors import BadParameter, PastLimit
from conch_desktop.memory.recalling import DEFAULT_RECALL
from conch_desktop.model.memory import Kind

MOST_RECALL = 50
CHAT_CHARACTERS = 1024
PATH_CHARACTERS = 4096

ChatName = Annotated[str, Meta(max_length=CHAT_CHARACTERS)]
PathName = Annotated[str, Meta(max_length=PATH_CHARACTERS)]


class Nothing(Struct, kw_only=True):
    """For a call that has no parameters."""


class FromCaller(Struct, kw_only=True):
    """What any caller may say of itself. All of it is a claim."""

    client: str = ""
    chat: ChatName = ""
    project: PathName = ""
    attended: bool = True


class Said(FromCaller, kw_only=True):
    """What the person typed."""

    chat: ChatName
    text: str


class Read(Struct, kw_only=True):
    """What a chat read."""

    chat: ChatName
    text: str
    source: str = ""
    kind: Literal["web", "mail", "app", "file", "workspace"] = "web"


class Remember(FromCaller, kw_only=True):
    """Words to save. With `close`, the answer has the memories that they may correct."""

    text: str
    kind: Kind = "fact"
    replaces: str = ""
    close: bool = False


class Recall(FromCaller, kw_only=True):
    """A search or, with no query, a list."""

    query: str = ""
    since: Annotated[str, Meta(max_length=100)] = ""
    until: Annotated[str, Meta(max_length=100)] = ""
    cursor: Annotated[str, Meta(max_length=100)] = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_RECALL)] = DEFAULT_RECALL


class Context(FromCaller, kw_only=True):
    """A request for the prompt block."""

    query: str = ""


class Forget(FromCaller, kw_only=True):
    """A request to forget one memory."""

    id: str


class Review(Struct, kw_only=True):
    """The card to open, or with no id the first."""

    id: str = ""


class Show(Struct, kw_only=True):
    """A request for the window."""

    activation_token: Annotated[str, Meta(max_length=1000)] = ""


class Import(Struct, kw_only=True):
    """What to show the plan of an import for."""

    path: PathName


class Export(Struct, kw_only=True):
    """The form of an export."""

    format: Literal["json", "markdown"]


class Doctor(Struct, kw_only=True):
    """Whether the checkup also repairs."""

    repair: bool = False


class HookCall(Struct, kw_only=True):
    """What `conch-desktop hook` sends. All but `client` is the client's own, and is taken as it comes."""

    client: str
    payload: Any = None
    variables: Any = None
    callers: Any = None
    shortened: Any = None
    pid: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    run: Annotated[str, Meta(max_length=100)] = ""


class HookPrinted(Struct, kw_only=True):
    """A hook's word that it has printed its reply."""

    run: str


class McpCall(Struct, kw_only=True):
    """What `conch-desktop mcp` sends."""

    tool: Literal["remember", "recall", "forget"]
    connection: Annotated[str, Meta(max_length=100)]
    client: str = ""
    arguments: Any = None
    meta: Any = None
    folders: Any = None
    named_in_settings: str = ""


Parameters = TypeVar("Parameters", bound=Struct)
_DESCRIPTIONS = {str: "text", bool: "true or false", int: "a whole number, at least 1"}


def read_parameters(untrusted: Mapping[str, object], wanted: type[Parameters]) -> Parameters:
    """Null counts as absent. Raises BadParameter or PastLimit, which name the parameter and never its value."""
    given = {}
    for field in _fields(wanted):
        if (value := untrusted.get(field.name)) is not None:
            given[field.name] = value if field.type is Any else _checked(field.name, value, field.type)
        elif field.required:
            raise BadParameter(f'"{field.name}" is missing.')
    return wanted(**given)


@cache
def _fields(wanted: type[Struct]) -> tuple[msgspec.structs.FieldInfo, ...]:
    return msgspec.structs.fields(wanted)


def _checked(name: str, value: object, wanted: Any) -> object:
    plain, limits = get_args(wanted) if get_origin(wanted) is Annotated else (wanted, Meta())
    if isinstance(value, str) and not value.isascii() and value.encode(errors="ignore").decode() != value:
        raise BadParameter(f'"{name}" has a lone surrogate, which isn\'t text.')
    if isinstance(value, str) and len(value) > (limits.max_length or len(value)):
        raise PastLimit(f'"{name}" can have at most {limits.max_length:,} characters.')
    if type(value) is int and value > (limits.le or value):
        raise PastLimit(f'"{name}" can be at most {limits.le}.')
    try:
        return msgspec.convert(value, wanted)
    except msgspec.ValidationError:
        choices = get_args(plain) if get_origin(plain) is Literal else get_args(next(iter(get_args(plain)), None))
        described = _DESCRIPTIONS.get(plain) or f"one of {', '.join(choices)}"
        raise BadParameter(f'"{name}" must be {described}.') from None
