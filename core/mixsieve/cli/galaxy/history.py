"""What a job prints. The history keeps only its beginning, so what matters most must be there."""

import re
from collections.abc import Sequence

from mixsieve.support.messages import Note
from mixsieve.support.text import count

KEPT = 250
"""Galaxy keeps 255 characters, and puts a line break before ours."""
_FINDINGS = ("Result", "Filter", "Reference", "Data")


def ending_on_a_word(text: str) -> str:
    """A long text, after as many of its words as the history keeps. Blanks fill the rest of that room."""
    if len(text.rstrip()) <= KEPT:
        return text
    start = re.sub(r"\s+\S*\Z", "", text[: KEPT - 1])
    return f"{start} …".ljust(KEPT + 5) + f"\n\nIn full:\n{text}"


def finding_first(lines: Sequence[tuple[str, str]], warnings_are_in: str) -> str:
    """(topic, sentence) pairs as text: the finding, the warnings, then the steps and the notes.

    Only a warning that puts the whole result in doubt comes before the finding.
    """
    topics = [topic for topic, _ in lines]
    main = next((topic for topic in _FINDINGS if topic in topics), None)
    findings = [said for topic, said in lines if topic == main]
    doubts = [Note.of(said) for topic, said in lines if topic == "Warning"]
    leading = [f"Warning: {doubt}" for doubt in doubts if doubt.leads]
    warnings = [f"Warning: {doubt}" for doubt in doubts if not doubt.leads]
    pointer = [f"{count(len(doubts), 'warning')}, in “{warnings_are_in}”."] if warnings else []
    rest = [f"{topic}: {said}" for topic, said in lines if topic not in (main, "Warning", "Wrote")]
    return "\n".join([*leading, *findings[:1], *pointer, *findings[1:], *warnings, *rest]) + "\n"
