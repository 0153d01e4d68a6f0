"""HAZOP: join a worksheet's statements as its rows do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, product
from typing import NamedTuple

from ..documents import Result
from ..documents.worksheets import ROLES
from ..reports.names import spelling_key

KINDS = {role: role.upper() for role in ROLES} | {"node": "STUDY_NODE", "cause": "DEVIATION_CAUSE"}
EDGES = {
    "deviation": "HAS_DEVIATION",
    "cause": "CAUSED_BY",
    "consequence": "LEADS_TO",
    "safeguard": "GUARDED_BY",
    "recommendation": "RECOMMENDS",
}
_LEAVES = ("safeguard", "recommendation")
_STUDY_NODE = 3  # the length of its key: the file, "node" and its text


class Statement(NamedTuple):
    """A statement in one row, and what it hangs from there."""

    key: tuple[str, ...]  # its own text after those of all that it hangs from, so that no two scenarios mix
    role: str
    result: Result
    parent: tuple[str, ...] | None

    @property
    def edge(self) -> str:
        return EDGES[self.role]

    @property
    def study_node(self) -> tuple[str, ...]:
        return self.key[:_STUDY_NODE]


def worksheet_statements(results: Iterable[Result]) -> Iterator[Statement]:
    """The statements of one file's worksheets. Each hangs from the nearest earlier role that its row has."""
    tables: defaultdict[str, defaultdict[int, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if cell := result.passage.cell:
            for row in cell.rows:
                tables[cell.table][row].append(result)
    for table, rows in tables.items():
        for row in sorted(rows):
            yield from _row_statements(table, rows[row])


def _row_statements(table: str, row: list[Result]) -> Iterator[Statement]:
    def role_of(result: Result) -> str:
        assert result.passage.cell
        return result.passage.cell.role

    row = sorted(row, key=lambda result: ROLES.index(role_of(result)))
    if role_of(row[0]) != "node":  # then the sheet is the study node
        passage = row[0].passage
        title = passage._replace(text=table or passage.source, location=table)
        row.insert(0, Result(title._replace(cell=passage.cell and passage.cell._replace(role="node")), [], []))
    parents: list[tuple[str, ...]] = [(row[0].passage.source,)]
    for role, results in groupby(row, role_of):
        statements = []
        for result, parent in product(results, parents):
            # Nothing hangs from a safeguard, so all the scenarios of a study node can share it.
            scope = parent[:_STUDY_NODE] if role in _LEAVES else parent
            key = (*scope, role, spelling_key(result.passage.text))
            statements.append(Statement(key, role, result, None if role == "node" else parent))
        yield from statements
        if role not in _LEAVES:
            parents = [statement.key for statement in statements]
