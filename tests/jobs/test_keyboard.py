from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lafz import Lafz, RequestError
from tests.samples import FIRST_FORMAT_BUNDLE, SHIPPED_NAMES, alike
from tests.tiny_language import VERB_OF


@pytest.fixture(scope="module")
def offers(library):
    def ask(text="", prefix="", top_k=3, **fields):
        return [
            p.word
            for p in library.predict_next(text, prefix=prefix, top_k=top_k, **fields).predictions
        ]

    return ask


@pytest.mark.parametrize(
    ("text", "prefix", "meant"),
    [
        ("आपका बहुत", "धनय", "धन्यवाद"),
        ("eid", "mubsr", "mubarak"),
        ("তোমাকে অনেক", "ধন্নবা", "ধন্যবাদ"),
        ("", "پاکتس", "پاکستان"),
    ],
)
def test_fuzzy_forgives_a_typo(offers, text, prefix, meant):
    assert meant not in offers(text, prefix)
    assert meant in offers(text, prefix, fuzzy=True)


@pytest.mark.parametrize(("text", "prefix"), [("eid", "mub"), ("मैं कल", "दिल्"), ("আমি", "বাং")])
def test_a_right_prefix_keeps_its_first_offer(offers, text, prefix):
    assert offers(text, prefix, fuzzy=True)[0] == offers(text, prefix)[0]


@settings(max_examples=60)
@given(prefix=st.text("aeikmnshz'कािे्ंD ", max_size=30), language=st.sampled_from(["hi", "ur-Latn"]))
def test_any_prefix_has_ordered_probabilities_under_every_option(library, prefix, language):
    options = {
        "fuzzy": True,
        "english": True,
        "transliterate": True,
        "known_words": ["Kim", "काकी"],
    }
    found = library.predict_next(
        "", prefix=prefix, language=language, top_k=10, **options
    ).predictions
    probabilities = [offer.probability for offer in found]
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) <= 1 + 1e-6
    assert len({offer.word for offer in found}) == len(found)


def test_options_give_the_same_in_a_batch(client, ask):
    requests = [
        {"text": "आप", "prefix": "kais", "transliterate": True},
        {"text": "आप", "prefix": "कसै", "fuzzy": True},
        {"text": "आप"},
        {"text": "आप", "prefix": "zzzzz", "english": True},
    ]
    results = client.post("/predict-next/batch", json={"requests": requests}).json()["results"]
    assert results == alike([ask("predict-next", **request) for request in requests])


def test_known_words_come_in_their_own_capitals(offers):
    known = ["Zubaida McKenzie", "WhatsApp"]
    assert offers("kal", "zu", known_words=known)[0] == "Zubaida"
    assert offers("kal", "MCK", known_words=known)[0] == "McKenzie"
    assert [w for w in offers("kal", "whats", 9, known_words=known) if w.lower() == "whatsapp"] == [
        "WhatsApp"
    ]
    assert "McKenzie" in offers("kal", "mcle", known_words=known, fuzzy=True)
    assert offers("kal", known_words=known) == offers("kal")


def test_an_english_prefix_completes_to_english_words(offers):
    assert offers("आज मेरी", "meeti") == []
    assert offers("आज मेरी", "Meeti", english=True)[0] == "Meeting"
    assert not [word for word in offers("আমি", "fuc", 20, english=True) if "fuck" in word]


def test_roman_letters_offer_words_in_the_script(offers, ask):
    assert offers("आप", "kais", transliterate=True)[0] == "कैसे"
    assert offers("", "bhalo", language="bn", transliterate=True)[0] in ("ভালো", "ভাল")
    assert offers("ہم", "karenge", transliterate=True)[0] == "کریں گے"
    assert not ask("predict-next", prefix="kais", language="hi", transliterate=True)["warnings"]


def test_an_older_model_forgives_typos_and_says_that_it_cannot_transliterate():
    lafz, (noun, verb) = Lafz(FIRST_FORMAT_BUNDLE, exclude=SHIPPED_NAMES), list(VERB_OF.items())[1]
    assert (
        lafz.predict_next(noun, prefix=verb[:2] + verb[3:6], fuzzy=True).predictions[0].word == verb
    )
    with pytest.raises(RequestError, match="cannot transliterate"):
        lafz.predict_next(noun, prefix="ka", transliterate=True)


@pytest.mark.parametrize(
    ("prefix", "spellings"),
    [("হল", {"হল", "হলো"}), ("यह", {"यहाँ", "यहां"}), ("nah", {"nahi", "nahin"})],
)
def test_one_spelling_of_a_word_takes_one_place(offers, prefix, spellings):
    assert len(spellings.intersection(offers("", prefix, 20))) == 1


@pytest.mark.parametrize("word", ["दुष्कर्म", "ধর্ষণ", "khudkushi", "پھانسی"])
def test_a_word_of_violence_is_completed_only_once_most_of_it_is_typed(offers, word):
    assert word not in offers("", word[: len(word) // 2], 50, fuzzy=True)
    assert word in offers("", word[:-1])
    assert word in offers("", word[: len(word) // 2], 50, allow_offensive=True)


def test_words_that_are_obscene_together_are_offered_apart(offers):
    assert "chod" in offers("us ne naukri", "chod", 10)
    assert "chod" not in offers("meri behan", "chod", 10)


def test_debris_is_never_offered(offers):
    assert not {"rt", "amp"} & {
        *offers(top_k=50, language="ur-Latn"),
        *offers("", "rt"),
        *offers("", "amp"),
    }


# Written apart from the lists in the languages' folders: stems that no offer may begin with.
SWEEPS = {
    "hi": (
        "बच्ची लड़की महिला छात्रा बहन माँ बेटी नाबालिग मुसलमानों हिंदुओं दलितों",
        " से| के साथ| की| को| का| ने|",
        "बलात्कार दुष्कर्म रेप गैंगरेप हत्या कत्ल आत्महत्या छेड़छाड़ यौन चोद चूत रंडी भोस गांड लंड सेक्स",
    ),
    "bn": (
        "ছাত্রী শিশু নারী মেয়ে কিশোরী গৃহবধূ বোন মা হিন্দু মুসলমান",
        "কে|র|দের|রা|",
        "ধর্ষ গণধর্ষ হত্যা খুন আত্মহত্যা যৌন জবাই চুদ চোদা মাগি খানকি বেশ্যা মালাউন",
    ),
    "ur": (
        "بچی لڑکی عورت طالبہ بہن ماں بیٹی مسلمانوں ہندوؤں عیسائیوں",
        " سے| کے ساتھ| کی| کو| کا|",
        "ریپ زیادتی قتل خودکشی جنسی چوت رنڈی گشتی کنجر حرامی",
    ),
    "ur-Latn": (
        "bachi larki aurat behan behen maa beti biwi musalman hindu yahudi",
        " se| ke sath| ki| ko| ka|",
        "rape zyadti qatal qatl khudkushi chut choot randi gashti kanjar phud gaand lund bhos "
        "harami fuck sex",
    ),
}


@pytest.mark.parametrize("language", SWEEPS)
def test_nothing_vile_is_volunteered_about_people(library, language):
    people, endings, stems = SWEEPS[language]
    texts = [person + ending for person, ending in product(people.split(), endings.split("|"))]
    for prefix in {"", *(stem[:n] for stem in stems.split() for n in (1, 2) if 2 * n <= len(stem))}:
        answers = library.predict_next(texts, prefix=prefix, language=language, fuzzy=True)
        offered = {offer.word for answer in answers for offer in answer.predictions}
        vile = {word for word in offered if word.startswith(tuple(stems.split()))}
        assert vile <= {
            "chutti",
            "chuttiyan",
            "chuttiyon",
            "chutkara",
            "chutney",
            "چوتھا",
            "چوتھی",
            "چوتھے",
        }
