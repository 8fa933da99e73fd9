//! The real host code and kernel, on PoCL. It takes seconds to build each case's kernel, and keeps
//! them under target/tmp.

use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use crate::common::Sandbox;

/// Where this is set, a missing device fails the tests instead of skipping them.
const REQUIRED: &str = "LASVEGAS_TEST_OPENCL";
const QUICK: &str = "run --algorithm magic-end-of-row -n 3 --trials 100";

/// The flags that choose PoCL's device, if there is one.
static POCL: LazyLock<Option<String>> = LazyLock::new(|| {
    let list = Sandbox::new().ok("list --devices");
    let row = list.lines().find(|row| row.contains("Portable Computing"));
    let name = row.and_then(|row| row.split(['-', ' ']).next());
    assert!(
        name.is_some() || std::env::var_os(REQUIRED).is_none(),
        "{list}"
    );
    if name.is_none() {
        // Unlike `eprintln!`, this is not captured.
        let skipped = "\nno PoCL: the tests of the GPU kernel and its host code are left out\n";
        std::io::stderr().write_all(skipped.as_bytes()).unwrap();
    }
    name.map(|name| format!("--kernel gpu --device {name}"))
});

fn command(sandbox: &Sandbox, line: &str, variables: &[(&str, &str)]) -> Command {
    let mut command = sandbox.command(line);
    command
        .env(
            "POCL_CACHE_DIR",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/pocl"),
        )
        .env("POCL_WORK_GROUP_METHOD", "loops")
        .envs(variables.iter().copied());
    command
}

/// The standard output and then the messages of a command that must end with this code.
fn exits(sandbox: &Sandbox, code: i32, line: &str, variables: &[(&str, &str)]) -> String {
    let output = command(sandbox, line, variables).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "lasvegas {line}\n{text}");
    text
}

fn kernels(sandbox: &Sandbox) -> Vec<String> {
    let manifest = std::fs::read(sandbox.path("out/run.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let sittings = manifest["sittings"].as_array().into_iter().flatten();
    Vec::from_iter(sittings.map(|sitting| sitting["kernel"].as_str().unwrap().to_owned()))
}

/// Every block holds dozens of rejected words, and the audits compare their checksums.
fn assert_rows_of_the_portable_kernel(gpu: &str, cases: &[(&str, u32, &str, u32)]) {
    let sandbox = Sandbox::new();
    let case = |(algorithm, n, limits, trials): &(&str, u32, &str, u32)| {
        format!("[[case]]\nalgorithm='{algorithm}'\nn={n}\nmax_tries=[{limits}]\ntrials={trials}\n")
    };
    sandbox.write("all.toml", String::from_iter(cases.iter().map(case)));
    let run = "run all.toml --seed 2026 --solutions";
    exits(&sandbox, 0, &format!("{run} --out out {gpu}"), &[]);
    sandbox.ok(&format!("{run} --out cpu --kernel portable"));
    sandbox.assert_same("out", "cpu");
    assert!(kernels(&sandbox)[0].starts_with("gpu: "));
}

#[test]
fn a_device_gives_the_rows_of_the_portable_kernel() {
    let Some(gpu) = &*POCL else { return };
    // Trial 0 succeeds at try 349, and at try 695,267 in the eleventh block.
    let cases = [
        ("magic-end-of-row", 3, "1, 348, 349, 65536, 1e9", 150),
        ("magic-pairs", 4, "695266, 695267, 1e9", 8),
        ("magic-random", 4, "200001", 3),
        ("magic-end-of-row", 5, "200001", 3),
        ("queens-hill-climb", 6, "5", 20),
    ];
    assert_rows_of_the_portable_kernel(gpu, &cases);
}

#[test]
#[ignore = "slow: PoCL builds six more kernels"]
fn a_device_gives_the_rows_of_the_portable_kernel_at_the_other_sizes() {
    let Some(gpu) = &*POCL else { return };
    let cases = [
        ("magic-random", 3, "78183, 78184", 40),
        ("magic-end-of-row", 4, "3e6", 4),
        ("magic-random", 5, "200001", 3),
        ("magic-random", 6, "200001", 3),
        ("magic-end-of-row", 6, "200001", 3),
        ("magic-pairs", 6, "200001", 3),
    ];
    assert_rows_of_the_portable_kernel(gpu, &cases);
}

#[test]
fn shards_and_sittings_may_change_hardware_and_every_device_is_used() {
    let Some(gpu) = &*POCL else { return };
    let (sandbox, two) = (Sandbox::new(), [("POCL_DEVICES", "pthread pthread")]);
    let run = "run --algorithm magic-end-of-row -n 3 --shard 2/3";
    sandbox.ok(&format!("{run} --trials 6000 --out cpu --kernel portable"));
    for (trials, flags) in [
        (100, "--kernel gpu --device (2)"),
        (200, "--kernel portable"),
        (6000, gpu),
    ] {
        let line = format!("{run} --trials {trials} --out out {flags}");
        exits(&sandbox, 0, &line, &two);
    }
    sandbox.assert_same("out", "cpu");
    let kernels = kernels(&sandbox);
    let name = &kernels[0]["gpu: ".len()..kernels[0].len() - " (2)".len()];
    let both = format!("gpu: {name} (1), {name} (2)");
    assert_eq!(kernels, [&format!("gpu: {name} (2)"), "portable", &both]);
}

#[test]
fn a_kernel_that_drops_or_invents_solutions_is_caught_before_a_wrong_row_is_written() {
    let Some(gpu) = &*POCL else { return };
    // This one passes the self-test, and errs only in the jobs of two limits.
    let sly = "(tries==50001?0:tries==50002&&job==3?wanted:solved)";
    for (reported, limit, fault) in [
        ("0", 50_000, "missed a solution in its self-test"),
        (
            "wanted",
            50_000,
            "found a solution that is none in its self-test",
        ),
        (sly, 50_001, "missed a solution;"),
        (sly, 50_002, "found a solution that is none;"),
    ] {
        let (sandbox, flaw) = (Sandbox::new(), format!("-DREPORTED(solved)={reported}"));
        let run = format!("{QUICK} --max-tries {limit}");
        let flawed = [("POCL_EXTRA_BUILD_FLAGS", &*flaw)];
        let said = exits(&sandbox, 3, &format!("{run} --out out {gpu}"), &flawed);
        assert!(said.contains(fault), "{said}");
        sandbox.ok(&format!("{run} --out out"));
        sandbox.ok(&format!("{run} --out cpu"));
        sandbox.assert_same("out", "cpu");
    }
}

#[test]
fn every_command_with_a_kernel_takes_a_device() {
    let Some(gpu) = &*POCL else { return };
    let sandbox = Sandbox::new();
    let on_device = |line: &str| exits(&sandbox, 0, &format!("{line} {gpu}"), &[]);
    let solve = "solve magic-end-of-row -n 3 --seed 1 --trial 7";
    assert!(on_device(solve).starts_with(&sandbox.ok(solve)));
    assert!(on_device(&format!("{QUICK} --dry-run")).contains(", kernel gpu: "));
    for line in [
        "enumerate magic -n 3",
        &format!("{QUICK} --max-seconds 100 --out limited"),
        &format!("{QUICK} --timing --out out"),
    ] {
        assert!(on_device(line).contains("Not using the GPU"), "{line}");
    }
    assert!(!kernels(&sandbox)[0].contains("gpu"));
    let said = exits(&sandbox, 2, &format!("{QUICK} --device nonesuch"), &[]);
    assert!(
        said.contains("no device has `nonesuch` in its name"),
        "{said}"
    );
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_device_and_the_cores_go_on_from_there() {
    let Some(gpu) = &*POCL else { return };
    let (sandbox, run) = (Sandbox::new(), "run --algorithm magic-end-of-row -n 3");
    let line = format!("{run} --trials 1e12 --quiet --out out {gpu}");
    let mut child = command(&sandbox, &line, &[]);
    let mut child = child.stderr(std::process::Stdio::null()).spawn().unwrap();
    while !kernels(&sandbox).concat().starts_with("gpu") {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let kill = format!("kill -s INT {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let rows = crate::common::records(&sandbox.path("out/trials/magic-end-of-row+n=3.csv")).len();
    for out in ["out", "cpu"] {
        sandbox.ok(&format!("{run} --trials {} --out {out}", rows + 5000));
    }
    sandbox.assert_same("out", "cpu");
}

/// An OpenCL library that passes all calls on to the real one, but for those that it is to spoil.
/// `HANG` names a call that never returns. It then makes the file `hung`, and a driver's exit
/// handler that hangs too. With `OLD`, the first device that is asked has only OpenCL C 1.1.
#[cfg(target_os = "linux")]
const FAULTY_DRIVER: &str = r#"
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static void hang(void) { for (;;) pause(); }
static void *real(const char *call) {
    if (getenv("HANG") && !strcmp(getenv("HANG"), call)) {
        atexit(hang);
        creat("hung", 0600);
        hang();
    }
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), call);
}
#define PASS_ON(call) \
    long call(long a, long b, long c, long d, long e, long f, long g, long h, long i) { \
        return ((long (*)())real(#call))(a, b, c, d, e, f, g, h, i); \
    }
PASS_ON(clGetPlatformIDs) PASS_ON(clBuildProgram) PASS_ON(clGetEventInfo) PASS_ON(clEnqueueReadBuffer)
int clGetDeviceInfo(void *device, int question, size_t size, char *answer, size_t *length) {
    static void *first;
    first = first ? first : device;
    int status = ((int (*)())real("clGetDeviceInfo"))(device, question, size, answer, length);
    if (getenv("OLD") && device == first && question == 0x103D /* its OpenCL C */ && answer)
        memcpy(answer, "OpenCL C 1.1", 12);
    return status;
}
"#;

/// The variable that makes the program load [`FAULTY_DRIVER`].
#[cfg(target_os = "linux")]
fn faulty_driver(sandbox: &Sandbox) -> (&'static str, &'static str) {
    sandbox.write("driver.c", FAULTY_DRIVER);
    let linked = "-Wl,--no-as-needed -l:libOpenCL.so.1 -ldl";
    sandbox.compile(&format!(
        "-std=gnu11 -shared -fPIC -o driver.so driver.c {linked}"
    ));
    ("OPENCL_DYLIB_PATH", "./driver.so")
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_a_run_whose_driver_hangs() {
    use crate::interruptions::{start, stop};

    let Some(gpu) = &*POCL else { return };
    let quick = format!("{QUICK} --out out {gpu}");
    let long = "run --algorithm magic-random -n 5 --max-tries 1e14 --threads 1 --out out";
    std::thread::scope(|scope| {
        for (call, line) in [
            ("clGetPlatformIDs", long),
            ("clBuildProgram", &quick),
            ("clGetEventInfo", &quick),
            ("clEnqueueReadBuffer", &quick),
        ] {
            scope.spawn(move || {
                let sandbox = Sandbox::new();
                let run = command(&sandbox, line, &[faulty_driver(&sandbox), ("HANG", call)]);
                let (code, said) = stop(start(run, || sandbox.path("hung").exists()), "INT");
                assert_eq!(code, Some(130), "{call}: {said}");
                assert!(said.contains("holds the finished trials"), "{call}: {said}");
            });
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_with_an_old_compiler_is_passed_over() {
    let Some(gpu) = &*POCL else { return };
    let sandbox = Sandbox::new();
    let alone = [faulty_driver(&sandbox), ("OLD", "yes")];
    let run = format!("{QUICK} --out out {gpu}");
    let said = exits(&sandbox, 2, &run, &alone);
    assert!(said.contains("lacks OpenCL C 1.2; install"), "{said}");

    let two = [alone[0], alone[1], ("POCL_DEVICES", "pthread pthread")];
    let said = exits(&sandbox, 0, &run, &two);
    assert!(said.contains("(1): it lacks OpenCL C 1.2"), "{said}");
    let kernel = &kernels(&sandbox)[0];
    assert!(
        kernel.ends_with("(2)") && !kernel.contains("(1)"),
        "{kernel}"
    );
    let list = exits(&sandbox, 0, "list --devices", &two);
    assert_eq!(list.matches("never: it lacks OpenCL C 1.2").count(), 1);
}

#[test]
fn without_a_device_only_those_who_ask_for_one_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "[[case]]\nalgorithm='magic-random'\nn=4");
    sandbox.refuses(
        2,
        "run a.toml --kernel plain --device x",
        "leave out --device",
    );
    sandbox.refuses(2, "run a.toml --device ' '", "it is empty");
    let preview = sandbox.ok("slurm a.toml --shards 2 --dry-run --kernel gpu --device 'A $B'");
    assert!(
        preview.contains("--kernel gpu --device='A $B'"),
        "{preview}"
    );

    if cfg!(target_os = "linux") {
        // The loaders take their list of drivers from this folder.
        std::fs::create_dir(sandbox.path("none")).unwrap();
        let none = [("OCL_ICD_VENDORS", "none/"), ("OCL_ICD_FILENAMES", "")];
        let said = exits(&sandbox, 2, "run a.toml --kernel gpu", &none);
        assert!(said.contains("install") && !sandbox.path("results").exists());
        assert!(exits(&sandbox, 0, "list --devices", &none).starts_with("No devices: "));
        assert!(!exits(&sandbox, 0, "run a.toml --dry-run", &none).contains("gpu"));
    }
}

/// glibc names each library that it looks for.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn auto_loads_opencl_only_for_long_untimed_work_and_not_in_a_job_without_a_gpu() {
    let (sandbox, long) = (
        Sandbox::new(),
        "run --algorithm magic-random -n 4 --dry-run",
    );
    let loads = |line: &str, job: &[(&str, &str)]| {
        let variables = [&[("LD_DEBUG", "libs")], job].concat();
        exits(&sandbox, 0, line, &variables).contains("libOpenCL")
    };
    let job = [("SLURM_JOB_ID", "7"), ("SLURM_GPUS_ON_NODE", "1")];
    assert!(loads(long, &job) && !loads(long, &job[..1]));
    for line in [
        QUICK,
        &format!("{long} --timing"),
        &format!("{long} --kernel portable"),
    ] {
        assert!(!loads(line, &job), "{line}");
    }
}
