"""The figures of docs/evaluation/scores.md.

The encoder is the one that the program chooses, or TARJUMAN_ENCODER's.
"""

import csv
import json
import os
import statistics
from pathlib import Path
from typing import Any

from runs import PROGRAM, ROOT, SHARED, header, news, row, run, save

DATA = SHARED / "data"
CACHE = ROOT / "target/estimates.tarjuman"
POOLS = ["en-yo", "en-ig", "en-sw", "en-hi", "en-de"]
RATED = ["ro-en", "et-en", "ne-en", "en-de", "en-hi", "en-yo", "en-sw", "en-ig"]
# The share of the letters of a sound translation that may be marked, and the step of the search for that.
MAX_FALSE_MARKS = 0.05
CAUTION_STEP = 0.5


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def ask(pair: str, *command: object) -> list[dict[str, Any]]:
    source, target = pair.split("-")
    output = run(PROGRAM, *command, "--from", source, "--to", target, "--json").output
    return [json.loads(line) for line in output.split("\n") if line]


def interval(figure: dict[str, float]) -> str:
    return "{value:.2f} ({low:.2f} to {high:.2f})".format_map(figure)


def metrics(_: Path) -> None:
    from sacrebleu.metrics import BLEU, CHRF, TER

    header("Pool", "Files", "Largest difference from sacreBLEU")
    for pool in POOLS:
        differences = []
        for part in ["fit", "test"]:
            reference = DATA / "pools" / pool / part / "reference.txt"
            known: dict[str, Any] = {"references": [lines(reference)]}
            peers = {"bleu": BLEU(**known), "chrf++": CHRF(word_order=2, **known), "ter": TER(**known)}
            for system in reference.parent.glob("systems/*.txt"):
                ours = json.loads(run(PROGRAM, "score", system, "--reference", reference, "--json").output)
                theirs = {name: peer.corpus_score(lines(system), None).score for name, peer in peers.items()}
                differences.append(max(abs(ours[name] - theirs[name]) for name in peers))
        row(pool, len(differences), f"{max(differences):.1e}")


def agreement(_: Path) -> None:
    header(
        "Set", "Scorer", "Rows", "Pearson", "Spearman", "Pairs in order", "MCC of words", "Their precision"
    )
    sets = [
        min(path for path in (DATA / "qe" / pair).iterdir() if path.stem in ["dev", "test"]) for pair in RATED
    ]
    for rated in sets + sorted((DATA / "judged").glob("*/test.tsv")):
        pair = rated.parent.name
        [found], tagged = ask(pair, "qe", "measure", rated), DATA / "postedit" / pair / "dev.tsv"
        words = ask(pair, "qe", "measure", tagged)[0] if tagged.exists() else found
        figures = [found["pearson"], found["spearman"], found["pairwise"], words["mcc"], words["precision"]]
        cells = [interval(figure) if figure else "" for figure in figures]
        row(rated.parent.relative_to(DATA), found["scorer"], found["rows"], *cells)


def mark_caution(folder: Path) -> None:
    """How far each language's thresholds must be lowered, so that people's own translations get few marks."""
    name = "labse.json" if os.environ.get("TARJUMAN_ENCODER", "labse") == "labse" else "head.json"
    sources = news("en", 40)
    for path in sorted((DATA / "parallel/ntrex/train").iterdir()):
        if path.stem == "en":
            continue
        translations = news(path.stem, len(sources))
        with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as table:
            csv.writer(table).writerows([("source", "translation"), *zip(sources, translations, strict=True)])
        head = json.loads((ROOT / "models/qe" / name).read_text())
        caution = {"doubtful": 0.0, "dropped": 0.0}
        while True:
            (folder / "head.json").write_text(json.dumps(head))
            found = ask(
                f"en-{path.stem}", "qe", "score", folder / "pairs.csv", "--head", folder / "head.json"
            )
            too_many = [
                kind
                for kind, texts in [("doubtful", translations), ("dropped", sources)]
                if sum(mark["end"] - mark["start"] for one in found for mark in one[kind])
                > MAX_FALSE_MARKS * sum(map(len, texts))
            ]
            if not too_many:
                break
            for kind in too_many:
                head[kind]["threshold"] -= CAUTION_STEP
                caution[kind] += CAUTION_STEP
        print(f"{path.stem} = {list(caution.values())}", flush=True)


def detection(folder: Path) -> None:
    header("Language", "Lines", "Detected")
    for path in sorted((DATA / "parallel/ntrex/test").iterdir()):
        long = [line for line in lines(path) if len(line) >= 30]
        found = run(PROGRAM, "text", "detect", save(folder, long)).output.split()
        row(path.stem, len(long), f"{found.count(path.stem.replace('prs', 'fa')) / len(long):.1%}")


def ranking(_: Path) -> None:
    header("Pool", "Ranker", "BLEU", "Lead on the estimate", "chrF++", "Pairwise accuracy")
    means: dict[str, list[list[float]]] = {}
    for pool in POOLS:
        for pick in ask(pool, "train", "reward-trial", DATA / "pools" / pool, "--cache", CACHE):
            bleu, chrf, accuracy = pick["bleu"], pick["chrf++"], pick["pairwise_accuracy"]
            means.setdefault(pick["ranker"], []).append([bleu, chrf, accuracy])
            row(pool, pick["ranker"], f"{bleu:.2f}", interval(pick["lead"]), f"{chrf:.2f}", f"{accuracy:.3f}")
    for ranker, figures in means.items():
        bleu, chrf, accuracy = map(statistics.mean, zip(*figures, strict=True))
        row("Mean", ranker, f"{bleu:.2f}", "", f"{chrf:.2f}", f"{accuracy:.3f}")
