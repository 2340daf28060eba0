"""LanguageTool's HTTP protocol, so that its clients can use the spell checker."""
