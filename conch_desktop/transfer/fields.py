"""Takes the fields of a JSON record, whatever their case, and names one that has the wrong type."""

from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.transfer.offers import Unfit

Record = dict[str, Any]


def as_record(value: Any) -> Record:
    return {name.lower(): part for name, part in value.items()} if isinstance(value, dict) else {}


def list_in(record: Record, name: str) -> list[Any]:
    if not isinstance(value := record.get(name) or [], list):
        raise Unfit(tr("“{name}” isn't a list.", name=name))
    return value


def text_in(record: Record, name: str, default: str | None = None) -> str:
    value = default if record.get(name) is None else record[name]
    if not isinstance(value, str):
        raise Unfit(tr("“{name}” isn't text.", name=name))
    return value.replace("\r\n", "\n")
