"""A knowledge graph from the entities found in documents."""

from .building import build_graph
from .writing import FILE_NAMES, write_graph

__all__ = ["FILE_NAMES", "build_graph", "write_graph"]
