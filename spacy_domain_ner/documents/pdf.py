"""PDF files: the printed lines of each page, with their positions."""

import math
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..errors import InputError
from .limits import MAX_PAGES, check_limit
from .paragraphs import Line, Page, join_lines
from .passages import Passage

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LINE_END_HYPHENS = {0x02: "-", 0xFFFE: "-"}  # PDFium's marks for them
_LETTER_SPACING = re.compile(r"(?<=\b[一-鿿]) (?=[一-鿿]\b)")


def read_pdf(data: bytes, source: str) -> Iterator[Passage]:
    """Yields what text there is, and then raises if any pages are scans."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{source} is encrypted. Save a copy without a password.") from error
        raise
    pages, scanned = [], []
    with closing(document):
        check_limit(source, len(document), MAX_PAGES, "pages")
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                pages.append(Page(number, page.get_width(), list(_lines(page.get_textpage()))))
                # A scanner's stamp or a page number may be all the text that a scan has.
                if sum(len(line.text) for line in pages[-1].lines) < 20 and _is_picture(page):
                    scanned.append(number)
    for text, first, last in join_lines(pages):
        yield Passage(text, source, f"page {first}" if first == last else f"pages {first}-{last}")
    remedy = "Run it through OCR (text recognition) first."
    if len(scanned) == len(pages) or not any(page.lines for page in pages):
        raise InputError(f"{source} is scanned, or has no text. {remedy}")
    if scanned:
        numbers = ", ".join(map(str, scanned[:10])) + ("…" if len(scanned) > 10 else "")
        raise InputError(f"{source} was read without its scanned pages ({numbers}). {remedy}")


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    text = page.get_text_range(errors="replace")
    offset = position = 0  # PDFium counts UTF-16 units
    for line in _LINE.finditer(text):
        start = offset + line.start() - position
        offset, position = start + len(line[0].encode("utf-16-le")) // 2, line.end()
        first, middle, last = (
            max(raw.FPDFText_GetCharIndexFromTextIndex(page, index), 0)
            for index in (start, (start + offset) // 2, offset - 1)
        )
        yield Line(
            _LETTER_SPACING.sub("", line[0].translate(_LINE_END_HYPHENS)),
            page.get_charbox(first, loose=True)[0],
            page.get_charbox(last, loose=True)[2],
            sorted(_font_size(page, index) for index in (first, middle, last))[1],
        )


def _font_size(page: pdfium.PdfTextPage, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, index, matrix)
    return raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)


def _is_picture(page: pdfium.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > page.get_width() * page.get_height() / 2
