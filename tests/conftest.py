"""Tiny models, trained once through the real configs on a toy corpus. Nothing is downloaded."""

import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parents[1]
EQUIPMENT = [
    "离心泵",
    "轴承",
    "减速机",
    "分离器",
    "冷却泵",
    "F7机架",
    "解吸塔塔底蒸汽发生器",
    "解吸塔",
    "蒸汽发生器",
    "阀门",
]
MATERIALS = ["甲醇", "氮气", "循环水", "润滑油"]
CLAUSES = [
    "更换{E}的{E}",
    "更换 {E}的{E}",
    "{E}漏油",
    "{E}故障",
    "{E}漏水",
    "{M}进入{E}",
    "检查{E}",
    "补充{M}",
    "巡检记录",
]
FILLER = "今日天气情况正常无异"
TINY_BERT = {"1_bert.frozen_layers": 0, "1_bert.relative_learn_rate": 0.5}
TINY_LAYERS = {
    "bert_imseq2seq": TINY_BERT | {"2_imseq2seq.width": 32},
    "bert_bilstm": TINY_BERT | {"2_bilstm.width": 16},
    "elmo_dcnn": {"1_chars.width": 16, "3_dcnn.filters": 16, "5_bilstm.width": 16, "6_bilstm.width": 16},
    "small": {"1_chars.width": 16, "2_bigrams.rows": 101, "3_cnn.width": 32},
}


def toy_lines(count, seed=0):
    rng = random.Random(seed)

    def clause():
        text = rng.choice(CLAUSES)
        while "{" in text:
            text = text.replace("{E}", f"⟦{rng.choice(EQUIPMENT)}|EQU⟧", 1)
            text = text.replace("{M}", f"⟦{rng.choice(MATERIALS)}|MAT⟧", 1)
        return text

    def filler():
        return rng.choice(["", "，", "0" * 6, "".join(rng.choices(FILLER, k=8))])

    def line():
        if rng.random() < 0.2:
            return f"{filler()}{filler()}⟦{rng.choice(EQUIPMENT)}|EQU⟧{filler()}{filler()}"
        return "".join(rng.choice(["", filler()]) + clause() for _ in range(rng.randint(1, 3))) + rng.choice(["", "。"])

    return [line() for _ in range(count)]


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """A folder with a toy corpus, a tiny random BERT, character vectors and a language model."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    from spacy_domain_ner.corpus.markup import parse_markup
    from spacy_domain_ner.corpus.records import write_docbin
    from spacy_domain_ner.training import pretraining

    folder = tmp_path_factory.mktemp("workspace")
    records = [parse_markup(line) for line in toy_lines(640)]
    write_docbin(records[:600], folder / "train.spacy")
    write_docbin(records[600:], folder / "dev.spacy")
    characters = sorted({char for record in records for char in record.text.lower()} | {",", "王", "李", "工"})
    tokens = ["[PAD]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##a", "##b", *characters]
    BertTokenizer({token: i for i, token in enumerate(tokens)}).save_pretrained(folder / "bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    bert = BertModel(BertConfig(vocab_size=len(tokens), **sizes))
    bert.embeddings.word_embeddings.weight.data.normal_()
    bert.save_pretrained(folder / "bert")
    pretraining.write_char_vectors(str(folder / "bert"), folder / "chars.npz")
    texts = [record.text for record in records]
    pretraining.train_language_model(texts, folder / "chars.npz", folder / "elmo.pt", steps=10, width=16)
    return folder


@pytest.fixture(scope="session")
def tiny_overrides(workspace):
    """The overrides that make one of the real configs tiny."""

    def overrides(config):
        files = {"train": "train.spacy", "dev": "dev.spacy", "bert": "bert"}
        files |= {"char_vectors": "chars.npz", "language_model": "elmo.pt"}
        wanted = spacy.util.load_config(ROOT / "configs" / f"{config}.cfg")["paths"]
        return {
            **{f"paths.{name}": str(workspace / file) for name, file in files.items() if name in wanted},
            **{f"components.ner.model.layers.{key}": value for key, value in TINY_LAYERS[config].items()},
            "training.max_steps": 300,
            "training.eval_frequency": 300,
            "training.batcher.tokens": 400,
            "training.optimizer.learn_rate.initial_rate": 0.02,
            "training.optimizer.learn_rate.warmup_steps": 5,
        }

    return overrides


@pytest.fixture(scope="session")
def trained(workspace, tiny_overrides):
    """The folder of a tiny pipeline, by its config's name. "exported" is the small one in ONNX."""
    from spacy_domain_ner import workflow
    from spacy_domain_ner.training.staging import train_staged

    @cache
    def folder(name):
        if name == "exported":
            workflow.export(folder("small"), workspace, workspace / name)
        else:
            train_staged(ROOT / "configs" / f"{name}.cfg", workspace / name, tiny_overrides(name))
        return workspace / name

    return folder


@pytest.fixture(scope="session", params=[*TINY_LAYERS, "exported"])
def tiny(request, trained):
    """Each kind of tiny pipeline in turn."""
    return spacy.load(trained(request.param))


def entities(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def confidences(doc):
    return [span._.confidence for span in doc.ents]


def run_spacy(*arguments, overrides=()):
    options = [part for key, value in dict(overrides).items() for part in (f"--{key}", value)]
    command = [sys.executable, "-m", "spacy", *map(str, [*arguments, *options])]
    return subprocess.run(command, capture_output=True, text=True)
