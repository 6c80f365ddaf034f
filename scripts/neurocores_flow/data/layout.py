# SPDX-License-Identifier: Apache-2.0
"""Finds the table in a file's lines: its separator, its width and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice, pairwise, tee
from pathlib import Path

from neurocores.errors import InputError
from neurocores.table.units import PERCENT, is_amount
from neurocores_flow.data.cells import counted, is_number, is_text, quoted
from neurocores_flow.data.formats import MAX_COLUMNS

SEPARATORS = "\t;|, "  # of two that read a file equally well, the first wins
COMMENT = "# "

_SAMPLE = 100  # records that decide the layout
_FEW_QUOTED = 16  # cells of a row; with more, splitting it is quicker
_DIGIT_SAMPLE = 10  # the last of those, which decide the separator
_DECLARED = re.compile(r'"?sep=(.)"?\n?')  # Excel's first line

RowTest = Callable[[list[str]], bool]
"""A function that tells whether some cells are surely a row of data, however many are empty."""


class _QuoteError(InputError):
    """A cell has no end, perhaps only because the separator is the wrong one."""


@dataclass(frozen=True)
class CsvRecord:
    line: int  # its first, counted from 1
    cells: list[str]

    @property
    def used(self) -> int:
        """Return the number of cells, without trailing empty ones."""
        count = len(self.cells)
        while count and not self.cells[count - 1].strip():
            count -= 1
        return count


@dataclass(frozen=True)
class TableLayout:
    separator: str
    first: CsvRecord  # the header, or the first row
    width: int
    titles: list[CsvRecord]
    is_data: bool = False  # its first row is known to be, and each of its cells to count


def records(
    path: Path, lines: Iterable[str], separator: str, first: int = 1
) -> Iterator[CsvRecord]:
    """Yield the records, from line `first`. pandas reports neither line numbers nor short rows."""
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), first
    try:
        for cells in reader:
            yield CsvRecord(line, cells)
            line = first + reader.line_num
    except csv.Error as error:
        raise _QuoteError(f"{path}, line {line}: {error}; is a quote left open?") from None


def table_rows(path: Path, lines: Iterator[str], layout: TableLayout) -> Iterator[tuple[int, str]]:
    """Yield each row's line number and text, from the table's first line. Refuse a ragged row.

    A row that has all its cells, and all of them empty, has no text.
    """
    separator, width, number = layout.separator, layout.width, layout.first.line
    simply_quoted = re.compile(rf'"(?<![^{separator}]")[^"\s][^"\n]*"')
    for line in lines:
        # Counting separators is many times quicker than splitting, and proves most rows right.
        bare = simply_quoted.sub("x", line, _FEW_QUOTED) if '"' in line else line
        used = bare.rstrip(f"{separator} \n")
        fits = 0 <= width - 1 - used.count(separator) <= bare.count(separator, len(used))
        is_padded = separator == " " and "  " in f" {bare}"
        if fits and used[-1:].strip() and '"' not in bare and not is_padded:
            yield number, line
        elif line.strip():
            ahead, taken = tee(chain([line], lines))
            record = next(records(path, ahead, separator, number))
            line = "".join(islice(taken, 1 + sum(cell.count("\n") for cell in record.cells)))
            if record.used and not record.used <= width <= len(record.cells):
                raise _ragged(path, record, layout)
            if record.used:
                yield number, line
            elif len(record.cells) >= width:
                yield number, ""
            number += line.count("\n", 0, -1)
        number += 1


def _ragged(path: Path, record: CsvRecord, layout: TableLayout) -> InputError:
    hint = ""
    if any("\n" in cell for cell in record.cells):
        hint = "; is a quote left open?"
    elif record.used > layout.width and layout.separator == ",":
        hint = "; a number or a label that holds a comma needs quotes"
    return InputError(
        f"{path}, line {record.line}: {counted(record.used, 'cell')}, starting "
        f"{quoted(record.cells[0])}, but line {layout.first.line} has {layout.width}{hint}"
    )


def find_layout(
    path: Path, lines: Iterator[str], known: str | None, is_row: RowTest | None = None
) -> TableLayout:
    """Find the layout from a `tee` of the lines. `known` is a separator that the format fixes."""
    declared = _DECLARED.fullmatch(next(copy(lines), ""))
    skipped = int(declared is not None)
    samples, refusal = {}, InputError(f"{path} is empty")
    for separator in known or (
        declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS
    ):
        filled = (each for each in records(path, copy(lines), separator) if each.used)
        try:
            if sample := list(islice(filled, skipped, _SAMPLE)):
                samples[separator] = sample
        except _QuoteError as error:
            refusal = error
    if not samples:
        raise refusal
    splitting = [each for each, sample in samples.items() if _modal_length(sample) > 1]
    if " " in splitting and any(_outranks_space(each, samples) for each in splitting):
        splitting.remove(" ")
    if splitting:
        separator = max(splitting, key=lambda each: _digits_in_numbers(samples[each]))
    else:
        separator = "," if "," in samples else next(iter(samples))
    sample = samples[separator]
    if is_row and is_row(sample[0].cells) and len({len(each.cells) for each in sample}) == 1:
        return TableLayout(separator, sample[0], len(sample[0].cells), [], is_data=True)
    used = _mode(each.used for each in sample)
    start = _first_row(sample, used)
    first = sample[start]
    layout = TableLayout(
        separator, first, max(first.used, min(used, len(first.cells))), sample[:start]
    )
    _check_single_column(path, layout, sample[start:])
    return layout


def _mode(counts: Iterable[int]) -> int:
    """Return the commonest count. The later one wins a tie, because titles come first."""
    return Counter(reversed(list(counts))).most_common(1)[0][0]


def _modal_length(sample: list[CsvRecord]) -> int:
    return _mode(len(each.cells) for each in sample)


def _outranks_space(separator: str, samples: dict[str, list[CsvRecord]]) -> bool:
    """Return whether a separator splits rows evenly, where spaces leave it in text: `5 kg,7`."""
    is_even = len({len(each.cells) for each in samples[separator][-_DIGIT_SAMPLE:]}) == 1
    return (
        is_even
        and separator != " "
        and all(
            any(separator in cell and not is_number(cell.rstrip(PERCENT)) for cell in each.cells)
            for each in samples[" "][-_DIGIT_SAMPLE:]
        )
    )


def _digits_in_numbers(sample: list[CsvRecord]) -> int:
    """Count the digits in numeric cells. A wrong separator leaves fewer, as in `5;2`."""
    cells = (cell for each in sample[-_DIGIT_SAMPLE:] for cell in each.cells[:MAX_COLUMNS])
    return sum(sum(map(str.isdigit, cell)) for cell in cells if is_number(cell) or is_amount(cell))


def _first_row(sample: list[CsvRecord], used: int) -> int:
    """Return the index of the header or first data row, below any titles.

    Any lines may precede a header, but only comments and lone words may precede numbers. So
    neither a short row nor a header narrower than its rows is taken for a title.
    """
    length = _modal_length(sample)
    start = 0  # below the comments and lone words
    for at, (record, below) in enumerate(pairwise([*sample, sample[-1]])):
        cells = [cell for cell in record.cells if cell.strip()]
        is_full = record.used == used or (record.used > used and len(record.cells) == length)
        # numpy writes a header as a comment: it is as wide as the numbers right below it.
        is_comment = cells[0].startswith(COMMENT) and not (is_full and is_number(below.cells[0]))
        if is_full and not is_comment:
            return at if 2 * sum(map(is_number, cells)) < len(cells) else start
        if start == at and (is_comment or (len(cells) == 1 and is_text(cells[0]))):
            start += 1
    return min(start, len(sample) - 1)


def _check_single_column(path: Path, layout: TableLayout, rows: list[CsvRecord]) -> None:
    """Refuse `x` above `1,5`, which may be a name above 1.5, or a title above 1 and 5."""
    if not (layout.separator == "," and layout.width == 2 and layout.titles):
        return
    if all(re.fullmatch(r"[-+]?\d+(,\d+)?", ",".join(each.cells)) for each in rows):
        raise InputError(
            f"{path}, line {layout.first.line}: {quoted(','.join(layout.first.cells))} may be one "
            "number or two; name both columns, or write decimal points"
        )
