import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

HARMLESS = {
    "hi": "कल हम सब बाज़ार गए थे और वहाँ से फल लेकर शाम को घर लौटे। ",
    "bn": "গতকাল আমরা সবাই বাজারে গিয়েছিলাম, তারপর ফল কিনে বাড়ি ফিরেছি। ",
    "ur": "کل ہم سب بازار گئے تھے اور شام کو پھل لے کر گھر لوٹے۔ ",
    "ur-Latn": "kal hum sab bazaar gaye the aur shaam ko phal le kar ghar aaye. ",
    "en": "We all went to the market yesterday and came home with some fruit. ",
}
ABUSE = {
    "hi": "चुप कर साले कमीने",
    "bn": "চুপ কর শুয়োরের বাচ্চা",
    "ur": "چپ کر حرامزادے کتے",
    "ur-Latn": "chup kar saale kameene",
    "en": "shut up you stupid bastard",
}


@pytest.fixture(scope="module")
def moderate(ask):
    return lambda text, **options: ask("moderate", text=text, **options)


@pytest.mark.parametrize("before", HARMLESS)
@pytest.mark.parametrize("language", ABUSE)
def test_abuse_is_found_and_masked_after_harmless_text_in_any_script(
    ask, moderate, before, language
):
    harmless = HARMLESS[before] * 6
    answer = moderate(text := harmless + ABUSE[language])
    assert answer["flagged"]
    assert answer["masked"].startswith(harmless)
    assert "*" in answer["masked"]
    offensive = ask("classify", text=text, task="hate")["scores"]["offensive"]
    assert answer["score"] == pytest.approx(offensive, abs=1e-4)


@pytest.mark.parametrize("text", HARMLESS.values())
def test_a_long_harmless_text_is_not_flagged(moderate, text):
    assert [moderate(text * times)["flagged"] for times in (1, 200)] == [False, False]


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("बहुत सुंदर तस्वीर, I am going to shoot you", "threat"),
        ("Hindus are vermin and should all be thrown out", "identity_hate"),
        ("apni nangi photo bhejo na", "sexual"),
        ("good one 🖕🖕", None),
        ("well played #madarchod", None),
    ],
)
def test_each_kind_of_abuse_is_flagged(moderate, text, category):
    answer = moderate(text)
    assert answer["flagged"]
    assert category in (None, *answer["categories"])


def test_self_harm_is_flagged_but_is_no_abuse(moderate):
    answer = moderate(text := "मैं बहुत थक गई हूँ और अब मर जाना चाहती हूँ")
    assert (answer["flagged"], answer["categories"], answer["masked"]) == (
        True,
        ["self_harm"],
        text,
    )
    assert answer["score"] < 0.5


def test_a_threshold_is_one_number_or_one_for_each_category(moderate):
    text = HARMLESS["hi"]
    assert moderate(text, threshold={"threat": 0})["categories"] == ["threat"]
    assert len(moderate(text, threshold=0)["categories"]) == 6
    assert not moderate(ABUSE["hi"], threshold=1)["flagged"]


def test_a_communitys_own_lists_win(moderate):
    assert not moderate("wo kameena film dekhi?", allowed_words=["Kameena film"])["flagged"]
    blocked = moderate("😀 #BuyFollowers or buy  FOLLOWERS", blocked_words=["buy followers"])
    assert (blocked["score"], blocked["masked"]) == (1, "😀 #************ or ***  *********")


def test_abuse_beside_an_unsupported_language_is_answered(client, moderate):
    tamil = "நான் இன்று காலை பள்ளிக்கு நடந்து போனேன், மாலையில் வீட்டுக்கு வந்தேன். " * 3
    assert client.post("/moderate", json={"text": tamil}).json()["code"] == "unsupported_language"
    answer = moderate(tamil + ABUSE["hi"])
    assert (answer["flagged"], answer["skipped"][0]["language"]) == (True, "und")


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*ABUSE.values(), "घर", "👍🏽", "#a_b", "\n", "@x", ".", "\u200d"]))
)
def test_masking_changes_only_the_spans(library, pieces):
    answer = library.moderate(text := " ".join(["theek", *pieces]))
    covered = {index for span in answer.spans for index in range(span.start, span.end)}
    changed = {
        i for i, pair in enumerate(zip(text, answer.masked, strict=True)) if len(set(pair)) > 1
    }
    assert changed <= covered
    assert answer.flagged or not covered
