//! Telling of a soak test while it runs.

use std::sync::Mutex;
use std::time::Duration;

use tictally_formats::parallel::lock;

use super::compare::Backends;
use super::load::Shared;
use super::speed::{Account, Interval};
use crate::gpu::Gpu;

/// A test is reported in this many intervals, or more where they would be over a minute long.
const INTERVALS: u32 = 10;
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

pub struct Reporter<'a, 'v, F> {
    gpus: &'a [&'static Gpu],
    shared: &'a Shared<'v>,
    accounts: &'a [Mutex<Account>],
    on_interval: F,
    /// When the last interval ended, and the disagreements until then.
    reported: (Duration, u64),
}

impl<'a, 'v, F: FnMut(Interval)> Reporter<'a, 'v, F> {
    pub fn new(backends: &'a Backends, shared: &'a Shared<'v>, accounts: &'a [Mutex<Account>], on_interval: F) -> Self {
        let reported = (Duration::ZERO, lock(&shared.verification).disagreements);
        Self { gpus: &backends.gpus, shared, accounts, on_interval, reported }
    }

    pub fn report_if_due(&mut self) {
        let Shared { started, duration, .. } = self.shared;
        let elapsed = started.elapsed();
        let step = (*duration / INTERVALS).min(LONGEST_INTERVAL);
        let is_due = elapsed - self.reported.0 >= step;
        let has_speeds = |(gpu, account): (&&Gpu, &Mutex<Account>)| !gpu.is_sound() || lock(account).has_both_speeds();
        // The last interval waits for the last launches, and must not be so short that they are most of it.
        let is_last = elapsed + step / 2 >= *duration || self.shared.is_cut_short();
        if is_due && !is_last && self.gpus.iter().zip(self.accounts).all(has_speeds) {
            self.report();
        }
    }

    pub fn report(&mut self) {
        let now = (self.shared.started.elapsed(), lock(&self.shared.verification).disagreements);
        let speed = |(gpu, account): (&&Gpu, &Mutex<Account>)| {
            std::mem::take(&mut *lock(account)).speed(gpu.info.index, now.0 - self.reported.0)
        };
        let speeds = self.gpus.iter().zip(self.accounts).map(speed).collect();
        (self.on_interval)(Interval::new(now.0, now.1 - self.reported.1, speeds));
        self.reported = now;
    }
}
