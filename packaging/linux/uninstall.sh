#!/bin/sh
# Removes the Tango that install.sh installed, and its entries in MCP clients. Shops are kept.
set -eu

program="$HOME/.local/lib/tango"
command="$HOME/.local/bin/tango"

if [ ! -x "$program/tango" ]; then
    echo "Tango is not installed in $program." >&2
    exit 1
fi

"$program/tango" tray --quit --no-start-at-login >/dev/null
"$program/tango" disconnect --all || echo "Remove the 'tango' entry from the files named above by hand." >&2

if [ "$(readlink "$command")" = "$program/tango" ]; then
    rm "$command"
fi
rm -f "${XDG_DATA_HOME:-$HOME/.local/share}/applications/tango.desktop"
rm -rf "$program"
echo "Tango is removed. Your shops are kept."
