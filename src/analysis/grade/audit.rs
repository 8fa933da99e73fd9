//! One trace against the rules of hill climbing, under one choice of conventions.

use std::collections::BTreeSet;

use serde_json::Value;

use super::board::{Board, Heuristic, Queens, Scores};
use super::rules::{Conventions, Fault, Neighbours, Rule, StateChanges};
use crate::import::{Said, State, Trace};

pub(super) struct Audit {
    pub(super) conventions: Conventions,
    /// Each broken rule's first.
    pub(super) faults: Vec<Fault>,
    /// The rules whose lines the trace leaves out.
    pub(super) missing: BTreeSet<Rule>,
    /// The first fault in the order of checking: its state's line, its rule and its own line. The
    /// last alone would not tell how far a choice holds: h is printed above a board that may be none.
    pub(super) reached: Option<(u64, Rule, u64)>,
    state: u64,
}

impl Audit {
    pub(super) fn new(conventions: Conventions) -> Self {
        Self {
            conventions,
            faults: Vec::new(),
            missing: BTreeSet::new(),
            reached: None,
            state: 0,
        }
    }

    pub(super) fn trace(&mut self, trace: &Trace, boards: &[Board]) {
        let (mut steps, mut restarts) = (0, 0);
        for (at, (state, board)) in trace.states.iter().zip(boards).enumerate() {
            self.state = state.line;
            let next = trace.states.get(at + 1).zip(boards.get(at + 1));
            let mut is_restart = state.action.map(|(_, is_restart)| is_restart);
            match board {
                Ok((rows, scores)) => {
                    // The format has only the board for what is called the solution.
                    let is_final = scores.h == 0 || next.is_none() && state.action.is_none();
                    self.numbers(state, scores, is_final);
                    is_restart = (!is_final).then(|| self.action(state, scores));
                    if let (Some(false), Some((next, Ok(board)))) = (is_restart, next) {
                        self.step(state.line, (rows, scores), next.line, board);
                    }
                    self.ending(trace, state, scores, next.map(|(next, _)| next.line));
                }
                Err(cause) => {
                    let expected = format!("one queen in each {}", self.unit());
                    let advice = format!("This is no board with {expected}: {cause}.");
                    self.fault(Rule::Board, state.line, &**cause, expected, advice);
                    is_restart = is_restart.or(next.map(|_| false));
                }
            }
            steps += u64::from(is_restart == Some(false));
            restarts += u64::from(is_restart == Some(true));
        }
        self.totals(trace, steps, restarts);
        self.faults.sort_by_key(|fault| (fault.line, fault.rule));
    }

    /// Each trace must start with `asked` queens. It has been audited at the size that it has.
    pub(super) fn size(&mut self, traces: &[Trace], asked: usize) {
        let sized = |state: &State| Some((state.line, state.shape.size()?));
        let mut starts = traces
            .iter()
            .filter_map(|trace| trace.states.iter().find_map(sized));
        if let Some((line, n)) = starts.find(|&(_, n)| n != asked) {
            self.faults
                .retain(|fault| fault.rule != Rule::Board || fault.line < line);
            let advice = format!("The board has {n} queens, but {asked} were asked for.");
            let [printed, expected] = [n, asked].map(|n| format!("{n} queens"));
            self.fault(Rule::Board, line, printed, expected, advice);
            self.faults.sort_by_key(|fault| (fault.line, fault.rule));
        }
    }

    fn unit(&self) -> &'static str {
        match self.conventions.queens {
            Queens::Column => "column",
            Queens::Row => "row",
        }
    }

    fn fault(
        &mut self,
        rule: Rule,
        line: u64,
        printed: impl Into<Value>,
        expected: impl Into<Value>,
        advice: String,
    ) {
        if self.faults.iter().all(|fault| fault.rule != rule) {
            let (printed, expected) = (printed.into(), expected.into());
            self.reached.get_or_insert((self.state, rule, line));
            self.faults.push(Fault {
                rule,
                line,
                printed,
                expected,
                advice,
            });
        }
    }

    fn number(&mut self, rule: Rule, said: &Said, right: u64, advice: impl Fn(&str) -> String) {
        if let Some((line, text)) = said.as_ref().filter(|(_, text)| text.parse() != Ok(right)) {
            let printed = text
                .parse::<serde_json::Number>()
                .map_or_else(|_| Value::from(&**text), Value::from);
            self.fault(rule, *line, printed, right, advice(text));
        }
    }

    fn numbers(&mut self, state: &State, scores: &Scores, is_final: bool) {
        let Scores { h, lower, tied, .. } = *scores;
        let counting = match self.conventions.heuristic {
            Heuristic::Pairs => "the pairs of queens that share a line",
            Heuristic::Lines => "k - 1 for each line with k queens",
            Heuristic::PairsTwice => "each pair of queens that share a line twice",
            Heuristic::Attacked => "the queens under attack",
        };
        self.number(Rule::Heuristic, &state.h, h, |printed| {
            format!("h is printed as {printed}, but the board on line {} has h = {h}, counting {counting}.", state.line)
        });
        let right = if self.conventions.neighbours == Neighbours::Lower {
            lower
        } else {
            tied
        };
        self.number(Rule::Neighbours, &state.lower, right, |printed| {
            format!("The neighbours with a lower h are printed as {printed}, but they number {lower}, with {tied} tied for lowest.")
        });
        for (rule, said) in [
            (Rule::Heuristic, &state.h),
            (Rule::Neighbours, &state.lower),
        ] {
            if !is_final && said.is_none() {
                self.missing.insert(rule);
            }
        }
    }

    /// Whether the program restarted here.
    fn action(&mut self, state: &State, scores: &Scores) -> bool {
        let (Scores { h, lowest, .. }, is_stuck) = (*scores, scores.lower == 0);
        match state.action {
            None => {
                _ = self
                    .missing
                    .insert(if is_stuck { Rule::Restart } else { Rule::Move })
            }
            Some((line, true)) if !is_stuck => {
                let advice = format!(
                    "The program restarts at h = {h}, but a neighbour has h = {lowest}. Restart only when no neighbour is lower."
                );
                self.fault(Rule::Restart, line, "restart", "step", advice);
            }
            Some((line, false)) if is_stuck => {
                let advice = format!(
                    "The program takes a step, but no neighbour is lower than h = {h}. It must restart here."
                );
                self.fault(Rule::Restart, line, "step", "restart", advice);
            }
            Some(_) => {}
        }
        state.action.map_or(is_stuck, |(_, is_restart)| is_restart)
    }

    fn step(
        &mut self,
        from: u64,
        (rows, scores): (&[u32], &Scores),
        line: u64,
        next: &(Vec<u32>, Scores),
    ) {
        let moved = rows.iter().zip(&next.0).filter(|(a, b)| a != b).count();
        let (unit, before, after) = (self.unit(), scores.h, next.1.h);
        if moved != 1 {
            let advice = format!(
                "{moved} queens have moved since the board on line {from}. A step moves exactly one, within its {unit}."
            );
            self.fault(
                Rule::Move,
                line,
                format!("{moved} queens moved"),
                "1 queen moved",
                advice,
            );
        } else if after >= before {
            let advice = format!(
                "The step from the board on line {from} takes h from {before} to {after}. A step must lower h."
            );
            self.fault(
                Rule::Move,
                line,
                format!("h = {after}"),
                format!("h < {before}"),
                advice,
            );
        }
    }

    fn ending(&mut self, trace: &Trace, state: &State, scores: &Scores, next: Option<u64>) {
        let (h, from) = (scores.h, state.line);
        let could_solve = state
            .action
            .is_some_and(|(_, is_restart)| is_restart || scores.lowest == 0);
        match (next, trace.solved) {
            (Some(line), _) if h == 0 => {
                let advice = format!(
                    "The board on line {from} is a solution, but the program goes on. Stop as soon as h = 0."
                );
                self.fault(Rule::Solution, line, "another board", "the end", advice);
            }
            (Some(_), _) => {}
            (None, Some(_)) if h == 0 => {}
            (None, None) if h == 0 => _ = self.missing.insert(Rule::Solution),
            (None, Some(_)) if could_solve => _ = self.missing.insert(Rule::Board),
            (None, solved) => {
                let said = if solved.is_some() {
                    "A solution is announced"
                } else {
                    "The trace ends without a solution"
                };
                let line = solved
                    .or(state.action.map(|(line, _)| line))
                    .unwrap_or(from);
                let advice = format!(
                    "{said}: the last board, on line {from}, has h = {h}. Go on until h = 0."
                );
                self.fault(Rule::Solution, line, format!("h = {h}"), "h = 0", advice);
            }
        }
    }

    fn totals(&mut self, trace: &Trace, steps: u64, restarts: u64) {
        let totals = [&trace.steps, &trace.restarts];
        if totals.iter().any(|said| said.is_none()) {
            self.missing.insert(Rule::Totals);
        }
        // Only the solution is shown, of a search that had more states.
        if steps + restarts == 0 && totals.into_iter().flatten().any(|(_, total)| total != "0") {
            self.missing
                .extend([Rule::Board, Rule::Heuristic, Rule::Neighbours, Rule::Move]);
            return;
        }
        let all = steps + restarts;
        let changes = if self.conventions.state_changes == StateChanges::WithRestarts {
            all
        } else {
            steps
        };
        self.number(Rule::Totals, &trace.steps, changes, |printed| {
            format!("The state changes are printed as {printed}, but the trace has {steps}, or {all} with its restarts.")
        });
        self.number(Rule::Totals, &trace.restarts, restarts, |printed| {
            format!("The restarts are printed as {printed}, but the trace has {restarts}. The first start is no restart.")
        });
    }
}
