"""The workflow's steps after training, from a tiny model to an installed wheel."""

import json
import shutil
import subprocess
import sys
from zipfile import ZipFile

import spacy
import srsly
from conftest import ROOT
from weasel.util import load_project_config

from spacy_domain_ner import workflow
from spacy_domain_ner.corpus.records import read_docbin


def test_a_model_becomes_a_wheel_that_loads_offline(trained, workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    name, corpus = "zh_hazop_ner", tmp_path / "corpus" / "hazop"
    shutil.copytree(trained("bert_bilstm"), tmp_path / workflow.MODELS / name)
    corpus.mkdir(parents=True)
    for split in ("train", "test"):
        shutil.copy(workspace / "dev.spacy", corpus / f"{split}.spacy")
    workflow.assemble([name], tmp_path)
    workflow.evaluate([name], tmp_path)
    workflow.package([name], tmp_path)
    assert srsly.read_json(tmp_path / "metrics" / f"{name}.json")["ents_f"] > 0.9
    assert "EQU" in (tmp_path / "metrics" / f"{name}.html").read_text(encoding="utf-8")

    (wheel,) = (tmp_path / "packages").glob("*.whl")
    with ZipFile(wheel) as archive:
        metadata = archive.read(next(path for path in archive.namelist() if path.endswith("METADATA"))).decode()
        archive.extractall(tmp_path / "site")
    assert "Requires-Dist: spacy-domain-ner[train]" in metadata
    assert "model-written, model-labelled" in metadata
    assert "| MAT | Material |" in metadata
    program = (
        f"import json, spacy; print(json.dumps([span.text for span in spacy.load('{name}')('甲醇进入阀门').ents]))"
    )
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    assert json.loads(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "site")) == [
        "甲醇",
        "阀门",
    ]


def test_distillation_adds_new_text_with_the_teacher_s_labels(trained, workspace, tmp_path):
    workflow.distil(trained("small"), ROOT / "assets" / "hazop", workspace, tmp_path, characters=3000)
    gold, mixed = set(read_docbin(workspace / "train.spacy")), set(read_docbin(tmp_path / "train.spacy"))
    taught = sorted(mixed - gold)
    assert gold < mixed
    assert len(taught) > 50
    found = spacy.load(trained("small")).get_pipe("ner").find([record.text for record in taught])
    assert [tuple(entity[:3] for entity in entities) for entities in found] == [record.entities for record in taught]


def test_variables_leave_each_script_line_apart():
    written, filled = srsly.read_yaml(ROOT / "project.yml"), load_project_config(ROOT)
    assert [len(step["script"]) for step in filled["commands"]] == [len(step["script"]) for step in written["commands"]]


def test_every_workflow_makes_its_inputs_before_it_needs_them():
    project = srsly.read_yaml(ROOT / "project.yml")
    commands = {command["name"]: command for command in project["commands"]}
    for names in project["workflows"].values():
        made = set()
        for command in map(commands.get, names):
            for needed in command.get("deps", ()):
                assert needed in made or needed.startswith(("assets", "configs", "spacy_domain_ner")), command["name"]
            made.update(command.get("outputs", ()))
