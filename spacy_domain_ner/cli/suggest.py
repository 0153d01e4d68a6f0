"""`spacy-domain-ner suggest`."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import inputs

if TYPE_CHECKING:
    from spacy.language import Language

    from ..corpus.formats.tasks import Predicted
    from ..documents import Passage, Result

_CUTS = [re.compile(f".*[{marks}]", re.DOTALL) for marks in ("。！？!?\n", "；;", r"，,、\s")]


class Tool(StrEnum):
    label_studio = "label-studio"
    doccano = "doccano"


_SUFFIXES = {Tool.label_studio: (".json", ".config.xml"), Tool.doccano: (".jsonl", ".labels.json")}


def suggest(
    paths: Annotated[list[Path], typer.Argument(help="Documents or folders, as for extract.", readable=False)],
    *,
    pipeline: inputs.Pipeline,
    number: Annotated[int, typer.Option("--number", "-n", min=1, help="How many passages to choose.")] = 200,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .json file for Label Studio, or .jsonl for doccano. The labelling config is written beside it.",
            show_default="to-label.json",
        ),
    ] = None,
    to: Annotated[Tool | None, typer.Option(help="The labelling tool.", show_default="from the suffix")] = None,
    labelled: Annotated[
        list[Path] | None, typer.Option(help="A labelled file, whose passages are not offered again. May be repeated.")
    ] = None,
    labels: Annotated[
        str | None, typer.Option(help="Labels to offer besides the pipeline's, such as TAG,ROLE.")
    ] = None,
    max_length: Annotated[int, typer.Option(min=20, max=10_000, help="Cut longer passages at sentence ends.")] = 200,
    stdin_format: inputs.StdinFormat = inputs.TextFormat.txt,
) -> None:
    """Choose the passages most worth labelling, and write them with predictions for Label Studio or doccano."""
    from .. import load
    from ..corpus.formats import read_labelled
    from ..corpus.formats.tasks import doccano_files, label_studio_files
    from ..documents import find_files, read_passages
    from ..extraction import tag_passages
    from ..reports.outputs import refuse_overwriting, replacing
    from ..suggestion import choose_passages

    tool, output, config = _outputs(to, output)
    files = find_files(paths)
    refuse_overwriting([output, config], [*files, *(labelled or ())])
    done = [record for path in labelled or () for record in read_labelled(path)]
    nlp = load(pipeline)
    failures: list[InputError] = []
    read = read_passages(files, on_error=failures.append, stdin_format=stdin_format)
    passages = [piece for passage in read for piece in _short_pieces(passage, max_length)]
    for failure in failures:
        typer.echo(f"Failed: {failure}", err=True)
    done_texts = [piece for record in done for _, piece in _cut(record.text, max_length)]
    chosen = choose_passages(nlp, [passage.text for passage in passages], number, done_texts)
    if not chosen:
        raise InputError("There is no unlabelled text to choose from, so nothing was written.")

    predicted = [_as_predicted(result) for result in tag_passages((passages[index] for index in chosen), nlp)]
    used = (entity.label for record in [*(entry.record for entry, _ in predicted), *done] for entity in record.entities)
    offered = list(dict.fromkeys([*_labels_of(nlp), *used, *re.findall(r"[^,，\s][^,，]*(?<!\s)", labels or "")]))
    if not offered:
        raise InputError("The pipeline has no labels. Name yours with --labels.")
    if tool is Tool.doccano:
        contents = doccano_files(predicted, offered)
    else:
        contents = label_studio_files(predicted, offered, Path(pipeline).resolve().name)
    with replacing(output) as staged_output, replacing(config) as staged_config:
        staged_output.write_bytes(contents[0])
        staged_config.write_bytes(contents[1])

    characters = sum(len(passages[index].text) for index in chosen)
    typer.echo(f"Chose {len(chosen):,} of {len(passages):,} passages, with {characters:,} characters.", err=True)
    typer.echo(f"In {tool}, set up the labels from {config}, then import {output}.", err=True)
    if failures:
        typer.echo(f"{len(failures)} of {len(files)} files failed. The choice is from the rest.", err=True)
        raise typer.Exit(1)


def _outputs(tool: Tool | None, output: Path | None) -> tuple[Tool, Path, Path]:
    """The tool, the file of passages, and the file of labels. Each tool imports only its own suffix."""
    tool = tool or (Tool.doccano if output and output.suffix.lower() == ".jsonl" else Tool.label_studio)
    suffix, config_suffix = _SUFFIXES[tool]
    output = output or Path(f"to-label{suffix}")
    if output.suffix.lower() != suffix:
        raise InputError(f"Cannot write {output} for {tool}. End it with .json for Label Studio, .jsonl for doccano.")
    return tool, output, output.with_suffix(config_suffix)


def _short_pieces(passage: "Passage", limit: int) -> Iterator["Passage"]:
    for start, text in _cut(passage.text, limit):
        location = f"{passage.location}, from character {start + 1}" if start else passage.location
        yield passage._replace(text=text, location=location)


def _cut(text: str, limit: int) -> Iterator[tuple[int, str]]:
    """(start, piece). Line ends become LF, the only kind that every labelling tool counts alike."""
    start = 0
    while start < len(text):
        end = start + limit
        if end < len(text):
            end = next((cut.end() for cuts in _CUTS if (cut := cuts.match(text, start, end))), end)
        yield start, re.sub("\r\n?", "\n", text[start:end])
        start = end


def _as_predicted(result: "Result") -> "Predicted":
    from ..corpus.formats import Entry
    from ..corpus.records import Entity, Record

    passage, spans = result.passage, result.spans
    record = Record(passage.text, tuple(Entity(span.start, span.end, span.label) for span in spans))
    entry = Entry(record, {"source": passage.source, "location": passage.location}, passage.location)
    return entry, [span.confidence for span in spans]


def _labels_of(nlp: "Language") -> list[str]:
    finders = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
    return [label for name in finders for label in nlp.pipe_labels.get(name, ())]
