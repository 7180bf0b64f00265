#!/bin/sh
# Puts RoC in this user's application menu, and makes it open .rocp and .roc files. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/512x512/apps"
cp "$here/roc.png" "$data/icons/hicolor/512x512/apps/"
cp "$here/roc-mime.xml" "$data/mime/packages/"
# A desktop entry escapes twice: once as a string, and once as a quoted argument.
program=$(printf '%s/roc-gui' "$here" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/roc.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} > "$data/applications/roc.desktop"
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "RoC is in the application menu."
