from lafz.bundles.bundle import read_bundle
from lafz.errors import LafzError
from lafz.jobs.job import outcomes_of
from lafz.jobs.spelling.checkers import Checkers
from lafz.jobs.spelling.findings import CheckedText, Finding
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.runtime.components import Components
from tests.samples import FIRST_FORMAT_BUNDLE


def flagging(rule, *spans):
    def check(texts):
        for index, request in enumerate(text.request for text in texts):
            yield None
            found = [Finding(request.text[a:b], a, b, False, [], rule=rule) for a, b in spans]
            yield {index: LafzError(rule) if request.text == rule else CheckedText(found, [])}

    return check


def run(*texts):
    checkers = Checkers(
        Components(read_bundle(FIRST_FORMAT_BUNDLE)),
        [flagging("first", (4, 7)), flagging("second", (0, 3), (5, 9))],
    )
    return outcomes_of(checkers([SpellcheckRequest(text=text) for text in texts]))


def test_findings_merge_in_order_and_the_earlier_checker_wins_an_overlap():
    (checked,) = run("aaa bbb ccc")
    assert [(f.rule, f.word) for f in checked.findings] == [("second", "aaa"), ("first", "bbb")]


def test_a_checkers_failure_is_that_of_one_text_alone():
    first, fine, second = run("first", "aaa bbb ccc", "second")
    assert (str(first), len(fine.findings), str(second)) == ("first", 2, "second")
