"""Write a graph as GraphML, and as CSV for `neo4j-admin database import`."""

import csv
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import networkx as nx

from ..reports.outputs import replacing

FILE_NAMES = ("graph.graphml", "nodes.csv", "edges.csv")

_NODE_FIELDS = ["name", "tag", "spellings", "mentions:int", "deaths:double", "injuries:double", "yuan:double"]
_PLACE_FIELDS = ["source", "location"]


def write_graph(graph: nx.MultiDiGraph, folder: str | Path) -> None:
    """Earlier files stay until all three new ones are complete. Other files in the folder are left alone."""
    with ExitStack() as stack:
        graphml, nodes, edges = (stack.enter_context(replacing(Path(folder, name))) for name in FILE_NAMES)
        nx.write_graphml(graph, graphml)
        _write_csv(nodes, ["id:ID", ":LABEL"], _NODE_FIELDS + _PLACE_FIELDS, graph.nodes(data=True))
        _write_csv(edges, [":START_ID", ":END_ID", ":TYPE"], [*_PLACE_FIELDS, "passage"], graph.edges(data=True))


def _write_csv(path: Path, first_columns: list[str], fields: list[str], items: Iterable[tuple[Any, ...]]) -> None:
    keys = ["kind", *(field.partition(":")[0] for field in fields)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(first_columns + fields)
        # Neo4j refuses line breaks in a field unless it is told to expect them.
        writer.writerows([*ids, *(str(data.get(key, "")).replace("\n", " ") for key in keys)] for *ids, data in items)
