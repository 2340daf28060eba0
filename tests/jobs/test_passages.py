"""Each passage is read in its own language, and one in another language is left alone."""

import json
import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz import Lafz, RequestError
from lafz.bundles.bundle import SHIPPED
from lafz.languages.tags import read_tag
from tests.samples import any_text

HINDI = "भारत एक विशाल देश है और यहाँ कई भाषाएँ बोली जाती हैं।"
BENGALI = "আপনাকে ধন্নবাদ জানাই।"
OTHERS = {
    "as": "তাৰ পাঠক্ৰম কি হ’ব?",
    "ar": "ربما أنت محق.",
    "fa": "من امروز به دانشگاه نمی‌روم چون هوا خیلی سرد است.",
    "de": "Das sollte man vor und während einer Reise beachten.",
    "mr": "आम्ही उद्या सकाळी लवकर गावाला जाणार आहोत.",
    "ne": "हामी भोलि बिहानै गाउँतिर जाँदैछौं र बेलुका फर्किन्छौं।",
    "bho": "हमनी के काल्ह सबेरे गाँव जाए के बा आ साँझ ले लवट आवे के बा।",
    "und": "Il gatto dorme sul divano tutto il giorno.",
}
ENGLISH = "The committee will meet again next week to discuss the budget for the coming year."
WRONG = "विश्वविधालय"


def spans(text, found):
    return [(text[one.start : one.end], one.language) for one in found]


@pytest.mark.parametrize(("language", "text"), OTHERS.items())
def test_another_language_is_named_and_left_alone(library, language, text):
    checked = library.spellcheck(text)
    assert (checked.corrected, checked.errors) == (text, [])
    assert spans(text, checked.skipped) == [(text, language)]
    assert [warning.code for warning in checked.warnings] == ["other_language"]
    assert library.detect_language(text).language == language


@pytest.mark.parametrize("gap", [" ", "\n\n", ""])
def test_each_served_language_of_a_text_is_checked(library, gap):
    parts = [HINDI.replace("देश", WRONG), BENGALI, OTHERS["mr"], " Aap ka bohat shukirya mere dost."]
    text = gap.join(parts)
    checked = library.spellcheck(text)
    assert [e.word for e in checked.errors if e.applied] == [WRONG, "ধন্নবাদ", "shukirya"]
    assert (checked.language, spans(text, checked.skipped)) == ("hi", [(OTHERS["mr"], "mr")])
    found = library.detect_language(text).passages
    assert [one.language for one in found] == ["hi", "bn", "mr", "ur-Latn"]


def test_a_short_string_takes_the_language_of_its_neighbours(library):
    for sentence, language in ((OTHERS["mr"], "mr"), (HINDI, "hi")):
        found = library.detect_language(f"{sentence}\nजोडा\n{sentence}").passages
        assert [one.language for one in found] == [language]


def test_english_terms_in_a_sentence_are_no_passage(library):
    assert library.spellcheck("आज office meeting रद्द हो गई है।\nDjango\nठीक है।").skipped == []


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("po", 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n\nmsgid "Add"\nmsgstr "W"\n'),
        ("html", '<html lang="{}"><p>W</p>'),
        ("html", '<html lang="hi"><p>नाम <b xml:lang="{}"><i lang="en">W</i></b></p>'),
        ("markdown", '<div lang="{}">\n\nW\n\n</div>'),
        ("json", '{{"add": "W", "@@locale": "{}"}}'),
        ("vtt", "WEBVTT\nLanguage: {}\n\n00:01.000 --> 00:02.000\nW\n"),
    ],
)
def test_a_declaration_decides_within_its_script(library, kind, source):
    def check(tag, **fields):
        text = source.format(tag).replace(">W<", f">{WRONG}<").replace('"W"', f'"{WRONG}"')
        text = text.replace("\nW\n", f"\n{WRONG}\n")
        checked = library.spellcheck(text, format=kind, **fields)
        return [e.word for e in checked.errors if e.applied], spans(text, checked.skipped)

    assert check("mr") == check("mr_IN") == ([], [(WRONG, "mr")])
    assert check("hi-IN") == check("en") == check("mr", language="hi") == ([WRONG], [])


def test_a_page_in_hindi_may_quote_another_language(library):
    source = f'<html lang="hi"><p>{HINDI}</p><p>{OTHERS["mr"]}</p>'
    assert spans(source, library.spellcheck(source, format="html").skipped) == [
        (OTHERS["mr"], "mr")
    ]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("MR_in.UTF-8", ("mr", "Devanagari")),
        ("hin", ("hi", "Devanagari")),
        ("ur@latin", ("ur-Latn", "Latin")),
        ("sd@devanagari", ("sd-Deva", "Devanagari")),
        ("pa_PK", ("pa-Arab", "Arabic")),
        ("ur-Aran", ("ur", "Arabic")),
        *((no_tag, None) for no_tag in ("", "und", "zxx", "{{ lang }}", "LANGUAGE", "xx", "en-a1")),
    ],
)
def test_tags_as_documents_write_them(written, read):
    assert read_tag(written) == read


@given(st.text("abenLt-_@.019", max_size=14))
def test_any_declaration_is_read_or_passed_over(written):
    assert (tag := read_tag(written)) is None or tag.language[:2].isalpha()


def test_a_named_language_takes_what_is_short_but_not_what_is_clearly_another(library):
    assert library.spellcheck("मी जोडा", language="hi").skipped == []
    text = f"{OTHERS['mr']} {BENGALI}"
    checked = library.spellcheck(text, language="hi")
    assert (checked.errors, [one.language for one in checked.skipped]) == ([], ["mr", "bn"])
    assert library.classify(OTHERS["mr"], language="hi").warnings[0].code == "other_language"


@pytest.mark.parametrize("text", [WRONG, "ধন্নবাদ", "گزستہ", "bohat shukirya"])
def test_a_lone_word_or_a_short_message_is_still_corrected(library, text):
    assert library.spellcheck(text).corrected != text


@pytest.mark.parametrize("language", ["mr", "fa", "de"])
@pytest.mark.parametrize("route", ["classify", "predict-next"])
def test_a_job_that_needs_the_language_refuses_another(client, route, language):
    refusal = client.post(f"/{route}", json={"text": OTHERS[language]}).json()
    assert (refusal["status"], refusal["code"]) == (422, "unsupported_language")
    assert f"({language})" in refusal["detail"]


def test_the_hindi_classifiers_read_its_close_languages(library):
    assert library.classify(OTHERS["bho"]).model == "hi-cocnn"


def test_abuse_in_a_served_passage_is_answered_among_any_others(library):
    other = f"{OTHERS['de']} " * 3
    answer = library.classify(f"{other}तू हरामी है", task="hate")
    assert (answer.label, [one.language for one in answer.skipped]) == ("offensive", ["de"])
    assert library.classify(f"{BENGALI * 4} तू हरामी है", task="hate").label == "offensive"
    with pytest.raises(RequestError, match="German"):
        library.classify(f"{other}आप कैसे हैं", task="hate")


def test_the_next_word_is_in_the_language_that_is_being_typed(library):
    assert library.predict_next(f"{HINDI} {HINDI} আমি তোমাকে").language == "bn"


def test_only_a_long_passage_in_another_language_is_not_transliterated(library):
    text = f"main ghar ja raha hoon.\n{ENGLISH}\nkal milte hain."
    answer = library.transliterate(text, to="hi")
    assert answer.transliterated == f"मैं घर जा रहा हूँ।\n{ENGLISH}\nकल मिलते हैं।"
    assert spans(text, answer.skipped) == [(ENGLISH, "en")]
    assert not library.transliterate("see you at the station", to="hi").transliterated.isascii()


def test_a_users_model_is_served_beside_ours_in_the_same_script(tmp_path):
    folder = shutil.copytree(SHIPPED / "hi-cocnn", tmp_path / "mr")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"name": "mr", "language": "mr"}))
    lafz = Lafz(folder, device="cpu")
    assert [answer.model for answer in lafz.classify([OTHERS["mr"], HINDI])] == ["mr", "hi-cocnn"]


@given(st.lists(any_text | st.sampled_from([HINDI, BENGALI, *OTHERS.values()]), max_size=5))
def test_passages_hold_every_word_and_are_never_changed_if_skipped(library, parts):
    text = " ".join([*parts, HINDI])
    detection = library.detect_language(text)
    passages = detection.passages
    assert all(one.start < one.end <= other.start for one, other in pairwise(passages))
    assert all(any(p.start <= w.start < w.end <= p.end for p in passages) for w in detection.words)
    checked = library.spellcheck(text)
    assert all(text[one.start : one.end] in checked.corrected for one in checked.skipped)
