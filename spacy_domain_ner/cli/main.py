"""The command's entry point. Commands import their work lazily, so that `--help` is quick."""

import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from ..errors import InputError
from .convert import convert
from .evaluate import evaluate
from .extract import extract
from .graph import graph
from .suggest import suggest
from .train import train

COMMANDS: list[Callable[..., None]] = [extract, graph, convert, train, suggest, evaluate]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def describe() -> None:
    """Find entities in Chinese industrial text."""


def with_messages(command: Callable[..., None]) -> Callable[..., None]:
    """Turn wrong input or a missing extra into a message and exit status 2."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        # Exiting, where the default is to die at once, lets unfinished outputs be removed.
        earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            command(**arguments)
        except (InputError, ImportError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(2) from None
        finally:
            signal.signal(signal.SIGTERM, earlier)

    return run


for _command in COMMANDS:
    app.command()(with_messages(_command))
