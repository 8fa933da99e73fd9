//! An axis fitted to its data: its range, whether it is logarithmic, and its ticks.

use crate::report::figure::chart::{Axis, extent};

/// An interval may stretch an axis this many times past the values, and is cut there.
const STRETCH: f64 = 4.0;
/// A linear axis has at most this many steps between ticks.
const MOST_STEPS: f64 = 7.0;
/// A setting with more values gets round ticks.
const MOST_SETTINGS: usize = 12;

pub(super) struct Scale {
    low: f64,
    high: f64,
    kind: Kind,
    pub(super) ticks: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Linear,
    Percent,
    Logarithmic,
    /// Logarithmic, but 0 stands where this number would.
    WithZeroAt(f64),
}

impl Scale {
    pub(super) fn new(axis: &Axis, values: &[f64], interval_ends: &[f64]) -> Self {
        let fixed = |low, high, kind, ticks| Self {
            low,
            high,
            kind,
            ticks,
        };
        let mut values = values.to_vec();
        match axis {
            Axis::Share(_) => {
                return fixed(0.0, 1.03, Kind::Percent, vec![0.0, 0.25, 0.5, 0.75, 1.0]);
            }
            // A row's point lies in its lower part, under its name.
            Axis::Rows(rows) => {
                return fixed(rows.len() as f64 - 0.75, -0.75, Kind::Linear, Vec::new());
            }
            Axis::Tally(_) => values.push(0.0),
            _ => {}
        }
        let mut scale = Self::spanning(&values, interval_ends, !matches!(axis, Axis::Tally(_)));
        values.sort_by(f64::total_cmp);
        values.dedup();
        let is_whole = match axis {
            Axis::Amount(_) => false,
            Axis::Setting(_) => values.iter().all(|value| value.fract() == 0.0),
            _ => true,
        };
        if matches!(axis, Axis::Setting(_)) && values.len() <= MOST_SETTINGS {
            scale.ticks = values;
        } else if is_whole {
            scale
                .ticks
                .retain(|tick| (tick - tick.round()).abs() < 1e-6);
        }
        scale
    }

    fn spanning(values: &[f64], interval_ends: &[f64], may_be_logarithmic: bool) -> Self {
        let (least, most) = extent(values.iter().copied());
        let (least_positive, _) = extent(values.iter().copied().filter(|&value| value > 0.0));
        let reach = |least: f64| {
            let floor = (least / STRETCH).min(least * STRETCH);
            let ceiling = (most * STRETCH).max(most / STRETCH);
            let ends = interval_ends.iter().map(|end| end.max(floor).min(ceiling));
            extent(ends.chain([least, most]))
        };
        if may_be_logarithmic && least == 0.0 && most >= 100.0 * least_positive {
            let (least, most) = reach(least_positive);
            let zero = least / (most / least).powf(0.15);
            let mut scale = Self::logarithmic(zero, most, Kind::WithZeroAt(zero));
            let first = least / (most / least).powf(0.04);
            scale.ticks.retain(|&tick| tick >= first);
            scale.ticks.insert(0, 0.0);
            return scale;
        }
        match reach(least) {
            (least, most) if least > 0.0 && most >= 10.0 * least => {
                Self::logarithmic(least, most, Kind::Logarithmic)
            }
            (least, most) => Self::linear(least, most),
        }
    }

    fn linear(least: f64, most: f64) -> Self {
        let margin = match most - least {
            spread if spread > 1e-10 * most.abs() => 0.05 * spread,
            _ if most == 0.0 => 1.0,
            _ => 0.5 * most.abs(),
        };
        let (low, high) = (least - margin, most + margin);
        let finest = (high - low) / MOST_STEPS;
        let power = 10_f64.powf(finest.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = steps.find(|&step| step >= finest).unwrap_or(10.0 * power);
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step);
        Self {
            low,
            high,
            kind: Kind::Linear,
            ticks: ticks.filter(|&tick| tick >= 0.0 || least < 0.0).collect(),
        }
    }

    fn logarithmic(least: f64, most: f64, kind: Kind) -> Self {
        let margin = (most / least).powf(0.04);
        let (low, high) = (least / margin, most * margin);
        let decades = (high / low).log10();
        let digits: &[f64] = if decades < 2.7 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let powers = low.log10().floor() as i32..=high.log10().ceil() as i32;
        let powers = powers.filter(|power| power % (decades / 7.0).ceil() as i32 == 0);
        let ticks =
            powers.flat_map(|power| digits.iter().map(move |digit| digit * 10_f64.powi(power)));
        Self {
            low,
            high,
            kind,
            ticks: ticks.filter(|tick| (low..=high).contains(tick)).collect(),
        }
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        matches!(self.kind, Kind::Logarithmic | Kind::WithZeroAt(_))
    }

    /// How far along the axis a value is: from 0 to 1, unless it lies beyond.
    pub(super) fn share(&self, value: f64) -> f64 {
        let place = |x: f64| match self.kind {
            Kind::Linear | Kind::Percent => x,
            Kind::Logarithmic | Kind::WithZeroAt(_) => x.max(0.0).ln(),
        };
        let value = match self.kind {
            Kind::WithZeroAt(zero) if value >= 0.0 => value.max(zero),
            _ => value,
        };
        (place(value) - place(self.low)) / (place(self.high) - place(self.low))
    }

    /// How far along a logarithmic axis is broken to make room for 0.
    pub(super) fn break_at(&self) -> Option<f64> {
        matches!(self.kind, Kind::WithZeroAt(_)).then(|| self.share(0.0) + 0.05)
    }

    /// Short, and in one style along a linear axis: `2500`, `0.5M`, `1e−5`.
    pub(super) fn label(&self, tick: f64) -> String {
        let reach = self.high.max(-self.low);
        let size = if self.is_logarithmic() { tick } else { reach };
        let tidy = |x: f64| format!("{x:.12e}").parse().unwrap_or(x);
        let units = [
            (1e12, 1e12, "T"),
            (1e9, 1e9, "G"),
            (1e6, 1e6, "M"),
            (if reach < 1e4 { 1e4 } else { 1e3 }, 1e3, "k"),
        ];
        let label = match units.into_iter().find(|unit| size >= unit.0) {
            _ if self.kind == Kind::Percent => format!("{}%", 100.0 * tick),
            _ if tick.abs() <= size * 1e-12 => "0".to_owned(),
            _ if !(0.999e-3..1e15).contains(&size) => format!("{:e}", tidy(tick)),
            Some((_, unit, letter)) => format!("{}{letter}", tidy(tick / unit)),
            None => tidy(tick).to_string(),
        };
        label.replace('-', "−")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(scale: &Scale) -> Vec<String> {
        scale.ticks.iter().map(|&tick| scale.label(tick)).collect()
    }

    #[test]
    fn a_zero_does_not_flatten_a_logarithmic_axis() {
        let scale = Scale::new(&Axis::Amount(String::new()), &[0.0, 1.0, 10.0, 1e4], &[]);
        assert_eq!(labels(&scale), ["0", "1", "10", "100", "1k", "10k"]);
        let [zero, one, ten] = [0.0, 1.0, 10.0].map(|value| scale.share(value));
        assert!(zero > 0.0 && one > zero + 0.1 && ten > one + 0.1);
    }

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(256))]

        #[test]
        fn any_data_get_a_few_distinct_ticks(power in -9.0..18.0, decades in -4.0..1.2) {
            let least = 10_f64.powf(power);
            let most = least * 10_f64.powf(10_f64.powf(decades));
            let scale = Scale::new(&Axis::Amount(String::new()), &[least, most], &[]);
            let mut labels = labels(&scale);
            labels.dedup();
            prop_assert_eq!(labels.len(), scale.ticks.len());
            prop_assert!((2..=9).contains(&labels.len()), "{labels:?}");
            prop_assert!(scale.share(least) < 0.05 && scale.share(most) > 0.95);
        }
    }
}
