"""Which columns are inputs, and which are targets. Where that is unclear, we ask."""

import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from bpcore.files import Refusal
from bpcore.language import say
from bpcore.tables.reading import NUMBER, Table, plain, role

Names = str | Sequence[str]
INDEX_NAMES = ["", "unnamed: 0", "index", "id", "nr", "nr.", "№", "#"]
COUNTER_NAME = re.compile(r"№|\b(nr|no|nummer|number|row|zeile|номер|п/п)\b", re.IGNORECASE)


def with_numbered_header(table: Table, names_are_given: bool) -> Table:
    """pandas calls columns without names 0, 1, 2, …, which looks like a sample."""
    (line, cells), rest = table.rows[0], table.rows[1:]
    counted = [str(number) for number in range(len(cells))]
    if table.names or not rest or cells not in (counted, ["", *counted[:-1]]):
        return table
    columns = zip(*(row.cells for row in rest), strict=True)
    has_floats = any(all(re.search(r"\d[.,e]", cell) for cell in column) for column in columns)
    if not (has_floats or names_are_given or cells[0] == ""):
        raise Refusal(say("csv_header_or_sample", line=line, last=cells[-1]))
    return table._replace(names=cells, rows=rest)


class Columns:
    def __init__(self, table: Table, file: str) -> None:
        self.file, self.has_header = file, bool(table.names)
        self.cells = list(zip(*(row.cells for row in table.rows), strict=True))
        self.names = table.names or [""] * len(self.cells)
        # Spreadsheets pad a table with empty columns.
        self.all = [c for c, name in enumerate(self.names) if name or any(self.cells[c])]

    def is_text(self, c: int) -> bool:
        return not any(NUMBER.fullmatch(cell) for cell in self.cells[c])

    def counts_the_rows(self, c: int) -> bool:
        cells = [cell.rstrip(".") for cell in self.cells[c]]
        starts = ([str(first + i) for i in range(len(cells))] for first in (0, 1))
        may_count = self.has_header and c == self.all[0] and not role(self.names[c])
        return may_count and len(cells) > 1 and cells in starts

    def is_index(self, c: int) -> bool:
        if not self.has_header or c != self.all[0]:
            return False
        is_a_counter = COUNTER_NAME.search(self.names[c]) and self.counts_the_rows(c)
        return self.names[c].lower() in INDEX_NAMES or bool(is_a_counter)

    def with_role(self, letter: str, among: list[int]) -> list[int]:
        """Sorted, so that x2, x1 reads as x1, x2."""
        found = [c for c in among if role(self.names[c]) == letter]
        if len({plain(self.names[c]) for c in found}) < len(found):
            raise Refusal(say("csv_same_names", names=self.listed(found)))
        return sorted(found, key=lambda c: [int(n) for n in re.findall(r"\d+", self.names[c])])

    def listed(self, columns: list[int]) -> str:
        return ", ".join(self.names[c] or f"({c + 1})" for c in columns)[:200]

    def called(self, argument: str, names: Any) -> list[int]:
        found = []
        for name in names if isinstance(names, list | tuple) else [names]:
            exact = [c for c in self.all if self.names[c] == str(name)]
            matching = exact or [c for c in self.all if plain(self.names[c]) == plain(str(name))]
            if len(matching) != 1:
                key = "csv_same_names" if matching else "csv_no_such_column"
                shown = self.listed(matching or self.all)
                raise Refusal(say(key, argument=argument, name=repr(name), names=shown))
            found += matching
        return found

    def unclear(self, doubtful: list[int], x: list[int], y: list[int]) -> Refusal:
        if not self.has_header:
            call = f"load_csv({self.file!r}, inputs={len(self.all) - 1})"
            return Refusal(say("csv_no_header", call=call))
        inputs, targets = ([self.names[c] for c in columns] for columns in (x, y))
        call = f"load_csv({self.file!r}, inputs={inputs}, targets={targets})"
        return Refusal(say("csv_unclear", names=self.listed(doubtful), call=call[:600]))

    def split(
        self, inputs: int | Names | None, targets: Names | None
    ) -> tuple[list[int], list[int]]:
        count = int(inputs) if isinstance(inputs, Integral) else None
        x = self.called("inputs", inputs) if inputs is not None and count is None else []
        y = self.called("targets", targets) if targets is not None else []
        if both := [c for c in x if c in y]:
            raise Refusal(say("csv_both_roles", names=self.listed(both)))
        if x and y:
            return x, y
        rest = [c for c in self.all if c not in x + y and not self.is_index(c)]
        # It counts the rows, but its name does not say so. It may be data, such as a day.
        counter = [c for c in rest[:1] if self.counts_the_rows(c)]

        if not x and not y:
            by_name = self.by_their_names(rest[len(counter) :])
            if by_name[0] and count in (None, len(by_name[0])):
                return by_name
            if count is None:
                doubtful = [c for c in rest if not role(self.names[c])] or rest
                raise self.unclear(doubtful, rest[:-1], rest[-1:])
        x, y = self.completed(x, y, rest, count)
        others = [c for c in x + y if c not in counter]
        if others != x + y and len(self.cells[0]) > 2:
            known = count or len(set(x) - set(counter))
            raise self.unclear(counter, others[:known], others[known:])
        return x, y

    def by_their_names(self, rest: list[int]) -> tuple[list[int], list[int]]:
        """Only if x… and y… account for every column but notes."""
        x, y = self.with_role("x", rest), self.with_role("y", rest)
        others = [c for c in rest if c not in x + y]
        may_be_a_plane = [plain(self.names[c]) for c in y] == ["y"] and len(x) == 1
        only_notes = all(map(self.is_text, others)) and not (others and may_be_a_plane)
        return (x, y) if x and y and only_notes else ([], [])

    def completed(
        self, x: list[int], y: list[int], rest: list[int], count: int | None
    ) -> tuple[list[int], list[int]]:
        """What the caller has not named goes to the other side."""
        if count is not None:
            most = len(rest) if y else len(rest) - 1
            if not 0 < count <= most:
                raise Refusal(say("csv_inputs_range", inputs=count, most=most))
            return rest[:count], y or rest[count:]
        # Who picks y1 from y1 and y2 does not want y2 as an input.
        letter, other = ("x", "y") if x else ("y", "x")
        if all(role(self.names[c]) == letter for c in x + y) and self.with_role(other, rest):
            rest = [c for c in rest if role(self.names[c]) != letter]
        if not rest:
            raise Refusal(say("csv_nothing_left"))
        if all(role(self.names[c]) == other for c in rest):
            rest = self.with_role(other, rest)
        return (x, rest) if x else (rest, y)
