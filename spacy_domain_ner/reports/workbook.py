"""The Excel workbook: accidents, the inventory and every mention."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from ..documents import Result
from .accidents import ACCIDENT_COLUMNS, accident_row, find_accident, group_by_accident
from .inventory import Entry, Inventory
from .tables import MENTION_COLUMNS, Row, mention_rows

_MAX_ROW = 1_048_575  # Excel's, counted from 0
_MAX_PLACES = 20
_INVENTORY_COLUMNS = ("entity", "label", "mentions", "files", "spellings", "places")
_WIDTHS = {"context": 80, "places": 80} | dict.fromkeys(["label", "start", "end", "files"], 9)
_WIDTHS |= dict.fromkeys(["confidence", "mentions", "date", "time", "deaths", "injuries"], 13)


def write_workbook(results: Iterable[Result], path: Path) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        mentions = _Sheet(workbook, "Mentions", MENTION_COLUMNS)
        entities = _Sheet(workbook, "Inventory", _INVENTORY_COLUMNS)
        inventory, accidents = Inventory(), []
        for group in group_by_accident(results):
            for result in group:
                mentions.extend(mention_rows(result))
                for span in result.spans:
                    inventory.add(span, result.passage)
            if accident := find_accident(group):
                accidents.append(accident_row(accident))
        entities.extend(map(_inventory_row, inventory.commonest_first()))
        if accidents:
            _Sheet(workbook, "Accidents", ACCIDENT_COLUMNS).extend(accidents)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError


def _inventory_row(entry: Entry) -> Row:
    places = "; ".join(" ".join(place).strip() for place in islice(entry.places, _MAX_PLACES))
    if len(entry.places) > _MAX_PLACES:
        places += f"; and {len(entry.places) - _MAX_PLACES} more"
    files = len({source for source, _ in entry.places})
    return entry.name, entry.label, entry.spellings.total(), files, "; ".join(entry.spellings), places


class _Sheet:
    """A table that carries on in a further sheet when one is full."""

    def __init__(self, workbook: Workbook, name: str, columns: tuple[str, ...]) -> None:
        self.workbook, self.name, self.columns = workbook, name, columns
        self.parts = 0
        self._begin_part()

    def _begin_part(self) -> None:
        self.parts, self.row = self.parts + 1, 0
        self.sheet = self.workbook.add_worksheet(self.name if self.parts == 1 else f"{self.name} {self.parts}")
        for column, heading in enumerate(self.columns):
            self.sheet.set_column(column, column, _WIDTHS.get(heading, 24))
        self.sheet.write_row(0, 0, self.columns, self.workbook.add_format({"bold": True}))
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, _MAX_ROW, len(self.columns) - 1)

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self.row == _MAX_ROW:
                self._begin_part()
            self.row += 1
            for column, value in enumerate(row):
                if isinstance(value, str):
                    self.sheet.write_string(self.row, column, value)  # never a formula or a link
                elif value is not None:
                    self.sheet.write_number(self.row, column, value)
