"""What the commands show: progress, a summary, and errors without a traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from mixsieve.cli.flags import as_flag
from mixsieve.errors import InputError
from mixsieve.support.messages import reworded, worded
from mixsieve.support.progress import Progress, silent
from mixsieve.support.text import Noun

COLLECTED = "mixsieve.lines"
"""A list under this key of the context's `meta` receives what `show` would print."""
ANALYSED = "mixsieve.analysis"
"""Under this key, a command leaves the analysis that it wrote."""


class Refusal(click.ClickException):
    exit_code = 2


class PlainErrors(click.Group):
    """Turns bad input into one message and exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(worded(error.message, as_flag)) from error
        except MemoryError as error:
            raise Refusal(
                "There is not enough memory for this input. Free some, or use a larger machine."
            ) from error


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that shows on a terminal only, so that logs stay clean."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=done)


@contextmanager
def speaking_of(noun: Noun, progress: Progress) -> Iterator[Progress]:
    """Errors, and the steps of the progress, call a study's rows what they are."""
    try:
        yield lambda step, done: progress(noun(step), done)
    except InputError as error:
        raise InputError(reworded(error.message, noun)) from error


def show(lines: Iterable[tuple[str, str]]) -> None:
    """Print (topic, sentence) pairs in two columns."""
    context = click.get_current_context(silent=True)
    if context and COLLECTED in context.meta:
        context.meta[COLLECTED] += lines
        return
    lines = list(lines)
    width = max([9, *(len(topic) for topic, _ in lines)])
    for topic, sentence in lines:
        colour = "red" if topic == "Warning" else None
        line = f"{click.style(topic.ljust(width), bold=True, fg=colour)} {worded(sentence, as_flag)}"
        # A console that lacks a character of a sample's name must not fail a finished run.
        encoding = sys.stdout.encoding or "utf-8"
        click.echo(line.encode(encoding, "replace").decode(encoding))
