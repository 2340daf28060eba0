"""Each rule's own examples are its tests."""

import pytest

from lafz.jobs.spelling.grammar.tagger import Tagger
from lafz.languages.rules import every_rule

RULES = [(name, tag, rule) for name, tags in every_rule().items() for tag, rule in tags.items()]
WRONG = [(name, tag, *pair) for name, tag, rule in RULES for pair in rule.wrong.items()]


@pytest.mark.parametrize(("name", "tag", "wrong", "right"), WRONG)
def test_a_rule_mends_its_wrong_examples_unless_it_is_off(library, name, tag, wrong, right):
    (error,) = library.spellcheck(wrong, language=tag).errors
    mended = wrong[: error.start] + error.suggestions[0].word + wrong[error.end :]
    assert (error.rule, mended) == (name, right)
    assert not (error.applied and error.kind in ("grammar", "repetition"))
    for off in (name, error.kind):
        checked = library.spellcheck(wrong, language=tag, disabled_rules=[off])
        assert (name in [one.rule for one in checked.errors], checked.corrected) == (False, wrong)


@pytest.mark.parametrize(("name", "tag", "rule"), RULES, ids=lambda one: getattr(one, "kind", one))
def test_a_rule_leaves_its_right_examples_alone(library, name, tag, rule):
    texts = [*rule.right, *rule.wrong.values()]
    assert rule.right
    assert [one.errors for one in library.spellcheck(texts, language=tag)] == [[]] * len(texts)


def test_a_batch_gets_the_answers_that_each_text_gets_alone(library):
    texts = [wrong for _, _, wrong, _ in WRONG]
    found = [[(e.start, e.end, e.rule) for e in one.errors] for one in library.spellcheck(texts)]
    assert found == [
        [(e.start, e.end, e.rule) for e in library.spellcheck(t).errors] for t in texts
    ]


def test_the_rules_are_listed_and_a_misspelt_id_is_refused(client):
    assert [rule["id"] for rule in client.get("/rules").json()["rules"]] == list(every_rule())
    refused = client.post("/spellcheck", json={"text": "घर", "disabled_rules": ["repeat-word"]})
    assert (refused.status_code, "/rules" in refused.text) == (422, True)


def test_languagetool_shows_a_rule_and_switches_it_off(client):
    form = {"language": "hi", "text": "वह घर से से निकला।"}
    (match,) = client.post("/v2/check", data=form).json()["matches"]
    assert match["message"] == "This word is written twice."
    off = form | {"disabledRules": match["rule"]["id"]}
    assert client.post("/v2/check", data=off).json()["matches"] == []


def test_a_rule_finds_the_same_on_every_line_of_a_long_text(library):
    line, lines = "वह घर से से निकला ,और बस में बैठा।\n", 300
    each = [(one.start, one.rule) for one in library.spellcheck(line).errors]
    assert len(each) == 2
    assert [(one.start, one.rule) for one in library.spellcheck(line * lines).errors] == [
        (start + index * len(line), rule) for index in range(lines) for start, rule in each
    ]


def test_the_tagger_does_not_run_when_its_rules_are_off(library, monkeypatch):
    monkeypatch.setattr(Tagger, "__call__", lambda *_: 1 / 0)
    text = "लड़की बाज़ार से फल लेकर घर आया।"
    assert library.spellcheck(text, disabled_rules=["grammar"]).errors == []
    with pytest.raises(ZeroDivisionError):
        library.spellcheck(text)
