"""Read wikitext. Templates are not expanded: those that hold text are known by name or by what they hold."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from ...core.errors import needs_extra
from ...core.text.characters import HAN_CHARACTER
from ..book import Annotated, BookItem, BookTitle, Skipped
from ..plain.titles import with_titles
from ..web.markup import NOTE, parse
from ..web.page import paragraphs_of
from ..web.read import with_paragraphs
from .masking import Masked

with needs_extra("wiki"):
    import mwparserfromhell
    from mwparserfromhell import nodes

_NOTES = frozenset("* 注 註 夹注 夾注 夾註 批 annotate sknotes dl 雙行註文 双行注文 notetag efn".split())
_JOINED = frozenset("專 专 書 书 propernoun ul wavybookmark".split())  # their fields are words that stand together
_BLOCKS = frozenset("quote center right 署名".split())
_FIXED = {"*s": f"<{NOTE}>", "*e": f"</{NOTE}>", "skchar": "□", "skchar2": "□", "?": "□", "？": "□", "=": "="}
_HEADER = re.compile(r"(?:\w*header\d?|novel)")
_NOT_TEXT = re.compile(r"footer|novel-f|noteta|defaultsort|textquality|[檢检]索|pd-|#|\w*作品$")
_TEXT_FIELD = re.compile(r"\d+|text|content|quote")
_HEADER_FIELDS = {"title": "h1", "section": "h2", "author": "p class=byline", "override_author": "p class=byline"}
_NOT_SHOWN = {"image": "file image 文件 檔案 档案 圖像 图像", "category link": "category 分類 分类"}
_LANGUAGE = re.compile(r"(?!w:|s:)[a-z]{2,3}(?:-[a-z]+)*:")
_SWITCH = re.compile("'{2,}|__[A-Z]+__")  # emphasis, and switches such as __NOTOC__
_TAG = re.compile("<[^<>]*>")
_LIST = re.compile("[*#:;]+ *")


def read_wikitext(text: str) -> Iterator[BookItem]:
    masked, page = Masked(text), _Page()
    html = masked.restore(page.html(mwparserfromhell.parse(masked.text, skip_style_tags=True)))
    yield BookTitle(_shown(masked.restore(page.title)))
    yield from page.skipped + [Skipped("transcluded page")] * masked.transclusions
    yield from with_titles(paragraphs_of(with_paragraphs(parse("".join(_lines(html)))), Annotated()))


def _shown(html: str) -> str:
    return unescape(_TAG.sub("", html))


def _lines(html: str) -> Iterator[str]:
    """Each line is an item of a list, or ends in a line break."""
    number = 0
    for line in html.split("\n"):
        marks = found[0].strip() if (found := _LIST.match(line)) else ""
        line = line[found.end() :] if found else line
        number = number + 1 if marks == "#" else number * marks.startswith("#")
        if marks[-1:] in ("#", "*") and line.count(f"<{NOTE}>") == line.count(f"</{NOTE}>"):
            tag = "ol" if marks == "#" else "ul"
            yield f"<{tag} start={number}><li>{line}</li></{tag}>"
        else:
            yield line + "<br>"


class _Page:
    """Turns parsed wikitext into HTML."""

    def __init__(self) -> None:
        self.title, self.skipped = "", list[Skipped]()

    def html(self, code: Any) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: Any) -> str:
        match node:
            case nodes.Template():
                return self._template(node)
            case nodes.Wikilink():
                return self._link(node)
            case nodes.Heading():
                return f"<h{node.level}>{self.html(node.title).strip()}</h{node.level}>"
            case nodes.Tag() if node.tag in ("table", "tr", "td", "th"):
                return self._table(node)
            case nodes.Tag() if node.tag == "hr":
                return "<hr>"
            case nodes.Argument():
                return self.html(node.default or node.name)
        return _SWITCH.sub("", str(node))

    def _table(self, node: Any) -> str:
        """The first row needs no mark of its own, and a caption is parsed as a cell."""
        content = self.html(node.contents).strip()
        if any(HAN_CHARACTER.search(str(attribute)) for attribute in node.attributes):
            self.skipped.append(Skipped("table attribute"))
        if node.tag == "td" and (content.startswith("+") or str(node).startswith("|+")):
            return f"<caption>{content.removeprefix('+').strip()}</caption><tr>"
        return f"<{node.tag}>{'<tr>' * (node.tag == 'table')}{content}</{node.tag}>"

    def _link(self, link: Any) -> str:
        title = str(link.title).strip()
        space = title.partition(":")[0].strip().lower() if ":" in title else ""
        for thing, spaces in _NOT_SHOWN.items():
            if space in spaces.split():
                return self._skip(thing)
        if link.text:
            return self.html(link.text)
        if _LANGUAGE.match(title):
            return self._skip("language link")
        return re.sub(r"^:?(?:[A-Za-z]+:)?[./]*", "", self.html(link.title).strip()).removesuffix("/")

    def _template(self, template: Any) -> str:
        name = re.sub(r"[\s_]", "", str(template.name)).lower()
        if name.startswith((":", "/")):
            return self._skip("transcluded page")
        if _HEADER.fullmatch(name):
            return self._header(template, name)
        if _NOT_TEXT.match(name) or not template.params or name in ("skchar", "skchar2"):
            return _FIXED.get(name) or self._skip("template")
        if name in _NOTES:  # an equals sign in a note is part of it
            named = (
                self._field(one) if _is_text(one) else f"{self.html(one.name)}={self._field(one)}"
                for one in template.params
            )
            return f"<{NOTE}>{''.join(named)}</{NOTE}>"
        fields = [one for one in template.params if not str(one.value).isascii()]
        texts = [one for one in fields if _is_text(one)]
        shown = (
            texts if name in _JOINED else texts[-1:] if name == "校" else texts[:1]
        )  # 校 gives an error, then its cure
        self.skipped += [Skipped("template field")] * (len(fields) - len(shown))
        html = "".join(map(self._field, shown)) if shown else self._skip("template")
        return f"<div>{html}</div>" if name in _BLOCKS else html

    def _header(self, template: Any, name: str) -> str:
        positions = {"1": "title", "2": "section"} if name == "novel" else {}
        fields: dict[str, str] = {}
        for field in template.params:
            key = positions.get(key := str(field.name).strip(), key)
            if key in _HEADER_FIELDS and key not in fields and HAN_CHARACTER.search(html := self._field(field)):
                fields[key] = html.strip()
            elif HAN_CHARACTER.search(str(field)):
                self._skip("header line")
        self.title = self.title or fields.get("title") or fields.get("section", "")
        return "".join(
            f"<{tag}>{fields[key]}</{tag.split()[0]}>" for key, tag in _HEADER_FIELDS.items() if key in fields
        )

    def _field(self, field: Any) -> str:
        return self.html(field.value).strip(" ")

    def _skip(self, thing: str) -> str:
        self.skipped.append(Skipped(thing))
        return ""


def _is_text(field: Any) -> bool:
    return bool(_TEXT_FIELD.fullmatch(str(field.name).strip()))
