#!/bin/sh
# Installs or upgrades Tango for this user. The path never changes, so clients stay connected.
set -eu

download=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
program="$HOME/.local/lib/tango"
command="$HOME/.local/bin/tango"
launchers="${XDG_DATA_HOME:-$HOME/.local/share}/applications"

if ! "$download/tango/tango" --version; then
    echo "This download does not run on this system, so nothing was changed." >&2
    exit 1
fi

# Copy first: a full disk must not cost the user a working Tango.
mkdir -p "$HOME/.local/lib" "$HOME/.local/bin" "$launchers"
rm -rf "$program.new"
cp -a "$download/tango" "$program.new"
"$program.new/tango" tray --quit >/dev/null
if [ -d "$program" ]; then
    rm -rf "$program"
    echo "Upgraded. Restart Claude and any other client that uses Tango."
fi
mv "$program.new" "$program"

if [ -e "$command" ] && [ "$(readlink "$command")" != "$program/tango" ]; then
    echo "$command is another program and was left alone. This one is $program/tango."
else
    ln -sf "$program/tango" "$command"
fi

# A desktop entry escapes twice: once for the command line and once for the file.
# shellcheck disable=SC2016
quoted=$(printf '%s' "$program/tango-tray" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v -e '^Exec=' -e '^Icon=' "$download/tango.desktop"
    printf 'Exec="%s"\nIcon=%s\n' "$quoted" "$program/tango.png"
} >"$launchers/tango.desktop"

echo "Tango is installed. To remove it, run $program/uninstall.sh"
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    (cd "$HOME" && setsid "$program/tango-tray" </dev/null >/dev/null 2>&1 &)
    echo "Click its icon in the tray to import your shop and connect to Claude."
else
    echo "Next: $program/tango connect"
fi
