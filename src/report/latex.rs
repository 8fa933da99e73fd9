//! A table as a LaTeX `tabular` that needs only booktabs, laid out to fit the text of an `article`.

use super::markup::{Column, Markup, by_side};

/// In points: the text of a 10 pt `article`, less a little for the error of [`width`].
const TEXT_WIDTH: f64 = 340.0;
const TEXT_HEIGHT: f64 = 550.0;
/// From one line to the next.
const LINE: f64 = 12.0;
/// An interval is drawn so much closer to its value, and cases are so much further apart.
const NUDGE: f64 = 3.0;
/// The space between two columns: LaTeX's own, and that of a table that is short of room.
const GAP: f64 = 12.0;
const NARROW_GAP: f64 = 8.0;
/// The sizes of type for intervals, each with the width of its letters beside normal ones.
const SMALL: (&str, f64) = ("\\footnotesize", 0.85);
const SMALLER: (&str, f64) = ("\\scriptsize", 0.8);
/// The notes of a narrow table are wrapped at this width.
const NARROWEST_NOTES: f64 = 170.0;

const TOO_WIDE: &str =
    "% This is wider than the text of an article. For fewer columns, add their key to --rows,
% and give --columns a key with one value: --rows case --columns problem";
const TOO_TALL: &str =
    "% This is taller than a page of an article, and a tabular cannot go on over the next.
% For fewer lines, give --value fewer statistics, or move a key from --rows to --columns.";

/// The accented letters that stop LaTeX unless a package changes its fonts.
const LACKING: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
/// From α to ω.
const GREEK: [&str; 25] = [
    "\\alpha",
    "\\beta",
    "\\gamma",
    "\\delta",
    "\\varepsilon",
    "\\zeta",
    "\\eta",
    "\\theta",
    "\\iota",
    "\\kappa",
    "\\lambda",
    "\\mu",
    "\\nu",
    "\\xi",
    "o",
    "\\pi",
    "\\rho",
    "\\varsigma",
    "\\sigma",
    "\\tau",
    "\\upsilon",
    "\\varphi",
    "\\chi",
    "\\psi",
    "\\omega",
];

pub(super) struct Latex;

impl Markup for Latex {
    const STRONG: &str = "Bold:";

    /// It needs no package: a letter that LaTeX's own fonts lack is spelled as its code.
    fn text(text: &str) -> String {
        let shown = text.chars().map(|c| match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
            // These would be read as an option of `\\`, or join their neighbour in a ligature.
            '[' | ']' | '*' | '`' | '\'' => format!("{{{c}}}"),
            '\\' | '^' | '~' | '<' | '>' | '|' | '"' => format!("\\texttt{{\\char{}}}", c as u32),
            // As text, these may come from a bitmap font, which publishers refuse.
            '†' => "$\\dagger$".into(),
            '‡' => "$\\ddagger$".into(),
            '§' => "$\\S$".into(),
            '¶' => "$\\P$".into(),
            '°' => "$^\\circ$".into(),
            '×' => "$\\times$".into(),
            'α'..='ω' => format!("${}$", GREEK[c as usize - 'α' as usize]),
            ' '..='~' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' => c.into(),
            'À'..='ſ' if !LACKING.contains(c) => c.into(),
            _ => format!("{{[}}U+{:04X}{{]}}", c as u32),
        });
        // Twice, since matches do not overlap.
        let shown = String::from_iter(shown);
        shown.replace("--", "-{}-").replace("--", "-{}-")
    }

    /// With a true minus sign and a true power.
    fn number(digits: &str) -> String {
        match digits.split_once('e') {
            Some((digits, power)) => format!("{}$\\times10^{{{power}}}$", Self::number(digits)),
            None => digits.replace('-', "$-$"),
        }
    }

    fn strong(text: &str) -> String {
        format!("{{\\bfseries\\boldmath {text}}}")
    }

    fn head(&self, columns: &[Column]) -> String {
        let headings = Vec::from_iter(columns.iter().map(|column| column.0.clone()));
        format!("\\toprule\n{}\n\\midrule", self.row(columns, &headings))
    }

    fn row(&self, _: &[Column], cells: &[String]) -> String {
        format!("{} \\\\", cells.join(" & "))
    }
}

/// All its texts are LaTeX already.
pub(super) struct Table {
    pub(super) columns: Vec<Column>,
    /// The rows of each case. Only its first row has its names.
    pub(super) cases: Vec<Vec<Vec<String>>>,
    /// How many columns name the case.
    pub(super) keys: usize,
    /// The first column of values. Any between it and the keys names the statistic.
    pub(super) first_value: usize,
    pub(super) notes: Vec<String>,
}

/// From the widest to the narrowest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Layout {
    /// That of the other formats.
    Plain,
    /// Each interval stands under its value, in small type, and the columns are closer.
    Stacked,
    /// Also, a case's names have a line of their own, and no columns.
    Titled,
    /// Also, the intervals are smaller still.
    Tight,
}

enum Line {
    Cells(Vec<String>),
    /// Of values, drawn close to their intervals below.
    Values(Vec<String>),
    Title(String),
    Space,
}

impl Table {
    /// In the first layout that is narrow enough. If it does not fit, a comment says what to do.
    pub(super) fn written(&self) -> String {
        let mut text = vec!["% Needs \\usepackage{booktabs}".to_owned()];
        let mut layouts = [
            Layout::Plain,
            Layout::Stacked,
            Layout::Titled,
            Layout::Tight,
        ]
        .into_iter();
        let fitting = layouts.find(|&layout| self.width(layout) <= TEXT_WIDTH);
        if fitting.is_none() {
            text.push(TOO_WIDE.to_owned());
        }
        let layout = fitting.unwrap_or(Layout::Tight);
        if self.height(layout) > TEXT_HEIGHT {
            text.push(TOO_TALL.to_owned());
        }
        text.extend(self.tabular(layout));
        text.join("\n")
    }

    fn tabular(&self, layout: Layout) -> Vec<String> {
        let columns = self.columns(layout);
        let sides = Vec::from_iter(columns.iter().map(|column| by_side(column, "l", "r")));
        // A narrow table has no space at its edges.
        let (sides, edge, padding) = match layout {
            Layout::Plain => (sides.concat(), "", GAP),
            _ => (
                sides.join(&format!("@{{\\hspace{{{NARROW_GAP}pt}}}}")),
                "@{}",
                0.0,
            ),
        };
        let room = (self.width(layout) - padding).max(NARROWEST_NOTES).floor();
        let across = |text: &str| {
            let start = format!("\\multicolumn{{{}}}", columns.len());
            if width(text) <= room {
                return format!("{start}{{{edge}l{edge}}}{{{text}}} \\\\");
            }
            // After \raggedright, `\\` would not end the row.
            let text = breakable(text);
            format!("{start}{{{edge}p{{{room}pt}}{edge}}}{{\\raggedright {text}}} \\tabularnewline")
        };
        let mut text = vec![
            format!("\\begin{{tabular}}{{{edge}{sides}{edge}}}"),
            Latex.head(columns),
        ];
        text.extend(self.lines(layout).iter().map(|line| match line {
            Line::Cells(cells) => Latex.row(columns, cells),
            Line::Values(cells) => Latex.row(columns, cells) + &format!("[-{NUDGE}pt]"),
            Line::Title(title) => across(title),
            Line::Space => format!("\\addlinespace[{NUDGE}pt]"),
        }));
        text.push("\\bottomrule".into());
        text.extend((self.notes.iter()).map(|note| across(&format!("{} {note}", SMALL.0))));
        text.push("\\end{tabular}".into());
        text
    }

    /// The first column that is shown.
    fn first_column(&self, layout: Layout) -> usize {
        if layout >= Layout::Titled {
            self.keys
        } else {
            0
        }
    }

    fn columns(&self, layout: Layout) -> &[Column] {
        &self.columns[self.first_column(layout)..]
    }

    fn lines(&self, layout: Layout) -> Vec<Line> {
        let (mut lines, first) = (Vec::new(), self.first_column(layout));
        let size = if layout == Layout::Tight {
            SMALLER.0
        } else {
            SMALL.0
        };
        for rows in &self.cases {
            if layout >= Layout::Stacked && !lines.is_empty() {
                lines.push(Line::Space);
            }
            if layout >= Layout::Titled {
                lines.push(Line::Title(self.title(&rows[0])));
            }
            for row in rows {
                let mut values = row[first..].to_vec();
                let mut intervals = vec![String::new(); values.len()];
                for at in self.first_value..row.len() {
                    if layout >= Layout::Stacked
                        && let Some((value, interval)) = row[at].split_once(" (")
                    {
                        values[at - first] = value.to_owned();
                        intervals[at - first] = format!("{size}({}", with_dash(interval));
                    }
                }
                if intervals.iter().all(String::is_empty) {
                    lines.push(Line::Cells(values));
                } else {
                    lines.extend([Line::Values(values), Line::Cells(intervals)]);
                }
            }
        }
        lines
    }

    /// In points, without its titles and notes, which are wrapped to it.
    fn width(&self, layout: Layout) -> f64 {
        let mut widths = Vec::from_iter(self.columns(layout).iter().map(|column| width(&column.0)));
        for line in self.lines(layout) {
            if let Line::Cells(cells) | Line::Values(cells) = line {
                for (widest, cell) in widths.iter_mut().zip(cells) {
                    *widest = widest.max(width(&cell));
                }
            }
        }
        let gaps = match layout {
            Layout::Plain => GAP * widths.len() as f64,
            _ => NARROW_GAP * (widths.len() - 1) as f64,
        };
        widths.iter().sum::<f64>() + gaps
    }

    /// About its points, with the headings and the rules, which take two lines together.
    fn height(&self, layout: Layout) -> f64 {
        let room = self.width(layout).max(NARROWEST_NOTES);
        let wrapped = |text: &str, size: f64| LINE * (size * width(text) / room).ceil();
        let lines = self.lines(layout).into_iter().map(|line| match line {
            Line::Cells(_) => LINE,
            Line::Values(_) => LINE - NUDGE,
            Line::Title(title) => wrapped(&title, 1.0),
            Line::Space => NUDGE,
        });
        let notes = self.notes.iter().map(|note| wrapped(note, SMALL.1));
        2.0 * LINE + lines.chain(notes).sum::<f64>()
    }

    /// A case's names, each with its key unless it needs none: `queens-tabu, tenure=5`.
    fn title(&self, row: &[String]) -> String {
        let names = self.columns[..self.keys].iter().zip(row);
        let names = names.filter(|(_, name)| !name.is_empty());
        let names = names.map(|((key, _), name)| match &**key {
            "case" | "algorithm" => name.clone(),
            _ => format!("{key}={name}"),
        });
        format!("\\itshape {}", Vec::from_iter(names).join(", "))
    }
}

/// A dash is shorter than `to`, but would be mistaken beside a minus sign.
fn with_dash(interval: &str) -> String {
    if interval.contains("$-$") {
        interval.to_owned()
    } else {
        interval.replace(" to ", "--")
    }
}

/// Lets a long label or path break between its parts.
fn breakable(text: &str) -> String {
    let ends = ["+", "/", "\\_", "{]}", "\\}"];
    let breakable = ends.iter().fold(text.to_owned(), |text, end| {
        text.replace(end, &format!("{end}\\allowbreak{{}}"))
    });
    breakable.replace("{[}U+\\allowbreak{}", "{[}U+")
}

/// About the points that some of our own LaTeX takes in Computer Modern at 10 pt.
fn width(source: &str) -> f64 {
    let (mut rest, mut total, mut size, mut weight) = (source, 0.0, 1.0, 1.0);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let points = match c {
            '\\' => {
                let after = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
                let command = &rest[..rest.len() - after.len()];
                rest = after.trim_start();
                match command {
                    "footnotesize" => size = SMALL.1,
                    "scriptsize" => size = SMALLER.1,
                    "bfseries" => weight = 1.15,
                    "" | "boldmath" | "itshape" | "texttt" | "char" => {}
                    _ => total += 7.0 * size,
                }
                0.0
            }
            '}' => {
                weight = 1.0;
                0.0
            }
            '{' | '$' | '^' => 0.0,
            '.' | ',' | ':' | 'i' | 'l' | '[' | ']' => 2.8,
            ' ' | '-' | 'f' | 'j' => 3.3,
            '(' | ')' | 'r' | 's' | 't' | '_' => 3.9,
            'c' | 'e' | 'z' => 4.4,
            '0'..='9' | 'a' | 'g' | 'o' => 5.0,
            'M' | 'W' | '—' | '…' => 10.3,
            'A'..='Z' | 'm' | 'w' | '+' | '=' | '%' | '#' | '&' => 7.8,
            _ => 5.6,
        };
        total += points * size * weight;
    }
    total
}
