"""From a project's settings to the options of its checks."""

from pydantic import ValidationError

from lafz.errors import FileError, describe_faults
from lafz.files.project import Project
from lafz.files.text_files import read_words
from lafz.jobs.request import AUTO
from lafz.jobs.spelling.schema import SpellcheckRequest


def project_options(project: Project) -> SpellcheckRequest:
    """Return a request with no text."""
    settings = project.settings
    listed = [word for path in settings.word_files for word in read_words(project.root / path)]
    try:
        return SpellcheckRequest(
            text="",
            language=settings.language or AUTO,
            known_words=[*settings.words, *listed],
            disabled_rules=settings.disabled_rules,
        )
    except ValidationError as error:
        faults = describe_faults(error.errors()).replace("_", "-")
        raise FileError(f"{project.file}: {faults}.") from None
