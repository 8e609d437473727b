//! Checks on the shaders that need no adapter.

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::*;

fn every_kernel() -> Vec<Kernel> {
    let mut kernels = vec![Kernel::Read, Kernel::Fill, Kernel::Check];
    for &rules in Rules::ALL {
        kernels.extend([Kernel::Tally(rules), Kernel::TallySimple(rules), Kernel::Verdicts(rules)]);
        kernels.extend([false, true].map(|writes_codes| Kernel::Tail { rules, writes_codes }));
    }
    let shader = crate::Shader::new("sample", include_str!("../../../samples/outcome.wgsl")).unwrap();
    for on in [false, true] {
        kernels.push(shader.kernel(on));
        kernels.push(Kernel::Play {
            stores_games: on,
            has_perfect_moves: on,
            has_tables: [on, false],
            tosses_coins: on,
            cuts_games: on,
        });
    }
    kernels
}

fn compile(kernel: Kernel) -> (naga::Module, ModuleInfo) {
    let source = kernel.source();
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let constants = kernel.constants().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    let entry = Some((naga::ShaderStage::Compute, kernel.entry_point()));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, entry, &constants).unwrap();
    (module.into_owned(), info.into_owned())
}

#[test]
fn every_shader_translates_to_spirv_msl_hlsl_and_glsl() {
    for kernel in every_kernel() {
        let (module, info) = compile(kernel);
        assert!(!spv::write_vec(&module, &info, &Default::default(), None).unwrap().is_empty());

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (text, _) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(text.contains("kernel void"), "{kernel:?}");

        let mut text = String::new();
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None).unwrap();
        assert!(text.contains("[numthreads(256, 1, 1)]"), "{kernel:?}");

        let mut text = String::new();
        let options = glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() };
        let pipeline = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Compute,
            entry_point: kernel.entry_point().into(),
            multiview: None,
        };
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
        assert!(text.contains("local_size_x = 256"), "{kernel:?}");
    }
}

#[test]
fn the_host_and_the_shaders_agree_on_layout() {
    let (module, _) = compile(Kernel::Read);
    let (_, job) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("Job")).unwrap();
    let naga::TypeInner::Struct { members, span } = &job.inner else { panic!("Job is no struct") };
    use std::mem::offset_of;
    let host = [
        0,
        offset_of!(Uniforms, unfinished),
        offset_of!(Uniforms, perfect),
        offset_of!(Uniforms, start),
        offset_of!(Uniforms, keys),
    ];
    assert_eq!(members.iter().map(|member| member.offset as usize).collect::<Vec<_>>(), host);
    assert_eq!(*span as usize, size_of::<Uniforms>());
    assert_eq!(module.entry_points[0].workgroup_size, [WORKGROUP_SIZE as u32, 1, 1]);
}

#[test]
fn grids_fit_the_limits_at_the_largest_counts() {
    for (kernel, software) in every_kernel().into_iter().flat_map(|kernel| [(kernel, false), (kernel, true)]) {
        for count in [TILE_BOARDS, 65_535 * 256, 65_535 * 256 + 1, 1 << 28, 1 << 30] {
            let [columns, rows] = kernel.grid(count, software).map(|groups| groups as usize);
            assert!(columns.max(rows) <= MAX_WORKGROUPS_PER_AXIS);
            let each = match kernel {
                Kernel::TallySimple(_) => 1,
                Kernel::Play { .. } => MAX_TURNS,
                _ => 16 * MAX_TURNS,
            };
            assert!(columns * rows * WORKGROUP_SIZE * each >= count, "{kernel:?} at {count}");
        }
    }
}

#[test]
fn a_card_s_workgroups_take_several_tiles_once_it_is_busy() {
    let tiles_each = |boards: usize| boards / TILE_BOARDS / Kernel::Tally(Rules::Lines).grid(boards, false)[0] as usize;
    assert_eq!([1 << 16, 1 << 20, 1 << 21, 1 << 24, 1 << 28].map(tiles_each), [1, 1, 2, 8, 16]);
}
