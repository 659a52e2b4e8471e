"""Writes tests/fixtures/wmt_ranking.json: SciPy's ranking of the WMT24 systems for English to Hindi.

The scores are those of WMT24's annotators, in ../shared/data/judged/en-hi. Only figures are kept.
"""

import json
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.stats import wilcoxon

ROOT = Path(__file__).parents[2]
LEVEL = 0.05


def read_scores() -> dict[str, list[float]]:
    """Each system's score of each source, in one order. A repeated source has its mean."""
    text = (ROOT.parent / "shared/data/judged/en-hi/test.tsv").read_text(encoding="utf-8")
    cells: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for line in text.rstrip("\n").split("\n")[1:]:
        source, _, system, score = line.split("\t")
        cells[system][source].append(float(score))
    return {system: [float(np.mean(own[source])) for source in sorted(own)] for system, own in cells.items()}


def main() -> None:
    scores = read_scores()
    order = sorted(scores, key=lambda system: -np.mean(scores[system]))
    tests = []
    wins = set()
    for first, second in combinations(order, 2):
        # SciPy advises rounding, as floating-point noise would break ties.
        differences = np.round(np.subtract(scores[first], scores[second]), 9)
        p_value = wilcoxon(differences).pvalue
        tests.append({"systems": [first, second], "p_value": p_value})
        if p_value < LEVEL:
            is_first_better = wilcoxon(differences, alternative="greater").pvalue < 0.5
            wins.add((first, second) if is_first_better else (second, first))
    arms = []
    cluster = 0
    for place, system in enumerate(order):
        cluster += all((above, below) in wins for above in order[:place] for below in order[place:])
        best = 1 + sum(loser == system for _, loser in wins)
        worst = len(order) - sum(winner == system for winner, _ in wins)
        mean = np.mean(scores[system])
        arms.append({"arm": system, "mean": mean, "cluster": cluster, "rank_range": [best, worst]})
    reference = json.dumps({"arms": arms, "tests": tests})
    (ROOT / "tests/fixtures/wmt_ranking.json").write_text(reference + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
