"""Label Studio's tasks: its JSON and JSON-MIN exports, and the JSON that it imports."""

from collections.abc import Iterable, Sequence
from typing import Any
from xml.etree import ElementTree

from .colours import label_colours
from .entries import Entry, RawEntry, RawSpan, fields_except, to_json
from .problems import Notes, RecordError

KEYS = ("text",)
_CONTROL = "label"  # the names in the labelling config, as in Label Studio's own template for entities
_TEXT = "text"
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_UNLABELLED = "tasks left out because nobody has submitted them"


def read_task(task: dict[str, Any], place: str, notes: Notes) -> RawEntry | None:
    """None for a task with no annotation. Predictions and drafts are not labels."""
    if "id" in task:
        place += f" (task {task['id']})"
    try:
        annotations = [each for each in task.get("annotations") or () if not each.get("was_cancelled")]
        if not annotations:
            notes.add(_UNLABELLED, place)
            return None
        notes.add("tasks with several annotations, of which one was read", place, len(annotations) > 1)
        chosen = max(reversed(annotations), key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at") or ""))
        regions = [result for result in chosen["result"] if result["type"].lower() == "labels"]
        notes.add("results left out because they are not spans", place, len(chosen["result"]) - len(regions))
        spans = [span for region in regions for span in _read_region(region["value"])]
        if len({region.get("to_name") for region in regions}) > 1:
            raise RecordError(place, "the task has labels on several texts. Use one text a task.")
    except (AttributeError, KeyError, TypeError) as error:
        raise RecordError(place, f"not a Label Studio annotation of text spans ({error!r}).") from None
    key = _text_key(task["data"], place)
    return RawEntry(task["data"][key], spans, fields_except(task["data"], [key]), place)


def is_flat_task(value: dict[str, Any]) -> bool:
    return "annotation_id" in value or any(map(_holds_regions, value.values()))


def read_flat_task(task: dict[str, Any], place: str, notes: Notes) -> RawEntry | None:
    """A row of JSON-MIN, which has the task's data and its regions side by side."""
    controls = [key for key, value in task.items() if _holds_regions(value)]
    if not controls and not task["annotation_id"]:
        notes.add(_UNLABELLED, place)
        return None
    try:
        spans = [span for control in controls for region in task[control] for span in _read_region(region)]
    except (AttributeError, KeyError, TypeError) as error:
        raise RecordError(place, f"not a Label Studio annotation of text spans ({error!r}).") from None
    data = fields_except(task, [*controls, *_BOOKKEEPING])
    key = _text_key(data, place)
    return RawEntry(data[key], spans, fields_except(data, [key]), place)


def _holds_regions(value: Any) -> bool:
    match value:
        case [{"labels": _, "start": _}, *_]:
            return True
    return False


def _read_region(region: dict[str, Any]) -> list[RawSpan]:
    labels = region["labels"] if isinstance(region["labels"], list) else [region["labels"]]
    return [RawSpan(region["start"], region["end"], label, region.get("text")) for label in labels or [None]]


def _text_key(data: dict[str, Any], place: str) -> str:
    keys = [key for key, value in data.items() if isinstance(value, str)]
    if _TEXT not in keys and len(keys) != 1:
        raise RecordError(place, f'cannot tell which of the fields {to_json(list(data))} is the text. Name it "text".')
    return _TEXT if _TEXT in keys else keys[0]


def write_task(entry: Entry) -> dict[str, Any]:
    return {"data": {_TEXT: entry.record.text, **entry.fields}, "annotations": [{"result": _regions(entry)}]}


def predicted_task(entry: Entry, confidences: Sequence[float | None], model: str) -> dict[str, Any]:
    """A task that is still to be labelled, and opens with the entry's entities filled in."""
    scores = [1.0 if confidence is None else confidence for confidence in confidences]
    regions = [region | {"score": score} for region, score in zip(_regions(entry), scores, strict=True)]
    prediction = {"model_version": model, "score": min(scores, default=0.0), "result": regions}
    return {"data": {_TEXT: entry.record.text, **entry.fields}, "predictions": [prediction]}


def _regions(entry: Entry) -> list[dict[str, Any]]:
    text, entities = entry.record
    return [
        {
            "id": f"span{number}",
            "from_name": _CONTROL,
            "to_name": _TEXT,
            "type": "labels",
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]},
        }
        for number, (start, end, label) in enumerate(entities)
    ]


def labelling_config(labels: Iterable[str]) -> str:
    """The XML for a project's labelling interface."""
    view = ElementTree.Element("View")
    control = ElementTree.SubElement(view, "Labels", name=_CONTROL, toName=_TEXT)
    for label, colour in label_colours(labels).items():
        ElementTree.SubElement(control, "Label", value=label, background=colour)
    ElementTree.SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}", granularity="symbol")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"
