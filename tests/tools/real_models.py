"""Record what `transformers` gives on real checkpoints, for the parity tests.

Needs: pip install torch transformers sentence-transformers
"""

import json
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

FIXTURES = Path(__file__).parent.parent / "fixtures"
PREFIX = "translate English to German: "
# Repository, beam width, and the step through the sentences: the larger models take every fifth.
RUNS = [
    ("google-t5/t5-small", 1, 1),
    ("google-t5/t5-small", 4, 3),
    ("google-t5/t5-base", 1, 5),
    ("google/flan-t5-small", 1, 5),
]


def read_lines(name: str) -> list[str]:
    return (FIXTURES / name).read_text(encoding="utf-8").splitlines()


def write_rows(name: str, rows: list[dict[str, object]]) -> None:
    lines = [json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows]
    (FIXTURES / name).write_text("".join(lines), encoding="utf-8")


def translations(repository: str, beam: int, step: int) -> list[dict[str, object]]:
    tokenizer = AutoTokenizer.from_pretrained(repository)
    model = AutoModelForSeq2SeqLM.from_pretrained(repository, dtype=torch.float32)
    rows: list[dict[str, object]] = []
    for line, sentence in list(enumerate(read_lines("english.txt")))[step - 1 :: step]:
        inputs = tokenizer(PREFIX + sentence, return_tensors="pt")
        output = model.generate(**inputs, num_beams=beam, do_sample=False, max_new_tokens=300)[0]
        rows.append(
            {
                "repository": repository,
                "beam": beam,
                "line": line,
                "input": inputs.input_ids[0].tolist(),
                "output": output[1:-1].tolist(),
                "text": tokenizer.decode(output, skip_special_tokens=True),
            }
        )
    return rows


def vectors() -> list[dict[str, object]]:
    sentences = read_lines("multilingual.txt") + read_lines("english.txt")[-1:]
    encoded = SentenceTransformer("sentence-transformers/LaBSE").encode(sentences)
    return [
        {"text": text, "vector": [round(float(value), 6) for value in vector]}
        for text, vector in zip(sentences, encoded, strict=True)
    ]


if __name__ == "__main__":
    write_rows("t5.jsonl", [row for run in RUNS for row in translations(*run)])
    write_rows("labse.jsonl", vectors())
