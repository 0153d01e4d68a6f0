"""The options that `extract` and `graph` share, and the run over the files that they name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError

if TYPE_CHECKING:
    from ..documents import Result


class TextFormat(StrEnum):
    txt = "txt"
    csv = "csv"
    tsv = "tsv"
    jsonl = "jsonl"


class AccidentUnit(StrEnum):
    file = "file"
    passage = "passage"


Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files, folders, or - for standard input: txt, md, csv, tsv, jsonl, xlsx, xls, docx, pdf.",
        readable=False,  # one unreadable file must not stop the others
    ),
]
Pipeline = Annotated[
    str, typer.Option("--pipeline", "-p", help="hazop, hotrolling, accident, an installed pipeline, or a folder.")
]
Terms = Annotated[
    list[Path] | None, typer.Option(help="A .txt, .csv or .xlsx list of your own terms. May be repeated.")
]
TermsLabel = Annotated[str | None, typer.Option(help="The label of listed terms that have none, such as EQU.")]
MinConfidence = Annotated[float, typer.Option(min=0, max=1, help="Leave out entities less probable than this.")]
AccidentPer = Annotated[
    AccidentUnit | None, typer.Option(help="What reports one accident.", show_default="a document, row or JSON line")
]
StdinFormat = Annotated[TextFormat, typer.Option(help="The format of text on standard input.")]
Processes = Annotated[int | None, typer.Option(min=1, help="Worker processes.", show_default="one for each core")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster: its host:port, or auto.")]


@contextmanager
def results_for(
    paths: list[Path] | None,
    outputs: list[Path],
    pipeline: str,
    *,
    terms: list[Path] | None,
    terms_label: str | None,
    accident_per: AccidentUnit | None,
    stdin_format: TextFormat,
    text: str | None = None,
    **options: Any,
) -> Iterator[Iterator["Result"]]:
    """The results, for a block that writes `outputs`. Files that fail are named, and make the exit status 1."""
    from tqdm import tqdm

    from .. import load
    from ..documents import Passage, find_files
    from ..extraction import add_terms, extract, tag_passages
    from ..reports.accidents import one_accident_per
    from ..reports.outputs import refuse_overwriting

    if text is not None and paths:
        raise InputError("Give either files or --text, not both.")
    if text is None and not paths and sys.stdin.isatty():
        raise InputError("There is no input. Name files or folders, or pipe text in.")
    files = [] if text is not None else find_files(paths or "-")
    refuse_overwriting(outputs, [*files, *(terms or ())])
    nlp = load(pipeline)
    if terms:
        add_terms(nlp, terms, terms_label)
    failures = []

    def report(error: InputError) -> None:
        failures.append(error)
        tqdm.write(f"Failed: {error}", file=sys.stderr)

    def results() -> Iterator["Result"]:
        if text is not None:
            yield from tag_passages([Passage(text, "", "")], nlp, **options)
            return
        result = None
        shown = sys.stderr.isatty()
        for result in extract(files, nlp, on_error=report, stdin_format=stdin_format, progress=shown, **options):
            yield result
        if failures and result is None:
            raise InputError("No text could be read, so nothing was written.")

    yield one_accident_per(accident_per.value, results()) if accident_per else results()
    if failures:
        typer.echo(f"{len(failures)} of {len(files)} files failed. The rest are in the output.", err=True)
        raise typer.Exit(1)
