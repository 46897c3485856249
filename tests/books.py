"""Small books in the shapes that people have them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
HEADING = "卷一"
PARAGRAPHS = [
    "杜玢，京兆人也。少好學，博通經史。元和三年，舉進士，授校書郎。帝聞其名，召玢問曰：「軍中尚有糧乎？」對曰：「盡矣。」",
    "明年，遷監察御史。時河北大水，民多流亡，玢上疏請發倉廩以賑之，帝從之。",
    "後出為蘇州刺史，在郡五年，吏民愛之。卒於官，年六十二。",
]
CLEAN = "".join(line + "\n" for line in (HEADING, *PARAGRAPHS))


def wrapped(paragraph, width, end="\n"):
    return "".join(paragraph[start : start + width] + end for start in range(0, len(paragraph), width))


def write_epub(path, pages, spine=None, titles=None, css=""):
    """`pages` has the body of each page, by a name that it is listed under."""
    items = "".join(f'<item id="{name}" href="t/{name}%20.xhtml" media-type="text/html"/>' for name in pages)
    order = "".join(f'<itemref idref="{name}"/>' for name in spine or pages)
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="t/{name}%20.xhtml#top"/></navPoint>'
        for name, title in (titles or {}).items()
    )
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="b/p.opf"/></container>')
        archive.writestr(
            "b/p.opf",
            f'<package><title>雜錄</title><manifest>{items}<item id="n" href="toc.ncx"/><item id="s" href="s.css"/>'
            f"</manifest><spine>{order}</spine></package>",
        )
        archive.writestr("b/toc.ncx", f"<ncx>{points}</ncx>")
        archive.writestr("b/s.css", css)
        for name, body in pages.items():
            page = body if body.startswith("<!DOCTYPE") else f"<html><head><title/></head><body>{body}</body></html>"
            archive.writestr(f"b/t/{name} .xhtml", '<?xml version="1.0" encoding="utf-8"?>\n' + page)
    return path


def write_docx(path, body, styles="", doctype=""):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", '<r><Relationship Type="x/officeDocument" Target="word/document.xml"/></r>')
        archive.writestr("word/styles.xml", f"<w:styles {WORD}>{styles}</w:styles>")
        archive.writestr("word/document.xml", f"{doctype}<w:document {WORD}><w:body>{body}</w:body></w:document>")
    return path


def epub(body, css=""):
    return write_epub(BytesIO(), {"a": body}, css=css).getvalue()


def word(body, styles=""):
    return write_docx(BytesIO(), body, styles).getvalue()


def long_book(lines):
    """No two of its sentences are alike."""
    digits = "一二三四五六七八九"
    return "".join(
        f"帝遣使至{'秦楚齐燕鲁卫蜀越韩'[n % 9]}，"
        f"得{digits[n // 9 % 9]}百{digits[n // 81 % 9]}十{digits[n // 729 % 9]}人"
        f"{'，乃还' * (n % 2)}{'，大赦天下' * (n % 5 == 0)}。\n"
        for n in range(lines)
    )
