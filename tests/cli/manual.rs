//! The manual's links lead somewhere, and its tutorial shows what its commands print.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::common::{files, source};

/// The README and the pages of docs/, each with its text outside the blocks of code.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = files(&source("docs")).into_keys();
    let docs = docs.filter(|name| name.extension().is_some_and(|it| it == "md"));
    let paths = docs.map(|name| source("docs").join(name));
    let paths = paths.chain([source("README.md")]);
    paths.map(|path| (path.clone(), prose(&path))).collect()
}

fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    String::from_iter(words.chars().filter(is_kept)).replace(' ', "-")
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    let is_the_heading = |line: &str| line.starts_with('#') && anchor(line) == fragment;
    target.exists() && (fragment.is_empty() || prose(&target).lines().any(is_the_heading))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let links = Regex::new(r"\]\(([^)\s]+)\)").unwrap();
    let mut broken = Vec::new();
    for (page, text) in pages() {
        for link in links.captures_iter(&text) {
            if !link[1].starts_with("https://") && !leads_somewhere(&page, &link[1]) {
                broken.push(format!("{}: {}", page.display(), &link[1]));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
    let readme = source("README.md");
    assert!(leads_somewhere(&readme, "docs/tutorial.md#1-install"));
    assert!(!leads_somewhere(&readme, "docs/tutorial.md#install"));
    assert!(!leads_somewhere(&readme, "docs/absent.md"));
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = prose(&source("README.md"));
    for (page, _) in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        let is_linked = readme.contains(&format!("](docs/{name})"));
        assert!(is_linked || name == "README.md", "{name}");
    }
}

/// After a change that is meant, paste the new output into the tutorial, and redraw its figure with
/// `INSTA_UPDATE=always cargo test --test cli manual`.
#[cfg(unix)]
mod tutorial {
    use std::process::Command;
    use std::{env, fs};

    use regex::Regex;

    use crate::common::{PROGRAM, Sandbox, source};

    /// Whether `printed` is what is `shown`, where a line `...` stands for any lines.
    fn is_shown(printed: &str, shown: &str) -> bool {
        let lines = shown.lines().map(|line| match line {
            "..." => "(.*\n)*".to_owned(),
            _ => regex::escape(line) + "\n",
        });
        let pattern = format!("^{}$", String::from_iter(lines));
        Regex::new(&pattern).unwrap().is_match(printed)
    }

    /// The standard output of a line that is typed at a shell.
    fn typed(sandbox: &Sandbox, line: &str) -> String {
        let output = Command::new("sh")
            .args(["-c", &format!("lasvegas() {{ \"$0\" \"$@\"; }}; {line}")])
            .arg(PROGRAM)
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{line}\n{messages}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn only_dots_stand_for_other_lines() {
        assert!(is_shown("a\nb\nc\nd\n", "a\n...\nd\n"));
        assert!(!is_shown("a\nb\n", "a\n") && !is_shown("a\nb\n", "b\n"));
        assert!(!is_shown("a\n1x5\n", "...\n1.5\n"));
    }

    #[test]
    fn it_shows_what_its_commands_print_and_draw() {
        if Command::new("python3").arg("--version").output().is_err() {
            return println!("left out: the tutorial, since there is no python3");
        }
        let sandbox = Sandbox::new();
        let tutorial = fs::read_to_string(source("docs/tutorial.md")).unwrap();
        let parts = Vec::from_iter(tutorial.split("```"));
        let file_name = Regex::new(r"this as `(.+)`:\s*$").unwrap();
        for pair in parts.chunks_exact(2) {
            let (language, block) = pair[1].split_once('\n').unwrap();
            if let Some(name) = file_name.captures(pair[0]) {
                sandbox.write(&name[1], block);
            } else if language == "console" {
                for command in block.split("$ ").skip(1) {
                    let (line, shown) = command.split_once('\n').unwrap();
                    let printed = typed(&sandbox, line);
                    assert!(is_shown(&printed, shown), "$ {line}\n{printed}");
                }
            } else {
                assert_eq!(block, "cargo install --locked --path .\n");
            }
        }

        assert!(sandbox.read("walk.html").contains("<svg"));
        let figure = Regex::new(r"figures/.+\.svg").unwrap();
        let name = figure.find(&tutorial).unwrap().as_str();
        let (drawn, kept) = (sandbox.read(name), source("docs/tutorial.svg"));
        if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&kept, &drawn).unwrap();
        }
        let is_current = drawn == fs::read_to_string(kept).unwrap();
        assert!(is_current, "redraw docs/tutorial.svg: INSTA_UPDATE=always");
    }
}
