"""The bugs of mutants.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Mutant:
    name: str
    bug: str
    file: str
    right: str  # It stands in the file once.
    wrong: str

    @property
    def layer(self) -> str:
        return self.file.split("/")[1]


ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
MUTANTS = [Mutant(name, **row) for name, row in ROWS.items()]
