"""Hide from the parser what it would stumble on.

It looks for the end of each bracket and tag as far as the end of the page, so a page of unclosed ones would take
quadratic time. It is given only brackets that pair. Tags are left to the reader of HTML, which forgives more.
"""

import re
from html import escape

from ..web.markup import BLOCKS, CELLS, NOTE

_OPEN, _CLOSE = "\x01", "\x02"
_MASK = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_TOKEN = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z))"
    r"|<nowiki>(?P<literal>.*?)(?:</nowiki>|\Z)"
    r"|\[(?:https?:)?//[^\s\[\]<>]*+(?P<label>[^\[\]{}<>\n]*+)\]"
    r"|</?(?P<tag>[A-Za-z][A-Za-z0-9]*+)(?:[\s/][^<>]*+)?>"
    r"|^:*+ *+\{\||^ *+\|\}(?!\})|-\{(?=\{\{|[^{])|\{\{|\}\}|\}-|\[\[|\]\]|://|[{}\[\]<>|=]",
    re.DOTALL | re.MULTILINE,
)
_CLOSERS = {"{{": "}}", "[[": "]]", "{|": "|}", "-{": "}-", "<ref>": "</ref>"}
_DEEPEST, _MOST_TABLES = 12, 3  # within one another. The parser reads each cell twice.
_INLINE = "a abbr b big br cite code del em font i ins mark q rb rp rt ruby s small span strike strong sub sup tt u"
_HTML = frozenset((*BLOCKS, *CELLS, *_INLINE.split(), "tbody", "thead")) - {"section"}
_WRAPPERS = frozenset("section poem onlyinclude noinclude references templatestyles nowiki pages pagequality".split())
_VARIANT = re.compile(r"(?:^|;) *+(zh(?:-[a-z]+)?) *+:")
_FLAGS = re.compile(r" *+([A-Z;-]{1,5}|zh[a-z;-]*+) *+")
_MOST_SIGNS = 12  # in the line of a heading


class Masked:
    """`text` is the page with a stand-in for each thing that was hidden."""

    def __init__(self, page: str) -> None:
        self._hidden: list[str] = []
        self._pieces: list[str] = []
        self._open: list[tuple[str, int]] = []  # each bracket, with its place among the pieces
        self.transclusions = 0
        page, end, signs = re.sub(r"\r\n?", "\n", page.replace(_OPEN, "").replace(_CLOSE, "")), 0, 0
        for token in _TOKEN.finditer(page):
            self._pieces.append(between := page[end : token.start()])
            signs = (token[0] == "=") + signs * ("\n" not in between)
            is_heading_sign = token[0] == "=" and not self._open and signs > _MOST_SIGNS
            self._pieces.append(self._mask("=") if is_heading_sign else self._read(token))
            end = token.end()
        self._give_up(0)
        self.text = "".join(self._pieces) + page[end:]

    def restore(self, text: str) -> str:
        return _MASK.sub(lambda mask: self._hidden[int(mask[1])], text)

    def _mask(self, html: str) -> str:
        self._hidden.append(html)
        return f"{_OPEN}{len(self._hidden) - 1}{_CLOSE}"

    def _read(self, token: re.Match[str]) -> str:
        typed = token[0]
        if token["comment"]:
            return "" if typed.endswith("-->") else self._mask(typed)  # the reader of HTML reports the loss
        if (shown := token["literal"] or token["label"]) is not None or typed.startswith("<nowiki>"):
            return self._mask(escape((shown or "").strip()))
        if token["tag"]:
            return self._tag(" ".join(typed.split()), token["tag"].lower())
        if (bracket := typed.lstrip(": ")) in _CLOSERS or bracket in _CLOSERS.values():
            return self._bracket(bracket)
        is_syntax = typed in "|=" and not (self._open and self._open[-1][0] in ("-{", "<ref>"))
        return typed if is_syntax else self._mask(escape(typed))

    def _tag(self, typed: str, name: str) -> str:
        is_end = typed.startswith("</")
        self.transclusions += name == "pages" and not is_end
        if name == "ref":
            return "" if typed.endswith("/>") else self._bracket("</ref>" if is_end else "<ref>")
        if name == "includeonly":
            return self._mask("</template>" if is_end else "<template>")
        return self._mask(typed if name in _HTML else "" if name in _WRAPPERS else escape(typed))

    def _bracket(self, bracket: str) -> str:
        kinds = [kind for kind, _ in self._open]
        if bracket in _CLOSERS:
            if bracket == "{|" and kinds.count(bracket) == _MOST_TABLES:
                return self._mask(bracket)
            if len(kinds) == _DEEPEST:  # most likely the outermost was never closed
                kind, place = self._open.pop(0)
                self._pieces[place] = self._as_text(kind)
            self._open.append((bracket, len(self._pieces)))
            return self._mask(f"<{NOTE}>") if bracket == "<ref>" else bracket
        depths = [depth for depth, kind in enumerate(kinds) if _CLOSERS[kind] == bracket]
        if not depths:
            return self._as_text(bracket)
        self._give_up(depths[-1] + 1)
        _, place = self._open.pop()
        if bracket == "}-":
            inner = "".join(self._pieces[place + 1 :])
            del self._pieces[place:]
            return self._variant(inner)
        return self._mask(f"</{NOTE}>") if bracket == "</ref>" else bracket

    def _give_up(self, depth: int) -> None:
        """The brackets that are open past `depth` are only text."""
        for kind, place in self._open[depth:]:
            self._pieces[place] = self._as_text(kind)
        del self._open[depth:]

    def _as_text(self, bracket: str) -> str:
        return self._mask("" if "ref" in bracket else bracket)

    def _variant(self, rule: str) -> str:
        """-{…}- shields text from the change of script, or gives a form for each script. Some rules show nothing."""
        if (flags := _FLAGS.match(rule)) and (bar := _MASK.match(rule, flags.end())) and self.restore(bar[0]) == "|":
            rule = "" if set(flags[1]) & set("TH") or flags[1] == "-" else rule[bar.end() :]
        before, *forms = _VARIANT.split(rule)
        if before.strip() or not forms:
            return rule
        by_script = dict(zip(forms[::2], forms[1::2], strict=True))
        return by_script.get("zh-hant", by_script.get("zh", forms[1])).rstrip("; ")
