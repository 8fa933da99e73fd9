//! Times the program beside its baselines, and prints Markdown tables.
//!
//! `cargo bench --bench peers [-- PART...]`, where a part is one of those in [`PARTS`].
//! It needs `java` (17 or later) and `g++`. Machines are noisy, so each round times a baseline and
//! the program back to back, and every ratio is the median over rounds.

mod estimates;
mod programs;
mod searches;
mod timing;

use timing::{Lab, median};

const ROUNDS: usize = 5;

type Part = (&'static str, fn(&Lab));
const PARTS: [Part; 11] = [
    ("kernels", kernels),
    ("climbs", climbs),
    ("searches", searches::searches),
    ("threads", threads),
    ("repair", repair),
    ("order4", order4),
    ("order5", order5),
    ("listing", listing),
    ("queens", queens),
    ("estimates", estimates::estimates),
    ("programs", programs::programs),
];

fn main() {
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|a| !a.starts_with('-'))
        .collect();
    let names = PARTS.map(|part| part.0);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no part {unknown}; choose from {names:?}");
        std::process::exit(2);
    }
    let lab = Lab::new();
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            println!("\n## {name}\n");
            part(&lab);
        }
    }
}

/// Tries a second on one thread, through `run` with its CSV written, beside Baseline.java.
fn kernels(lab: &Lab) {
    let kernels = lab.kernels();
    println!(
        "| million tries a second | Java | {} |",
        kernels.join(" | ")
    );
    println!("|{}", " --- |".repeat(kernels.len() + 2));
    for (algorithm, java, n, limit) in [
        // The limit lets a slow kernel end a trial. A fast one runs many.
        ("magic-random", "pure-random", 4, "--max-tries 2e7"),
        ("magic-end-of-row", "end-of-row", 4, ""),
        ("magic-pairs", "pairs", 4, ""),
        ("queens-hill-climb", "hill-climb", 8, ""),
    ] {
        let case = |kernel| {
            format!("--algorithm {algorithm} -n {n} {limit} --threads 1 --kernel {kernel}")
        };
        let sized: Vec<String> = kernels
            .iter()
            .map(|kernel| lab.sized(&case(kernel), 1.5))
            .collect();
        let round = |_| {
            let ours = sized.iter().map(|options| lab.run(options).rate());
            [lab.java(java, n)].into_iter().chain(ours).collect()
        };
        let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
        print!(
            "| `{algorithm}` n={n} | {:.3} |",
            median(rounds.iter().map(|r| r[0] / 1e6))
        );
        for at in 1..=kernels.len() {
            let rate = median(rounds.iter().map(|r| r[at] / 1e6));
            print!(
                " {rate:.1} ({:.1}×) |",
                median(rounds.iter().map(|r| r[at] / r[0]))
            );
        }
        println!();
    }
}

/// Climbs a second on one thread as the board grows, and each kernel's ratio to `plain`. Last comes
/// the best kernel with `pick=any`, and how many times slower that is.
fn climbs(lab: &Lab) {
    let kernels = lab.kernels();
    println!("| climbs a second | {} | pick=any |", kernels.join(" | "));
    println!("|{}", " --- |".repeat(kernels.len() + 2));
    let (plain, any) = (kernels.len() - 1, kernels.len());
    for n in [16, 17, 32, 33, 100, 500] {
        // The limit keeps a trial of the plain kernel under a second.
        let case = format!(
            "--algorithm queens-hill-climb -n {n} --max-tries {} --threads 1",
            1_000_000 / n / n
        );
        let flags = kernels.iter().map(|kernel| format!("--kernel {kernel}"));
        let flags = flags.chain(["--set pick=any".into()]);
        let sized: Vec<String> = flags
            .map(|flag| lab.sized(&format!("{case} {flag}"), 0.5))
            .collect();
        let round = |_| {
            sized
                .iter()
                .map(|options| lab.run(options).rate())
                .collect()
        };
        let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
        let rate = |at: usize| median(rounds.iter().map(|r| r[at]));
        let ratio = |at: usize, over: usize| median(rounds.iter().map(|r| r[at] / r[over]));
        print!("| n={n} |");
        for at in 0..kernels.len() {
            print!(" {:.0} ({:.0}×) |", rate(at), ratio(at, plain));
        }
        println!(" {:.0} ({:.1}× slower) |", rate(any), ratio(0, any));
    }
}

/// The same work on two threads and on one. Two separate processes show what the machine allows.
fn threads(lab: &Lab) {
    println!("| work | two threads over one | two processes over one |\n| --- | --- | --- |");
    for (name, options) in [
        (
            "`magic-random` n=4, trials of up to 10⁸ tries",
            lab.sized("--algorithm magic-random -n 4 --max-tries 1e8", 1.0),
        ),
        (
            "`magic-end-of-row` n=4",
            lab.sized("--algorithm magic-end-of-row -n 4", 1.0),
        ),
        (
            "`magic-pairs` n=4",
            lab.sized("--algorithm magic-pairs -n 4", 1.0),
        ),
        (
            "`queens-hill-climb` n=8",
            lab.sized("--algorithm queens-hill-climb -n 8", 1.0),
        ),
        (
            "one trial of `magic-random` n=5, cut at 2×10⁹ tries",
            "--algorithm magic-random -n 5 --max-tries 2e9 --trials 1".to_owned(),
        ),
    ] {
        let seconds = |threads| lab.run(&format!("{options} --threads {threads}")).seconds;
        let round = |_| {
            let (one, two) = (seconds(1), seconds(2));
            let apart = std::thread::scope(|scope| {
                let other = scope.spawn(|| seconds(1));
                [seconds(1), other.join().expect("a finished run")]
            });
            [one / two, one / apart[0] + one / apart[1]]
        };
        // A ratio near 2 needs more rounds than one in the hundreds.
        let rounds: Vec<[f64; 2]> = (0..2 * ROUNDS + 1).map(round).collect();
        let [threads, processes] = [0, 1].map(|at| median(rounds.iter().map(|round| round[at])));
        println!("| {name} | {threads:.2}× | {processes:.2}× |");
    }
}

/// The median time of a checked square of order 1000, over 21 seeds.
fn repair(lab: &Lab) {
    let baseline = lab.compile("repair");
    let round = |_| {
        let printed = timing::time(std::process::Command::new(&baseline).args(["1000", "21"])).1;
        let ours = lab.run("--algorithm magic-repair -n 1000 --trials 21 --threads 1 --timing");
        [
            timing::number_after("median ", &printed),
            median(ours.column("seconds")),
        ]
    };
    compare("repair.cpp", &(0..ROUNDS).map(round).collect::<Vec<_>>());
}

fn order4(lab: &Lab) {
    let seconds = median((0..101).map(|_| lab.seconds("enumerate magic -n 4")));
    println!(
        "`enumerate magic -n 4`, as a whole process: {:.1} ms",
        seconds * 1e3
    );
}

fn order5(lab: &Lab) {
    let baseline = lab.compile("order5");
    let ours = |threads| lab.seconds(&format!("enumerate magic -n 5 --threads {threads}"));
    let round = |_| {
        [
            timing::time(&mut std::process::Command::new(&baseline)).0,
            ours(1),
            ours(2),
        ]
    };
    let rounds: Vec<[f64; 3]> = (0..3).map(round).collect();
    compare(
        "order5.cpp",
        &rounds.iter().map(|r| [r[0], r[1]]).collect::<Vec<_>>(),
    );
    println!(
        "two threads over one: {:.2}×",
        median(rounds.iter().map(|r| r[1] / r[2]))
    );
}

/// All distinct squares of order 5 into a pipe, beside a listing that is too short to be swept.
fn listing(lab: &Lab) {
    let rate = |flags: &str| {
        let line = format!("enumerate magic -n 5 --distinct --csv /dev/stdout --quiet {flags}");
        let ours = lab.lasvegas(&line);
        let mut pipe = std::process::Command::new("sh");
        pipe.args(["-c", "\"$0\" \"$@\" | tail -n 1"]);
        let (seconds, printed) = timing::time(pipe.arg(ours.get_program()).args(ours.get_args()));
        let squares = timing::number_after("", &printed);
        println!("- {squares} squares in {seconds:.1} s");
        squares / seconds
    };
    let by_cells = rate("--limit 200000");
    println!(
        "\nsweeps over the search by cells: {:.0}×",
        rate("") / by_cells
    );
}

fn queens(lab: &Lab) {
    for n in 16..=19 {
        let seconds = lab.seconds(&format!("enumerate queens -n {n} --threads 1"));
        println!("- counting {n} queens on one thread: {seconds:.2} s");
    }
}

/// Each round has the baseline's seconds, then ours.
fn compare(baseline: &str, rounds: &[[f64; 2]]) {
    let [theirs, ours] = [0, 1].map(|at| median(rounds.iter().map(|round| round[at])));
    let ratio = median(rounds.iter().map(|[theirs, ours]| theirs / ours));
    println!("{baseline}: {theirs:.3} s; lasvegas on one thread: {ours:.3} s; ratio: {ratio:.2}×");
}
