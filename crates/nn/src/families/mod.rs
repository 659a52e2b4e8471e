//! Each model family's config, turned into a spec.

mod bert;
mod t5;

use std::path::Path;

use serde::Deserialize;

use crate::checkpoint::{Checkpoint, read_json};
use crate::spec::{Activation, GeneratorSpec, StackSpec};
use crate::{Error, Result};

#[derive(Deserialize)]
struct Architecture {
    model_type: String,
}

pub(crate) fn generator(folder: &Path, checkpoint: &Checkpoint) -> Result<GeneratorSpec> {
    let path = folder.join("config.json");
    match read_json::<Architecture>(&path)?.model_type.as_str() {
        "t5" => t5::spec(&read_json(&path)?, checkpoint),
        other => Err(Error::Unsupported(format!(
            "the architecture \"{other}\" is not one that can translate here"
        ))),
    }
}

pub(crate) fn encoder(folder: &Path) -> Result<StackSpec> {
    bert::spec(&read_json(&folder.join("config.json"))?)
}

fn activation(name: &str) -> Result<Activation> {
    match name {
        "relu" => Ok(Activation::Relu),
        "gelu" => Ok(Activation::Gelu),
        "gelu_new" | "gelu_pytorch_tanh" => Ok(Activation::GeluTanh),
        other => Err(Error::Unsupported(format!("the activation \"{other}\" is not supported"))),
    }
}
