"""Documents of every format, built of pieces. In a piece, P marks prose, H prose that is
reported but never changed, and X anything else."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import javaproperties
import pysubs2
import yaml
from hypothesis import strategies as st
from markdown_it import MarkdownIt

PLACEHOLDERS = ["%(name)s P", "P {orderId} P", "P&nbsp;P", "<b>P</b> P", "P %1$s", "{{ X }} P"]
PLACEHOLDERS += ["{X} P", "%(X)s P", "${X} P", "$X P", "X_X P", "{X, number} P", "P <code>X</code>"]
PLACEHOLDERS += ["{X, select, X {P} other {P {X}}} P", "{n, plural, offset:1 =0 {P} other {# P}}"]
PLACEHOLDERS += ["X.pdf", "P img/X.JPG P", "P <i translate='no'>X</i> P", "P<br>P"]
_ESCAPED = ["P", "P P", r"P\nP", r"P\tP", r"\"P\"", r"P\\ P", *PLACEHOLDERS]
_IN_XML = ["P", "P &amp; P", "<b>P</b> P", "P %1$s", "{X} P", "<![CDATA[<i title=X>P</i>]]>"]
_CUES = [
    "P",
    "P\nP",
    "<i>P</i> P",
    r"{\an8}P",
    '<font color="X">P</font>',
    " \nP",
    "P<br>P",
    r"P\NP",
]
_ARB = '{"k": "P", "@k": {"description": "X", "placeholders": {"n": ["X"]}}, "@@x": "X", "l": "P"}'
_TIMES = "00:00:01{0}000 --> 00:00:02{0}500"

# For each format: what opens a document, its pieces, what parts them, and what closes it.
PIECES = {
    "markdown": (
        "---\ntitle: X\n---\n",
        [
            *("# H", "H\n===", "P *P* **P** ~~P~~", "- P\n  - P\n    P", "> P\n> P", "1. P"),
            *("## H {#X}", "P [[X]] [[X|X]] P", "P<br>P<BR/>P", "P[^X] P", "P $X$ P", r"P\-P"),
            *("P <script>'X'</script> P", "P <style>.X{}</style>", 'P <b translate="no">X</b> P'),
            *("> <div\n> title='X'>\n> P</div>", "- <p>P\n  P</p>", "P <var> 1\n\nP"),
            *("P[^1]\n\n[^1]: P\n\n    P", "<div spellcheck=false>\n\nX\n\n</div>\n\nP"),
            *("<svg><svg></svg>X</svg>", "P X.png P /docs/X/ P"),
            *("[P](docs/X.md)", '[P](<X> "X") P', "![X](X.png) P", "P <https://a.example/X>"),
            *("P `X` P", "P ``X ` X``", "```X\nX\n```", "~~~\nX\n~~~", "P\n\n    X"),
            *("[P][X] [X]\n\n[X]: /X", "<!-- X -->", 'P <a href="X">P</a> <code>X</code>'),
            *("| P | `X` |\n|---|---|\n| `X` | P |", '<div title="X">\nP\n</div>', "P  \nP"),
        ],
        "\n\n<!-- -->\n\n",
        "\n",
    ),
    "html": (
        "<!doctype html><title>P</title>",
        [
            *("<p>P</p>", '<a href="X" title=X>P</a>', "<!-- X -->", "P<br>P", "P&nbsp;P &amp; P"),
            *("<script>if (a<b) 'X'</script>", "<style>.X{}</style>", "<pre><b>X</b> X</pre>"),
            *("P <code>X</code> P", "<img alt='a > X'>", "<LI>P<LI>P", "<textarea>X</textarea>"),
            *("<pre><pre>X</pre>X</pre>P", "<svg><svg>X</svg><text>X</text></svg> P", "<svg/> P"),
            *('<div spellcheck="false"><div>X</div>X</div>P', "<p translate=NO>X<p>P</p>"),
            *('<ul translate="no"><li>X<li translate="yes">P</ul>', '<img translate="no">P'),
            *("<h1 id=X>P</h1>", "P <span class='a notranslate'>X</span> P"),
        ],
        "\n",
        "",
    ),
    "po": (
        'msgid ""\nmsgstr ""\n"Last-Translator: X\\n"\n\n',
        [
            *(f'msgid "X"\nmsgstr "{value}"' for value in _ESCAPED),
            '# X\n#. X\n#: X.py:1\nmsgctxt "X"\nmsgid ""\n"X"\nmsgstr ""\n"P "\n"P"',
            'msgid "X"\nmsgid_plural "X"\nmsgstr[0] "P"\nmsgstr[1] "P"',
            '#~ msgid "X"\n#~ msgstr "X"',
            *('msgid "X"\nmsgstr "P" # X', 'msgid "X" msgstr "P"', 'msgid\n"X"\nmsgstr\n"P"'),
            'msgctxt "X"\nmsgid ""\nmsgstr "P"',
        ],
        "\n\n",
        "\n",
    ),
    "json": (
        "[",
        [
            *(f'{{"X": "{value}"}}' for value in _ESCAPED),
            '{"X" : {"X\\"": ["P", 1e5, null]}}',
            _ARB,
        ],
        ",\n",
        "]",
    ),
    "properties": (
        "",
        [
            *(f"X={value}" for value in _ESCAPED),
            *("# X=X", "  ! X", "X : P", "X P", r"X\ X\=X=P", "X=P \\\n    P", "X"),
        ],
        "\n",
        "\n",
    ),
    "srt": ("", [f"7\n{_TIMES.format(',')}\n{cue}" for cue in _CUES], "\n\n", "\n"),
    "vtt": (
        "WEBVTT X\n\n",
        [
            *(f"X\n{_TIMES.format('.')} align:start\n{cue}" for cue in [*_CUES, "<v X>P"]),
            *("NOTE X\nX", "STYLE\n::cue(#X) { color: red }"),
        ],
        "\n\n",
        "\n",
    ),
    "android": (
        '<resources xmlns:xliff="urn:x">',
        [
            *(f'<string name="X">{value}</string>' for value in _IN_XML),
            *(r'<string name="X">P\nP \"P\"</string>', '<string name="X">@string/X</string>'),
            *('<string name="X" translatable="false">X</string>', '<color name="X">X</color>'),
            *('<string name="X">P <xliff:g id="X">X</xliff:g> P</string>', "<!-- X -->"),
            '<plurals name="X"><item quantity="one">P</item><item>%d P</item></plurals>',
            '<string-array name="X">\n<item>P</item></string-array>',
        ],
        "\n",
        "</resources>\n",
    ),
    "xliff": (
        '<xliff version="1.2"><file original="X" target-language="hi"><body>',
        [
            *(f"<trans-unit><source>X</source><target>{v}</target></trans-unit>" for v in _IN_XML),
            '<trans-unit><target>P <ph>X</ph> <x id="X"/> P</target><note>X</note></trans-unit>',
            '<trans-unit translate="no"><target>X</target></trans-unit>',
            "<trans-unit><alt-trans><target>X</target></alt-trans></trans-unit>",
            '<unit><segment><source>X</source><target><pc id="X">P</pc></target></segment></unit>',
        ],
        "\n",
        "</body></file></xliff>",
    ),
    "yaml": (
        "hi:\n",
        [
            *(f'  X: "{value}"' for value in _ESCAPED),
            *("  X: P P # X", "  X: 'P'", "  # X", "  X:\n    - P\n    - P", "  X: [P, {X: P}]"),
            *("  X: | # X\n    P\n    P", "  X: >-\n    P", "  X: !tag X", "  X: P %{X} P"),
        ],
        "\n",
        "\n",
    ),
    "strings": (
        "",
        [*(f'"X" = "{value}";' for value in _ESCAPED), '/* "X" = "X"; */', "// X", 'k="P %@";'],
        "\n",
        "\n",
    ),
    "mdx": (
        "---\ntitle: X\n---\n\n",
        [
            *("import X from './X'", "export const a = {\n  b: 'X',\n\n  c: 'X'\n}", "# H"),
            *(
                "P *P* `X`",
                "P {a['X']} P",
                "{/* X */}",
                '<Note title="X" a={{b: "X>"}}>\nP\n</Note>',
            ),
            *(
                "<Tabs>\n    <Tab>\n        P\n    </Tab>\n</Tabs>",
                "```js\n{X\n```",
                "[P](X.md) <B/> P",
            ),
        ],
        "\n\n",
        "\n",
    ),
}


def templates(kind):
    head, pieces, between, tail = PIECES[kind]
    return st.builds(
        lambda chosen, end: (head + between.join(chosen) + tail).replace("\n", end),
        st.lists(st.sampled_from(pieces), min_size=1, max_size=8),
        st.sampled_from(["\n", "\r\n", "\r"]),
    )


def filled(template, prose, other):
    return re.sub(
        r"(?<![A-Z])[PHX](?![A-Z])|(?<=\\N)P", lambda m: prose if m[0] == "P" else other, template
    )


def _translations(source):
    """By gettext's own parser. It refuses a msgid that comes twice, so each entry goes alone."""
    entries = re.sub(r"\r\n?", "\n", source).split("\n\n")
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    for entry in entries[1:] if shutil.which("msgfmt") else ():
        command = ["msgfmt", "--output-file=-", "-"]
        subprocess.run(command, input=(header + entry).encode(), capture_output=True, check=True)


def _html_events(source):
    events, parser = [], HTMLParser()
    parser.handle_starttag = parser.handle_data = lambda *event: events.append(event)
    parser.feed(source)
    return events


def _string_literals(source):
    """Python has no parser of Apple's format, but these strings are also JSON's."""
    return [json.loads(one) for one in re.findall(r'"(?:[^"\\]|\\.)*"', source)]


def _cues(kind):
    return lambda source: [cue.text for cue in pysubs2.SSAFile.from_string(source, kind)]


# What each format's own parser reads in a document.
PARSERS = {
    "markdown": MarkdownIt("commonmark").enable("table").render,
    "html": _html_events,
    "po": _translations,
    "json": json.loads,
    "properties": lambda source: list(javaproperties.parse(source)),
    "srt": _cues("srt"),
    "vtt": _cues("vtt"),
    "android": ElementTree.fromstring,
    "xliff": ElementTree.fromstring,
    "yaml": lambda source: list(yaml.parse(source)),
    "strings": _string_literals,
    "mdx": MarkdownIt("commonmark").render,
}
