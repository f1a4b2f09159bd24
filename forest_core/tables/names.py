"""Long names made short, keeping the part in which they differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix

LENGTH = 32
_LONGEST_WORD = 10


def shorten(name: str, length: int = LENGTH, among: Iterable[str] = ()) -> str:
    """One name, told apart from those that it stands `among`. Alone, it keeps both its ends."""
    if len(name) <= length:
        return name
    names = list(among)
    if name in names:
        opening = _opening(name, length)
        alike = [other for other in names if other.startswith(opening)]
        return short_names(alike, length)[alike.index(name)]
    room = (length - 1) * 2 // 5
    tail = _whole_words(name[: -room - 2 : -1])[:room][::-1].lstrip()
    room = length - 1 - len(tail)
    return f"{_whole_words(name[: room + 1])[:room].rstrip()}…{tail}"


def short_names(names: Iterable[str], length: int = LENGTH) -> list[str]:
    """Each in at most `length` characters. Different names stay different."""
    names = list(names)
    short = _shortened(list(dict.fromkeys(names)), length)
    uses, numbered = Counter(short.values()), Counter[str]()
    for name, shown in short.items():
        if uses[shown] > 1 and shown != name:
            numbered[shown] += 1
            mark = f" ({numbered[shown]})"
            short[name] = _cut(shown, max(2, length - len(mark))) + mark
    return [short[name] for name in names]


def _shortened(names: list[str], length: int) -> dict[str, str]:
    """Names that open alike give up the middle of what they share."""
    short = {name: _cut(name, length) for name in names}
    families = defaultdict(list)
    for name in names:
        families[_opening(name, length)].append(name)
    for family in families.values():
        if len(family) == 1 or length < 6 or max(map(len, family)) <= length:
            continue
        shared = _whole_words(commonprefix(family))  # noqa: RUF071 (these are not paths)
        rests = _shortened([name[len(shared) :] for name in family], length - 1 - length // 5)
        room = length - 1 - max(map(len, rests.values()))
        head = _whole_words(shared[: room + 1])[:room].rstrip()
        for name in family:
            if len(name) > length:
                short[name] = f"{head}…{rests[name[len(shared) :]]}"
    return short


def _opening(name: str, length: int) -> str:
    return name[: length * 2 // 3]


def _whole_words(shared: str) -> str:
    """Without a last word that is only begun."""
    for end in range(len(shared), max(1, len(shared) - _LONGEST_WORD), -1):
        if not shared[end - 1].isalnum():
            return shared[:end]
    return shared


def _cut(name: str, length: int) -> str:
    if len(name) <= length:
        return name
    kept = max(_whole_words(name[:length])[: length - 1], _opening(name, length), key=len)
    return kept.rstrip() + "…"
