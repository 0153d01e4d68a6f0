"""doccano's JSON Lines for sequence labelling: {"text": "…", "label": [[0, 3, "EQU"]]}.

Its editor counts UTF-16 units, or graphemes as a project's option, and its spans carry no text to check them by.
So we write the counting in a field, which doccano keeps as metadata and exports again.
"""

from collections.abc import Iterable
from typing import Any

from .colours import label_colours
from .entries import Entry, RawEntry, RawSpan, fields_except, to_json
from .offsets import character_offsets
from .problems import Notes, RecordError

SPAN_KEYS = ("label", "labels", "entities")
KEYS = ("text", *SPAN_KEYS, "relations", "offsets")


def read_record(value: dict[str, Any], place: str, notes: Notes) -> RawEntry:
    # An export can hold an imported list as metadata beside the current one, and only its user knows which is which.
    filled = [key for key in SPAN_KEYS if isinstance(value.get(key), list) and value[key]]
    if len(filled) > 1:
        raise RecordError(place, f'both "{filled[0]}" and "{filled[1]}" hold spans. Remove one of them.')
    spans = [_read_span(span, place) for key in filled for span in value[key]]
    notes.add("records whose relations were left out", place, bool(value.get("relations")))
    fields = fields_except(value, KEYS if value.get("Comments") else (*KEYS, "Comments"))
    return RawEntry(value["text"], spans, fields, place, "utf-16" if value.get("offsets") == "utf-16" else None)


def _read_span(span: Any, place: str) -> RawSpan:
    match span:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:
            return RawSpan(start, end, label)
    raise RecordError(place, f'a doccano span must be like [0, 3, "EQU"], but one is {to_json(span)[:80]}.')


def write_record(entry: Entry) -> dict[str, Any]:
    text, entities = entry.record
    units = {ours: theirs for theirs, ours in character_offsets(text, "utf-16").items()}
    spans = [[units[start], units[end], label] for start, end, label in entities]
    return {"text": text, "label": spans, "offsets": "utf-16", **entry.fields}


def labelling_config(labels: Iterable[str]) -> str:
    """The file that doccano's Import Labels takes."""
    colours = label_colours(labels).items()
    return to_json([{"text": name, "background_color": c, "text_color": "#ffffff"} for name, c in colours]) + "\n"
