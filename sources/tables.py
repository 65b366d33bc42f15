"""Reads CSV files as people save them."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from boards.errors import UserError

MAX_BYTES = 512 * 2**20
HEADER_WITHIN = 50  # lines
DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]  # what spreadsheets write


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # by lower-case column name, without empty cells
    fault: str = ""

    def get(self, column: str) -> str | None:
        """Refuses a broken row, whose cells may be in the wrong columns."""
        if self.fault:
            raise UserError(self.fault)
        return self.cells.get(column)


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(
            f"Cannot read {path}: {getattr(error, 'strerror', '') or error}."
        ) from error
    if len(content) > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 2**20} MB; split it.")
    return content


def read_table(path: Path, key_column: str, used: Collection[str] = ()) -> Iterator[Row]:
    """The rows under the first line that has `key_column`. `used` names the other columns read."""
    content = read_bytes(path)
    guess = from_bytes(content, cp_isolation=ENCODINGS, threshold=0.5).best()
    if guess is None:
        raise UserError(f"{path} is not a text file; save it as CSV.")
    text = io.TextIOWrapper(io.BytesIO(content), guess.encoding, newline="")
    for number, line in enumerate(islice(text, HEADER_WITHIN), 1):
        splits = {each: _header(line, each) for each in DELIMITERS}
        usable = [each for each, header in splits.items() if key_column in header]
        if usable:
            delimiter = max(usable, key=lambda each: len(splits[each]))
            header = splits[delimiter]
            if twice := [name for name in (key_column, *used) if header.count(name) > 1]:
                raise UserError(f"{path} has two columns called {twice[0]}; remove one.")
            return _rows(text, delimiter, header, number)
    raise UserError(f"{path} has no header row with a column called {key_column}.")


def _header(line: str, delimiter: str) -> list[str]:
    cells = next(
        csv.reader([line[:10_000].lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True), []
    )
    without_units = (re.sub(r"[(\[].*", "", cell.lower()) for cell in cells)
    return [re.sub(r"[\W_]+", " ", cell).strip() for cell in without_units]


def _rows(text: Iterator[str], delimiter: str, header: list[str], above: int) -> Iterator[Row]:
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if not any(cells) or [cell.lower() for cell in cells] == header:
                continue
            fault = ""
            if any(cells[len(header) :]):
                fault = (
                    f"It has more cells than the header; quote cells that contain {delimiter!r}."
                )
            named = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
            yield Row(above + reader.line_num, named, fault)
    except csv.Error as error:
        raise UserError(f"Line {above + reader.line_num} is not valid CSV: {error}.") from error
