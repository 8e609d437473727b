//! The shaders: their sources, their parameters and the size of their grids.

use bytemuck::{Pod, Zeroable};
use tictally_rules::game::{Game, Rules};
use tictally_rules::play::threefry::words;
use tictally_rules::play::{Plan, STREAMS};

const WORKGROUP_SIZE: usize = 256;
/// The boards that a workgroup of the tuned kernels takes at a time.
pub const TILE_BOARDS: usize = 16 * WORKGROUP_SIZE;
/// Lavapipe ends an invocation's loops after 65,535 turns in all, without a word.
const MAX_TURNS: usize = 4096;
const MAX_WORKGROUPS_PER_AXIS: usize = 65_535;
const TILES_FOR_A_SUM: usize = 8;
/// These have 4 MiB of loads in flight, which keeps the fastest memory busy.
const BUSY_WORKGROUPS: usize = 256;
/// How many wrong words `check.wgsl` writes down, each as its index and its value.
pub const NOTED_WORDS: usize = 64;

/// A shader, with the constants that are fixed when it is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// `tally.wgsl`.
    Tally(Rules),
    /// `tally_simple.wgsl`.
    TallySimple(Rules),
    /// `verdicts.wgsl`.
    Verdicts(Rules),
    /// Only sums the boards' words.
    Read,
    /// `fill.wgsl`.
    Fill,
    /// `check.wgsl`.
    Check,
    /// `play.wgsl`.
    Play {
        /// It writes the games, and does not only count them.
        stores_games: bool,
        /// It asks the solver.
        has_perfect_moves: bool,
        /// X, and O, play by a table.
        has_tables: [bool; 2],
        /// Some moves hang on a coin.
        tosses_coins: bool,
        /// Some games are cut short.
        cuts_games: bool,
    },
}

/// The uniform `Uniforms` of `job.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub count: u32,
    unfinished: u32,
    perfect: [u32; 2],
    start: [u32; 4],
    keys: [[u32; 4]; STREAMS],
}

impl Uniforms {
    pub fn boards(count: usize) -> Self {
        Self { count: count as u32, ..Self::default() }
    }

    /// For `count` words of memory.
    pub fn words(count: usize, salt: u32, mask: u32) -> Self {
        Self { start: [salt, mask, 0, 0], ..Self::boards(count) }
    }

    pub fn games(plan: &Plan) -> Self {
        let widen = |[x, y]: [u32; 2]| [x, y, 0, 0];
        Self {
            count: plan.games as u32,
            unfinished: plan.unfinished,
            perfect: plan.perfect,
            start: widen(words(plan.start)),
            keys: plan.keys.map(widen),
        }
    }
}

/// WGSL has no imports, so a kernel is its files joined.
macro_rules! shader {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+)
    };
}

impl Kernel {
    pub(super) fn play(plan: &Plan, stores_games: bool) -> Self {
        Self::Play {
            stores_games,
            has_perfect_moves: plan.has_perfect_moves(),
            has_tables: plan.tables.map(|rows| rows.is_some()),
            tosses_coins: plan.tosses_coins(),
            cuts_games: plan.unfinished != 0,
        }
    }

    /// The WGSL text.
    pub fn source(self) -> &'static str {
        match self {
            Self::Tally(_) => shader!("job", "rules", "tally"),
            Self::TallySimple(_) => shader!("job", "rules", "tally_simple"),
            Self::Verdicts(_) => shader!("job", "rules", "verdicts"),
            Self::Read => shader!("job", "read"),
            Self::Fill => shader!("job", "pattern", "fill"),
            Self::Check => shader!("job", "pattern", "check"),
            Self::Play { .. } => shader!("job", "rules", "threefry", "play"),
        }
    }

    /// The values of its `override` constants.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Tally(rules) | Self::TallySimple(rules) | Self::Verdicts(rules) => {
                vec![("RULES", f64::from(rules as u8))]
            }
            Self::Read | Self::Fill | Self::Check => vec![],
            Self::Play { stores_games, has_perfect_moves, has_tables: [x, o], tosses_coins, cuts_games } => vec![
                ("STORES_GAMES", stores_games.into()),
                ("HAS_PERFECT_MOVES", has_perfect_moves.into()),
                ("X_HAS_TABLE", x.into()),
                ("O_HAS_TABLE", o.into()),
                ("TOSSES_COINS", tosses_coins.into()),
                ("CUTS_GAMES", cuts_games.into()),
            ],
        }
    }

    /// The bytes that the kernel writes for `count` boards or games.
    pub(super) fn output_bytes(self, count: usize) -> usize {
        match self {
            Self::Verdicts(_) => count,
            Self::Check => NOTED_WORDS * size_of::<[u32; 2]>(),
            Self::Play { stores_games: true, .. } => count * size_of::<Game>(),
            _ => 0,
        }
    }

    /// The workgroups, along two axes, for `count` boards or games.
    pub(super) fn grid(self, count: usize, software: bool) -> [u32; 2] {
        let turns = match self {
            Self::TallySimple(_) => {
                let groups = count.div_ceil(WORKGROUP_SIZE);
                let rows = groups.div_ceil(MAX_WORKGROUPS_PER_AXIS).max(1);
                return [groups.div_ceil(rows) as u32, rows as u32];
            }
            Self::Play { .. } => count.div_ceil(WORKGROUP_SIZE),
            _ => count.div_ceil(TILE_BOARDS),
        };
        // A card with 132 multiprocessors holds about a thousand workgroups at once, and several
        // such waves keep the last one short. On a CPU each workgroup's barrier is dear.
        let enough = if software { 64 } else { 4096 };
        // Short of that, a workgroup of boards takes several tiles, since its sum costs about as much as one does.
        let wanted = if matches!(self, Self::Play { .. }) {
            turns
        } else {
            turns.div_ceil(TILES_FOR_A_SUM).max(turns.min(BUSY_WORKGROUPS))
        };
        [wanted.min(enough).max(turns.div_ceil(MAX_TURNS)) as u32, 1]
    }

    pub(super) fn compile(
        self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        patch: Option<(&str, &str)>,
    ) -> wgpu::ComputePipeline {
        let source = patch.map_or(self.source().into(), |(from, to)| self.source().replace(from, to).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source) };
        // wgpu would add a 64-bit counter to every loop. Bounds checks stay on.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop must end. Each counts up, in steps below 2^28, to a bound of at most 2^30.
        // A `patch` could undo that, which is why only the `testing` feature can give one.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(layout)],
            immediate_size: 0,
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&format!("{self:?}")),
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &self.constants(),
                ..Default::default()
            },
            cache: None,
        })
    }
}

/// The bindings that all kernels share: the job, the totals, an input and an output.
pub fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let kinds = [Uniform, Storage { read_only: false }, Storage { read_only: true }, Storage { read_only: false }];
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

#[cfg(test)]
mod tests;
