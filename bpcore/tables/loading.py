"""From cells to numbers."""

import re
import unicodedata
from itertools import combinations
from pathlib import Path

import numpy as np

from bpcore.arguments import require_kind
from bpcore.core import Array
from bpcore.files import Refusal
from bpcore.language import say
from bpcore.tables.columns import Columns, Names, with_numbered_header
from bpcore.tables.reading import NUMBER, Row, Table, read_table

THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
USUAL_DECIMALS = [(".", ","), (".", " "), (",", ";")]  # a mark, between such delimiters
MOST_CLASSES = 100


def load_csv(
    path: str | Path, inputs: int | Names | None = None, targets: Names | None = None
) -> tuple[Array, Array]:
    """Inputs and targets: the columns that you name or count, or else those named x… and y…."""
    require_kind("path", path, str | Path, "the name of a file")
    names_are_given = targets is not None or isinstance(inputs, str | list | tuple)
    table = with_numbered_header(read_table(Path(path).expanduser()), names_are_given)
    columns = Columns(table, str(path))
    x, y = columns.split(inputs, targets)
    numeric = x + [c for c in y if not columns.is_text(c)]
    numbers = dict(zip(numeric, numbers_in(table, numeric).T, strict=True))
    of_targets = [numbers[c] if c in numbers else classes_in(table, c) for c in y]
    return np.column_stack([numbers[c] for c in x]), np.column_stack(of_targets)


def refusal(cause: str, row: Row, c: int) -> Refusal:
    return Refusal(say(cause, line=row.line, column=c + 1, cell=repr(row.cells[c][:40])))


def classes_in(table: Table, c: int) -> Array:
    """One column for each class, in sorted order."""
    for row in table.rows:
        if not row.cells[c]:
            raise refusal("csv_empty", row, c)
        if not any(map(str.isalpha, row.cells[c])):  # such as 12% or 1.234,5
            raise refusal(why_no_number(row.cells[c]), row, c)
    classes, numbers = np.unique([row.cells[c] for row in table.rows], return_inverse=True)
    if len(classes) > MOST_CLASSES:
        raise Refusal(say("csv_many_classes", column=c + 1, count=len(classes), most=MOST_CLASSES))
    for one, other in combinations(classes.tolist(), 2):
        if spelling(one) == spelling(other):
            raise Refusal(say("csv_two_spellings", column=c + 1, one=one[:40], other=other[:40]))
    return np.eye(len(classes))[numbers]


def spelling(word: str) -> str:
    """Without what people vary by accident. Single letters, such as A and a, stay apart."""
    word = " ".join(unicodedata.normalize("NFKC", word).split()).rstrip(".")
    return word.casefold() if len(word) > 1 else word


def why_no_number(cell: str) -> str:
    if NUMBER.fullmatch(re.sub(r"(?<=\d)[.,'](?=\d{3}\b)", "", cell)):
        return "csv_ambiguous"
    return "csv_not_a_number" if cell else "csv_empty"


def numbers_in(table: Table, columns: list[int]) -> Array:
    """A file has one decimal mark, and must leave no doubt that it is one."""
    cells = [row.cells[c] for row in table.rows for c in columns]

    def refusal_of(cause: str, cell: str) -> Refusal:
        row, place = divmod(cells.index(cell), len(columns))
        return refusal(cause, table.rows[row], columns[place])

    for cell in cells:
        if not NUMBER.fullmatch(cell):
            raise refusal_of(why_no_number(cell), cell)
    if marked := [cell for cell in cells if "." in cell or "," in cell]:
        mark = "." if "." in marked[0] else ","
        for cell in marked:
            if mark not in cell:
                raise refusal_of("csv_two_marks", cell)
        if (mark, table.delimiter) not in USUAL_DECIMALS and all(map(THOUSANDS.fullmatch, marked)):
            raise refusal_of("csv_ambiguous", marked[0])

    as_python = re.sub(r"\s", "", ";".join(cells)).replace(",", ".").replace("−", "-")
    numbers = np.array(as_python.split(";"), dtype=float)
    if np.isinf(numbers).any():
        raise refusal_of("csv_not_a_number", cells[np.isinf(numbers).argmax()])
    return numbers.reshape(-1, len(columns))
