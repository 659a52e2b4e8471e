//! BERT (<https://arxiv.org/abs/1810.04805>), the body of LaBSE.

use serde::Deserialize;

use super::settings::Size;
use crate::Result;
use crate::spec::{AttentionNames, Biases, FeedForwardNames, Heads, Names, NormKind, Positions, StackSpec};

#[derive(Deserialize)]
pub(super) struct Config {
    vocab_size: Size,
    hidden_size: Size,
    intermediate_size: Size,
    num_hidden_layers: Size,
    num_attention_heads: Size,
    max_position_embeddings: Size,
    hidden_act: String,
    layer_norm_eps: f32,
}

pub(super) fn spec(config: &Config) -> Result<StackSpec> {
    let projections = ["self.query", "self.key", "self.value", "output.dense"];
    Ok(StackSpec {
        width: config.hidden_size.0,
        vocabulary: config.vocab_size.0,
        layers: config.num_hidden_layers.0,
        heads: Heads::dividing(config.hidden_size.0, config.num_attention_heads.0),
        feed_forward_width: config.intermediate_size.0,
        activation: super::settings::activation(&config.hidden_act)?,
        norm: NormKind::Layer,
        norm_epsilon: config.layer_norm_eps,
        norms_first: false,
        biases: Biases::ALL,
        embedding_scale: 1.0,
        positions: Positions::Learned {
            table: "embeddings.position_embeddings".into(),
            first: 0,
            count: config.max_position_embeddings.0,
        },
        window: None,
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
