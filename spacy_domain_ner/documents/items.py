"""Split a cell into the numbered or bulleted items that it lists."""

import re
import unicodedata

_MARKER = re.compile(
    r"""
    (?:^|(?<=[\s；;。，,]))
    (?: (?P<outline>(?:\d{1,3}\.)+\d{1,3})\.?                  # 1.2, but not 1.2号泵 or 1.5吨
        (?=[ \u3000]|(?![号台级段个层次路组套根只条倍米吨公千万小分秒])[一-鿿])
      | [(（]?(?P<number>\d{1,3}|[a-h一二三四五六七八九])[)）.．、]
      | (?P<bullet>[•●·◆■]|[-*](?=\ ))
    )
    | (?P<circled>[①-⒛])
    """,
    re.VERBOSE,
)


def split_items(text: str) -> list[str]:
    """The items without their numbers. Numbers must count up from the cell's start, so 0.5MPa starts no item."""
    text = text.strip()
    if not (first := _MARKER.match(text)):
        return [text]
    markers = [first]
    for marker in _MARKER.finditer(text, first.end()):
        if _follows(marker, markers[-1]) and not _is_quantity(marker):
            markers.append(marker)
    after = text[first.end() : first.end() + 1]
    doubtful = after.isdigit() or (first["outline"] and not after.isspace())
    if _is_quantity(first) or (len(markers) == 1 and doubtful):
        return [text]
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    items = (text[marker.end() : end].strip().rstrip("；;，,。") for marker, end in zip(markers, ends, strict=True))
    return [item for item in items if item]


def _follows(marker: re.Match[str], previous: re.Match[str]) -> bool:
    if marker.lastgroup != previous.lastgroup:
        return False
    starts_line = marker.string[: marker.start()].rstrip(" \t\u3000").endswith("\n")
    if marker["bullet"]:
        return starts_line
    if marker["outline"]:
        section, _, number = previous["outline"].rpartition(".")
        return starts_line or marker["outline"] == f"{section}.{int(number) + 1}"
    return _value(marker) == _value(previous) + 1 or (starts_line and marker[0][-1] == previous[0][-1])


def _value(marker: re.Match[str]) -> float:
    number = marker["number"] or marker["circled"]
    return int(number) if number.isdecimal() else unicodedata.numeric(number, ord(number))


def _is_quantity(marker: re.Match[str]) -> bool:
    """Whether the "marker" is the start of 2.5MPa or 2.5 MPa."""
    after = marker.string[marker.end() : marker.end() + 12]
    if marker["outline"]:
        return bool(re.match(r"\s(?:[MkK]Pa|bar|m|t/|kg|[%℃倍])", after))
    return marker[0][-1] in ".．" and bool(re.match(r"\d+ ?(?:[A-Za-z]|[%℃倍米吨]|小时)", after))
