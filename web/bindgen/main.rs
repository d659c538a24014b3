//! Writes a WebAssembly module to a folder as `module_bg.wasm`, with its glue in `module.js`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: fivefold-bindgen MODULE.wasm FOLDER");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("module").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.generate(folder)
}
