"""Only a safe fix is applied. Every other correction is a suggestion."""

import pytest


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("hi", "सब ओर शांति थी।"),
        ("hi", "अर्जुन ने कहा हे कृष्ण"),
        ("hi", "हम सब यहाँ रहते है।"),
        ("hi", "वह मोहरूप अंधकार को दूर करता है।"),
        ("hi", "वह कल वापिस आएगा।"),
        ("bn", "সেরা খেলোয়াড় কে তা দেখতে"),
        ("bn", "তাহার সর্বশরীর কাঁপিয়া উঠিল।"),
        ("bn", "আমি তাকে বললেম"),
        ("bn", "সে বাড়ী গেল।"),
        ("ur", "اک عمر سے مرے دل میں ارماں ہے"),
        ("ur-Latn", "kal Farhann aur Mehwesh se mulaqat hui"),
    ],
)
def test_a_real_word_a_compound_an_older_spelling_or_a_name_stays(library, language, text):
    assert library.spellcheck(text, language=language).corrected == text


@pytest.mark.parametrize(
    ("text", "word"),
    [("আমি তাকে বললেম", "বললেম"), ("সে গাড়ী চালায়", "গাড়ী"), ("یہ کام بہت آساں ہے", "آساں")],
)
def test_an_older_spelling_is_reported_as_style(library, text, word):
    (error,) = library.spellcheck(text).errors
    assert (error.word, error.kind, error.applied) == (word, "style", False)


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("वह पहाड पर चढ़ गया", "वह पहाड़ पर चढ़ गया"),
        ("আমার কীছু বলার নেই", "আমার কিছু বলার নেই"),
        ("اگرآپ چاہیں تو آ جائیں", "اگر آپ چاہیں تو آ جائیں"),
    ],
)
def test_a_form_that_is_no_word_and_has_one_clear_correction_is_fixed(library, text, corrected):
    assert library.spellcheck(text).corrected == corrected
