//! What the user tells sbatch: the arguments after `--`, and the environment.
//!
//! The arguments are read as sbatch's `getopt_long` does: a long option may be cut short, short
//! ones may share a dash, and a value may be attached or be the next word.

use crate::error::{Error, Result};
use crate::text::quoted;

/// What an option is to us.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It would spoil the submission, for this reason.
    Refused(&'static str),
    Cluster,
    Comment,
    Hold,
    /// sbatch would wait for each array before the next is submitted, so we wait in its place.
    Wait,
    /// It takes no value, or only an attached one.
    Switch,
}

const OURS: Role = Role::Refused("this command makes the array and its script; leave it out");
const NO_JOB: Role = Role::Refused("nothing would be submitted; leave it out");

/// The long name, its shortest form that means no other option, and the short name.
#[rustfmt::skip]
const OPTIONS: [(&str, &str, Option<char>, Role); 27] = [
    ("array", "ar", Some('a'), OURS),
    ("wrap", "wr", None, OURS),
    ("test-only", "te", None, Role::Refused("nothing would be submitted; leave it out, and put --dry-run before the --")),
    ("help", "he", Some('h'), NO_JOB),
    ("usage", "usa", None, NO_JOB),
    ("version", "vers", Some('V'), NO_JOB),
    ("wait", "wait", Some('W'), Role::Wait),
    ("quiet", "qu", Some('Q'), Role::Refused("it hides the jobs' numbers; leave it out, and put --quiet before the --")),
    ("clusters", "cluster", Some('M'), Role::Cluster),
    ("comment", "com", None, Role::Comment),
    ("hold", "ho", Some('H'), Role::Hold),
    ("contiguous", "conti", None, Role::Switch),
    ("exclusive", "exclus", None, Role::Switch),
    ("get-user-env", "ge", None, Role::Switch),
    ("ignore-pbs", "ig", None, Role::Switch),
    ("nice", "ni", None, Role::Switch),
    ("no-kill", "no-k", Some('k'), Role::Switch),
    ("no-requeue", "no-r", None, Role::Switch),
    ("overcommit", "overc", Some('O'), Role::Switch),
    ("oversubscribe", "overs", Some('s'), Role::Switch),
    ("parsable", "pars", None, Role::Switch),
    ("propagate", "prop", None, Role::Switch),
    ("reboot", "reb", None, Role::Switch),
    ("requeue", "req", None, Role::Switch),
    ("spread-job", "sp", None, Role::Switch),
    ("use-min-nodes", "use", None, Role::Switch),
    ("verbose", "verb", Some('v'), Role::Switch),
];

/// They would make sbatch block, and make an array of the merge.
const IGNORED: [&str; 2] = ["SBATCH_ARRAY_INX", "SBATCH_WAIT"];
/// Where both are set, sbatch obeys the first.
const CLUSTER: [&str; 2] = ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"];

/// Whether Slurm's commands are kept from seeing a variable.
pub(super) fn is_withheld(name: &str) -> bool {
    // These are filters, which could hide a live job or spare one that is withdrawn.
    let is_filter = ["SQUEUE_", "SCANCEL_"].iter().any(|p| name.starts_with(p));
    // Inside another job, the tasks would inherit its count of CPUs.
    let is_inherited = name == "SLURM_CPUS_PER_TASK";
    // The cluster goes to every command as an argument.
    is_filter || is_inherited || IGNORED.contains(&name) || CLUSTER.contains(&name)
}

#[derive(Debug, Default)]
pub(crate) struct SbatchOptions {
    /// The arguments to pass on: all but those for the cluster and for waiting.
    pub(super) arguments: Vec<String>,
    /// `None` for the local one. It may be a list, until sbatch has chosen.
    pub(super) cluster: Option<String>,
    pub(super) comment: Option<String>,
    /// The user wants the jobs held.
    pub(super) hold: bool,
    pub(crate) wait: bool,
    /// What the environment and a list of clusters do to the submission.
    pub(crate) notes: Vec<String>,
}

/// One option of a word that starts with a dash.
struct Typed<'a> {
    /// The option and its attached value, as a word of their own.
    word: String,
    /// An option that is not in the table has none, and may take a value.
    role: Option<Role>,
    attached: Option<&'a str>,
}

fn options_in(word: &str) -> Vec<Typed<'_>> {
    if let Some(long) = word.strip_prefix("--") {
        let (typed, attached) = long
            .split_once('=')
            .map_or((long, None), |(typed, value)| (typed, Some(value)));
        let known = OPTIONS
            .iter()
            .find(|(name, least, ..)| name.starts_with(typed) && typed.starts_with(least));
        let (word, role) = (word.to_owned(), known.map(|option| option.3));
        return vec![Typed {
            word,
            role,
            attached,
        }];
    }
    let (mut options, mut letters) = (Vec::new(), word[1..].chars());
    while let Some(letter) = letters.next() {
        let known = OPTIONS.iter().find(|option| option.2 == Some(letter));
        let role = known.map(|option| option.3);
        let is_bare = letter != 'k' && matches!(role, Some(Role::Switch | Role::Hold | Role::Wait));
        let attached = Some(letters.as_str()).filter(|rest| !is_bare && !rest.is_empty());
        let word = format!("-{letter}{}", attached.unwrap_or_default());
        options.push(Typed {
            word,
            role,
            attached,
        });
        if !is_bare {
            break;
        }
    }
    options
}

impl SbatchOptions {
    pub(crate) fn new(arguments: &[String]) -> Result<Self> {
        let mut settings = Self::from_arguments(arguments)?;
        let named = |name| Some((name, std::env::var(name).ok().filter(|v| !v.is_empty())?));
        if settings.cluster.is_none()
            && let Some((name, cluster)) = CLUSTER.into_iter().find_map(named)
        {
            let note = format!("Using the cluster {}, as {name} asks", quoted(&cluster));
            settings.notes.push(note);
            settings.cluster = Some(cluster);
        }
        if let Some(list) = settings.clusters().map(quoted) {
            settings.notes.push(format!(
                "The shards and their merge all go to the one cluster that sbatch chooses from {list}"
            ));
        }
        settings.note_environment();
        Ok(settings)
    }

    /// The clusters that sbatch is to choose from, if there are several.
    pub(super) fn clusters(&self) -> Option<&str> {
        let is_several = |list: &&str| list.contains(',') || list.eq_ignore_ascii_case("all");
        self.cluster.as_deref().filter(is_several)
    }

    fn from_arguments(arguments: &[String]) -> Result<Self> {
        let mut settings = Self::default();
        let mut words = arguments.iter().map(String::as_str).peekable();
        while let Some(whole) = words.next() {
            let refusal = |reason| {
                let word = quoted(whole);
                Error::Input(format!("{word} cannot be passed to sbatch, since {reason}"))
            };
            if !whole.starts_with('-') || whole.trim_start_matches('-').is_empty() {
                return Err(refusal(
                    "it is no option, and would be taken for the script; leave it out, or join it to its option with =",
                ));
            }
            for Typed {
                word,
                role,
                attached,
            } in options_in(whole)
            {
                let next = words.next_if(|next| match role {
                    _ if attached.is_some() => false,
                    Some(role) => matches!(role, Role::Cluster | Role::Comment),
                    // A site's plug-in may add an option that takes no value.
                    None => !next.starts_with('-'),
                });
                let value = attached.or(next).map(str::to_owned);
                match role {
                    Some(Role::Refused(reason)) => return Err(refusal(reason)),
                    Some(Role::Cluster) if value.is_none() => {
                        return Err(refusal("it names no cluster; write --clusters=NAME"));
                    }
                    Some(Role::Cluster) => settings.cluster = value,
                    Some(Role::Comment) => settings.comment = value,
                    Some(Role::Hold) => settings.hold = true,
                    Some(Role::Wait) => settings.wait = true,
                    Some(Role::Switch) | None => {}
                }
                if !matches!(role, Some(Role::Cluster | Role::Wait)) {
                    settings.arguments.push(word);
                    settings.arguments.extend(next.map(str::to_owned));
                }
            }
        }
        Ok(settings)
    }

    fn note_environment(&mut self) {
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let mut names: Vec<String> = names
            .filter(|name| name.starts_with("SBATCH_") && !CLUSTER.contains(&name.as_str()))
            .collect();
        names.sort();
        let (ignored, read): (Vec<_>, Vec<_>) = names.into_iter().partition(|n| is_withheld(n));
        for (what, names) in [("Ignoring", ignored), ("sbatch also reads", read)] {
            if !names.is_empty() {
                let names = names.join(", ");
                self.notes
                    .push(format!("{what} {names} in the environment"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<SbatchOptions> {
        SbatchOptions::from_arguments(&shlex::split(line).unwrap())
    }

    #[test]
    fn an_option_is_known_in_every_spelling() {
        for line in [
            "-Ma",
            "-M a",
            "-vHM a",
            "--clusters a",
            "--cluster=a",
            "-Mb -Ma",
        ] {
            assert_eq!(read(line).unwrap().cluster.as_deref(), Some("a"), "{line}");
        }
        for line in [
            "--test",
            "--te",
            "-HQ",
            "-M",
            "-vh",
            "-a1-3",
            "--arr 1",
            "--x11 -Q",
            "job.sh",
            "-H job.sh",
            "-t 5 : -n2",
            "--",
            "--exclusive user",
        ] {
            assert!(read(line).is_err(), "{line}");
        }
    }

    #[test]
    fn only_the_cluster_and_waiting_are_kept_from_sbatch() {
        let settings = read("-vWHJ Wide --wait -sM a,b --comment -W -t5").unwrap();
        assert_eq!(
            settings.arguments.join(" "),
            "-v -H -J Wide -s --comment -W -t5"
        );
        assert!(settings.wait && settings.hold && settings.clusters() == Some("a,b"));
    }

    #[test]
    fn a_value_or_a_longer_name_is_not_taken_for_an_option() {
        for line in [
            "-pWalrus",
            "-J all",
            "-A a -t 5",
            "--wait-all-nodes=1",
            "--comment --wait",
            "--cluster-constraint=a,b",
            "--qos high",
            "--time 5",
            "-koff",
        ] {
            let settings = read(line).unwrap();
            assert!(
                settings.cluster.is_none() && !settings.hold && !settings.wait,
                "{line}"
            );
        }
    }
}
