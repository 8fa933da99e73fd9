//! Programs on Linux, macOS and Windows alike. None of these tests needs a shell.

mod endings;
mod puppet;
mod trials;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::ops::Deref;
use std::process::Command;

use crate::common::{PROGRAM, Record, Sandbox, files, records};

/// A sandbox with the puppet on its PATH.
struct Stage {
    sandbox: Sandbox,
    /// Whether lasvegas gets the figures of a process whose parent has ended.
    counts_orphans: bool,
}

impl Deref for Stage {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// Runs its arguments on a Linux that refuses to make a subreaper, and so is like macOS.
const NO_SUBREAPER: &str = r#"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_CHILD_SUBREAPER, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        return 99;
    return execv(words[1], words + 1);
}"#;

/// Wine's job objects count neither time nor memory.
fn is_wine() -> bool {
    cfg!(windows) && std::env::var_os("WINECONFIGDIR").is_some()
}

/// The command line that has the puppet take these steps. On Windows its `.exe` is left out.
fn puppet(steps: &str) -> String {
    let file = std::env::current_exe().unwrap();
    let name = file.file_stem().unwrap().to_str().unwrap();
    format!("{name} {} {steps}", puppet::FLAGS)
}

impl Stage {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        std::fs::create_dir(sandbox.path("tmp")).unwrap();
        Self {
            sandbox,
            counts_orphans: cfg!(any(target_os = "linux", windows)),
        }
    }

    /// This system's own, and on Linux one without a subreaper too.
    fn each_kind() -> Vec<Self> {
        let mut stages = vec![Self::new()];
        if cfg!(target_os = "linux") {
            let mut stage = Self::new();
            stage.write("no-subreaper.c", NO_SUBREAPER);
            stage.compile("no-subreaper.c -o no-subreaper");
            stage.counts_orphans = false;
            stages.push(stage);
        }
        stages
    }

    /// Writes `p.toml`, whose program `p` is the puppet with these steps.
    fn plan(&self, steps: &str, program: &str, case: &str) {
        let program = format!("name = 'p'\ncommand = '''{} '''\n{program}", puppet(steps));
        let text = format!("[[program]]\n{program}\n[[case]]\nalgorithm = 'p'\n{case}");
        self.write("p.toml", text);
    }

    fn place(&self, command: &mut Command) {
        let own = std::env::current_exe().unwrap().with_file_name("");
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&path)));
        let temporary = ["TMPDIR", "TMP"].map(|name| (name, self.path("tmp")));
        command.current_dir(self.path(""));
        command.env("PATH", path.unwrap()).envs(temporary);
    }

    fn lasvegas(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        if cfg!(target_os = "linux") && !self.counts_orphans {
            command = Command::new(self.path("no-subreaper"));
            command.arg(PROGRAM);
        }
        self.place(command.args(shlex::split(line).unwrap()));
        command
    }

    /// All that a command prints, which must end with this code.
    fn prints(&self, code: i32, line: &str) -> String {
        let output = self.lasvegas(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "lasvegas {line}\n{text}");
        text
    }

    /// Runs `p.toml` afresh, and returns its rows.
    fn run(&self, code: i32) -> Vec<Record> {
        self.prints(code, "run p.toml --threads 1 --out out --force");
        self.rows()
    }

    fn rows(&self) -> Vec<Record> {
        let trials = self.path("out/trials");
        let names = files(&trials).into_keys();
        names.flat_map(|name| records(&trials.join(name))).collect()
    }

    /// Whether the process that took the step `live=NAME` is still there.
    fn is_alive(&self, name: &str) -> bool {
        let file = File::open(self.path(&format!("{name}.alive"))).unwrap();
        file.try_lock().is_err()
    }

    fn has_temporary_files(&self) -> bool {
        self.path("tmp").read_dir().unwrap().next().is_some()
    }
}

/// These columns of each row, with commas between.
fn cells<const N: usize>(rows: &[Record], columns: [&str; N]) -> Vec<String> {
    let of_row = |row: &Record| columns.map(|name| &*row[name]).join(",");
    rows.iter().map(of_row).collect()
}
