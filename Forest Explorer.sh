#!/bin/sh
# Double-click this on Linux, or choose "Run as a Program". It starts the app in a terminal window,
# which shows the first installation, and stops the app when it is closed.
set -- sh "$(dirname "$(readlink -f "$0")")/Forest Explorer.command" "$@"

if [ ! -t 1 ]; then
    for terminal in xdg-terminal-exec "gnome-terminal --" "ptyxis --" "konsole -e" \
        "xfce4-terminal -x" "x-terminal-emulator -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal "$@"
    done
fi
exec "$@"
