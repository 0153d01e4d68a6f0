"""Train and score each model. Every finished run is kept, so a comparison can be stopped and resumed."""

import hashlib
import io
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_dict
from thinc.api import Config
from tqdm import tqdm

from ..corpus.records import Record, write_docbin
from ..reports.outputs import replacing
from ..training.staging import train_staged
from .variants import variant_config

_TOKENS_A_STEP = 1000
_DROPOUT_WITHOUT_BERT = 0.4
_SHOWN_AT_START = 20  # records, for the one evaluation that `spacy train` insists on

Result = dict[str, Any]  # "seconds" of training, and spaCy's scores on each test set under "tests"


class Trial(NamedTuple):
    """What all the models of a comparison share."""

    train: Sequence[Record]
    tests: Mapping[str, Sequence[Record]]
    steps: int
    seeds: int  # a model with BERT gets one
    paths: Mapping[str, str]  # bert, char_vectors and language_model
    gpu: int = -1


def run_all(names: Sequence[str], trial: Trial, folder: Path, jobs: int = 1) -> dict[str, list[Result]]:
    """Each model's results, one for each seed. A run is reused only if its config and data are the same."""
    data = repr((trial.train, trial.tests)).encode()
    configs, files = {}, {}
    for name in names:
        with_bert = "bert" in variant_config(name)["paths"]
        for seed in range(1 if with_bert else trial.seeds):
            config = _with_budget(variant_config(name), trial, seed, with_bert)
            file = folder / f"{hashlib.sha256(data + config.to_bytes(interpolate=False)).hexdigest()[:16]}.json"
            configs[file], files[name, seed] = config.to_str(interpolate=False), file
    pool = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        runs = [pool.submit(_run, config, trial, file) for file, config in configs.items() if not file.exists()]
        for run in tqdm(as_completed(runs), "Training", len(configs), initial=len(configs) - len(runs), unit="model"):
            run.result()
    finally:
        pool.shutdown(cancel_futures=True)
    results: dict[str, list[Any]] = {name: [] for name in names}
    for (name, _), file in files.items():
        results[name].append(srsly.read_json(file))
    return results


def _with_budget(config: Config, trial: Trial, seed: int, with_bert: bool) -> Config:
    settings = {
        "system.seed": seed,
        "corpora.train.augmenter.first.level": 0.0,
        "corpora.train.augmenter.second.level": 0.0,
        "training.max_steps": trial.steps,
        "training.eval_frequency": trial.steps,
        "training.batcher.tokens": _TOKENS_A_STEP,
        "training.optimizer.learn_rate.warmup_steps": trial.steps // 20,
        "training.dropout": config["training"]["dropout"] if with_bert else _DROPOUT_WITHOUT_BERT,
        **{f"paths.{name}": path for name, path in trial.paths.items() if name in config["paths"]},
    }
    return config.merge(dot_to_dict(settings))


def _run(config: str, trial: Trial, file: Path) -> None:
    with TemporaryDirectory() as name, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        scratch = Path(name)
        (scratch / "config.cfg").write_text(config, encoding="utf-8")
        write_docbin(trial.train, scratch / "train.spacy")
        write_docbin(trial.train[:_SHOWN_AT_START], scratch / "dev.spacy")
        paths = {f"paths.{split}": str(scratch / f"{split}.spacy") for split in ("train", "dev")}
        start = time.perf_counter()
        train_staged(scratch / "config.cfg", scratch / "model", paths, trial.gpu)
        seconds = time.perf_counter() - start
        nlp = spacy.load(scratch / "model")
    nlp(trial.train[0].text)  # the first call loads dictionaries and graphs, which must not count against speed
    tests = {name: _score(nlp, records) for name, records in trial.tests.items()}
    with replacing(file) as staged:
        srsly.write_json(staged, {"seconds": seconds, "tests": tests})


def _score(nlp: Language, records: Sequence[Record]) -> dict[str, Any]:
    return nlp.evaluate([Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab)) for record in records])
