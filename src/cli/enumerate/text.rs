//! Solutions as `--display` and `--csv` write them. Both number the solutions from 1.

use std::io::{self, Write};
use std::slice::Chunks;

use crate::runner::listing::Selection;

/// Prints solutions that come after `before` others.
pub(super) fn display(
    selection: &Selection,
    before: u64,
    solutions: Chunks<'_, u32>,
) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for (index, solution) in (before + 1..).zip(solutions) {
        let drawing = (selection.enumerable.draw)(selection.n, solution);
        writeln!(out, "Solution: {index}\n{drawing}\n")?;
    }
    out.flush()
}

pub(super) fn csv_header(cells: usize) -> String {
    let names: Vec<String> = (1..=cells).map(|cell| format!("c{cell}")).collect();
    format!("index,{}\n", names.join(","))
}

/// The rows of solutions that come after `before` others.
pub(super) fn csv_rows(before: u64, solutions: Chunks<'_, u32>) -> String {
    let (mut rows, mut digits) = (String::new(), itoa::Buffer::new());
    for (index, solution) in (before + 1..).zip(solutions) {
        rows += digits.format(index);
        for &cell in solution {
            rows.push(',');
            rows += digits.format(cell);
        }
        rows.push('\n');
    }
    rows
}
