"""Tell a file's format, and hand it to the reader for that format."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from ..errors import InputError
from .limits import MAX_UNPACKED_MEGABYTES, MEGABYTE, check_limit
from .passages import Passage
from .pdf import read_pdf
from .plain import read_jsonl, read_plain
from .sheets import read_csv, read_tsv, read_workbook
from .word import read_docx

TEXT_READERS = {"txt": read_plain, "md": read_plain, "csv": read_csv, "tsv": read_tsv, "jsonl": read_jsonl}
READERS = TEXT_READERS | {"xlsx": read_workbook, "xls": read_workbook, "docx": read_docx, "pdf": read_pdf}
# Documents that we cannot read. In a folder they are reported, where other files are passed over.
SAVE_AS = dict.fromkeys(["doc", "wps", "rtf", "odt"], "docx") | dict.fromkeys(["et", "ods", "xlsm", "xlsb"], "xlsx")

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # holds .doc, .xls, and encrypted .docx and .xlsx
_MAIN_PARTS = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx"}
_MAIN_STREAMS = {"WordDocument": "doc", "Workbook": "xls"}


def read_document(data: bytes, source: str, stated_format: str) -> Iterator[Passage]:
    """Any failure is an InputError. What the content shows wins over `stated_format`, as files get renamed."""
    kind = stated_format
    try:
        kind = _format_by_content(data, source) or kind
        if kind in SAVE_AS:
            raise InputError(f"{source} is a .{kind} file, which cannot be read. Save it as .{SAVE_AS[kind]}.")
        if kind not in READERS:
            raise InputError(f"{source} is of no known format. The formats are {', '.join(READERS)}.")
        if not data and kind not in TEXT_READERS:
            raise InputError(f"{source} is empty. Copy or save it again.")
        yield from READERS[kind](data, source)
    except InputError:
        raise
    except Exception as error:  # the parsers have no common error, and a damaged file can raise nearly any
        raise InputError(
            f"{source} is corrupt, or is not a .{kind} file ({error}). Open it and save a new copy."
        ) from error


def _format_by_content(data: bytes, source: str) -> str | None:
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        with ZipFile(BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_limit(source, unpacked / MEGABYTE, MAX_UNPACKED_MEGABYTES, "MB unpacked")
            if damaged := archive.testzip():  # also catches a member that is larger than it claims
                raise ValueError(f"{damaged} fails its checksum")
            return next((kind for part, kind in _MAIN_PARTS.items() if part in archive.namelist()), None)
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage\0".encode("utf-16-le") in data:
            raise InputError(f"{source} is encrypted. Save a copy without a password.")
        # Either may hold the other as an embedded object, whose name comes later in the directory.
        streams = {data.find(f"{name}\0".encode("utf-16-le")): kind for name, kind in _MAIN_STREAMS.items()}
        streams.pop(-1, None)
        return streams[min(streams)] if streams else None
    return None
