"""Finds the header and the rows in a CSV, a TSV or a workbook."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from data.catalog.importing.listing import cell
from data.errors import Problem
from data.text import plain

MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED = 500_000, 500, 300_000_000
MAX_CELLS = 5_000_000
MOST_TAGS_IN_A_ROW = 100_000  # Excel's widest row, with formulas
HEADER_WITHIN = 30
NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\d\s.,/-]*\W*(?:[A-Z]{3})?")  # a year can head a column
END = "\0"
TOO_MANY_CELLS = f"It has more cells than the limit of {MAX_CELLS:,}. Empty ones count too: delete the unused rows and columns."
TOO_WIDE = f"It has more columns than the limit of {MAX_COLUMNS}."
csv.field_size_limit(10_000_000)  # a shop's description can be a whole web page


class Row(dict[str, str]):
    """Cells by their column's name. A missing one is empty."""

    place = ""
    ragged = False

    def __missing__(self, column: str) -> str:
        return ""

    def any(self, *columns: str) -> str:
        return next((self[column] for column in columns if self[column]), "")


@dataclass
class Table:
    headers: list[str]  # as written
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        return [column_name(header) for header in self.headers]


@lru_cache(maxsize=2000)
def column_name(header: str) -> str:
    """ "Variant_Price " and "variant price" are one column, as are "g:price" and "price"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    return " ".join(re.findall(r"[^\W_]+|[$€£¥₹]", plain(spaced).removeprefix("g:")))


def from_text(text: str, known: Collection[str]) -> Table:
    if text.count("\n") > 20 * MAX_ROWS:
        raise Problem(f"It has more rows than the limit of {MAX_ROWS:,}.")

    def rows(text: str, delimiter: str) -> Iterator[list[str]]:
        return map(
            _trimmed, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        )

    delimiter = max(",;\t|", key=lambda mark: _header(rows(text[:200_000], mark), known)[0])
    if text.count(delimiter) > 4 * MAX_CELLS:  # some of them are in descriptions
        raise Problem(TOO_MANY_CELLS)
    try:
        # A quote that is never closed would swallow the rest of the file, this last line included.
        *lines, last = _limited(rows(f"{text}\n{END}", delimiter))
    except csv.Error as error:
        raise Problem(f"It cannot be read as a table: {error}.") from None
    if last != [END]:
        raise Problem(
            f"Row {len(lines) + 1} opens a quotation mark that is never closed. The file may be cut off."
        )
    return _table(lines, known)


def from_workbook(data: bytes, known: Collection[str]) -> Table:
    """The sheet that looks most like a list of products."""
    from openpyxl import load_workbook

    try:
        members = (archive := zipfile.ZipFile(io.BytesIO(data))).infolist()
        if not any(member.filename == "xl/workbook.xml" for member in members):
            raise Problem("It is an archive. Unpack it, and add the CSV, XML, JSON or xlsx file inside.")
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise Problem(f"It unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        _check_size(archive)
        sheets = []
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            sheets.append(_limited(map(_cells, sheet.iter_rows())))
        return _table(max(sheets, key=lambda lines: _header(lines, known)[0]), known)
    except Problem:
        raise
    except Exception:  # a damaged workbook fails in many ways, none of which says more than this
        raise Problem(
            "It is a damaged workbook, or one that holds XML entities. Save it again, or as CSV."
        ) from None


def _check_size(archive: zipfile.ZipFile) -> None:
    """By counting tags as they unpack, since the parser holds a whole row in memory."""
    cells = 0
    for name in (name for name in archive.namelist() if not name.startswith("xl/media/")):
        with archive.open(name) as member:
            in_this_row = 0
            while chunk := member.read(1 << 16):
                cells += (
                    chunk.count(b"<")
                    - chunk.count(b"</")
                    - chunk.count(b"<v>")
                    - chunk.count(b"<t>")
                    - chunk.count(b"<is>")
                )
                in_this_row = 0 if b"row" in chunk else in_this_row + chunk.count(b"<")
                if "worksheets/" in name and in_this_row > MOST_TAGS_IN_A_ROW:
                    raise Problem(TOO_WIDE)
                if cells > MAX_CELLS:
                    raise Problem(TOO_MANY_CELLS)


def _cells(row: Sequence[Any]) -> list[str]:
    if len(row) > MAX_COLUMNS and row[-1].value is not None:
        raise Problem(TOO_WIDE)
    filled = [at for at, box in enumerate(row[:MAX_COLUMNS]) if box.value is not None]
    return [_shown(box) for box in row[: filled[-1] + 1]] if filled else []


def _trimmed(line: list[str]) -> list[str]:
    """A spreadsheet pads each row out to its widest."""
    return line if len(line) <= MAX_COLUMNS or any(islice(line, MAX_COLUMNS, None)) else line[:MAX_COLUMNS]


def _shown(box: object) -> str:
    """A number's currency is kept in its format."""
    value = getattr(box, "value", None)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cell(value)
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", getattr(box, "number_format", ""))
    sign = re.search(r"[$€£¥₹]|\b[A-Z]{3}\b", style)
    number = (
        str(int(value)) if value == int(value) else f"{value:.4f}".removesuffix("00")
    )  # never three places
    return f"{number} {sign[0]}" if sign else number


def _limited(lines: Iterable[list[str]]) -> list[list[str]]:
    if len(kept := list(islice(lines, MAX_ROWS + 2))) > MAX_ROWS + 1:
        raise Problem(f"It has more rows than the limit of {MAX_ROWS:,}.")
    return kept


def _header(lines: Iterable[list[str]], known: Collection[str]) -> tuple[tuple[int, int], int]:
    """The row with no numbers and the most known names, or else the first of the widest: how good it is, and where."""

    def rating(line: list[str]) -> tuple[int, int]:
        width = sum(bool(re.search(r"[^\W\d]", text)) for text in line)
        names = len({column_name(text) for text in line}.intersection(known)) * (width > 1)
        numbers = sum(bool(NUMBER.fullmatch(text.strip())) for text in line)
        return (names, width) if not numbers or names > 2 * numbers + 1 else (-1, width)

    filled = islice(((place, line) for place, line in enumerate(lines) if any(line)), HEADER_WITHIN)
    return max(
        ((rating(line[: MAX_COLUMNS + 1]), place) for place, line in filled),
        key=lambda entry: entry[0],
        default=((0, 0), 0),
    )


def _table(lines: list[list[str]], known: Collection[str]) -> Table:
    start = _header(lines, known)[1]
    table = Table([header.strip() for header in lines[start]] if lines else [], [])
    if len(table.headers) > MAX_COLUMNS:
        raise Problem(TOO_WIDE)
    columns = table.columns
    for number, line in enumerate(lines[start + 1 :], start + 2):
        if line != lines[start] and "".join(line).strip():
            row = Row(
                (column, value)
                for column, text in zip(columns, line, strict=False)
                if (value := text.strip())
            )
            row.place, row.ragged = f"row {number}", bool("".join(line[len(columns) :]).strip())
            table.rows.append(row)
    return table
