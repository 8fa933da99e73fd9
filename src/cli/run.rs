//! `lasvegas run`, and the options that `reproduce` and `slurm` share with it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::options::{CASE, CaseFlags, KernelName, Machine, count, lists};
use super::output::{print, say};
use super::programs::{ProgramFlags, showing_n};
use super::progress::Meter;
use super::results::show_results;
use super::signals::catch_signals;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::experiment::{
    Experiment, Located, MAX_SEED, MAX_TRIALS, Plan, Shard, Sweep, Wanted, objective,
};
use crate::report::results::contradictions;
use crate::report::{faults, forecast};
use crate::slurm::quote;
use crate::store::Results;
use crate::text::{quoted, same_name, time};
use crate::workflow::{Run, add_best_known, plan_for};

/// The heading in `--help` of the flags that add to a result folder.
const RECORDED: &str = "What to record";

/// Run many trials of algorithms or programs into a result folder
///
/// Name an experiment file, or give --algorithm and -n, or give your own --command. Every
/// combination of the values in --algorithm, -n and --set is a case, and each case gets --trials
/// trials. `lasvegas report` then reads the folder.
///
/// Repeat a command to continue an interrupted run. After you add trials or cases, it runs only
/// those that are missing.
#[derive(Debug, clap::Args)]
#[command(after_help = showing_n("Examples:
  lasvegas example queens-sideways > sideways.toml
  lasvegas run sideways.toml
  lasvegas run --algorithm magic-pairs -n 4 --trials 1e4
  lasvegas run --algorithm queens-hill-climb -n 8,10 --set sideways=0,100 --dry-run
  lasvegas run --command 'java Queens.java {n} {seed}' --problem queens -n 8..12 --trials 200"))]
pub(super) struct Args {
    /// An experiment file; `lasvegas example` has some to start from
    #[arg(value_name = "FILE.toml")]
    file: Option<PathBuf>,
    /// A built-in algorithm from `lasvegas list`. This flag, -n and --set take lists, like -n 3,4;
    /// the last two also take ranges, like -n 8..64:8 for every eighth size
    #[arg(long, value_name = "NAME", help_heading = CASE)]
    algorithm: Vec<String>,
    #[command(flatten)]
    settings: CaseFlags,
    #[command(flatten)]
    options: Sharded,

    #[command(flatten)]
    programs: ProgramFlags,
}

#[derive(Debug, clap::Args)]
pub(super) struct Options {
    /// The number of trials of each case [default: the file's, or 1000]
    #[arg(long, value_name = "T", value_parser = count::<1, MAX_TRIALS>)]
    trials: Option<u64>,
    /// The seed from which all trials follow, below 10^15 [default: the file's, or 0]
    #[arg(long, value_name = "S", value_parser = count::<0, MAX_SEED>)]
    seed: Option<u64>,
    /// The result folder [default: results/NAME, after the file or the algorithm]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) machine: Machine,
    /// Add a `seconds` column, and run each trial on one thread
    #[arg(long, help_heading = RECORDED)]
    timing: bool,
    /// Add a column for each metric, such as evaluations (the states looked at) and best_h (how
    /// near a solution the trial came; 0 is solved)
    #[arg(long, help_heading = RECORDED)]
    metrics: bool,
    /// Add a `solution` column
    #[arg(long, help_heading = RECORDED)]
    solutions: bool,
    /// Add a `curve` column, which says when each trial improved best_h, or the number named by
    /// --minimize or --maximize
    #[arg(long, help_heading = RECORDED)]
    curves: bool,
    /// Rank the cases by how low this number gets: best_h, or one that every program prints. It
    /// implies --curves
    #[arg(long, value_name = "NAME", conflicts_with = "maximize", help_heading = RECORDED)]
    minimize: Option<String>,
    /// Like --minimize, but higher is better
    #[arg(long, value_name = "NAME", help_heading = RECORDED)]
    maximize: Option<String>,
    /// Keep what each trial of a program prints in output/, up to 1 MiB of stdout and of stderr
    #[arg(long, help_heading = RECORDED)]
    keep_output: bool,
    /// Run the folder's crashed trials again, with the same seeds
    #[arg(long, conflicts_with = "force")]
    pub(super) retry_crashed: bool,
    /// Start afresh: remove what earlier runs wrote in the folder, and nothing else
    #[arg(long)]
    pub(super) force: bool,
    /// Show what would be done, and write nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Show no progress and no notes
    #[arg(long)]
    quiet: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Sharded {
    #[command(flatten)]
    options: Options,
    /// Run only part I of N of the trials, like 2/8; `lasvegas merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    /// What is wrong, unless the cases come from a file alone or from flags alone.
    fn mistake(&self, catalog: &Catalog) -> Option<String> {
        let Some(file) = &self.file else {
            let message = "there is nothing to run; name an experiment file, or give --algorithm and -n, or --command";
            return (self.algorithm.is_empty() && self.programs.is_empty())
                .then(|| message.to_owned());
        };
        let word = file.to_string_lossy();
        let shown = quoted(&word);
        if !self.programs.is_empty() {
            Some(format!(
                "{shown} stands for an experiment file, which cannot be used with --command; \
                 put the whole command in quotation marks, or in a [[program]] of the file"
            ))
        } else if !self.algorithm.is_empty() {
            Some(format!(
                "{shown} stands for an experiment file, which cannot be used with --algorithm; \
                 write a list with commas and no spaces, and --set before each parameter"
            ))
        } else if !file.exists() && catalog.names().any(|name| same_name(name, &word)) {
            Some(format!(
                "{shown} is an algorithm, not a file; put --algorithm before it"
            ))
        } else if !self.settings.is_empty() {
            Some(format!(
                "-n, --set and limits cannot be used with an experiment file; put them in a [[case]] of {shown}"
            ))
        } else {
            None
        }
    }
}

impl Options {
    pub(super) fn out(&self, name: &str) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| Path::new("results").join(name))
    }

    /// The experiment with the seed, the trials and the objective of the flags.
    pub(super) fn applied_to(&self, experiment: Experiment) -> Result<Experiment> {
        let mut experiment = experiment.overridden(self.seed, self.trials);
        let [minimize, maximize] = [
            (&self.minimize, "--minimize"),
            (&self.maximize, "--maximize"),
        ]
        .map(|(name, flag)| name.as_ref().map(|name| Located::new(name, flag)));
        if let Some((objective, typed)) = objective(minimize.as_ref(), maximize.as_ref())? {
            experiment.set_objective(objective, typed)?;
        }
        if self.curves {
            experiment.check_has_curves()?;
        }
        Ok(experiment)
    }

    pub(super) fn plan(&self, experiment: &Experiment, shard: Shard, out: &Path) -> Result<Plan> {
        let wanted = Wanted {
            timing: self.timing,
            metrics: self.metrics,
            curves: self.curves,
            solutions: self.solutions,
        };
        let (mut plan, note) = plan_for(experiment, wanted, shard, (!self.force).then_some(out));
        note.inspect(|note| self.note(note));
        add_best_known(&mut plan, experiment, &mut Meter::new(self.quiet))?;
        Ok(plan)
    }

    /// The flags as a Slurm task is given them. Every field is named, so that none is forgotten.
    pub(super) fn for_tasks(&self) -> Result<Vec<String>> {
        let Self {
            trials,
            seed,
            machine,
            timing,
            metrics,
            solutions,
            curves,
            minimize,
            maximize,
            keep_output,
            quiet,
            // The submission itself acts on these.
            out: _,
            force: _,
            retry_crashed: _,
            dry_run: _,
        } = self;
        let mut flags = Vec::new();
        if machine.kernel != KernelName::Auto {
            flags.push(format!("--kernel {}", machine.kernel.name()));
        }
        flags.extend(seed.map(|seed| format!("--seed {seed}")));
        flags.extend(trials.map(|trials| format!("--trials {trials}")));
        for (flag, text) in [
            ("device", machine.device()?),
            ("minimize", minimize.as_deref()),
            ("maximize", maximize.as_deref()),
        ] {
            flags.extend(text.map(|text| format!("--{flag}={}", quote(text))));
        }
        let switches = [
            ("--timing", timing),
            ("--metrics", metrics),
            ("--solutions", solutions),
            ("--curves", curves),
            ("--keep-output", keep_output),
            ("--quiet", quiet),
        ];
        flags.extend(switches.iter().filter(|it| *it.1).map(|it| it.0.to_owned()));
        Ok(flags)
    }

    pub(super) fn note(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            say(message);
        }
    }
}

/// The name of an experiment file's result folder.
pub(super) fn name_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // `..toml` must not send its results to `results/.`.
    if stem.chars().all(|c| c == '.') {
        "experiment".to_owned()
    } else {
        stem.into_owned()
    }
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<()> {
    if let Some(mistake) = args.mistake(catalog) {
        return Err(Error::Input(mistake));
    }
    let (name, experiment) = if let Some(file) = &args.file {
        (name_of(file), Experiment::from_file(file, catalog)?)
    } else {
        let programs = args.programs.programs(catalog)?;
        let mut names: Vec<_> = programs
            .names()
            .map(|name| Located::new(name, "--command"))
            .collect();
        names.extend(lists(&args.algorithm, "--algorithm")?);
        let mut sweep = Sweep::new(names);
        args.settings.add_to(&mut sweep)?;
        if let files @ [_, ..] = &args.programs.instances()[..] {
            sweep.set(Located::new("instance", "--instance"), files.to_vec());
        }
        let experiment = Experiment::from_sweep(&sweep, programs, catalog)?;
        (experiment.cases[0].0.name().to_owned(), experiment)
    };
    perform(&name, experiment, &args.options, show_results)
}

/// Runs what the folder lacks, and has `show` print the results.
pub(super) fn perform(
    name: &str,
    experiment: Experiment,
    sharded: &Sharded,

    show: fn(&Results, &Path) -> Result<()>,
) -> Result<()> {
    let options = &sharded.options;
    let experiment = options.applied_to(experiment)?;
    let shard = sharded.shard.unwrap_or(Shard::WHOLE);
    let out = options.out(&match shard {
        Shard::WHOLE => name.to_owned(),
        Shard { index, of } => format!("{name}-shard-{index}-of-{of}"),
    });
    let run = Run {
        experiment: &experiment,
        plan: &options.plan(&experiment, shard, &out)?,
        out: &out,
        runner: &options.machine.runner()?,
        force: options.force,
        retries_crashed: options.retry_crashed,
        keeps_output: options.keep_output,
    };
    if options.dry_run {
        let forecast = run.forecast(&mut Meter::new(options.quiet))?;
        return print(forecast::text(&run, &forecast));
    }

    let started = Instant::now();
    catch_signals(&run.runner.cancel);
    let results = run.perform(&mut Meter::new(options.quiet))?;

    let printed = show(&results, &out);
    faults::unchecked(&results).inspect(|note| options.note(note));
    options.note(format!(
        "Done in {}; the results are in {}",
        time(started.elapsed().as_secs_f64()),
        out.display()
    ));
    let faults = contradictions(&results)
        .into_iter()
        .chain(faults::of_programs(&results, &out));
    match Vec::from_iter(faults).join("\n") {
        faults if faults.is_empty() || shard != Shard::WHOLE => printed,
        faults => Err(Error::Fault(faults)),
    }
}
