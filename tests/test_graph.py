"""The graph command, its rules, and the questions in its docs."""

import csv
import doctest
import runpy
import shutil

import networkx as nx
import pytest
from fixtures.pipelines import FIXTURES, LOG, REPORT, WORKSHEET, marked, pipeline, run

from spacy_domain_ner.documents import read_passages
from spacy_domain_ner.graph import build_graph, write_graph

ROOT = FIXTURES.parents[1]


@pytest.fixture(scope="module", params=["rules", "shipped"])
def graphs(request, tmp_path_factory):
    """A folder with the graph of each sample, as the docs make them."""
    folder = tmp_path_factory.mktemp("graphs")
    for domain, sample in {"hazop": WORKSHEET, "hotrolling": LOG, "accident": REPORT}.items():
        name = domain if request.param == "shipped" else pipeline(domain)
        assert run("graph", sample, "-o", folder / "graphs" / domain, "--pipeline", name).exit_code == 0
    return folder


def triples(graph):
    names = graph.nodes(data="name")
    return {(names[head], kind, names[tail]) for head, tail, kind in graph.edges(data="kind")}


def worksheet_graph(tmp_path, rows):
    (tmp_path / "a.csv").write_text(f"节点,偏差,原因,后果,保护措施\n{rows}", encoding="utf-8")
    return build_graph(marked(passage.text, passage) for passage in read_passages(tmp_path))


def test_the_questions_in_the_docs(graphs, monkeypatch):
    monkeypatch.chdir(graphs)
    text = (ROOT / "docs" / "graph.md").read_text(encoding="utf-8").replace("```", "\n")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "graph.md", None, 0))
    assert outcome.attempted > 3 and not outcome.failed


@pytest.mark.parametrize("domain", ["hazop", "hotrolling", "accident"])
def test_both_formats_agree_and_every_edge_has_its_passage(graphs, domain):
    def table(name):
        return list(csv.DictReader((graphs / "graphs" / domain / name).read_text(encoding="utf-8").splitlines()))

    graph = nx.read_graphml(graphs / "graphs" / domain / "graph.graphml")
    names = {node["id:ID"]: node["name"] for node in table("nodes.csv") if node[":LABEL"]}
    edges = table("edges.csv")
    assert {(names[edge[":START_ID"]], edge[":TYPE"], names[edge[":END_ID"]]) for edge in edges} == triples(graph)
    passages = list(read_passages(edges[0]["source"]))
    for edge in edges:
        assert any(p.location == edge["location"] and edge["passage"] in p.text for p in passages)


@pytest.mark.parametrize(
    ("markup", "nodes"),
    [
        ("⟦P-101A|EQU⟧，⟦p101a|EQU⟧，⟦Ｐ１０１Ａ|EQU⟧，⟦P 101-A|EQU⟧", ["P-101A"]),
        ("⟦再沸器|EQU⟧ ⟦E-102|EQU⟧漏，⟦E102|EQU⟧，⟦再沸器|EQU⟧", ["再沸器 E-102"]),
        ("⟦再沸器|EQU⟧（⟦E-102|EQU⟧），⟦再沸器E102|EQU⟧，⟦E-102|EQU⟧（⟦再沸器|EQU⟧）", ["再沸器 E-102"]),
        ("⟦回流泵|EQU⟧⟦P101A|EQU⟧、⟦P101B|EQU⟧，⟦回流泵|EQU⟧", ["回流泵 P-101A", "回流泵 P-101B", "回流泵"]),
        ("⟦泵|EQU⟧⟦P-101A/B|EQU⟧", ["泵 P-101A", "泵 P-101B"]),
        ("⟦泵|EQU⟧ ⟦P103|EQU⟧ ⟦机械密封|EQU⟧，⟦泵|EQU⟧", ["泵 P-103", "机械密封", "泵"]),
        ("⟦V101罐|EQU⟧，⟦V-101|EQU⟧，⟦V101出口阀|EQU⟧", ["V-101", "V101出口阀"]),
        ("⟦H2S|MAT⟧，⟦h2s|MAT⟧，⟦CO|MAT⟧，⟦Co|MAT⟧，⟦DN50管线|EQU⟧", ["H2S", "CO", "Co", "DN50管线"]),
    ],
)
def test_distinct_entities(markup, nodes):
    assert [name for _, name in build_graph([marked(markup)]).nodes(data="name")] == nodes


def test_hazop_edges_follow_the_rows(tmp_path):
    graph = worksheet_graph(
        tmp_path, "塔,压力高,⟦泵|EQU⟧停,超压,1.甲 2.乙\n,,,泄漏,丙\n,,阀关,,丁\n,液位低,漏,抽空,同上"
    )
    assert triples(graph) == {
        *(("塔", "HAS_DEVIATION", "压力高"), ("压力高", "CAUSED_BY", "泵停"), ("泵停", "INVOLVES", "泵")),
        *(("泵停", "LEADS_TO", "超压"), ("超压", "GUARDED_BY", "甲"), ("超压", "GUARDED_BY", "乙")),
        *(("泵停", "LEADS_TO", "泄漏"), ("泄漏", "GUARDED_BY", "丙")),
        *(("压力高", "CAUSED_BY", "阀关"), ("阀关", "GUARDED_BY", "丁")),
        *(("塔", "HAS_DEVIATION", "液位低"), ("液位低", "CAUSED_BY", "漏"), ("漏", "LEADS_TO", "抽空")),
        ("抽空", "GUARDED_BY", "丁"),
    }


def test_the_same_words_in_two_scenarios_do_not_mix(tmp_path):
    graph = worksheet_graph(tmp_path, "塔,压力高,阀关,超压,甲\n罐,压力高,阀关,超压,乙")
    assert nx.number_weakly_connected_components(graph) == 2


def test_a_sheet_with_no_node_is_one(tmp_path):
    assert ((tmp_path / "a.csv").as_posix(), "HAS_DEVIATION", "压力高") in triples(
        worksheet_graph(tmp_path, ",压力高,阀关")
    )


@pytest.mark.parametrize(
    ("markup", "edges"),
    [
        ("⟦带钢|OBJ⟧⟦边部|POS⟧出现⟦线状|SHA⟧⟦裂纹|DEF⟧", "裂纹>带钢 裂纹>边部 裂纹>线状"),
        (
            "⟦辊印|DEF⟧呈⟦点状|SHA⟧或⟦条状|SHA⟧。⟦压痕|DEF⟧位于⟦钢卷|OBJ⟧⟦底部|POS⟧",
            "辊印>点状 辊印>条状 压痕>钢卷 压痕>底部",
        ),
        ("⟦带钢|OBJ⟧⟦边部|POS⟧无⟦裂纹|DEF⟧，⟦轧辊|OBJ⟧未见⟦剥落|DEF⟧", ""),
        ("⟦工作辊|OBJ⟧的⟦凸度|IND⟧和⟦辊径|PAR⟧", "凸度>工作辊 辊径>工作辊"),
        ("⟦活套|OBJ⟧导致⟦拉窄|DEF⟧，⟦测厚仪|OBJ⟧测得的⟦厚度|PAR⟧。更换⟦轧辊|OBJ⟧。⟦裂纹|DEF⟧消失", ""),
    ],
)
def test_rolling_edges(markup, edges):
    assert {f"{head}>{tail}" for head, _, tail in triples(build_graph([marked(markup)]))} == set(edges.split())


def test_an_accident_is_joined_to_its_own_facts():
    text = "⟦1日|DATE⟧从⟦甲市|LOC⟧运⟦盐酸|CHEM⟧到厂。"
    text += "⟦2日|DATE⟧在⟦乙县|LOC⟧因⟦超速|CAUSE⟧⟦侧翻|EVENT⟧，未⟦起火|EVENT⟧，用⟦石灰|CHEM⟧中和。"
    assert {tail for _, _, tail in triples(build_graph([marked(text)]))} == {"2日", "乙县", "盐酸", "超速", "侧翻"}


def test_each_kind_of_edge_is_precise_enough(capsys):
    runpy.run_path(str(ROOT / "benchmarks" / "graph_edges.py"))["main"]()
    precisions = [int(row.split("|")[5].strip(" %")) for row in capsys.readouterr().out.splitlines()[2:]]
    assert len(precisions) == 17 and min(precisions) >= 85


def test_odd_characters_survive_writing(tmp_path):
    write_graph(build_graph([marked('<&\x01"⟦带钢|OBJ⟧⟦裂纹|DEF⟧')]), tmp_path)
    assert [text for *_, text in nx.read_graphml(tmp_path / "graph.graphml").edges(data="passage")] == ['<& "带钢裂纹']


def test_no_graph_file_overwrites_an_input(tmp_path):
    shutil.copy(FIXTURES / "worksheet.csv", tmp_path / "nodes.csv")
    assert "also an input" in run("graph", tmp_path, "-o", tmp_path).stderr


def test_a_graph_with_no_edges_says_why(tmp_path):
    outcome = run("graph", "-o", tmp_path, stdin="分离器故障")
    assert outcome.exit_code == 0 and "need a worksheet" in outcome.stderr
