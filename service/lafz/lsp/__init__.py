"""The language server, `lafz lsp`."""
