"""One character and its tag a line, with a blank line after each passage."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from .entries import Entry, RawEntry, RawSpan
from .problems import Notes, RecordError

# The prefixes of an entity's first, middle and last characters, and of an entity of one character.
SCHEMES = {"bio": "BIIB", "bioe": "BIEB", "bmes": "BMES", "bioes": "BIES", "biluo": "BILU"}

_SEPARATOR = re.compile(r"[ \t]+")
_TAG = re.compile(r"O|(?P<prefix>[BIMELSU])[-_](?P<label>\S+)")
_POSITIONED = re.compile(r"([^0-9]+|[0-9])[0-9]+")  # Weibo adds each character's position in its word: 口0 腔1
_UNWRITABLE = re.compile(r"[\x00-\x1f\x85\u2028\u2029\ufeff]")
_ESCAPE = re.compile(r"<U\+([0-9A-F]{4})>")
_ROWS_SAMPLED = 200


class _Row(NamedTuple):
    line: int
    token: str
    prefix: str | None
    label: str | None


def looks_like_columns(lines: list[str]) -> bool:
    sample = list(islice(filter(str.strip, lines), _ROWS_SAMPLED))
    return 2 * sum(_TAG.fullmatch(line.split()[-1]) is not None for line in sample) >= len(sample) > 0


def read_columns(lines: list[str], notes: Notes) -> Iterator[RawEntry]:
    """Any scheme is read by the same rules, so none has to be named."""
    runs = groupby(enumerate(lines, 1), lambda row: bool(row[1].strip()) and not row[1].startswith("-DOCSTART-"))
    passages = [[_parse_row(*row) for row in run] for filled, run in runs if filled]
    if _has_positions(passages):
        passages = [[_without_position(row) for row in rows] for rows in passages]
    return (_join_rows(rows, notes) for rows in passages)


def _parse_row(number: int, line: str) -> _Row:
    *columns, last = _SEPARATOR.split(line.rstrip())
    tag = _TAG.fullmatch(last)
    if not columns or not tag:
        raise RecordError(
            f"line {number}", f"{line[:50]!r} is not a character, a space or tab, and a tag such as B-EQU or O."
        )
    token = next(filter(None, columns), " ")  # nothing but blanks before the tag: the character is a space
    if escape := _ESCAPE.fullmatch(token):
        token = chr(int(escape[1], 16))
    return _Row(number, token, tag["prefix"], tag["label"])


def _has_positions(passages: list[list[_Row]]) -> bool:
    positioned = sum(_POSITIONED.fullmatch(row.token) is not None for rows in passages for row in rows)
    return 2 * positioned > sum(map(len, passages)) and any(rows[0].token[1:] == "0" for rows in passages)


def _without_position(row: _Row) -> _Row:
    if match := _POSITIONED.fullmatch(row.token):
        return row._replace(token=match[1])
    raise RecordError(
        f"line {row.line}", f"{row.token!r} is not a character and its position, as other rows are (口0)."
    )


def _join_rows(rows: list[_Row], notes: Notes) -> RawEntry:
    spans: list[RawSpan] = []
    end, open_label = 0, None
    for line, token, prefix, label in rows:
        start, end = end, end + len(token)
        if len(token) > 1:
            notes.add("rows of several characters, joined with no space", f"line {line}")
        continues = prefix in ("I", "M", "E", "L")
        if continues and label == open_label:
            spans[-1] = spans[-1]._replace(end=end)
        elif label:
            spans.append(RawSpan(start, end, label))
            notes.add("entities that start without a B tag", f"line {line}", continues)
        open_label = label if prefix in ("B", "I", "M") else None
    return RawEntry("".join(row.token for row in rows), spans, {}, f"line {rows[0].line}")


def write_columns(entries: Iterable[Entry], scheme: str) -> Iterator[str]:
    first, middle, last, single = list(SCHEMES[scheme])
    for (text, entities), _, place in entries:
        tags = ["O"] * len(text)
        for start, end, label in entities:
            if not _TAG.fullmatch(f"B-{label}"):
                raise RecordError(place, f"a tag cannot hold the blank in the label {label!r}. Write .jsonl instead.")
            prefixes = single if end - start == 1 else first + middle * (end - start - 2) + last
            tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
        for character, tag in zip(text, tags, strict=True):
            yield f"<U+{ord(character):04X}>\t{tag}" if _UNWRITABLE.match(character) else f"{character}\t{tag}"
        yield ""
