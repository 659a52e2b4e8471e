"""The figures of docs/scores.md. The encoder is the one that the program chooses, or TARJUMAN_ENCODER's."""

import json
import statistics
from pathlib import Path
from typing import Any

from runs import PROGRAM, ROOT, SHARED, header, medians, news, row, run, save, translate

DATA = SHARED / "data"
CACHE = ROOT / "target/estimates.tarjuman"
POOLS = ["en-yo", "en-ig", "en-sw", "en-hi", "en-de"]
RATED = ["ro-en", "et-en", "ne-en", "en-de", "en-hi", "en-yo", "en-sw", "en-ig"]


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
    header("Pair", "Scorer", "Rows", "Pearson", "Spearman", "MCC of words")
    for pair in RATED:
        rated = min(path for path in (DATA / "qe" / pair).iterdir() if path.stem in ["dev", "test"])
        [found], tagged = ask(pair, "qe", "measure", rated), DATA / "postedit" / pair / "dev.tsv"
        mcc = interval(ask(pair, "qe", "measure", tagged)[0]["mcc"]) if tagged.exists() else ""
        row(
            pair, found["scorer"], found["rows"], interval(found["pearson"]), interval(found["spearman"]), mcc
        )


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


def cost(folder: Path) -> None:
    text = save(folder, news("en", 300))

    def steps() -> list[float]:
        seconds = translate(text, "--arm t5-base --json").steps
        return [seconds[step] for step in ["translate", "embed", "score"]]

    header("Seconds for 300 lines: t5-base", "Reading the sources", "Scoring")
    row(*(f"{seconds:.2f}" for seconds in medians(steps)))
