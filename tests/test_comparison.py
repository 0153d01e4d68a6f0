"""The papers' baselines, and the workflow step that compares them."""

import pytest
import spacy
from conftest import toy_lines
from spacy.training.initialize import init_nlp

from spacy_domain_ner import InputError, workflow

LAYERS = {
    "crf": "NgramScores CRF",
    "seq2seq_crf": "CharVectors Imseq2seq CRF",
    "bilstm_crf": "CharVectors BiLSTM Emissions CRF",
    "imseq2seq_crf": "CharVectors Imseq2seq CRF",
    "bert_bilstm_crf": "Bert BiLSTM Emissions CRF",
    "bert_imseq2seq_crf": "Bert Imseq2seq CRF",
    "cnn_bilstm_crf": "CharVectors WordBoundaries DCNN BiLSTM BiLSTM Emissions CRF",
    "dcnn_bilstm_crf": "CharVectors WordBoundaries DCNN BiLSTM BiLSTM Emissions CRF",
    "elmo_dcnn_bilstm_crf": "CharVectors WordBoundaries DCNN ELMo BiLSTM BiLSTM Emissions CRF",
}


@pytest.mark.parametrize(("name", "layers"), LAYERS.items())
def test_each_row_of_the_papers_tables_is_a_config(name, layers, workspace, tmp_path):
    workflow.variant(name, tmp_path / "variant.cfg")
    config = spacy.util.load_config(tmp_path / "variant.cfg")
    config["paths"] |= {split: str(workspace / "dev.spacy") for split in ("train", "dev")}
    config["paths"] |= {"bert": str(workspace / "bert"), "language_model": str(workspace / "elmo.pt")}
    built = {layer.name: layer for layer in init_nlp(config).get_pipe("ner").model.layers}
    assert list(built) == list(dict.fromkeys(layers.split()))
    if "Imseq2seq" in built:
        assert (built["Imseq2seq"].module.preliminary is None) == (name == "seq2seq_crf")
    if "DCNN" in built:
        assert (built["DCNN"].module.sentence is None) == (name == "cnn_bilstm_crf")


def test_a_comparison_resumes_and_reruns_only_what_changed(tmp_path):
    for name, seed in (("train", 0), ("test", 1)):
        (tmp_path / f"{name}.txt").write_text("\n".join(toy_lines(200, seed)), encoding="utf-8")

    def compare(seeds, steps=60):
        paths = {"train": tmp_path / "train.txt", "tests": [tmp_path / "test.txt"], "output": tmp_path / "out"}
        workflow.compare(**paths, models="crf", steps=steps, seeds=seeds)
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "out" / "runs").iterdir()}

    first, second = compare(seeds=1), compare(seeds=2)
    assert len(second) == 2
    assert first.items() < second.items()
    _, model, _, _, f1, by_seed, *_ = (tmp_path / "out" / "table.md").read_text().splitlines()[2][2:].split(" | ")
    assert (model, len(by_seed.split(","))) == ("crf", 2)
    assert float(f1) > 90
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {"models.png", "labels.png"}
    assert len(compare(seeds=1, steps=5)) == 3


def test_an_unknown_model_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="hotrolling.*bilstm_crf"):
        workflow.variant("lstm", tmp_path / "variant.cfg")
