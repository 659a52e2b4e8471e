//! BERT (<https://arxiv.org/abs/1810.04805>), the body of LaBSE.

use std::num::NonZeroUsize;

use serde::Deserialize;

use crate::Result;
use crate::spec::{AttentionNames, FeedForwardNames, Heads, Names, NormKind, Positions, StackSpec};

#[derive(Deserialize)]
pub(super) struct Config {
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: NonZeroUsize,
    max_position_embeddings: usize,
    hidden_act: String,
    layer_norm_eps: f32,
}

pub(super) fn spec(config: &Config) -> Result<StackSpec> {
    let head_width = config.hidden_size / config.num_attention_heads;
    let projections = ["self.query", "self.key", "self.value", "output.dense"];
    Ok(StackSpec {
        width: config.hidden_size,
        vocabulary: config.vocab_size,
        layers: config.num_hidden_layers,
        heads: Heads {
            count: config.num_attention_heads.get(),
            width: head_width,
            scale: (head_width as f32).powf(-0.5),
        },
        feed_forward_width: config.intermediate_size,
        activation: super::activation(&config.hidden_act)?,
        norm: NormKind::Layer,
        norm_epsilon: config.layer_norm_eps,
        norms_first: false,
        has_biases: true,
        positions: Positions::Learned {
            table: "embeddings.position_embeddings".into(),
            count: config.max_position_embeddings,
        },
        names: Names {
            embedding: "embeddings.word_embeddings".into(),
            sentence_embedding: Some("embeddings.token_type_embeddings".into()),
            embedding_norm: Some("embeddings.LayerNorm".into()),
            layers: "encoder.layer".into(),
            self_attention: AttentionNames::new("attention.output.LayerNorm", "attention", projections),
            feed_forward: FeedForwardNames::new("output.LayerNorm", &["intermediate.dense"], "output.dense"),
            ..Names::default()
        },
    })
}
