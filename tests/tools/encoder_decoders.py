"""The encoder-decoder families, for random_models.py."""

from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers as hf
from converted import round_to_blocks, save_candle_gguf, save_t5_gguf
from family import Family, new_folder, numbered, save_config, save_shards, train_pieces
from fixtures import write_json
from safetensors.torch import save_file
from transformers.models.m2m_100.modeling_m2m_100 import M2M100SinusoidalPositionalEmbedding
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

BART = {
    "d_model": 16,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 24,
    "decoder_ffn_dim": 24,
    "max_position_embeddings": 200,
    "scale_embedding": True,
    "forced_eos_token_id": None,
}
FAIRSEQ_CONTROLS = ["<s>", "<pad>", "</s>", "<unk>"]


def calls(tokenizer: Any, prefix: str = "") -> dict[str, Any]:
    return {
        "encode": lambda text: tokenizer(prefix + text).input_ids,
        "decode": lambda tokens: tokenizer.decode(
            tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False
        ),
    }


def untied_t5(kind: Any, width: int, **tokens: int) -> Any:
    sizes = {"d_model": width, "d_kv": 8, "d_ff": 32, "num_heads": 4, "num_layers": 2, "vocab_size": 200}
    config = kind.config_class(
        feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0, **sizes, **tokens
    )
    model = kind(config)
    model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    return model


def madlad_in(folder: Path, width: int) -> Family:
    train_pieces(
        folder / "spiece.model", pad_id=1, eos_id=2, bos_id=-1, user_defined_symbols=["<2en>", "<2yo>"]
    )
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "spiece.model"))
    model = untied_t5(hf.T5ForConditionalGeneration, width, pad_token_id=1, eos_token_id=2)
    save_config(model, folder, without="scale_decoder_outputs", tie_word_embeddings=False)
    return Family(
        folder.name,
        model,
        encode=lambda text: [*pieces.encode(f"<2yo> {text}"), 2],
        decode=lambda tokens: pieces.decode([token for token in tokens if token > 2]),
        save=lambda: save_shards(madlad_tensors(model), folder / "model.safetensors", save_file),
    )


def madlad_tensors(model: Any) -> dict[str, torch.Tensor]:
    return {
        name: tensor
        for name, tensor in model.state_dict().items()
        if not name.startswith(("shared", "encoder.embed"))
    }


def madlad(models: Path) -> Family:
    return madlad_in(new_folder(models, "madlad"), 16)


def madlad_for_candle(models: Path) -> Family:
    family = madlad_in(new_folder(models, "madlad-candle"), 32)
    family.adjust = lambda: round_to_blocks(family.model)
    family.save = lambda: save_candle_gguf(
        madlad_tensors(family.model), models / family.name / "model-q8.gguf"
    )
    return family


def madlad_for_llama_cpp(models: Path) -> Family:
    folder = new_folder(models, "madlad-llama-cpp")
    family = madlad_in(folder, 16)
    family.save = lambda: save_t5_gguf(family.model, folder)
    return family


def aya(models: Path) -> Family:
    folder = new_folder(models, "aya")
    train_pieces(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokenizer = hf.T5Tokenizer.from_pretrained(folder, extra_ids=0)
    model = untied_t5(hf.MT5ForConditionalGeneration, 16)
    save_config(
        model,
        folder,
        without="scale_decoder_outputs relative_attention_max_distance",
        tie_word_embeddings=False,
    )
    return Family(
        "aya",
        model,
        save=lambda: save_shards(model.state_dict(), folder / "pytorch_model.bin", torch.save),
        **calls(tokenizer, "Translate to Yoruba: "),
    )


def marian(models: Path) -> Family:
    folder = new_folder(models, "marian")
    pieces = train_pieces(folder / "source.spm")
    tokens = numbered([">>ewe<<", "<unk>", "</s>", *sorted(pieces[3:]), ">>yor<<", "<pad>"])
    write_json(folder / "vocab.json", tokens)
    write_json(folder / "tokenizer_config.json", {"source_lang": "eng", "target_lang": "alv"})
    tokenizer = hf.MarianTokenizer(
        *(str(folder / name) for name in ["source.spm", "source.spm", "vocab.json"])
    )
    pad = tokens["<pad>"]
    special = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": tokens["</s>"]}
    model = hf.MarianMTModel(
        hf.MarianConfig(vocab_size=len(tokens), activation_function="swish", **special, **BART)
    )
    save_config(
        model, folder, without="decoder_vocab_size share_encoder_decoder_embeddings tie_word_embeddings"
    )

    def save() -> None:
        # Marian's converter saved its matrices as transposed views, and sometimes a wrong head.
        tensors = {
            name: tensor.t().contiguous().t() if "fc" in name else tensor
            for name, tensor in model.state_dict().items()
        }
        tensors = {name: tensor for name, tensor in tensors.items() if "embed_positions" not in name}
        tensors["lm_head.weight"] = torch.zeros_like(tensors["lm_head.weight"])
        torch.save(tensors, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)

    search = {"bad_words_ids": [[pad]], "renormalize_logits": True}
    return Family("marian", model, save=save, search=search, **calls(tokenizer, ">>yor<< "))


def fairseq_family(folder: Path, tokenizer: Any, vocabulary: int, target: str) -> Family:
    model = hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=vocabulary, **BART))
    save_config(model, folder)
    return Family(
        folder.name,
        model,
        save=lambda: torch.save(model.state_dict(), folder / "pytorch_model.bin"),
        forced=[tokenizer.convert_tokens_to_ids(target)],
        **calls(tokenizer),
    )


def m2m100(models: Path) -> Family:
    folder = new_folder(models, "m2m100")
    pieces = train_pieces(folder / "sentencepiece.bpe.model", model_type="bpe")
    tokens = numbered(FAIRSEQ_CONTROLS + sorted(pieces))
    write_json(folder / "vocab.json", tokens)
    tokenizer = hf.M2M100Tokenizer(
        str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model"), src_lang="en"
    )
    family = fairseq_family(folder, tokenizer, len(tokens) + 108, "__yo__")
    # Its tokenizer would spell out a language's token.
    family.decode = lambda output: calls(tokenizer)["decode"](
        [token for token in output if token < len(tokens)]
    )
    return family


def nllb(models: Path) -> Family:
    folder = new_folder(models, "nllb")
    train_pieces(folder / "sentencepiece.bpe.model", model_type="bpe")
    tokenizer = hf.NllbTokenizer.from_pretrained(
        folder, src_lang="eng_Latn", extra_special_tokens=FAIRSEQ_LANGUAGE_CODES
    )
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    return fairseq_family(folder, tokenizer, len(tokenizer) + 2, "yor_Latn")


def mbart(models: Path) -> Family:
    folder = new_folder(models, "mbart")
    train_pieces(folder / "sentencepiece.bpe.model")
    tokenizer = hf.MBart50Tokenizer.from_pretrained(folder, src_lang="en_XX")
    config = hf.MBartConfig(
        vocab_size=len(tokenizer), activation_function="relu", decoder_start_token_id=2, **BART
    )
    model = hf.MBartForConditionalGeneration(config)
    forced = [tokenizer.convert_tokens_to_ids("sw_KE")]
    return Family(
        "mbart",
        model,
        save=lambda: model.save_pretrained(folder),
        pair=("en", "sw"),
        forced=forced,
        **calls(tokenizer),
    )


def indictrans(models: Path) -> Family:
    """`transformers` lacks it. By its source, it is mBART with M2M100's sinusoids and two vocabularies."""
    folder = new_folder(models, "indictrans")
    tokens = numbered(
        [*FAIRSEQ_CONTROLS, "eng_Latn", "hin_Deva", *train_pieces(folder / "model.SRC", model_type="bpe")]
    )
    targets = FAIRSEQ_CONTROLS + [
        f"▁{chr(0x915 + index % 20)}{chr(0x915 + index // 20)}" for index in range(len(tokens) - 4)
    ]
    write_json(folder / "dict.SRC.json", tokens)
    write_json(folder / "dict.TGT.json", numbered(targets))
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "model.SRC"))
    model = hf.MBartForConditionalGeneration(
        hf.MBartConfig(vocab_size=len(tokens), decoder_start_token_id=2, **BART)
    )
    model.model.encoder.embed_tokens.weight = torch.nn.Parameter(model.model.shared.weight.clone())
    own_keys = {
        "model_type": "IndicTrans",
        "encoder_embed_dim": 16,
        "encoder_vocab_size": len(tokens),
        "decoder_vocab_size": len(targets),
        "max_source_positions": 200,
        "encoder_normalize_before": True,
        "decoder_normalize_before": True,
        "layernorm_embedding": True,
        "share_decoder_input_output_embed": True,
    }
    save_config(model, folder, without="d_model vocab_size max_position_embeddings", **own_keys)

    def adjust() -> None:
        model.final_logits_bias.zero_()
        for side in model.model.encoder, model.model.decoder:
            side.embed_positions.weight.copy_(M2M100SinusoidalPositionalEmbedding.get_embedding(202, 16))

    def encode(text: str) -> list[int]:
        spaced = "".join(f" {letter} " if letter in ".,?!:%" else letter for letter in text)
        return [4, 5, *(tokens[piece] for piece in pieces.encode(spaced, out_type=str)), 2]

    def decode(output: list[int]) -> str:
        return "".join(targets[token] for token in output if token > 3).replace("▁", " ").strip()

    def save() -> None:
        absent = ("embed_positions", "shared", "lm_head", "final_logits_bias")
        tensors = {
            name: tensor
            for name, tensor in model.state_dict().items()
            if not any(part in name for part in absent)
        }
        save_file(tensors, folder / "model.safetensors")

    return Family("indictrans", model, encode, decode, save, pair=("en", "hi"), adjust=adjust)


ENCODER_DECODERS = [
    madlad,
    madlad_for_candle,
    madlad_for_llama_cpp,
    aya,
    marian,
    m2m100,
    nllb,
    mbart,
    indictrans,
]
