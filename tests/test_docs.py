"""The docs' examples run as they are written."""

import re
import shlex
import shutil

import pytest
from conftest import ROOT
from typer.testing import CliRunner

from spacy_domain_ner.cli.main import app


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "README.zh.md", "docs/python.md"])
def test_python_examples_run(page, capsys):
    for block in blocks(page, "python"):
        exec(block, {})
    assert "EQU" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README.md", "README.zh.md", "docs/adapt.md"])
def test_commands_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    ours = [command[1:] for command in commands if command[0] == "spacy-domain-ner"]
    assert ours
    for arguments in ours:
        result = CliRunner().invoke(app, arguments + ["--steps", "20"] * (arguments[0] == "train"))
        assert result.exit_code == 0, result.output
        assert (tmp_path / arguments[arguments.index("-o") + 1]).exists()


def test_links_lead_to_files():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
