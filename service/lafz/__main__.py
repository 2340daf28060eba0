from lafz.cli import app

app(prog_name="lafz")
