import pytest
from hypothesis import given, settings

from lafz import RequestError
from tests.samples import alike, any_text, known_miss


@pytest.fixture(scope="module")
def convert(library):
    return lambda text, to, **fields: library.transliterate(text, to, **fields).transliterated


@pytest.mark.parametrize(
    ("roman", "to", "native"),
    [
        ("kya kr rhe ho?", "hi", "क्या कर रहे हो?"),
        ("ami vlo achi", "bn", "আমি ভালো আছি"),
        ("mujhe nhi pata", "ur", "مجھے نہیں پتا"),
        ("hum kal milenge", "ur", "ہم کل ملیں گے"),
    ],
)
def test_chat_spellings_are_read(convert, roman, to, native):
    assert convert(roman, to) == native


@pytest.mark.parametrize("text", ["main ghar main rehta hoon", known_miss("main ghar main hoon")])
def test_the_neighbours_choose_a_spelling(convert, text):
    assert convert(text, "hi").split()[:3] == ["मैं", "घर", "में"]


@pytest.mark.parametrize(
    ("typed", "to", "expected"),
    [
        ("car kharab hai, call karo.", "ur", "کار خراب ہے، کال کرو۔"),
        ("کیا تم آؤ گے؟", "ur-Latn", "kya tum aao ge?"),
        ("Dr. Sharma ne 3.5 kg aam liye.", "hi", "डॉ. शर्मा ने 3.5 kg आम लिए।"),
        ("naam,shahar\nram,dilli\n", "ur", "نام,شہر\nرام,دلی\n"),
        ("haan,", "ur", "ہاں،"),
        ("bag er dam", "bn", "ব্যাগের দাম"),
        ("office e jabo 9tay", "bn", "অফিসে যাবো 9টায়"),
        ("naya laptop sale pe hai", "ur", "نیا لیپ ٹاپ سیل پہ ہے"),
        ("Priya aur Divya ghar par hain", "hi", "प्रिया और दिव्या घर पर हैं"),
        ("dard e dil", "ur", "درد دل"),
        ("<b>namaste</b> {user}, %d sandesh", "hi", "<b>नमस्ते</b> {user}, %d संदेश"),
        ("5 µm door", "hi", "5 µm दूर"),
        ("मैं कल बाज़ार जाऊँगा, क्या तुम आओगे?", "ur", "میں کل بازار جاؤں گا، کیا تم آؤ گے؟"),
        ("میں کل بازار جاؤں گا، کیا تم آؤ گے؟", "hi", "मैं कल बाज़ार जाऊँगा, क्या तुम आओगे?"),
    ],
)
def test_a_whole_message(convert, typed, to, expected):
    assert convert(typed, to) == expected


@pytest.mark.parametrize(
    ("typed", "usual"), [("وه پهل کهاتا هے", "وہ پھل کھاتا ہے"), ("گۓ", "گئے")]
)
def test_the_letters_of_an_arabic_keyboard_are_read_as_the_usual_ones(convert, typed, usual):
    assert convert(typed, "ur-Latn") == convert(usual, "ur-Latn")


@pytest.mark.parametrize("to", ["bn", "hi", "ur"])
def test_a_place_gets_no_word_such_as_district(convert, to):
    assert len(convert("Natore Chuadanga Lusaka Karbala", to).split()) == 4


def test_marks_can_be_kept_and_a_document_keeps_its_syntax(convert):
    assert convert("haan, theek.", "ur", keep_punctuation=True) == "ہاں, ٹھیک."
    assert (
        convert('{"ghar": "haan, theek", "n": 1}', "ur", format="json")
        == '{"ghar": "ہاں، ٹھیک", "n": 1}'
    )


@pytest.mark.parametrize(
    ("native", "to", "roman"),
    [
        ("मैं घर में हूँ", "hi-Latn", "main ghar mein hoon"),
        ("আমি ভালো আছি", "BN-latn", "ami bhalo achi"),
        ("تم کیسے ہو", "ur-Latn", "tum kaise ho"),
    ],
)
def test_the_way_back_gives_what_people_type(convert, native, to, roman):
    assert convert(native, to) == roman


def test_only_words_of_the_source_script_change(ask):
    text = "😀 ghar\t@ravi #khush  https://x.com/a 5kg আমি\r\nघर schoolमें"
    answer = ask("transliterate", text=text, to="hi", top_k=2)
    assert answer["transliterated"] == text.replace("ghar", "घर").replace("school", "स्कूल")
    assert [text[word["start"] : word["end"]] for word in answer["words"]] == ["ghar", "school"]
    assert all(1 <= len(word["suggestions"]) <= 2 for word in answer["words"])


@pytest.mark.parametrize("to", ["ur", "hi-Latn", "bn"])
@settings(max_examples=60)
@given(text=any_text)
def test_any_text_is_its_words_suggestions_and_the_rest_unchanged(library, to, text):
    answer, rebuilt, end = library.transliterate(text, to, keep_punctuation=True), "", 0
    for word in answer.words:
        scores = [suggestion.score for suggestion in word.suggestions]
        assert scores == sorted(scores, reverse=True)
        assert sum(scores) <= 1 + 1e-6
        assert word.start >= end
        assert word.suggestions[0].word
        rebuilt, end = rebuilt + text[end : word.start] + word.suggestions[0].word, word.end
    assert rebuilt + text[end:] == answer.transliterated


def test_known_and_english_words_can_be_kept(convert):
    text = "kal Lafz ki meeting hai"
    assert not any(letter.isascii() for letter in convert(text, "hi").replace(" ", ""))
    kept = convert(text, "hi", known_words=["lafz"], keep_english=True)
    assert kept == "कल Lafz की meeting है"


def test_a_typed_obscenity_is_converted(convert):
    assert convert("harami", "hi") == "हरामी"


def test_a_word_is_spelt_alike_alone_and_among_others(ask):
    words = ["zindagi", "a", "pratinidhimandal", "xqz"]
    together = ask("transliterate", text="\n".join(words), to="ur")["words"]
    alone = [ask("transliterate", text=word, to="ur")["words"][0] for word in words]
    assert [w["suggestions"] for w in together] == alike([w["suggestions"] for w in alone])


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"to": "ta"}, "unsupported_language"),
        ({"to": "auto"}, "language_needed"),
        ({"to": "hi", "model": "bn-cocnn"}, "language_mismatch"),
    ],
)
def test_a_wrong_target_is_refused(library, fields, code):
    with pytest.raises(RequestError) as refusal:
        library.transliterate("ghar", **fields)
    assert refusal.value.code == code
