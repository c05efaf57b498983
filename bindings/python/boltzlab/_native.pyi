from collections.abc import Callable
from typing import Any

version: str

def call(operation: str, inputs: dict[str, Any], show: Callable[[str], None]) -> dict[str, Any]: ...
