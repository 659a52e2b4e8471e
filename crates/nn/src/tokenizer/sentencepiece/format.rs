//! The fields of a SentencePiece model file that bear on splitting.

pub const BPE: i32 = 2;

pub const NORMAL: i32 = 1;
pub const UNKNOWN: i32 = 2;
pub const CONTROL: i32 = 3;
pub const USER_DEFINED: i32 = 4;
pub const BYTE: i32 = 6;

#[derive(prost::Message)]
pub struct Model {
    #[prost(message, repeated, tag = "1")]
    pub pieces: Vec<Piece>,
    #[prost(message, optional, tag = "2")]
    pub trainer: Option<TrainerSpec>,
    #[prost(message, optional, tag = "3")]
    pub normaliser: Option<NormaliserSpec>,
}

#[derive(prost::Message)]
pub struct Piece {
    #[prost(string, tag = "1")]
    pub text: String,
    #[prost(float, tag = "2")]
    pub score: f32,
    #[prost(int32, optional, tag = "3", default = "1")]
    pub kind: Option<i32>,
}

#[derive(prost::Message)]
pub struct TrainerSpec {
    #[prost(int32, optional, tag = "3", default = "1")]
    pub algorithm: Option<i32>,
}

#[derive(prost::Message)]
pub struct NormaliserSpec {
    #[prost(bytes = "vec", tag = "2")]
    pub character_map: Vec<u8>,
    #[prost(bool, optional, tag = "3", default = "true")]
    pub starts_with_space: Option<bool>,
    #[prost(bool, optional, tag = "4", default = "true")]
    pub collapses_spaces: Option<bool>,
}
