"""Users' files: tables as people save them, and safe replacement."""
