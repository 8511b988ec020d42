#!/bin/sh
# Removes Tango and its entries in MCP clients. Shops are kept.
set -eu

for app in /Applications/Tango.app "$HOME/Applications/Tango.app"; do
    tango="$app/Contents/MacOS/tango"
    [ -x "$tango" ] || continue
    "$tango" tray --quit --no-start-at-login >/dev/null
    "$tango" disconnect --all || echo "Remove the 'tango' entry from the files named above by hand." >&2
    rm -rf "$app"
    echo "Tango is removed. Your shops are kept."
    exit 0
done
echo "Tango is not in Applications." >&2
exit 1
