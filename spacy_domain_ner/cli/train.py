"""`spacy-domain-ner train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, require_extra
from . import inputs


class ModelName(StrEnum):
    small = "small"
    elmo_dcnn = "elmo-dcnn"
    bert_bilstm = "bert-bilstm"
    bert_imseq2seq = "bert-imseq2seq"


def train(
    data: Annotated[Path | None, typer.Argument(help="Labelled text, in any format that `convert` reads.")] = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the pipeline.")],
    model: Annotated[ModelName | None, typer.Option(help="The model to train.", show_default="small")] = None,
    base: Annotated[
        str | None, typer.Option(help="A pipeline to adapt: hazop, hotrolling, accident or any of ours.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Labelled text to score on.", show_default="a tenth of DATA")
    ] = None,
    raw: Annotated[list[Path] | None, typer.Option(help="Unlabelled documents or folders. May be repeated.")] = None,
    teacher: Annotated[
        str | None, typer.Option(help="The pipeline that learns DATA and labels --raw.", show_default="--base, or BERT")
    ] = None,
    terms: inputs.Terms = None,
    terms_label: inputs.TermsLabel = None,
    term_coverage: Annotated[
        float, typer.Option(min=0.01, max=1, help="About what share of the names in --raw the terms match.")
    ] = 0.5,
    bert: Annotated[str | None, typer.Option(help="A BERT's name or folder.", show_default="bert-base-chinese")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps.", show_default="by the data's size")] = None,
    seed: int = 0,
    gpu_id: Annotated[int, typer.Option(help="A GPU's number, or -1 for the CPU.")] = -1,
) -> None:
    """Train a pipeline on your own labels, term lists or unlabelled documents."""
    require_extra("train", "torch", "torchcrf", "spacy_transformers", "onnx")
    from ..corpus.formats import read_labelled
    from ..documents import read_passages
    from ..evaluation import write_evaluation_page
    from ..reports.outputs import refuse_overwriting
    from ..rules.lists import read_list
    from ..training.adaptation import Request, build_pipeline, hold_out

    if model and base:
        raise InputError("Give either --model or --base: an adapted pipeline keeps its base's model.")
    if teacher and (terms or not raw):
        raise InputError("A --teacher labels --raw text in place of --terms. Give --raw, and no --terms.")
    output = output.resolve()
    page = output.with_name(
        f"{output.name}-evaluation.html"
    )  # outside the folder, whose wheel must hold no user's text
    given = [path for path in (data, test, *(raw or ()), *(terms or ())) if path]
    refuse_overwriting([page], given)
    if inside := [path for path in given if path.resolve().is_relative_to(output)]:
        raise InputError(f"{inside[0]} is inside {output}, which would be replaced. Name another folder.")

    records = read_labelled(data) if data else []
    labelled, held_out = (records, read_labelled(test)) if test else hold_out(records)
    overrides: dict[str, Any] = {"system.seed": seed}
    overrides |= {"paths.bert": bert} if bert else {}
    request = Request(
        labelled=labelled,
        raw=[passage.text for passage in read_passages(raw or [])],
        terms=[entry for path in terms or () for entry in read_list(path, terms_label)],
        term_coverage=term_coverage,
        model=(model or ModelName.small).name,
        base=base,
        teacher=teacher,
        overrides=overrides | ({"training.max_steps": steps} if steps else {}),
        gpu=gpu_id,
    )
    nlp = build_pipeline(request, held_out, output)
    typer.echo(f"The pipeline is in {output}.")
    if held_out:
        write_evaluation_page(nlp, held_out, labelled, page)
        typer.echo(f"F1 {100 * (nlp.meta['performance']['ents_f'] or 0):.1f} on {len(held_out)} passages: see {page}")
