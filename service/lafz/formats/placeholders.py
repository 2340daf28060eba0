"""Hide what a program will read within a text: placeholders, tags, ids and file names."""

import re
from collections.abc import Iterator

import regex

from lafz.formats.elements import BREAKS, NOT_PROSE, wants_checking

# This replaces code or a placeholder. It reads as a number, so an ending after it is left alone.
THING = "0"
_GAP = "\n"  # not a space, which the checker may close up

_Hidden = tuple[int, int, str]  # a start, an end, and the character that fills the stretch

# Python's \w leaves out vowel signs, so a name is anything but spaces and punctuation.
_NAME = r"[^\s!-/:-@\[-^`{-~\u0964\u0965\u060c\u061f\u06d4]"
_EXTENSIONS = """aac apk avi bmp css csv docx? epub exe gif gz html? ico jpe?g js json m4a md mkv
    mov mp[34] odt ogg otf pdf php png po pptx? py rar srt svg tar toml tsv ttf txt vtt wav web[mp]
    woff2? xlsx? xml ya?ml zip"""
FILE_ENDING = rf"\.(?i:{'|'.join(_EXTENSIONS.split())})(?![A-Za-z0-9])"
_PLACEHOLDER = re.compile(
    rf"""
      (?P<gap> \\[nrt] | &nbsp;
        | \{{:?\ ?[\#.][^{{}}\n]{{1,200}}\}}          # a heading's id or class
        | \[\^[^\[\]\s]{{1,64}}\] )                   # a footnote's label
    | &\#?\w{{1,32}};
    | %(?:\([^()\s]{{1,64}}\)|\d{{1,2}}\$)?[-+\#0]?\d{{0,3}}(?:\.\d{{1,2}})?l{{0,2}}[sdifr@]
    | %[{{<]{_NAME}{{1,64}}[}}>]
    | \{{\{{[^{{}}]{{0,200}}\}}\}} | \{{%[^{{}}]{{0,200}}%\}}
    | \$?\{{(?:{_NAME}|[.\[\]$-]){{0,64}}(?:[:!,][^{{}}\n]{{0,64}})?\}}
    | \[\[[^\[\]\n]{{1,300}}\]\]                      # a wiki link
    | \$(?!\d){_NAME}{{1,64}}
    """,
    re.VERBOSE | re.ASCII,
)
_START_OF_A_PLACEHOLDER = re.compile(r"[\\&{\[%$]")
# A run of characters is a name for a program if it has one of these.
_SIGN_OF_A_NAME = re.compile(
    rf"""{FILE_ENDING}
    | _(?<={_NAME}_)(?<!__)(?!_){_NAME}               # snake_case
    | /(?<![^\s.~"'(=]/){_NAME}                       # the start of a path
    | \\(?<=[A-Z]:\\)
    """,
    re.VERBOSE,
)
_RUN = re.compile(r"""[^\s"'()<>,;|\u0964\u0965\u060c\u061f\u06d4]+""")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,63}+)(\s[^<>=]*+=[^<>]*+| ?/?)>", re.ASCII)
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_LETTERS = regex.compile(r"[\p{L}\p{M}]{2}")
_ICU_START = re.compile(rf"\{{\s*+{_NAME}++\s*+,\s*+(?:select|plural|selectordinal)\s*+,")
_ICU_SELECTOR = re.compile(r"\s*+(?:offset:\s*+\d++\s*+)?(?:[^\s{}]++\s*+\{|\})")
_BRACE = re.compile("[{}]")


def without_placeholders(text: str) -> str:
    """The result has the same length, so that no position moves."""
    if "<" in text:
        text = _hide(text, _tags_and_code(text))
    if "{" in text:
        text = _hide(text, _icu_syntax(text))
    if _START_OF_A_PLACEHOLDER.search(text):
        text = _PLACEHOLDER.sub(lambda one: (_GAP if one["gap"] else THING) * len(one[0]), text)
    if _SIGN_OF_A_NAME.search(text):
        runs = (run for run in _RUN.finditer(text) if _SIGN_OF_A_NAME.search(run[0]))
        text = _hide(text, ((*run.span(), THING) for run in runs))
    return text


def _hide(text: str, stretches: Iterator[_Hidden]) -> str:
    pieces, done = list[str](), 0
    for start, end, filler in sorted(stretches, key=lambda one: (one[0], -one[1])):
        if end > done:
            pieces += text[done:start], filler * (end - max(start, done))
            done = end
    return "".join([*pieces, text[done:]])


def _tags_and_code(text: str) -> Iterator[_Hidden]:
    """Each tag, and each whole element that is not prose."""
    open_tags: dict[str, list[int | None]] = {}  # with its start, if the element is not prose
    for tag in _TAG.finditer(text):
        name, (start, end) = tag[2].lower(), tag.span()
        is_in_a_word = _LETTERS.fullmatch(text[max(start - 1, 0) : start] + text[end : end + 1])
        yield start, end, THING if is_in_a_word and name not in BREAKS else _GAP
        starts = open_tags.setdefault(name, [])
        if not tag[1] and not tag[3].endswith("/"):
            attributes = {
                key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(tag[3])
            }
            is_code = name in NOT_PROSE or wants_checking(attributes) is False
            starts.append(start if is_code else None)
        elif tag[1] and starts and (opening := starts.pop()) is not None:
            yield opening, end, _GAP if name in BREAKS else THING


def _icu_syntax(text: str) -> Iterator[_Hidden]:
    """Of `{n, plural, one {...} other {...}}` and `select`: all but the messages within."""
    closes_a_message: list[bool] = []  # for each open brace
    position = 0
    while brace := _BRACE.search(text, position):
        start, position = brace.span()
        if opening := _ICU_START.match(text, start):
            position = opening.end()
        elif brace[0] == "{":
            closes_a_message.append(False)
            continue
        elif not (closes_a_message and closes_a_message.pop()):
            continue
        if selector := _ICU_SELECTOR.match(text, position):
            position = selector.end()
            closes_a_message += [True] * selector[0].endswith("{")
        yield start, position, _GAP
