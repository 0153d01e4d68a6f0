"""`spacy-domain-ner extract`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from . import inputs


def extract(
    paths: inputs.Paths = None,
    *,
    pipeline: inputs.Pipeline,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .jsonl, .csv, .xlsx, .html or .spacy file.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="One passage, in place of files.")] = None,
    terms: inputs.Terms = None,
    terms_label: inputs.TermsLabel = None,
    min_confidence: inputs.MinConfidence = 0.0,
    accident_per: inputs.AccidentPer = None,
    stdin_format: inputs.StdinFormat = inputs.TextFormat.txt,
    processes: inputs.Processes = None,
    ray: inputs.Ray = None,
) -> None:
    """Find the entities in documents. With no -o: a table on a terminal, and JSON Lines in a pipe."""
    from ..reports.terminal import print_table
    from ..reports.writers import json_line, write_results

    with inputs.results_for(
        paths,
        [output] if output else [],
        pipeline,
        text=text,
        terms=terms,
        terms_label=terms_label,
        min_confidence=min_confidence,
        accident_per=accident_per,
        stdin_format=stdin_format,
        processes=processes,
        ray=ray,
    ) as results:
        if output:
            write_results(results, output)
        elif sys.stdout.isatty():
            print_table(results)
        else:
            sys.stdout.buffer.writelines(map(json_line, results))
            sys.stdout.flush()
