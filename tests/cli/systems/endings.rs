//! Limits, the figures of a trial, and what is left afterwards.

use std::process::Stdio;

use super::puppet::wait_until;
use super::{Stage, cells, is_wine};
use crate::common::Record;

/// They are empty if they cannot be known, and else cover that much work and memory.
fn assert_figures(row: &Record, are_known: bool, (seconds, megabytes): (f64, f64)) {
    let figures = ["cpu_seconds", "peak_bytes"].map(|name| row[name].parse::<f64>().ok());
    if are_known && !is_wine() {
        let [cpu, peak] = figures.map(Option::unwrap);
        assert!((seconds - 0.02..seconds + 0.5).contains(&cpu), "{row:?}");
        assert!(
            (megabytes..megabytes + 50.0).contains(&(peak / 1e6)),
            "{row:?}"
        );
    } else {
        assert_eq!(figures, [None; 2], "{row:?}");
    }
}

#[test]
fn the_figures_cover_a_child_that_is_waited_for() {
    for stage in Stage::each_kind() {
        stage.plan("wrap hold=60 work=0.3", "", "trials = 1");
        assert_figures(&stage.run(0)[0], true, (0.3, 60.0));
    }
}

#[test]
fn a_child_that_is_left_behind_is_ended_and_counted_or_leaves_no_figures() {
    for stage in Stage::each_kind() {
        let steps = "leave=hold=60,work=0.3,live=child,sleep=999 await=child.alive";
        stage.plan(steps, "", "trials = 1");
        let rows = stage.run(0);
        assert_eq!(rows[0]["outcome"], "solved");
        assert_figures(&rows[0], stage.counts_orphans, (0.3, 60.0));
        assert!(!stage.is_alive("child"));
    }
}

#[test]
fn at_a_limit_a_program_behind_a_wrapper_has_its_second() {
    for stage in Stage::each_kind() {
        // The wrapper dies at once. In trial 1 its child has to be killed.
        let steps = "wrap trial={trial} catch-the-limit live={trial} hold=60 work=0.1 \
            await-the-limit sleep=0.1 'say=steps: 9' 1:sleep=999";
        stage.plan(steps, "", "trials = 2\nmax_seconds = 2");
        let rows = stage.run(0);
        assert_eq!(cells(&rows, ["outcome", "steps"]), ["max_seconds,9"; 2]);
        for row in &rows {
            assert!((2.0..3.0).contains(&row["seconds"].parse().unwrap()));
            assert_figures(row, stage.counts_orphans, (0.1, 60.0));
            assert!(!stage.is_alive(&row["trial"]));
        }
    }
}

#[test]
fn the_memory_limit_holds_for_all_processes_together() {
    for stage in Stage::each_kind() {
        let steps = "leave=hold=60,sleep=999 hold=60 sleep=999";
        stage.plan(steps, "max_memory = '110M'", "trials = 1\nmax_seconds = 60");
        assert_eq!(stage.run(0)[0]["outcome"], "max_memory");
    }
}

/// Trial 1 hangs with a child, until it is let go.
const HANGING: &str = "trial={trial} write={scratch}/file 1:live=leader \
    1:leave=live=child,sleep=999 1:await=go";
const RUN: &str = "run p.toml --threads 1 --out out";

fn assert_goes_on(stage: &Stage) {
    stage.write("go", "");
    stage.prints(0, RUN);
    assert_eq!(cells(&stage.rows(), ["outcome"]), ["solved"; 3]);
}

#[test]
fn nothing_outlives_a_kill_of_lasvegas() {
    for stage in Stage::each_kind() {
        stage.plan(HANGING, "", "trials = 3");
        let mut run = stage.lasvegas(RUN).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| stage.path("child.alive").exists());
        assert!(stage.is_alive("leader") && stage.is_alive("child"));
        run.kill().and_then(|()| run.wait()).unwrap();
        wait_until(|| !stage.is_alive("leader") && !stage.is_alive("child"));
        wait_until(|| !stage.has_temporary_files());
        assert_goes_on(&stage);
    }
}

#[cfg(unix)]
fn run_until_ctrl_c(stage: &Stage) -> Option<i32> {
    let is_hanging = || stage.path("child.alive").exists();
    let run = crate::interruptions::start(stage.lasvegas(RUN), is_hanging);
    crate::interruptions::stop(run, "INT").0
}

#[cfg(windows)]
fn run_until_ctrl_c(stage: &Stage) -> Option<i32> {
    use std::os::windows::process::CommandExt;
    let mut user = std::process::Command::new(std::env::current_exe().unwrap());
    user.args(super::puppet::FLAGS.split(' '));
    user.args(["interrupt=child.alive", crate::common::PROGRAM]);
    stage.place(user.args(RUN.split(' ')));
    user.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
    user.output().unwrap().status.code()
}

#[test]
fn ctrl_c_ends_all_programs_and_keeps_the_finished_rows() {
    for stage in Stage::each_kind() {
        stage.plan(HANGING, "", "trials = 3");
        assert_eq!(run_until_ctrl_c(&stage), Some(130));
        assert!(!stage.is_alive("leader") && !stage.is_alive("child"));
        assert!(!stage.has_temporary_files());
        assert_eq!(cells(&stage.rows(), ["trial", "outcome"]), ["0,solved"]);
        assert_goes_on(&stage);
    }
}
