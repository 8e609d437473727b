//! The `wasm-bindgen` command's one step that we need. Here the lock file keeps it at the crate's version, as it must be.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = std::env::args().nth(1).ok_or("name the module to bind")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true).out_name("tictally");
    Ok(bindgen.generate("web/page/wasm")?)
}
