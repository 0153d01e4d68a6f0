"""Labelled files in other tools' formats and ours."""

from .entries import Entry
from .reading import read_entries, read_labelled
from .writing import FORMATS, encode_entries, output_format, write_labelled

__all__ = ["FORMATS", "Entry", "encode_entries", "output_format", "read_entries", "read_labelled", "write_labelled"]
