//! The batch scripts, and the sbatch arguments that go with them.
//!
//! Options are arguments and not `#SBATCH` lines, whose quoting is Slurm's own. In a script, all
//! text of the user's is quoted for the shell.

use std::path::Path;

use super::folder::{EXPERIMENT, JobFolder};
use super::layout::{Array, TaskLayout};
use super::settings::SbatchOptions;
use crate::error::{At, Error, Result};
use crate::text::{quoted, ranges};

/// One call of sbatch.
pub(super) struct Submission {
    pub(super) arguments: Vec<String>,
    pub(super) script: String,
}

pub(crate) struct Scripts {
    shards: u64,
    /// Quoted for the shell.
    program: String,
    out: String,
    /// `run`'s options.
    flags: String,
    /// The logs' folder, as the start of an sbatch file name pattern.
    logs: String,
    /// The user's own, and the folder's mark.
    comment: String,
    pub(super) settings: SbatchOptions,
}

/// Quotes a text as one word of a shell.
pub(crate) fn quote(text: &str) -> String {
    shlex::try_quote(text)
        .expect("no path or argument holds a NUL")
        .into_owned()
}

/// Slurm drops backslashes from a log's name, and cannot be told not to.
fn text_of(path: &Path) -> Result<&str> {
    let is_plain = |text: &&str| !text.contains(|c: char| c.is_control() || c == '\\');
    path.to_str().filter(is_plain).ok_or_else(|| {
        Error::Input(format!(
            "Slurm cannot use {}; choose a path in UTF-8 with no backslash or control character",
            quoted(&path.to_string_lossy())
        ))
    })
}

/// The `--out` that a script was made for, if it is one of ours.
pub(super) fn out_of(script: &str) -> Option<String> {
    let out = script.lines().find_map(|line| line.strip_prefix("out="))?;
    let reads_it = script.contains("\"$out/shards");
    shlex::split(out)?.pop().filter(|_| reads_it)
}

impl Scripts {
    pub(crate) fn new(
        folder: &JobFolder,
        threads: Option<u64>,
        flags: &[String],
        settings: SbatchOptions,
    ) -> Result<Self> {
        let program = std::env::current_exe().at("find", Path::new("this program"))?;
        // SLURM_CPUS_PER_TASK is set only where the job asked for a number.
        let allotted = r#""${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}""#.to_owned();
        let threads = threads.map_or(allotted, |threads| threads.to_string());
        Ok(Self {
            shards: folder.shards,
            program: quote(text_of(&program)?),
            out: quote(text_of(&folder.out)?),
            flags: [&[format!("--threads {threads}")], flags]
                .concat()
                .join(" "),
            logs: text_of(&folder.slurm("logs"))?.replace('%', "%%"),
            comment: match &settings.comment {
                // squeue shows a job on one line.
                Some(own) => format!("{} {}", own.replace('\n', " "), folder.mark()),
                None => folder.mark(),
            },
            settings,
        })
    }

    pub(super) fn cluster(&self) -> Option<&str> {
        self.settings.cluster.as_deref()
    }

    /// Our arguments that the user's may override, and then the user's.
    fn arguments(&self, name: &str, log: &str) -> Vec<String> {
        let mut arguments = vec![
            format!("--job-name=lasvegas-{name}"),
            format!("--output={}/{name}-{log}.log", self.logs),
            "--open-mode=append".to_owned(),
            "--requeue".to_owned(),
        ];
        arguments.extend(self.cluster().map(|name| format!("--clusters={name}")));
        arguments.extend(self.settings.arguments.iter().cloned());
        arguments
    }

    fn submission(&self, name: &str, log: &str, essential: Vec<String>, body: &str) -> Submission {
        let mut arguments = self.arguments(name, log);
        arguments.push("--parsable".to_owned());
        arguments.push(format!("--comment={}", self.comment));
        arguments.extend(essential);
        Submission {
            arguments,
            script: format!("#!/bin/sh\nout={}\n{body}\n", self.out),
        }
    }

    /// Asks whether Slurm would take so many jobs. The user's arguments come last here, so that
    /// one which lacks its value is refused, and does not swallow one of ours.
    pub(super) fn rehearsal(&self, jobs: u64) -> Submission {
        let mut arguments = vec!["--test-only".to_owned()];
        if jobs > 1 {
            arguments.push(format!("--array=0-{}", jobs - 1));
        }
        arguments.extend(self.arguments("shard", "%j"));
        Submission {
            arguments,
            script: "#!/bin/sh\n".to_owned(),
        }
    }

    /// A job that asks for what a task does, does nothing, and leaves nothing behind.
    pub(super) fn probe(&self) -> Submission {
        let mut arguments = self.arguments("probe", "%j");
        let quiet = [
            "--output=/dev/null",
            "--error=/dev/null",
            "--mail-type=NONE",
        ];
        arguments.extend(quiet.into_iter().chain(["--parsable"]).map(String::from));
        Submission {
            arguments,
            script: "#!/bin/sh\n".to_owned(),
        }
    }

    /// The command for `$shard`. The number of shards is written out: Slurm's task count is only
    /// that of one array.
    fn run(&self) -> String {
        let (of, program, flags) = (self.shards, &self.program, &self.flags);
        format!(
            "{program} run \"$out/slurm/{EXPERIMENT}\" \\\n    \
             --shard \"$shard/{of}\" --out \"$out/shards/$shard-of-{of}\" \\\n    \
             {flags}"
        )
    }

    /// Only the batch script's own process gets time to stop. So the program takes its place, or
    /// else the script passes a signal on and waits.
    fn body(&self, array: &Array) -> String {
        let list = |shards: &[u64]| {
            let shards: Vec<String> = shards.iter().map(u64::to_string).collect();
            format!("shards='{}'", shards.join(" "))
        };
        let choice = match array {
            Array::Plain { offset, .. } => {
                let run = self.run();
                return format!("shard=$((SLURM_ARRAY_TASK_ID + {offset}))\nexec {run}");
            }
            Array::Folded(tasks) => {
                let arm =
                    |(index, shards): (u64, &Vec<u64>)| format!("{index}) {};;\n", list(shards));
                let arms: String = (1..).zip(tasks).map(arm).collect();
                format!("case $SLURM_ARRAY_TASK_ID in\n{arms}esac")
            }
            Array::Lone(shards) => list(shards),
        };
        format!(
            "{choice}\ntrap 'kill $!; wait; exit 143' INT TERM\n\
             for shard in $shards; do\n{} &\nwait $! || exit\ndone",
            self.run()
        )
    }

    pub(super) fn arrays(&self, layout: &TaskLayout) -> Vec<Submission> {
        let submission = |array: &Array| {
            let (log, essential) = match &array.indices()[..] {
                [] => ("%j", Vec::new()),
                indices => ("%A_%a", vec![format!("--array={}", ranges(indices))]),
            };
            self.submission("shard", log, essential, &self.body(array))
        };
        layout.arrays.iter().map(submission).collect()
    }

    pub(super) fn merge(&self, arrays: &[String]) -> Submission {
        let (of, program) = (self.shards, &self.program);
        let mut essential = Vec::new();
        if !arrays.is_empty() {
            essential.push(format!("--dependency=afterok:{}", arrays.join(":")));
            // Otherwise a failed shard leaves the merge pending for ever.
            essential.push("--kill-on-invalid-dep=yes".to_owned());
        }
        // Short relative names keep a hundred thousand shards within one command line.
        let body = format!(
            "cd \"$out/shards\" || exit 3\nexec {program} merge ./*-of-{of} --out \"$out\""
        );
        self.submission("merge", "%j", essential, &body)
    }

    /// Every call that would be made, as shell commands.
    pub(crate) fn preview(&self, layout: &TaskLayout) -> String {
        let mut submissions = self.arrays(layout);
        let jobs: Vec<String> = (1..=submissions.len())
            .map(|array| format!("ARRAY_{array}"))
            .collect();
        submissions.push(self.merge(&jobs));
        let commands = submissions.iter().map(|Submission { arguments, script }| {
            let arguments: Vec<String> = arguments.iter().map(|argument| quote(argument)).collect();
            format!(
                "sbatch \\\n    {} <<'END'\n{script}END",
                arguments.join(" \\\n    ")
            )
        });
        commands.collect::<Vec<_>>().join("\n\n")
    }
}
