from lafz.common.signals import unwind_on_sigterm


def main() -> None:
    unwind_on_sigterm()
    from lafz.cli import app  # it takes a second, in which the signal may come

    app()


if __name__ == "__main__":
    main()
