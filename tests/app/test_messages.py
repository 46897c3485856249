"""Every refusal that a visitor can meet is in both of the page's languages."""

import ast
import re
from pathlib import Path

import pytest

import guji_hf
from guji_hf.app import limits
from guji_hf.app.messages import catalogue, worded
from guji_hf.core.errors import GujiError
from guji_hf.documents import foreign
from guji_hf.documents.formats import open_book
from guji_hf.documents.table import parse_glossary, parse_memory

SOURCE = Path(guji_hf.__file__).parent
# These refuse a flag, a path or an output's name, or a size far over the page's, or are tested through their callers.
NOT_FROM_THE_PAGE = {"output_format", "check_text_output", "_check_name", "check_layout", "read_memory", "_no_column"}
NOT_FROM_THE_PAGE_TEXTS = ("There is no encoding", "X is over X MB", "X has over X characters")


def refusals():
    for path in [*SOURCE.glob("documents/**/*.py"), *SOURCE.glob("app/*.py")]:
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(function, ast.FunctionDef) and function.name not in NOT_FROM_THE_PAGE:
                calls = (one for one in ast.walk(function) if isinstance(one, ast.Call))
                for text in (call.args[0] for call in calls if ast.unparse(call.func) == "GujiError"):
                    if isinstance(text, ast.JoinedStr | ast.Constant):
                        parts = getattr(text, "values", [text])
                        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in parts)


def is_known(message):
    return worded(message)[0] != catalogue()["unknown"].format(message)


def test_every_refusal_has_its_chinese():
    found = [one for one in refusals() if not one.startswith(NOT_FROM_THE_PAGE_TEXTS)]
    assert len(found) > 30
    assert [
        one for one in [*found, limits.TOO_LONG, limits.TOO_LARGE, limits.MEMORY_TOO_LARGE] if not is_known(one)
    ] == []
    assert [kind for kind, _ in foreign.EXTENSIONS.values() if kind not in catalogue()["terms"]] == []


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (lambda: parse_glossary("甲，一\n甲，二", "The glossary"), "术语表 第 2 行：“甲”已有另一个译法"),
        (lambda: parse_memory("甲,一\n乙,".encode(), "忆"), "忆 第 2 行：有一列是空的"),
        (
            lambda: open_book("甲,乙\n一,二".encode(), name="表.csv"),
            "表.csv 是表格。请在“要翻译的列”中填写其中之一：'甲', '乙'",
        ),
        (lambda: open_book("甲,乙\n一,二".encode(), name="表.csv", column="丙"), "表.csv 没有“丙”这一列"),
        (lambda: open_book(b"PK\x03\x04", name="{0}.zip"), "无法读取 {0}.zip"),
        (lambda: open_book(b"1", name="表.xlsx"), "表.xlsx 是数据文件"),
    ],
)
def test_a_refusal_keeps_its_particulars_and_names_no_flag(work, expected):
    with pytest.raises(GujiError) as refusal:
        work()
    chinese, english = worded(str(refusal.value))
    assert chinese.startswith(expected)
    assert not re.search("[a-z]{5}", chinese)
    assert "--" not in english
