//! All that differs between model families, as plain data.

/// An encoder or a decoder.
#[derive(Clone, Debug)]
pub(crate) struct StackSpec {
    pub width: usize,
    pub vocabulary: usize,
    pub layers: usize,
    pub heads: Heads,
    pub feed_forward_width: usize,
    pub activation: Activation,
    pub norm: NormKind,
    pub norm_epsilon: f32,
    /// Whether a block normalises its input, or else the sum of its input and its output.
    pub norms_first: bool,
    pub has_biases: bool,
    pub positions: Positions,
    pub names: Names,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Heads {
    pub count: usize,
    pub width: usize,
    /// The factor on the product of a query and a key.
    pub scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    Relu,
    Gelu,
    GeluTanh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NormKind {
    Layer,
    Rms,
}

#[derive(Clone, Debug)]
pub(crate) enum Positions {
    /// A learned vector for each position, added to the embedding.
    Learned { table: String, count: usize },
    /// T5's learned attention bias for each bucket of distances.
    Buckets { table: String, count: usize, farthest: usize },
}

/// Where a checkpoint keeps each module, without the final `.weight` or `.bias`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub embedding: String,
    /// BERT's table of sentence numbers, whose first row is added to every token.
    pub sentence_embedding: Option<String>,
    pub embedding_norm: Option<String>,
    pub final_norm: Option<String>,
    /// A layer's names below follow this prefix and its number.
    pub layers: String,
    pub self_attention: AttentionNames,
    pub cross_attention: Option<AttentionNames>,
    pub feed_forward: FeedForwardNames,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AttentionNames {
    pub norm: String,
    pub query: String,
    pub key: String,
    pub value: String,
    pub output: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FeedForwardNames {
    pub norm: String,
    /// The projection that is activated, and then the one that it gates, if there is one.
    pub inputs: Vec<String>,
    pub output: String,
}

/// A model that writes text.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorSpec {
    pub encoder: StackSpec,
    pub decoder: StackSpec,
    pub head: String,
    /// The factor on the decoder's output before the head.
    pub head_scale: f64,
    pub start_token: u32,
    pub end_tokens: Vec<u32>,
}

impl Heads {
    pub fn total_width(&self) -> usize {
        self.count * self.width
    }
}

impl AttentionNames {
    /// The query, key, value and output projections of one module.
    pub fn new(norm: &str, module: &str, projections: [&str; 4]) -> Self {
        let [query, key, value, output] = projections.map(|projection| format!("{module}.{projection}"));
        Self { norm: norm.into(), query, key, value, output }
    }
}

impl FeedForwardNames {
    pub fn new(norm: &str, inputs: &[&str], output: &str) -> Self {
        Self {
            norm: norm.into(),
            inputs: inputs.iter().map(|&name| name.into()).collect(),
            output: output.into(),
        }
    }
}
