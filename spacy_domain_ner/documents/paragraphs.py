"""Join printed lines into paragraphs, so that a name broken over two lines, columns or pages is whole again."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

_SENTENCE_END = re.compile(r"[。！？!?][”’」）)]*$")
_NEW_ITEM = re.compile(r"[•●◆■①-⒛]|[(（]\d+[)）]|\d{1,2}[、)）]|\d{1,2}[.．](?!\d)")
_PAGE_NUMBER = re.compile(r"[\W第]*\d+[\W页共\d]*")
_EDGE = 2  # lines at each end of a page that may be a running head or foot


class Line(NamedTuple):
    text: str
    left: float
    right: float
    size: float  # of its type


class Page(NamedTuple):
    number: int
    width: float
    lines: list[Line]


@dataclass
class _Paragraph:
    lines: list[str]
    first_page: int
    last_page: int


def join_lines(pages: list[Page]) -> Iterator[tuple[str, int, int]]:
    """Each paragraph's text, first page and last page.

    A line that fills its column and ends no sentence goes on in the next line of the same type size. The body
    text also goes on past footnotes and captions in smaller type.
    """
    paragraphs: list[_Paragraph] = []
    unfinished: dict[int, _Paragraph] = {}  # by type size
    body_size = median_high([round(line.size) for page in pages for line in page.lines if len(line.text) > 15] or [0])
    for page in _without_running_heads(pages):
        rights = sorted(line.right for line in page.lines)
        for index, line in enumerate(page.lines):
            paragraph = unfinished.pop(round(line.size), None)
            unfinished = {size: other for size, other in unfinished.items() if line.size < size == body_size}
            if paragraph is None or paragraph.last_page < page.number - 1 or _NEW_ITEM.match(line.text):
                paragraphs.append(paragraph := _Paragraph([], page.number, page.number))
            elif re.fullmatch(r"[A-Za-z,.;:][A-Za-z]", paragraph.lines[-1][-1] + line.text[0]):
                paragraph.lines.append(" ")
            paragraph.lines.append(line.text)
            paragraph.last_page = page.number
            if not _SENTENCE_END.search(line.text) and _fills_column(page, index, rights):
                unfinished[round(line.size)] = paragraph
    for paragraph in paragraphs:
        yield "".join(paragraph.lines), paragraph.first_page, paragraph.last_page


def _fills_column(page: Page, index: int, rights: list[float]) -> bool:
    line = page.lines[index]
    if line.right - line.left < 8 * line.size:
        return False
    # A Latin word or tag moves to the next line whole, and leaves a gap as wide as itself.
    moved = re.match(r"[!-~]*", page.lines[index + 1].text) if index + 1 < len(page.lines) else None
    slack = line.size * (2.2 + 0.6 * len(moved[0] if moved else ""))
    if line.right + slack >= max(rights[-1], 0.8 * page.width):
        return True
    # An inner column's edge shows only in that other lines end there too, and that none nearby passes it.
    nearby = [
        other.right - line.right
        for other in page.lines[max(index - 2, 0) : index] + page.lines[index + 1 : index + 3]
        if abs(other.size - line.size) < 0.5 and abs(other.left - line.left) < 3 * line.size
    ]
    ending_there = bisect(rights, line.right + slack) - bisect(rights, line.right - line.size)
    return bool(nearby) and max(nearby) <= slack and ending_there >= 3


def _without_running_heads(pages: list[Page]) -> Iterator[Page]:
    """Drop page numbers, and lines at a page's edge that recur at other pages' edges but for their number."""

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"^\W*\d+|\d+\W*$|第\s*\d+\s*页|\s", "", line.text), round(line.size)

    counts = Counter(key for page in pages for key in set(map(pattern, page.lines[:_EDGE] + page.lines[-_EDGE:])))
    inside = {pattern(line) for page in pages for line in page.lines[_EDGE:-_EDGE]}

    def is_running_head(line: Line) -> bool:
        recurs = counts[pattern(line)] >= max(2, len(pages) // 4) and pattern(line) not in inside
        return bool(_PAGE_NUMBER.fullmatch(line.text)) or (recurs and not _SENTENCE_END.search(line.text))

    for page in pages:
        body = range(_EDGE, len(page.lines) - _EDGE)
        yield page._replace(lines=[line for i, line in enumerate(page.lines) if i in body or not is_running_head(line)])
