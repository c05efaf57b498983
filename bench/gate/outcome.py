"""What the gate found, as JUnit and as Markdown."""

import enum
import re
import xml.etree.ElementTree as xml
from collections.abc import Sequence
from dataclasses import dataclass

import markdown


class Status(enum.Enum):
    PASSED = "ok"
    UNDECIDED = "undecided"  # It fails nothing, and is no pass.
    FAILED = "FAIL"


@dataclass(frozen=True)
class Outcome:
    kind: str  # "numbers", "instructions", "time" or "memory".
    name: str
    status: Status
    text: str  # Its first line is enough for a summary.

    @property
    def headline(self) -> str:
        return self.text.partition("\n")[0]


def count(outcomes: Sequence[Outcome], status: Status) -> int:
    return sum(outcome.status == status for outcome in outcomes)


def to_junit(outcomes: Sequence[Outcome]) -> str:
    suite = xml.Element("testsuite", name="boltzlab gate", tests=str(len(outcomes)),
                        failures=str(count(outcomes, Status.FAILED)),
                        skipped=str(count(outcomes, Status.UNDECIDED)))
    tags = {Status.PASSED: "system-out", Status.UNDECIDED: "skipped", Status.FAILED: "failure"}
    for outcome in outcomes:
        case = xml.SubElement(suite, "testcase", classname=f"boltzlab.gate.{outcome.kind}",
                              name=outcome.name)
        detail = xml.SubElement(case, tags[outcome.status])
        detail.text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", outcome.text)  # XML cannot hold these.
        if outcome.status != Status.PASSED:
            detail.set("message", detail.text.partition("\n")[0])
    xml.indent(suite)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml.tostring(suite, encoding="unicode")}\n'


def plain(text: str) -> str:
    """For Markdown, in which nothing of it is then markup."""
    return re.sub(r"([\\`*_\[\]<>|&~$@])", r"\\\1", text)


def to_markdown(title: str, outcomes: Sequence[Outcome], decided: bool = True) -> str:
    """Everything that did not pass, and the counts and times."""
    verdict = "FAILED" if count(outcomes, Status.FAILED) else "Passed" if decided else "UNDECIDED"
    lines = [f"## {verdict}: {plain(title)}\n"]
    for kind in dict.fromkeys(outcome.kind for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.kind == kind]
        counts = [f"{count(own, status)} {status.name.lower()}" for status in Status
                  if count(own, status) > 0]
        lines.append(f"- **{kind}**: {', '.join(counts)}")
    shown = [outcome for status in reversed(Status) for outcome in outcomes
             if outcome.status == status
             and (status != Status.PASSED or outcome.kind in ("instructions", "time"))]
    rows = [[outcome.status.value, outcome.kind, plain(outcome.name), plain(outcome.headline)]
            for outcome in shown]
    return "\n".join([*lines, "", markdown.table(["Result", "Of", "Name", "Finding"], rows)])
