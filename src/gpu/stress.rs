//! A stream of launches that keeps a GPU busy: tallies, games, and writing and checking its memory.

use pollster::block_on;
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Rules, Tally};
use tictally_rules::play::Plan;
use wgpu::BufferUsages as Usage;

use super::context::Gpu;
use super::flight::Flight;
use super::kernel::{Kernel, Noted, Uniforms};
use super::memory::{MemoryFaults, Pattern, Piece};

/// What one launch does.
#[derive(Clone, Debug)]
pub enum Task {
    /// Tallies all the boards, which should give this.
    Tally(Rules, Tally),
    /// Plays random games, which should give this.
    Play(Plan<'static>, Tally),
    Fill(Piece, Pattern),
    Check(Piece, Pattern),
}

/// A task that is done.
pub struct Landed {
    pub task: Task,
    pub tally: Tally,
    pub faults: MemoryFaults,
}

#[derive(Debug)]
pub struct Stress {
    pub gpu: &'static Gpu,
    flight: Flight<Task>,
    /// Only these boards cross the bus. The device copies them all over `boards`.
    fresh: wgpu::Buffer,
    boards: wgpu::Buffer,
}

impl Stress {
    /// With room for `boards`, a whole number of tiles, up to `repeats` times over.
    pub fn new(gpu: &'static Gpu, boards: usize, repeats: usize) -> Result<Self> {
        let bytes = boards * size_of::<Board>();
        let repeats = (gpu.chunk_boards / boards).clamp(1, repeats);
        gpu.guarded(|| {
            let fresh = gpu.allocate(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)?;
            let boards = gpu.allocate(repeats * bytes, Usage::STORAGE | Usage::COPY_DST)?;
            Ok(Self { gpu, flight: Flight::new(gpu), fresh, boards })
        })
    }

    pub fn repeats(&self) -> usize {
        (self.boards.size() / self.fresh.size()) as usize
    }

    /// The room for the boards, to be filled and checked like any other memory. They have to be set again after that.
    pub fn as_piece(&self) -> Piece {
        Piece::of(self.boards.clone())
    }

    /// Gives later tallies these `boards`. The queue keeps its order, so nothing in flight has to be waited for.
    pub fn set_boards(&mut self, boards: &[Board]) -> Result<()> {
        let gpu = self.gpu;
        gpu.guarded(|| {
            gpu.queue.write_buffer(&self.fresh, 0, bytemuck::cast_slice(boards));
            let mut encoder = gpu.encoder();
            for start in (0..self.boards.size()).step_by(self.fresh.size() as usize) {
                encoder.copy_buffer_to_buffer(&self.fresh, 0, &self.boards, start, self.fresh.size());
            }
            gpu.submit(encoder).map(drop)
        })
    }

    pub fn is_full(&self) -> bool {
        self.flight.is_full()
    }

    pub fn launch(&mut self, task: Task) -> Result<()> {
        let (kernel, data, job) = match &task {
            Task::Tally(rules, _) => (
                Kernel::Tally(*rules),
                &self.boards,
                Uniforms::boards(self.boards.size() as usize / size_of::<Board>()),
            ),
            // Random play reads no table, so any buffer will do.
            Task::Play(plan, _) => (Kernel::play(plan, false), &self.fresh, Uniforms::games(plan)),
            Task::Fill(piece, pattern) => (Kernel::Fill, &piece.buffer, piece.job(*pattern)),
            Task::Check(piece, pattern) => (Kernel::Check, &piece.buffer, piece.job(*pattern)),
        };
        self.flight.launch(kernel, data, &job, task.clone())
    }

    /// Waits for the oldest task in flight, if there is one.
    pub fn land(&mut self) -> Result<Option<Landed>> {
        let mut noted: Option<Noted> = None;
        let take_output = |bytes: &[u8]| {
            noted = bytemuck::try_pod_read_unaligned(bytes).ok();
            None
        };
        let Some((task, tally)) = block_on(self.flight.land(take_output))? else { return Ok(None) };
        self.gpu.give_way();
        let faults = match (&task, &noted) {
            (Task::Check(piece, pattern), Some(noted)) => {
                piece.faults(self.gpu.info.index, *pattern, tally.invalid, noted)
            }
            _ => MemoryFaults::default(),
        };
        Ok(Some(Landed { task, tally, faults }))
    }
}
