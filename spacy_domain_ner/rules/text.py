"""The text that rules read, and the way back from it to the original offsets."""

from collections.abc import Callable
from functools import lru_cache

from ..tagging.characters import DROPPED, fold_text

Match = tuple[int, int, str, float]  # start, end, label, confidence

_DROPPED = chr(DROPPED)
_fold_latest = lru_cache(maxsize=1)(fold_text)  # the next component reads the same text


def plain(text: str) -> str:
    """`text` folded, without the characters that carry no meaning."""
    return fold_text(text).replace(_DROPPED, "")


def find_in_plain(find: Callable[[str], list[Match]], text: str) -> list[Match]:
    """What `find` finds in the plain form of `text`, at the offsets of `text`."""
    folded = _fold_latest(text)
    if _DROPPED not in folded:
        return find(folded)
    kept = [i for i, char in enumerate(folded) if char != _DROPPED]
    found = find(folded.replace(_DROPPED, ""))
    return [(kept[start], kept[end - 1] + 1, label, confidence) for start, end, label, confidence in found]
