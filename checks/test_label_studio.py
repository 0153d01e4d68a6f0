"""The round trip through a real Label Studio server, which this check starts on localhost.

Label Studio needs an environment of its own:

    python -m venv ../label-studio && ../label-studio/bin/pip install label-studio
    LABEL_STUDIO=../label-studio/bin/label-studio python -m pytest checks/test_label_studio.py
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
import requests
from typer.testing import CliRunner

from spacy_domain_ner.cli.main import app
from spacy_domain_ner.corpus.formats import label_studio, read_entries, read_labelled, write_labelled
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.corpus.records import Entity, Record

WORKSHEET = Path(__file__).parents[1] / "samples" / "hazop-worksheet.xlsx"
OFFLINE = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
START_SECONDS = 600  # the first start builds the database


class Server:
    def __init__(self, port, token):
        self.url = f"http://127.0.0.1:{port}"
        self.session = requests.Session()
        self.session.trust_env = False  # no proxy
        self.session.headers["Authorization"] = f"Token {token}"

    def call(self, method, path, **arguments):
        response = self.session.request(method, f"{self.url}/api/{path}", timeout=120, **arguments)
        assert response.ok, response.text
        return response

    def new_project(self, config, tasks):
        project = self.call("POST", "projects/", json={"title": tasks.name, "label_config": config}).json()["id"]
        self.call("POST", f"projects/{project}/import", files={tasks.name: (tasks.name, tasks.read_bytes())})
        return project

    def tasks(self, project):
        listed = self.call("GET", "tasks/", params={"project": project, "fields": "all"}).json()["tasks"]
        return sorted(listed, key=lambda task: task["id"])

    def annotate(self, task, result, **more):
        self.call("POST", f"tasks/{task['id']}/annotations/", json={"result": result, **more})

    def export(self, project, kind, path):
        query = {"exportType": kind, "download_all_tasks": "true"}
        path.write_bytes(self.call("GET", f"projects/{project}/export", params=query).content)
        return path


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program = shutil.which(os.environ.get("LABEL_STUDIO", "label-studio"))
    if not program:
        pytest.fail("Set LABEL_STUDIO to the label-studio program. The top of this file says how to install it.")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder, token = tmp_path_factory.mktemp("label-studio"), secrets.token_hex(20)
    command = [program, "start", "--no-browser", "--internal-host=127.0.0.1", f"--port={port}", f"--data-dir={folder}"]
    command += ["--username=check@example.com", f"--password={secrets.token_hex(8)}", f"--user-token={token}"]
    environment = os.environ | {f"LABEL_STUDIO_{name}": value for name, value in OFFLINE.items()}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen([*command, "--enable-legacy-api-token"], env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_listening(port):
            assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(1)
        yield Server(port, token)
    finally:
        process.kill()
        process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run(*arguments):
    outcome = CliRunner().invoke(app, list(map(str, arguments)))
    assert outcome.exit_code == 0, outcome.output


def as_record(task):
    values = [region["value"] for region in task["predictions"][0]["result"]]
    return Record(task["data"]["text"], tuple(Entity(v["start"], v["end"], v["labels"][0]) for v in values))


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN"])
def test_suggestions_come_back_with_their_corrections(server, tmp_path, kind):
    run("suggest", WORKSHEET, "-p", "hazop", "-n", 8, "--labels", "TAG", "-o", tmp_path / "tasks.json")
    sent = json.loads((tmp_path / "tasks.json").read_bytes())
    project = server.new_project((tmp_path / "tasks.config.xml").read_text("utf-8"), tmp_path / "tasks.json")
    tasks = server.tasks(project)
    assert list(map(as_record, tasks)) == list(map(as_record, sent))

    corrected, emptied, skipped, _untouched, *accepted = tasks
    text = corrected["data"]["text"]
    value = {"start": 0, "end": 2, "text": text[:2], "labels": ["TAG"]}
    server.annotate(corrected, [{"from_name": "label", "to_name": "text", "type": "labels", "value": value}])
    server.annotate(emptied, [])
    server.annotate(skipped, [], was_cancelled=True)
    for task in accepted:
        server.annotate(task, task["predictions"][0]["result"])

    run("convert", server.export(project, kind, tmp_path / "export.json"), tmp_path / "labelled.jsonl")
    back = read_entries(tmp_path / "labelled.jsonl")
    expected = [Record(text, (Entity(0, 2, "TAG"),)), Record(emptied["data"]["text"]), *map(as_record, accepted)]
    assert any(record.entities for record in expected[2:])
    assert [entry.record for entry in back] == expected
    assert [entry.fields["location"] for entry in back] == [t["data"]["location"] for t in sent[:2] + sent[4:]]


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN"])
def test_labelled_records_come_back_unchanged(server, tmp_path, kind):
    lines = ["😀𠮷⟦离心泵|EQU⟧\r\n\r\n⟦甲醇|物料⟧", "\u3000 <b>⟦P  101|EQU⟧</b>⟦阀\n门|EQU⟧ ", "巡检正常"]
    records = list(map(parse_markup, lines))
    write_labelled(records, tmp_path / "labelled.json")
    project = server.new_project(label_studio.labelling_config(["EQU", "物料"]), tmp_path / "labelled.json")
    assert read_labelled(server.export(project, kind, tmp_path / "export.json")) == records
