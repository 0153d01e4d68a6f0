"""`spacy-domain-ner convert`."""

from pathlib import Path
from typing import Annotated

import typer


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A labelled file. Its format is told from its content.")],
    output: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="A .jsonl, .txt (corpus), .spacy, .bio, .bioe, .bmes, .bioes, .biluo or .json (Label Studio) file.",
        ),
    ],
    *,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="jsonl, corpus, spacy, bio, bioe, bmes, bioes, biluo, cluener, doccano or label-studio.",
            show_default="from OUT's suffix",
        ),
    ] = None,
    labels: Annotated[str | None, typer.Option(help="Refuse any label but these, such as EQU,MAT.")] = None,
    offsets: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What IN's offsets count, if it does not show: characters, utf-16, graphemes or crlf-as-one.",
        ),
    ] = None,
) -> None:
    """Convert labelled text from one format to another."""
    from ..corpus.formats import encode_entries, output_format, read_entries
    from ..reports.outputs import refuse_overwriting, replacing

    chosen = output_format(output, to)
    refuse_overwriting([output], [source])
    entries = read_entries(source, [label.strip() for label in labels.split(",")] if labels else None, offsets)
    with replacing(output) as staged:
        staged.write_bytes(encode_entries(entries, chosen, source))
    entities = sum(len(entry.record.entities) for entry in entries)
    typer.echo(f"Converted {len(entries):,} records with {entities:,} entities to {output} ({chosen}).", err=True)
