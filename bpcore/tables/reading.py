"""From a file to a header and rows of cells."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from bpcore.files import FileIsMissing, Refusal
from bpcore.language import say

MAX_MEGABYTES = 10
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin
ENCODINGS = ["utf-8", "cp1251"]  # unless a BOM says otherwise; other code pages garble only words
NUMBER = re.compile(r"[-+−]?((\d{1,3}(\s\d{3})+|\d+)([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# A lone # before a delimiter names a column. #N/A or #DIV/0! before a number is a broken cell.
COMMENT = re.compile(r'#(?![,;\t]|[^\s\d,;][^\s,;]*[,;\t][-+−" ]*[\d#])')
ROLE = re.compile(r"[xy](?![^\W\d_]{2})")  # x1, Y_2 and xa, but not year
AS_LATIN = str.maketrans("ху", "xy")  # the Cyrillic letters that look the same


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    names: list[str]  # empty without a header
    rows: list[Row]
    delimiter: str


def plain(name: str) -> str:
    return name.strip().lower().translate(AS_LATIN)


def role(name: str) -> str:
    """The "x" or "y" that a column's name begins with, if any."""
    found = ROLE.match(plain(name))
    return found[0] if found else ""


def text_of(path: Path) -> str:
    from bs4 import UnicodeDammit  # not at the top: it would slow every import of bpcore

    if not path.is_file():
        raise FileIsMissing(say("csv_missing", name=path.name, folder=path.parent.resolve()))
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if data.startswith(WORKBOOKS):
        raise Refusal(say("csv_workbook"))
    if len(data) > MAX_MEGABYTES * 2**20:
        raise Refusal(say("csv_too_large", limit=MAX_MEGABYTES))
    return UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""


def delimiter_of(lines: list[str]) -> str:
    """Judged by a line from the middle of the data, far from any title."""
    with_digits = [line for line in lines if re.search(r"\d", line)]
    if not with_digits:
        raise Refusal(say("csv_no_data"))
    line = with_digits[len(with_digits) // 2][:1000]
    sniffer = csv.Sniffer()
    sniffer.preferred = [";", "\t", ",", " "]  # the comma comes late: it may be a decimal mark
    words = line.split(" ")
    if all(NUMBER.fullmatch(word) and word[-1] != "," for word in words[:-1] if word):
        sniffer.preferred.insert(2, " ")
    try:
        return sniffer.sniff(line, delimiters=";\t, ").delimiter
    except csv.Error:
        raise Refusal(say("csv_no_data")) from None


def read_table(path: Path) -> Table:
    lines = [line.strip(" ") for line in re.split(r"\r\n?|\n", text_of(path))]
    comments = {n: line[1:] for n, line in enumerate(lines, start=1) if COMMENT.match(line)}
    lines = ["" if n in comments else line for n, line in enumerate(lines, start=1)]
    delimiter = delimiter_of(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise Refusal(say("csv_broken", line=reader.line_num, cause=error)) from None
    names, rows = split_header([row for row in rows if any(row.cells)])
    if not rows:
        raise Refusal(say("csv_no_data"))

    # np.savetxt writes its header as a comment, with whatever separators it was given.
    above = [text.strip() for number, text in comments.items() if number < rows[0].line]
    if above and not names:
        splits = (re.split(pattern, above[-1]) for pattern in (r" *[,;\t] *", r" +"))
        names = next((words for words in splits if len(words) == len(rows[0].cells)), [])
    width = len(names or rows[0].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise Refusal(say("csv_row_length", line=line, got=len(cells), expected=width))
    return Table(names, rows, delimiter)


def are_numbers(row: Row) -> list[bool]:
    return [bool(NUMBER.fullmatch(cell)) for cell in row.cells if cell]


def split_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Drop the title, if any. Whatever might be data stays, and has to prove itself later."""
    for first, row in enumerate(rows):  # noqa: B007 (the place where it stops is the result)
        kinds = are_numbers(row)
        if kinds.count(True) > 1 or (any(kinds) and kinds == are_numbers(rows[-1])):
            break
    else:
        return [], []
    for i, row in enumerate(rows[:first]):
        if {"x", "y"} <= set(map(role, row.cells)):
            return row.cells, rows[i + 1 :]
    filled = len(are_numbers(rows[first]))
    for i, row in enumerate(rows[: first + 1]):
        if any(are_numbers(row)):
            return [], rows[i:]
        if len(are_numbers(row)) >= max(2, filled - 1):
            return row.cells, rows[i + 1 :]
    return [], rows
