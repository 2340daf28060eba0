import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from lafz.api.app import create_app
from lafz.settings import Settings
from tests.processes import listening, require

WRONG, RIGHT = "ধন্নবাদ", "ধন্যবাদ"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(request):
    require(request, "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    """No test may raise an error in the page, or make it ask another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    page.goto(address)
    expect(page.locator("mark").first).to_be_attached()
    yield page
    page.close()
    assert not faults


def begin(page, language, text):
    page.get_by_label(language).check()
    page.locator("#text").fill(text)
    return page.locator("#text")


def test_tab_accepts_a_next_word_and_a_completion(page):
    box, offer = begin(page, "Roman Urdu", "wazir e azam imran "), page.locator("#offers .primary")
    expect(offer).to_have_text("khan")
    box.press("Tab")
    box.press_sequentially("ne Pakis")
    expect(offer).to_have_text("Pakistan")
    box.press("Tab")
    expect(box).to_have_value("wazir e azam imran khan ne Pakistan ")
    box.press("Control+z")
    expect(box).not_to_have_value("wazir e azam imran khan ne Pakistan ")


def test_a_click_on_an_underline_corrects_the_word_after_an_emoji(page):
    box = begin(page, "বাংলা", f"😀😀 তোমাকে অনেক {WRONG}।")
    expect(page.locator("#errors .typed")).to_have_text([WRONG])
    area = page.locator("mark").bounding_box()
    page.mouse.click(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)
    page.locator("#menu").get_by_text(RIGHT, exact=True).click()
    expect(box).to_have_value(f"😀😀 তোমাকে অনেক {RIGHT}।")
    expect(page.locator("#verdict")).to_have_text("No errors found.")


def test_the_keyboard_alone_picks_an_offer_leaves_the_box_and_corrects(page):
    box = begin(page, "বাংলা", f"তোমাকে অনেক {WRONG}। ")
    second = page.locator("#offers button").nth(1).inner_text()
    box.press("Alt+ArrowDown")
    box.press("Tab")
    expect(page.locator("#offers .primary")).to_be_visible()
    expect(page.locator("#verdict")).to_contain_text("1 word")
    box.press("Escape")
    for _ in range(1 + page.locator("#samples button").count()):
        page.keyboard.press("Tab")
    expect(page.locator("#errors .typed")).to_have_text([WRONG])
    page.keyboard.press("Enter")
    expect(box).to_have_value(f"তোমাকে অনেক {RIGHT}। {second} ")


def test_each_language_has_its_bars_and_roman_urdu_fills_a_mask(page):
    expect(page.locator("#tasks h3")).to_have_text(["sentiment", "topic", "violence"])
    expect(page.locator("#filling")).to_be_hidden()
    begin(page, "Roman Urdu", "bohat acha mobile hai")
    expect(page.locator("#tasks .best > :first-child")).to_have_text(["positive", "normal"])
    expect(page.locator("#fillings .best")).to_contain_text("rah")


def test_text_in_another_script_switches_the_language(page):
    page.locator("#text").fill("आप कैसे हैं")
    expect(page.get_by_label("हिन्दी")).to_be_checked()


def test_an_input_method_keeps_its_letters_and_its_keys(page):
    box = begin(page, "हिन्दी", "आप ")
    expect(page.locator("#offers .primary")).to_be_visible()
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "kai", "selectionStart": 3, "selectionEnd": 3})
    page.wait_for_timeout(500)
    expect(page.locator("#offers button")).to_have_count(0)
    expect(box).to_have_value("आप kai")
    method.send("Input.insertText", {"text": "कैसे"})
    expect(box).to_have_value("आप कैसे")
    expect(page.locator("#offers .primary")).to_contain_text("कैसे")


def test_a_late_answer_changes_nothing(page):
    held = []
    page.route("**/spellcheck", lambda route: held.append((route, route.fetch())), times=1)
    box = begin(page, "বাংলা", f"তোমাকে অনেক {WRONG}।")
    while not held:
        page.wait_for_timeout(20)
    box.fill("আমি ভালো আছি। তুমি কেমন আছ?")
    expect(page.locator("#verdict")).to_have_text("No errors found.")
    held[0][0].fulfill(response=held[0][1])
    page.wait_for_timeout(300)
    expect(page.locator("mark")).to_have_count(0)


def test_text_is_never_html(page):
    text = f"<img src=x onerror=alert(1)> অনেক {WRONG} <b>"
    begin(page, "বাংলা", text)
    expect(page.locator("#errors .typed")).to_have_text([WRONG])
    assert page.locator("#mirror").text_content() == f"{text}\n"
    expect(page.locator("main img, main b")).to_have_count(0)


def test_it_fits_a_phone_and_follows_dark_mode(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    box = begin(page, "Roman Urdu", "x" * 60 + " bohat acha" * 30)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert box.evaluate("box => box.scrollHeight <= box.offsetHeight")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 21, 20)")


def test_a_server_with_a_key_asks_for_it(page, engine, monkeypatch):
    monkeypatch.setattr(engine, "settings", Settings(api_key="खुल जा"))
    with listening(create_app(engine)) as url:
        page.goto(url)
        for key, shown in (("shut", "#problem"), ("खुल जा", "mark")):
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
            expect(page.locator(shown).first).to_be_visible()
