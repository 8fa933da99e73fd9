//! Starts and times whole processes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/baselines");

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The wall time and the standard output of a command that must succeed.
pub fn time(command: &mut Command) -> (f64, String) {
    let start = Instant::now();
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let seconds = start.elapsed().as_secs_f64();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    (
        seconds,
        String::from_utf8_lossy(&output.stdout).into_owned(),
    )
}

/// The user and system seconds, by bash's `time`, and the standard output of a command.
pub fn cpu_time(command: &Command) -> (f64, String) {
    let mut bash = Command::new("bash");
    bash.env("TIMEFORMAT", "user=%U system=%S")
        .env("LC_ALL", "C")
        .args(["-c", "{ time \"$0\" \"$@\"; } 2>&1"])
        .arg(command.get_program())
        .args(command.get_args());
    let printed = time(&mut bash).1;
    let seconds = number_after("user=", &printed) + number_after("system=", &printed);
    (seconds, printed)
}

pub fn number_after(marker: &str, text: &str) -> f64 {
    let word = text
        .split_once(marker)
        .and_then(|(_, rest)| rest.split_whitespace().next());
    word.and_then(|word| word.parse().ok())
        .unwrap_or_else(|| panic!("no {marker} in {text}"))
}

/// A scratch folder to run things in.
pub struct Lab(tempfile::TempDir);

/// A finished `run` of one case. Its folder goes with it.
pub struct Run {
    pub seconds: f64,
    out: tempfile::TempDir,
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn lasvegas(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lasvegas"));
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace());
        command
    }

    /// The kernels that this CPU runs, with `plain` last.
    pub fn kernels(&self) -> Vec<&'static str> {
        let all = ["avx512", "avx2", "neon", "portable", "plain"];
        all.into_iter().filter(|kernel| self.has(kernel)).collect()
    }

    fn has(&self, kernel: &str) -> bool {
        let output = self
            .lasvegas(&format!("solve magic-random -n 1 --kernel {kernel}"))
            .output();
        output.is_ok_and(|output| output.status.success())
    }

    pub fn seconds(&self, line: &str) -> f64 {
        time(&mut self.lasvegas(line)).0
    }

    pub fn run(&self, options: &str) -> Run {
        let out = tempfile::tempdir_in(self.0.path()).expect("a temporary folder");
        let seconds = time(
            self.lasvegas(&format!("run {options} --out"))
                .arg(out.path()),
        )
        .0;
        Run { seconds, out }
    }

    /// The options, with as many trials as take about this long.
    pub fn sized(&self, options: &str, seconds: f64) -> String {
        let mut trials = 1.0_f64;
        loop {
            let taken = self.run(&format!("{options} --trials {trials}")).seconds;
            if taken > seconds / 5.0 {
                return format!("{options} --trials {}", (trials * seconds / taken).ceil());
            }
            trials *= 4.0;
        }
    }

    /// Baseline.java's tries a second, after its warm-up.
    pub fn java(&self, algorithm: &str, n: u32) -> f64 {
        let mut java = Command::new("java");
        java.arg(Path::new(BASELINES).join("Baseline.java")).args([
            algorithm,
            &n.to_string(),
            "1.5",
        ]);
        number_after("tries_per_second=", &time(&mut java).1)
    }

    pub fn compile(&self, name: &str) -> PathBuf {
        let (source, program) = (
            Path::new(BASELINES).join(format!("{name}.cpp")),
            self.0.path().join(name),
        );
        time(
            Command::new("g++")
                .args(["-O3", "-march=native", "-o"])
                .args([&program, &source]),
        );
        program
    }
}

impl Run {
    /// One column of the per-trial CSV.
    pub fn column(&self, name: &str) -> impl Iterator<Item = f64> {
        let mut files = std::fs::read_dir(self.out.path().join("trials")).expect("a result folder");
        let path = files.next().and_then(Result::ok).expect("a CSV").path();
        let mut reader = csv::Reader::from_path(path).expect("a CSV");
        let at = reader
            .headers()
            .expect("a header")
            .iter()
            .position(|heading| heading == name);
        let at = at.expect("the column");
        reader
            .into_records()
            .map(move |row| row.expect("a row")[at].parse().expect("a number"))
    }

    /// Tries a second.
    pub fn rate(&self) -> f64 {
        self.column("tries").sum::<f64>() / self.seconds
    }
}
