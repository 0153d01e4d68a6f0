"""The CRF and the decoder, against brute-force enumeration of every legal path."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest
import torch
import torchcrf

from spacy_domain_ner.nn.crf import LegalCRF
from spacy_domain_ner.tagging.decoding import decode
from spacy_domain_ner.tagging.lattice import Lattice
from spacy_domain_ner.tagging.tags import UNKNOWN, allowed_tags, legal_transitions

N_TAGS = 5
LENGTHS = [3, 1, 6, 2, 5]


def random_case(seed, spread=2.0):
    torch.manual_seed(seed)
    crf = LegalCRF(N_TAGS)
    for parameter in crf.parameters():
        parameter.data.normal_()
    emissions = (spread * torch.randn(len(LENGTHS), max(LENGTHS), N_TAGS)).requires_grad_()
    return crf, emissions, torch.arange(max(LENGTHS)) < torch.tensor(LENGTHS)[:, None]


def is_legal(path):
    return all(tag == 0 or tag % 2 or before in (tag - 1, tag) for before, tag in zip((0, *path), path, strict=False))


def enumerate_paths(crf, emissions):
    paths = torch.tensor([path for path in product(range(N_TAGS), repeat=len(emissions)) if is_legal(path)])
    scores = emissions[torch.arange(len(emissions)), paths].sum(1) + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    return paths, scores + crf.start_transitions[paths[:, 0]] + crf.end_transitions[paths[:, -1]]


def spans_of(path):
    spans = []
    for i, tag in enumerate(path):
        if tag % 2:
            spans.append([i, i + 1, tag // 2])
        elif tag:
            spans[-1][1] = i + 1
    return map(tuple, spans)


def lattice_of(crf, emissions, mask):
    return Lattice(emissions[mask].detach().numpy(), crf.transition_scores().detach().numpy(), mask.sum(1).numpy())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("unknown_share", [0.0, 0.5])
def test_loss_and_gradients_match_enumeration(seed, unknown_share):
    crf, emissions, mask = random_case(seed)
    gold = torch.zeros(mask.shape, dtype=torch.long)
    expected = 0
    for row, length in enumerate(LENGTHS):
        paths, scores = enumerate_paths(crf, emissions[row, :length])
        tags = paths[torch.randint(len(paths), ())].masked_fill(torch.rand(length) < unknown_share, UNKNOWN)
        gold[row, :length] = tags
        expected += scores.logsumexp(0) - scores[((paths == tags) | (tags == UNKNOWN)).all(1)].logsumexp(0)
    loss = crf.loss(emissions, mask, torch.from_numpy(allowed_tags(gold.numpy(), N_TAGS)))
    inputs = [emissions, *crf.parameters()]
    torch.testing.assert_close(loss, expected, atol=1e-4, rtol=1e-4)
    gradients = torch.autograd.grad(loss, inputs), torch.autograd.grad(expected, inputs)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_marginals_match_enumeration():
    crf, emissions, mask = random_case(0)
    marginals = crf.marginals(emissions, mask)
    for row, length in enumerate(LENGTHS):
        paths, scores = enumerate_paths(crf, emissions[row, :length])
        expected = torch.einsum("p,ptk->tk", scores.softmax(0), torch.nn.functional.one_hot(paths, N_TAGS).float())
        torch.testing.assert_close(marginals[row, :length], expected, atol=1e-5, rtol=1e-4)
    assert not marginals[~mask].any()


@pytest.mark.parametrize("seed", range(8))
def test_decoder_finds_every_likely_span_with_its_exact_probability(seed):
    crf, emissions, mask = random_case(seed)
    if seed % 2:
        emissions = emissions + torch.tensor([0, 0, 6, 0, 6])  # favours I tags, even where they are illegal
    expected = defaultdict(float)
    for row, length in enumerate(LENGTHS):
        paths, scores = enumerate_paths(crf, emissions[row, :length])
        offset = sum(LENGTHS[:row])
        for path, probability in zip(paths.tolist(), scores.softmax(0).tolist(), strict=True):
            for start, end, label in spans_of(path):
                expected[offset + start, offset + end, label] += probability
    spans = decode(lattice_of(crf, emissions, mask))
    found = {(start, end, label): confidence for start, end, label, confidence in zip(*spans, strict=True)}
    assert found.keys() <= expected.keys()  # each is part of a legal path
    assert found == pytest.approx({span: expected[span] for span in found}, abs=1e-4)
    assert {span for span, probability in expected.items() if probability > 0.5} <= found.keys()
    assert (spans.starts[1:] >= spans.ends[:-1]).all()


def test_long_sentences_with_extreme_scores_agree_with_pytorch_crf():
    torch.manual_seed(0)
    crf, reference = LegalCRF(N_TAGS), torchcrf.CRF(N_TAGS, batch_first=True).double()
    scores = crf.transition_scores().detach().double().masked_fill(~torch.from_numpy(legal_transitions(N_TAGS)), -1e9)
    reference.transitions.data, reference.start_transitions.data = scores[:-1, :-1], scores[-1, :-1]
    reference.end_transitions.data = scores[:-1, -1]
    emissions, gold = 48 * torch.rand(1, 2000, N_TAGS), np.zeros((1, 2000), dtype=np.int64)
    loss = crf.loss(emissions, torch.ones(1, 2000, dtype=torch.bool), torch.from_numpy(allowed_tags(gold, N_TAGS)))
    assert loss.item() == pytest.approx(-reference(emissions.double(), torch.from_numpy(gold)).item(), rel=1e-5)
