"""The command's entry point. Commands import their work lazily, so that `--help` is quick."""

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def describe() -> None:
    """Find entities in Chinese industrial text."""
