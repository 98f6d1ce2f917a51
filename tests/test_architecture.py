import ast
import subprocess
import sys
from pathlib import Path

import conch_desktop
from conch_desktop.bridge.launcher import quick_hook_command

PACKAGE = Path(conch_desktop.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text() for path in PACKAGE.rglob("*.py")}


def files_with(text):
    return {name for name, source in SOURCES.items() if text in source}


def test_only_the_owners_api_mints_consent():
    assert {name for name in files_with("mint_consent") if not name.startswith("service/owner/")} == {"gate/consent.py"}
    assert files_with("_unspent") == {"gate/consent.py"}


def test_only_the_gate_changes_the_catalog():
    assert files_with("catalog.put(") == {"gate/gate.py"}


def test_every_public_class_says_what_it_is():
    classes = [(name, node) for name, source in SOURCES.items() for node in ast.parse(source).body]
    public = [(name, node) for name, node in classes if isinstance(node, ast.ClassDef) and node.name[0] != "_"]
    assert [f"{name}: {node.name}" for name, node in public if not ast.get_docstring(node)] == []


def test_a_hook_imports_nothing_heavy():
    script = "import sys, conch_desktop.cli, conch_desktop.bridge.hook, conch_desktop.bridge.mcp; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "conch_desktop.bridge.hook" in loaded
    assert not {"click", "platformdirs", "subprocess", "regex", "PySide6"}.intersection(loaded)


def test_run_by_itself_the_hook_imports_no_more_than_python_has_built_in(tmp_path):
    command = [sys.executable, "-X", "importtime", *quick_hook_command()[1:], "codex", "--home", tmp_path]
    lines = subprocess.run(command, input="{}", capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert ("_socket" in loaded, {"json", "re", "socket", "site"} & loaded) == (True, set())


def test_the_service_thread_never_loads_qt():
    script = "import sys, conch_desktop.service.host, conch_desktop.service.tools; print(*sys.modules)"
    assert (
        "PySide6"
        not in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    )


def test_every_label_is_plain_text():
    assert files_with("QLabel") == {"ui/widgets/plain_text.py"}
    assert not files_with("QMessageBox") | files_with("setHtml") | files_with("QTextEdit")


def test_the_bridge_imports_only_the_standard_library():
    for name in (name for name in SOURCES if name.startswith("bridge/")):
        for node in ast.walk(ast.parse(SOURCES[name])):
            modules = [node.module] if isinstance(node, ast.ImportFrom) else []
            modules += [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for module in modules:
                assert module.split(".")[0] in {*sys.stdlib_module_names, "conch_desktop"}, (name, module)


def test_onnxruntime_is_loaded_only_where_its_telemetry_is_switched_off():
    assert files_with("import onnxruntime") == {"encoder/runtime.py"}
