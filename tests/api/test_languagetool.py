import json

import language_tool_python
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from pylanguagetool import api as pylanguagetool

from lafz.api.app import create_app
from lafz.api.routes.languagetool.markup import Document
from lafz.engine.settings import Settings

WRONG, RIGHT = "ধন্নবাদ", "ধন্যবাদ"
TEXT = f"😀 আমি ভালো আছি। তোমাকে 😀 অনেক {WRONG}।"


@pytest.fixture
def check(client):
    return lambda **fields: client.post("/v2/check", data={"language": "bn", **fields})


def cut(text, index):
    units = text.encode("utf-16-le")[2 * index["offset"] :][: 2 * index["length"]]
    return units.decode("utf-16-le")


def test_language_tool_python_corrects_a_text(address):
    with language_tool_python.LanguageTool("bn-BD", remote_server=address) as tool:
        assert tool.correct(TEXT) == TEXT.replace(WRONG, RIGHT)
        tool.disable_spellchecking()
        assert not tool.check(TEXT)


def test_pylanguagetool_finds_the_language_and_the_error(address):
    listed = pylanguagetool.get_languages(f"{address}/v2/")
    assert [entry["longCode"] for entry in listed] == ["bn", "hi", "hi-Latn", "ur-Latn", "ur"]
    answer = pylanguagetool.check(TEXT, f"{address}/v2/", "auto")
    assert answer["language"]["detectedLanguage"]["code"] == "bn"
    assert answer["matches"][0]["replacements"][0]["value"] == RIGHT


def test_offsets_count_utf16_units(check):
    answer = check(text=TEXT, motherTongue="en", unheardOf="1").json()
    (match,) = answer["matches"]
    assert cut(TEXT, match) == cut(match["context"]["text"], match["context"]) == WRONG
    assert match["sentence"] == f"তোমাকে 😀 অনেক {WRONG}।"
    assert answer["sentenceRanges"] == [[0, 16], [17, len(TEXT) + 2]]


def test_markup_is_counted_and_not_checked(check):
    parts = [
        {"markup": f'<p title="😀 {WRONG}">', "interpretAs": f"অনেক {WRONG}\n\n"},
        {"text": "তোমাকে অনেক"},
        {"markup": "&nbsp;", "interpretAs": " "},
        {"markup": "<b>"},
        {"text": WRONG},
        {"markup": "</b>"},
    ]
    source = "".join(part.get("text") or part["markup"] for part in parts)
    (match,) = check(data=json.dumps({"annotation": parts})).json()["matches"]
    assert (match["offset"], cut(source, match)) == (source.rindex(WRONG) + 1, WRONG)
    assert len(check(data=json.dumps({"text": TEXT, "metaData": {}})).json()["matches"]) == 1


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"disabledRules": "OTHER, LAFZ_SPELLER_RULE"}, 0),
        ({"disabledCategories": "TYPOS"}, 0),
        ({"disabledCategories": "GRAMMAR"}, 1),
        ({"enabledOnly": "true", "enabledRules": "OTHER"}, 0),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, 1),
    ],
)
def test_the_rule_can_be_turned_off(check, fields, count):
    assert len(check(text=TEXT, **fields).json()["matches"]) == count


def test_a_paragraph_with_nothing_to_check_is_no_failure(check):
    assert check(text="", language="auto").json()["matches"] == []
    assert check(text="In English.").json()["warnings"]["incompleteResults"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"text": "a", "data": "{}"},
        {"text": "a", "language": ""},
        {"text": "", "language": "secret"},
        {"text": "a", "preferredVariants": "en-GB"},
        {"data": "secret"},
        {"data": "[" * 10_000},
        {"data": '{"text": "\\ud83d"}'},
        {"data": '{"text": "secret", "annotation": []}'},
        {"data": '{"annotation": [{}]}'},
        {"data": '{"annotation": [{"text": "secret", "markup": "a"}]}'},
        {"data": '{"annotation": [{"text": "secret", "interpretAs": "a"}]}'},
    ],
    ids=range(12),
)
def test_a_bad_form_is_a_400_in_plain_text(check, fields):
    answer = check(**fields)
    assert (answer.status_code, answer.text[:7]) == (400, "Error: ")
    assert "secret" not in answer.text


def test_other_failures_are_plain_text_too(client, check):
    answers = [
        client.post("/v2/check", content=b"language=bn&text=%FF"),
        client.get("/v2/words"),
        check(text="a" * 100_001),
        check(text="a" * 2**21),
    ]
    assert [answer.status_code for answer in answers] == [400, 404, 413, 413]
    assert all(answer.text.startswith("Error: ") for answer in answers)


def test_the_key_is_a_field_or_a_bearer_token(engine, monkeypatch):
    monkeypatch.setattr(engine, "settings", Settings(api_key="open"))
    guarded, form = TestClient(create_app(engine)), {"text": TEXT, "language": "bn"}
    for refused in (form, {**form, "apiKey": "shut"}):
        assert guarded.post("/v2/check", data=refused).status_code == 403
    assert guarded.get("/v2/languages").status_code == 403
    assert guarded.get("/v2/languages?apiKey=open").is_success
    assert guarded.post("/v2/check", data={**form, "apiKey": "open"}).is_success
    assert guarded.post("/v2/check", data=form, headers={"Authorization": "Bearer open"}).is_success


@given(
    st.lists(
        st.fixed_dictionaries({"text": st.text("ab😀")})
        | st.fixed_dictionaries({"markup": st.text("<>")}, optional={"interpretAs": st.text(" ")})
    )
)
def test_each_letter_read_is_found_in_the_source(parts):
    document = Document.read(json.dumps({"annotation": parts}))
    for position, letter in enumerate(document.plain):
        start, end = document.source_span(position, position + 1)
        assert document.has_text(position, position + 1) == (letter != " ")
        assert document.source[start:end].strip("<>") == letter.strip()


@pytest.mark.parametrize("prefix", ["", "/editor"])
def test_both_addresses_have_the_rule_that_editors_know(client, prefix):
    rule = "LAFZ_SPELLER_RULE"

    def matches(**fields):
        fields |= {"text": TEXT, "language": "bn"}
        return client.post(f"{prefix}/v2/check", data=fields).json()["matches"]

    assert [match["rule"]["id"] for match in matches(mode="allButTextLevelOnly")] == [rule]
    assert matches(disabledRules=rule) == matches(mode="textLevelOnly") == []
    assert client.post(f"{prefix}/v2/check").text.startswith("Error: ")


def test_a_joiner_that_comes_as_a_byte_order_mark_is_a_joiner(check):
    text = "\ufeffआज पुल का उद्\ufeffघाटन हुआ और नई योजणा बनी"
    assert [cut(text, match) for match in check(text=text, language="hi").json()["matches"]] == [
        "योजणा"
    ]


@pytest.mark.parametrize(
    ("text", "skipped", "code", "is_incomplete"),
    [
        ("I will sned it tomorow", "", "en", True),
        ("I will sned it tomorow", "de, en", "zz", False),
        (TEXT, "bn", "zz", False),
        ("Привет, как дила?", "", "und", True),
        ("Das sollte man vor und während einer Reise beachten.", "", "de", True),
        ("आम्ही उद्या सकाळी लवकर गावाला जाणार आहोत.", "", "mr", True),
    ],
)
def test_auto_leaves_other_languages_and_the_languages_to_skip(
    check, text, skipped, code, is_incomplete
):
    answer = check(text=text, language="auto", noopLanguages=skipped).json()
    assert (answer["matches"], answer["language"]["code"]) == ([], code)
    assert answer["warnings"]["incompleteResults"] == is_incomplete
