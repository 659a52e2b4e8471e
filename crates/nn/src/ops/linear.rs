//! A projection, in any of the forms that its weights take.

use candle_core::quantized::{QMatMul, QuantizedType};
use candle_core::{DType, Module, Tensor};

use super::{likeliest, map_rows, with_rows};
use crate::kernels::int8::{self, Packed};
use crate::kernels::likeliest::Choice;
use crate::{Backend, Result};

/// Weights with a row for each output.
pub(crate) enum Matrix {
    Float(Tensor),
    /// int8 for the CPU kernels.
    Packed(Packed),
    /// candle's blocks of integers, for any device. Each part gives some of the outputs.
    Blocks(Vec<QMatMul>),
    /// The same on a CPU, each with its number of outputs. A `QMatMul` would keep a second, larger copy there.
    BareBlocks(Vec<(Box<dyn QuantizedType>, usize)>),
}

pub(crate) struct Linear {
    pub matrix: Matrix,
    pub bias: Option<Tensor>,
}

impl Linear {
    /// For each row of the product, taken as logits, its `count` likeliest columns.
    pub fn likeliest(&self, backend: &Backend, input: &Tensor, count: usize) -> Result<Vec<Choice>> {
        let Matrix::Packed(weights) = &self.matrix else {
            return likeliest(backend, &self.apply(input)?, count);
        };
        with_rows(input, |input| self.with_bias(|bias| int8::likeliest(input, weights, bias, count)))?
    }

    fn with_bias<T>(&self, kernel: impl FnOnce(Option<&[f32]>) -> T) -> Result<T> {
        match &self.bias {
            Some(bias) => with_rows(bias, |bias| kernel(Some(bias.row(0)))),
            None => Ok(kernel(None)),
        }
    }

    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let product = match &self.matrix {
            Matrix::Float(weights) => input.contiguous()?.matmul(&weights.t()?)?,
            Matrix::Blocks(parts) => {
                let rows = input.contiguous()?.to_dtype(DType::F32)?;
                let products =
                    parts.iter().map(|part| part.forward(&rows)).collect::<candle_core::Result<Vec<_>>>()?;
                Tensor::cat(&products, 1)?.to_dtype(input.dtype())?
            }
            Matrix::BareBlocks(parts) => {
                let ((rows, inputs), values) = (input.dims2()?, input.flatten_all()?.to_vec1()?);
                let mut products = Vec::new();
                for (blocks, outputs) in parts {
                    let mut product = vec![0.0; rows * outputs];
                    blocks.matmul_t((rows, inputs, *outputs), &values, &mut product)?;
                    products.push(Tensor::from_vec(product, (rows, *outputs), input.device())?);
                }
                Tensor::cat(&products, 1)?
            }
            Matrix::Packed(weights) => {
                return map_rows(input, weights.outputs, |input| {
                    self.with_bias(|bias| int8::multiply(input, weights, bias))
                });
            }
        };
        Ok(match &self.bias {
            Some(bias) => product.broadcast_add(bias)?,
            None => product,
        })
    }
}
