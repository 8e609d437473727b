//! Checking a user's evaluator in WGSL, so that its faults have their own places.

use std::path::Path;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Scalar, SourceLocation, TypeInner};
use tictally_rules::errors::{Diagnosis, Error, Problem, RecordError, Result, printable};

use super::kernel::Kernel;
use super::program::{BUILT_INS, Program};

const SIGNATURE: &str = "`fn outcome(x: u32, o: u32) -> u32`";
const MAX_BYTES: usize = 1 << 20;

/// Your own evaluator: WGSL that defines `fn outcome(x: u32, o: u32) -> u32`, which gives the code of an
/// [`Outcome`](crate::Outcome) for the two masks.
///
/// [`CrossCheck`](crate::verify::CrossCheck) says which boards it gets wrong, and a [`BenchPlan`](crate::bench::BenchPlan) times it.
#[derive(Clone, Debug)]
pub struct Shader {
    name: String,
    program: &'static Program,
}

impl Shader {
    /// Reads and checks a file. It needs no GPU.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let source = std::fs::read_to_string(path).map_err(|cause| Error::io(&name, cause))?;
        Self::new(&name, &source)
    }

    /// The same for `source` in memory. `name` is for messages.
    pub fn new(name: &str, source: &str) -> Result<Self> {
        let source = source.trim_start_matches('\u{feff}');
        check(name, source)?;
        let program = Program::around(source);
        if let Err((cause, _)) = compile(&program.source) {
            let cause = format!("a compute shader cannot call its `outcome` ({cause})");
            return Err(refusal(
                name,
                &cause,
                "leave out what is for drawing, such as `discard`, and declare no built-in name",
            ));
        }
        Ok(Self { name: name.into(), program: program.keep() })
    }

    /// The file name, or its stand-in.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn kernel(&self, stores_codes: bool) -> Kernel {
        Kernel::Yours { program: self.program, stores_codes }
    }
}

fn check(name: &str, source: &str) -> Result<()> {
    if source.len() > MAX_BYTES {
        return Err(refusal(name, "it is over 1 MiB", "give a file with just the evaluator"));
    }
    let (module, info) = compile(source).map_err(|(cause, location)| match location {
        Some(location) => placed(name, source, &cause, location),
        None => refusal(name, &cause, "correct it"),
    })?;
    let Some((handle, function)) =
        module.functions.iter().find(|(_, function)| function.name.as_deref() == Some("outcome"))
    else {
        return Err(refusal(name, "it has no function `outcome`", &format!("define {SIGNATURE}")));
    };
    let types =
        function.arguments.iter().map(|argument| argument.ty).chain(function.result.as_ref().map(|result| result.ty));
    let are_words = types.map(|own| &module.types[own].inner).eq([&TypeInner::Scalar(Scalar::U32); 3]);
    if !are_words || function.result.is_none() {
        return Err(refusal(
            name,
            "its `outcome` has other parameters or another result",
            &format!("define {SIGNATURE}"),
        ));
    }
    for (global, variable) in module.global_variables.iter() {
        if variable.space != AddressSpace::Private && !info[handle][global].is_empty() {
            let cause =
                format!("`outcome` uses `{}`, which nothing would fill", variable.name.as_deref().unwrap_or_default());
            return Err(refusal(name, &cause, "make it a `const`"));
        }
    }
    if let Some((_, constant)) = module.overrides.iter().next() {
        let cause =
            format!("`{}` is an `override`, which nothing would set", constant.name.as_deref().unwrap_or_default());
        return Err(refusal(name, &cause, "make it a `const`"));
    }
    if let Some(hidden) = declared_names(&module).find(|own| BUILT_INS.contains(own)) {
        return Err(refusal(name, &format!("it declares `{hidden}`, which is a built-in name"), "rename that"));
    }
    Ok(())
}

fn declared_names(module: &naga::Module) -> impl Iterator<Item = &str> {
    let functions = module.functions.iter().map(|(_, function)| &function.name);
    let constants = module.constants.iter().map(|(_, constant)| &constant.name);
    let variables = module.global_variables.iter().map(|(_, variable)| &variable.name);
    let types = module.types.iter().map(|(_, own)| &own.name);
    functions.chain(constants).chain(variables).chain(types).filter_map(Option::as_deref)
}

/// The module, or what is wrong with it and where.
fn compile(source: &str) -> Result<(naga::Module, naga::valid::ModuleInfo), (String, Option<SourceLocation>)> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| (error.message().to_owned(), error.location(source)))?;
    match Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module) {
        Ok(info) => Ok((module, info)),
        Err(error) => {
            // The innermost cause and span say the most.
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
            let cause = causes.last().map(ToString::to_string).unwrap_or_default();
            Err((cause, error.spans().last().map(|(span, _)| span.location(source))))
        }
    }
}

fn refusal(name: &str, cause: &str, advice: &str) -> Error {
    Error::input(name, Diagnosis::new(Problem::Syntax, cause).advise(advice))
}

fn placed(name: &str, source: &str, cause: &str, location: SourceLocation) -> Error {
    let (before, after) = source.split_at_checked(location.offset as usize).unwrap_or((source, ""));
    let before = before.rsplit('\n').next().unwrap_or_default().replace('\t', " ");
    let line = printable(&format!("{before}{}", after.lines().next().unwrap_or_default()));
    let mut error = RecordError::new(Diagnosis::new(Problem::Syntax, cause), line);
    error.name = name.into();
    error.caret = before.chars().count();
    error.column = error.caret as u64 + 1;
    Error::Record(Box::new(error.in_line(location.line_number.into())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::program::{HARNESS, OUR_NAMES};

    const OUTCOME: &str = "fn outcome(x: u32, o: u32) -> u32 { return 3u; }\n";

    fn error(source: &str) -> String {
        Shader::new("mine.wgsl", source).unwrap_err().to_string()
    }

    #[test]
    fn no_name_of_the_harness_can_collide() {
        let is_declaration =
            |line: &&str| line.starts_with(|first: char| !" }/)".contains(first)) && !line.starts_with("@compute");
        assert_eq!(HARNESS.lines().filter(is_declaration).count(), OUR_NAMES.len());
        let names = OUR_NAMES.iter().flat_map(|name| [name.to_string(), format!("tictally_{name}")]);
        let declarations: String = names.map(|name| format!("const {name} = 1u;\n")).collect();
        Shader::new("mine.wgsl", &format!("{declarations}{OUTCOME}")).unwrap();
    }

    #[test]
    fn an_error_has_the_users_own_place() {
        assert!(
            error("// é\nfn outcome(x: u32, o: u32) -> u32 {\n    return y;\n}")
                .starts_with("mine.wgsl:3:12: no definition")
        );
        assert!(error("fn outcome(x: u32, o: u32) -> u32 {\n    return x > o;\n}").starts_with("mine.wgsl:2:"));
    }

    #[test]
    fn what_cannot_be_called_is_refused() {
        assert!(error("fn judge() {}").contains("no function `outcome`"));
        assert!(error("fn outcome(x: u32, o: u32, z: u32) {}").contains("other parameters"));
        let table = "@group(0) @binding(0) var<storage> table: array<u32>;\nfn outcome(x: u32, o: u32) -> u32 { return table[x]; }";
        assert!(error(table).contains("`table`, which nothing would fill"));
        assert!(error(&format!("fn workgroupBarrier() {{}}\n{OUTCOME}")).contains("declares `workgroupBarrier`"));
        assert!(error(&format!("const array = 1u;\n{OUTCOME}")).contains("declares `array`"));
        assert!(error(&format!("override K = 0u;\n{OUTCOME}")).contains("`K` is an `override`"));
        assert!(error("fn outcome(x: u32, o: u32) -> u32 { discard; return 0u; }").contains("a compute shader cannot"));
    }
}
