"""How many pairs `memory align` gets right on NTREX, when sentences have been dropped or joined."""

import json
import os
import random
from dataclasses import dataclass, field
from pathlib import Path

from runs import PROGRAM, SHARED, header, row, run

LANGUAGES = {
    "yo": "Yoruba",
    "ig": "Igbo",
    "sw": "Swahili",
    "hi": "Hindi",
    "fa": "Persian",
    "prs": "Dari",
    "ps": "Pashto",
    "kmr": "Kurmanji",
    "ckb": "Sorani",
    "ar": "Arabic",
    "tr": "Turkish",
}
PART = os.environ.get("BENCH_PART", "test")
# Each copy of the text is damaged in other places. The program embeds a repeated line only once.
COPIES = 5
DAMAGED_SHARE = 0.1

# The indices of a pair's lines in the source and in the target.
Pair = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass
class Documents:
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    pairs: set[Pair] = field(default_factory=set)

    def add(self, sources: list[str], targets: list[str]) -> None:
        source_indices = range(len(self.sources), len(self.sources) + len(sources))
        target_indices = range(len(self.targets), len(self.targets) + len(targets))
        if sources and targets:
            self.pairs.add((tuple(source_indices), tuple(target_indices)))
        self.sources += sources
        self.targets += targets


def lines(part: str, language: str) -> list[str]:
    return (SHARED / f"data/parallel/ntrex/{part}/{language}.txt").read_text("utf-8").split("\n")[:-1]


def damaged(sources: list[str], targets: list[str], copies: int) -> Documents:
    """Copies of a parallel text, with a tenth of the lines dropped or joined to the next on one side."""
    chance = random.Random(1)
    documents = Documents()
    for _ in range(copies):
        index = 0
        while index < len(sources):
            is_damaged = chance.random() < DAMAGED_SHARE
            is_joined = is_damaged and chance.random() < 0.5
            end = index + (2 if is_joined else 1)
            sides = [sources[index:end], targets[index:end]]
            if is_damaged:
                side = chance.randrange(2)
                sides[side] = [" ".join(sides[side])] if is_joined else []
            documents.add(sides[0], sides[1])
            index = end
    return documents


def align(folder: Path, documents: Documents, language: str) -> tuple[set[Pair], set[Pair]]:
    """All pairs that the program finds, and those of them that it does not doubt."""
    paths = [folder / "source.txt", folder / "target.txt"]
    for path, side in zip(paths, [documents.sources, documents.targets], strict=True):
        path.write_text("\n".join(side) + "\n", encoding="utf-8")
    output = run(PROGRAM, "memory", "align", *paths, "--from", "en", "--to", language, "--lines", "--json")
    found = Documents()
    sound = Documents()
    for line in output.output.split("\n")[:-1]:
        aligned = json.loads(line)
        found.add(aligned["sources"], aligned["targets"])
        if aligned["doubt"] is None:
            sound.add(aligned["sources"], aligned["targets"])
        else:
            sound.add(aligned["sources"], [])
            sound.add([], aligned["targets"])
    assert (len(found.sources), len(found.targets)) == (len(documents.sources), len(documents.targets))
    return found.pairs, sound.pairs


def report(folder: Path) -> None:
    header(
        "Language", "Pairs that are right", "True pairs found", "Marked as doubtful", "Right among the rest"
    )
    for language, name in LANGUAGES.items():
        documents = damaged(lines(PART, "en"), lines(PART, language), COPIES)
        found, sound = align(folder, documents, language)
        right = found & documents.pairs
        shares = [
            len(right) / len(found),
            len(right) / len(documents.pairs),
            1 - len(sound) / len(found),
            len(sound & right) / max(len(sound), 1),
        ]
        row(name, *(f"{share:.1%}" for share in shares))
