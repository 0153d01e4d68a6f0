"""Scores, kinds of error, the evaluation page and its command."""

import pytest
import spacy
from fixtures.pipelines import run
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.scorer import get_ner_prf
from spacy.training import Example

from spacy_domain_ner import InputError
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.corpus.records import Record
from spacy_domain_ner.evaluation import evaluate, write_evaluation_page
from spacy_domain_ner.evaluation.page import MAX_EXAMPLES

BLANK = spacy.blank("zh")


def answering(predicted):
    """A pipeline that gives these records for their texts."""
    answers = {record.text: record for record in predicted}
    BLANK.tokenizer = lambda text: answers[text].to_doc(BLANK.vocab)
    return BLANK


def compare(*pairs, train=()):
    gold, predicted = (list(map(parse_markup, side)) for side in zip(*pairs, strict=True))
    return evaluate(answering(predicted), gold, list(map(parse_markup, train)))


@pytest.mark.parametrize(
    ("labelled", "predicted", "kinds"),
    [
        ("⟦离心泵|A⟧漏油", "⟦离心泵|A⟧漏油", []),
        ("⟦离心泵|A⟧漏油", "离心⟦泵|A⟧漏油", ["boundary"]),
        ("⟦离心泵|A⟧漏油", "离心⟦泵漏|B⟧油", ["boundary"]),
        ("⟦离心泵|A⟧⟦轴承|A⟧", "⟦离心泵轴承|A⟧", ["boundary"]),
        ("⟦离心泵|A⟧漏油", "⟦离心泵|B⟧漏油", ["label"]),
        ("⟦离心泵|A⟧漏油", "离心泵⟦漏|A⟧油", ["missed", "spurious"]),
    ],
)
def test_kinds_of_error(labelled, predicted, kinds):
    assert [mistake.kind for mistake in compare((labelled, predicted)).mistakes] == kinds


@st.composite
def labellings(draw, text):
    cuts = sorted(draw(st.sets(st.integers(1, len(text) - 1))) | {0, len(text)})
    labels = st.sampled_from([None, "A", "B"])
    return Record.from_pieces((text[start:end], draw(labels)) for start, end in zip(cuts, cuts[1:], strict=False))


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_scores_are_spacys_and_the_matrix_counts_each_entity_once(data):
    gold, predicted = ([data.draw(labellings(text)) for text in ("泵阀😀漏", "更换轴承了", "甲醇")] for _ in range(2))
    evaluation = evaluate(answering(predicted), gold)
    docs = [(p.to_doc(BLANK.vocab), g.to_doc(BLANK.vocab)) for p, g in zip(predicted, gold, strict=True)]
    spacys = get_ner_prf(Example(*pair) for pair in docs)
    assert (evaluation.overall.f1.value if evaluation.overall.f1 else None) == pytest.approx(spacys["ents_f"])
    same_span, labelled_only, predicted_only = evaluation.confusion
    for label, score in evaluation.by_label.items():
        ours = [estimate.value if estimate else 0 for estimate in (score.precision, score.recall, score.f1)]
        assert ours == pytest.approx([spacys["ents_per_type"][label][key] for key in "prf"])
        row = [n for (given_label, _), n in [*same_span.items(), *labelled_only.items()] if given_label == label]
        column = [n for key, n in same_span.items() if key[1] == label]
        column += [n for key, n in predicted_only.items() if key[0] == label]
        assert (sum(row), sum(column)) == (score.labelled, score.predicted)


@pytest.mark.parametrize("entities_per_passage", [1, 5])
def test_intervals_are_binomial_in_passages_not_entities(entities_per_passage):
    names = "⟦泵|A⟧" * entities_per_passage
    pairs = [(f"{names}{n}", f"{names if n < 320 else '泵' * entities_per_passage}{n}") for n in range(400)]
    margin = 1.96 * (0.8 * 0.2 / 400) ** 0.5
    assert compare(*pairs).overall.recall == pytest.approx((0.8, 0.8 - margin, 0.8 + margin), abs=0.006)


def test_seen_and_unseen_names():
    pair = "⟦Ｐ１|A⟧和⟦阀|A⟧和⟦塔|A⟧漏油", "⟦Ｐ１|A⟧和⟦阀|A⟧和塔漏⟦油|A⟧"
    scores = compare(pair, train=["⟦p1|B⟧的阀", "⟦油|A⟧"]).by_familiarity
    assert (scores["seen"][:3], scores["unseen"][:3]) == ((1, 1, 2), (1, 2, 1))


def page_of(tmp_path, gold, predicted, train=None, **options):
    write_evaluation_page(answering(predicted), gold, train, tmp_path / "page.html", **options)
    return (tmp_path / "page.html").read_text("utf-8")


def test_users_text_stays_text(tmp_path):
    gold = parse_markup('<script>⟦<img src=x>|"><b>⟧{{ 7*7 }}')
    page = page_of(tmp_path, [gold], [Record(gold.text)], title="<i>")
    assert '&lt;script&gt;<mark data-label="&#34;&gt;&lt;b&gt;">&lt;img src=x&gt;</mark>{{ 7*7 }}' in page
    assert not any(markup in page for markup in ("<script", "<img", "<i>", '"><b>"', "http:", "https:"))


def test_repeats_are_grouped_and_long_lists_are_cut(tmp_path):
    gold = [parse_markup(f"⟦阀{n}|A⟧") for n in range(MAX_EXAMPLES + 4)]
    gold += [parse_markup(f"{'前' * 500}⟦泵|A⟧{n}") for n in range(3)]
    page = page_of(tmp_path, gold, [Record(record.text) for record in gold])
    assert page.count("<article>") == MAX_EXAMPLES
    assert f"<b>3 times</b>, first in record {MAX_EXAMPLES + 5}" in page
    assert f"…{'前' * 20}<mark" in page
    assert "5 more are not shown" in page


def test_a_test_set_that_was_trained_on_draws_a_warning(tmp_path):
    records = [parse_markup("⟦泵|A⟧"), Record("正常")]
    assert "1 of these passages are also in the training data" in page_of(tmp_path, records, records, records[:1])
    assert "also in the training data" not in page_of(tmp_path, records, records)


def test_no_entities_give_no_score_and_no_records_an_error(tmp_path):
    assert "<small>F1</small><b>–</b>" in page_of(tmp_path, [Record("正常")], [Record("正常")])
    with pytest.raises(InputError, match="no records"):
        evaluate(BLANK, [])
    with pytest.raises(InputError, match="Record 2 is over"):
        evaluate(BLANK, [Record("泵"), Record("泵" * (BLANK.max_length + 1))])


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "test.txt").write_text("⟦分离器|EQU⟧和⟦汽提塔|EQU⟧", "utf-8")
    return tmp_path / "test.txt"


def test_the_command_prints_scores_and_writes_the_page(labelled, tmp_path):
    (tmp_path / "train.bio").write_text("泵 B-EQU\n", "utf-8")
    outcome = run("evaluate", labelled, "--train", tmp_path / "train.bio", "-o", tmp_path / "page.html")
    assert [line.split()[:2] for line in outcome.stdout.splitlines()] == [
        ["Precision", "100.0"],
        ["Recall", "50.0"],
        ["F1", "66.7"],
    ]
    assert "<th>unseen</th><td>2</td><td>1</td>" in (tmp_path / "page.html").read_text("utf-8")


def test_the_page_never_takes_an_inputs_place(labelled, tmp_path):
    content = labelled.read_bytes()
    assert "End the name" in run("evaluate", labelled, "-o", labelled).stderr
    renamed = labelled.rename(tmp_path / "test.html")
    assert "also an input" in run("evaluate", renamed, "-o", renamed).stderr
    assert renamed.read_bytes() == content
