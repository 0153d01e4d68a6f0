"""Build the peers: spaCy's stock recognisers, with the configs that `spacy init config` writes for Chinese.

usage: python benchmarks/peers.py [DOMAIN ...]     (after `spacy project run convert`)
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training.initialize import init_nlp

from spacy_domain_ner import DOMAINS
from spacy_domain_ner.training.staging import train_staged

PEERS = Path("training", "peers")
EPOCHS = 10


def corpus_paths(domain: str) -> dict[str, str]:
    return {f"paths.{split}": f"corpus/{domain}/{split}.spacy" for split in ("train", "dev")}


def stock_cnn(domain: str) -> Language:
    """Trained on our corpus at the first call, and kept."""
    if not (PEERS / domain).exists():
        with TemporaryDirectory() as scratch:
            init_config(lang="zh", pipeline=["ner"], optimize="efficiency").to_disk(Path(scratch, "stock.cfg"))
            settings = {"training.max_epochs": EPOCHS, "training.patience": 0, "training.eval_frequency": 1000}
            train_staged(Path(scratch, "stock.cfg"), PEERS / domain, corpus_paths(domain) | settings)
    return spacy.load(PEERS / domain)


def stock_transformer(domain: str) -> Language:
    """For timing only: it has our labels but is not trained, since BERT takes nearly all its time either way."""
    config = init_config(lang="zh", pipeline=["ner"], gpu=True)
    config["components"]["transformer"]["model"]["name"] = "google-bert/bert-base-chinese"
    config["paths"] |= {key.removeprefix("paths."): path for key, path in corpus_paths(domain).items()}
    return init_nlp(config)


if __name__ == "__main__":
    for name in sys.argv[1:] or DOMAINS:
        stock_cnn(name)
