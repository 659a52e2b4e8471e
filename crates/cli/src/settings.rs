//! The flags that set up the models.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use strum::{ParseError, VariantNames};
use workbench::{Device, PolicyKind, Precision, Preset, Project, Settings, privacy};

#[derive(clap::Args)]
#[command(next_help_heading = "Models (a project remembers these)")]
pub struct SettingFlags {
    /// A catalog id, a Hugging Face repository, a folder, a GGUF file, an adapter, a server, file:PATH or copy.
    /// Repeat it for several [default: the catalog's choice for the pair]
    #[arg(long = "arm", value_name = "ARM")]
    arms: Vec<String>,
    #[command(flatten)]
    method: MethodFlags,
    /// The instruction model that corrects weak candidates [default: the first among the arms, or span repair]
    #[arg(long, value_name = "ARM")]
    enhancer: Option<String>,
    /// The width of the search; 1 is greedy [default: 2]
    #[arg(long, value_name = "N", value_parser = within(Settings::BEAMS))]
    beam: Option<u32>,
    /// The most sentences that a model decodes together [default: 32 on a CPU, 256 on a GPU]
    #[arg(long, value_name = "N", value_parser = within(Settings::BATCHES))]
    batch: Option<u32>,
    /// Hide names, addresses and numbers that identify a person from the models, in all of the project's jobs from now
    /// on; `privacy preview` shows which [default: only in a job that uses a server on another computer]
    #[arg(long, alias = "pseudonymise", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pseudonymize: Option<bool>,
    /// The model that finds the names: a catalog id, a folder, or none [default: the catalog's choice]
    #[arg(long, value_name = "MODEL")]
    name_model: Option<String>,
    /// Put stars for offensive words that a model adds. They are flagged either way
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    filter_offence: Option<bool>,
    /// Let confirmed segments and memories guide the models [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    guidance: Option<bool>,
    #[command(flatten)]
    backend: BackendFlags,
}

impl SettingFlags {
    /// Applies the flags for a job on a project. The project's choice to hide personal data holds, unless
    /// `--pseudonymize=false` turns it off.
    pub fn for_project(&self, project: &Project, settings: Settings) -> workbench::Result<Settings> {
        if self.pseudonymize == Some(false) {
            privacy::set_pseudonymize(project, false)?;
        }
        Ok(self.over(privacy::with_own_privacy(project, settings)?))
    }

    /// Returns `settings`, overridden by the flags that were given.
    pub fn over(&self, mut settings: Settings) -> Settings {
        if !self.arms.is_empty() {
            settings.arms.clone_from(&self.arms);
        }
        settings.enhancer = self.enhancer.clone().or(settings.enhancer);
        settings.pseudonymize = self.pseudonymize.unwrap_or(settings.pseudonymize);
        settings.trusts_servers = self.pseudonymize.map_or(settings.trusts_servers, |hides| !hides);
        settings.name_model = self.name_model.clone().or(settings.name_model);
        settings.filters_offence = self.filter_offence.unwrap_or(settings.filters_offence);
        settings.is_guided = self.guidance.unwrap_or(settings.is_guided);
        settings.beam = self.beam.unwrap_or(settings.beam);
        settings.batch = self.batch.or(settings.batch);
        self.backend.over(self.method.over(settings))
    }
}

#[derive(clap::Args)]
pub struct MethodFlags {
    /// How the arms are chosen for each segment [default: ensemble]
    #[arg(long, value_name = "NAME", value_parser = one_of::<PolicyKind>(), ignore_case = true)]
    policy: Option<PolicyKind>,
    /// The policy's settings: tuned, or as in its paper [default: default]
    #[arg(long, value_parser = one_of::<Preset>(), ignore_case = true)]
    preset: Option<Preset>,
    /// The most arms in a group of ensemble, smartgen and smartgen++ [default: 3]
    #[arg(long, value_name = "N", value_parser = within(Settings::GROUP_SIZES))]
    k: Option<u32>,
    /// From 0, the quickest, to 100, where no sentence stops early [default: 60]
    #[arg(long, value_name = "N", value_parser = within(Settings::EFFORTS))]
    effort: Option<u32>,
    /// A model from `train fusion`, or consensus [default: the project's model if it has beaten consensus]
    #[arg(long, value_name = "FILE")]
    fuser: Option<String>,
    /// For the policies that draw at random [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl MethodFlags {
    pub fn over(&self, mut settings: Settings) -> Settings {
        settings.policy = self.policy.unwrap_or(settings.policy);
        settings.preset = self.preset.unwrap_or(settings.preset);
        settings.fuser = self.fuser.clone().or(settings.fuser);
        settings.k = self.k.unwrap_or(settings.k);
        settings.effort = self.effort.unwrap_or(settings.effort);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings
    }
}

#[derive(clap::Args)]
pub struct BackendFlags {
    /// [default: int8 on a CPU, bf16 on a GPU]
    #[arg(long, value_parser = one_of::<Precision>(), ignore_case = true)]
    precision: Option<Precision>,
    /// [default: auto]
    #[arg(long, value_parser = one_of::<Device>(), ignore_case = true)]
    device: Option<Device>,
}

impl BackendFlags {
    pub fn over(&self, mut settings: Settings) -> Settings {
        settings.precision = self.precision.or(settings.precision);
        settings.device = self.device.unwrap_or(settings.device);
        settings
    }
}

/// Makes a parser for the names of an enum's variants, which the help then lists.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS.iter().copied()).try_map(|name| name.parse::<T>())
}

/// Makes a parser for a number in `range`.
fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}
