"""Record what `transformers` gives on real checkpoints, for the parity tests.

Needs: pip install torch transformers sentence-transformers
"""

import torch
from fixtures import read_lines, write_rows
from sentence_transformers import SentenceTransformer
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoModelForTokenClassification,
    AutoTokenizer,
)

PREFIX = "translate English to German: "
# Repository, beam width, and the step through the sentences: the larger models take every fifth.
RUNS = [
    ("google-t5/t5-small", 1, 1),
    ("google-t5/t5-small", 4, 3),
    ("google-t5/t5-base", 1, 5),
    ("google/flan-t5-small", 1, 5),
]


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


def answers() -> list[dict[str, object]]:
    repository = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer = AutoTokenizer.from_pretrained(repository)
    model = AutoModelForCausalLM.from_pretrained(repository, dtype=torch.float32)
    rows: list[dict[str, object]] = []
    for sentence in read_lines("english.txt")[:40:10] + read_lines("multilingual.txt")[:2]:
        message = f"Translate into French, and explain your choice of words: {sentence}"
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": message}], add_generation_prompt=True, return_tensors="pt"
        )
        row: dict[str, object] = {"text": message, "source": inputs.input_ids[0].tolist(), "forced": []}
        for search, beam in ("greedy", 1), ("beam", 4):
            output = model.generate(**inputs, num_beams=beam, do_sample=False, max_new_tokens=28)
            written = output[0, inputs.input_ids.shape[1] :].tolist()
            row[search] = [token for token in written if token != tokenizer.eos_token_id]
        rows.append(row)
    return rows


def vectors(name: str) -> list[dict[str, object]]:
    sentences = read_lines("multilingual.txt") + read_lines("english.txt")[-1:]
    model = SentenceTransformer(f"sentence-transformers/{name}")
    model.max_seq_length = 256
    encoded = model.encode(sentences, normalize_embeddings=True)
    return [
        {"text": text, "vector": [round(float(value), 6) for value in vector]}
        for text, vector in zip(sentences, encoded, strict=True)
    ]


def names() -> list[dict[str, object]]:
    """For each token, how likely it is to be part of a person's name."""
    tokenizer = AutoTokenizer.from_pretrained("dslim/bert-base-NER")
    model = AutoModelForTokenClassification.from_pretrained("dslim/bert-base-NER")
    labels = [index for index, label in model.config.id2label.items() if label.endswith("PER")]
    rows: list[dict[str, object]] = []
    for text in [
        "Adébáyọ̀ O'Neill met Dr. Ayşe Yılmaz-Kaya in Lagos.",
        "Will you ask Will? 王明 did.",
        *read_lines("english.txt")[:3],
    ]:
        shares = model(**tokenizer(text, return_tensors="pt")).logits[0, 1:-1].softmax(-1)[:, labels].sum(-1)
        rows.append({"text": text, "person": [round(share, 4) for share in shares.tolist()]})
    return rows


if __name__ == "__main__":
    write_rows("t5.jsonl", [row for run in RUNS for row in translations(*run)])
    write_rows("names.jsonl", names())
    write_rows("smollm2.jsonl", answers())
    write_rows("labse.jsonl", vectors("LaBSE"))
    write_rows("minilm.jsonl", vectors("paraphrase-multilingual-MiniLM-L12-v2"))
