"""Word documents: paragraphs and tables, in order."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count
from typing import Any

import docx
from docx.oxml.ns import qn

from .passages import Cell, Passage
from .tables import Table, table_passages
from .worksheets import titles_node

Element = Any  # lxml's

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _TEXT_BOX, _VALUE = map(
    qn, ["w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:txbxContent", "w:val"]
)
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Settings, tracked deletions, pinyin above words, and the second copy of each text box.
_NOT_SHOWN = {
    *map(qn, ["w:pPr", "w:rPr", "w:del", "w:moveFrom", "w:rt"]),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_MAX_COLUMNS = 64  # Word allows 63


def read_docx(data: bytes, source: str) -> Iterator[Passage]:
    # The XML is walked here because python-docx's own views skip tracked insertions, content controls and
    # text boxes, and take quadratic time over merged cells.
    passages: list[Passage] = []
    paragraphs, tables = count(1), count(1)
    title = None  # the index of the last paragraph that names a HAZOP node
    for block in _blocks(docx.Document(BytesIO(data)).element.body):
        if block.tag == _TABLE:
            table = _as_table(block, f"table {next(tables)}")
            cells = list(table_passages(table, source))
            roles = {passage.cell.role for passage in cells if passage.cell}
            if title is not None and roles and "node" not in roles:
                passages[title] = passages[title]._replace(cell=Cell(table.name, "node", range(len(table.rows))))
                title = None
            # In a report, a table's rows are parts of the one text, not records of their own.
            passages += [passage._replace(record="") for passage in cells]
        elif (text := _text(block)).strip():
            title = len(passages) if titles_node(text.lstrip("0123456789. ")) else title
            passages.append(Passage(text, source, f"paragraph {next(paragraphs)}"))
    yield from passages


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost shown elements with these tags, through any wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and len(child):
            yield from _find(child, *tags)


def _blocks(parent: Element) -> Iterator[Element]:
    """Paragraphs and tables, each followed by the text boxes or tables inside it."""
    for block in _find(parent, _PARAGRAPH, _TABLE):
        yield block
        if next(block.iterdescendants(_TEXT_BOX, _TABLE), None) is not None:
            for inner in _find(block, _TEXT_BOX, _TABLE):
                yield from _blocks([inner])


def _text(paragraph: Element) -> str:
    parts = _find(paragraph, _TEXT, _TEXT_BOX, *_MARKS)
    return "".join(part.text or "" if part.tag == _TEXT else _MARKS.get(part.tag, "") for part in parts)


def _as_table(table: Element, name: str) -> Table:
    rows: list[list[str]] = []
    merged: dict[tuple[int, int], int] = {}
    tops: dict[int, int] = {}  # by column, the row where its latest cell began
    for row, element in enumerate(_find(table, _ROW)):
        cells = [""] * min(element.grid_before, _MAX_COLUMNS)
        for cell in _find(element, _CELL):
            column = len(cells)
            if cell.vMerge == "continue" and column in tops:
                merged[tops[column], column] = row
            else:
                tops[column] = row
            cells += [_cell_text(cell), *[""] * (min(cell.grid_span, _MAX_COLUMNS) - 1)]
        rows.append(cells)
    return Table(name, rows, merged)


def _cell_text(cell: Element) -> str:
    """The numbers of Word's automatic lists are not in the text, so a bullet marks each item of one."""
    lines = []
    for block in _find(cell, _PARAGRAPH, _TABLE):
        if block.tag == _PARAGRAPH and (text := _text(block)):
            numbering = block.find(f"{qn('w:pPr')}/{qn('w:numPr')}/{qn('w:numId')}")
            lines.append(text if numbering is None or numbering.get(_VALUE) == "0" else f"• {text}")
    return "\n".join(lines)
