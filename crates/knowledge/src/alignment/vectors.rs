//! Arithmetic on the sentence vectors of one text.

/// The number of imagined zero vectors in a text's mean. The mean of a short text is mostly its sentences' own
/// meaning, which must not be taken away.
const MEAN_SHRINKAGE: f32 = 20.0;
const LANES: usize = 16;

pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    // Separate sums let the compiler use vector instructions.
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Takes away what all vectors of a text share, which is its language and its topic, and gives them unit length.
/// Unrelated sentences then have a similarity near 0 in every language.
pub(super) fn center(vectors: &mut [Vec<f32>]) {
    for value in vectors.iter_mut().flatten().filter(|value| !value.is_finite()) {
        *value = 0.0;
    }
    let total = sum(vectors);
    let count = vectors.len() as f32 + MEAN_SHRINKAGE;
    for vector in vectors {
        for (value, total) in vector.iter_mut().zip(&total) {
            *value -= total / count;
        }
        normalize(vector);
    }
}

/// A text of half the length, with one vector for every two.
pub(super) fn halved(vectors: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut halved: Vec<Vec<f32>> = vectors.chunks(2).map(sum).collect();
    center(&mut halved);
    halved
}

fn sum(vectors: &[Vec<f32>]) -> Vec<f32> {
    let mut total = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for vector in vectors {
        for (total, value) in total.iter_mut().zip(vector) {
            *total += value;
        }
    }
    total
}

fn normalize(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(f32::EPSILON);
    for value in vector {
        *value /= length;
    }
}
