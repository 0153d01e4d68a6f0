"""`spacy-domain-ner evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import inputs

if TYPE_CHECKING:
    from ..evaluation.scores import Estimate


def evaluate(
    data: Annotated[Path, typer.Argument(help="A labelled file, in any format that convert reads.")],
    *,
    pipeline: inputs.Pipeline,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .html page to write.")] = Path("evaluation.html"),
    train: Annotated[
        list[Path] | None,
        typer.Option(help="What the pipeline was trained on, to score seen and unseen names. May be repeated."),
    ] = None,
) -> None:
    """Score a pipeline on labelled text, and write a page of its scores and errors."""
    from .. import load
    from ..corpus.formats import read_labelled
    from ..evaluation import write_evaluation_page
    from ..reports.outputs import refuse_overwriting

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The evaluation is a page. End the name {output} with .html.")
    refuse_overwriting([output], [data, *(train or ())])
    test_records = read_labelled(data)
    train_records = [record for path in train or () for record in read_labelled(path)]
    title = f"{Path(pipeline).resolve().name} on {data.name}".encode(errors="replace").decode()
    overall = write_evaluation_page(load(pipeline), test_records, train_records, output, title).overall
    for name, estimate in (("Precision", overall.precision), ("Recall", overall.recall), ("F1", overall.f1)):
        typer.echo(f"{name:<10}{_describe(estimate)}")
    typer.echo(f"Wrote {output}.", err=True)


def _describe(estimate: "Estimate | None") -> str:
    if estimate is None:
        return "undefined: there is no entity to count"
    return f"{100 * estimate.value:5.1f}  (95% interval {100 * estimate.low:.1f}–{100 * estimate.high:.1f})"
