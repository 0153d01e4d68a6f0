"""`spacy-domain-ner graph`."""

from pathlib import Path
from typing import Annotated

import typer

from . import inputs


def graph(
    paths: inputs.Paths = None,
    *,
    pipeline: inputs.Pipeline,
    output: Annotated[
        Path, typer.Option("--output", "-o", file_okay=False, help="A folder for GraphML and Neo4j's CSV.")
    ],
    terms: inputs.Terms = None,
    terms_label: inputs.TermsLabel = None,
    min_confidence: inputs.MinConfidence = 0.0,
    accident_per: inputs.AccidentPer = None,
    stdin_format: inputs.StdinFormat = inputs.TextFormat.txt,
    processes: inputs.Processes = None,
    ray: inputs.Ray = None,
) -> None:
    """Build a knowledge graph from documents."""
    from ..graph import FILE_NAMES, build_graph, write_graph

    with inputs.results_for(
        paths,
        [output / name for name in FILE_NAMES],
        pipeline,
        terms=terms,
        terms_label=terms_label,
        min_confidence=min_confidence,
        accident_per=accident_per,
        stdin_format=stdin_format,
        processes=processes,
        ray=ray,
    ) as results:
        built = build_graph(results)
        write_graph(built, output)
        typer.echo(f"Wrote {len(built):,} nodes and {built.size():,} edges to {output}.", err=True)
        if not built.size():
            typer.echo(
                "No edges were found. HAZOP edges need a worksheet whose header has 偏差, and 原因, 后果 or 保护措施.",
                err=True,
            )
