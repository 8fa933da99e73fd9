//! What lasvegas and the supervisor of its programs say to each other.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

/// The argument that makes this program a supervisor.
pub(super) const SUPERVISE: &str = "--supervise-programs";

/// The line that a worker prints before it reads a request.
pub(super) const READY: &str = "lasvegas: ready";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// Run a process to its end.
    Once,
    /// Start a worker, and wait until it is ready.
    Worker,
    /// Write the input to that worker, and wait until it is ready again. If it `is_watched`, wait
    /// a little longer, to see whether it goes on with a part of the input that it had left.
    Request { is_watched: bool },
}

/// One job for a supervisor.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(super) kind: Kind,
    pub(crate) arguments: Vec<String>,
    pub(crate) dir: OsString,
    pub(crate) input: String,
    /// For `LASVEGAS_SEED`.
    pub(crate) seed: u64,
    pub(crate) max_seconds: Option<f64>,
    pub(crate) max_memory: Option<u64>,
    /// Files and folders to remove if lasvegas is killed before the next launch.
    pub(crate) temporary: Vec<OsString>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Exit(i32),
    Signal(Signal),
    MaxSeconds,
    MaxMemory,
    /// With the cause and the remedy.
    NotStarted(String),
    /// These three are a worker's: it waits for a request; it has ended without reading this one;
    /// and its answers do not match its requests.
    Ready,
    Gone,
    OutOfStep,
}

/// A signal's number. On Windows it is the exit code of a process that the system has ended after
/// a fault, which is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signal(pub(super) i32);

impl Signal {
    pub(super) fn name(self) -> &'static str {
        match self.0 as u32 {
            0xC000_0005 => "access violation",
            0xC000_0017 => "out of memory",
            0xC000_001D => "illegal instruction",
            0xC000_0094 => "division by zero",
            0xC000_00FD => "stack overflow",
            0xC000_0135 => "a DLL is missing",
            0xC000_0139 => "a DLL lacks a function",
            0xC000_013A => "Ctrl-C",
            0xC000_0374 => "heap corruption",
            0xC000_0409 => "abort, or a buffer overrun",
            0xFFFF_FFFF => "exit code -1",
            _ => signal_hook::low_level::signal_name(self.0).unwrap_or("unnamed"),
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0.. => write!(to, "{}", self.0),
            _ => write!(to, "{:#X}", self.0),
        }
    }
}

/// How a process ended, and what it and all its descendants used.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ended {
    pub(crate) status: Status,
    pub(crate) nanos: u64,
    /// These two are `None` where the system does not tell them for all its processes.
    pub(crate) cpu_micros: Option<u64>,
    pub(crate) peak_bytes: Option<u64>,
    /// How long it waited for lasvegas to take its output, and how much of that is not in `nanos`.
    pub(crate) waited_nanos: u64,
    pub(crate) excused_nanos: u64,
    /// Whether lasvegas was suspended as it ran, so that its time may not be its own.
    pub(crate) met_suspension: bool,
    /// How long after SIGTERM it last printed on stdout, or had to be killed.
    pub(crate) overtime_nanos: u64,
}

impl Ended {
    pub(super) fn with(status: Status) -> Self {
        Self {
            status,
            nanos: 0,
            cpu_micros: None,
            peak_bytes: None,
            waited_nanos: 0,
            excused_nanos: 0,
            met_suspension: false,
            overtime_nanos: 0,
        }
    }

    /// What to tell the user, if reading its output took a noticeable part of its time.
    pub(crate) fn held_up(&self) -> Option<String> {
        if self.waited_nanos < 20_000_000.max(self.nanos / 10) {
            return None;
        }
        let time = |nanos: u64| crate::text::time(nanos as f64 / 1e9);
        let excused = match self.excused_nanos < self.waited_nanos {
            true => format!(
                "only {} of that could be left out of its time",
                time(self.excused_nanos)
            ),
            false => "that is left out of its time and its limit".into(),
        };
        Some(format!(
            "lasvegas could not read its output as fast as it came, and held it up for {}; {excused}. For exact times, print less",
            time(self.waited_nanos)
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

/// When some output came.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// From the start of the process, and no later than its end or its limit.
    pub(crate) nanos: u64,
    /// Whether the process had got SIGTERM.
    pub(crate) is_late: bool,
}

/// Some of a process's output.
pub(crate) struct Chunk {
    pub(crate) stream: Stream,
    pub(crate) moment: Moment,
    pub(crate) bytes: Vec<u8>,
}

pub(super) enum Message {
    /// JSON: a [`Launch`] one way, an [`Ended`] the other.
    Record(Vec<u8>),
    Output(Chunk),
    /// A worker has done nothing for a while.
    Silence,
}

/// A message has a head of so many bytes: its kind, whether it is late, its time and its length.
const HEAD: usize = 14;
/// The other kinds are the numbers of the streams.
const RECORD: u8 = 2;
pub(super) const SILENCE: u8 = 3;

pub(super) fn send_record(to: impl Write, record: &impl Serialize) -> io::Result<()> {
    send(to, RECORD, Moment::default(), &serde_json::to_vec(record)?)
}

pub(super) fn send(mut to: impl Write, kind: u8, moment: Moment, body: &[u8]) -> io::Result<()> {
    let (nanos, length) = (
        moment.nanos.to_le_bytes(),
        (body.len() as u32).to_le_bytes(),
    );
    to.write_all(&[&[kind, moment.is_late.into()][..], &nanos, &length, body].concat())
}

pub(super) fn receive(mut from: impl Read) -> io::Result<Message> {
    let mut head = [0; HEAD];
    from.read_exact(&mut head)?;
    let [kind, is_late, nanos @ .., a, b, c, d] = head;
    let mut bytes = vec![0; u32::from_le_bytes([a, b, c, d]) as usize];
    from.read_exact(&mut bytes)?;
    let stream = match kind {
        RECORD => return Ok(Message::Record(bytes)),
        SILENCE => return Ok(Message::Silence),
        0 => Stream::Out,
        _ => Stream::Err,
    };
    let moment = Moment {
        nanos: u64::from_le_bytes(nanos),
        is_late: is_late != 0,
    };
    Ok(Message::Output(Chunk {
        stream,
        moment,
        bytes,
    }))
}
