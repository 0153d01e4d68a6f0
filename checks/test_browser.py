"""The HTML page in a real browser. Needs Playwright, and `chromium` on PATH or its path in $CHROMIUM."""

import os
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from spacy_domain_ner.documents import Mention, Passage, Result
from spacy_domain_ner.reports import write_results


def result(text, *entities, location="line 1", source="a.txt"):
    spans = [Mention(text.index(name), text.index(name) + len(name), label, name, p) for name, label, p in entities]
    return Result(Passage(text, source, location), spans, [])


RESULTS = [
    result("😀𠀀P-101A漏甲醇", ("P-101A", "EQU", 0.9), ("甲醇", "MAT", 0.4)),
    result("巡检正常", location="line 2"),
    result("补充氮气", ("氮气", "MAT", None), location="line 3"),
    result("Ｐ１０１Ａ停运", ("Ｐ１０１Ａ", "EQU", 0.8), location="节点1!D7", source="b.xlsx"),
]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "Install Chromium, or set CHROMIUM to the path of Chrome or Edge."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open results with the network off. The page must raise no error and ask for nothing but itself."""
    page, path = browser.new_page(offline=True), tmp_path / "found.html"
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def show(results):
        write_results(results, path)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not errors and set(requests) == {path.as_uri()}


def test_highlights_have_their_legends_colours(show):
    page = show(RESULTS)
    expect(page.locator("mark")).to_have_text(["P-101A", "甲醇", "氮气", "Ｐ１０１Ａ"])
    expect(page.locator("#legend label")).to_have_text(["EQU 设备 2", "MAT 物料 2"])
    colours = "nodes => nodes.map(node => getComputedStyle(node).backgroundColor)"
    equipment, material = page.locator("#legend label").evaluate_all(colours)
    assert equipment != material
    assert page.locator("mark").evaluate_all(colours) == [equipment, material, material, equipment]


def test_filters(show):
    page = show(RESULTS)
    page.get_by_label("Confidence at least").fill("0.85")
    expect(page.locator("mark")).to_have_text(["P-101A", "氮气"])
    page.get_by_label("EQU").uncheck()
    expect(page.locator("mark")).to_have_text(["氮气"])
    expect(page.locator("#inventory .name")).to_have_text(["氮气"])
    page.get_by_label("Passages without entities").check()
    expect(page.locator("article p")).to_have_text([result.passage.text for result in RESULTS])


def test_the_inventory_leads_to_the_passages(show):
    page = show(RESULTS)
    page.get_by_role("searchbox").fill("p101")
    page.locator("#inventory button").click()
    expect(page.locator("h2")).to_have_text(["a.txt", "b.xlsx"])
    expect(page.locator(".place")).to_have_text(["line 1", "节点1!D7"])
    expect(page.locator("mark.chosen")).to_have_text(["P-101A", "Ｐ１０１Ａ"])
    page.get_by_role("button", name="Show all passages").click()
    expect(page.locator("article")).to_have_count(3)


def test_markup_stays_text(show):
    text = "</script><script>document.title='ran'</script><b>泵</b><!--{{ 1 }}&amp;"
    page = show([result(text, (text, "<b>", 1.0), location=text, source=text)])
    expect(page.locator("h2, .place, mark, .name")).to_have_text([text] * 4)
    assert page.title() == "Entities" and not page.locator("b").count()


def test_no_entities(show):
    expect(show([]).locator("#status")).to_have_text("No passages")


def test_50_000_entities(show):
    page = show(
        result(f"泵P-{n}漏甲醇", (f"P-{n}", "EQU", n / 25_000), ("甲醇", "MAT", 1.0), location=f"line {n}")
        for n in range(25_000)
    )
    steps = [
        (page.reload, "1–100 of 25,000"),
        (page.get_by_role("button", name="Next").click, "101–200 of 25,000"),
        (page.get_by_label("MAT").uncheck, "1–100 of 25,000"),
        (lambda: page.get_by_label("Confidence at least").fill("0.5"), "1–100 of 12,500"),
        (lambda: page.get_by_role("searchbox").fill("P-24999"), "1–100 of 12,500"),
        (page.locator("#inventory button").click, "1–1 of 1 with P-24999"),
    ]
    for step, status in steps:
        start = time.monotonic()
        step()
        expect(page.locator("#status")).to_have_text(f"Passages {status}")
        assert time.monotonic() - start < 3, status
