//! Running cargo-fuzz on each parser in turn.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::setup::{self, cargo};

/// The fuzz targets, each with the files or folders that seed its corpus, where they are present.
const PARSERS: &[(&str, &[&str])] = &[
    ("text", &["tests/fixtures/multilingual.txt"]),
    ("sentence", &["fuzz/seeds/sentence"]),
    ("docx", &["fuzz/seeds/docx"]),
    ("xlsx", &["fuzz/seeds/xlsx"]),
    ("pptx", &["fuzz/seeds/pptx"]),
    ("odt", &["fuzz/seeds/odt"]),
    ("idml", &["fuzz/seeds/idml"]),
    ("trados", &["fuzz/seeds/trados"]),
    ("review", &["fuzz/seeds/review"]),
    ("json", &["fuzz/seeds/json"]),
    ("yaml", &["fuzz/seeds/yaml"]),
    ("android", &["fuzz/seeds/android"]),
    ("strings", &["fuzz/seeds/strings"]),
    ("stringsdict", &["fuzz/seeds/stringsdict"]),
    ("pdf", &["fuzz/seeds/pdf"]),
    ("xliff", &["../shared/data/formats/xliff1", "../shared/data/formats/xliff2"]),
    ("po", &["fuzz/seeds/po"]),
    ("srt", &["../shared/data/formats/srt"]),
    ("vtt", &["fuzz/seeds/vtt"]),
    ("markdown", &["fuzz/seeds/markdown"]),
    ("html", &["fuzz/seeds/html"]),
    ("csv", &["fuzz/seeds/csv"]),
    ("table", &["fuzz/seeds/table", "fuzz/seeds/csv"]),
    ("memory", &["../shared/data/formats/tmx"]),
    ("glossary", &["../shared/data/formats/tbx"]),
    ("gguf", &["tests/fixtures/models/llama.gguf"]),
    (
        "pytorch",
        &["tests/fixtures/models/marian/pytorch_model.bin", "tests/fixtures/models/nllb/pytorch_model.bin"],
    ),
    ("safetensors", &["tests/fixtures/models/mbart/model.safetensors"]),
    (
        "sentencepiece",
        &["tests/fixtures/models/marian/source.spm", "tests/fixtures/models/nllb/sentencepiece.bpe.model"],
    ),
];

pub fn run(shell: &Shell, names: &[String], seconds: u32) -> Result<()> {
    let known: Vec<&str> = PARSERS.iter().map(|(name, _)| *name).collect();
    ensure!(names.iter().all(|name| known.contains(&&**name)), "the parsers are: {}", known.join(", "));
    if !setup::succeeds(cmd!(shell, "cargo fuzz --version")) {
        cargo(cmd!(shell, "cargo install --debug --locked cargo-fuzz")).run()?;
    }
    let mut failed = Vec::new();
    for (name, seeds) in
        PARSERS.iter().filter(|(name, _)| names.is_empty() || names.contains(&name.to_string()))
    {
        let corpus = shell.create_dir(format!("target/fuzz/corpus/{name}"))?;
        for seed in seeds.iter().filter(|seed| shell.path_exists(seed)) {
            cmd!(shell, "cp -r {seed} {corpus}").quiet().run()?;
        }
        // The parsers have no unsafe code, so a sanitizer would only slow them, and ask for a nightly compiler.
        let fuzzer = cmd!(shell, "cargo fuzz run --dev --sanitizer none --features libfuzzer --target-dir target/fuzz parsers {corpus}")
            .args(["--", "-timeout=10", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1"])
            .args([format!("-max_total_time={seconds}"), format!("-artifact_prefix=target/fuzz/{name}-")])
            .envs([("PARSER", *name), ("CARGO_PROFILE_DEV_OPT_LEVEL", "1")]);
        failed.extend(cargo(fuzzer).run().is_err().then_some(*name));
    }
    ensure!(failed.is_empty(), "inputs in target/fuzz broke: {}", failed.join(", "));
    Ok(())
}
