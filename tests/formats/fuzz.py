"""python -m tests.formats.fuzz [DOCUMENTS] [SEED]: read hostile documents under caps.

A reader that is worse than linear shows it on a short run of markup, repeated. Each document is
printed before it is read, so the last line names the one that passed a cap.
"""

import random
import resource
import sys
from contextlib import suppress
from typing import get_args

from lafz.common.slices import finish
from lafz.errors import RequestError
from lafz.formats import Format, read_prose

SIZE = 100_000
CPU_SECONDS, MEGABYTES = 10, 500  # for each document

EVERYWHERE = (
    "क|क |a| |\n|\r|\\|\\u0915|{|}|{a,plural,one{|%|%(|<|>|<a |<code>|</|&|&#|[[|/|.|a.|'|\"|$|@"
)
MARKUP = {
    "text": "{#|${|{{|<!--|http://|a@|_|-",
    "markdown": "> |# |- |1. |*|**|_|`|```|~~~|[|]|(|)|![|](|[^a]|[a]: |\n\n|    |\t|$$|<div>|---",
    "html": "<p>|<b>|</b>|<!--|-->|<![CDATA[|<?|<!|<script>|<p lang=hi>|<p translate=no>|=|<pre>",
    "po": 'msgid "a"\n|msgstr "|"\n"|#|#~ |msgstr[0] |\\n',
    "json": '[|]|{"a":|"क",|,|"@a":|1',
    "properties": "a=|:|\\\n|#|!|\\u",
    "srt": "1\n|00:00:01,000 --> 00:00:02,000\n|-->|\n\n|<i>|{\\an8}",
    "vtt": "00:01.000 --> 00:02.000\n|NOTE |\n\n|<v a>|<00:01.000>|-->",
    "android": "<b>|</b>|<b/>|<![CDATA[a]]>|<!--a-->|&amp;|&#2325;|\\n",
    "xliff": "<g>|</g>|<x/>|<ph>a</ph>|&lt;|<![CDATA[<]]>",
    "yaml": "a: |- |? |[|]|&a |*a |!a |#|\n  |>\n|---\n|, ",
    "strings": '"a"="क";|/*|*/|//|=|;',
    "mdx": "import |export |{/*|<A |<A>|</A>|<Code>|`|```|\n\n|    |> |- |[|*",
}
FRAMES = {
    "po": ['msgid "a"\nmsgstr "%s"\n'],
    "json": ['["%s"]'],
    "properties": ["a=%s"],
    "android": ["<resources><string>%s</string></resources>"],
    "xliff": ["<xliff><target>%s</target></xliff>"],
    "yaml": ['a: "%s"', "a: |\n %s"],
    "strings": ['"a" = "%s";'],
    "srt": ["1\n00:00:01,000 --> 00:00:02,000\n%s"],
    "vtt": ["WEBVTT\n\n00:01.000 --> 00:02.000\n%s"],
}
REPORTED = ["|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "क\n" * 256 + "\n", "> # क\nक\n"]


def documents(count, rng):
    yield from (("markdown", "%s", (run,)) for run in REPORTED)
    for kind in get_args(Format) * count:
        pieces = [*EVERYWHERE.split("|"), "|", *MARKUP[kind].split("|") * 2]
        runs = ["".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(rng.randint(1, 2))]
        yield kind, rng.choice(["%s", *FRAMES.get(kind, []) * 3]), runs


def cap(kind, value):
    resource.setrlimit(kind, (int(value), resource.getrlimit(kind)[1]))


def main(count=4, seed=0):
    with open("/proc/self/statm") as sizes:  # noqa: PTH123
        in_use = int(sizes.read().split()[0]) * resource.getpagesize()
    cap(resource.RLIMIT_AS, in_use + MEGABYTES * 2**20)
    cap(resource.RLIMIT_CORE, 0)
    for kind, frame, runs in documents(count, random.Random(seed)):
        print(kind, ascii(frame), ascii(runs)[:200], flush=True)
        cap(resource.RLIMIT_CPU, resource.getrusage(resource.RUSAGE_SELF).ru_utime + CPU_SECONDS)
        source = frame % "".join(run * (SIZE // len(runs) // len(run)) for run in runs)
        with suppress(RequestError):
            finish(read_prose(source, kind))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
