"""Excel workbooks, CSV and TSV."""

import csv
import datetime
import re
from collections.abc import Iterator
from io import BytesIO, StringIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from ..errors import InputError
from ..textfiles import decode_text
from .limits import MAX_CELLS, MAX_MEGABYTES, MEGABYTE, check_limit
from .passages import Passage
from .tables import Table, table_passages


def read_workbook(data: bytes, source: str) -> Iterator[Passage]:
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            tables = [_as_table(workbook.get_sheet_by_name(name, load_merged_cells=True), source) for name in names]
    except PasswordError as error:
        raise InputError(f"{source} is encrypted. Save a copy without a password.") from error
    except CalamineError as error:
        if str(error).startswith("Cell limit exceeded"):  # the library's own limit, which is above ours
            check_limit(source, float("inf"), MAX_CELLS, "cells a sheet")
        raise
    for table in tables:
        yield from table_passages(table, source)


def _as_table(sheet: CalamineSheet, source: str) -> Table:
    last_row, last_column = sheet.end or (0, 0)
    check_limit(source, (last_row + 1) * (last_column + 1), MAX_CELLS, "cells a sheet")
    rows = [[_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    return Table(sheet.name, rows, {start: end[0] for start, end in sheet.merged_cell_ranges})


def _as_text(value: object) -> str:
    match value:
        case str():
            return value
        case float():
            return f"{value:.15g}"
        case datetime.datetime() | datetime.time() if not value.second:
            return value.isoformat(timespec="minutes").replace("T", " ")
    return str(value)


def read_csv(data: bytes, source: str) -> Iterator[Passage]:
    text = decode_text(data, source)
    # csv.Sniffer expects every line to have the same columns, which a title above the header breaks.
    unquoted = re.sub(r'"[^"]*"', "", text[:65536]).splitlines()
    delimiter = max(",\t;|", key=lambda mark: sum(mark in line for line in unquoted) + text[:65536].count(mark) / 1e6)
    return _read_delimited(text, source, delimiter, strict=True)


def read_tsv(data: bytes, source: str) -> Iterator[Passage]:
    # Not strict: many programs write TSV without escaping its quotes.
    return _read_delimited(decode_text(data, source), source, "\t", strict=False)


def _read_delimited(text: str, source: str, delimiter: str, strict: bool) -> Iterator[Passage]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MEGABYTES * MEGABYTE))
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(StringIO(text, newline=None), delimiter=delimiter, strict=strict, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(
            f"{source}, row {len(rows) + 1}: a quotation mark is unmatched ({error}). "
            'Put the whole cell in quotes, and write each " inside it as "".'
        ) from error
    return table_passages(Table("", rows, {}), source)
