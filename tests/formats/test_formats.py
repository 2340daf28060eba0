import contextlib
import json
import re
from typing import get_args

import javaproperties
import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lafz.common.slices import finish
from lafz.errors import RequestError
from lafz.formats import Format, read_prose
from tests.formats.documents import PARSERS, PIECES, filled, templates

WRONG, RIGHT = "विश्वविधालय", "विश्वविद्यालय"


def test_every_format_has_its_documents():
    assert {"text", *PIECES} == set(get_args(Format))


@pytest.mark.parametrize("kind", PIECES)
@settings(max_examples=40)
@given(st.data())
def test_all_prose_is_corrected_and_nothing_else(library, kind, data):
    template = data.draw(templates(kind))
    source = filled(template, WRONG, WRONG)
    checked = library.spellcheck(source, language="hi", format=kind)
    assert checked.corrected == filled(template, RIGHT, WRONG)
    reported = filled(template, "?", "").count("?") + len(re.findall(r"\bH\b", template))
    assert [source[e.start : e.end] for e in checked.errors] == [WRONG] * reported
    PARSERS[kind](checked.corrected)  # its own parser still takes it


@given(st.lists(st.text('कखa \n\t"\\=:#!', min_size=1), min_size=1, max_size=5))
def test_the_prose_is_what_each_formats_own_writer_was_given(values):
    catalogue = polib.POFile(wrapwidth=20)
    catalogue.extend(
        polib.POEntry(msgid=f"k{position}", msgstr=one) for position, one in enumerate(values)
    )
    keyed = {f"k {position}:": value for position, value in enumerate(values)}
    written = {
        "po": str(catalogue),
        "json": json.dumps(keyed),
        "properties": javaproperties.dumps(keyed),
    }
    for kind, source in written.items():
        read = finish(read_prose(source, kind))
        assert "".join(span.reading for span in read.spans).split() == " ".join(values).split()


@pytest.mark.parametrize("kind", get_args(Format))
@given(st.lists(st.sampled_from([*'क\n\r\t "\\<>&#;[]()`*|{}%:=!-0\0', "-->", "msgstr ", "\\u"])))
def test_any_text_is_read_or_refused(kind, pieces):
    source = "".join(pieces)
    with contextlib.suppress(RequestError):
        read = finish(read_prose(source, kind))
        for position, letter in enumerate(read.text):
            if letter == "क" and (span := read.locate(position, position + 1)):
                assert "क" in source[span.start : span.end]


@pytest.mark.parametrize(
    ("kind", "escape"),
    [
        ("json", json.dumps),
        ("properties", lambda word: javaproperties.join_key_value("key", word)),
        ("html", lambda word: word.encode("ascii", "xmlcharrefreplace").decode()),
    ],
)
def test_an_escaped_word_is_corrected_in_escapes(library, kind, escape):
    assert library.spellcheck(escape(WRONG), format=kind).corrected == escape(RIGHT)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("html", "विश्व<b>विधालय</b>"),
        ("markdown", "विश्व**विधालय**"),
        ("json", '"विश्व&विधालय"'),
        ("text", "विश्व<b>विधालय</b>"),
    ],
)
def test_a_word_that_markup_runs_through_is_left_alone(library, kind, source):
    assert library.spellcheck(source, format=kind).corrected == source


def test_the_prose_shows_the_language(library):
    source = 'msgid "Please enter the name of your university below"\nmsgstr "नाम लिखें"\n'
    checked = library.spellcheck(source, format="po")
    assert (checked.language, checked.errors) == ("hi", [])


@pytest.mark.parametrize(
    "text", [r"din guzre.\nKhuda hafiz", "%(name)s ka {orderId} <div>mil gaya</div>&nbsp;hai"]
)
def test_placeholders_and_escapes_are_no_words_even_in_plain_text(library, text):
    assert library.spellcheck(text, language="ur-Latn", strict=True).errors == []


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("json", '{"a": "क",\n}'),
        ("po", 'msgid "a"\nmsgstr "क'),
        ("android", "<resources>\n<string>क</resources>"),
        ("yaml", 'a: b\nc: "क'),
        ("strings", '"a" = "b";\n"c" = "क;'),
    ],
)
def test_a_malformed_document_is_refused_with_its_line(client, kind, source):
    response = client.post("/spellcheck", json={"text": source, "format": kind})
    assert response.status_code == 422
    assert response.json()["code"] == "malformed_document"
    assert "line 2" in response.text


@pytest.mark.parametrize("kind", ["markdown", "html", "text", "vtt"])
@pytest.mark.parametrize("text", ["আজ র&zwj;্যাব এসেছে", "বাংলাদে&shy;শে থাকি", "বাংলাদে<wbr>শে থাকি"])
def test_markup_does_not_split_a_word(library, kind, text):
    source = f"00:01.000 --> 00:02.000\n{text}"
    assert library.spellcheck(source, format=kind).errors == []


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("html", "वह विश्व&shy;विधालय गया"),
        ("html", f'<html translate="no"><p>वह {WRONG} गया'),
        ("json", f'"मेरा {WRONG} चित्र.png"'),
        ("markdown", f"> ## वह *{WRONG}* गया"),
    ],
)
def test_an_error_that_a_fix_could_harm_is_only_reported(library, kind, source):
    checked = library.spellcheck(source, format=kind)
    assert (checked.corrected, [error.applied for error in checked.errors]) == (source, [False])


@pytest.mark.parametrize(
    "matter",
    [
        "---\nt: X\n...\n",
        "--- \nt: X\n---\t\n",
        "\ufeff+++\r\nt = 'X'\r\n+++\r\n",
        "---\rt: X\r---\r",
    ],
)
def test_front_matter_is_no_prose(library, matter):
    checked = library.spellcheck(filled(f"{matter}P", WRONG, WRONG), format="markdown")
    assert (checked.corrected, len(checked.errors)) == (filled(f"{matter}P", RIGHT, WRONG), 1)


_MARKDOWN_PIECES = [
    *"*_`[]()>#-\\ \n",
    "\n\n",
    "    ",
    "```",
    "&amp;",
    "(/u)",
    "1. ",
    " कख ",
    " गघ ",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(_MARKDOWN_PIECES), max_size=25))
def test_the_words_of_markdown_are_those_that_another_parser_shows(pieces):
    source = "".join(pieces)
    blocks = MarkdownIt("commonmark").parse(source)
    shown = [one.content for block in blocks for one in block.children or () if one.type == "text"]
    read = [span.reading for span in finish(read_prose(source, "markdown")).spans]
    assert re.findall("कख|गघ", "".join(read)) == re.findall("कख|गघ", "".join(shown))
