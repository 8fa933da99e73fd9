//! Graphics cards, through the OpenCL library that the system has at run time, if it has one.
//!
//! A [`DeviceKernel`] is the kernel of `drawing.cl`, built for one [`Shape`] on one [`Device`]. Nothing here
//! knows whether a card is right: its callers audit what it finds.

mod device;
mod kernel;
mod launch;
mod round;
mod shape;
mod sizing;
mod watch;

pub(crate) use device::{Absent, Device, devices, devices_unless};
pub(crate) use kernel::{CardKernel, DeviceKernel};
pub(crate) use round::{BLOCK, Finding, Job};
pub(crate) use shape::{Drawing, Shape};
pub(crate) use watch::has_left_a_call;

/// What a card or its driver did wrong, in words that follow the card's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault(pub(crate) String);

impl From<opencl3::error_codes::ClError> for Fault {
    fn from(error: opencl3::error_codes::ClError) -> Self {
        Self(format!("gave the driver's error {} ({error})", error.0))
    }
}
