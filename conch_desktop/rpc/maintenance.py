"""The internal methods behind `conch-desktop export`, `backup`, `import` and `doctor`."""

import os

from conch_desktop.core.progress import Progress
from conch_desktop.rpc.protocol import Params
from conch_desktop.service.service import Service
from conch_desktop.vault.backup.file import SUFFIX


async def export(service: Service, params: Params) -> object:
    return {"text": await service.export(params.choice("format", ("json", "markdown")))}


async def backup(service: Service, _: Params) -> object:
    """The command moves it to its place, so that no caller can have the app write outside Conch's folder."""
    path = service.home / f"outgoing-{os.urandom(4).hex()}{SUFFIX}"
    await service.backups.back_up_to(path)
    return {"path": str(path)}


async def doctor(service: Service, params: Params) -> object:
    report = await (service.checkup.repair if params.flag("repair", False) else service.checkup.run)(Progress())
    findings = [
        {"name": f.name, "ok": not f.advice, "finding": f.sentence, "advice": f.advice} for f in report.findings
    ]
    return {"findings": findings, "repairs": report.repairs}
