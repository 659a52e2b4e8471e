"""What labels teach: the figures of docs/evaluation/labels.md."""

import os
import random
import statistics
from pathlib import Path

from runs import PROGRAM, header, row, run, save
from scores import CACHE, DATA, POOLS, ask, interval, lines

SEEDS = os.environ.get("BENCH_SEEDS", "10")


def retraining(folder: Path) -> None:
    """One project takes in more and more of the training part, in a random order."""
    first, *rows = lines(DATA / "qe/en-hi/train.tsv")
    random.Random(1).shuffle(rows)
    project = ["--project", folder / "project"]
    header("Labels", "Held out, old", "New", "Adopted", "Pearson on dev")
    for count in [0, 100, 500, len(rows)]:
        contest = ["", "", ""]
        if count:
            table = save(folder, [first, *rows[:count]])
            run(
                PROGRAM,
                "labels",
                "import",
                table,
                "--annotator",
                "all",
                *project,
                "--from",
                "en",
                "--to",
                "hi",
            )
            found = ask("en-hi", "labels", "retrain", *project)[0]["estimate"]
            contest = [f"{found['old']:.2f}", f"{found['new']:.2f}", "yes" if found["is_adopted"] else "no"]
        [measured] = ask("en-hi", "qe", "measure", DATA / "qe/en-hi/dev.tsv", *(project if count else []))
        row(count, *contest, interval(measured["pearson"]))


def queue(_: Path) -> None:
    budgets = [0, 5, 10, 20, 40, 80]
    flags = ["--labels", ",".join(map(str, budgets)), "--seeds", SEEDS, "--cache", CACHE]
    header("Pool", "Order", *(f"{count} labels" for count in budgets), "Best arm")
    curves: dict[str, list[list[float]]] = {"queue": [], "random": []}
    for pool in POOLS:
        points = ask(pool, "labels", "simulate", DATA / "pools" / pool, *flags)
        for order, known in curves.items():
            known.append([*(point[order] for point in points), points[0]["best_arm"]])
            row(pool, order, *(f"{bleu:.2f}" for bleu in known[-1]))
    for order, known in curves.items():
        row("Mean", order, *(f"{statistics.mean(bleus):.2f}" for bleus in zip(*known, strict=True)))
