"""What random_models.py needs to know about a family, and the parts that families share."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from fixtures import read_lines, write_json


@dataclass
class Family:
    name: str
    model: Any
    encode: Callable[[str], list[int]]
    decode: Callable[[list[int]], str]
    save: Callable[[], None]
    pair: tuple[str, str] = ("en", "yo")
    forced: list[int] = field(default_factory=list)
    search: dict[str, Any] = field(default_factory=dict)
    # Called once the weights are drawn.
    adjust: Callable[[], object] = lambda: None


def new_folder(models: Path, name: str) -> Path:
    (models / name).mkdir()
    return models / name


def train_pieces(path: Path, **settings: Any) -> list[str]:
    """The usual normaliser is left out, as its table is larger than these models."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(read_lines("english.txt")),
        model_writer=model,
        normalization_rule_name="identity",
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **{"vocab_size": 200, **settings},
    )
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(index) for index in range(len(processor))]


def numbered(tokens: list[str]) -> dict[str, int]:
    return {token: index for index, token in enumerate(dict.fromkeys(tokens))}


def save_config(model: Any, folder: Path, without: str = "", **changes: Any) -> None:
    """`without` names the keys that the real checkpoint's older config lacks."""
    config = json.loads(model.config.to_json_string()) | changes
    write_json(folder / "config.json", {key: config[key] for key in config if key not in without.split()})


def save_shards(tensors: dict[str, torch.Tensor], path: Path, save: Callable[[Any, Path], None]) -> None:
    files = {
        name: f"{path.stem}-0000{index % 2 + 1}-of-00002{path.suffix}" for index, name in enumerate(tensors)
    }
    for file in set(files.values()):
        save({name: tensors[name] for name in tensors if files[name] == file}, path.with_name(file))
    write_json(path.with_name(f"{path.name}.index.json"), {"metadata": {}, "weight_map": files})
