"""What the papers require of each PyTorch module."""

import pytest
import spacy
import torch
from transformers import BertConfig, BertModel

from spacy_domain_ner.layers.batch import Batch
from spacy_domain_ner.nn.bilstm import BiLSTM
from spacy_domain_ner.nn.dcnn import DCNN
from spacy_domain_ner.nn.dilated import DilatedCNN
from spacy_domain_ner.nn.elmo import BiLM, ELMo
from spacy_domain_ner.nn.imseq2seq import Imseq2seq
from spacy_domain_ner.nn.int8_bert import Int8Bert
from spacy_domain_ner.tagging.characters import folded_codes

MASK = torch.arange(9) < torch.tensor([[9], [4]])


@pytest.fixture
def vectors():
    torch.manual_seed(0)
    return torch.randn(2, 9, 6)


@pytest.mark.parametrize(
    "build",
    [
        lambda: BiLSTM(6, 5),
        lambda: DilatedCNN(6, 5, [1, 2]),
        lambda: Imseq2seq(6, 8, 5, True, 0.5),
        *(lambda height=height: DCNN(6, 5, height, True) for height in range(2, 9)),
    ],
)
def test_padding_does_not_reach_real_characters(vectors, build):
    module = build().eval()
    padded, alone = module(vectors + 100 * ~MASK[..., None], MASK), module(vectors[1:, :4], MASK[1:, :4])
    if isinstance(module, Imseq2seq):
        padded, alone = padded[0], alone[0]
    torch.testing.assert_close(padded[1:, :4], alone)


def test_prediction_never_sees_gold_labels(vectors):
    module, gold = Imseq2seq(6, 8, 5, True, teacher_forcing=1.0), torch.randint(5, (2, 9))
    assert not torch.allclose(module(vectors, MASK, gold)[0], module(vectors, MASK, 4 - gold)[0])
    module.eval()
    assert torch.equal(module(vectors, MASK, gold)[0], module(vectors, MASK)[0])


@pytest.mark.parametrize("preliminary", [True, False])
def test_without_teacher_forcing_training_computes_what_prediction_does(vectors, preliminary):
    module = Imseq2seq(6, 8, 5, preliminary, teacher_forcing=0.0)
    emissions, loss = module(vectors, MASK, torch.randint(5, (2, 9)))
    torch.testing.assert_close(emissions, module.eval()(vectors, MASK)[0])
    assert (loss is not None) == preliminary


def test_the_second_half_of_dcnn_is_the_same_at_every_position(vectors):
    local, sentence = DCNN(6, 5, 3, True)(vectors, MASK).chunk(2, dim=2)
    assert (sentence == sentence[:, :1]).all()
    assert not (local == local[:, :1]).all()


def test_each_language_model_reads_one_way():
    model = BiLM("abcd", 4, 2).eval()
    first, second = (model(torch.tensor([list(text)]))[-1, 0] for text in (b"abcd", b"abdd"))
    assert torch.equal(first[:2, :4], second[:2, :4])
    assert torch.equal(first[3:, 4:], second[3:, 4:])
    assert not torch.equal(first[:2, 4:], second[:2, 4:])


def test_elmo_learns_only_its_mix():
    assert [name for name, p in ELMo("ab", 4, 2).named_parameters() if p.requires_grad] == ["layer_weights", "scale"]


def test_word_boundaries_follow_the_paper(trained):
    layer = spacy.load(trained("elmo_dcnn")).get_pipe("ner").model.layers[1]
    embedded = layer.predict(Batch(folded_codes("离心泵的轴承")[None])).vectors[0]
    assert (embedded == layer.module.weight.detach().numpy()[[1, 2, 3, 0, 1, 3]]).all()


def test_int8_bert_is_close_to_float_and_independent_of_the_batch():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    bert = BertModel(BertConfig(vocab_size=20, initializer_range=0.2, **sizes)).eval()
    for parameter in bert.parameters():
        parameter.data += 0.1 * torch.randn(parameter.shape)  # so that biases count too
    ids, lengths, int8 = torch.randint(20, (2, 9)), torch.tensor([9, 4]), Int8Bert()
    together, alone = int8(bert, ids, lengths), int8(bert, ids[1:, :4], lengths[1:])
    torch.testing.assert_close(alone, bert(ids[1:, :4]).last_hidden_state, atol=0.15, rtol=0)
    torch.testing.assert_close(together[1:, :4], alone)
