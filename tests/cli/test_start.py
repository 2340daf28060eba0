import subprocess
import sys

from lafz.engine.settings import read_settings

OF_OTHER_WORK = {
    "fastapi",
    "lafz.formats.html",
    "lafz.jobs.next_word.predictor",
    "lafz.runtime.classification.classifier",
    "lafz.runtime.transliteration.converter",
    "rapidfuzz",
    "redis",
    "tokenizers",
}


def test_a_spell_check_imports_nothing_of_other_jobs_and_formats():
    command = [sys.executable, "-X", "importtime", "-m", "lafz", "spellcheck", "--language", "hi"]
    run = subprocess.run(command, input="वह घर गया।".encode(), capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "lafz.jobs.spelling.speller" in imported
    assert not imported & OF_OTHER_WORK


def test_a_variable_may_have_any_letter_case_and_an_empty_one_is_unset(monkeypatch):
    monkeypatch.setenv("lafz_Max_Batch", "7")
    monkeypatch.setenv("LAFZ_PORT", "")
    monkeypatch.setenv("LAFZ_NO_SUCH_SETTING", "1")
    settings = read_settings()
    assert (settings.max_batch, settings.port) == (7, 8000)
