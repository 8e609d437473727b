use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use tictally::testing::reference;
use tictally::testing::{GpuTuning, Tuning};
use tictally::{
    Backend, Board, Details, Device, Engine, Game, Input, Outcome, Play, Reader, Report, Result, Rules, SimdLevel,
    Tally,
};

/// The boards that a workgroup takes at a time.
pub const TILE: usize = 4096;

/// Writes past the test harness, which would hide the message of a test that passes.
pub fn say_skipped(what: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("SKIPPED in {}: {what}", std::thread::current().name().unwrap_or_default());
    if SAID.lock().unwrap().insert(line.clone()) {
        _ = writeln!(std::io::stderr(), "{line}");
    }
}

/// Every adapter. `TICTALLY_TEST_APIS` makes it a failure to have none (`any`), or to lack one by API or name (`gl,swiftshader`).
pub fn adapters() -> Vec<Device> {
    let devices = tictally::devices().unwrap();
    for api in std::env::var("TICTALLY_TEST_APIS").unwrap_or_default().split_terminator(',') {
        let fits = |device: &Device| api == "any" || device.api == api || device.name.to_lowercase().contains(api);
        assert!(devices.iter().any(fits), "no adapter for {api}");
    }
    if devices.is_empty() {
        say_skipped("the GPU checks, for want of an adapter");
    }
    devices
}

pub fn cpu() -> Engine {
    Engine::new().backend(Backend::Cpu)
}

pub fn on_gpu(device: &Device, gpu: GpuTuning) -> Engine {
    Engine::new().backend(Backend::Gpu).devices([device.index]).tuning(Tuning { gpu, ..Tuning::default() })
}

/// An engine for each instruction set and each adapter, with its name.
pub fn engines() -> Vec<(String, Engine)> {
    let levels = SimdLevel::available().into_iter().map(|level| (level.to_string(), cpu().simd(level)));
    levels.chain(adapters().iter().map(|it| (it.to_string(), on_gpu(it, GpuTuning::default())))).collect()
}

/// The path of a public corpus, which is no part of the project. A test that reads one is ignored by default.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub fn corpus(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpora").join(name);
    assert!(path.exists(), "{} is absent", path.display());
    path
}

/// Boards with very different numbers of each outcome, in a fixed, scrambled order.
pub fn lopsided(count: usize) -> Vec<Board> {
    let all: Vec<_> = tictally::Set::Boards.boards().collect();
    let board = |i: usize| if i.is_multiple_of(3) { Board::new(0o007, 0o030) } else { all[i * 7919 % all.len()] };
    (0..count).map(board).collect()
}

pub fn expected(boards: &[Board], rules: Rules) -> (Vec<Outcome>, Tally) {
    let outcomes: Vec<_> = boards.iter().map(|&board| reference::judge(board, rules)).collect();
    let tally = outcomes.iter().copied().collect();
    (outcomes, tally)
}

/// The board that nine characters of `X`, `O` and `.` draw.
pub fn board(cells: &str) -> Board {
    let mask = |mark| cells.chars().enumerate().filter(|&(_, it)| it == mark).map(|(cell, _)| 1 << cell).sum();
    Board::new(mask('X'), mask('O'))
}

/// A `.npy` file.
pub fn npy(dtype: &str, shape: &str, items: &[u8]) -> Vec<u8> {
    let header = format!("{:<117}\n", format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), items].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// An `.npz` archive of named `.npy` files, as `numpy.savez` or `numpy.savez_compressed` writes one.
pub fn npz(arrays: &[(&str, &[u8])], is_deflated: bool) -> Vec<u8> {
    let method = if is_deflated { zip::CompressionMethod::Deflated } else { zip::CompressionMethod::Stored };
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive
            .start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default().compression_method(method))
            .unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[derive(Debug)]
pub struct Evaluation {
    pub outcomes: Vec<Outcome>,
    pub report: Report,
}

pub struct Generated {
    pub games: Vec<Game>,
    pub report: Report,
}

/// Whole jobs in one call.
pub trait Whole {
    fn evaluate<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Evaluation>;
    fn generate(&self, play: &Play) -> Result<Generated>;
    fn simulate(&self, play: &Play) -> Result<Report>;
}

fn extending<T: Send>(all: &mut Vec<T>) -> impl FnMut(Vec<T>) -> Result<()> + Send {
    |part| {
        all.extend(part);
        Ok(())
    }
}

impl Whole for Engine {
    fn evaluate<'a>(&self, input: impl Into<Input<'a>>, rules: Rules) -> Result<Evaluation> {
        let (job, mut outcomes) = (self.job(rules)?, Vec::new());
        job.evaluate(Reader::open(input)?, Details::new(), |verdicts| verdicts.outcomes, extending(&mut outcomes))?;
        Ok(Evaluation { outcomes, report: job.finish() })
    }

    fn generate(&self, play: &Play) -> Result<Generated> {
        let (job, mut games) = (self.job(Rules::Lines)?, Vec::new());
        job.generate(play, <[Game]>::to_vec, extending(&mut games))?;
        Ok(Generated { games, report: job.finish() })
    }

    fn simulate(&self, play: &Play) -> Result<Report> {
        let job = self.job(Rules::Lines)?;
        job.simulate(play).map(|()| job.finish())
    }
}
