"""Which split a chapter belongs to, and which genre a book."""

from hashlib import sha1

from ..core.results import Genre
from .sources import VERSE_BOOK

SPLITS = ("train", "validation", "test")
VERSE_SPLIT = "verse"  # validation for verse; a corpus of format 1 lacks it
ANTHOLOGY_SPLIT = "anthology"  # more pairs to train on, if the canon was given
UNTRANSLATED_SPLIT = "untranslated"  # more sources for a teacher; a corpus of format 1 lacks it
_BUCKETS = {57: "validation", 64: "test"}
_HISTORIES = frozenset(
    "史记 汉书 后汉书 三国志 晋书 宋书 南齐书 梁书 陈书 魏书 北齐书 周书 隋书 南史 北史 旧唐书 新唐书 "
    "旧五代史 新五代史 宋史 辽史 金史 元史 明史 资治通鉴 左传 国语 战国策 贞观政要".split()
)


def split_of(book: str, chapter: str) -> str:
    if book == VERSE_BOOK:
        return VERSE_SPLIT if chapter == "valid" else "train"
    path = f"{book}/{chapter}" if chapter else book
    return _BUCKETS.get(int(sha1(path.encode(), usedforsecurity=False).hexdigest(), 16) % 100, "train")


def genre_of(book: str) -> Genre:
    return "historical" if book in _HISTORIES else "non-historical"
