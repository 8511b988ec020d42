#!/bin/bash
# Builds the Windows program and its installer on Debian 12 and runs tests/packaging on them under Wine.
# Usage: packaging/windows/try-under-wine.sh [FOLDER [PYTEST OPTION...]], from Tango's virtual environment.
# FOLDER keeps Wine, Python and the downloads between runs.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
rig=$(realpath -m "${1:-$root/build/wine}")
windows_python="$rig/python"

for program in wine makensis x86_64-w64-mingw32-gcc xvfb-run xauth micromamba uv npx; do
    if ! command -v "$program" >/dev/null; then
        echo "$program is missing. docs/developing.md lists what this script needs." >&2
        exit 1
    fi
done

if [ ! -x /usr/lib/wine/wine ]; then
    echo "The installer is a 32-bit program. Install wine32:i386 as docs/developing.md describes." >&2
    exit 1
fi

# A screen of its own, so that no window opens on the user's.
if [ -z "${ON_VIRTUAL_SCREEN:-}" ]; then
    ON_VIRTUAL_SCREEN=1 exec xvfb-run --auto-servernum --server-args='-screen 0 1024x768x24' "$0" "$@"
fi

export WINEPREFIX="$rig/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine's own C runtime is not enough for NumPy, and its debugger would turn a crash into a hang.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe=d;mscoree=d;mshtml=d;winemenubuilder.exe=d'
# Ends what runs in this WINEPREFIX, and nothing else.
trap 'wineserver --kill || true' EXIT

install_python() {
    # On 3.12 PyInstaller makes a call that Wine 8 lacks.
    [ -e "$windows_python/python.exe" ] ||
        micromamba create --quiet --yes --prefix "$windows_python" --platform win-64 --channel conda-forge \
            python=3.11 'libsqlite>=3.51.3'
    uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
        --target "$windows_python/Lib/site-packages" --constraints "$root/constraints.txt" \
        --reinstall-package tango-desktop "${root}[build,test]"
}

prepare_wine() {
    local system="$WINEPREFIX/drive_c/windows/system32"
    [ ! -e "$system/bcryptprimitives.dll" ] || return 0
    wine winecfg -v win10
    wineserver --wait
    cp --remove-destination "$windows_python/ucrtbase.dll" "$system"
    # Windows has this library and pydantic loads it. Wine 8 does not.
    x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
}

# Through pipes, because Python under Wine cannot start on a redirected file.
run_python() {
    true | WINEPATH="Z:$windows_python/Library/bin" wine "$windows_python/python.exe" "$@" 2>&1 | cat
}

# Wine has neither npm, which fetches Shopify's schema, nor PostgreSQL. The server ends with this script.
lend_from_linux() {
    python -c '
import sys
from tests.platforms.shopify import VERSION, schema_of
from tests.postgresql import running
schema_of(VERSION)
with running() as server:
    print(server.new_address(), flush=True)
    sys.stdin.read()'
}

mkdir -p "$rig"
cd "$root"
install_python
prepare_wine
run_python packaging/build.py --into "Z:$rig" --no-installers
python packaging/build.py --into "$rig" --only-installers windows
coproc lend_from_linux
read -r database <&"${COPROC[0]}"
TESTS_USE_BUILD="Z:$rig/dist" TESTS_DATABASE_URL=$database TESTS_MUST_RUN=1 TESTS_MAY_INSTALL=1 \
    run_python -m pytest -p no:cacheprovider -v tests/packaging "${@:2}"
