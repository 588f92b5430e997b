"""A file on disk, compressed or not."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase, BufferedReader, BytesIO
from pathlib import Path
from typing import BinaryIO

from mixsieve.errors import InputError
from mixsieve.io.limits import check_expansion, check_text_size
from mixsieve.support.progress import Progress, silent

REFERENCE_KEY = b"mixsieve.format_version"
"""In a Parquet file's metadata, it tells a reference from a table."""

_UNPACKERS: dict[bytes, Callable[[BinaryIO], BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    **{b"BZh%d" % level: bz2.BZ2File for level in range(1, 10)},
    b"\xfd7zX": lzma.LZMAFile,
}
_PIECE_BYTES = 1 << 22


@dataclass(frozen=True)
class Source:
    """`name` is what messages call the file."""

    path: Path
    name: str

    def first_bytes(self, size: int) -> bytes:
        with self.open() as (stream, _):
            return stream.read(size)

    def text(self, progress: Progress = silent) -> bytes:
        """The content as UTF-8, in which every line ends in a line feed."""
        from bs4.dammit import UnicodeDammit

        # A byte order mark comes first. Text that is valid UTF-8 is nothing else, so no guess is needed.
        decoded = UnicodeDammit(
            self._content(progress) or b"\n", user_encodings=["utf-8", "cp1252", "latin-1"]
        )
        text = decoded.unicode_markup or ""
        del decoded
        if "\0" in text:
            raise InputError(
                f"`{self.name}`, line {text.count(chr(10), 0, text.index(chr(0))) + 1:,}, is not text. If the file "
                "is a table, save it again as “CSV UTF-8” or as an Excel workbook."
            )
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return (text if text.endswith("\n") else text + "\n").encode()

    def _content(self, progress: Progress) -> bytes:
        content = BytesIO()
        with self.open() as (stream, packed):
            total = self.path.stat().st_size
            check_text_size(self.name, total)
            while content.write(stream.read(_PIECE_BYTES)):
                check_expansion(self.name, packed.tell(), content.tell())
                check_text_size(self.name, content.tell())
                progress(f"Reading {self.name}", packed.tell() / max(total, packed.tell()))
        return content.getvalue()

    def on_disk(self) -> BufferedReader:
        """The file, opened. If it cannot be, the error says why."""
        try:
            if self.path.is_dir():
                raise InputError(f"`{self.path}` is a folder. Choose the file or files in it.")
            if self.path.exists() and not self.path.is_file():
                raise InputError(f"`{self.path}` is a pipe or a device. Save its content to a file first.")
            return self.path.open("rb")
        except FileNotFoundError as error:
            raise InputError(f"`{self.path}` does not exist. Check the name and the folder.") from error
        except OSError as error:
            raise InputError(
                f"`{self.path}` cannot be opened: {error.strerror}. Check its permissions."
            ) from error

    @contextmanager
    def open(self) -> Iterator[tuple[BufferedIOBase, BufferedIOBase]]:
        """The content, and the file as it is on disk."""
        with self.on_disk() as packed:
            try:
                start = packed.peek(4)
                unpack = next((u for magic, u in _UNPACKERS.items() if start.startswith(magic)), None)
                yield unpack(packed) if unpack else packed, packed
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise InputError(
                    f"`{self.name}` is damaged or cut short. Copy or download it again."
                ) from error
