import pytest

from tests.formats.documents import filled

WRONG, RIGHT = "विश्वविधालय", "विश्वविद्यालय"


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("markdown", "P\n\nX <!-- lafz: ignore-line -->\n\nP"),
        ("markdown", "<!-- lafz: ignore-next-line -->\nX\nP"),
        ("markdown", "P\n\n<!-- lafz: ignore-start -->\nX\n\nX\n<!-- lafz: ignore-end -->\nP"),
        ("markdown", "P `<!-- lafz: ignore-file -->`\n\n```\n# lafz: ignore-file\n```\n"),
        ("html", "<p>X</p>\r\n<!-- LAFZ: Ignore-File -->"),
        ("html", "<p>P</p>\n<!-- lafz: ignore-start -->\n<p>X</p>"),
        ("mdx", "{/* lafz: ignore-next-line */}\nX\n\nP"),
        ("yaml", "a: X # lafz: ignore-line\nb: P\n"),
        ("po", 'msgid "a"\n# lafz: ignore-next-line\nmsgstr "X"\n\nmsgid "b"\nmsgstr "P"\n'),
        ("properties", "# lafz: ignore-next-line\na=X\nb=P\n"),
        ("strings", '"a" = "X"; // lafz: ignore-line\n"b" = "P";'),
        ("json", '["P # lafz: ignore-file"]'),
    ],
)
def test_a_comment_switches_the_checks_off(library, kind, template):
    checked = library.spellcheck(filled(template, WRONG, WRONG), language="hi", format=kind)
    assert checked.corrected == filled(template, RIGHT, WRONG)
    assert len(checked.errors) == filled(template, "?", "").count("?")
