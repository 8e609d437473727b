//! A program's own shader makes boards, and tictally's tallies them, in one submission on the program's own device.
//!
//! `cargo run --example your_own_device`

use pollster::block_on;
use tictally::wgpu::{self, BufferUsages as Usage};
use tictally::{Evaluator, Rules};

/// All ways to fill nine cells.
const BOARDS: usize = 19_683;

const MAKE_BOARDS: &str = "
    @group(0) @binding(0) var<storage, read_write> boards: array<u32>;

    // The digits of a board's number in base 3 are its cells: empty, X or O.
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        var board = 0u;
        var digits = id.x;
        for (var cell = 0u; cell < 9u; cell++) {
            board |= (u32(digits % 3u == 1u) | (u32(digits % 3u == 2u) << 16u)) << cell;
            digits /= 3u;
        }
        if id.x < arrayLength(&boards) {
            boards[id.x] = board;
        }
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let wanted = wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_defaults(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&wanted))?;
    let buffer = |size, usage| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    };
    let boards = buffer(4 * BOARDS as u64, Usage::STORAGE);
    let counters = buffer(Evaluator::COUNTER_BYTES, Usage::STORAGE | Usage::COPY_SRC);
    let readback = buffer(Evaluator::COUNTER_BYTES, Usage::MAP_READ | Usage::COPY_DST);

    let mut encoder = device.create_command_encoder(&Default::default());
    make_boards(&device, &mut encoder, &boards);
    Evaluator::new(&device, Rules::XFirst)?.tally(&mut encoder, boards.slice(..), BOARDS, counters.slice(..))?;
    encoder.copy_buffer_to_buffer(&counters, 0, &readback, 0, Evaluator::COUNTER_BYTES);
    queue.submit([encoder.finish()]);

    readback.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let tally = Evaluator::checked_tally(&readback.get_mapped_range(..)?, BOARDS as u64)?;
    println!("{} of {BOARDS} boards can arise in a game", tally.boards() - tally.invalid);
    Ok(())
}

fn make_boards(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, boards: &wgpu::Buffer) {
    let source = wgpu::ShaderSource::Wgsl(MAKE_BOARDS.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: boards.as_entire_binding() }],
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(BOARDS.div_ceil(64) as u32, 1, 1);
}
