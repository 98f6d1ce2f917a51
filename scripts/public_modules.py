"""A contract for import-linter: from outside a package, only the modules that its `__init__` names are imported."""

from importlib import import_module

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output

ROOT = "conch_desktop"


class PublicModules(Contract):
    """A package with no `PUBLIC_MODULES` has none."""

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        faults = []
        for package in sorted(graph.find_children(ROOT) - {f"{ROOT}.__main__"}):
            inside = graph.find_descendants(package)
            public = {f"{package}.{name}" for name in getattr(import_module(package), "PUBLIC_MODULES", ())}
            faults += [f"{module} is named as public, and doesn't exist" for module in sorted(public - inside)]
            for module in sorted(inside - public):
                outsiders = graph.find_modules_that_directly_import(module) - inside - {package}
                faults += [f"{outsider} imports {module}, which isn't public" for outsider in sorted(outsiders)]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"]:
            output.print_error(fault)
