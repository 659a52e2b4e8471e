//! A projection, in any of the forms that its weights take.

use candle_core::quantized::QMatMul;
use candle_core::{DType, Module, Tensor};

use super::{map_rows, with_rows};
use crate::Result;
use crate::kernels::int8::{self, Packed};

/// Weights with a row for each output.
pub(crate) enum Matrix {
    Float(Tensor),
    /// int8 for the CPU kernels.
    Packed(Packed),
    /// candle's blocks of integers, for any device. Each part gives some of the outputs.
    Blocks(Vec<QMatMul>),
}

pub(crate) struct Linear {
    pub matrix: Matrix,
    pub bias: Option<Tensor>,
}

impl Linear {
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let product = match &self.matrix {
            Matrix::Float(weights) => input.contiguous()?.matmul(&weights.t()?)?,
            Matrix::Blocks(parts) => {
                let rows = input.contiguous()?.to_dtype(DType::F32)?;
                let products =
                    parts.iter().map(|part| part.forward(&rows)).collect::<candle_core::Result<Vec<_>>>()?;
                Tensor::cat(&products, 1)?.to_dtype(input.dtype())?
            }
            Matrix::Packed(weights) => {
                return map_rows(input, weights.outputs, |input| match &self.bias {
                    Some(bias) => with_rows(bias, |bias| int8::multiply(input, weights, Some(bias.row(0)))),
                    None => Ok(int8::multiply(input, weights, None)),
                });
            }
        };
        Ok(match &self.bias {
            Some(bias) => product.broadcast_add(bias)?,
            None => product,
        })
    }
}
