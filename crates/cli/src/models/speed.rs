//! `tarjuman models speed`: timing an arm, or the processor itself.

use std::num::NonZeroU16;

use anyhow::{Result, bail};
use workbench::{Settings, Workbench, Workload};

use crate::output::{json_lines, print};
use crate::progress::follow;
use crate::settings::SettingFlags;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, value_name = "N", default_value_t = 32)]
    sentences: u16,
    /// The length of each source and each output
    #[arg(long, value_name = "N", default_value_t = 32)]
    tokens: u8,
    /// Also compare the logits with those of f32 on the CPU
    #[arg(long)]
    parity: bool,
    /// Give each output as a guess, with every eighth token wrong. It helps with --batch 1 --beam 1
    #[arg(long)]
    guess: bool,
    /// [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    #[command(flatten)]
    flags: SettingFlags,
}

impl Arguments {
    pub fn run(self, workbench: &Workbench) -> Result<()> {
        let settings = self.flags.over(Settings::default());
        let workload = Workload {
            sentences: self.sentences,
            tokens: self.tokens,
            checks_parity: self.parity,
            is_guessed: self.guess,
        };
        match settings.arms.as_slice() {
            [] => print(json_lines([workbench::measure_ceilings()])?),
            [arm] => print(json_lines([follow(workbench.measure_speed(
                arm.clone(),
                settings.clone(),
                workload,
            ))?])?),
            _ => bail!("it measures one model at a time"),
        }
    }
}
