//! `lasvegas slurm` against tests/slurm/mock, which stands in for Slurm's commands.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Sandbox, files, source};

const SLURM: &str = "slurm small.toml --shards 5 --out out";

struct Cluster(Sandbox);

impl Cluster {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let case = "trials = 10\n[[case]]\nalgorithm = 'queens-hill-climb'\nn = 5\n";
        sandbox.write("small.toml", case);
        sandbox.write("cluster/queue", "");
        sandbox.write("cluster/calls", "");
        for name in ["sbatch", "squeue", "scontrol", "scancel"] {
            let link = sandbox.path("cluster").join(name);
            std::os::unix::fs::symlink(source("tests/slurm/mock"), link).unwrap();
        }
        Self(sandbox)
    }

    /// The mock's settings are files.
    fn set(&self, name: &str, text: &str) {
        self.0.write(format!("cluster/{name}"), text);
    }

    fn unset(&self, name: &str) {
        fs::remove_file(self.0.path("cluster").join(name)).unwrap();
    }

    fn on_cluster(&self, mut command: Command) -> Command {
        let path = format!("{}:/usr/bin:/bin", self.0.path("cluster").display());
        command.env_clear().env("PATH", path);
        command
    }

    fn command(&self, more: &str) -> Command {
        self.on_cluster(self.0.command(&format!("{SLURM} {more}")))
    }

    fn exits(&self, code: i32, more: &str) -> String {
        ended(code, self.command(more).output().unwrap())
    }

    fn shell(&self, line: &str) {
        let mut shell = self.on_cluster(Command::new("sh"));
        ended(0, shell.args(["-c", line]).output().unwrap());
    }

    /// Does what a refusal says between backquotes.
    fn follow(&self, refusal: &str) {
        self.shell(refusal.split('`').nth(1).unwrap());
    }

    /// Runs every queued job.
    fn drain(&self) {
        self.shell("scontrol drain");
    }

    fn kill_at_job(&self, job: u32, more: &str) {
        self.set("kill-at", &job.to_string());
        let status = self.command(more).output().unwrap().status;
        assert_eq!(status.signal(), Some(9));
    }

    fn calls(&self, with: &str) -> Vec<String> {
        let calls = self.0.read("cluster/calls");
        let calls = calls.lines().filter(|call| call.contains(with));
        calls.map(str::to_owned).collect()
    }

    fn submissions(&self) -> Vec<String> {
        self.calls("--parsable")
    }

    /// The indices of each array that was submitted.
    fn arrays(&self) -> Vec<String> {
        let indices = |call: &String| Some(call.split_once("--array=")?.1.to_owned());
        self.submissions().iter().filter_map(indices).collect()
    }

    fn queued(&self) -> usize {
        self.0.read("cluster/queue").lines().count()
    }

    fn assert_merged(&self, more: &str) {
        self.0.ok(&format!("run small.toml --out whole {more}"));
        let [out, whole] = ["out", "whole"].map(|dir| files(&self.0.path(dir).join("trials")));
        assert_eq!(out, whole);
    }
}

/// All that a command printed.
fn ended(code: i32, output: Output) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_reused_number_is_not_taken_for_our_job() {
    let cluster = Cluster::new();
    cluster.exits(0, "");
    // The controller starts afresh, and gives 1 and 2 to the same experiment in another folder.
    cluster.set("queue", "");
    cluster.set("last", "0");
    let other = cluster.0.command("slurm small.toml --shards 5 --out out2");
    ended(0, cluster.on_cluster(other).output().unwrap());
    has(&cluster.exits(0, ""), "as job 3");
    has(&cluster.exits(2, ""), "`scancel 3 4`");
}

#[test]
fn our_jobs_are_known_by_any_path_and_without_their_record() {
    let cluster = Cluster::new();
    cluster.exits(0, "-- --comment 'a|b' -J mine -o log");
    has(&cluster.submissions()[0], "--comment=a|b lasvegas:/");
    std::os::unix::fs::symlink("out", cluster.0.path("link")).unwrap();
    let linked = cluster.0.command("slurm small.toml --shards 5 --out link/");
    let refusal = ended(2, cluster.on_cluster(linked).output().unwrap());
    has(&refusal, "`scancel 1 2`");
    fs::remove_dir_all(cluster.0.path("out")).unwrap();
    cluster.follow(&cluster.exits(2, ""));
    cluster.exits(0, "");
}

#[test]
fn jobs_of_the_first_release_are_known_by_their_scripts() {
    let cluster = Cluster::new();
    cluster.exits(0, "");
    fs::remove_file(cluster.0.path("out/slurm/submission.json")).unwrap();
    assert_eq!(cluster.0.read("out/slurm/jobs"), "1\n2\n");
    cluster.set("queue", "1|1|None|(null)\n2|2|None|(null)\n");
    has(
        &cluster.exits(2, ""),
        "add --wait to wait for them, or run `scancel 1 2`",
    );
    cluster.set("1.script", "#!/bin/sh\nout=$HOME/thesis\nmake\n");
    has(&cluster.exits(2, ""), "`scancel 2`");
}

#[test]
fn a_killed_submission_is_found_and_completed() {
    let cluster = Cluster::new();
    cluster.set("config", "MaxArraySize = 4\n");
    // Slurm has the second array, and lasvegas never hears its number.
    cluster.kill_at_job(2, "");
    assert_eq!(cluster.0.read("out/slurm/jobs"), "1\n");
    let refusal = cluster.exits(2, "");
    has(&refusal, "add --wait to complete it, or run `scancel 1 2`");
    cluster.set("prompt", "");
    cluster.exits(0, "--wait");
    assert_eq!(cluster.arrays(), ["1-3", "1-2"]);
    cluster.assert_merged("");
}

#[test]
fn force_deletes_nothing_until_slurm_has_every_job() {
    let cluster = Cluster::new();
    cluster.exits(0, "");
    cluster.drain();
    let results = || {
        let mut files = files(&cluster.0.path("out"));
        files.retain(|path, _| !path.starts_with("slurm"));
        files
    };
    let before = results();
    for word in [
        "--test-only",
        "--test",
        "-vh",
        "--usage",
        "-V",
        "-Q",
        "job.sh",
    ] {
        let refusal = cluster.exits(2, &format!("--force -- {word}"));
        has(&refusal, "cannot be passed to sbatch");
    }
    cluster.set("refuse-at", "4");
    has(&cluster.exits(3, "--force"), "Socket timed out");
    assert_eq!(cluster.queued(), 0);
    cluster.unset("refuse-at");
    cluster.kill_at_job(5, "--force --seed 1");
    assert_eq!(results(), before);

    cluster.exits(0, "--force --seed 1");
    assert!(results().is_empty());
    assert_eq!(cluster.calls("scancel"), ["scancel 3", "scancel 4 5"]);
    cluster.drain();
    cluster.assert_merged("--seed 1");
}

#[test]
fn the_environment_changes_nothing_unseen() {
    let cluster = Cluster::new();
    let mut command = cluster.command("");
    command.envs([
        ("SBATCH_WAIT", "1"),
        ("SBATCH_ARRAY_INX", "1-9"),
        ("SBATCH_CLUSTERS", "far"),
        ("SBATCH_PARTITION", "long"),
        ("SQUEUE_STATES", "R"),
        ("SLURM_CPUS_PER_TASK", "64"),
    ]);
    let text = ended(0, command.output().unwrap());
    has(&text, "Ignoring SBATCH_ARRAY_INX, SBATCH_WAIT");
    has(&text, "also reads SBATCH_PARTITION");
    has(&text, "as SBATCH_CLUSTERS asks");
    assert_eq!(cluster.0.read("cluster/seen"), "SBATCH_PARTITION=long\n");
    assert_eq!(
        cluster.calls("--clusters=far").len(),
        cluster.calls("").len() - 1
    );

    // The jobs are looked for where they went, and the remedy goes there too.
    let refusal = cluster.exits(2, "");
    has(&refusal, "`scancel --clusters=far 1 2`");
    cluster.follow(&refusal);
    cluster.exits(0, "");
}

#[test]
fn of_several_clusters_one_takes_every_job() {
    for (words, variable) in [
        ("--clusters=a,b", "OTHER"),
        ("-M a,b", "OTHER"),
        ("-Mall", "OTHER"),
        ("", "SBATCH_CLUSTERS"),
        ("", "SLURM_CLUSTERS"),
    ] {
        let cluster = Cluster::new();
        // Left to choose for each job, sbatch would part them.
        cluster.set("soonest", "b\na\nb\n");
        let submit = || {
            let mut command = cluster.command(&format!("-- {words}"));
            command.env(variable, "a,b").output().unwrap()
        };
        has(&ended(0, submit()), "The jobs are on the cluster `b`");
        has(&ended(2, submit()), "`scancel --clusters=b 2 3`");
        assert_eq!(cluster.0.read("cluster/soonest"), "a\nb\n");
        assert_eq!(cluster.0.read("cluster/queue-b").lines().count(), 2);
        cluster.shell("scontrol --clusters=b drain");
        cluster.assert_merged("");
    }
}

#[test]
fn sbatchs_own_wait_waits_for_the_merge() {
    let cluster = Cluster::new();
    cluster.set("prompt", "");
    has(&cluster.exits(0, "-- --wait -vW"), "10 of 10 trials solved");
    assert!(cluster.calls("--wait").is_empty() && cluster.calls("-W").is_empty());
}

#[test]
fn every_limit_is_kept_and_the_result_is_the_same() {
    let tasks = "SchedulerParameters     = bf_window=9,max_array_tasks=2\n";
    let user = "MaxJobs=4(0) MaxSubmitJobs=6(2) GrpSubmitJobs=N(2) MaxSubmitJobsPU=2(0)";
    let cases: [(&str, &str, &str, &[&str]); 8] = [
        ("", "", "6", &["1-5"]),
        ("", "", "5", &["1-3"]),
        ("", "", "2", &["1"]),
        (
            "MaxArraySize            = 3\n",
            "",
            "99",
            &["1-2", "1-2", "1"],
        ),
        (tasks, "", "99", &["1-2", "1-2", "1"]),
        ("MaxArraySize = 3\n", user, "4", &["1-2", "1"]),
        ("MaxArraySize = 3\nMaxJobCount = 6\n", "", "5", &["1-2"]),
        ("MaxArraySize = 0\n", "", "99", &[]),
    ];
    for (config, accounts, room, arrays) in cases {
        let cluster = Cluster::new();
        cluster.set("config", config);
        cluster.set("accounts", accounts);
        cluster.set("room", room);
        cluster.exits(0, "");
        assert_eq!(cluster.arrays(), arrays, "{config} {room}");
        cluster.drain();
        cluster.assert_merged("");
    }
}

#[test]
fn a_task_of_several_shards_passes_a_signal_on_and_stops() {
    let cluster = Cluster::new();
    let endless = "trials = 1e6\n[[case]]\nalgorithm = 'magic-random'\nn = 4\n";
    cluster.0.write("small.toml", endless);
    cluster.set("room", "2");
    cluster.exits(0, "");
    let mut task = Command::new("sh");
    task.arg(cluster.0.path("cluster/1.script"));
    task.env("SLURM_ARRAY_TASK_ID", "1").stderr(Stdio::piped());
    let task = task.spawn().unwrap();
    let started = cluster.0.path("out/shards/1-of-5/run.json");
    let deadline = Instant::now() + Duration::from_secs(60);
    while !started.exists() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    cluster.shell(&format!("kill {}", task.id()));
    has(&ended(143, task.wait_with_output().unwrap()), "interrupted");
    assert!(!cluster.0.path("out/shards/2-of-5").exists());
}

#[test]
fn a_full_queue_is_refused_until_it_has_room() {
    let cluster = Cluster::new();
    for room in ["0", "1"] {
        cluster.set("room", room);
        has(&cluster.exits(3, ""), "no room for two more jobs");
    }
    assert!(cluster.submissions().is_empty());
    // Drained nodes fail a rehearsal, and take a real job.
    cluster.set("drained", "");
    cluster.set("room", "4");
    has(&cluster.exits(0, ""), "a task runs up to 2 in turn");
}

#[test]
fn a_full_controller_is_known_by_the_words_of_old_and_new_slurm() {
    for words in [
        "Resource temporarily unavailable",
        "MaxJobCount limit reached",
    ] {
        let cluster = Cluster::new();
        cluster.set("full", &format!("allocation failure: {words}"));
        cluster.set("room", "0");
        has(&cluster.exits(3, ""), "no room for two more jobs");
        assert!(cluster.submissions().is_empty());
        cluster.set("room", "4");
        has(&cluster.exits(0, ""), "a task runs up to 2 in turn");
    }
}

#[test]
fn a_folder_whose_path_is_too_long_for_a_comment_still_knows_its_jobs() {
    let cluster = Cluster::new();
    let line = format!(
        "slurm small.toml --shards 2 --out {}",
        "folder/".repeat(150)
    );
    let submit = || cluster.on_cluster(cluster.0.command(&line)).output();
    ended(0, submit().unwrap());
    fs::remove_dir_all(cluster.0.path("folder")).unwrap();
    has(&ended(2, submit().unwrap()), "`scancel 1 2`");
}

#[test]
fn a_dry_run_asks_for_the_limits_and_needs_no_slurm() {
    let cluster = Cluster::new();
    cluster.set("config", "MaxJobCount = 6\n");
    has(&cluster.exits(0, "--dry-run"), "shards='1 2 3 4 5'");
    assert_eq!(cluster.calls(""), ["scontrol show config"]);
    let bare = |more| cluster.command(more).env("PATH", "none").output().unwrap();
    has(&ended(3, bare("")), "--dry-run");
    has(&ended(0, bare("--dry-run")), "--array=1-5");
    assert!(!cluster.0.path("out").exists());
}

#[test]
fn wait_attaches_only_to_the_same_work() {
    let cluster = Cluster::new();
    cluster.exits(0, "");
    cluster.drain();
    cluster.exits(0, "--trials 12");
    for other in ["--trials 13", "--trials 12 --force"] {
        let refusal = cluster.exits(2, &format!("--wait {other}"));
        has(&refusal, "from another command");
    }
    cluster.drain();
    cluster.exits(0, "--force");
    cluster.set("prompt", "");
    let text = cluster.exits(0, "--force --wait");
    has(&text, "Waiting for job 5, 6");
    has(&text, "queens-hill-climb");
    assert_eq!(cluster.submissions().len(), 6);
    cluster.assert_merged("");
}

#[test]
fn a_closed_pipe_neither_cuts_the_submission_short_nor_hides_a_failure() {
    let cluster = Cluster::new();
    cluster.set("prompt", "");
    cluster.set("lose-task", "2");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = cluster.command("--wait");
    let text = ended(3, command.stdout(Stdio::from(writer)).output().unwrap());
    has(&text, "shard 2 did not finish");
    assert_eq!(cluster.submissions().len(), 2);
    assert_eq!(cluster.calls("squeue").len(), 2);

    cluster.unset("lose-task");
    has(&cluster.exits(0, ""), "Submitted shards 2 of 5");
    cluster.drain();
    cluster.assert_merged("");
}

#[test]
fn tasks_run_the_programs_and_files_that_were_submitted() {
    let cluster = Cluster::new();
    let text = "trials = 1\n[[program]]\ncommand = 'cat {instance}'\n[[case]]\nalgorithm = 'cat'\ninstance = '*.in'";
    cluster.0.write("small.toml", text);
    cluster.0.write("a \"$(b)\";.in", "steps: 7");
    cluster.exits(0, "--metrics");
    assert!(
        cluster
            .exits(0, "--metrics --dry-run")
            .contains(" --metrics")
    );

    // The copy lies in another folder, and a file that came later is none of its business.
    cluster.0.write("later.in", "steps: 8");
    let task = "run out/slurm/experiment.toml --out task";
    cluster.0.ok(task);
    let rows = crate::programs::rows(&cluster.0, "task");
    assert_eq!(crate::programs::column(&rows, "steps"), ["7"]);
    cluster.0.write("a \"$(b)\";.in", "steps: 9");
    (cluster.0).refuses(2, task, "has changed since the experiment was submitted");
}

#[test]
fn crashed_trials_are_made_again_by_their_own_shards() {
    let cluster = Cluster::new();
    let program = "[[program]]\nname = 'flaky'\ncommand = 'sh flaky.sh {trial}'\n";
    cluster.0.write(
        "small.toml",
        format!("trials = 10\n{program}[[case]]\nalgorithm = 'flaky'"),
    );
    cluster.0.write("flaky.sh", "test $1 != 2 -o ! -e outage");
    cluster.0.write("outage", "");
    cluster.exits(0, "");
    cluster.drain();
    let before = cluster.0.read("out/trials/flaky.csv");
    assert_eq!(before.matches("crashed").count(), 1);
    has(&cluster.exits(1, ""), "Nothing to submit");

    fs::remove_file(cluster.0.path("outage")).unwrap();
    has(
        &cluster.exits(0, "--retry-crashed --dry-run"),
        "'--array=3'",
    );
    has(&cluster.exits(0, "--retry-crashed"), "shards 3 of 5");
    cluster.drain();
    let after = cluster.0.read("out/trials/flaky.csv");
    assert_eq!(after.matches(",solved,").count(), 10);
    assert_eq!(after.lines().last(), before.lines().last());
    assert_eq!(cluster.0.found("report out")["cases"][0]["retried"], 1);
    has(&cluster.exits(0, "--retry-crashed"), "Nothing to submit");
}
