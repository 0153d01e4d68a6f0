"""Users' files as passages, each with its place."""

from .files import find_files, read_passages
from .passages import Cell, Passage
from .results import Mention, Result

__all__ = ["Cell", "Mention", "Passage", "Result", "find_files", "read_passages"]
