//! How many workers the memory that this process may use has room for.

use std::borrow::Cow;
use std::fs::read_to_string;
use std::path::Path;

use super::Runner;
use crate::error::{Error, Result};
use crate::experiment::{Case, Enumeration};
use crate::text::bytes;

/// Where every case needs less than this, nothing is looked up.
const NEGLIGIBLE: u64 = 1 << 20;
/// What the harness itself may yet take.
const RESERVE: u64 = 16 << 20;
/// The address space that a thread's stack and its arena of the GNU allocator take.
const THREAD_ADDRESSES: u64 = 68 << 20;

/// The bytes left under one limit, what a worker takes of them besides its own, and the remedy.
type Room = (u64, u64, &'static str);

impl Runner {
    /// This runner with no more threads than can all work on the largest of the cases and counts,
    /// and a note if those are fewer. An error if not even one can.
    pub(crate) fn fitted<'a>(
        &self,
        cases: impl IntoIterator<Item = &'a Case>,
        keeps_solutions: bool,
        counts: &[Enumeration],
    ) -> Result<(Self, Option<String>)> {
        // A solution is copied, and then spelled out in a row and in a journal.
        let copies = if keeps_solutions { 4 } else { 1 };
        let cases = cases.into_iter().map(|case| {
            let bytes = (case.entry.memory)(case.n, &case.params);
            (bytes.saturating_mul(copies), Cow::from(&case.label))
        });
        let counts = counts
            .iter()
            .map(|count| ((count.enumerable.memory)(count.n), count.label().into()));
        let largest = cases.chain(counts).max();
        let Some((need, label)) = largest.filter(|need| need.0 >= NEGLIGIBLE) else {
            return Ok((self.clone(), None));
        };
        let (mut runner, mut note) = (self.clone(), None);
        for (left, overhead, remedy) in rooms() {
            let (left, need) = (left.saturating_sub(RESERVE), need.saturating_add(overhead));
            let cause = format!(
                "{label} needs {} of memory a thread, and {} are left",
                bytes(need),
                bytes(left)
            );
            match left / need {
                0 => {
                    return Err(Error::Input(format!(
                        "{cause}; choose a smaller n, or {remedy}"
                    )));
                }
                threads if threads < runner.threads as u64 => {
                    runner.threads = threads as usize;
                    note = Some(format!(
                        "{cause}, so --threads is {threads}; for more, {remedy}"
                    ));
                }
                _ => {}
            }
        }
        Ok((runner, note))
    }
}

/// The bytes that this process may yet take under its tightest limit.
pub(super) fn least_left() -> u64 {
    let lefts = rooms().into_iter().map(|(left, ..)| left);
    lefts.min().unwrap_or(u64::MAX).saturating_sub(RESERVE)
}

/// The first number after `key` at the start of a line. `unlimited` and `max` are none.
fn field(file: impl AsRef<Path>, key: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The limits that Linux tells in proc(5) and cgroups(7). Elsewhere there are none.
fn rooms() -> Vec<Room> {
    let under = |limit, used| {
        let used = field("/proc/self/status", used)? << 10;
        Some(field("/proc/self/limits", limit)?.saturating_sub(used))
    };
    let swap = field("/proc/meminfo", "SwapFree:").unwrap_or(0);
    let free = field("/proc/meminfo", "MemAvailable:").map(|kilobytes| (kilobytes + swap) << 10);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let rooms = [
        (
            under("Max address space", "VmSize:"),
            THREAD_ADDRESSES,
            "raise ulimit -v",
        ),
        (
            under("Max data size", "VmData:"),
            2 << 20,
            "raise ulimit -d",
        ),
        (
            in_groups(Path::new("/sys/fs/cgroup"), &groups),
            0,
            "give the job or container more memory",
        ),
        (free, 0, "free some memory"),
    ];
    rooms
        .into_iter()
        .filter_map(|(left, overhead, remedy)| Some((left?, overhead, remedy)))
        .collect()
}

/// The least that is left in the control groups of this process and those above them. Cached
/// files give way, so they do not count as used.
fn in_groups(root: &Path, groups: &str) -> Option<u64> {
    let lefts = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, limit, used) = match controllers {
            "" => (root.to_owned(), "memory.max", "anon "),
            "memory" => (root.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let lefts = Path::new(group).ancestors().filter_map(|group| {
            let dir = root.join(group);
            let used = field(dir.join("memory.stat"), used).unwrap_or(0);
            Some(field(dir.join(limit), "")?.saturating_sub(used))
        });
        lefts.min()
    });
    lefts.min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::replace;

    #[test]
    fn the_tightest_control_group_of_either_version_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon_thp 7\nanon 300\nfile 600\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.stat", "rss 1\ntotal_rss 100\n"),
        ] {
            replace(&root.path().join(file), text.as_bytes()).unwrap();
        }
        assert_eq!(in_groups(root.path(), "0::/job/step\n"), Some(700));
        assert_eq!(
            in_groups(root.path(), "5:cpu:/job\n4:memory:/old\n0::/\n"),
            Some(400)
        );
        assert_eq!(in_groups(root.path(), "0::/other\n"), None);
    }
}
