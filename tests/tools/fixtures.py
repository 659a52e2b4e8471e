"""Reading and writing the files in tests/fixtures."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent.parent / "fixtures"


def read_lines(name: str) -> list[str]:
    return (FIXTURES / name).read_text(encoding="utf-8").splitlines()


def write_rows(name: str, rows: list[dict[str, object]]) -> None:
    lines = [json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows]
    (FIXTURES / name).write_text("".join(lines), encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
