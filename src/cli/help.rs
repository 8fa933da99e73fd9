//! The list of commands in `lasvegas --help`. clap has only one heading for all subcommands.

use std::fmt::Write;

/// Each job, with its commands in the order in which somebody would come to need them.
const JOBS: &[(&str, &[&str])] = &[
    ("Get started", &["reproduce", "example", "list"]),
    ("Run trials", &["run", "solve"]),
    ("Read the results", &["report", "table", "export"]),
    ("Test a program's output", &["check", "verify", "grade"]),
    ("Count solutions", &["enumerate", "estimate"]),
    ("Use several machines", &["slurm", "merge"]),
    ("Set up a shell", &["completions"]),
];

/// The same command, whose help lists its subcommands under their jobs.
pub(super) fn grouped_by_job(command: clap::Command) -> clap::Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for (job, names) in JOBS {
        let _ = writeln!(template, "{header}{job}:{header:#}");
        for name in *names {
            let about = command.find_subcommand(name).and_then(|it| it.get_about());
            let about = about.cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:11}{literal:#}  {about}");
        }
        template.push('\n');
    }
    let _ = write!(
        template,
        "{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Command;

    #[test]
    fn every_command_is_under_exactly_one_job() {
        let command = Command::command();
        let mut all = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
        let mut listed = Vec::from_iter(JOBS.iter().flat_map(|(_, names)| names.iter().copied()));
        all.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, all);
    }

    /// clap wraps no text that stands in a template.
    #[test]
    fn the_list_fits_a_terminal_of_80_columns() {
        let mut command = grouped_by_job(Command::command().term_width(80));
        for line in command.render_help().to_string().lines() {
            assert!(line.len() <= 80, "{line}");
        }
    }
}
