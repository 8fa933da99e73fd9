//! Flags that several commands share.

use super::output::say;
use super::signals::claim_signals;
use crate::algorithm::Kernel;
use crate::error::{Error, Result};
use crate::experiment::{Located, Sweep};
use crate::runner::{Cards, MAX_THREADS, Runner};
use crate::simd::Isa;
use crate::text::count::is_grouped;
use crate::text::{quoted, typed};

/// The heading in `--help` of the flags that make a case.
pub(super) const CASE: &str = "What to run";
/// The heading of the flags of [`Machine`].
const MACHINE: &str = "Where to run";

/// A flag's parser for a count in `MIN..=MAX`, typed in any of the usual ways.
pub(super) fn count<const MIN: u64, const MAX: u64>(text: &str) -> Result<u64, String> {
    typed::count(text, MIN, MAX)
}

/// The parser of a single `-n`.
pub(super) fn size(text: &str) -> Result<usize, String> {
    typed::count(text, 1, u32::MAX.into()).map(|n| n as usize)
}

/// The parser of `--max-seconds`, where that is no limit of a case.
pub(super) fn seconds(text: &str) -> Result<f64, String> {
    typed::real(text, 1e-6, 1e9)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum KernelName {
    #[default]
    Auto,
    Plain,
    Portable,
    Avx2,
    Avx512,
    Neon,
    Gpu,
}

impl KernelName {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Csv,
    Json,
}

/// Where the work runs. No flag changes a result.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct Machine {
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "T", value_parser = count::<1, MAX_THREADS>, help_heading = MACHINE)]
    pub(super) threads: Option<u64>,
    /// Which version of the built-in code runs. All give the same results, and auto picks the fastest
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = MACHINE)]
    pub(super) kernel: KernelName,
    /// Use only the graphics cards with this in their names; `lasvegas list --devices` shows them
    #[arg(long, value_name = "NAME", value_parser = device, help_heading = MACHINE)]
    device: Option<String>,
}

fn device(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("it is empty; give a part of a name from `list --devices`"),
        part => Ok(part.to_owned()),
    }
}

impl Machine {
    /// `--device`, unless the kernel takes none.
    pub(super) fn device(&self) -> Result<Option<&str>> {
        match (self.device.as_deref(), self.kernel) {
            (device @ None, _) | (device, KernelName::Auto | KernelName::Gpu) => Ok(device),
            (_, kernel) => Err(Error::Input(format!(
                "--kernel {} runs on the cores; leave out --device, or use --kernel gpu",
                kernel.name()
            ))),
        }
    }

    /// A runner that no signal cancels yet.
    pub(super) fn runner(&self) -> Result<Runner> {
        if self.kernel == KernelName::Gpu || self.device.is_some() {
            claim_signals();
        }
        let cards = match (self.kernel, self.device()?) {
            (KernelName::Auto, device) => Cards::auto(device)?,
            (KernelName::Gpu, device) => Cards::always(device)?,
            _ => Cards::Never,
        };
        let kernel = match self.kernel {
            KernelName::Auto | KernelName::Gpu => Kernel::Fast(Isa::best()),
            KernelName::Plain => Kernel::Plain,
            named => {
                let (name, best) = (named.name(), Isa::best().name());
                let isa = Isa::available().into_iter().find(|isa| isa.name() == name);
                Kernel::Fast(isa.ok_or_else(|| {
                    Error::Input(format!(
                        "this CPU cannot run --kernel {name}; use auto or {best}, which give the same results"
                    ))
                })?)
            }
        };
        let mut runner = Runner {
            kernel,
            cards,
            ..Runner::default()
        };
        runner.threads = self
            .threads
            .map_or(runner.threads, |threads| threads as usize);
        Ok(runner)
    }
}

/// The size, parameters and limits of a case.
#[derive(Debug, clap::Args)]
pub(super) struct CaseFlags {
    /// The size: the side of a magic square, or the number of queens
    #[arg(short, long = "n", value_name = "N", help_heading = CASE)]
    n: Vec<String>,
    /// Set a parameter: one from `lasvegas list`, or a {KEY} in your --command. May be repeated
    #[arg(long, value_name = "KEY=VALUE", help_heading = CASE)]
    set: Vec<String>,
    /// Stop a trial after this many tries
    #[arg(long, value_name = "L", help_heading = CASE)]
    max_tries: Option<String>,
    /// Stop a trial after this many steps, over all its tries
    #[arg(long, value_name = "L", help_heading = CASE)]
    max_steps: Option<String>,
    /// Stop a trial after this many seconds; its result then depends on the machine
    #[arg(long, value_name = "S", help_heading = CASE)]
    max_seconds: Option<String>,
}

/// The comma-separated values of every use of a flag.
pub(super) fn lists(texts: &[impl AsRef<str>], flag: &str) -> Result<Vec<Located>> {
    let mut values = Vec::new();
    for text in texts {
        let items =
            typed::list(text.as_ref()).map_err(|why| Error::Input(format!("{flag}: {why}")))?;
        // Nobody who types more groups than these means one number.
        if matches!(items.len(), 2..=4) && is_grouped(text.as_ref().trim(), ',') {
            let (apart, joined) = (items.join(" and "), items.join("_"));
            say(format!(
                "note: {flag} takes a list, so these are {apart}; for one number, write {joined}"
            ));
        }
        values.extend(items.into_iter().map(|item| Located::new(item, flag)));
    }
    Ok(values)
}

impl CaseFlags {
    pub(super) fn is_empty(&self) -> bool {
        let limits = [&self.max_tries, &self.max_steps, &self.max_seconds];
        self.n.is_empty() && self.set.is_empty() && limits.iter().all(|limit| limit.is_none())
    }

    pub(super) fn add_to(&self, sweep: &mut Sweep) -> Result<()> {
        if !self.n.is_empty() {
            sweep.set(Located::new("n", "-n"), lists(&self.n, "-n")?);
        }
        for setting in &self.set {
            let (key, values) = setting.split_once('=').ok_or_else(|| {
                let setting = quoted(setting);
                Error::Input(format!(
                    "--set: {setting} has no value; write it like sideways=100"
                ))
            })?;
            sweep.set(Located::new(key, "--set"), lists(&[values], "--set")?);
        }
        for (flag, limit) in [
            ("--max-tries", &self.max_tries),
            ("--max-steps", &self.max_steps),
            ("--max-seconds", &self.max_seconds),
        ] {
            let Some(limit) = limit else { continue };
            let key = flag[2..].replace('-', "_");
            // `2,500` could be two limits, and `1,050` seconds could have a decimal comma.
            let is_one = typed::list(limit).is_ok_and(|items| items.len() == 1);
            if !is_one || key == "max_seconds" && limit.contains(',') {
                return Err(Error::Input(format!(
                    "{flag} takes one number, with no comma; to sweep, use --set {key}=A,B"
                )));
            }
            sweep.set(Located::new(key, flag), vec![Located::new(limit, flag)]);
        }
        Ok(())
    }
}
