"""Time the commands on a large worksheet and a long report, at two sizes, and then each reader and writer alone.

usage: python benchmarks/documents.py [--scale 0.1] [--pipeline hazop]
"""

import argparse
import csv
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import pypdfium2
import xlsxwriter

from spacy_domain_ner.corpus.domain import Domain
from spacy_domain_ner.documents import read_passages
from spacy_domain_ner.extraction import extract
from spacy_domain_ner.graph import build_graph, write_graph
from spacy_domain_ner.reports.writers import WRITERS, write_results

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
COMMAND = Path(sys.executable).with_name("spacy-domain-ner")
SENTENCES = [record.text for record in Domain(ROOT / "assets" / "hazop").records()]
ROWS, PAGES = 10_000, 300
PAGE_CHARACTERS = 1000  # a full A4 page of 12-point Chinese


def worksheet_rows(count: int) -> Iterator[list[str]]:
    """A new node every 100 rows, a new deviation every 5, and a recommendation in every fourth."""
    cells = cycle(text for text in SENTENCES if len(text) <= 20)
    yield ["节点", "偏差", "原因", "后果", "保护措施", "建议"]
    for row in range(count):
        node, deviation = "" if row % 100 else f"第{row // 100 + 1}单元", "" if row % 5 else next(cells)
        safeguards = f"1.{next(cells)}\n2.{next(cells)}"
        yield [node, deviation, next(cells), next(cells), safeguards, "" if row % 4 else next(cells)]


def paragraphs(pages: int) -> Iterator[str]:
    sentences, left = cycle(SENTENCES), pages * PAGE_CHARACTERS
    while left > 0:
        yield (text := "".join(islice(sentences, 4)))
        left -= len(text)


def write_xlsx(path: Path, rows: int) -> None:
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(worksheet_rows(rows)):
            sheet.write_row(number, 0, row)


def write_delimited(path: Path, rows: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab" if path.suffix == ".tsv" else "excel").writerows(worksheet_rows(rows))


def write_docx(path: Path, pages: int) -> None:
    document = docx.Document()
    end = document.add_paragraph()  # appending takes quadratic time in python-docx
    for text in paragraphs(pages):
        end.insert_paragraph_before(text)
    document.save(str(path))


def write_lines(path: Path, pages: int) -> None:
    lines = (json.dumps({"text": text}) if path.suffix == ".jsonl" else text for text in paragraphs(pages))
    path.write_text("\n".join(lines), encoding="utf-8")


def write_pdf(path: Path, pages: int) -> None:
    document, page = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(FIXTURES / "report.pdf")
    document.import_pages(page, [0] * pages)
    document.save(path)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def time_commands(folder: Path, rows: int, pages: int, pipeline: str) -> None:
    print("| `extract -o found.xlsx` on | Seconds | With ten times the input | Ratio |\n|---|--:|--:|--:|")
    for name, write, size, what in [
        ("a.xlsx", write_xlsx, rows, f"A worksheet of {rows:,} rows"),
        ("a.docx", write_docx, pages, f"A report of {pages:,} pages"),
    ]:
        times = []
        for factor in (1, 10):
            write(folder / name, size * factor)
            command = [COMMAND, "extract", folder / name, "--pipeline", pipeline, "-o", folder / "found.xlsx"]
            times.append(seconds(partial(subprocess.run, check=True), command))
        print(f"| {what} | {times[0]:.1f} | {times[1]:.1f} | {times[1] / times[0]:.1f} |", flush=True)


def time_readers(folder: Path, rows: int, pages: int) -> None:
    inputs = {}
    for suffixes, write, size, unit in [
        ("txt md jsonl", write_lines, pages, "pages"),
        ("docx", write_docx, pages, "pages"),
        ("pdf", write_pdf, pages, "pages"),
        ("csv tsv", write_delimited, rows, "rows"),
        ("xlsx", write_xlsx, rows, "rows"),
    ]:
        for suffix in suffixes.split():
            write(folder / f"a.{suffix}", size)
            inputs[suffix] = [folder / f"a.{suffix}"], f"{size:,} {unit}"
    inputs["xls"] = [FIXTURES / "worksheet.xls"] * pages, f"{pages:,} files of two sheets"  # nothing here writes it
    print("\n| Reader | Input | Characters | Seconds |\n|---|---|--:|--:|")
    for suffix, (paths, what) in inputs.items():
        start = time.perf_counter()
        characters = sum(len(passage.text) for path in paths for passage in read_passages(path))
        print(f"| {suffix} | {what} | {characters:,} | {time.perf_counter() - start:.2f} |", flush=True)


def time_writers(folder: Path, rows: int, pipeline: str) -> None:
    write_xlsx(folder / "a.xlsx", rows)
    results = list(extract(folder / "a.xlsx", pipeline, processes=None))
    print(f"\n| Writer, for {sum(len(result.spans) for result in results):,} entities | Seconds |\n|---|--:|")
    for suffix in WRITERS:
        print(f"| {suffix[1:]} | {seconds(write_results, results, folder / f'found{suffix}'):.2f} |", flush=True)
    print(f"| graph | {seconds(lambda: write_graph(build_graph(results), folder)):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every input's size")
    parser.add_argument("--pipeline", default="hazop")
    options = parser.parse_args()
    rows, pages = (max(round(size * options.scale), 1) for size in (ROWS, PAGES))
    with TemporaryDirectory() as name:
        time_commands(Path(name), rows, pages, options.pipeline)
        time_readers(Path(name), rows, pages)
        time_writers(Path(name), rows // 5, options.pipeline)


if __name__ == "__main__":
    main()
