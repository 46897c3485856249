"""markdown-it, mended where it would drop text or take more than linear time."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from ...core.errors import GujiError

_DEEPEST = 100  # a quotation takes one level, and a list two
_FREE_STEPS, _STEPS_PER_CHARACTER = 50_000, 3  # ordinary text takes under one
_INTERRUPTED = ["paragraph", "blockquote", "list"]
_FOOTNOTE = re.compile(r"\[\^([^\s\[\]<>\\]{1,64})\]")
_DEFINITION = re.compile(_FOOTNOTE.pattern + ":")


class _AsTyped(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """An address is only shown, so its Chinese is not turned into escapes."""
        return url


class Parser:
    """It counts the steps that it takes on one text."""

    def __init__(self, name: str, text: str) -> None:
        self._name, self._steps_left = name, _FREE_STEPS + _STEPS_PER_CHARACTER * len(text)
        self._labels = set(_DEFINITION.findall(text))
        # An indent is how people begin a paragraph, not code. A link's definition stays text. HTML is read inline.
        self._blocks = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST + 3})
        self._blocks.enable("table").disable(["code", "reference", "inline", "text_join"])
        rules = self._blocks.block.ruler
        rules.at("table", _table, {"alt": ["paragraph"]})
        rules.before("table", "step", self._step, {"alt": _INTERRUPTED})
        rules.before("table", "too_deep", _too_deep)
        rules.after("too_deep", "footnote", _footnote, {"alt": ["paragraph"]})
        self._inline = _AsTyped("commonmark")
        self._inline.inline.ruler.before("link", "footnote", self._footnote_mark)
        self._inline.inline.ruler.before("text", "step", self._step)

    def blocks(self, text: str) -> list[Token]:
        """A table is one token, with the text of its cells in `meta["rows"]`."""
        return self._blocks.parse(text)

    def inline(self, text: str) -> list[Token]:
        return self._inline.parseInline(text)[0].children or []

    def _footnote_mark(self, state: StateInline, silent: bool) -> bool:
        """The plugin's rule would look for a label's end as far as the end of the paragraph."""
        if not (found := _FOOTNOTE.match(state.src, state.pos, state.posMax)) or found[1] not in self._labels:
            return False
        if not silent:
            state.push("footnote_ref", "", 0).content = found[1]
        state.pos = found.end()
        return True

    def _step(self, *_: Any) -> bool:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise GujiError(f"{self._name} has markup too tangled to read as Markdown. Rename it to end in .txt.")
        return False


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library would drop the rest of the file. Here further bullets are only text."""
    return state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _footnote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_labelled = _DEFINITION.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    return bool(is_labelled) and footnote_def(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library would drop the cells that a row has beyond its header's."""
    if not (found := table(state, start, end, True)) or silent:
        return found
    enders: list[Callable[..., bool]] = state.md.block.ruler.getRules("blockquote")
    lines, state.line, outer, state.parentType = [start], start + 2, state.parentType, "table"
    while state.line < end and not state.isEmpty(state.line) and state.sCount[state.line] >= state.blkIndent:
        if any(ends(state, state.line, end, True) for ends in enders):
            break
        lines.append(state.line)
        state.line += 1
    state.parentType = outer
    state.push("table", "table", 0).meta = {"rows": [_cells(getLine(state, line)) for line in lines]}
    return True


def _cells(line: str) -> list[str]:
    cells = escapedSplit(line.strip())
    return [cell.strip() for cell in cells[not cells[0] : len(cells) - (not cells[-1])]]
