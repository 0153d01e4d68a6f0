"""Reading and writing labelled files."""

import json
import zipfile

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_domain_ner import InputError
from spacy_domain_ner.corpus.formats import FORMATS, read_entries, read_labelled, write_labelled
from spacy_domain_ner.corpus.formats.reading import MAX_BYTES
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.corpus.records import Entity, Record

GEARBOX = parse_markup("⟦齿轮箱|X⟧⟦泵|Y⟧")
SAMPLE = [parse_markup(line) for line in ("更换 ⟦离心泵|EQU⟧⟦轴承|EQU⟧。", "巡检正常", "⟦水|MAT⟧进入⟦P 101|EQU⟧")]
TAGS = {
    "bio": "B-X I-X I-X B-Y",
    "bioe": "B-X I-X E-X B-Y",
    "bmes": "B-X M-X E-X S-Y",
    "bioes": "B-X I-X E-X S-Y",
    "biluo": "B-X I-X L-X U-Y",
}
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture(scope="module")
def read(folder):
    """Reads a file with this text, or with these values as JSON Lines."""

    def read(*content, name="data", **options):
        text = content[0] if isinstance(content[0], str) else "\n".join(map(json.dumps, content))
        (folder / name).write_bytes(text.encode())
        return [entry.record for entry in read_entries(folder / name, **options)]

    return read


def ours(text, *spans):
    return {"text": text, "spans": [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]}


def region(start, end, text, label="EQU"):
    return {"type": "labels", "to_name": "text", "value": {"start": start, "end": end, "text": text, "labels": [label]}}


def task(text, *regions):
    return {"data": {"text": text}, "annotations": [{"result": list(regions)}]}


def records(alphabet):
    piece = st.tuples(
        st.lists(st.sampled_from(alphabet), min_size=1, max_size=4).map("".join),
        st.sampled_from([None, "EQU", "PER.NAM", "B-X", "设备"]),
    )
    pieces = st.lists(piece.map(lambda p: p if p[0].strip() else (p[0], None)), min_size=1, max_size=6)
    return pieces.map(Record.from_pieces).filter(lambda record: record.text.strip())


ONE_LINE = [*'泵阀OB01Ｆ -|"{[\\n<#\t\u3000\u200b\u0301\u2028\x85😀𠮷', "❤️"]
ANY_TEXT = [*ONE_LINE, "\r\n", "\n", "\r", "⟦", "⟧", "\ufeff"]


@pytest.mark.parametrize("format", FORMATS)
@quick
@given(data=st.data())
def test_a_round_trip_loses_nothing(folder, format, data):
    written = [GEARBOX, *data.draw(st.lists(records(ONE_LINE if format == "corpus" else ANY_TEXT), max_size=3))]
    written = data.draw(st.permutations(written))
    write_labelled(written, folder / "no-suffix", format)
    assert read_labelled(folder / "no-suffix") == written


@pytest.mark.parametrize("scheme", TAGS)
def test_every_scheme_gives_two_entities(read, folder, scheme):
    rows = "".join(f"{char}\t{tag}\n" for char, tag in zip("齿轮箱泵", TAGS[scheme].split(), strict=True))
    assert read(rows) == read(rows.replace("\t", " ")) == [GEARBOX]
    write_labelled([GEARBOX], folder / f"out.{scheme}")
    assert (folder / f"out.{scheme}").read_text("utf-8") == rows + "\n"


@pytest.mark.parametrize("space_row", ["  I-X", " \tI-X", "\tI-X", " I-X"])
def test_a_row_whose_character_is_a_space(read, space_row):
    assert read(f"P B-X\n{space_row}\n1 I-X\n\u3000 O\n") == [parse_markup("⟦P 1|X⟧\u3000")]


def test_blank_lines_middle_columns_and_padding(read):
    rows = "-DOCSTART- -X- O\n\n\n泵  n \t B-X \n \n\t\n\n 阀\tn\tB_Y"
    assert read(rows) == [parse_markup("⟦泵|X⟧"), parse_markup("⟦阀|Y⟧")]


def test_weibo_rows_lose_their_positions(read):
    assert read("口0\tB-X\n腔1\tI-X\n10\tO\n01\tO\n210\tO\n") == [parse_markup("⟦口腔|X⟧102")]
    with pytest.raises(InputError, match="line 3: '炎' is not a character and its position"):
        read("口0\tO\n腔1\tO\n炎\tO\n")


def test_words_that_end_in_digits_are_not_weibo_rows(read, caplog):
    assert read("P101 B-X\nT20 B-X\n漏 O\n") == [parse_markup("⟦P101|X⟧⟦T20|X⟧漏")]
    assert "rows of several characters, joined with no space: 2 (first at line 1)" in caplog.text


def test_an_entity_without_its_b_tag_is_kept_and_counted(read, caplog):
    assert read("换 O\n泵 I-X\n体 I-X\n水 I-Y\n") == [parse_markup("换⟦泵体|X⟧⟦水|Y⟧")]
    assert "start without a B tag: 2 (first at line 2)" in caplog.text


@pytest.mark.parametrize("row", ["泵", "O", "泵 B", "泵 B-", "泵 X-EQU", "泵 0", "泵,O"])
def test_a_bad_row_is_named(read, row):
    with pytest.raises(InputError, match="data.txt, line 3"):
        read(f"换 O\n\n{row}\n阀 B-X\n", name="data.txt")


def test_cluener_ends_are_inclusive(read):
    value = {"text": "泵和齿轮箱和泵", "label": {"X": {"齿轮箱": [[2, 4]], "泵": [[0, 0], [6, 6]]}}}
    assert read(value) == [parse_markup("⟦泵|X⟧和⟦齿轮箱|X⟧和⟦泵|X⟧")]
    with pytest.raises(InputError, match="line 1.*should be '齿轮箱'"):
        read({"text": "齿轮箱漏油", "label": {"X": {"齿轮箱": [[0, 3]]}}})


@pytest.mark.parametrize("emoji_width", [1, 2])
@pytest.mark.parametrize("crlf_width", [1, 2])
@quick
@given(gaps=st.lists(st.lists(st.sampled_from(["😀", "𠮷", "\r\n", "换"]), max_size=5), min_size=1, max_size=3))
def test_shifted_offsets_are_repaired_from_the_spans_text(read, emoji_width, crlf_width, gaps):
    widths = {"😀": emoji_width, "𠮷": emoji_width, "\r\n": crlf_width, "换": 1}
    pieces, regions, offset = [], [], 0
    for gap, name in zip(gaps, ["离心泵", "阀", "轴承"], strict=False):
        start = offset + sum(map(widths.get, gap))
        offset = start + len(name)
        pieces += [("".join(gap), None), (name, "EQU")]
        regions.append(region(start, offset, name))
    expected = Record.from_pieces(pieces)
    assert read([task(expected.text, *regions)]) == [expected]


def test_repairs_are_counted_and_one_record_may_mix_countings(read, caplog):
    assert read([task("😀泵和阀门", region(1, 2, "泵"), region(4, 6, "阀门"))]) == [
        parse_markup("😀⟦泵|EQU⟧和⟦阀门|EQU⟧")
    ]
    assert "spans moved to match their own text: 1 (first at record 1)" in caplog.text


def test_the_other_spans_settle_a_repeated_name(read):
    assert read([task("😀泵泵和阀", region(2, 3, "泵"), region(5, 6, "阀"))]) == [
        parse_markup("😀⟦泵|EQU⟧泵和⟦阀|EQU⟧")
    ]


def test_a_span_that_matches_no_counting_is_reported(read):
    with pytest.raises(InputError, match=r"record 2 \(task 9\).*should be '离心泵', but the text there is '换离心'"):
        read([task("正常"), task("更换离心泵", region(1, 4, "离心泵")) | {"id": 9}])


@pytest.mark.parametrize(
    ("text", "start", "counting"),
    [
        ("😀泵漏油了", 2, "utf-16"),
        ("😀换泵漏油", 2, "characters"),
        ("\r\n泵漏油", 1, "crlf-as-one"),
        ("❤️泵漏", 1, "graphemes"),
    ],
)
def test_doccano_offsets_that_could_mean_two_things_are_never_guessed(read, text, start, counting):
    value = {"text": text, "label": [[start, start + 1, "EQU"]]}
    with pytest.raises(InputError, match="line 1.*--offsets"):
        read(value)
    assert read(value, offsets=counting)[0].mentions() == [("泵", "EQU")]


def test_doccano_offsets_with_one_meaning_need_no_option(read, caplog):
    values = {"text": "泵😀", "label": [[0, 1, "X"]]}, {"text": "😀泵", "label": [[2, 3, "X"]]}
    assert read(*values) == [parse_markup("⟦泵|X⟧😀"), parse_markup("😀⟦泵|X⟧")]
    assert "counted as utf-16: 1 (first at line 2)" in caplog.text


def test_doccano_gets_the_offsets_that_its_editor_counts(folder):
    write_labelled([parse_markup("😀⟦泵|X⟧")], folder / "out.jsonl", "doccano")
    assert json.loads((folder / "out.jsonl").read_bytes())["label"] == [[2, 3, "X"]]


def test_doccano_relation_projects_and_zips(folder, caplog):
    entities = [{"id": 1, "label": "X", "start_offset": 0, "end_offset": 3}, [3, 4, "Y"]]
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        archive.writestr(
            "admin.jsonl", json.dumps({"text": "齿轮箱泵", "entities": entities, "relations": [{"id": 1}]})
        )
    assert read_labelled(folder / "export.zip") == [GEARBOX]
    assert "relations were left out: 1" in caplog.text
    with zipfile.ZipFile(folder / "export.zip", "a") as archive:
        archive.writestr("li.jsonl", "")
    with pytest.raises(InputError, match="admin.jsonl, li.jsonl"):
        read_labelled(folder / "export.zip")


def test_only_submitted_tasks_are_labels(read, caplog):
    predicted = {"data": {"text": "泵"}, "annotations": [], "predictions": [{"result": [region(0, 1, "泵")]}]}
    skipped = {"data": {"text": "阀"}, "annotations": [{"result": [], "was_cancelled": True}]}
    assert read([predicted, skipped, task("正常")]) == [Record("正常")]
    assert "nobody has submitted them: 2" in caplog.text
    with pytest.raises(InputError, match="no labelled records"):
        read([predicted])


def test_ground_truth_wins_and_then_the_latest_annotation(read):
    def label_read(*annotations):
        made = [{"result": [region(0, 1, "泵", label)], **more} for label, more in zip("AB", annotations, strict=True)]
        return read([{"data": {"ner": "泵"}, "annotations": made}])[0].entities[0].label

    early, late = {"updated_at": "2026-01-01T00:00:00Z"}, {"updated_at": "2026-02-01T00:00:00Z"}
    assert label_read(late, early) == "A"
    assert label_read(late, early | {"ground_truth": True}) == "B"


def test_label_studios_flat_export(read):
    labelled = {"text": "换泵", "id": 1, "label": [region(1, 2, "泵")["value"]], "annotation_id": 1}
    rows = [labelled, {"text": "正常", "id": 2, "annotation_id": 2}]
    assert read(rows) == [parse_markup("换⟦泵|EQU⟧"), Record("正常")]


def test_the_longest_of_overlapping_spans_stays_and_the_rest_are_counted(read, caplog):
    value = ours("齿轮箱泵 ", (3, 4, "Y"), (0, 2, "Z"), (0, 3, "X"), (0, 3, "Z"), (2, 4, "Z"), (4, 5, "Z"))
    assert read(value) == [Record("齿轮箱泵 ", GEARBOX.entities)]
    assert "overlap one at least as long: 3 (first at line 1)" in caplog.text
    assert "only blanks: 1" in caplog.text


@quick
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6)), min_size=1, max_size=8))
def test_entities_never_overlap_and_no_free_span_is_dropped(read, starts_and_lengths):
    spans = [Entity(start, start + length, "X") for start, length in starts_and_lengths]
    [(_, kept)] = read(ours("泵" * 20, *spans))
    assert set(kept) <= set(spans)
    assert all(left.end <= right.start for left, right in zip(kept, kept[1:], strict=False))
    assert all(any(k.start < span.end and span.start < k.end for k in kept) for span in spans)


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (ours("泵漏", (1, 3, "X")), "past the end"),
        (ours("泵漏", (-1, 1, "X")), "negative"),
        (ours("泵漏", (1, 1, "X")), "empty"),
        (ours("泵漏", (0, 1.5, "X")), "whole number"),
        (ours("泵漏", (0, True, "X")), "whole number"),
        (ours("泵漏", (0, 1, 7)), "label must be a name"),
        (ours("泵漏", (0, 1, "Z")), "unknown label Z"),
        (ours("泵\ud83d"), "half of an emoji"),
        ({"text": "泵漏", "label": [[0, 3, "X"]]}, "past the end"),
        ({"text": "泵漏", "label": ["positive"]}, "a doccano span"),
        ({"text": "泵漏", "label": {"X": [0, 1]}}, "CLUENER"),
        ({"text": "泵漏", "spans": [{"start": 0}]}, "a span needs"),
        ({"text": "泵漏"}, "a record needs"),
        ({"data": {"text": "泵"}, "annotations": [{"result": [{"type": "labels"}]}]}, "not a Label Studio"),
        ({"data": {"a": "泵", "b": "阀"}, "annotations": [{"result": []}]}, "which of the fields"),
        (7, "a record needs"),
    ],
)
def test_a_bad_record_is_named(read, value, problem):
    with pytest.raises(InputError, match=f"data, line 2: .*{problem}"):
        read(ours("泵", (0, 1, "X")), value, labels=["X"])


def test_offsets_as_a_data_frame_writes_them(read):
    values = ours("齿轮箱泵", (0.0, 3.0, "X"), ("3", "4", "Y")), {"text": "泵", "label": {"X": {"泵": [["0", "0"]]}}}
    assert read(*values) == [GEARBOX, parse_markup("⟦泵|X⟧")]


@pytest.mark.parametrize("slip", ["equ", "ＥＱＵ", "EQU."])
def test_a_label_that_looks_like_another_draws_a_warning(read, caplog, slip):
    assert read(f"⟦泵|EQU⟧⟦阀|EQU⟧\n⟦塔|{slip}⟧")[1].mentions() == [("塔", slip)]
    assert f"labelled {slip}, which looks like EQU but is another label: 1 (first at line 2)" in caplog.text


def test_a_tools_corrections_win_over_the_spans_that_it_imported(read):
    imported = ours("换泵", (0, 1, "OLD"))
    corrections = {"label": [[1, 2, "EQU"]]}, {"label": [region(1, 2, "泵")["value"]]}, {"label": [], "Comments": []}
    assert read(*(imported | each for each in corrections)) == [parse_markup("换⟦泵|EQU⟧")] * 2 + [Record("换泵")]


def test_broken_json_and_markup_name_the_line(read):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        read('{"text": "泵", "spans": []}\n\n{"text": "泵"\n{"text": "泵", "spans": []}')
    with pytest.raises(InputError, match="line 2: a bracket"):
        read("⟦泵|X⟧\n⟦阀⟧\n")


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "spacy"])
@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16", "utf-8"])
def test_encodings_and_line_ends_change_nothing(folder, format, encoding):
    write_labelled(SAMPLE, path := folder / "saved", format)
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert read_labelled(path) == SAMPLE


def test_short_utf8_is_not_taken_for_gbk(folder):
    write_labelled(written := [GEARBOX, Record("泵泵")], folder / "short", "doccano")
    assert read_labelled(folder / "short") == written


def test_docs_of_words_are_read_in_characters(folder, caplog):
    doc = Doc(spacy.blank("zh").vocab, ["更换", "离心泵", "轴承"], [True, False, False])
    doc.set_ents([Span(doc, 1, 2, "EQU")], default="missing")
    DocBin(docs=[doc]).to_disk(folder / "words.spacy")
    assert read_labelled(folder / "words.spacy") == [parse_markup("更换 ⟦离心泵|EQU⟧轴承")]
    assert "docs with unlabelled tokens" in caplog.text


@pytest.mark.parametrize(
    ("name", "problem"), [("a.spacy", "not a .spacy file"), ("a.jsonl", "line 1"), ("a.csv", "line 1")]
)
def test_a_file_of_another_kind_is_refused(read, name, problem):
    with pytest.raises(InputError, match=problem):
        read("text,label\n泵,EQU\n", name=name)


def test_text_without_labels_draws_a_warning(read, caplog):
    assert read("巡检正常\n", name="a.txt") == [Record("巡检正常")]
    assert "none of its 1 records has an entity" in caplog.text


def test_missing_empty_and_oversized_files(read, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_labelled(tmp_path / "none.jsonl")
    with pytest.raises(InputError, match="no labelled records"):
        read("\n")
    with (tmp_path / "big.jsonl").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_labelled(tmp_path / "big.jsonl")


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.txt", Record("泵\n阀")),
        ("a.txt", Record("⟦泵|X⟧")),
        ("a.txt", Record("泵", (Entity(0, 1, "two words"),))),
        ("a.bio", Record("泵", (Entity(0, 1, "two words"),))),
    ],
)
def test_a_record_that_a_format_cannot_hold_is_refused(tmp_path, name, record):
    with pytest.raises(InputError, match="record 2: .*Write .jsonl"):
        write_labelled([GEARBOX, record], tmp_path / name)
    assert not (tmp_path / name).exists()
