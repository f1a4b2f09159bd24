#!/bin/sh
# Double-click this on a Mac. It is `python run.py`, with a Python that is new enough.
here=$(dirname "$0")
status=
# A double click may come without the folders that installers add to the path.
PATH="$PATH:/opt/homebrew/bin:/usr/local/bin"

for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>/dev/null; then
        "$python" "$here/run.py" "$@"
        status=$?
        break
    fi
done
[ -n "$status" ] || echo "Forest Explorer needs Python 3.11 or later. Install it from python.org."

# The window would close on the message. 130 is Ctrl+C.
if [ "$status" != 0 ] && [ "$status" != 130 ] && [ -t 0 ]; then
    echo "Press Enter to close this window."
    read -r _
fi
exit "${status:-1}"
