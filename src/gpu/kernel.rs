//! The shaders: their sources, their parameters and the size of their grids.

use bytemuck::{Pod, Zeroable};
use tictally_rules::game::{Game, Rules};
use tictally_rules::play::threefry::words;
use tictally_rules::play::{Plan, STREAMS};

use super::program::Program;

pub const WORKGROUP_SIZE: usize = 256;
/// The boards that a workgroup of the tuned kernels takes at a time.
pub const TILE_BOARDS: usize = 16 * WORKGROUP_SIZE;
/// The most boards or games in one dispatch, so that no index overflows.
pub const MAX_BOARDS: usize = 1 << 30;
/// Lavapipe ends an invocation's loops after 65,535 turns in all, without a word.
const MAX_TURNS: usize = 4096;
const MAX_WORKGROUPS_PER_AXIS: usize = 65_535;
const TILES_FOR_A_SUM: usize = 8;
/// These have 4 MiB of loads in flight, which keeps the fastest memory busy.
const BUSY_WORKGROUPS: usize = 256;

/// What `check.wgsl` writes down.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Noted {
    /// The index and the value of the wrong words that it met first.
    pub words: [[u32; 2]; 64],
    /// Every bit that was ever wrong.
    pub bits: u32,
    padding: u32,
}

/// Text to replace in our shaders, to make them wrong.
pub type Patch = Option<(&'static str, &'static str)>;

/// A shader, with the constants that are fixed when it is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// `tally.wgsl`.
    Tally(Rules),
    /// `tally_simple.wgsl`.
    TallySimple(Rules),
    /// `verdicts.wgsl`.
    Verdicts(Rules),
    /// `tail.wgsl`.
    Tail {
        /// As for the tuned kernel before it.
        rules: Rules,
        /// It writes the verdicts, and does not only count them.
        writes_codes: bool,
    },
    /// `yours.wgsl`.
    Yours {
        /// With the user's function.
        program: &'static Program,
        /// It writes each board's code as a word.
        stores_codes: bool,
    },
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

    fn label(self) -> String {
        if let Self::Yours { .. } = self { "Yours".into() } else { format!("{self:?}") }
    }

    /// The WGSL text.
    pub fn source(self) -> &'static str {
        match self {
            Self::Tally(_) => shader!("job", "rules", "tally"),
            Self::TallySimple(_) => shader!("job", "rules", "tally_simple"),
            Self::Verdicts(_) => shader!("job", "rules", "verdicts"),
            Self::Tail { .. } => shader!("job", "rules", "tail"),
            Self::Yours { program, .. } => &program.source,
            Self::Read => shader!("job", "read"),
            Self::Fill => shader!("job", "pattern", "fill"),
            Self::Check => shader!("job", "pattern", "check"),
            Self::Play { .. } => shader!("job", "rules", "threefry", "play"),
        }
    }

    pub(super) fn entry_point(self) -> &'static str {
        match self {
            Self::Tail { writes_codes: false, .. } => "tally",
            Self::Tail { writes_codes: true, .. } => "write_verdicts",
            Self::Yours { program, .. } => &program.entry_point,
            _ => "main",
        }
    }

    /// The values of its `override` constants.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Tally(rules) | Self::TallySimple(rules) | Self::Verdicts(rules) | Self::Tail { rules, .. } => {
                vec![("RULES", f64::from(rules as u8))]
            }
            Self::Yours { program, stores_codes } => vec![(&program.stores_codes, stores_codes.into())],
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
            Self::Yours { stores_codes: true, .. } => count * size_of::<u32>(),
            Self::Check => size_of::<Noted>(),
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
            // The user's loops count towards lavapipe's limit too, so an invocation gets few boards.
            Self::Yours { stores_codes, .. } => {
                let takes_one_tile = software || stores_codes || count < BUSY_WORKGROUPS * TILE_BOARDS;
                let tiles_each = if takes_one_tile { 1 } else { TILES_FOR_A_SUM };
                return [count.div_ceil(tiles_each * TILE_BOARDS).min(MAX_WORKGROUPS_PER_AXIS) as u32, 1];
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

    /// Without a `layout`, the pipeline has just the bindings that it uses.
    pub(super) fn compile(
        self,
        device: &wgpu::Device,
        layout: Option<&wgpu::BindGroupLayout>,
        patch: Patch,
    ) -> wgpu::ComputePipeline {
        let source = patch.map_or(self.source().into(), |(from, to)| self.source().replace(from, to).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source) };
        let module = if let Self::Yours { .. } = self {
            device.create_shader_module(descriptor)
        } else {
            // wgpu would add a 64-bit counter to every loop. Bounds checks stay on.
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: every loop must end. Each of ours counts up, in steps below 2^28, to a bound of at most `MAX_BOARDS`.
            // A `patch` could undo that, which is why only the `testing` feature can give one.
            unsafe { device.create_shader_module_trusted(descriptor, checks) }
        };
        let layout = layout.map(|layout| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(layout)],
                immediate_size: 0,
            })
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label()),
            layout: layout.as_ref(),
            module: &module,
            entry_point: Some(self.entry_point()),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &self.constants(),
                ..Default::default()
            },
            cache: None,
        })
    }
}

/// The bindings that the kernels share, but for the evaluator's: the job, the totals, an input and an output.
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
