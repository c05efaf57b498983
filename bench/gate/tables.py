"""Compares the tables of the two builds' smoke runs."""

import json
import xml.etree.ElementTree as xml
from pathlib import Path

from gate.build import Build
from gate.outcome import Outcome, Status
from process import Failed, last_line


def settings_of(run: Path) -> list[str]:
    """As flags. Keys are only ever added, so a later build takes them all."""
    settings = json.loads((run / "run.json").read_text())["settings"]
    return [f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in settings.items()]


def outcome_of(case: xml.Element) -> Outcome:
    name, remarks = case.get("name", ""), case.findtext("system-out", "")
    if (failure := case.findtext("failure")) is not None:
        return Outcome("numbers", name, Status.FAILED, failure)
    unguarded = [line for line in remarks.splitlines() if line.startswith("unguarded")]
    if unguarded or case.find("skipped") is not None:
        return Outcome("numbers", name, Status.UNDECIDED, "; ".join(unguarded) or remarks)
    return Outcome("numbers", name, Status.PASSED, remarks)


def check(build: Build, run: Path, reference: Path, *flags: str) -> list[Outcome]:
    """One for each table."""
    done = build.boltzlab(["check", str(run), "--against", str(reference), "--junit", "-", *flags])
    if done.returncode not in (0, 1) or not done.stdout:
        raise Failed(last_line(done.stderr, done.returncode))
    return [outcome_of(case) for case in xml.fromstring(done.stdout).iter("testcase")]


def compare(base: Build, head: Build, may_move: bool) -> list[Outcome]:
    """Cell by cell; or statistically if they differ and `may_move`."""
    reference = base.smoke("smoke")
    try:
        run = head.smoke("smoke", *settings_of(reference))
        exact = check(head, run, reference)
        moved = [outcome.name for outcome in exact if outcome.status == Status.FAILED]
        if not moved or not may_move:
            return exact
        notice = Outcome("numbers", "cell by cell", Status.UNDECIDED,
                         f"meant to move, so compared statistically: {', '.join(moved)}")
        return [notice] + [outcome for outcome in exact if outcome.name not in moved] + [
            outcome for outcome in check(head, run, reference, "--statistical")
            if outcome.name in moved]
    except Failed as error:
        return [Outcome("numbers", "smoke run", Status.FAILED, str(error))]
