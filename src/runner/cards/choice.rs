//! Which cards a run may use, and for which cases.

use std::env::var_os;
use std::sync::Arc;
use std::time::Duration;

use crate::algorithm::{Cancel, Kernel};
use crate::error::{Error, Result};
use crate::experiment::Case;
use crate::gpu::{self, Absent, CardKernel, Device, DeviceKernel, Fault, Shape};
use crate::runner::trial::{all_tries, rate};
use crate::text::quoted;

/// A case's kernel takes a second or two to build, test and probe.
const REPAYS_SET_UP: f64 = 5.0;
/// Tries a second. Work that is short even at this rate is not worth the time to measure it.
const SLOW_CORE: f64 = 2e8;
const SAMPLE: Duration = Duration::from_millis(10);

/// A device, or a mock of one.
pub(crate) trait Card: Send + Sync + std::fmt::Debug {
    fn name(&self) -> &str;
    fn build(&self, shape: &Shape) -> Result<Box<dyn CardKernel>, Fault>;

    /// What the kernel needs and this card does not have, if anything.
    fn lacks(&self) -> Option<&str> {
        None
    }
}

impl Card for Device {
    fn name(&self) -> &str {
        &self.name
    }

    fn build(&self, shape: &Shape) -> Result<Box<dyn CardKernel>, Fault> {
        Ok(Box::new(DeviceKernel::new(self, shape)))
    }

    fn lacks(&self) -> Option<&str> {
        self.lacks
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cards {
    Never,
    /// Cards take a case if the cores would need `seconds`, and a probe shows this `speedup`.
    /// After a fault the cores take over.
    IfWorthIt {
        /// `None` for every GPU. Those are not looked for until a case is worth it.
        named: Option<Vec<Arc<dyn Card>>>,
        seconds: f64,
        speedup: f64,
    },
    /// Cards take every case that they can. A fault ends the run.
    Always(Vec<Arc<dyn Card>>),
}

impl Cards {
    fn among(named: Option<Vec<Arc<dyn Card>>>) -> Self {
        Self::IfWorthIt {
            named,
            seconds: REPAYS_SET_UP,
            speedup: 1.0,
        }
    }

    /// `--kernel auto`, with its `--device`.
    pub(crate) fn auto(device: Option<&str>) -> Result<Self> {
        Ok(Self::among(
            device.map(|_| find(device, gpu::devices())).transpose()?,
        ))
    }

    /// `--kernel gpu`, with its `--device`.
    pub(crate) fn always(device: Option<&str>) -> Result<Self> {
        Ok(Self::Always(find(device, gpu::devices())?))
    }

    /// The tries a second that the cards must beat to get these trials, if they can get them at all.
    pub(super) fn rate_to_beat(
        &self,
        case: &Case,
        trials: u64,
        (kernel, threads): (Kernel, usize),
    ) -> Option<f64> {
        // A trial has no time of its own on a card.
        if trials == 0 || case.limits.max_seconds.is_some() {
            return None;
        }
        (case.entry.offload)(case.n)?;
        match *self {
            Self::Never => None,
            Self::Always(_) => Some(0.0),
            Self::IfWorthIt {
                seconds, speedup, ..
            } => {
                let each = case.expected_tries();
                let tries = trials as f64 * each.unwrap_or(all_tries(case).end as f64);
                let is_worth_it = |rate: f64| tries > seconds * rate;
                let cores = is_worth_it(SLOW_CORE * threads as f64)
                    .then(|| rate(case, kernel, SAMPLE) * threads as f64)?;
                is_worth_it(cores).then_some(cores * speedup)
            }
        }
    }

    /// What somebody who asked for cards is told when no case goes to them.
    pub(crate) fn if_unused(&self) -> Option<String> {
        let which = "it takes only the drawing algorithms, at n = 3 to 6 and untimed";
        match self {
            Self::Never | Self::IfWorthIt { named: None, .. } => None,
            Self::IfWorthIt { .. } => Some(format!(
                "Not using the device: {which}, and short cases only with --kernel gpu"
            )),
            Self::Always(_) => Some(format!("Not using the GPU: {which}")),
        }
    }

    /// This may load the OpenCL library.
    pub(super) fn present(&self, cancel: &Cancel) -> Vec<Arc<dyn Card>> {
        match self {
            Self::Never => Vec::new(),
            Self::IfWorthIt { named: None, .. } if are_other_jobs_cards() => Vec::new(),
            Self::IfWorthIt { named: None, .. } => {
                find(None, gpu::devices_unless(&|| cancel.is_set())).unwrap_or_default()
            }
            Self::IfWorthIt {
                named: Some(cards), ..
            }
            | Self::Always(cards) => cards.clone(),
        }
    }
}

/// Some clusters show a node's cards to a job that asked for none.
fn are_other_jobs_cards() -> bool {
    let allotted = ["SLURM_GPUS_ON_NODE", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS"];
    var_os("SLURM_JOB_ID").is_some() && allotted.iter().all(|name| var_os(name).is_none())
}

/// The devices that have this in their names, or else every GPU. At least one of them can run
/// the kernel.
fn find(part: Option<&str>, devices: Result<Vec<Device>, Absent>) -> Result<Vec<Arc<dyn Card>>> {
    let flag = part.map_or("--kernel gpu", |_| "--device");
    let devices =
        devices.map_err(|why| Error::Input(format!("{flag}: {why}, or leave out that flag")))?;
    let is_wanted = |device: &&Device| match part {
        Some(part) => (device.name.to_lowercase()).contains(&part.to_lowercase()),
        None => device.is_gpu,
    };
    let wanted = devices.iter().filter(is_wanted).cloned();
    let cards = Vec::from_iter(wanted.map(|device| Arc::new(device) as Arc<dyn Card>));
    if cards.iter().any(|card| card.lacks().is_none()) {
        return Ok(cards);
    }
    if let Some((name, lack)) = cards.iter().find_map(|c| Some((c.name(), c.lacks()?))) {
        return Err(Error::Input(format!(
            "{flag}: the device {name} lacks {lack}; install a newer driver, \
             choose another --device, or leave out that flag"
        )));
    }
    let names = Vec::from_iter(devices.iter().map(|device| &*device.name)).join(", ");
    Err(Error::Input(match part {
        Some(part) => format!(
            "--device: no device has {} in its name; choose from {names}",
            quoted(part)
        ),
        None => format!(
            "--kernel gpu: OpenCL finds no GPU, only {names}; install the card's OpenCL driver, \
             name a device with --device, or leave out that flag"
        ),
    }))
}
