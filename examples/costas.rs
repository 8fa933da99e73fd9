//! A problem and an algorithm of one's own, with the whole command line:
//! `cargo run --release --example costas -- run --algorithm costas-walk -n 8,10 --set noise=0,0.1`

use std::collections::HashSet;
use std::process::ExitCode;

use lasvegas::{Algorithm, Catalog, Param, Params, Problem, Stop, Try};

/// A Costas array: a permutation of 0..n in which no two pairs of cells are the same vector apart.
struct Costas;

fn repeated_vectors(cells: &[u32]) -> usize {
    let mut seen = HashSet::new();
    let pairs = (0..cells.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let vectors = pairs.map(|(a, b)| (b - a, cells[b].wrapping_sub(cells[a])));
    vectors.filter(|&vector| !seen.insert(vector)).count()
}

impl Problem for Costas {
    const NAME: &str = "costas";

    fn check(n: usize, cells: &[u32]) -> Result<(), String> {
        if cells.len() != n || !(0..n as u32).all(|value| cells.contains(&value)) {
            return Err("it is no permutation".into());
        }
        match repeated_vectors(cells) {
            0 => Ok(()),
            repeats => Err(format!("{repeats} vectors are repeats")),
        }
    }
}

/// Swaps two random cells, and keeps the swap if it is no worse, or else by chance.
struct Walk {
    cells: Vec<u32>,
    noise: f64,
}

impl Algorithm for Walk {
    type Problem = Costas;
    const NAME: &str = "costas-walk";
    const SIZES: std::ops::RangeInclusive<usize> = 1..=29;
    const PARAMS: &[Param] =
        &[Param::real("noise", 0.02, "chance of keeping a worse swap").between(0.0, 1.0)];

    fn new(n: usize, params: &Params) -> Self {
        let (cells, noise) = (vec![0; n], params.real("noise"));
        Self { cells, noise }
    }

    fn attempt(&mut self, cx: &mut Try<'_>) -> Result<&[u32], Stop> {
        let n = self.cells.len();
        self.cells = (0..n as u32).collect();
        cx.shuffle(&mut self.cells);
        let mut h = repeated_vectors(&self.cells);
        while h > 0 {
            if cx.steps() == 100 * n as u64 {
                return Err(cx.stuck());
            }
            cx.step()?;
            let (a, b) = (cx.below(n), cx.below(n));
            self.cells.swap(a, b);
            match repeated_vectors(&self.cells) {
                next if next <= h || cx.fraction() < self.noise => h = next,
                _ => self.cells.swap(a, b),
            }
        }
        Ok(&self.cells)
    }
}

fn main() -> ExitCode {
    lasvegas::main(&Catalog::default().with::<Walk>())
}
