"""The HTTP routes: the jobs, the server's status, LanguageTool and the playground."""
