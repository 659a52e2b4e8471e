"""What drafts gain from memories and confirmed segments. BENCH_PART=dev is for tuning."""

import json
import os
import random
from pathlib import Path
from statistics import mean

from runs import PROGRAM, SHARED, header, row, run, save
from scores import lines

JOBS = SHARED / "data/jobs"
NAMES = ["software-en-de", "medical-en-fr", "manual-en-fr"]
NTREX = SHARED / "data/parallel/ntrex"
PART = os.environ.get("BENCH_PART", "test")
THREADS = os.environ.get("BENCH_THREADS", "2")
# Slower models work through only the start of each job.
FEW_LINES = int(os.environ.get("BENCH_LINES", 60))
TIMED_LINES = 40
NEWS_LINES = 300

Figures = dict[str, dict[str, float]]


def simulate(job: Path, *flags: object) -> Figures:
    pair = ["--from", "en", "--to", job.name[-2:]]
    return dict(
        json.loads(run(PROGRAM, "simulate", job, *pair, "--part", PART, "--threads", THREADS, *flags).output)
    )


def shortened(folder: Path, name: str, count: int) -> Path:
    """A copy of a job with only its first lines."""
    job = folder / name
    job.mkdir(exist_ok=True)
    (job / "memory.tsv").write_bytes((JOBS / name / "memory.tsv").read_bytes())
    (job / f"{PART}.tsv").write_text(
        "\n".join(lines(JOBS / name / f"{PART}.tsv")[: count + 1]), encoding="utf-8"
    )
    return job


def report(title: str, results: list[Figures]) -> None:
    def both(field: str) -> str:
        return ", ".join(f"{mean(one[field][way] for one in results):.0%}" for way in ["plain", "adapted"])

    bleu = [(one["bleu"]["plain"], one["bleu"]["adapted"]) for one in results]
    plain_seconds, seconds = (sum(one["seconds"][way] for one in results) for way in ["plain", "adapted"])
    gain = mean(adapted - plain for plain, adapted in bleu)
    scores = (f"{plain:.1f}, {adapted:.1f}" for plain, adapted in bleu)
    row(title, *scores, f"{gain:+.1f}", both("right_next_time"), f"{seconds / plain_seconds:.1f}")


def start_table(names: list[str]) -> None:
    header("Drafts", *names, "Mean gain", "Right next time", "Time, as a multiple")


def jobs(_folder: Path) -> None:
    start_table(NAMES)
    for title, flags in [("With no memory", ["--no-memory"]), ("With the memory", [])]:
        report(title, [simulate(JOBS / name, "--arm", "t5-small", *flags) for name in NAMES])


def models(folder: Path) -> None:
    start_table(NAMES)
    short = [shortened(folder, name, FEW_LINES) for name in NAMES]
    for arms in [["t5-small"], ["t5-base"], ["t5-small", "t5-base"]]:
        flags = [flag for arm in arms for flag in ["--arm", arm]]
        report(" and ".join(arms), [simulate(job, *flags) for job in short])


def others(folder: Path) -> None:
    """A decoder-only model, and an adapter that has learned the memory."""
    job = shortened(folder, NAMES[0], FEW_LINES)
    adapter = folder / "job.tarjuman-adapter"
    pair = ["--from", "en", "--to", "de"]
    run(
        PROGRAM,
        "train",
        "adapter",
        job / "memory.tsv",
        "--base",
        "t5-small",
        *pair,
        "--minutes",
        3,
        "-o",
        adapter,
    )
    start_table(NAMES[:1])
    for title, arm in [
        ("t5-small", "t5-small"),
        ("With an adapter", adapter),
        ("SmolLM2", "HuggingFaceTB/SmolLM2-135M-Instruct"),
    ]:
        report(title, [simulate(job, "--arm", arm)])


def unrelated(folder: Path) -> None:
    """News, with the memory of a job that has nothing to do with it."""
    source, reference = (lines(NTREX / f"test/{language}.txt")[:NEWS_LINES] for language in ["en", "de"])
    (folder / "reference").write_text("\n".join(reference) + "\n", encoding="utf-8")
    pair, library = ["--from", "en", "--to", "de"], folder / "library"
    run(PROGRAM, "memory", "import", JOBS / NAMES[0] / "memory.tsv", *pair, "--project", library)
    header("Memory", "BLEU")
    for title, flags in [("none", []), (NAMES[0], ["--library", str(library)])]:
        fixed = ["--lines", *pair, "--arm", "t5-small", "--threads", THREADS]
        run(PROGRAM, "translate", save(folder, source), *fixed, *flags, "-o", folder / "output.txt")
        row(
            title,
            run(PROGRAM, "score", folder / "output.txt", "--reference", folder / "reference")
            .output.splitlines()[1]
            .split()[1],
        )


def scale(folder: Path) -> None:
    """The time to draft, with a memory that is filled up with pairs of its own units."""
    job = shortened(folder, NAMES[0], TIMED_LINES)
    head, *units = lines(job / "memory.tsv")
    chance = random.Random(1)
    header("Pairs in the memory", "Seconds, plain", "Seconds, guided")
    for count in [2000, 200_000]:
        halves = ([unit.split("\t") for unit in chance.sample(units, 2)] for _ in range(count - len(units)))
        joined = [f"{first[0]} {second[0]}\t{first[1]} {second[1]}" for first, second in halves]
        (job / "memory.tsv").write_text("\n".join([head, *joined, *units]), encoding="utf-8")
        seconds = simulate(job, "--arm", "t5-small")["seconds"]
        row(count, f"{seconds['plain']:.1f}", f"{seconds['adapted']:.1f}")
