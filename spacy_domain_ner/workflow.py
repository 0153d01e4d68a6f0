"""The steps that project.yml runs: `python -m spacy_domain_ner.workflow STEP`.

A pipeline is named zh_<domain>_ner…, after its domain's folder in assets/.
"""

import json
import shutil
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides, setup_gpu, show_validation_error
from spacy.cli.evaluate import evaluate as spacy_evaluate

from .comparison.report import write_report
from .comparison.runs import Trial, run_all
from .comparison.variants import expand_groups, variant_config
from .corpus.audit import audit as audit_splits
from .corpus.domain import SPLITS, Domain, split_records
from .corpus.formats import read_labelled
from .corpus.pool import varied_texts
from .corpus.records import read_docbin, write_docbin
from .corpus.terms import read_terms
from .errors import InputError, TrainingDiverged
from .evaluation import write_evaluation_page
from .textfiles import read_lines
from .training import packaging, pretraining
from .training.crossvalidation import disagreements
from .training.distillation import label_texts, mix
from .training.export import export_pipeline
from .training.staging import staged, train_staged

MODELS = Path("training", "models")  # recognisers alone
PIPELINES = Path("training", "pipelines")  # with their other components

PathOption = Annotated[Path, typer.Option()]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


@app.command()
def convert(domain: Path, corpus: Path, limit: int | None = None) -> None:
    """Split a domain's corpus into train.spacy, dev.spacy and test.spacy, of at most `limit` sentences each."""
    for name, records in split_records(Domain(domain).records()).items():
        if not records:
            raise InputError(f"{domain} has too few sentences to fill a {name} split. Add at least 100.")
        write_docbin(records[:limit], corpus / f"{name}.spacy")


@app.command()
def audit(corpus: Path, report: Path) -> None:
    """Report duplicates, overlap between splits, and names labelled in different ways."""
    found = audit_splits({name: read_docbin(corpus / f"{name}.spacy") for name in SPLITS})
    _write_json(report, found)
    print(
        f"{corpus}: {len(found['duplicates'])} duplicates, {sum(map(len, found['overlap_with_train'].values()))} "
        f"held-out sentences that overlap training, {len(found['labelled_in_different_ways'])} divided names: {report}"
    )


@app.command(context_settings=_TAKES_OVERRIDES)
def crossvalidate(context: typer.Context, domain: Path, config: Path, report: Path, folds: int = 3) -> None:
    """List the sentences whose labels a model that never saw them disputes, surest first."""
    rows = disagreements(Domain(domain), config, folds, parse_config_overrides(context.args))
    _write_json(report, sorted(rows, key=lambda row: -row["confidence"]))


@app.command()
def vectors(bert: str, output: Path) -> None:
    """Derive character vectors from a BERT."""
    pretraining.write_char_vectors(bert, output)


@app.command()
def language_model(
    corpora: list[Path], vectors: PathOption, output: PathOption, steps: int = 600, raw: str = "", gpu: int = -1
) -> None:
    """Train ELMo's language model on the text of .spacy files, and on a `raw` text file of your own."""
    setup_gpu(gpu)
    texts = [record.text for path in corpora for record in read_docbin(path)]
    pretraining.train_language_model(texts + (read_lines(Path(raw)) if raw else []), vectors, output, steps)


@app.command(context_settings=_TAKES_OVERRIDES)
def train(context: typer.Context, config: Path, corpus: Path, output: Path, gpu: int = -1) -> None:
    """`spacy train` on a corpus folder, keeping the earlier model until the new one is done."""
    paths = {f"paths.{name}": str(corpus / f"{name}.spacy") for name in ("train", "dev")}
    train_staged(config, output, paths | parse_config_overrides(context.args), gpu)


@app.command()
def distil(teacher: Path, domain: Path, corpus: Path, output: Path, characters: int = 600_000, gpu: int = -1) -> None:
    """Write a corpus folder for a student: the gold sentences, mixed with varied text that the teacher labels."""
    setup_gpu(gpu)
    gold = read_docbin(corpus / "train.spacy")
    taught = label_texts(spacy.load(teacher), varied_texts(gold, read_terms(domain / "terms")), characters)
    write_docbin(mix(gold, taught), output / "train.spacy")
    shutil.copy(corpus / "dev.spacy", output)


@app.command()
def export(model: Path, corpus: Path, output: Path) -> None:
    """Export a small model to int8 ONNX."""
    nlp = export_pipeline(spacy.load(model), [record.text for record in read_docbin(corpus / "dev.spacy")])
    with staged(output) as folder:
        nlp.to_disk(folder)


@app.command()
def assemble(names: list[str], root: Path = Path()) -> None:
    """Join each trained recogniser to the other components in configs/<domain>.cfg."""
    for name in names:
        domain = _domain_of(name).folder.name
        config_path = Path("configs", f"{domain}.cfg")
        with show_validation_error(config_path):
            config = spacy.util.load_config(config_path, {"paths.model": str(root / MODELS / name)}, interpolate=False)
            if "corpus" in config["paths"]:
                config["paths"]["corpus"] = str(root / "corpus" / domain / "train.spacy")
            nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        with nlp.select_pipes(disable="ner"):
            nlp.initialize()
        with staged(root / PIPELINES / name) as folder:
            nlp.to_disk(folder)


@app.command()
def evaluate(names: list[str], root: Path = Path(), gpu: int = -1) -> None:
    """Run `spacy evaluate` on each pipeline's test split, and write its evaluation page."""
    (root / "metrics").mkdir(exist_ok=True)
    for name in names:
        pipeline, corpus = root / PIPELINES / name, root / "corpus" / _domain_of(name).folder.name
        spacy_evaluate(str(pipeline), corpus / "test.spacy", root / "metrics" / f"{name}.json", gpu, silent=False)
        test, trained_on = (read_docbin(corpus / f"{split}.spacy") for split in ("test", "train"))
        write_evaluation_page(spacy.load(pipeline), test, trained_on, root / "metrics" / f"{name}.html", name)


@app.command()
def package(names: list[str], root: Path = Path(), ship: bool = False) -> None:
    """Build each pipeline's wheel, with its model card. With `ship`, also put the pipeline inside our package."""
    for name in names:
        domain = _domain_of(name)
        scores: Any = srsly.read_json(root / "metrics" / f"{name}.json")
        with packaging.described_copy(root / PIPELINES / name, domain, scores) as described:
            packaging.build_wheel(described, root / "packages")
            if ship:
                with staged(Path("spacy_domain_ner", "pipelines", domain.folder.name)) as folder:
                    shutil.copytree(described, folder)


@app.command()
def smoke(names: list[str], report: PathOption, root: Path = Path()) -> None:
    """Check that each wheel installs, loads offline, and finds what its pipeline found before packaging."""
    found = {}
    for name in names:
        found[name] = packaging.smoke_test(root / PIPELINES / name, root / "packages", _domain_of(name).example)
        print(name, *(f"{text}|{label}" for text, label in found[name]))
    _write_json(report, found)


@app.command()
def variant(name: str, output: Path) -> None:
    """Write the whole config of a model in configs/variants.yml, for `spacy train`."""
    variant_config(name).to_disk(output, interpolate=False)


@app.command()
def compare(
    train: Path,
    tests: list[Path],
    output: PathOption,
    models: Annotated[str, typer.Option(help="Names from configs/variants.yml, with commas between.")] = "hotrolling",
    steps: int = 800,
    seeds: int = 3,
    bert: str = "google-bert/bert-base-chinese",
    pretrained: Path = Path("pretrained"),
    gpu: int = -1,
    jobs: int = 1,
) -> None:
    """Train each model on one labelled file, score it on the others, and write a table and plots."""
    names = expand_groups(models.split(","))
    paths = {"bert": bert, "char_vectors": str(pretrained / "chars.npz"), "language_model": str(pretrained / "elmo.pt")}
    by_name = {f"{path.parent.name}/{path.stem}": read_labelled(path) for path in tests}
    trial = Trial(read_labelled(train), by_name, steps, seeds, paths, gpu)
    print(write_report(run_all(names, trial, output / "runs", jobs), output))


def _domain_of(name: str) -> Domain:
    return Domain(Path("assets", name.removeprefix("zh_").partition("_ner")[0]))


def _write_json(path: Path, data: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, ensure_ascii=False, indent=1), encoding="utf-8")


if __name__ == "__main__":
    try:
        app()
    except (InputError, TrainingDiverged) as error:
        raise SystemExit(f"Error: {error}") from None
