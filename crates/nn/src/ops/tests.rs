//! Each kernel against candle's plain operations, on odd sizes.

use super::*;
use crate::kernels::attention::DistanceBias;
use crate::kernels::noise;
use crate::spec::{Activation, Heads};
use crate::{Backend, Device, Precision};

fn backends() -> [Backend; 2] {
    let backend = Backend::new(Device::Cpu, Some(Precision::F32)).unwrap();
    [backend.clone(), backend.without_kernels()]
}

fn matrix(rows: usize, width: usize, seed: usize) -> Tensor {
    (Tensor::from_vec(noise(rows * width, seed), (rows, width), &candle_core::Device::Cpu).unwrap() * 4.0)
        .unwrap()
}

fn assert_forms_agree(operation: impl Fn(&Backend) -> Result<Tensor>) {
    let [kernel, plain] = backends().map(|backend| operation(&backend).unwrap());
    let difference: f32 = (kernel - plain).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap();
    assert!(difference < 5e-5, "{difference}");
}

#[test]
fn norms() {
    for (rows, width) in [(1, 5), (301, 83)] {
        for bias in [None, Some(matrix(1, width, 1).squeeze(0).unwrap())] {
            let norm = Norm { weight: matrix(1, width, 2).squeeze(0).unwrap(), bias, epsilon: 1e-6 };
            assert_forms_agree(|backend| norm.apply(backend, &matrix(rows, width, 3)));
        }
    }
}

#[test]
fn activations() {
    for activation in [Activation::Relu, Activation::Gelu, Activation::GeluTanh] {
        for columns in [37, 74] {
            assert_forms_agree(|backend| activate(backend, &matrix(3, columns, 1), 37, activation));
        }
    }
}

#[test]
fn likeliest_tokens() {
    let logits = (matrix(3, 1001, 1) + matrix(3, 1001, 2)).unwrap();
    let [kernel, plain] = backends().map(|backend| likeliest(&backend, &logits, 5).unwrap());
    assert_eq!(kernel.len(), 15);
    for (kernel, plain) in kernel.iter().zip(plain) {
        assert!(kernel.0 == plain.0 && (kernel.1 - plain.1).abs() < 1e-4, "{kernel:?} and {plain:?}");
    }
}

#[test]
fn attention() {
    let heads = Heads { count: 3, width: 19, scale: 0.05 };
    let bias = DistanceBias { table: noise(5 * 3, 1), heads: 3, farthest: 2 };
    let groups = [
        Group { queries: 5, rows: &[0, 1, 2, 3, 4] },
        Group { queries: 1, rows: &[8] },
        Group { queries: 2, rows: &[0, 7, 5, 6] },
    ];
    for (is_causal, bias) in [(false, None), (false, Some(&bias)), (true, Some(&bias))] {
        assert_forms_agree(|backend| {
            let queries = matrix(8, 60, 2).narrow(1, 2, 57)?;
            AttentionPlan::new(backend, &groups, is_causal, bias)?.attend(&queries, &matrix(9, 114, 3), heads)
        });
    }
}
