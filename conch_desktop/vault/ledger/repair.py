"""Which damaged rows a backup may replace. A backup is old, and must not bring back what was forgotten since."""

from dataclasses import asdict, dataclass, field
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.guard.verdict import Reason

Copy = tuple[str, dict[str, Any]]  # a sealed row's digest; and its fields, or those of its last log entry

_LIVE = ("usable", "waiting")
_OLDER = Reason("mended", tr("Its record was damaged. This is how it was in a backup, and it may have changed since."))


@dataclass(slots=True)
class Mending:
    exact: dict[str, dict[str, Any]] = field(default_factory=dict)
    older: dict[str, dict[str, Any]] = field(default_factory=dict)
    lost: int = 0


def mend(logged: dict[str, Copy], spares: dict[str, Copy]) -> Mending:
    """Both are by "table/id". `logged` lacks a row whose entries are gone too."""
    mending = Mending()
    for row, (digest, fields) in spares.items():
        last_digest, entry = logged.get(row, ("unknown", {"state": "usable"}))
        if digest == last_digest:
            mending.exact[row] = fields
        elif last_digest and fields.get("state") in _LIVE and entry.get("state", "usable") in _LIVE:
            reasons = [asdict(_OLDER), *fields.get("reasons", [])]
            mending.older[row] = fields | {"state": "waiting", "reasons": reasons}
    back = mending.exact.keys() | mending.older.keys()
    mending.lost = sum(bool(digest) for row, (digest, _) in logged.items() if row not in back)
    return mending
