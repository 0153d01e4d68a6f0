"""Training and prediction on a GPU, through spaCy's own commands. Skipped where there is none."""

import pytest
import srsly
import torch
from conftest import ROOT, TINY_LAYERS, run_spacy

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def score(pipeline, workspace, gpu, tmp_path):
    result = run_spacy("evaluate", pipeline, workspace / "dev.spacy", "--gpu-id", gpu, "-o", tmp_path / "scores.json")
    assert result.returncode == 0, result.stdout + result.stderr
    return srsly.read_json(tmp_path / "scores.json")["ents_f"]


@pytest.mark.parametrize("config", TINY_LAYERS)
def test_a_model_trained_on_a_gpu_runs_on_either_device(config, workspace, tiny_overrides, tmp_path):
    path = ROOT / "configs" / f"{config}.cfg"
    result = run_spacy("train", path, "-o", tmp_path, "--gpu-id", 0, overrides=tiny_overrides(config))
    assert result.returncode == 0, result.stdout + result.stderr
    on_gpu, on_cpu = (score(tmp_path / "model-last", workspace, gpu, tmp_path) for gpu in (0, -1))
    assert on_gpu > 0.9
    assert on_cpu == pytest.approx(on_gpu, abs=0.02)


def test_an_exported_model_runs_when_a_gpu_is_required(trained, workspace, tmp_path):
    assert score(trained("exported"), workspace, 0, tmp_path) > 0.9
