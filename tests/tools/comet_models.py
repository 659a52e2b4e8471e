"""Make COMET checkpoints with random heads, and record what the `unbabel-comet` package gives on them.

With no argument it writes small ones to tests/fixtures/comet. Given a folder, it writes ones there with the
real weights of xlm-roberta-base; the headless tests then check those too if COMET_MODELS names the folder.
Needs: pip install unbabel-comet 'setuptools<80'
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import comet
import pytorch_lightning
import torch
import yaml
from comet.models import ReferencelessRegression, RegressionMetric, UnifiedMetric
from fixtures import FIXTURES, read_lines
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizerFast

# The first two have the settings of wmt22-comet-da and CometKiwi. AfriCOMET's are of the same two classes.
KINDS: dict[str, tuple[Any, dict[str, Any]]] = {
    "regression": (RegressionMetric, {"layer_transformation": "sparsemax", "layer_norm": False}),
    "kiwi": (
        UnifiedMetric,
        {"layer_transformation": "sparsemax_patch", "layer_norm": False, "input_segments": ["mt", "src"]},
    ),
    "unified": (UnifiedMetric, {"final_activation": "Sigmoid"}),
    "referenceless": (ReferencelessRegression, {}),
}


def small_encoder(folder: Path) -> str:
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = trainers.UnigramTrainer(vocab_size=150, special_tokens=specials, unk_token="<unk>")
    tokenizer.train_from_iterator(read_lines("english.txt"), trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    XLMRobertaTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 1}
    fixed = {"max_position_embeddings": 514, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
    config = XLMRobertaConfig(vocab_size=tokenizer.get_vocab_size(), initializer_range=0.3, **sizes, **fixed)
    XLMRobertaModel(config).save_pretrained(folder)
    return str(folder)


def save(kind: str, encoder: str, folder: Path) -> None:
    model_class, settings = KINDS[kind]
    model = model_class(pretrained_model=encoder, hidden_sizes=[24, 8], **settings)
    for parameter in model.layerwise_attention.parameters():
        parameter.data += 0.5 * torch.randn(1)
    # So that most scores lie between 0 and 1, as a trained model's do.
    [*model.estimator.parameters()][-1].data.fill_(0.5)
    checkpoint = {
        "epoch": 1,
        "pytorch-lightning_version": pytorch_lightning.__version__,
        "state_dict": model.state_dict(),
        "hyper_parameters": {**model.hparams, "pretrained_model": "xlm-roberta-base"},
    }
    (folder / "checkpoints").mkdir(parents=True)
    (folder / "hparams.yaml").write_text(yaml.dump(checkpoint["hyper_parameters"]))
    weights = folder / "checkpoints/model.ckpt"
    torch.save({**checkpoint, "hyper_parameters": dict(model.hparams)}, weights)
    record(comet.load_from_checkpoint(str(weights)), folder)
    # The copy that is kept does not name the temporary folder.
    torch.save(checkpoint, weights)
    if Path(encoder).is_dir():
        (folder / "tokenizer.json").write_text(model.encoder.tokenizer.backend_tokenizer.to_str())


def record(model: Any, folder: Path) -> None:
    lines = [*read_lines("english.txt")[:6], *read_lines("multilingual.txt")[:6]]
    rows = [{"src": lines[at - 2], "mt": lines[at - 1], "ref": lines[at]} for at in range(len(lines))]
    # One is longer than the model's positions.
    rows[0]["mt"] = " ".join(["a 1"] * 300)
    scores = model.predict(rows, gpus=0, progress_bar=False, num_workers=0).scores
    scored = (
        json.dumps({**row, "score": score}, ensure_ascii=False)
        for row, score in zip(rows, scores, strict=True)
    )
    (folder / "expected.jsonl").write_text("\n".join(scored) + "\n")


def main() -> None:
    torch.manual_seed(0)
    root = Path(sys.argv[1]) if sys.argv[1:] else FIXTURES / "comet"
    with tempfile.TemporaryDirectory() as scratch:
        encoder = "FacebookAI/xlm-roberta-base" if sys.argv[1:] else small_encoder(Path(scratch))
        for kind in KINDS:
            shutil.rmtree(root / kind, ignore_errors=True)
            save(kind, encoder, root / kind)


if __name__ == "__main__":
    main()
