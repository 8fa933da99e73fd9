//! Rounds of jobs on one device, each cut into launches that are short enough.

use std::mem::ManuallyDrop;
use std::time::Duration;

use super::launch::Built;
use super::round::GROUPS;
use super::sizing::Sizing;
use super::watch::Patience;
use super::{BLOCK, Device, Fault, Finding, Job, Shape};

/// Finds the first success of each of many jobs. The tests have one that needs no device.
pub(crate) trait CardKernel: Send {
    /// The size that the next round should have: its jobs times the blocks of the longest.
    fn blocks(&self) -> u32;

    /// A finding for each job, or `None` if `stop` said so first.
    fn sift(&mut self, jobs: &[Job], stop: &dyn Fn() -> bool) -> Sifted;
}

type Sifted = Result<Option<Vec<Finding>>, Fault>;

pub(crate) struct DeviceKernel {
    state: State,
    sizing: Sizing,
}

enum State {
    /// The first round builds it. That takes about a second, unless the driver has kept a build.
    Unbuilt(Device, Shape),
    Ready(Built),
    /// It was leaked after a fault of the driver, or left behind in a call that did not return.
    Lost,
}

impl DeviceKernel {
    pub(crate) fn new(device: &Device, shape: &Shape) -> Self {
        // A compute unit of a large card holds 2,048 items, and a core runs one work-group.
        let blocks_a_unit = if device.is_gpu { 256 } else { 16 };
        Self {
            state: State::Unbuilt(device.clone(), shape.clone()),
            sizing: Sizing::new(device.compute_units.saturating_mul(blocks_a_unit)),
        }
    }
}

impl CardKernel for DeviceKernel {
    fn blocks(&self) -> u32 {
        self.sizing.blocks()
    }

    fn sift(&mut self, jobs: &[Job], stop: &dyn Fn() -> bool) -> Sifted {
        let state = std::mem::replace(&mut self.state, State::Lost);
        let (jobs, mut sizing) = (jobs.to_vec(), self.sizing);
        let done = Patience::USUAL.watch(stop, move |stop| -> Result<_, Fault> {
            let mut built = state.built(sizing)?;
            let findings = round(&mut built, &mut sizing, &jobs, stop)?;
            Ok((built, sizing, findings))
        })?;
        let Some((built, sizing, findings)) = done.transpose()? else {
            return Ok(None);
        };
        (self.state, self.sizing) = (State::Ready(ManuallyDrop::into_inner(built)), sizing);
        Ok(findings)
    }
}

impl Drop for DeviceKernel {
    fn drop(&mut self) {
        if let State::Ready(built) = std::mem::replace(&mut self.state, State::Lost) {
            // Releasing the kernel calls the driver too, and no result depends on it.
            let _ = Patience::USUAL.watch(&|| true, |_| drop(built));
        }
    }
}

impl State {
    /// The kernel, which is leaked if a fault follows.
    fn built(self, mut sizing: Sizing) -> Result<ManuallyDrop<Built>, Fault> {
        match self {
            Self::Ready(built) => Ok(ManuallyDrop::new(built)),
            Self::Lost => Err(Fault("has failed".to_owned())),
            Self::Unbuilt(device, shape) => {
                let mut built = ManuallyDrop::new(Built::new(&device, &shape)?);
                // A first launch may load or compile, so what `sizing` learns from it is dropped.
                let idle = Job {
                    key: [0; 4],
                    first_block: 0,
                    tries: 1,
                };
                round(&mut built, &mut sizing, &[idle], &|| false)?;
                Ok(built)
            }
        }
    }
}

/// Runs the jobs in one or more launches, and asks `stop` before each.
fn round(built: &mut Built, sizing: &mut Sizing, jobs: &[Job], stop: &dyn Fn() -> bool) -> Sifted {
    let Some(longest) = jobs.iter().max_by_key(|job| job.tries) else {
        return Ok(Some(Vec::new()));
    };
    let blocks = jobs.iter().map(Job::blocks).sum();
    let groups = sizing.groups(blocks);
    let parts = longest.tries.min(BLOCK).div_ceil(BLOCK / GROUPS * groups);

    let buffers = ManuallyDrop::new(built.load(jobs, longest.blocks(), groups)?);
    let (mut part, mut slowest) = (0, Duration::ZERO);
    while part < parts && !stop() {
        slowest = slowest.max(built.launch(&buffers, part)?);
        part += 1;
    }
    let mut findings = None;
    if part == parts {
        findings = Some(built.findings(&buffers)?);
        sizing.learn(blocks, groups, slowest);
    }
    drop(ManuallyDrop::into_inner(buffers));
    Ok(findings)
}
