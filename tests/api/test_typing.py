"""/lafz.js, on the page that docs/typing.md gives, from another origin."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from lafz.api.app import create_app
from lafz.engine.settings import Settings
from tests.processes import listening, npm_file

PAGE = re.search(
    r"```html\n(.*?)```", (Path(__file__).parents[2] / "docs/typing.md").read_text(), re.DOTALL
)[1]

in_both_browsers = pytest.mark.parametrize("program", ["chromium", "firefox-esr"])


@pytest.fixture(scope="module")
def site(engine):
    app = FastAPI()
    app.get("/")(lambda: HTMLResponse(PAGE.replace("http://localhost:8000", lafz)))
    with listening(app) as origin, pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "settings", Settings(cors_origins=[origin]))
        with listening(create_app(engine)) as lafz:
            yield origin


@pytest.fixture
def page(launch, program, site):
    page, faults = launch(program).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(site)
    page.locator("textarea").focus()
    yield page
    page.close()
    assert not faults


@pytest.fixture
def box(page):
    return page.locator("textarea")


def add(page, html):
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", html)
    (field := page.locator("body > [data-lafz]").last).focus()
    return field


def offered(page, latin):
    expect(page.get_by_role("option").last).to_have_text(latin)
    return page.get_by_role("option").all_inner_texts()


@in_both_browsers
def test_a_word_is_converted_however_it_ends(page, box):
    for typed, expected in [
        ("vah (dost) aaya ", "वह (दोस्त) आया "),
        ("mata-pita,bhai ", "माता-पिता,भाई "),
        ("main ghar ja raha hoon.", "मैं घर जा रहा हूँ।"),
        ("namaste😀", "नमस्ते😀"),
        ("namaste\ndost\n", "नमस्ते\nदोस्त\n"),
        ("likho rahul@yahoo.co.in par ", "लिखो rahul@yahoo.co.in पर "),
        (
            "dekho https://a.example/ghar ya google.com par ",
            "देखो https://a.example/ghar या google.com पर ",
        ),
    ]:
        box.fill("")
        page.keyboard.type(typed, delay=15)
        expect(box).to_have_value(expected)


def test_leaving_the_field_and_sending_the_form_convert_the_last_word(page, box):
    page.keyboard.type("namaste")
    page.keyboard.press("Tab")
    expect(box).to_have_value("नमस्ते")
    box.press("End")
    page.keyboard.type(" dost")
    page.evaluate("document.forms[0].requestSubmit()")
    page.wait_for_url("**/?message=*")
    assert unquote(page.url).endswith("=नमस्ते+दोस्त")


def test_pasted_text_is_converted(page, box):
    add(page, '<input data-lafz="off" value="aap kaise hain">').select_text()
    page.keyboard.press("Control+c")
    box.press("Control+v")
    expect(box).to_have_value("आप कैसे हैं")


@in_both_browsers
def test_space_takes_the_marked_offer_and_a_kept_word_stays(page, box):
    page.keyboard.type("kam")
    second = offered(page, "kam")[1]
    page.keyboard.press("ArrowDown")
    page.keyboard.type(" ghar ")
    expect(box).to_have_value(f"{second} घर ")
    page.keyboard.press("Backspace")
    expect(box).to_have_value(f"{second} ghar")
    offered(page, "ghar")
    page.keyboard.press("ArrowUp")
    page.keyboard.type(" hai ")
    expect(box).to_have_value(f"{second} ghar है ")


@in_both_browsers
def test_undo_brings_the_latin_letters_back_for_good(page, box):
    page.keyboard.type("namaste ")
    expect(box).to_have_value("नमस्ते ")
    page.keyboard.press("Control+z")
    page.keyboard.type("dost ")
    expect(box).to_have_value("namaste दोस्त ")


def test_an_ending_joins_its_word(page):
    field = add(page, '<input data-lafz="bn">')
    page.keyboard.type("amar bag er dam ", delay=30)
    expect(field).to_have_value("আমার ব্যাগের দাম ")


def test_late_answers_convert_their_own_words_in_any_order(page, box):
    held = []
    page.route("**/transliterate", lambda route: held.append(route))
    page.keyboard.type("mera dost aaya ")
    page.keyboard.press("Home")
    page.keyboard.type("12 ")
    expect(box).to_have_value("12 mera dost aaya ")
    page.wait_for_timeout(100)
    for route in reversed(held):
        route.continue_()
    page.unroute("**/transliterate")
    expect(box).to_have_value("12 मेरा दोस्त आया ")
    page.keyboard.type("3")
    expect(box).to_have_value("12 3मेरा दोस्त आया ")


def test_a_late_answer_does_not_end_the_word_that_is_being_typed(page, box):
    held = []
    page.route("**/transliterate", lambda route: held.append(route))
    page.keyboard.type("ghar ke paas dos")
    page.wait_for_timeout(100)
    for route in held:
        route.continue_()
    page.unroute("**/transliterate")
    expect(box).to_have_value("घर के पास dos")
    offered(page, "dos")


def test_an_absent_server_loses_no_key(page, box):
    page.route("**/transliterate", lambda route: route.abort())
    page.keyboard.type("mera dost ")
    expect(box).to_have_value("mera dost ")
    page.unroute("**/transliterate")
    expect(box).to_have_value("मेरा दोस्त ")


@in_both_browsers
def test_rich_text_keeps_its_markup(page):
    field = add(page, '<div data-lafz="hi" contenteditable><b>Note</b>:</div>')
    page.keyboard.press("End")
    page.keyboard.type(" mera dost\nghar gaya.", delay=15)
    expect(field).to_have_text("Note: मेरा दोस्त घर गया।", use_inner_text=True)
    expect(field.locator("b")).to_have_text("Note")


def test_a_field_that_react_controls(request, page):
    for name in ("react", "react-dom"):
        page.add_script_tag(path=npm_file(request, f"umd/{name}.production.min.js"))
    page.evaluate("""() => {
        const make = React.createElement;
        function Form() {
          const [text, set] = React.useState("");
          const onChange = (event) => set(event.target.value);
          const field = make("input", { "data-lafz": "hi", value: text, onChange });
          return [field, make("output", {}, text)];
        }
        const root = document.body.appendChild(document.createElement("p"));
        ReactDOM.createRoot(root).render(make(Form));
    }""")
    page.locator("input").press_sequentially("mera dost")
    page.locator("input").blur()
    expect(page.locator("output")).to_have_text("मेरा दोस्त")
    expect(page.locator("input")).to_have_value("मेरा दोस्त")


def test_an_android_keyboard_composes_each_word(page, box):
    method = page.context.new_cdp_session(page)
    for word in ("mera", "dost"):
        for end in range(1, len(word) + 1):
            composed = {"text": word[:end], "selectionStart": end, "selectionEnd": end}
            method.send("Input.imeSetComposition", composed)
        offered(page, word)
        for text in (word, " "):
            method.send("Input.insertText", {"text": text})
    expect(box).to_have_value("मेरा दोस्त ")


def test_a_screen_reader_is_told_the_offer_and_the_word(page, box):
    page.keyboard.type("namaste")
    offered(page, "namaste")
    expect(page.locator(f"#{box.get_attribute('aria-activedescendant')}")).to_have_text("नमस्ते")
    found = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa"]})
    assert not found.violations_count, found.generate_report()
    page.keyboard.type(" ")
    expect(page.locator("[aria-live]")).to_have_text("नमस्ते")


def test_no_password_and_no_distant_text_is_sent(page, box):
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    field = add(page, '<input type="password" data-lafz="hi">')
    page.keyboard.type("raaz ")
    field.evaluate("field => field.type = 'text'")
    page.keyboard.type("raaz ")
    box.evaluate("box => box.value = 'गुप्त ' + 'बात '.repeat(5000)")
    box.press("Control+End")
    page.keyboard.type("ghar ")
    expect(box).to_have_value(re.compile("घर $"))
    expect(field).to_have_value("raaz raaz ")
    assert sent
    assert not [body for body in sent if re.search("raaz|गुप्त", body) or len(body) > 150]
