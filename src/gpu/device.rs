//! The OpenCL devices of this machine.

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};

use super::watch::Patience;

#[derive(Clone, Debug)]
pub(crate) struct Device {
    /// No two are the same: equal cards are numbered.
    pub(crate) name: String,
    /// The name of its driver's platform.
    pub(crate) platform: String,
    pub(crate) is_gpu: bool,
    pub(crate) compute_units: u32,
    pub(crate) memory: u64,
    /// What the kernel needs and this device does not have, if anything.
    pub(crate) lacks: Option<&'static str>,
    pub(super) handle: opencl3::device::Device,
}

/// Why a machine has no device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Absent {
    #[error("this machine has no OpenCL library; install it with the card's driver")]
    Library,
    #[error("OpenCL finds no device on this machine; install the card's OpenCL driver")]
    Devices,
    #[error("an OpenCL driver on this machine does not answer; restart the machine")]
    Answer,
}

/// Every device that has a compiler. The first call loads the library and its drivers.
pub(crate) fn devices() -> Result<Vec<Device>, Absent> {
    devices_unless(&|| false)
}

/// Like [`devices`], but it soon gives up on a driver that hangs once `stop` says so.
pub(crate) fn devices_unless(stop: &dyn Fn() -> bool) -> Result<Vec<Device>, Absent> {
    let answer = Patience::USUAL.watch(stop, |_| ask_drivers());
    answer.ok().flatten().unwrap_or(Err(Absent::Answer))
}

fn ask_drivers() -> Result<Vec<Device>, Absent> {
    let platforms = get_platforms().map_err(|error| match error.0 {
        DLOPEN_RUNTIME_LOAD_FAILED => Absent::Library,
        _ => Absent::Devices,
    })?;
    // One driver that is broken, or whose card is gone, must not hide the others.
    let of_platform = |platform: Platform| {
        let ids = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
        let handles = ids.into_iter().map(opencl3::device::Device::new);
        handles.filter_map(move |handle| describe(platform, handle).ok()?)
    };
    let mut devices: Vec<Device> = platforms.into_iter().flat_map(of_platform).collect();
    let names: Vec<String> = devices.iter().map(|device| device.name.clone()).collect();
    for (at, device) in devices.iter_mut().enumerate() {
        let equals = |names: &[String]| names.iter().filter(|name| **name == device.name).count();
        if equals(&names) > 1 {
            device.name = format!("{} ({})", device.name, equals(&names[..=at]));
        }
    }
    match devices.is_empty() {
        true => Err(Absent::Devices),
        false => Ok(devices),
    }
}

fn describe(
    platform: Platform,
    handle: opencl3::device::Device,
) -> Result<Option<Device>, ClError> {
    if !(handle.available()? && handle.compiler_available()?) {
        return Ok(None);
    }
    // Drivers pad their names with spaces and with NULs.
    let tidy = |name: String| name.replace(char::is_control, " ").trim().to_owned();
    let kind = handle.dev_type()? & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU);
    Ok(Some(Device {
        name: tidy(handle.name()?),
        platform: tidy(platform.name()?),
        is_gpu: kind == CL_DEVICE_TYPE_GPU,
        compute_units: handle.max_compute_units()?,
        memory: handle.global_mem_size()?,
        lacks: lack(
            // A device of OpenCL 1.0 does not know this question.
            &handle.opencl_c_version().unwrap_or_default(),
            &handle.profile()?,
            &handle.extensions()?,
        ),
        handle,
    }))
}

/// The kernel has `static` functions, which came with OpenCL C 1.2, and 64-bit integers, which the
/// embedded profile makes optional. `language` is like `OpenCL C 1.2 VENDOR'S TEXT`.
fn lack(language: &str, profile: &str, extensions: &str) -> Option<&'static str> {
    let is_old = |version| language.starts_with(version);
    if language.is_empty() || is_old("OpenCL C 1.0") || is_old("OpenCL C 1.1") {
        Some("OpenCL C 1.2")
    } else if profile.starts_with("EMBEDDED_PROFILE") && !extensions.contains("cles_khr_int64") {
        Some("64-bit integers")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::lack;

    #[test]
    fn the_kernel_needs_opencl_c_1_2_and_64_bit_integers() {
        let (old, narrow) = (Some("OpenCL C 1.2"), Some("64-bit integers"));
        for (language, profile, extensions, expected) in [
            ("", "FULL_PROFILE", "", old),
            ("OpenCL C 1.1 ", "FULL_PROFILE", "", old),
            ("OpenCL C 1.2 Mesa 1.1", "FULL_PROFILE", "", None),
            ("OpenCL C 2.0 ", "FULL_PROFILE", "", None),
            ("OpenCL C 1.2 ", "EMBEDDED_PROFILE", "cl_khr_icd", narrow),
            ("OpenCL C 3.0 ", "EMBEDDED_PROFILE", "cles_khr_int64", None),
        ] {
            assert_eq!(lack(language, profile, extensions), expected, "{language}");
        }
    }
}
