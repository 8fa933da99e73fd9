//! A program for the tests that needs no shell and no compiler: this test binary, run again.
//!
//! Its arguments are steps like `say=steps: 3`, which it takes in order. `4:STEP` is taken only in
//! trial 4, after a step `trial=4`.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, exit};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// To the test harness, the steps that follow are names of tests that do not exist.
pub const FLAGS: &str = "--exact systems::puppet::act --ignored --nocapture --quiet --";

/// Whether SIGTERM has come, or on Windows Ctrl-C.
static HAS_MET_THE_LIMIT: AtomicBool = AtomicBool::new(false);

#[test]
#[ignore = "it is the program that the other tests run"]
fn act() {
    let steps = Vec::from_iter(std::env::args().skip_while(|it| it != "--").skip(1));
    if !steps.is_empty() {
        take(&steps, "");
        exit(0);
    }
}

fn take(steps: &[String], trial: &str) {
    for (at, step) in steps.iter().enumerate() {
        let rest = &steps[at + 1..];
        let step = step.strip_prefix(&format!("{trial}:")).unwrap_or(step);
        let (verb, text) = step.split_once('=').unwrap_or((step, ""));
        match verb {
            "trial" => return take(rest, text),
            "say" => print!("{text}\r\n"),
            "complain" => eprintln!("{text}"),
            "exit" => exit(text.parse().unwrap()),
            "crash" if cfg!(windows) => exit(0xC000_0005_u32 as i32),
            "crash" => std::process::abort(),
            "say-seed" => println!("steps: {}", std::env::var("LASVEGAS_SEED").unwrap()),
            "say-input" => drop(std::io::copy(&mut std::io::stdin(), &mut std::io::stdout())),
            "flood" => std::io::stdout().write_all(&[b'\n'; 1 << 18]).unwrap(),
            "write" => fs::write(text, "note").unwrap(),
            "needs" if !fs::read_to_string(text).is_ok_and(|it| it.contains("note")) => exit(1),
            "needs" => {}
            "save-the-rest" => {
                return fs::write(text, serde_json::json!(rest).to_string()).unwrap();
            }
            "hold" => std::mem::forget(vec![1_u8; text.parse::<usize>().unwrap() << 20]),
            "work" => while system::cpu_seconds() < text.parse().unwrap() {},
            "sleep" => std::thread::sleep(Duration::from_secs_f64(text.parse().unwrap())),
            "await" => wait_until(|| fs::exists(text).unwrap()),
            "live" => live(text),
            "catch-the-limit" => system::catch_the_limit(),
            "await-the-limit" => wait_until(|| HAS_MET_THE_LIMIT.load(Ordering::SeqCst)),
            // The rest is a child's part, as behind a script, and this one waits for it.
            "wrap" => exit(child(rest).status().unwrap().code().unwrap_or(9)),
            // A child takes these steps, and nobody waits for it.
            "leave" => drop(child(text.split(',')).spawn().unwrap()),
            "serve" => return serve(rest),
            #[cfg(windows)]
            "interrupt" => system::run_until_ctrl_c(text, rest),
            _ => assert!(verb.contains(':'), "there is no step {verb}"),
        }
    }
}

fn child(steps: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(FLAGS.split(' ')).args(steps);
    command
}

/// The bound is only there so that a fault fails the test in place of hanging it.
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed().as_secs() < 120, "it never came to that");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Makes the file `NAME.alive`, which stays locked for as long as this process lives.
fn live(name: &str) {
    let file = File::create(name).unwrap();
    file.lock().unwrap();
    fs::rename(name, format!("{name}.alive")).unwrap();
    std::mem::forget(file);
}

/// Takes the steps for each request, whose first word is the trial, and reports its length.
fn serve(steps: &[String]) {
    print!("lasvegas: ready\r\n");
    for request in std::io::stdin().lines().map(Result::unwrap) {
        print!("steps: {}\r\n", request.len());
        take(steps, request.split(' ').next().unwrap());
        print!("lasvegas: ready\r\n");
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    pub fn catch_the_limit() {
        let note = || super::HAS_MET_THE_LIMIT.store(true, super::Ordering::SeqCst);
        // SAFETY: the handler only sets a flag.
        unsafe { signal_hook::low_level::register(libc::SIGTERM, note) }.unwrap();
    }

    pub fn cpu_seconds() -> f64 {
        // SAFETY: zeros are a valid `timespec`, and the pointer is to a local.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
            time
        };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod system {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Console::{
        CTRL_C_EVENT, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler,
    };
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessTimes};

    pub fn catch_the_limit() {
        extern "system" fn note(event: u32) -> i32 {
            super::HAS_MET_THE_LIMIT.store(event == CTRL_C_EVENT, super::Ordering::SeqCst);
            1
        }
        // SAFETY: the handler only sets a flag.
        assert_ne!(unsafe { SetConsoleCtrlHandler(Some(note), 1) }, 0);
    }

    pub fn cpu_seconds() -> f64 {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: the pointers are to locals.
        unsafe {
            GetProcessTimes(
                GetCurrentProcess(),
                &mut start,
                &mut end,
                &mut kernel,
                &mut user,
            )
        };
        f64::from(kernel.dwLowDateTime + user.dwLowDateTime) / 1e7
    }

    /// Runs a command, presses Ctrl-C once the file `cue` is there, and ends as the command does.
    /// This process must have a console of its own.
    pub fn run_until_ctrl_c(cue: &str, command: &[String]) {
        // SAFETY: none of these calls takes a pointer.
        let ignore_ctrl_c = |ignores: bool| unsafe { SetConsoleCtrlHandler(None, ignores.into()) };
        ignore_ctrl_c(false);
        let mut child = std::process::Command::new(&command[0]);
        let mut child = child.args(&command[1..]).spawn().unwrap();
        ignore_ctrl_c(true);
        super::wait_until(|| std::fs::exists(cue).unwrap());
        // SAFETY: the call takes no pointer.
        assert_ne!(unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) }, 0);
        std::process::exit(child.wait().unwrap().code().unwrap());
    }
}
