"""Record the first steps that PyTorch takes with an adapter, on two of the random checkpoints.

The examples and the first weights follow formulas, which crates/nn/src/train/tests.rs has too.
Needs: pip install torch transformers
"""

import torch
from fixtures import FIXTURES, write_rows
from transformers import AutoModelForSeq2SeqLM

WIDTH, STEPS, RATE = 4, 6, 0.01
BLOCKS = {
    "aya": ["layer.0.SelfAttention", "layer.1.EncDecAttention", "layer.{last}.DenseReluDense"],
    "mbart": ["self_attn", "encoder_attn", ("fc1", "fc2")],
}


def tokens(example, side):
    return [
        5 + (example * 31 + side * 17 + place * place * 7) % 150 for place in range(3 + (example + side) % 5)
    ]


def first_weights(shape, number):
    return torch.nn.Parameter(
        0.3 * torch.sin(torch.arange(shape[0] * shape[1]) * 0.7 + number).reshape(shape)
    )


def attach(first, last, weights):
    """A bottleneck from the input of one module to the output of another."""
    width, seen = 16, []
    down, up = first_weights((WIDTH, width), len(weights)), first_weights((width, WIDTH), len(weights) + 1)
    weights += [down, up]

    def add(_, __, output):
        change = torch.relu(torch.rms_norm(seen.pop(), (width,), eps=1e-6) @ down.T) @ up.T
        return (output[0] + change, *output[1:]) if isinstance(output, tuple) else output + change

    first.register_forward_pre_hook(
        lambda _, given, named: seen.append(given[0] if given else named["hidden_states"]), with_kwargs=True
    )
    last.register_forward_hook(add)


def record(family):
    model = AutoModelForSeq2SeqLM.from_pretrained(FIXTURES / "models" / family).eval().requires_grad_(False)
    weights = []
    for is_decoder, stack in enumerate([model.get_encoder(), model.get_decoder()]):
        for layer in stack.block if family == "aya" else stack.layers:
            for block in BLOCKS[family][:: 1 if is_decoder else 2]:
                ends = block if isinstance(block, tuple) else [block.format(last=1 + is_decoder)] * 2
                attach(*map(layer.get_submodule, ends), weights)
    optimiser, losses = torch.optim.AdamW(weights, RATE, betas=(0.9, 0.98), weight_decay=0.01), []
    start, end = model.config.decoder_start_token_id, model.config.eos_token_id
    for step in range(STEPS):
        pairs = [(tokens(example, 0), tokens(example, 1)) for example in range(step, step + 4)]
        inputs = [(torch.tensor([source]), torch.tensor([[start, *target]])) for source, target in pairs]
        logits = torch.cat([model(source, decoder_input_ids=fed).logits[0] for source, fed in inputs])
        targets = torch.tensor([token for _, target in pairs for token in [*target, end]])
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits, targets, label_smoothing=0.1).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        losses.append(torch.nn.functional.cross_entropy(logits, targets).item())
    return {"family": family, "losses": losses, "corners": [weight[-1, -1].item() for weight in weights]}


write_rows("training.jsonl", [record(family) for family in BLOCKS])
