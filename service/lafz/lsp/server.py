"""The server: it follows the open documents and their projects' settings."""

import asyncio
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from lafz.engine.engine import Engine
from lafz.engine.projects import project_options
from lafz.errors import LafzError, RequestError
from lafz.files.locales import path_tags
from lafz.files.project import Project, add_setting, find_project
from lafz.formats import Format, format_of
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.lsp.diagnostics import ADD_WORD, DISABLE_RULE, Diagnostics, Shown, actions_for
from lafz.lsp.paragraphs import Paragraphs

_SETTINGS_EVERY = 1.0  # seconds; not every editor can watch a file for its server
_PAUSE = 0.1  # seconds after a key, so that a fast typist's keys share one check
_FORMATS: dict[str, Format] = {"markdown": "markdown", "mdx": "mdx", "html": "html", "yaml": "yaml"}


@dataclass
class _Document:
    path: Path
    kind: Format
    source: str
    version: int
    options: SpellcheckRequest | None = None  # None while it is excluded, or not yet read
    paragraphs: Paragraphs | None = None
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    shown: list[Shown] = field(default_factory=list)
    fault: str = ""  # of its settings, as last told to the user
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Server:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._documents = engine, dict[str, _Document]()
        self._watchers: dict[str, asyncio.Task[None]] = {}
        self.lsp = lsp = LanguageServer("lafz", version("lafz"), types.TextDocumentSyncKind.Full)

        @lsp.feature(types.TEXT_DOCUMENT_DID_OPEN)
        def opened(params: types.DidOpenTextDocumentParams) -> None:
            self._open(params.text_document)

        @lsp.feature(types.TEXT_DOCUMENT_DID_CHANGE)
        def changed(params: types.DidChangeTextDocumentParams) -> None:
            if document := self._documents.get(uri := params.text_document.uri):
                document.source = lsp.workspace.get_text_document(uri).source
                document.version, document.shown = params.text_document.version, []
                document.changed.set()

        @lsp.feature(types.TEXT_DOCUMENT_DID_CLOSE)
        def closed(params: types.DidCloseTextDocumentParams) -> None:
            self._close(uri := params.text_document.uri)
            lsp.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

        @lsp.feature(
            types.TEXT_DOCUMENT_CODE_ACTION,
            types.CodeActionOptions([types.CodeActionKind.QuickFix]),
        )
        def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
            document, asked = self._documents.get(uri := params.text_document.uri), params.range
            return [
                action
                for one in (document.shown if document else ())
                if one.diagnostic.range.start <= asked.end
                and asked.start <= one.diagnostic.range.end
                for action in actions_for(uri, one)
            ]

        @lsp.command(ADD_WORD)
        def add_word(uri: str, word: str) -> None:
            self._add(uri, "words", word)

        @lsp.command(DISABLE_RULE)
        def disable_rule(uri: str, rule: str) -> None:
            self._add(uri, "disabled-rules", rule)

    def _open(self, item: types.TextDocumentItem) -> None:
        self._close(item.uri)
        path = Path(to_fs_path(item.uri) or self._root() / "untitled")
        kind = format_of(path) or _FORMATS.get(item.language_id, "text")
        self._documents[item.uri] = document = _Document(path, kind, item.text, item.version)
        document.changed.set()
        self._watchers[item.uri] = asyncio.create_task(self._watch(item.uri, document))

    def _close(self, uri: str) -> None:
        if self._documents.pop(uri, None):
            self._watchers.pop(uri).cancel()

    def _root(self) -> Path:
        return Path(self.lsp.workspace.root_path or Path.cwd()).resolve()

    async def _watch(self, uri: str, document: _Document) -> None:
        while True:
            try:
                await asyncio.wait_for(document.changed.wait(), _SETTINGS_EVERY)
                await asyncio.sleep(_PAUSE)
            except TimeoutError:
                pass
            if self._follow_settings(document) or document.changed.is_set():
                document.changed.clear()
                await self._publish(uri, document)

    def _follow_settings(self, document: _Document) -> bool:
        """Return whether the settings changed. While they are broken, the last good ones hold."""
        try:
            project = find_project(document.path.parent)
            options = None if project.excludes(document.path) else project_options(project)
            document.fault = ""
        except (LafzError, OSError) as error:
            if document.fault != str(error):
                self._tell(error)
            document.fault, options = str(error), document.options or SpellcheckRequest(text="")
        if options == document.options:
            return False
        tags = path_tags(document.path, self._root())
        document.options = options
        document.paragraphs = (
            Paragraphs(self._engine, options, document.kind, tags) if options else None
        )
        return True

    async def _publish(self, uri: str, document: _Document) -> None:
        source, checked_version, paragraphs = document.source, document.version, document.paragraphs
        try:
            found = await asyncio.to_thread(paragraphs.check, source) if paragraphs else []
        except LafzError as error:
            # A document is often malformed between two keys, and its editor already shows that.
            if not (isinstance(error, RequestError) and error.code == "malformed_document"):
                self._tell(error)
            found = []
        if document.changed.is_set():
            return
        document.shown = document.diagnostics(source, found, self.lsp.workspace.position_codec)
        diagnostics = [one.diagnostic for one in document.shown]
        self.lsp.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, checked_version)
        )

    def _add(self, uri: str, setting: str, value: str) -> None:
        if not (document := self._documents.get(uri)):
            return
        try:
            project, root = find_project(document.path.parent), self._root()
            if not project.file and document.path.resolve().is_relative_to(root):
                project = Project(root, project.settings)
            add_setting(project, setting, value)
        except (LafzError, OSError) as error:
            self._tell(error)
        document.changed.set()

    def _tell(self, error: Exception) -> None:
        self.lsp.window_show_message(
            types.ShowMessageParams(types.MessageType.Error, f"lafz: {error}")
        )
