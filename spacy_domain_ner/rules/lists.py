"""Read users' term lists: text, CSV or a workbook, such as a chemicals catalogue or an equipment register."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..textfiles import read_lines
from .text import plain

Row = list[str]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DOCUMENTS = (".doc", ".docx", ".pdf", ".json", ".jsonl")
_HEADER_ROWS = 30  # titles and notes may come first
# Headings of each kind of column, the surest first.
_HEADINGS = {
    "name": (
        "品名|名称|中文名称?|术语|词条|names?|terms?",
        "(?:设备|仪表|(?:危险)?化学品|危化品|物[质料品]|产品)名称?|(?:equipment|chemical|substance)name",
        "(?!英文|别|其他).{1,4}名称",
    ),
    "aliases": (
        r"(?:中文)?(?:别名|别称|俗名|俗称|简称|同义词)|英文名称?|.{0,2}位号|设备编[号码]|alias(?:es)?|synonyms?|tag(?:no|number)?",
    ),
    "label": ("标签|实体类型|label",),
    "cas": ("cas(?:号码?|编号|登记号|no|number|rn)?",),
}
_HEADING_NOISE = re.compile(r"\(.*\)|[\s_.*:-]")
_LABEL = re.compile(r"[A-Z][A-Z_]+")
_ALIAS_BREAK = re.compile(r"[;；|\r\n]|、(?![^\[]*\])")
_QUALIFIER = re.compile(r"(?<=.)[\[［][^\[［]*[一-鿿][^\[［]*[\]］]$")  # 乙醇[无水]
_CAS = re.compile(r"\d{2,7}-\d\d-\d(?!\d)")


class Entry(NamedTuple):
    name: str
    label: str
    aliases: tuple[str, ...] = ()
    cas: str | None = None


def read_list(path: Path, label: str | None = None, column: str | None = None) -> list[Entry]:
    """The entries of a list. `label` is for rows that name none; `column` is the heading over the names."""
    if path.suffix.lower() in _DOCUMENTS:
        raise InputError(f"{path} is not a term list. Save it as .txt, .csv or .xlsx.")
    tables = _read_workbook(path) if path.suffix.lower() in _WORKBOOKS else [_read_text_table(path, column)]
    tables = [rows for rows in tables if any(map(any, rows))]
    headed = [(rows, *header) for rows in tables if (header := _find_header(rows, column))]
    entries = []
    for rows, first, columns in headed or [(rows, 0, _plain_columns(rows, path, column)) for rows in tables]:
        for number, row in enumerate(rows[first:], first + 1):
            if first and row == rows[first - 1]:
                continue  # the header again, on a new page
            cells = {kind: [row[i] for i in indices if i < len(row) and row[i]] for kind, indices in columns.items()}
            aliases = [_term(alias) for cell in cells.get("aliases", ()) for alias in _ALIAS_BREAK.split(cell)]
            names = [name for name in (*map(_term, cells["name"]), *aliases) if any(map(str.isalpha, name))]
            if not names:
                continue
            row_label = next(iter(cells.get("label", ())), label)
            if not row_label:
                raise InputError(
                    f"{path}, row {number}: {names[0]} has no label. Give the list one, or a `label` column."
                )
            cas = "; ".join(_CAS.findall(plain(" ".join(cells.get("cas", ())))))
            entries.append(Entry(names[0], row_label, tuple(names[1:]), cas or None))
    if not entries:
        raise InputError(f"{path} has no terms. Write one a line, or put them in a column headed 名称 or name.")
    return entries


def _term(cell: str) -> str:
    return _QUALIFIER.sub("", " ".join(re.sub(r"(?<![a-zA-Z])[\r\n]+", "", cell).split())).strip()


def _read_workbook(path: Path) -> list[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = [
                workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in workbook.sheet_names
            ]
    except (CalamineError, OSError) as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}. Check the path, or save it as .xlsx.") from error
    return [[[str(cell).strip() for cell in row] for row in sheet] for sheet in sheets]


def _read_text_table(path: Path, column: str | None) -> list[Row]:
    lines = ["" if line.startswith("# ") else line for line in read_lines(path)]
    if path.suffix.lower() not in (".csv", ".tsv"):  # commas and quotes belong to names: 1,2-二氯乙烷
        return [[cell.strip() for cell in line.split("\t")] for line in lines]

    def parse(delimiter: str, count: int | None = None) -> list[Row]:
        rows = csv.reader(
            (line + "\n" for line in lines[:count]), delimiter=delimiter, skipinitialspace=True, strict=not count
        )
        return [[cell.strip() for cell in row] for row in rows]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = parse(delimiter, _HEADER_ROWS)
        header = _find_header(rows, column)
        return len(rows[header[0] - 1]) if header else 0, sum(len(row) > 1 for row in rows)

    try:
        rows = parse(max(",\t;|", key=fit))
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}. Look for a quote that is never closed.") from error
    if header := _find_header(rows, column):
        for number, row in enumerate(rows[header[0] :], header[0] + 1):
            if any(row[len(rows[header[0] - 1]) :]):
                raise InputError(f"{path}, row {number} has more cells than the header. Quote names that hold commas.")
    return rows


def _find_header(rows: list[Row], column: str | None) -> tuple[int, dict[str, list[int]]] | None:
    """The number of rows up to and with the header, and the columns of each kind."""
    patterns = _HEADINGS | ({"name": (re.escape(_heading(column)),)} if column else {})
    found = []
    for number, row in enumerate(rows[:_HEADER_ROWS], 1):
        headings = [_heading(cell) for cell in row]
        columns = {
            kind: [i for pattern in choices for i, heading in enumerate(headings) if re.fullmatch(pattern, heading)]
            for kind, choices in patterns.items()
        }
        if columns["name"] or (columns["aliases"] and not column):
            found.append((number, columns | {"name": columns["name"][:1]}))
    return max(found, key=lambda header: sum(map(bool, header[1].values())), default=None)


def _heading(cell: str) -> str:
    return _HEADING_NOISE.sub("", plain(cell))


def _plain_columns(rows: list[Row], path: Path, column: str | None) -> dict[str, list[int]]:
    """The columns of a list with no header: names, and perhaps labels."""
    used = sorted({i for row in rows for i, cell in enumerate(row) if cell})
    labels = (row[i] for i in used[1:] for row in rows if i < len(row) and row[i])
    if column or len(used) > 2 or not all(map(_LABEL.fullmatch, labels)):
        seen = ", ".join(filter(None, max(rows[:_HEADER_ROWS], key=lambda row: sum(map(bool, row)))))
        raise InputError(
            f"{path} has no column headed {column or '名称, 品名 or name'} (found: {seen}). "
            "Give the column of names that heading, or pass its heading as `column`."
        )
    return {"name": used[:1], "label": used[1:]}
