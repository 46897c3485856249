"""A Markdown file's footnotes and inline HTML come back in Markdown."""

from io import BytesIO

import pytest

from guji_hf.core.results import Sentence
from guji_hf.documents.formats import open_book
from guji_hf.documents.passage import Passage
from guji_hf.documents.writing import write_book


def translated(text):
    def passage(paragraph):
        source = paragraph.text
        sentence = Sentence(
            source,
            source.replace("帝崩", "皇帝去世").replace("陽城", "是阳城"),
            0,
            len(source),
            1.0,
            (),
            "historical",
            1.0,
        )
        return Passage(paragraph, [sentence] * bool(source))

    write_book(stream := BytesIO(), map(passage, open_book(text.encode(), name="a.md").paragraphs()), "md", "", "zh")
    return stream.getvalue().decode()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("帝[^注一]崩。\n\n[^注一]: 帝崩。", "皇帝去世。[^注一]\n\n[^注一]: 皇帝去世。\n"),
        ("帝崩，<u>王</u>怒。<br>善。\n\n<!-- 待校 -->", "皇帝去世，<u>王</u>怒。<br>善。\n\n<!-- 待校 -->\n"),
        ("勝<u>陽城</u>人。", "勝是<u>阳城</u>人。\n"),
        ("<ruby>單<rt>chán</rt></ruby>于怒。", "<ruby>單<rt>chán</rt></ruby>于怒。\n"),
        ("王<small>帝崩。</small>怒。", "王怒。〔注1〕\n\n> 〔注1〕<small>皇帝去世。</small>\n"),
        ("|<b>甲</b>|乙<br>丙|\n|-|-|", "| <b>甲</b> | 乙<br>丙 |\n|---|---|\n"),
        ('<div>王<img src="a" onerror="b">怒。</div>', '<div>王&lt;img src="a" onerror="b"&gt;怒。</div>\n'),
    ],
)
def test_markup_is_put_back(typed, expected):
    assert translated(typed) == expected
