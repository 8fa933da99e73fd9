//! The program as a user runs it. These tests share one binary, which is quicker to build.

mod analysis;
#[cfg(unix)]
mod baselines;
#[cfg(unix)]
mod check_command;
#[cfg(unix)]
mod checkers;
mod common;
mod comparing;
mod curves;
mod enumerate;
mod estimate;
mod export;
mod families;
mod figures;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod file_systems;
mod first_release;
mod gpu;
mod grading;
#[cfg(target_os = "linux")]
mod inheritance;
#[cfg(unix)]
mod interruptions;
mod layout;
#[cfg(unix)]
mod lost_files;
mod manual;
mod marks;
mod metrics;
#[cfg(target_os = "linux")]
mod misbehaving;
mod own_algorithm;
mod pages;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod quality;
mod refusals;
mod released;
mod run;
mod searches;
mod shards;
#[cfg(target_os = "linux")]
mod slurm;
mod snapshots;
mod solve;
mod systems;
mod tables;
mod top_up;
#[cfg(unix)]
mod turns;
#[cfg(unix)]
mod workers;

/// A little of everything: drawing, stepping, limits, a restart policy, enumerations and claims.
const MIXED: &str = r#"
seed = 5
trials = 300

[[case]]
algorithm = ["magic-random", "magic-end-of-row"]
n = 3
max_tries = 70_000
trials = 20

[[case]]
algorithm = ["queens-hill-climb", "queens-min-conflicts", "queens-swap", "magic-repair", "magic-adaptive"]
n = 6
restart = ["stuck", "luby"]
cutoff = 30
max_steps = 2000
trials = 23

[[case]]
algorithm = "queens-hill-climb"
n = 8

[[enumeration]]
problem = ["magic", "queens"]
n = 4

[[claim]]
case = "queens-hill-climb+n=8"
statistic = "mean_tries"
value = 7
tolerance = 0.5
source = "=1+1"

[[claim]]
case = "magic+n=4"
statistic = "count"
value = 7040
"#;

fn mixed() -> common::Sandbox {
    let sandbox = common::Sandbox::new();
    sandbox.write("mixed.toml", MIXED);
    sandbox
}
