"""Model cards, wheels, and a smoke test of each wheel."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.cli.package import package
from spacy.util import load_config

from ..corpus.domain import Domain
from ..errors import InputError

_PRINT_ENTITIES = """
import json, sys, spacy
print(json.dumps([[span.text, span.label_] for span in spacy.load(sys.argv[1])(sys.argv[2]).ents]))
"""


@contextmanager
def described_copy(folder: Path, domain: Domain, scores: dict[str, Any]) -> Iterator[Path]:
    """A temporary copy of the pipeline, with its meta.json and model card. The folder's name is the package's."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        copy = shutil.copytree(folder, Path(scratch, folder.name))
        _describe(copy, domain, scores)
        yield copy


def _describe(folder: Path, domain: Domain, scores: dict[str, Any]) -> None:
    model = load_config(folder / "config.cfg", interpolate=False)["components"]["ner"]["model"]
    layers = [layer["@layers"].split(".")[1] for _, layer in sorted(model.get("layers", {}).items()) if layer]
    release = version("spacy-domain-ner")
    meta: Any = srsly.read_json(folder / "meta.json")
    meta |= {
        "name": folder.name.removeprefix("zh_"),
        "version": release,
        "description": domain.description,
        "license": "MIT",
        "requirements": [f"spacy-domain-ner{'[train]' if layers else ''}>={release}"],
        "performance": {key: value for key, value in scores.items() if key.startswith("ents_")},
        "corpus_sha256": domain.checksum(),
        "made_by": f"spacy project run {'all' if layers else 'fast'}",
    }
    srsly.write_json(folder / "meta.json", meta)
    architecture = " → ".join(layers) or "dilated CNN and CRF, distilled from BERT, in int8 ONNX"
    (folder / "README.md").write_text(_model_card(meta, domain, architecture), encoding="utf-8")


def _model_card(meta: dict[str, Any], domain: Domain, architecture: str) -> str:
    def row(label: str, meaning: str, scores: dict[str, float]) -> str:
        figures = (f"{100 * scores[key]:.1f}" if key in scores else "–" for key in "prf")
        return f"| {label} | {meaning} | {' | '.join(figures)} |"

    performance = meta["performance"]
    rows = [row(label, text, performance["ents_per_type"].get(label, {})) for label, text in domain.labels.items()]
    rows.append(row("All", "", {key: performance[f"ents_{key}"] for key in "prf"}))
    return "\n".join(
        [
            f"# zh_{meta['name']} {meta['version']}\n\n{domain.description}\n",
            f"Model: {architecture}. Components: {', '.join(meta['pipeline'])}. Licence: MIT.\n",
            f"## Data\n\n{len(domain.records()):,} model-written, model-labelled sentences "
            f"(checksum `{meta['corpus_sha256']}`). Built by `{meta['made_by']}`.\n",
            "## Labels and scores\n\nExact span and label, on the corpus's held-out test split. "
            "Real documents score lower: see spacy-domain-ner's README.\n",
            "| Label | Meaning | Precision | Recall | F1 |\n|---|---|---|---|---|",
            *rows,
            "",
        ]
    )


def build_wheel(folder: Path, wheels: Path) -> None:
    wheels.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=wheels) as scratch:
        package(folder, Path(scratch), create_sdist=False, create_wheel=True)
        (wheel,) = Path(scratch).glob("*/dist/*.whl")
        shutil.move(wheel, wheels / wheel.name)


def smoke_test(folder: Path, wheels: Path, text: str) -> list[list[str]]:
    """Install the pipeline's wheel and ours aside, and check offline that they find what `folder` finds."""
    with TemporaryDirectory() as scratch:
        install = ["-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--find-links", str(wheels)]
        subprocess.run([sys.executable, *install, "--target", scratch, folder.name, "spacy-domain-ner"], check=True)
        offline = os.environ | {"PYTHONPATH": scratch, "HF_HUB_OFFLINE": "1", "HF_HOME": str(Path(scratch, "empty"))}
        installed, original = (
            json.loads(
                subprocess.check_output([sys.executable, "-c", _PRINT_ENTITIES, name, text], env=offline, cwd=scratch)
            )
            for name in (folder.name, str(folder.resolve()))
        )
    if installed != original:
        raise InputError(f"The wheel of {folder.name} finds {installed}, not {original}. Package it again.")
    return installed
