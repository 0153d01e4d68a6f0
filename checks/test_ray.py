"""`--ray` on a real cluster of two nodes, started on the loopback address. Needs the [ray] extra."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from spacy_domain_ner import DOMAINS, workers

SAMPLES = Path(__file__).parents[1] / "samples"
COMMAND = Path(sys.executable).with_name("spacy-domain-ner")


@pytest.fixture(scope="module", autouse=True)
def offline_ray():
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as home:
        # Without this file, Ray's head asks cloud metadata servers where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", home)
        patch.setenv("RAY_TMPDIR", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "")  # or it reports that they are off
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # loopback only, on any system
        yield


@pytest.fixture(scope="module")
def cluster():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, include_dashboard=False, object_store_memory=100_000_000)
        yield cluster
    finally:
        cluster.shutdown()


def extract(*arguments):
    return subprocess.run([COMMAND, "extract", *arguments], capture_output=True, encoding="utf-8", timeout=300)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_results_are_the_same(cluster, tmp_path, domain):
    (tmp_path / "terms.txt").write_text("盘根\tOWN\n", encoding="utf-8")
    lines = (f"{n % 28 + 1}日，回流泵P-{n}的盘根漏甲醇，带钢边部有裂纹，{n % 9 + 1}人受伤。\n" for n in range(4000))
    (tmp_path / "long.txt").write_text("".join(lines), encoding="utf-8")
    arguments = [SAMPLES, tmp_path / "long.txt", "--pipeline", domain, "--terms", tmp_path / "terms.txt"]
    here, there = extract(*arguments), extract(*arguments, "--ray", cluster.address)
    assert (there.returncode, there.stderr) == (0, "")
    assert there.stdout.splitlines() == here.stdout.splitlines()
    assert there.stdout.count('"label"') > 4000 and '"OWN"' in there.stdout


def test_batches_spread_over_the_nodes_and_come_back_in_order(cluster, monkeypatch):
    def slowly(number):
        import ray

        time.sleep(1)
        return number, ray.get_runtime_context().get_node_id(), os.getpid()

    monkeypatch.setattr(workers, "_RAY_ROUND", 10)
    numbers, nodes, processes = zip(*workers.map_on_ray(slowly, iter(range(12)), cluster.address), strict=True)
    assert numbers == tuple(range(12))
    assert len(set(nodes)) == 2 and os.getpid() not in processes


def test_an_address_with_no_cluster_is_reported_soon():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        start = time.monotonic()
        outcome = extract("--text", "泵", "--pipeline", "hazop", "--ray", f"127.0.0.1:{reserved.getsockname()[1]}")
    assert outcome.returncode == 2 and "No Ray cluster answers" in outcome.stderr
    assert time.monotonic() - start < 60
