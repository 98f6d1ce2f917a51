# Sourced by the other scripts: installs what is missing, and makes the checkout's own environment.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

use_environment() {
    VENV=$1
    BIN=$VENV/bin
    case $OSTYPE in msys* | cygwin*) BIN=$VENV/Scripts ;; esac # Git Bash on Windows
}
use_environment "$ROOT/.venv"

QT_LIBRARIES=(libglib2.0-0 libgl1 libegl1 libfontconfig1 libdbus-1-3 libxkbcommon0 libgssapi-krb5-2 fonts-dejavu-core)
X11_LIBRARIES=(libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0)
TEST_DESKTOP=(xvfb openbox trayer dunst gnome-keyring dbus libglib2.0-bin xdotool imagemagick git curl iproute2 strace
    sway mako-notifier grim at-spi2-core xdg-desktop-portal fonts-noto-cjk)

# Installs Debian packages as root; otherwise prints the command and fails. Does nothing on other systems.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local installed missing=() package
    # Newer releases renamed some libraries, and list the old name under Provides.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed ' | tr ',' ' ')
    for package in "$@"; do
        [[ $installed == *" $package "* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" -ne 0 ]; then
        echo "Some system packages are missing. Install them with:" >&2
        echo "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

find_python() {
    local python
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return 0
        fi
    done
    echo "Conch needs Python 3.11 or newer, and none was found. Set PYTHON to its path." >&2
    return 1
}

# Brings the environment up to date with the lock file $1. Quick when nothing changed.
need_environment() {
    local lock=$ROOT/$1 stamp=$VENV/$1.installed python wanted
    wanted="$ROOT $(cat "$lock" "$ROOT/pyproject.toml" | cksum)"
    if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && "$BIN/python" -c '' 2>/dev/null; then
        return 0
    fi
    echo "Setting up $VENV, which takes about a minute" >&2
    if ! "$BIN/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        "$python" -m venv --clear "$VENV"
    fi
    "$BIN/python" -m pip install --quiet --disable-pip-version-check -r "$lock" -e "$ROOT" >&2
    echo "$wanted" >"$stamp"
}

# Fetches the usual model, and an ONNX one such as a person might choose for search. Quick when they are there.
need_models() {
    TEST_HOME=$VENV/conch-test-home
    CONCH_HOME=$TEST_HOME HOME=$TEST_HOME "$BIN/conch-desktop" model get >/dev/null || return
    [ -f "$TEST_HOME/other-model/onnx/model_quantized.onnx" ] ||
        HOME=$TEST_HOME "$BIN/hf" download --quiet Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model_quantized.onnx \
            --revision 751bff37182d3f1213fa05d7196b954e230abad9 --local-dir "$TEST_HOME/other-model" >/dev/null
}
