"""A Galaxy job: one of the commands, with its messages reworded and its summary saved."""

import json
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import click

from mixsieve.cli.console import ANALYSED, COLLECTED, Refusal
from mixsieve.cli.galaxy.datasets import explain_empty_tables, write_comparisons, write_figures
from mixsieve.cli.galaxy.failure import cure_first, nothing_chosen
from mixsieve.cli.galaxy.history import ending_on_a_word, finding_first
from mixsieve.cli.galaxy.wording import Form, place_of
from mixsieve.errors import InputError
from mixsieve.support.messages import Note

SUMMARY = "summary.txt"
FILTERED = "MixSieve filtered matrix"
"""Its label in the history, which the XML of a tool that only takes it does not hold."""
_FORM = Path("form.json")
_REPORT = Path("out/report.html")


class _Failure(Refusal):
    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(ending_on_a_word(self.message).encode(errors="replace"), err=True)


@click.command(
    hidden=True, context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False}
)
@click.argument("xml", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("tool", type=click.Choice(["compare", "filter", "rma", "reference"]))
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def galaxy(context: click.Context, xml: Path, tool: str, words: tuple[str, ...]) -> None:
    """Run a command for the Galaxy tool in XML, in the job's folder, with `--output out`."""
    form = Form(xml, json.loads(_FORM.read_bytes()) if _FORM.exists() else None)
    for field in form.fields if form.state else ():
        if field.needed and not (field.entered or field.behind):
            raise _Failure(nothing_chosen(field))
    root = context.find_root()
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, tool)
    assert command is not None
    lines = context.meta[COLLECTED] = _notes_on_inputs(words)
    try:
        with command.make_context(tool, list(words), parent=context) as own:
            command.invoke(own)
        if analysis := context.meta.get(ANALYSED):
            write_comparisons(analysis)
            lines += write_figures(analysis, form.state.get("figures", {}))
    except InputError as error:
        raise _Failure(cure_first(error.message, form, _datasets(words))) from error
    except click.BadParameter as error:
        raise _Failure(_about_the_form(error, form)) from error
    reworded = [(topic, Note.of(sentence).saying(form.text(sentence))) for topic, sentence in lines]
    text = finding_first(reworded, form.output(SUMMARY))
    Path(SUMMARY).write_bytes(text.encode(errors="replace"))
    click.echo(ending_on_a_word(text).encode(errors="replace"), nl=False)
    explain_empty_tables(analysis, form, form.output(SUMMARY))
    if _REPORT.exists():
        _REPORT.write_bytes(form.report(_REPORT.read_bytes().decode()).encode())


def _about_the_form(error: click.BadParameter, form: Form) -> str:
    name = error.param.name if error.param and error.param.name else ""
    if (field := form.field(name)) is None:
        return error.format_message()
    if not isinstance(error, click.MissingParameter):
        return f"{place_of(field)}: {error.message}"
    if name == "studies":
        return f"{place_of(field)}: Choose a collection, or add a “Study from GEO”. No study was given."
    return nothing_chosen(field)


def _datasets(words: tuple[str, ...]) -> dict[str, str]:
    """The path of each dataset, by its name in the history. The tools give the name right after the path."""
    triples = zip(words, words[1:], words[2:], strict=False)
    return {name: path for path, flag, name in triples if flag.startswith("--") and flag.endswith("-name")}


def _notes_on_inputs(words: tuple[str, ...]) -> list[tuple[str, str]]:
    """A filtered matrix looks like any other, so only its name in the history gives it away."""
    if not any(flag == "--name" and name.startswith(f"{FILTERED}:") for flag, name in pairwise(words)):
        return []
    doubt = "This matrix was already filtered by MixSieve. Unless you meant that, choose the original."
    return [("Warning", doubt)]
