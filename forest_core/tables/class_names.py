"""What the screen calls a target's classes. Predictions keep the file's own values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

_NO_AND_YES = (("0", "1"), ("FALSE", "TRUE"))
_DENIALS = ("no", "not", "non", "never")
_LONGEST_PHRASE = 28
_WORD_STARTS = r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_MARKS_OF_A_FLAG = {"flag", "flg", "ind", "indicator", "yn", "bool", "binary", "dummy"}
# These say it all without their subject: "Not approved" reads better than "Not loan approved".
_EVENTS = {"won", "approved", "survived", "churned", "converted", "cancelled", "passed", "accepted"}
# Nothing is "not" one of these: the name does not say what 1 means.
_NAMES_NO_EVENT = {
    *("target", "class", "classes", "label", "labels", "outcome", "output", "result", "response"),
    *("status", "type", "group", "category", "diagnosis", "sex", "gender", "species", "code"),
    *("column", "value", "answer", "condition", "decision", "quality", "level", "state", "y"),
}


def class_names(target: str, written: Sequence[str], chosen: Mapping[str, str]) -> tuple[str, ...]:
    """A name for each class: the user's, or else words for 0 and 1, or else the file's own."""
    usual = dict(zip(written, written, strict=True))
    for pair in _NO_AND_YES:
        # A third class can only be the blank one.
        if set(pair) == {value for value in written if not value.startswith("(")}:
            usual |= zip(pair, _no_and_yes(target, pair), strict=True)
    names = tuple(chosen.get(value, usual[value]) for value in written)
    return names if len(set(names)) == len(names) else tuple(written)


def _no_and_yes(target: str, pair: tuple[str, str]) -> tuple[str, str]:
    parts = re.split(r"[\s_.]+", re.sub(_WORD_STARTS, " ", target).strip(" ?_."))
    words = [word.lower() if word.istitle() and len(word) > 1 else word for word in parts]
    if len(words) > 1 and words[-1].lower() in _MARKS_OF_A_FLAG:
        words.pop()
    verb = words.pop(0).lower() if len(words) > 1 and words[0].lower() in ("is", "has") else ""
    if len(words) == 2 and words[1] in _EVENTS and words[0].lower() not in _DENIALS and not verb:
        words.pop(0)
    phrase = " ".join(words)
    if len(phrase) > _LONGEST_PHRASE or len(words) > 4 or not phrase:
        return "No", "Yes"
    shown = phrase[0].upper() + phrase[1:]
    last_word = phrase.lower().rstrip("0123456789 ").rpartition(" ")[2]
    if not verb and (last_word in _NAMES_NO_EVENT or not re.search(r"[^\W\d]{2}", phrase)):
        return ("No", "Yes") if pair[1] == "TRUE" else (f"{shown} = 0", f"{shown} = 1")
    if verb == "has":
        return f"No {phrase}", f"Has {phrase}"
    if words[0].lower() in _DENIALS:
        return "No", "Yes"
    return f"Not {phrase}", shown
