//! The rules that only Windows has.

use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

use super::{Stage, cells};

#[test]
fn a_command_without_an_extension_is_an_exe_and_is_part_of_the_program() {
    let stage = Stage::new();
    let mut shell = std::fs::read(std::env::var_os("COMSPEC").unwrap()).unwrap();
    stage.write("my bin/Tool.exe", &shell);
    let line = r#"run --command '".\my bin\Tool" /c exit 0' --out out --trials"#;
    stage.prints(0, &format!("{line} 1"));
    assert_eq!(cells(&stage.rows(), ["case", "outcome"]), ["tool,solved"]);
    shell.push(0);
    stage.write("my bin/Tool.exe", shell);
    let said = stage.prints(2, &format!("{line} 2"));
    assert!(said.contains("Tool.exe` changed"), "{said}");
}

#[test]
fn a_batch_file_gets_its_arguments_as_text() {
    let stage = Stage::new();
    let script = "@echo off\r\nif \"%~2\"==\"a b&exit 7\" echo steps: %1\r\n";
    stage.write("my solver.cmd", script);
    let command = r#"'"./my solver.cmd" {trial} "a b&exit 7"'"#;
    stage.prints(0, &format!("run --command {command} --trials 2 --out out"));
    assert_eq!(
        cells(&stage.rows(), ["case", "steps"]),
        ["my-solver-cmd,0", "my-solver-cmd,1"]
    );
}

#[test]
fn a_command_that_windows_cannot_run_is_told_why() {
    let stage = Stage::new();
    for name in ["solve.bat", "solve.py", "built-on-linux", "100%.txt"] {
        stage.write(name, "");
    }
    for (flags, cause) in [
        ("./solve", "write `./solve.bat`"),
        ("solve.bat", "write ./ before it"),
        ("./solve.py", "put its interpreter before it"),
        ("./built-on-linux", "build it for Windows"),
        ("'./solve.bat %PATH%'", "not safe in the command of a batch"),
        (
            r#""./solve.bat 'a\"b'""#,
            "not safe in the command of a batch",
        ),
        (
            "'./solve.bat {instance}' --instance '*.txt'",
            "not safe in the command of a batch",
        ),
        ("./solve.bat --name aux", "Windows allows no file named aux"),
        ("'A=1 ./solve.bat'", "set it before you start lasvegas"),
    ] {
        let said = stage.prints(2, &format!("run --out out --force --command {flags}"));
        assert!(said.contains(cause), "{flags}: {said}");
    }
}

#[test]
fn a_summary_that_a_spreadsheet_holds_open_is_named_and_no_row_is_lost() {
    use std::os::windows::fs::OpenOptionsExt;
    let stage = Stage::new();
    let run = "run --algorithm queens-hill-climb -n 8 --out out --trials";
    stage.ok(&format!("{run} 2"));
    let mut options = std::fs::File::options();
    options.read(true).share_mode(FILE_SHARE_READ);
    let held = options.open(stage.path("out/summary.csv")).unwrap();
    let said = stage.says(3, &format!("{run} 4"));
    assert!(
        said.contains("summary.csv") && said.contains("close any program"),
        "{said}"
    );
    drop(held);
    stage.ok(&format!("{run} 4"));
    assert_eq!(stage.rows().len(), 4);
}
