//! What AMD's shader compiler makes of each kernel, with no card.
//!
//! Mesa's RADV driver can pose as an RDNA 2 card, and then compiles though it cannot run anything.
//! It needs Linux and Mesa's Vulkan drivers.

use std::process::{Command, ExitCode};

use ash::vk;
use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use tictally::Rules;
use tictally::testing::Kernel;

const AMD: u32 = 0x1002;
/// In the child process, the index of the kernel to compile.
const CHILD: &str = "TICTALLY_COMPILE";

const fn play(has_perfect_moves: bool, tosses_coins: bool, cuts_games: bool) -> Kernel {
    Kernel::Play { stores_games: false, has_perfect_moves, has_tables: [false; 2], tosses_coins, cuts_games }
}

const KERNELS: [(&str, Kernel); 8] = [
    ("tally of sixteen boards, `lines`", Kernel::Tally(Rules::Lines)),
    ("the same, `x-first`", Kernel::Tally(Rules::XFirst)),
    ("the same, `any-first`", Kernel::Tally(Rules::AnyFirst)),
    ("a random game", play(false, false, false)),
    ("a perfect game", play(true, false, false)),
    ("a mixed game", play(true, true, false)),
    (
        "a game between two tables",
        Kernel::Play {
            stores_games: false,
            has_perfect_moves: false,
            has_tables: [true; 2],
            tosses_coins: true,
            cuts_games: false,
        },
    ),
    ("a random game that may be cut", play(false, false, true)),
];

fn main() -> ExitCode {
    if let Ok(index) = std::env::var(CHILD) {
        compile(&spirv(KERNELS[index.parse::<usize>().unwrap()].1));
        return ExitCode::SUCCESS;
    }
    println!("| kernel, whole | vector instructions | registers | spills |\n|---|---|---|---|");
    for (index, (name, _)) in KERNELS.iter().enumerate() {
        // The driver prints to stderr, and reads its settings when it is loaded.
        let settings = [("RADV_FORCE_FAMILY", "navi21"), ("RADV_DEBUG", "shaders,shaderstats,nocache")];
        let child =
            Command::new(std::env::current_exe().unwrap()).envs(settings).env(CHILD, index.to_string()).output();
        let log = String::from_utf8_lossy(&child.unwrap().stderr).into_owned();
        let Some([instructions, registers, spills]) = figures(&log) else {
            eprintln!("{log}\nRADV gave no figures: install Mesa's Vulkan drivers");
            return ExitCode::FAILURE;
        };
        println!("| {name} | {instructions} | {registers} | {spills} |");
    }
    ExitCode::SUCCESS
}

fn figures(log: &str) -> Option<[usize; 3]> {
    let (_, assembly) = log.rsplit_once("disasm:")?;
    let statistic = |name| assembly.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<usize>().ok());
    let instructions = assembly.lines().filter(|line| line.trim_start().starts_with("v_")).count();
    Some([instructions, statistic("VGPRs:")?, statistic("Spilled VGPRs:")? + statistic("Spilled SGPRs:")?])
}

/// As wgpu would make it for a driver that checks bounds itself.
fn spirv(kernel: Kernel) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(kernel.source()).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let constants = kernel.constants().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    let entry = Some((naga::ShaderStage::Compute, "main"));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, entry, &constants).unwrap();
    spv::write_vec(&module, &info, &spv::Options { force_loop_bounding: false, ..Default::default() }, None).unwrap()
}

/// wgpu cannot open the pretended card, so this goes through plain Vulkan.
fn compile(spirv: &[u32]) {
    let binding = |index| {
        let kind = if index == 0 { vk::DescriptorType::UNIFORM_BUFFER } else { vk::DescriptorType::STORAGE_BUFFER };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(index).descriptor_type(kind);
        binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE)
    };
    let (bindings, queues) =
        ([0, 1, 2, 3].map(binding), [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])]);
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    // SAFETY: each call gets valid descriptions and live handles. Nothing is destroyed, since the process then ends.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None).unwrap();
        let cards = instance.enumerate_physical_devices().unwrap();
        let card =
            cards.into_iter().find(|&card| instance.get_physical_device_properties(card).vendor_id == AMD).unwrap();
        let device =
            instance.create_device(card, &vk::DeviceCreateInfo::default().queue_create_infos(&queues), None).unwrap();

        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [device.create_descriptor_set_layout(&set, None).unwrap()];
        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None).unwrap();
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None).unwrap();
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main");
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None).unwrap();
    }
}
