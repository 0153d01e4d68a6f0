"""A passage: a piece of text, and where it came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_PASSAGE = 10_000  # characters

_CUTS = [re.compile(f".*[{marks}]", re.DOTALL) for marks in ("。！？!?\n", r"；;，,、\s")]
_SURROGATE = re.compile("[\ud800-\udfff]")


class Cell(NamedTuple):
    """A passage's part in a HAZOP worksheet."""

    table: str
    role: str  # node, deviation, cause, consequence, safeguard or recommendation
    rows: range  # the rows that it applies to, counted from 0


class Passage(NamedTuple):
    text: str
    source: str
    location: str  # "line 3", "paragraph 3", "page 3", "节点1!D7"
    record: str = ""  # the sheet's row or JSON line that it is part of; empty in running text
    cell: Cell | None = None


def usable_pieces(passage: Passage) -> Iterator[Passage]:
    """The passage as a pipeline can take it: nothing if blank, and cut at sentence ends if too long."""
    text = _SURROGATE.sub("\ufffd", passage.text)
    if not text.strip():
        return
    if len(text) <= MAX_PASSAGE:
        yield passage if text is passage.text else passage._replace(text=text)
        return
    start = 0
    while start < len(text):
        end = start + MAX_PASSAGE
        if end < len(text):
            end = next((cut.end() for cuts in _CUTS if (cut := cuts.match(text, start, end))), end)
        yield passage._replace(text=text[start:end], location=f"{passage.location}, from character {start + 1}")
        start = end
