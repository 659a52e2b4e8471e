//! T5 (<https://arxiv.org/abs/1910.10683>) and Flan-T5.

use serde::Deserialize;

use crate::Result;
use crate::checkpoint::Checkpoint;
use crate::spec::{
    AttentionNames, FeedForwardNames, GeneratorSpec, Heads, Names, NormKind, Positions, StackSpec,
};

#[derive(Deserialize)]
pub(super) struct Config {
    vocab_size: usize,
    d_model: usize,
    d_kv: usize,
    d_ff: usize,
    num_heads: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
    relative_attention_num_buckets: Option<usize>,
    relative_attention_max_distance: Option<u16>,
    layer_norm_epsilon: Option<f32>,
    feed_forward_proj: Option<String>,
    tie_word_embeddings: Option<bool>,
    decoder_start_token_id: Option<u32>,
    eos_token_id: Option<u32>,
}

pub(super) fn spec(config: &Config, checkpoint: &Checkpoint) -> Result<GeneratorSpec> {
    let is_tied = config.tie_word_embeddings.unwrap_or(true);
    let shared = if checkpoint.has("shared.weight") { "shared" } else { "decoder.embed_tokens" };
    Ok(GeneratorSpec {
        encoder: stack(config, "encoder", shared)?,
        decoder: stack(config, "decoder", shared)?,
        head: if is_tied { shared } else { "lm_head" }.into(),
        head_scale: if is_tied { (config.d_model as f64).powf(-0.5) } else { 1.0 },
        start_token: config.decoder_start_token_id.unwrap_or(0),
        end_tokens: vec![config.eos_token_id.unwrap_or(1)],
    })
}

fn stack(config: &Config, side: &str, embedding: &str) -> Result<StackSpec> {
    let is_decoder = side == "decoder";
    let (activation, inputs) = match config.feed_forward_proj.as_deref().unwrap_or("relu").split_once('-') {
        // T5's "gated-gelu" has always meant the tanh approximation.
        Some((_, "gelu")) => ("gelu_new", &["wi_0", "wi_1"][..]),
        Some((_, activation)) => (activation, &["wi_0", "wi_1"][..]),
        None => (config.feed_forward_proj.as_deref().unwrap_or("relu"), &["wi"][..]),
    };
    let attention = |block: &str, module: &str| {
        AttentionNames::new(
            &format!("{block}.layer_norm"),
            &format!("{block}.{module}"),
            ["q", "k", "v", "o"],
        )
    };
    let last_block = if is_decoder { "layer.2" } else { "layer.1" };
    let dense = |name: &&str| format!("{last_block}.DenseReluDense.{name}");
    Ok(StackSpec {
        width: config.d_model,
        vocabulary: config.vocab_size,
        layers: config.num_decoder_layers.filter(|_| is_decoder).unwrap_or(config.num_layers),
        heads: Heads { count: config.num_heads, width: config.d_kv, scale: 1.0 },
        feed_forward_width: config.d_ff,
        activation: super::activation(activation)?,
        norm: NormKind::Rms,
        norm_epsilon: config.layer_norm_epsilon.unwrap_or(1e-6),
        norms_first: true,
        has_biases: false,
        positions: Positions::Buckets {
            table: format!("{side}.block.0.layer.0.SelfAttention.relative_attention_bias"),
            count: config.relative_attention_num_buckets.unwrap_or(32),
            farthest: config.relative_attention_max_distance.unwrap_or(128).into(),
        },
        names: Names {
            embedding: embedding.into(),
            final_norm: Some(format!("{side}.final_layer_norm")),
            layers: format!("{side}.block"),
            self_attention: attention("layer.0", "SelfAttention"),
            cross_attention: is_decoder.then(|| attention("layer.1", "EncDecAttention")),
            feed_forward: FeedForwardNames {
                norm: format!("{last_block}.layer_norm"),
                inputs: inputs.iter().map(dense).collect(),
                output: dense(&"wo"),
            },
            ..Names::default()
        },
    })
}
