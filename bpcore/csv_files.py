"""Reading a student's table of inputs and targets."""

import csv
import io
import re
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bpcore.language import say
from bpcore.maths.arguments import Array

MAX_MEGABYTES = 10
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin
ENCODINGS = ["utf-8", "cp1251"]  # unless a BOM says otherwise; other code pages garble only words
NUMBER = re.compile(r"[-+−]?((\d{1,3}(\s\d{3})+|\d+)([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
AS_PYTHON = str.maketrans(",−", ".-", " \u00a0\u202f")
NAME = re.compile(r"[xy](?![^\W\d_]{2})")  # x1, Y_2 and xa, but not year
AS_LATIN = str.maketrans("ху", "xy")  # the Cyrillic letters that look the same
INDEX_NAMES = ["", "unnamed: 0", "index", "id", "nr", "nr.", "№", "#"]


class Row(NamedTuple):
    line: int
    cells: list[str]


def load_csv(path: str | Path, inputs: int | None = None) -> tuple[Array, Array]:
    """Inputs and targets: the columns named x… and y…, or else the first `inputs` and the rest."""
    rows, delimiter = read_rows(Path(path))
    header, rows = split_header(rows)
    if not rows:
        raise ValueError(say("csv_no_data"))
    width = len((header or rows[0]).cells)
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(say("csv_row_length", line=line, got=len(cells), expected=width))
    names = [name.lower() for name in header.cells] if header else [""] * width
    # Spreadsheets pad a table with empty columns.
    columns = [c for c in range(width) if names[c] or any(row.cells[c] for row in rows)]
    if header and names[columns[0]] in INDEX_NAMES:
        del columns[0]
    x, y = inputs_and_targets({c: names[c] for c in columns}, inputs)
    table = numbers(rows, x + y, delimiter)
    return table[:, : len(x)], table[:, len(x) :]


def role(name: str) -> str:
    """The "x" or "y" that a column's name begins with, if any."""
    found = NAME.match(name.lower().translate(AS_LATIN))
    return found[0] if found else ""


def read_rows(path: Path) -> tuple[list[Row], str]:
    """The rows that are not blank, and the delimiter between their cells."""
    from bs4 import UnicodeDammit  # not at the top: the mathematics needs numpy alone

    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if data.startswith(WORKBOOKS):
        raise ValueError(say("csv_workbook"))
    if len(data) > MAX_MEGABYTES * 2**20:
        raise ValueError(say("csv_too_large", limit=MAX_MEGABYTES))
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""
    # The comma comes late because it may be a decimal mark. Lines with digits outvote a title.
    lines = [line.strip(" ") for line in text.splitlines() if re.search(r"\d", line)]
    delimiter = next((d for d in ";\t," if 2 * sum(d in x for x in lines) > len(lines)), None)
    delimiter = delimiter or next((d for d in ";\t," if lines and d in lines[-1]), " ")
    source = (line.strip(" \r\n") + "\n" for line in io.StringIO(text, newline=""))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(say("csv_broken", line=reader.line_num, cause=error)) from None
    return [row for row in rows if any(row.cells)], delimiter


def split_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Drop the title, if any. Whatever might be data stays, and has to prove itself later."""

    def kinds(row: Row) -> list[bool]:
        return [bool(NUMBER.fullmatch(cell)) for cell in row.cells if cell]

    first = next((i for i, row in enumerate(rows) if kinds(row).count(True) > 1), len(rows))
    for i, row in enumerate(rows[:first]):
        if {"x", "y"} <= set(map(role, row.cells)):
            return row, rows[i + 1 :]
    if first == len(rows):
        return None, []
    filled = len(kinds(rows[first]))
    for i, row in enumerate(rows[: first + 1]):
        counted = [str(number) for number in range(len(row.cells))]
        if row.cells == ["", *counted[:-1]]:  # pandas numbers the columns that have no names
            return row, rows[i + 1 :]
        if any(kinds(row)):
            return None, rows[i:]
        if len(kinds(row)) >= max(2, filled - 1):
            return row, rows[i + 1 :]
    return None, rows


def numbers(rows: list[Row], columns: list[int], delimiter: str) -> Array:
    """The table as floats. A file has one decimal mark, and must leave no doubt that it is one."""

    def refuse(cause: str, row: Row, c: int) -> ValueError:
        return ValueError(say(cause, line=row.line, column=c + 1, cell=repr(row.cells[c][:40])))

    table = np.empty((len(rows), len(columns)))
    mark, doubtful, proven = "", None, False
    for i, row in enumerate(rows):
        for j, c in enumerate(columns):
            cell = row.cells[c]
            if not NUMBER.fullmatch(cell):
                grouped = NUMBER.fullmatch(re.sub(r"(?<=\d)[.,'](?=\d{3}\b)", "", cell))
                cause = "csv_ambiguous" if grouped else "csv_not_a_number" if cell else "csv_empty"
                raise refuse(cause, row, c)
            if found := "." if "." in cell else "," if "," in cell else "":
                if found != (mark := mark or found):
                    raise refuse("csv_two_marks", row, c)
                proven = proven or not THOUSANDS.fullmatch(cell)
                doubtful = doubtful or (row, c)
            table[i, j] = value = float(cell.translate(AS_PYTHON))
            if abs(value) == np.inf:
                raise refuse("csv_not_a_number", row, c)
    # 1.234 between commas and 1,234 between semicolons are the usual decimals.
    if doubtful and not proven and mark + delimiter not in (".,", ". ", ",;"):
        raise refuse("csv_ambiguous", *doubtful)
    return table


def inputs_and_targets(names: dict[int, str], inputs: int | None) -> tuple[list[int], list[int]]:
    """Which columns are which. Named columns are sorted, so that x2, x1 reads as x1, x2."""

    def place(c: int) -> list[int]:
        return [int(digits) for digits in re.findall(r"\d+", names[c])]

    x, y = (sorted((c for c in names if role(names[c]) == letter), key=place) for letter in "xy")
    if x and y and all(names.values()):
        if len({names[c] for c in x + y}) < len(x + y):
            raise ValueError(say("csv_same_names", names=", ".join(names.values())))
        if inputs not in (None, len(x)):
            raise ValueError(say("csv_inputs_differ", inputs=inputs, named=len(x)))
        return x, y
    if not isinstance(inputs, Integral) or not 0 < inputs < len(names):
        key = "csv_which_inputs" if inputs is None else "csv_inputs_range"
        shown = ", ".join(name or "?" for name in names.values())[:200]
        raise ValueError(say(key, names=shown, inputs=repr(inputs), most=len(names) - 1))
    return [*names][:inputs], [*names][inputs:]
