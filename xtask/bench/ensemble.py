"""What a new user gets from the default settings: the figures of docs/evaluation/ensemble.md."""

import json
import os
import random
import statistics
from pathlib import Path

from runs import PROGRAM, ROOT, SHARED, THREADS, Run, header, row, run
from scores import lines

POOLS = ["en-ar", "en-tr", "hi-en"]
LIVE_ARMS = ["t5-small", "t5-base", "flan-t5-small"]
CONFIRMED = 50
READ = 100


def write(path: Path, texts: list[str]) -> Path:
    path.write_text("\n".join(texts) + "\n", encoding="utf-8")
    return path


def bleu(folder: Path, translations: list[str], references: list[str]) -> float:
    files = [write(folder / "output.txt", translations), write(folder / "reference.txt", references)]
    return float(
        json.loads(run(PROGRAM, "score", files[0], "--reference", files[1], "--json").output)["bleu"]
    )


def translate(source: Path, pair: str, *flags: object) -> tuple[list[str], Run]:
    """The drafts of a job that is scored, as one in the window is."""
    languages = ["--from", pair[:2], "--to", pair[3:]]
    done = run(PROGRAM, "translate", source, "--lines", *languages, "--json", "--threads", THREADS, *flags)
    return [json.loads(line)["target"] for line in done.output.split("\n") if line], done


def unnamed_arms(folder: Path, part: Path, count: int | None = None) -> list[str]:
    """Copies a pool's systems to names that say nothing, and returns their flags."""
    flags = []
    for number, system in enumerate(sorted((part / "systems").iterdir())):
        flags += ["--arm", f"file:{write(folder / f'{number}.txt', lines(system)[:count])}"]
    return flags


def desktop(folder: Path) -> None:
    header("Pool", "Best single model", "A new project", f"After {CONFIRMED} confirmed segments")
    leads = []
    for pool in POOLS:
        fit, test = (SHARED / "data/desktop" / pool / part for part in ["fit", "test"])
        references = lines(test / "reference.txt")
        best = max(bleu(folder, lines(system), references) for system in (test / "systems").iterdir())
        # Each run has a home of its own, so that none learns from another.
        os.environ["TARJUMAN_HOME"] = str(folder / f"new {pool}")
        new, _ = translate(test / "source.txt", pool, *unnamed_arms(folder, test))

        os.environ["TARJUMAN_HOME"] = str(folder / f"warm {pool}")
        source, reference = (
            write(folder / name, lines(fit / name)[:CONFIRMED]) for name in ["source.txt", "reference.txt"]
        )
        project = ["--project", str(folder / f"{pool}.tarjuman")]
        flags = ["--reference", str(reference), "--from", pool[:2], "--to", pool[3:], *project]
        run(PROGRAM, "train", "policy", source, *flags, *unnamed_arms(folder, fit, CONFIRMED))
        warm, _ = translate(test / "source.txt", pool, "--as-new", *project, *unnamed_arms(folder, test))

        leads.append([bleu(folder, drafts, references) - best for drafts in [new, warm]])
        row(pool, f"{best:.2f}", *(f"{lead:+.2f}" for lead in leads[-1]))
    row("Mean", "", *(f"{statistics.mean(column):+.2f}" for column in zip(*leads, strict=True)))


def live(folder: Path) -> None:
    news = SHARED / "data/parallel/ntrex/test"
    jobs = {
        "t5-base, greedy": ["--arm", "t5-base", "--beam", "1"],
        "t5-base": ["--arm", "t5-base"],
        "The ensemble": [flag for arm in LIVE_ARMS for flag in ["--arm", arm]],
    }
    header("Job", "German: BLEU", "Seconds", "French: BLEU", "Seconds")
    for name, flags in jobs.items():
        cells = []
        for language in ["de", "fr"]:
            drafts, done = translate(news / "en.txt", f"en-{language}", *flags)
            cells += [
                f"{bleu(folder, drafts, lines(news / f'{language}.txt')):.2f}",
                f"{done.wall_seconds:.1f}",
            ]
        row(name, *cells)


def beams(folder: Path) -> None:
    news = SHARED / "data/parallel/ntrex/train"
    source = write(folder / "source.txt", lines(news / "en.txt")[:200])
    header("Beam", "Mean BLEU", "Seconds")
    for beam in [1, 2, 4]:
        scores, seconds = [], 0.0
        for model in ["t5-small", "t5-base"]:
            for language in ["de", "fr"]:
                flags = ["--from", "en", "--to", language, "--arm", model, "--beam", str(beam)]
                done = run(PROGRAM, "translate", source, "--lines", *flags, "--threads", THREADS)
                scores.append(
                    bleu(folder, done.output.split("\n")[:200], lines(news / f"{language}.txt")[:200])
                )
                seconds += done.wall_seconds
        row(beam, f"{statistics.mean(scores):.2f}", f"{seconds:.0f}")


def reading(folder: Path) -> None:
    """Prints fused drafts beside their best whole candidates, blind and shuffled. The key goes to a file."""
    cases = []
    for pool in ["en-de", "en-hi", "en-sw"]:
        os.environ["TARJUMAN_HOME"] = str(folder / pool)
        # The rules of fusion were settled by reading drafts of the `test` parts.
        part = SHARED / "data/pools" / pool / "fit"
        _, done = translate(part / "source.txt", pool, *unnamed_arms(folder, part))
        for one in (json.loads(line) for line in done.output.split("\n") if line):
            if (fusion := one["trace"]["fusion"]) and not fusion["objection"]:
                cases.append([pool, one["source"], one["trace"]["candidates"][0]["text"], one["target"]])
    print(f"{len(cases)} drafts were fused.\n")
    chance = random.Random(0)
    chance.shuffle(cases)
    key = []
    for number, (pool, sentence, whole, fused) in enumerate(cases[:READ], 1):
        side = chance.choice("AB")
        first, second = (fused, whole) if side == "A" else (whole, fused)
        print(f"{number}. {sentence}\nA: {first}\nB: {second}\n")
        key.append(f"{number}\t{pool}\t{side}")
    write(ROOT / "target/fused-sides.tsv", key)
