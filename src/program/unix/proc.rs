//! What Linux tells of living processes, in the files of proc(5). Without those, it finds none.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::Process;

/// One process's `stat` file.
struct Stat {
    process: Process,
    #[cfg_attr(target_os = "macos", expect(dead_code))]
    session: i32,
    #[cfg_attr(target_os = "macos", expect(dead_code))]
    is_zombie: bool,
}

fn stats() -> impl Iterator<Item = Stat> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let pid: i32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The second field is the program's name in brackets, and may hold anything.
        let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let field = |number: usize| {
            let text = after_name.split_whitespace().nth(number - 3)?;
            text.parse::<i64>().ok()
        };
        let ticks = (14..=17).map(field).sum::<Option<i64>>()? as f64;
        let seconds = ticks / rustix::param::clock_ticks_per_second() as f64;
        Some(Stat {
            process: Process {
                pid,
                parent: field(4)? as i32,
                group: field(5)? as i32,
                resident_bytes: field(24)? as u64 * rustix::param::page_size() as u64,
                cpu_time: Duration::try_from_secs_f64(seconds).ok()?,
            },
            session: field(6)? as i32,
            is_zombie: after_name.starts_with(" Z"),
        })
    })
}

/// The descendants of this process.
pub(super) fn descendants() -> Vec<Process> {
    let mut others = Vec::from_iter(stats().map(|stat| stat.process));
    let mut found = Vec::new();
    let (mut parent, mut next) = (Some(std::process::id() as i32), 0);
    while let Some(pid) = parent {
        found.extend(others.extract_if(.., |other| other.parent == pid));
        (parent, next) = (found.get(next).map(|child| child.pid), next + 1);
    }
    found
}

/// The living processes of a session. `None` on a system that lists no processes.
#[cfg(not(target_os = "macos"))]
pub(super) fn in_session(session: i32) -> Option<Vec<Process>> {
    let mut all = stats().peekable();
    all.peek()?;
    let members = all.filter(|stat| stat.session == session && !stat.is_zombie);
    Some(members.map(|stat| stat.process).collect())
}

/// What one living process has used, quickly enough to be asked after every trial.
pub(super) struct Meter {
    clock: libc::clockid_t,
    /// The last reading, which stands once the process has ended.
    cpu_time: Duration,
    status: File,
}

#[cfg(target_os = "linux")]
fn cpu_clock(pid: i32) -> Option<libc::clockid_t> {
    let mut clock = 0;
    // SAFETY: the pointer is to a local that outlives the call.
    (unsafe { libc::clock_getcpuclockid(pid, &mut clock) } == 0).then_some(clock)
}

#[cfg(not(target_os = "linux"))]
fn cpu_clock(_: i32) -> Option<libc::clockid_t> {
    None
}

impl Meter {
    pub(super) fn of(process: &Process) -> Option<Self> {
        Some(Self {
            clock: cpu_clock(process.pid)?,
            cpu_time: Duration::ZERO,
            status: File::open(format!("/proc/{}/status", process.pid)).ok()?,
        })
    }

    /// Of all its threads.
    pub(super) fn cpu_time(&mut self) -> Duration {
        // SAFETY: a `timespec` holds only integers, so zeros are a valid one. The pointer is to a
        // local that outlives the call. The clock of a process that is gone only makes it fail.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_gettime(self.clock, &mut time) == 0).then_some(time)
        };
        if let Some(time) = time {
            self.cpu_time = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
        }
        self.cpu_time
    }

    /// `VmHWM` of proc(5).
    pub(super) fn peak_bytes(&self) -> Option<u64> {
        let mut text = [0; 4096];
        let length = self.status.read_at(&mut text, 0).ok()?;
        let rest = &text[memchr::memmem::find(&text[..length], b"\nVmHWM:")? + 7..length];
        let kilobytes = rest
            .trim_ascii_start()
            .split(u8::is_ascii_whitespace)
            .next()?;
        Some(crate::text::count::digits(kilobytes)? << 10)
    }
}
