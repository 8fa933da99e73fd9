//! What macOS tells of living processes, through its libproc.

use std::time::Duration;

use super::Process;

/// The living processes of a session. `None` if the system lists no processes, as in a sandbox.
pub(super) fn in_session(session: i32) -> Option<Vec<Process>> {
    let mut pids = all_pids()?;
    // SAFETY: the call takes no pointer. For a process that has ended it returns -1.
    pids.retain(|&pid| pid > 0 && unsafe { libc::getsid(pid) } == session);
    Some(pids.into_iter().filter_map(describe).collect())
}

fn all_pids() -> Option<Vec<i32>> {
    // SAFETY: without a buffer, the call only counts the processes.
    let count = unsafe { libc::proc_listallpids(std::ptr::null_mut(), 0) };
    // Twice the room, for those that start in the meantime.
    let mut pids = vec![0; 2 * usize::try_from(count).ok()?];
    let bytes = size_of_val(&pids[..]) as i32;
    // SAFETY: the call writes at most `bytes` bytes, which is the size of the buffer.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), bytes) };
    pids.truncate(usize::try_from(count).ok()?);
    (!pids.is_empty()).then_some(pids)
}

/// `None` for a process that has ended, even if nobody has waited for it yet.
fn describe(pid: i32) -> Option<Process> {
    let bytes = size_of::<libc::proc_taskallinfo>() as i32;
    // SAFETY: the struct holds only integers, so zeros are a valid one. The call writes at most
    // `bytes` bytes, which is its size.
    let (written, info) = unsafe {
        let mut info: libc::proc_taskallinfo = std::mem::zeroed();
        let buffer = (&raw mut info).cast();
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTASKALLINFO, 0, buffer, bytes);
        (written, info)
    };
    (written == bytes).then(|| Process {
        pid,
        parent: info.pbsd.pbi_ppid as i32,
        group: info.pbsd.pbi_pgid as i32,
        resident_bytes: info.ptinfo.pti_resident_size,
        cpu_time: duration(info.ptinfo.pti_total_user + info.ptinfo.pti_total_system),
    })
}

/// A tick of Mach's clock is a nanosecond on Intel, and about 42 on Arm.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn duration(ticks: u64) -> Duration {
    let mut tick = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a local that outlives the call.
    unsafe { libc::mach_timebase_info(&mut tick) };
    Duration::from_nanos(ticks) * tick.numer / tick.denom
}
