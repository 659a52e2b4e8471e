"""How well the glossary is obeyed and tags are placed, English to German. BENCH_PART=train is for tuning."""

import html
import os
import re
from collections import Counter
from pathlib import Path

from runs import PROGRAM, SHARED, header, row, run, save, translate
from scores import lines

NTREX = SHARED / "data/parallel/ntrex"
PART = os.environ.get("BENCH_PART", "test")
MODELS = os.environ.get("BENCH_MODELS", "t5-small t5-base").split()
MIN_DICE = 0.4


def words(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w'’-])[^\W\d_]{5,}(?![\w'’-])", text))


def sentences(part: str) -> list[tuple[str, str]]:
    return list(zip(lines(NTREX / part / "en.txt"), lines(NTREX / part / "de.txt"), strict=True))


def lexicon(trial: list[tuple[str, str]]) -> dict[str, str]:
    """Words that are each other's best partner in NTREX, and that all the trial's references agree with."""
    pairs = [(words(source.lower()), words(target)) for source, target in {*sentences("train"), *trial}]
    ours, theirs = (Counter(word for pair in pairs for word in pair[side]) for side in (0, 1))
    together = Counter((a, b) for source, target in pairs for a in source for b in target)
    dice = {(a, b): 2 * count / (ours[a] + theirs[b]) for (a, b), count in together.items() if count > 1}
    best: dict[str, list[tuple[float, str]]] = {}
    for (a, b), score in dice.items():
        best.setdefault(f"en {a}", []).append((score, b))
        best.setdefault(f"de {b}", []).append((score, a))

    def stands_out(word: str, score: float) -> bool:
        return sum(other >= score for other, _ in best[word]) == 1

    found = {
        a: b
        for (a, b), score in dice.items()
        if score >= MIN_DICE
        and a != b.lower()
        and stands_out(f"en {a}", score)
        and stands_out(f"de {b}", score)
    }
    for source, target in trial:
        for word in words(source.lower()) & found.keys():
            if found[word] not in target:
                del found[word]
    return {a: b for a, b in sorted(found.items()) if any(a in words(source.lower()) for source, _ in trial)}


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def is_invented(output: str, known: list[str]) -> bool:
    """Whether `output` is longer than all `known` texts, and has three words in a row that they lack."""
    vocabulary = {word for text in known for word in tokens(text)}
    novelty = "".join("-" if word in vocabulary else "x" for word in tokens(output))
    return "xxx" in novelty and all(len(tokens(output)) > len(tokens(text)) for text in known)


def is_misplaced(term: str, output: str, reference: str) -> bool:
    """Whether the term lies among other words than in the reference, and a quarter of the sentence away."""

    def places(text: str) -> list[tuple[float, set[str]]]:
        all_words = tokens(text)
        return [
            (at / len(all_words), {*all_words[max(at - 2, 0) : at], *all_words[at + 1 : at + 3]})
            for at, word in enumerate(all_words)
            if term.lower() in word
        ]

    return all(
        abs(ours - theirs) > 0.25 and not our_words & their_words
        for ours, our_words in places(output)
        for theirs, their_words in places(reference)
    )


def obedience(folder: Path) -> None:
    from sacrebleu import corpus_bleu

    trial = sentences(PART)[:300]
    terms, text = lexicon(trial), save(folder, [source for source, _ in trial])
    (folder / "terms.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in terms.items()), encoding="utf-8")
    run(
        PROGRAM,
        "glossary",
        "import",
        folder / "terms.tsv",
        "--project",
        folder / "library",
        "--from",
        "en",
        "--to",
        "de",
    )
    header(
        "Model", "Glossary", "Required", "Present", "In the wrong place", "Invented text", "BLEU", "Seconds"
    )
    for model in MODELS:
        plain: list[str] = []
        for name, flag in [("none", ""), (f"{len(terms)} terms", f"--library {folder / 'library'}")]:
            done = translate(text, f"--arm {model} {flag}")
            outputs = done.output.split("\n")[:-1]
            plain = plain or outputs
            required = [
                (terms[word], output, reference)
                for (source, reference), output in zip(trial, outputs, strict=True)
                for word in words(source.lower()) & terms.keys()
            ]
            present = [one for one in required if one[0].lower() in one[1].lower()]
            invented = [
                is_invented(output, [before, reference])
                for output, before, (_, reference) in zip(outputs, plain, trial, strict=True)
            ]
            bleu = corpus_bleu(outputs, [[target for _, target in trial]]).score
            row(
                model,
                name,
                len(required),
                f"{len(present) / len(required):.1%}",
                sum(is_misplaced(*one) for one in present),
                sum(invented),
                f"{bleu:.2f}",
                f"{done.steps['translate']:.1f}",
            )


def placement(folder: Path) -> None:
    """One word of a sentence is bold. It counts where the output has that word's partner once."""
    trial = sentences(PART)[:300]
    terms, cases = lexicon(trial), []
    for source, _ in trial:
        for word in sorted(word for word in words(source) if word.lower() in terms)[:1]:
            marked = re.sub(rf"\b{word}\b", f"<b>{word}</b>", html.escape(source, quote=False), count=1)
            cases.append((f"<p>{marked}</p>\n", terms[word.lower()]))
    page = folder / "page.html"
    page.write_text("".join(paragraph for paragraph, _ in cases), encoding="utf-8")
    header("Aligned by", "Tags", "On the right word", "On that word alone")
    for name, flags in [("the encoder", ["--project", folder / "project"]), ("the arm", [])]:
        output = run(
            PROGRAM, "translate", page, "--from", "en", "--to", "de", "--arm", "t5-small", *flags
        ).output
        found = [
            (term, "".join(re.findall("<b>(.*?)</b>", line)))
            for line, (_, term) in zip(output.split("\n"), cases, strict=False)
            if line.count(term) == 1
        ]
        right = [len(bold.split()) == 1 for term, bold in found if term in bold]
        row(name, len(found), f"{len(right) / len(found):.1%}", f"{sum(right) / len(found):.1%}")
