"""Record digests of the ids that `transformers` gives the NTREX text, for tests/headless/tokenization.rs.

xlm-roberta-base's SentencePiece model stands in for the vocabularies that are not in the public data.
Needs: pip install transformers sentencepiece protobuf
"""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import transformers as hf
from fixtures import FIXTURES, write_json, write_rows
from huggingface_hub import hf_hub_download

DATA = FIXTURES.parent.parent.parent / "shared" / "data"
STAND_IN = "FacebookAI/xlm-roberta-base"


def tokenizers(folder: Path) -> dict[str, Any]:
    pieces = shutil.copy(hf_hub_download(STAND_IN, "sentencepiece.bpe.model"), folder)
    whole = json.loads(Path(hf_hub_download(STAND_IN, "tokenizer.json")).read_text(encoding="utf-8"))
    mbart = hf.MBart50Tokenizer.from_pretrained(folder)
    write_json(
        folder / "vocab.json", {token: index for index, (token, _) in enumerate(whole["model"]["vocab"])}
    )
    return {
        "marian": hf.MarianTokenizer.from_pretrained(DATA / "checkpoints" / "opus-mt-zh-en"),
        "m2m100": hf.M2M100Tokenizer(str(folder / "vocab.json"), pieces),
        "mbart": mbart,
        "whole": hf.AutoTokenizer.from_pretrained(STAND_IN),
    }


def digest(tokenizer: Any, path: Path) -> str:
    lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    ids = tokenizer(lines, add_special_tokens=False).input_ids
    return hashlib.sha256(json.dumps(ids, separators=(",", ":")).encode()).hexdigest()[:16]


if __name__ == "__main__":
    texts = sorted((DATA / "parallel" / "ntrex" / "train").glob("*.txt"))
    with tempfile.TemporaryDirectory() as folder:
        write_rows(
            "tokenizations.jsonl",
            [
                {"tokenizer": name, "digests": {path.name: digest(tokenizer, path) for path in texts}}
                for name, tokenizer in tokenizers(Path(folder)).items()
            ],
        )
