"""A base install outside the checkout needs no PyTorch and no network, and the shipped models keep their scores."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from spacy.training import Example

import spacy_domain_ner
from spacy_domain_ner.corpus.domain import Domain, split_records

ROOT = Path(__file__).parents[1]
FIND_ENTITIES_OFFLINE = """
import json, sys
from importlib.util import find_spec

def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError(f"used the network: {arguments}")

sys.addaudithook(refuse_network)
import spacy_domain_ner
assert find_spec("torch") is None and spacy_domain_ner.__file__.startswith(sys.prefix)
print(json.dumps([[span.text, span.label_] for span in spacy_domain_ner.load(sys.argv[1])(sys.argv[2]).ents]))
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base").resolve()
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_base_install_finds_entities_offline(environment, source, tmp_path):
    def run(program, *arguments, check=True):
        done = subprocess.run([environment / program, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True, capture_output=True)
        (target,) = tmp_path.glob("*.whl")
    run("pip", "uninstall", "--yes", "spacy-domain-ner")
    run("pip", "install", target)

    for domain in spacy_domain_ner.DOMAINS:
        text = Domain(ROOT / "assets" / domain).example
        expected = [[span.text, span.label_] for span in spacy_domain_ner.load(domain)(text).ents]
        assert expected
        assert json.loads(run("python", "-c", FIND_ENTITIES_OFFLINE, domain, text).stdout) == expected
    run("spacy-domain-ner", "extract", ROOT / "samples", "--pipeline", "hazop", "-o", "found.html")
    assert (tmp_path / "found.html").stat().st_size > 1000
    assert "[train]" in run("spacy-domain-ner", "train", "-o", "model", check=False).stderr
    assert list(environment.parent.rglob("spacy_domain_ner/configs/small.cfg"))
    assert list(environment.parent.rglob("spacy_domain_ner/assets/hazop/corpus/*.txt"))


@pytest.mark.parametrize("name", spacy_domain_ner.DOMAINS)
def test_a_shipped_model_gives_its_recorded_score(name):
    nlp, domain = spacy_domain_ner.load(name), Domain(ROOT / "assets" / name)
    assert nlp.meta["corpus_sha256"] == domain.checksum(), "The corpus has changed. Run `spacy project run fast`."
    test = split_records(domain.records())["test"]
    scores = nlp.evaluate([Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab)) for record in test])
    assert scores["ents_f"] == pytest.approx(nlp.meta["performance"]["ents_f"], abs=0.002)
