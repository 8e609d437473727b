//! Comparing a benchmark with an earlier one.

use tictally_formats::report::Device;
use tictally_rules::errors::{Error, Result, printable};

use super::measurement::Measurement;
use super::report::{Bench, ComparedRow, Comparison};
use super::row::Row;
use super::saved::{SavedAdapter, SavedResult, SavedRun};

/// Where the spreads of two runs add up to more than this, their medians say nothing.
const WIDEST_SPREADS: f64 = 1.0;

/// An earlier benchmark, and how much slower than it a row may be.
#[derive(Clone, Debug)]
pub struct Baseline {
    run: SavedRun,
    tolerance: f64,
}

/// Whether `device` is of the same API and kind as an `earlier` adapter, and so may be compared with it.
fn is_like(earlier: &SavedAdapter, device: &Device) -> bool {
    (&earlier.api, earlier.software) == (&device.api, device.software)
}

/// Whether it is also the same model. Mesa puts its own version in brackets after that.
fn is_same_model(earlier: &SavedAdapter, device: &Device) -> bool {
    is_like(earlier, device) && earlier.name.split(" (").next() == device.name.split(" (").next()
}

fn is_in_same_slot(earlier: &SavedAdapter, device: &Device) -> bool {
    is_same_model(earlier, device) && earlier.pci_bus_id.is_some() && earlier.pci_bus_id == device.pci_bus_id
}

fn has_same_clock(earlier: &SavedResult, now: &Measurement) -> bool {
    earlier.clock.iter().all(|clock| clock == now.clock)
}

impl Baseline {
    /// Reads the JSON form of a [`Bench`]. A row may lose the share `tolerance` of its speed.
    pub fn from_json(json: impl std::io::Read, tolerance: f64) -> Result<Self> {
        let mut run = SavedRun::read(json, "baseline")?;
        run.results.retain(|result| result.boards_per_second.is_some());
        if run.results.iter().any(|result| result.contended) {
            return Err(Error::options(
                "this baseline was measured on a busy machine, so it is too easy to beat: measure it again on an idle one",
            ));
        }
        Ok(Self { run, tolerance })
    }

    pub(super) fn largest(&self) -> Option<usize> {
        self.run.results.iter().map(|result| result.boards).max()
    }

    pub(super) fn has_row(&self, row: Row) -> bool {
        self.run.results.iter().any(|result| result.name == row.name())
    }

    /// Pairs off the baseline's adapters with `devices`: the same cards first, then the same models in order.
    fn pair_off<'a>(&self, mut devices: Vec<&'a Device>) -> Vec<(&SavedAdapter, Option<&'a Device>)> {
        let mut pairs: Vec<_> = self.run.adapters.iter().map(|earlier| (earlier, None)).collect();
        for fits in [is_in_same_slot, is_same_model, is_like] {
            for (earlier, paired) in pairs.iter_mut().filter(|(_, paired)| paired.is_none()) {
                *paired = devices.iter().position(|device| fits(earlier, device)).map(|place| devices.remove(place));
            }
        }
        pairs
    }

    /// The index of each of its adapters among `devices`. It is an error for one to be gone, unless it `may_differ` in model.
    pub(super) fn find_adapters(&self, devices: &[Device], may_differ: bool) -> Result<Vec<usize>> {
        const REMEDY: &str = "mend its driver, name its successor with --device, or make a new baseline";
        let find = |(earlier, device): (&SavedAdapter, Option<&Device>)| {
            let name = printable(&format!("{} [{}]", earlier.name, earlier.api));
            let found = device.filter(|device| may_differ || is_same_model(earlier, device)).map(|device| device.index);
            found.ok_or_else(|| Error::Gpu(format!("the baseline's adapter, {name}, is not here: {REMEDY}")))
        };
        self.pair_off(devices.iter().collect()).into_iter().map(find).collect()
    }

    /// Fails if `bench` has an adapter that none of the baseline's is like.
    pub(super) fn refuse_strangers(&self, bench: &Bench) -> Result<()> {
        match bench.adapters.iter().find(|adapter| self.counterpart(bench, adapter.device.index).is_none()) {
            Some(stranger) => Err(Error::Gpu(format!(
                "the baseline has no adapter of the API and kind of {}: make a new one",
                stranger.device
            ))),
            None => Ok(()),
        }
    }

    /// The baseline's adapter for the one with `index` in `bench`.
    fn counterpart(&self, bench: &Bench, index: usize) -> Option<&SavedAdapter> {
        let pairs = self.pair_off(bench.adapters.iter().map(|adapter| &adapter.device).collect());
        pairs
            .into_iter()
            .find(|(_, device)| device.is_some_and(|device| device.index == index))
            .map(|(earlier, _)| earlier)
    }

    /// The baseline's result for the same row, adapter and size.
    fn like(&self, bench: &Bench, now: &Measurement) -> Option<&SavedResult> {
        let adapter = match now.adapter {
            Some(index) => Some(self.counterpart(bench, index)?.index),
            None => None,
        };
        self.run.results.iter().find(|earlier| {
            (earlier.name.as_str(), earlier.adapter, earlier.boards) == (now.name.name(), adapter, now.boards)
        })
    }

    /// Compares one measurement of `bench`, if the baseline has its like by the same clock.
    pub(super) fn compare_row(&self, bench: &Bench, now: &Measurement) -> Option<ComparedRow> {
        let earlier = self.like(bench, now).filter(|earlier| has_same_clock(earlier, now))?;
        let ratio = now.boards_per_second? / earlier.boards_per_second?;
        let (slower, noisy) = judge(ratio, now.spread.unwrap_or(0.0) + earlier.spread.unwrap_or(0.0), self.tolerance);
        Some(ComparedRow { name: now.name, adapter: now.adapter, boards: now.boards, ratio, slower, noisy })
    }

    pub(super) fn compare(&self, bench: &Bench) -> Result<Comparison> {
        let rows: Vec<_> = bench.results.iter().filter_map(|now| self.compare_row(bench, now)).collect();
        if rows.is_empty() && bench.is_correct() {
            return Err(Error::options(
                "the baseline has none of the rows and sizes that were measured: leave out --boards and --only",
            ));
        }
        // A row of another clock must not slip through uncompared.
        if let Some(now) = bench
            .results
            .iter()
            .find(|now| self.like(bench, now).is_some_and(|earlier| !has_same_clock(earlier, now)) && now.correct)
        {
            return Err(Error::options(format!(
                "{} was timed by the {} clock, unlike in the baseline: run again, or make a new one",
                now.name, now.clock
            )));
        }
        let mut pairs = vec![
            ("version", self.run.version.clone(), bench.machine.version.to_owned()),
            ("processor", self.run.cpu.clone(), bench.machine.cpu.clone()),
            ("thread count", self.run.threads.map(|threads| threads.to_string()), bench.threads.to_string()),
            ("instruction set", self.run.simd.clone(), bench.simd.to_string()),
        ];
        for device in bench.adapters.iter().map(|adapter| &adapter.device) {
            let describe = |name, api, driver| format!("{name} [{api}], {driver}");
            let earlier = self.counterpart(bench, device.index);
            let earlier = earlier.map(|earlier| describe(&earlier.name, &earlier.api, &earlier.driver));
            pairs.push(("adapter", earlier, describe(&device.name, &device.api, &device.driver)));
        }
        let difference = |(what, earlier, now): (&str, Option<String>, String)| {
            earlier
                .filter(|earlier| *earlier != now)
                .map(|earlier| format!("the baseline's {what} is {earlier}, not {now}"))
        };
        let mut notes: Vec<_> = pairs.into_iter().filter_map(difference).collect();
        if rows.len() < self.run.results.len() {
            notes.push(format!("only {} of the baseline's {} rows were compared", rows.len(), self.run.results.len()));
        }
        Ok(Comparison { tolerance: self.tolerance, rows, notes })
    }
}

/// Whether a row at `ratio` of its earlier speed is slower, and whether its `spreads` leave that open.
fn judge(ratio: f64, spreads: f64, tolerance: f64) -> (bool, bool) {
    // A spread is a share of the time, so it is set against the time that was added.
    let has_lost = |ratio: f64| 1.0 - ratio > tolerance;
    let slower = has_lost(ratio) && 1.0 / ratio - 1.0 > spreads;
    let worst = if spreads > WIDEST_SPREADS { ratio / (1.0 + spreads) } else { ratio };
    (slower, !slower && has_lost(worst))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_spread_never_lets_a_row_pass() {
        let passes = (false, false);
        let slower = (true, false);
        let noisy = (false, true);
        let rows = [
            (0.95, 0.3, passes),
            (0.8, 0.1, slower),
            (0.8, 0.3, noisy),
            (1.0, 3.0, noisy),
            (0.1, 3.0, slower),
            (5.0, 3.0, passes),
        ];
        for (ratio, spreads, verdict) in rows {
            assert_eq!(super::judge(ratio, spreads, 0.1), verdict, "{ratio} with {spreads}");
        }
    }
}
