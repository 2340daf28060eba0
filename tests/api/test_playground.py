import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lafz.api.app import create_app
from lafz.engine.settings import Settings
from tests.processes import listening

WRONG, RIGHT = "ধন্নবাদ", "ধন্যবাদ"
PHONE = {"width": 390, "height": 700}

in_both_browsers = pytest.mark.parametrize("program", ["chromium", "firefox-esr"])


@pytest.fixture
def page(launch, program, address):
    """A browser page. A test fails if the page raises an error or contacts another host."""
    page, faults = launch(program).new_context().new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda r: r.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(r.url),
    )
    page.goto(address)
    expect(page.locator("mark").first).to_be_attached()
    yield page
    page.context.close()
    assert not faults


def begin(page, language, text, caret=None):
    page.get_by_label(language, exact=True).click()
    (box := page.locator("#text")).fill(text)
    if caret is not None:
        box.evaluate("(box, at) => box.setSelectionRange(at, at)", caret)
    return box


def settled(page):
    page.wait_for_timeout(50)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def first_offer(page):
    settled(page)
    return page.locator("#offers .primary").inner_text()


@in_both_browsers
def test_tab_accepts_a_next_word_and_a_completion_even_before_it_is_shown(page):
    box = begin(page, "Roman Urdu", "wazir e azam imran ")
    assert first_offer(page) == "khan"
    page.keyboard.press("Tab")
    page.keyboard.type("ne Pakis")
    page.keyboard.press("Tab")
    expect(box).to_have_value("wazir e azam imran khan ne Pakistan ")


@in_both_browsers
def test_tab_with_no_offer_stays_in_the_box(page):
    box = begin(page, "Roman Urdu", "mera dost Xqzvwxqk")
    settled(page)
    expect(page.locator("#offers button")).to_have_count(0)
    page.keyboard.press("Tab")
    page.keyboard.type(" aaya")
    expect(box).to_have_value("mera dost Xqzvwxqk aaya")
    expect(page.locator("#samples")).to_be_hidden()


@in_both_browsers
def test_undo_brings_back_the_prefix_and_selects_nothing(page):
    box = begin(page, "हिन्दी", "मैं कल दिल")
    word = first_offer(page)
    page.keyboard.press("Tab")
    expect(box).to_have_value(f"मैं कल {word} ")
    page.keyboard.press("Control+z")
    page.keyboard.press("Space")
    expect(box).to_have_value("मैं कल दिल ")


@in_both_browsers
def test_an_accepted_word_is_spaced_as_a_typed_one(page):
    for before, after, typed, expected in [
        ("main ka", " jaunga", "gh", "main {} gh jaunga"),
        ("main ka", ", phir", "", "main {}, phir"),
        ("main ka", "", "?", "main {}?"),
        ("(shayad)", "", "", "(shayad) {} "),
        ("acha 😀", "", "", "acha 😀 {} "),
        ("acha (", ")", "", "acha ({})"),
        ('"main thee', '"', "", '"main {}"'),
        ("main ka", "-pita", "", "main {}-pita"),
        ("acha ❤️", "", "", "acha ❤️ {} "),
        ("main ka", "", " ", "main {} "),
    ]:
        box = begin(page, "Roman Urdu", before + after, len(before.encode("utf-16-le")) // 2)
        word = first_offer(page)
        page.keyboard.press("Tab")
        page.keyboard.type(typed)
        expect(box).to_have_value(expected.format(word))
        assert first_offer(page)


@in_both_browsers
def test_roman_letters_turn_into_the_script_up_to_the_last_word(page):
    box = begin(page, "हिन्दी", "")
    page.get_by_label("Type in Roman letters").check()
    page.keyboard.type("main ghar ja raha hoon, aap kais")
    expect(box).to_have_value("मैं घर जा रहा हूँ, आप kais")
    assert first_offer(page) == "कैसे"
    page.keyboard.press("Tab")
    page.keyboard.type("ho.")
    expect(box).to_have_value("मैं घर जा रहा हूँ, आप कैसे हो।")


@in_both_browsers
def test_the_keyboard_alone_goes_from_error_to_error(page):
    box = begin(page, "বাংলা", f"তোমাকে অনেক {WRONG}। আমি হাস্পাতালে যাব। ")
    settled(page)
    second = page.locator("#offers button").nth(1).inner_text()
    for key in ("Alt+ArrowDown", "Tab"):
        page.keyboard.press(key)
    settled(page)
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    settled(page)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(box).to_have_value(f"তোমাকে অনেক {RIGHT}। আমি হাসপাতালে যাব। {second} ")


def test_a_click_on_an_underline_corrects_the_word_after_an_emoji(page):
    box = begin(page, "বাংলা", f"😀😀 তোমাকে অনেক {WRONG}।")
    expect(page.locator("#errors .typed")).to_have_text([WRONG])
    area = page.locator("mark").bounding_box()
    page.mouse.click(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)
    page.locator("#menu").get_by_text(RIGHT, exact=True).click()
    expect(box).to_have_value(f"😀😀 তোমাকে অনেক {RIGHT}।")
    expect(page.locator("#verdict")).to_have_text("No errors found.")


def test_a_double_click_makes_one_fix_and_keep_can_be_undone(page):
    box, typed = begin(page, "বাংলা", f"অনেক {WRONG}। আমি হাস্পাতালে যাব।"), page.locator("#errors .typed")
    expect(typed).to_have_text([WRONG, "হাস্পাতালে"])
    page.locator("#errors button").first.dblclick()
    expect(box).to_have_value(f"অনেক {RIGHT}। আমি হাস্পাতালে যাব।")
    page.get_by_text("Keep", exact=True).click()
    expect(page.locator("#verdict")).to_have_text("No errors found.")
    page.get_by_text("Stop keeping").click()
    expect(typed).to_have_text(["হাস্পাতালে"])


def test_each_language_has_its_bars_and_roman_urdu_fills_a_mask(page):
    expect(page.locator("#tasks h3")).to_have_text(["sentiment", "topic", "violence", "hate"])
    expect(page.locator("#tasks")).to_contain_text("direct violence")
    expect(page.locator("#filling")).to_be_hidden()
    begin(page, "Roman Urdu", "bohat acha mobile hai")
    expect(page.locator("#tasks .best > :first-child")).to_have_text(["positive", "normal"])
    expect(page.locator(".evidence").first).to_have_text("acha")
    page.locator("#fillings .best button").click()
    expect(page.locator("#masked")).to_have_value(re.compile("main school ja rah. hoon"))


def test_the_language_follows_the_text_until_one_is_picked(page):
    page.locator("#text").fill("आप कैसे हैं")
    expect(page.get_by_label("हिन्दी")).to_be_checked()
    for language, text in (("हिन्दी", "kya haal hai "), ("বাংলা", "आप कैसे हैं")):
        begin(page, language, text)
        settled(page)
        expect(page.get_by_label(language)).to_be_checked()
        expect(page.locator("#verdict")).to_contain_text("not in this language's script")
    expect(page.locator("#found")).to_contain_text("Hindi")
    page.get_by_text("Switch to it").click()
    expect(page.get_by_label("हिन्दी")).to_be_checked()


def test_a_whole_text_is_converted_and_urdu_runs_from_the_right(page):
    box = begin(page, "Roman Urdu", "aap kaise hain")
    expect(page.locator("#converted .converted")).to_have_text("آپ کیسے ہیں")
    page.get_by_text("Put it in the box").click()
    expect(box).to_have_value("آپ کیسے ہیں")
    expect(box).to_have_css("direction", "rtl")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Nous avons passé une très bonne journée à la mer hier", "another language"),
        ("wo " * 40_000, "too long"),
    ],
    ids=["French", "long"],
)
def test_a_text_that_cannot_be_read_gets_a_plain_note_and_no_scores(page, text, note):
    begin(page, "Roman Urdu", text)
    for panel in ("#verdict", "#tasks"):
        expect(page.locator(panel)).to_contain_text(note)
    expect(page.locator("#tasks .bar")).to_have_count(0)


@pytest.mark.parametrize(
    "fail",
    [lambda route: route.abort(), lambda route: route.fulfill(status=429, json={})],
    ids=["down", "busy"],
)
def test_old_results_clear_while_the_server_fails_and_the_page_recovers(page, fail):
    box = begin(page, "Roman Urdu", "bohat acha mobile hai")
    expect(page.locator("#verdict")).to_have_text("No errors found.")
    index = box.bounding_box()
    page.route("**/*", fail)
    box.fill("bilkul bakwas")
    for panel in ("#verdict", "#tasks"):
        expect(page.locator(panel)).to_have_text("Waiting for the server…")
    expect(page.locator("#problem")).to_be_visible()
    assert box.bounding_box() == index
    page.unroute("**/*")
    expect(page.locator("#tasks .best").first).to_contain_text("negative")
    expect(page.locator("#problem")).to_be_hidden()


def test_a_reload_keeps_the_text_and_the_language_until_they_are_cleared(page):
    box = begin(page, "हिन्दी", "मेरा संदेश")
    page.route("**/models", lambda route: route.abort(), times=1)
    page.reload()
    expect(box).to_have_value("मेरा संदेश")
    expect(page.get_by_label("हिन्दी")).to_be_checked()
    page.get_by_text("Clear").click()
    expect(box).to_have_value("")
    assert "संदेश" not in page.evaluate("JSON.stringify(localStorage)")
    page.reload()
    page.get_by_text("Bring it back").click()
    expect(box).to_have_value("मेरा संदेश")


def test_a_language_picked_in_an_old_tab_keeps_the_newer_text(page, address):
    begin(page, "हिन्दी", "पुराना संदेश")
    (other := page.context.new_page()).goto(address)
    begin(other, "हिन्दी", "नया संदेश")
    expect(page.locator("#text")).to_have_value("नया संदेश")
    page.get_by_label("বাংলা", exact=True).click()
    other.reload()
    expect(other.locator("#text")).to_have_value("नया संदेश")


def test_a_word_typed_before_another_gets_offers(page):
    begin(page, "हिन्दी", "मैं आज जा रहा हूँ।", caret=7)
    settled(page)
    page.keyboard.type("दिल")
    assert first_offer(page).startswith("दिल")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Thank you for the lovely present ", "English"),
        ("நான் இன்று பள்ளிக்கு போகிறேன் ", "Tamil"),
        ("मी आज शाळेत जाणार आहे आणि संध्याकाळी परत येईन ", "Marathi"),
    ],
)
def test_another_language_is_named_and_gets_no_offers(page, text, name):
    page.locator("#text").fill(text)
    expect(page.locator("#found")).to_contain_text(name)
    expect(page.locator("#offers button")).to_have_count(0)


def test_roman_bengali_stays_bengali_in_the_box(page):
    begin(page, "বাংলা", "আমি ভালো আছি")
    page.locator("#target").select_option("bn-Latn")
    expect(page.locator("#converted .converted")).to_have_text("ami bhalo achi")
    page.get_by_text("Put it in the box").click()
    expect(page.locator("input[value=bn-Latn]")).to_be_checked()


def test_the_text_is_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    begin(page, "हिन्दी", "मेरा संदेश")
    page.get_by_text("Copy", exact=True).click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "मेरा संदेश"


def test_a_rule_shows_its_message_and_can_be_switched_off(page):
    begin(page, "हिन्दी", "वह घर से से निकला।")
    expect(page.locator("#errors")).to_contain_text("This word is written twice.")
    page.locator("#errors").get_by_text("Switch").click()
    expect(page.locator("#verdict")).to_have_text("No errors found.")


def test_abuse_is_masked(page):
    begin(page, "Roman Urdu", "kal match dekha, tu kamina hai")
    expect(page.locator("#moderation .converted")).to_have_text("kal match dekha, tu ****** hai")


def test_the_example_of_languagetools_route_works_from_the_docs(page, address):
    page.goto(f"{address}/docs")
    page.get_by_text("/v2/check", exact=True).last.click()
    page.get_by_text("Try it out").click()
    with page.expect_response("**/v2/check*") as answered:
        page.get_by_text("Execute").click()
    assert answered.value.status == 200


def test_an_input_method_keeps_its_letters_and_gets_offers(page):
    box = begin(page, "हिन्दी", "आप ")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "कैस", "selectionStart": 3, "selectionEnd": 3})
    assert first_offer(page) == "कैसे"
    expect(box).to_have_value("आप कैस")
    page.locator("#offers .primary").click()
    expect(box).to_have_value("आप कैसे ")


def test_a_late_answer_changes_nothing(page):
    held = []
    settled(page)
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
    settled(page)
    assert page.locator("#mirror").text_content() == f"{text}\n"
    expect(page.locator("main img, main b")).to_have_count(0)


def test_on_a_phone_the_offers_are_one_row_in_view_of_a_long_text(page):
    page.set_viewport_size(PHONE)
    box = begin(page, "বাংলা", f"আমি \n{'x' * 60}" + f" অনেক {WRONG}।" * 60, caret=4)
    settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert box.evaluate("box => box.scrollHeight <= box.offsetHeight")
    assert len({offer.bounding_box()["y"] for offer in page.locator("#offers button").all()}) == 1
    for part in ("#offers", "#found"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict")).to_contain_text("60 places look wrong. The first 50")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.get_by_label("Roman Urdu", exact=True).check()
    settled(page)
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_a_server_with_a_key_asks_for_it_and_its_docs_need_no_other_host(page, engine, monkeypatch):
    monkeypatch.setattr(engine, "settings", Settings(api_key="खुल जा"))
    with listening(create_app(engine)) as url:
        page.goto(url)
        expect(page.locator("#key")).to_be_visible()
        expect(page.locator("#problem")).to_be_hidden()
        for key, shown in (("shut", "#problem"), ("खुल जा", "mark")):
            page.locator("#key").fill(key)
            page.keyboard.press("Enter")
            expect(page.locator(shown).first).to_be_visible()
        page.goto(f"{url}/docs")
        expect(page.get_by_text("/transliterate", exact=True)).to_be_visible()


def test_in_a_long_text_the_underlines_wait_for_the_answer_and_are_then_in_place(page):
    box = begin(page, "বাংলা", "আমি বাড়ি যাব। " * 200 + WRONG, caret=0)
    expect(page.locator("mark")).to_have_text([WRONG])
    held = []
    page.route("**/spellcheck", lambda route: held.append(route))
    mirror, before = page.locator("#mirror"), page.locator("#mirror").text_content()
    box.press_sequentially("12 ")
    assert mirror.text_content() == before
    expect(mirror).to_have_css("opacity", "0")
    page.unroute("**/spellcheck")
    box.press_sequentially("3 ")
    expect(mirror).to_have_css("opacity", "1")
    assert mirror.text_content() == f"12 3 {before}"
    expect(page.locator("mark")).to_have_text([WRONG])
