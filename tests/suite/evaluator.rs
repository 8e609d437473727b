//! Our kernels on a device that somebody else has opened, and somebody else's kernel on ours.

use pollster::block_on;
use tictally::testing::{GpuTuning, reference};
use tictally::verify::CrossCheck;
use tictally::wgpu::util::{BufferInitDescriptor, DeviceExt};
use tictally::wgpu::{self, BufferUsages as Usage};
use tictally::{Evaluator, Rules, Shader};

use crate::support::{adapters, lopsided, on_gpu};

/// A device of the test's own for each adapter. None is dropped, since some drivers crash in teardown.
fn devices() -> Vec<&'static (wgpu::Device, wgpu::Queue)> {
    let known = adapters();
    let instance =
        Box::leak(Box::new(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())));
    let mut found = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    found.retain(|adapter| {
        known
            .iter()
            .any(|device| device.name == adapter.get_info().name && device.api == adapter.get_info().backend.to_str())
    });
    assert_eq!(found.len(), known.len());
    let wanted = wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_defaults(), ..Default::default() };
    found.iter().map(|adapter| &*Box::leak(Box::new(block_on(adapter.request_device(&wanted)).unwrap()))).collect()
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: Usage) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

fn read_back(device: &wgpu::Device, queue: &wgpu::Queue, source: &wgpu::Buffer) -> Vec<u8> {
    let copy = buffer(device, &vec![0; source.size() as usize], Usage::MAP_READ | Usage::COPY_DST);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, 0, &copy, 0, source.size());
    queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    copy.get_mapped_range(..).unwrap().to_vec()
}

fn judges_any_number_of_boards(device: &wgpu::Device, queue: &wgpu::Queue) {
    const MARGIN: usize = 256;
    let evaluator = Evaluator::new(device, Rules::XFirst).unwrap();
    for count in [0, 1, 3, 17, 4095, 4096, 4097, 3_000_001] {
        let boards = lopsided(count);
        let expected: Vec<_> = boards.iter().map(|&board| reference::judge(board, Rules::XFirst)).collect();
        // What lies around the slices must be neither judged nor written.
        let input =
            buffer(device, &[&[7; MARGIN], bytemuck::cast_slice(&boards), &[7; MARGIN]].concat(), Usage::STORAGE);
        let code_bytes = count.next_multiple_of(4);
        let codes = buffer(device, &vec![9; 2 * MARGIN + code_bytes], Usage::STORAGE | Usage::COPY_SRC);
        let counters = buffer(device, &[0; 2 * MARGIN], Usage::STORAGE | Usage::COPY_SRC);

        let start = MARGIN as u64;
        let mut encoder = device.create_command_encoder(&Default::default());
        evaluator.tally(&mut encoder, input.slice(start..), count, counters.slice(..start)).unwrap();
        evaluator
            .verdicts(&mut encoder, input.slice(start..), count, counters.slice(start..), codes.slice(start..))
            .unwrap();
        queue.submit([encoder.finish()]);

        for counters in read_back(device, queue, &counters).chunks(MARGIN) {
            assert_eq!(Evaluator::checked_tally(counters, count as u64).unwrap(), expected.iter().copied().collect());
            assert!(Evaluator::checked_tally(counters, count as u64 + 1).is_err());
        }
        let codes = read_back(device, queue, &codes);
        assert!(codes[MARGIN..][..count] == *bytemuck::cast_slice::<_, u8>(&expected), "{count}");
        assert_eq!([&codes[..MARGIN], &codes[MARGIN + code_bytes..]], [[9; MARGIN]; 2]);
    }
}

fn refuses_bad_slices(device: &wgpu::Device) {
    let evaluator = Evaluator::new(device, Rules::Lines).unwrap();
    let [boards, results] = [(); 2].map(|()| buffer(device, &[0; 1024], Usage::STORAGE));
    let plain = buffer(device, &[0; 1024], Usage::COPY_DST);
    let mut encoder = device.create_command_encoder(&Default::default());
    let cases = [
        (boards.slice(4..), 1, results.slice(..), "boards is misaligned at byte 4"),
        (boards.slice(..), 257, results.slice(..), "boards is too short"),
        (boards.slice(..), 1, results.slice(..16), "counters is too short"),
        (boards.slice(..), usize::MAX, results.slice(..), "too many for one pass"),
        (plain.slice(..), 1, results.slice(..), "lacks `STORAGE`"),
        (boards.slice(..256), 1, boards.slice(256..), "buffer that it reads"),
    ];
    for (boards, count, counters, cause) in cases {
        let error = evaluator.tally(&mut encoder, boards, count, counters).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let overlap = evaluator.verdicts(&mut encoder, boards.slice(..), 8, results.slice(..), results.slice(..));
    assert!(overlap.unwrap_err().to_string().contains("overlap"));
}

#[test]
fn an_evaluator_works_on_the_callers_device() {
    for (device, queue) in devices() {
        judges_any_number_of_boards(device, queue);
        refuses_bad_slices(device);
    }
}

#[test]
fn a_shader_that_never_ends_is_a_time_out() {
    let shader = Shader::new("mine.wgsl", "fn outcome(x: u32, o: u32) -> u32 { return 3u; }").unwrap();
    for device in adapters() {
        // The first wait is for the upload.
        let engine = on_gpu(&device, GpuTuning { time_out_at: Some(1), ..GpuTuning::default() });
        let mut check = CrossCheck::of_shader(&engine, Rules::Lines, &shader).unwrap();
        let error = check.add_all_boards(false).unwrap_err().to_string();
        assert!(error.contains("timed out") && error.ends_with("a loop that never ends in mine.wgsl"), "{error}");
    }
}
