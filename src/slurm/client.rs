//! Calls Slurm's own commands.

use std::io::Write;
use std::process::{Command, Stdio};

use super::script::Submission;
use super::settings::is_withheld;
use crate::error::{Error, Result};
use crate::text::quoted;

fn call(program: &str, arguments: &[impl AsRef<str>], input: &str) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments.iter().map(AsRef::as_ref));
    for (name, _) in std::env::vars_os() {
        if is_withheld(&name.to_string_lossy()) {
            command.env_remove(name);
        }
    }
    let child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let output = child.and_then(|mut child| {
        // A program that refuses its arguments reads nothing, and its message says why.
        let _ = child
            .stdin
            .take()
            .map(|mut stdin| stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    let output = output.map_err(|error| {
        Error::Failure(format!(
            "cannot run {program}: {error}; run this on a Slurm login node, or see the scripts with --dry-run"
        ))
    })?;
    if !output.status.success() {
        let remedy = match program {
            "sbatch" => "check the cluster, and the arguments after --",
            _ => "run the same command again when the cluster answers",
        };
        return Err(Error::Failure(format!(
            "{program} failed; {remedy}:\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// `arguments`, for a command that is to go to `cluster` and not to the local one.
fn addressed(cluster: Option<&str>, arguments: &[impl AsRef<str>]) -> Vec<String> {
    let address = cluster.map(|name| format!("--clusters={name}"));
    let arguments = arguments.iter().map(|word| word.as_ref().to_owned());
    address.into_iter().chain(arguments).collect()
}

pub(super) fn ask(
    program: &str,
    cluster: Option<&str>,
    arguments: &[impl AsRef<str>],
) -> Result<String> {
    call(program, &addressed(cluster, arguments), "")
}

pub(super) fn check_installed() -> Result<()> {
    ask("sbatch", None, &["--version"]).map(drop)
}

/// A job as `sbatch --parsable` names it: `number`, or `number;cluster`.
#[derive(Clone, Debug)]
pub(crate) struct JobId {
    pub(super) number: u64,
    pub(super) cluster: Option<String>,
}

impl JobId {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut parts = line.trim().split(';');
        Some(Self {
            number: parts.next()?.parse().ok()?,
            cluster: parts.next().map(str::to_owned),
        })
    }

    pub(super) fn line(&self) -> String {
        let cluster = self.cluster.as_ref().map(|name| format!(";{name}"));
        format!("{}{}\n", self.number, cluster.unwrap_or_default())
    }
}

pub(crate) fn numbers(jobs: &[JobId]) -> Vec<String> {
    jobs.iter().map(|job| job.number.to_string()).collect()
}

/// The jobs of a submission are all on one cluster.
pub(crate) fn cluster_of(jobs: &[JobId]) -> Option<&str> {
    jobs.first()?.cluster.as_deref()
}

/// Has Slurm judge a rehearsal, which makes no job.
pub(super) fn rehearse(rehearsal: &Submission) -> Result<()> {
    call("sbatch", &rehearsal.arguments, &rehearsal.script).map(drop)
}

/// A job that is `held` does not start before [`release`].
pub(super) fn submit(submission: &Submission, held: bool) -> Result<JobId> {
    let mut arguments = submission.arguments.clone();
    if held {
        arguments.push("--hold".to_owned());
    }
    let answer = call("sbatch", &arguments, &submission.script)?;
    // A site's wrapper may print more around the job.
    answer.lines().rev().find_map(JobId::parse).ok_or_else(|| {
        Error::Failure(format!(
            "sbatch answered {} in place of a job's number; check the arguments after --",
            quoted(answer.trim())
        ))
    })
}

pub(super) fn release(jobs: &[JobId]) -> Result<()> {
    let list = numbers(jobs).join(",");
    ask("scontrol", cluster_of(jobs), &["release", &list]).map(drop)
}

pub(super) fn cancel(jobs: &[JobId]) -> Result<()> {
    if jobs.is_empty() {
        return Ok(());
    }
    ask("scancel", cluster_of(jobs), &numbers(jobs)).map(drop)
}

/// What the user would type to [`cancel`] these jobs.
pub(super) fn cancel_command(jobs: &[JobId]) -> String {
    let arguments = addressed(cluster_of(jobs), &numbers(jobs));
    format!("scancel {}", arguments.join(" "))
}
