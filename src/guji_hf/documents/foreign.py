"""Formats that are known but not read. Taken for prose, they would come out broken."""

import re

from ..core.errors import GujiError

_AS_TEXT = "Save its text as DOCX, EPUB or a text file."
_AS_TABLE = "Save it as CSV, or as JSONL with one object on each line, and give --column."
_KINDS = {
    ("JSON", _AS_TABLE): "json json5 jsonc ndjson ipynb",
    ("a data file", _AS_TABLE): "yaml yml toml ini xls xlsx xlsm xlsb ods numbers parquet arrow db sqlite sql pkl",
    ("a translation memory", _AS_TABLE): "tmx tbx xlf xliff sdlxliff sdltm po pot",
    ("a web archive", "Save the page as HTML."): "mht mhtml",
    ("XML", _AS_TEXT): "fb2 opf svg",
    ("marked-up text", _AS_TEXT): "tex latex typ rst adoc asciidoc",
    ("a subtitle file", _AS_TEXT): "srt vtt ass ssa lrc",
    ("a document of another format", _AS_TEXT): "pdf ps doc docm dot dotx rtf odt fodt wps pages ppt pptx odp ofd caj",
    ("an e-book of another format", _AS_TEXT): "mobi azw azw3 kfx djvu chm umd",
    ("an archive", "Unpack it first."): "zip gz bz2 xz zst tar tgz 7z rar apkg",
    ("a picture or a recording", "Give its text as a text file."): "png jpg jpeg gif webp tif tiff bmp mp3 wav mp4",
}
EXTENSIONS = {f".{extension}": kind for kind, extensions in _KINDS.items() for extension in extensions.split()}
_OPENINGS = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
}
_STRING = r'"(?:[^"\\\n]|\\.)*+"\s*+'
# How a text begins, for one that comes through a pipe or under another name.
_BEGINNINGS = {
    ".json": re.compile(rf"[\s\[]*+\{{\s*+{_STRING}:|\s*+\[[\s\[]*+{_STRING}(?:,|\]\s*+(?:[,\]]|\Z))"),
    ".tmx": re.compile(r"\s*+<(?:tmx|xliff)[\s>]"),
    ".srt": re.compile(r"\s*+(?:WEBVTT\s|\d++\s++[\d:,.]++ --> )"),
}


def check_opening(opening: bytes, name: str) -> None:
    if kind := next((kind for magic, kind in _OPENINGS.items() if opening.startswith(magic)), None):
        raise GujiError(f"{name} is {kind}, not plain text. {_AS_TEXT}")


def check_extension(suffix: str, name: str) -> None:
    if suffix in EXTENSIONS:
        kind, cure = EXTENSIONS[suffix]
        raise GujiError(f"{name} is {kind}, which cannot be read. {cure}")


def check_text(text: str, name: str) -> None:
    for suffix, beginning in _BEGINNINGS.items():
        if beginning.match(text):
            check_extension(suffix, name)
