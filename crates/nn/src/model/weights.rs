//! Bringing a checkpoint's tensors to the device, in the precision asked for.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use candle_core::Tensor;
use candle_core::quantized::{GgmlDType, QMatMul, QTensor};

use crate::checkpoint::{Checkpoint, Stored};
use crate::kernels::int8::Packed;
use crate::ops::{Linear, Matrix, Norm};
use crate::spec::{NormKind, StackSpec};
use crate::{Backend, Error, KeepGoing, Precision, Result};

/// Part of a cached file's name. Change it with the layout of [`Packed`].
const CACHE_FORMAT: &str = "int8-1";

pub(crate) struct Weights<'a> {
    pub checkpoint: &'a Checkpoint,
    pub backend: &'a Backend,
    pub keep_going: KeepGoing<'a>,
}

impl Weights<'_> {
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        self.on_device(&self.checkpoint.get(name, shape)?.read()?)
    }

    fn on_device(&self, tensor: &Tensor) -> Result<Tensor> {
        Ok(tensor.to_dtype(self.backend.dtype())?.to_device(&self.backend.device)?)
    }

    pub fn norm(&self, module: &str, spec: &StackSpec) -> Result<Norm> {
        let vector = |name: &str| self.tensor(&format!("{module}.{name}"), &[spec.width]);
        let bias = (spec.norm == NormKind::Layer).then(|| vector("bias")).transpose()?;
        Ok(Norm { weight: vector("weight")?, bias, epsilon: spec.norm_epsilon })
    }

    /// One projection that does the work of several modules, each given with its number of outputs.
    pub fn linear(&self, modules: &[(String, usize)], inputs: usize, has_bias: bool) -> Result<Linear> {
        if !(self.keep_going)() {
            return Err(Error::Cancelled);
        }
        let stored = |(module, outputs): &(String, usize)| {
            self.checkpoint.get(&format!("{module}.weight"), &[*outputs, inputs])
        };
        let parts = modules.iter().map(stored).collect::<Result<Vec<_>>>()?;
        let outputs = modules.iter().map(|(_, outputs)| outputs).sum();
        let matrix = match self.backend.precision {
            Precision::Int8 if self.backend.uses_kernels => {
                Matrix::Packed(self.packed(&modules[0].0, &parts, outputs, inputs)?)
            }
            Precision::Int8 if inputs.is_multiple_of(GgmlDType::Q8_0.block_size()) => {
                let blocks = QTensor::quantize_onto(
                    &stacked(&parts, 0..outputs)?,
                    GgmlDType::Q8_0,
                    &self.backend.device,
                )?;
                Matrix::Blocks(QMatMul::from_qtensor(blocks)?)
            }
            _ => Matrix::Float(self.on_device(&stacked(&parts, 0..outputs)?)?),
        };
        let biases =
            modules.iter().map(|(module, outputs)| self.tensor(&format!("{module}.bias"), &[*outputs]));
        let bias = if has_bias { Some(Tensor::cat(&biases.collect::<Result<Vec<_>>>()?, 0)?) } else { None };
        Ok(Linear { matrix, bias })
    }

    fn packed(&self, name: &str, parts: &[&Stored], outputs: usize, inputs: usize) -> Result<Packed> {
        let path = self.cache_folder().map(|folder| folder.join(format!("{name}.{CACHE_FORMAT}")));
        let cached = || Packed::map(path.as_ref()?, outputs, inputs);
        if let Some(packed) = cached() {
            return Ok(packed);
        }
        let converted =
            Packed::convert(outputs, inputs, |rows| Ok(stacked(parts, rows)?.flatten_all()?.to_vec1()?))?;
        // The cache only saves time, so a full disk is no reason to stop.
        let is_saved = path.as_ref().is_some_and(|path| save(path, converted.bytes()).is_ok());
        Ok(is_saved.then(cached).flatten().unwrap_or(converted))
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        Some(self.backend.cache.as_ref()?.join(format!("{:016x}", self.checkpoint.fingerprint)))
    }
}

/// Some rows of the matrix that `parts` make when one is set below the other.
fn stacked(parts: &[&Stored], rows: Range<usize>) -> Result<Tensor> {
    let mut pieces = Vec::new();
    let mut first = 0;
    for part in parts {
        let within = rows.start.saturating_sub(first)..rows.end.saturating_sub(first).min(part.row_count());
        if !within.is_empty() {
            pieces.push(part.read_rows([within])?);
        }
        first += part.row_count();
    }
    Ok(Tensor::cat(&pieces, 0)?)
}

fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
