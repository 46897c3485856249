"""The reader in Chromium."""

import json
import re
import shutil

import docx
import pytest
from axe_playwright_python.sync_playwright import Axe
from books import CLEAN, long_book
from commands import guji
from playwright.sync_api import expect, sync_playwright

from guji_hf import Translator

SENTENCE = "帝闻之，大怒，遣使杀之。"
ANALECTS = "子曰：“学而时习之，不亦说乎？有朋自远方来，不亦乐乎？”"
LONG = "沛公旦日從百餘騎來見項王，至鴻門，謝曰：“臣與將軍戮力而攻秦，將軍戰河北，臣戰河南，然不自意能先入關破秦。”"
DESKTOP, PHONE = {"width": 1100, "height": 800}, {"width": 360, "height": 740}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def tab(browser, url):
    """One for all the tests, since Gradio takes longer to load than a test to run."""
    page = browser.new_page(has_touch=True)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(url)
    return page


@pytest.fixture
def page(tab, url):
    tab.set_viewport_size(DESKTOP)
    tab.emulate_media(color_scheme="light")
    if tab.locator(".reader.english").count():
        tab.click("#language")
    tab.click("#clear")
    expect(tab.locator("#text")).to_be_focused()
    tab.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = false))")
    tab.asked, faults = [], []
    listeners = {"request": lambda request: tab.asked.append(request.url), "pageerror": lambda one: faults.append(one)}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
    assert [one for one in tab.asked if not one.startswith((url, "blob:", "data:"))] == []


def finished(page):
    expect(page.locator("#status")).not_to_be_empty()


def read(page, text):
    page.fill("#text", text)
    page.click("#translate")
    finished(page)


def edit(page, text, number=0):
    page.locator(".edit").nth(number).click()
    page.fill(".editor textarea", text)
    page.keyboard.press("Enter")


def saved(page, button):
    if not page.locator(button).is_visible():
        page.click("#download summary")
    with page.expect_download() as started:
        page.click(button)
    return started.value.path()


def menu(kind, layout=""):
    return f'#download [data-format="{kind}"][data-layout="{layout}"]'


def upload(page, selector, name, content):
    page.set_input_files(selector, {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def passes_axe(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_pointing_at_a_word_gives_its_meaning_and_what_it_became(page, translator):
    read(page, SENTENCE)
    expect(page.locator(".words")).to_have_text(translator.translate(SENTENCE).text)
    expect(page.locator("#detected")).to_contain_text("%")
    page.hover(".original")
    page.locator(".original ruby", has_text="闻").hover()
    expect(page.locator("#card .head")).to_have_text("闻 wén")
    expect(page.locator("#card .gloss")).to_contain_text("听")
    expect(page.locator(".words .lit").first).to_have_text("听")
    page.click("#card summary")
    expect(page.locator("#card li").first).to_be_visible()
    page.hover("h1")
    expect(page.locator("#card")).to_be_hidden()


def test_the_canon_is_named_annotated_and_can_be_switched_off(page):
    read(page, ANALECTS)
    expect(page.locator(".origin")).to_contain_text(re.compile("模型撰写.*(论语|学而)"))
    page.check("#pinyin")
    page.check("#notes")
    expect(page.locator("ruby", has_text="说").locator("rt")).to_have_text("yuè")
    expect(page.locator(".glosses").first).to_contain_text("悦")
    handout = docx.Document(saved(page, "#handout button"))
    assert "悦" in "".join(paragraph.text for paragraph in handout.paragraphs)
    assert 'class="blank"' in saved(page, menu("html", "blank")).read_text(encoding="utf-8")
    page.click("#memories summary")
    page.uncheck("#memory")
    expect(page.locator(".pair").first).to_have_attribute("data-origin", "model")


def test_a_poem_keeps_its_title_and_lines(page):
    lines = ["题西溪老屋壁", "春水绕门绿，", "秋山入户青。", "客来无一事", "相对说残经"]
    read(page, "\n".join(lines))
    expect(page.locator("section .original")).to_have_text(lines)
    expect(page.locator("section")).to_have_count(len(lines))
    expect(page.locator(".heading .words")).to_have_text(lines[0])


def test_options_apply_at_once_and_errors_follow_the_language(page):
    read(page, "单于闻之，引兵而去。")
    page.click("#terms summary")
    page.fill("#glossary", "单于，匈奴君主")
    page.select_option("#script", "traditional")
    expect(page.locator(".words")).to_have_text(re.compile("匈奴君主聽"))
    upload(page, "#file", "a.pdf", b"%PDF-1.7")
    expect(page.locator("#error")).to_contain_text("a.pdf 是 PDF 文件", use_inner_text=True)
    page.click("#language")
    expect(page.locator("#error")).to_contain_text("a.pdf is a PDF", use_inner_text=True)
    assert set(re.findall("[一-鿿]+", page.inner_text(".reader"))) == {"今古籍今读", "中文"}


def test_markup_stays_text(page):
    markup = "<script>window.broken=1</script><img src=x onerror=window.broken=1>${1+1}$&"
    read(page, f"王曰{markup}，乃止。")
    expect(page.locator(".original")).to_have_text(f"王曰{markup}，乃止。")
    page.hover(".original")
    page.click(".more")
    expect(page.locator(".tree")).to_contain_text("止")
    edit(page, markup)
    expect(page.locator(".words")).to_have_text(markup)
    assert saved(page, menu("text")).read_text(encoding="utf-8").strip() == markup
    assert page.evaluate("window.broken") is None
    assert page.locator("#pages script, #pages img").count() == 0


def test_an_upload_downloads_as_the_command_writes_it(page, tmp_path):
    (tmp_path / "雜錄.txt").write_bytes(CLEAN.encode("big5"))
    page.set_input_files("#file", tmp_path / "雜錄.txt")
    expect(page.locator(".original").last).to_have_text("卒於官，年六十二。")
    guji("translate", "-i", tmp_path / "雜錄.txt", "-o", tmp_path / "command.epub")
    assert saved(page, menu("epub")).read_bytes() == (tmp_path / "command.epub").read_bytes()


def test_an_edit_is_downloaded_saved_and_loaded_as_a_memory(page, tmp_path):
    mine = '=皇上听说后, 很"生气"，派人杀了他。'
    read(page, f"{SENTENCE}\n乃止。\n{SENTENCE}")
    before = page.locator(".words").all_text_contents()
    edit(page, mine)
    expect(page.locator(".words")).to_have_text([mine, before[1], mine])
    record = json.loads(saved(page, menu("jsonl")).read_text(encoding="utf-8").splitlines()[0])
    assert (record["text"].strip(), record["origin"]) == (mine, "memory")
    page.click("#memories summary")
    memory = shutil.copy(saved(page, "#save-memory"), tmp_path / "memory.csv")
    assert Translator(memory=memory).translate(SENTENCE).text == mine
    edit(page, "")
    expect(page.locator(".words").first).to_have_text(before[0])

    read(page, "帝聞之，大怒，遣使殺之。")
    page.set_input_files("#memory-file", memory)
    expect(page.locator('[data-origin="memory"] .words')).to_have_text(mine)


def test_a_reload_keeps_everything_until_it_is_cleared(page):
    upload(page, "#file", "书.txt", long_book(36).encode())
    finished(page)
    page.click("#terms summary")
    page.fill("#glossary", "单于，匈奴君主")
    page.check("#pinyin")
    finished(page)
    page.fill("#text", "未译的草稿")
    page.click("#language")
    edit(page, "我的译文。", 20)
    place = page.locator(".pair").nth(20)
    place.evaluate("(pair) => pair.scrollIntoView()")
    texts = page.locator(".words").all_text_contents()
    page.asked.clear()
    page.reload()
    expect(place).to_be_in_viewport()
    expect(page.locator(".words")).to_have_text(texts)
    expect(page.locator("#text")).to_have_value("未译的草稿")
    expect(page.locator("#glossary")).to_have_value("单于，匈奴君主")
    expect(page.locator(".reader.english.with-pinyin")).to_be_visible()
    assert not [one for one in page.asked if one.endswith("/read")]
    page.click("#clear")
    expect(page.locator("#text")).to_be_focused()
    page.reload()
    expect(page.locator("#edit-count")).to_contain_text("0")
    expect(page.locator("#text")).to_be_empty()
    expect(page.locator(".pair")).to_have_count(0)


def test_the_keyboard_alone_is_enough(page):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    page.keyboard.insert_text(SENTENCE + "乃止。")
    page.keyboard.press("Control+Enter")
    finished(page)
    tab_to("#hide")
    page.keyboard.press("Space")
    tab_to("#download summary")
    page.keyboard.press("Enter")
    tab_to(menu("text"))
    with page.expect_download():
        page.keyboard.press("Enter")
    tab_to(".source")
    for word in "帝闻":
        page.keyboard.press("ArrowRight")
        expect(page.locator("#card b")).to_have_text(word)
    page.keyboard.press("Enter")
    expect(page.locator("#card li").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".source").last).to_be_focused()
    expect(page.locator("#card")).to_be_hidden()
    expect(page.locator(".words").last).to_be_hidden()
    for button in (".reveal", ".edit"):
        tab_to(button)
        page.keyboard.press("Enter")
    page.keyboard.insert_text("（改）")
    page.keyboard.press("Enter")
    expect(page.locator(".words").last).to_contain_text("（改）")
    tab_to(".more")
    page.keyboard.press("Enter")
    expect(page.locator(".tree")).to_contain_text("止")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_everything_fits_and_passes_axe(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("body.dark")).to_have_count(int(scheme == "dark"))
    passes_axe(page)
    read(page, f"鴻門宴\n{LONG}\n{ANALECTS}")
    for control in ("#pinyin", "#notes", "#terms summary", "#memories summary", ".body .more", ".body .edit"):
        page.locator(control).first.tap()
    expect(page.locator(".tree")).to_contain_text("主语")
    assert sorted("".join(page.locator(".tree .head").all_text_contents())) == sorted(filter(str.isalpha, LONG))
    page.locator(".original ruby", has_text="謝").tap()
    expect(page.locator("#card")).to_be_in_viewport(ratio=1)
    assert page.locator(".body .source").first.bounding_box()["width"] > 250
    assert page.evaluate("[...document.querySelectorAll('html, .tree')].every((e) => e.scrollWidth <= e.clientWidth)")
    passes_axe(page)

    page.keyboard.press("Escape")
    for control in ("#hide", "#language"):
        page.tap(control)
    upload(page, "#file", "a.pdf", b"%PDF-1.7")
    expect(page.locator("#error")).to_be_visible()
    page.tap("#download summary")
    expect(page.locator(menu("text"))).to_be_visible()
    passes_axe(page)
