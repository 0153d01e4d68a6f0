"""Pretrained inputs for the models that have no BERT: character vectors and ELMo's language model."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from thinc.api import fix_random_seed, get_torch_default_device
from tqdm import trange

from ..errors import InputError, TrainingDiverged
from ..layers.bert import load_bert
from ..layers.features import read_char_vectors
from ..nn.elmo import BiLM
from ..nn.precision import bf16_if_fast
from ..tagging.windows import batch_windows, split_sentences

_VECTOR_WIDTH = 192
_VECTOR_SPREAD = 0.5  # the standard deviation of a typical component


def write_char_vectors(bert: str, path: Path) -> None:
    """BERT's embedding of each character, centred and reduced by PCA, strongest component first."""
    loaded, ids = load_bert(bert)
    codes = np.flatnonzero(ids != loaded.tokenizer.unk_token_id)
    table = loaded.transformer.get_input_embeddings().weight.numpy(force=True)[ids[codes]]  # (V, H)
    table = table - table.mean(axis=0)
    vectors = table @ np.linalg.svd(table, full_matrices=False).Vh[:_VECTOR_WIDTH].T  # (V, W)
    vectors /= np.sqrt(vectors.std(axis=0))  # keeps the first few components from drowning the rest
    save_char_vectors(path, codes, vectors * (_VECTOR_SPREAD / vectors.std()))


def save_char_vectors(path: Path, codes: np.ndarray, vectors: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.savez(file, codes=codes, vectors=vectors)


def train_language_model(texts: Sequence[str], char_vectors: Path, path: Path, steps: int, width: int = 128) -> None:
    """Train ELMo's two-layer, two-way language model on unlabelled text."""
    sentences = split_sentences(texts)
    device = get_torch_default_device()
    batches = [torch.from_numpy(windows.codes).long().to(device) for windows in batch_windows(sentences, 2000)]
    batches = [codes for codes in batches if codes.shape[1] > 1]
    if not batches:
        raise InputError("There is no text to train the language model on.")
    fix_random_seed(0)
    characters, vectors = read_char_vectors(char_vectors, width)
    model = BiLM(characters, width, depth=2)
    model.embedding.vectors.weight.data[1:] = vectors
    model.to(device)
    candidates = model.embedding.ids(torch.from_numpy(sentences.codes).long().to(device)).unique()
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.006, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    for _ in (progress := trange(steps, desc="Language model", mininterval=2)):
        with bf16_if_fast(device):
            loss = model.loss(random.choice(batches), candidates)
        if not loss.isfinite():
            raise TrainingDiverged
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress.set_postfix(perplexity=f"{loss.exp().item():.0f}", refresh=False)
    torch.save({"settings": {"characters": characters, "width": width, "depth": 2}, "state": model.state_dict()}, path)
