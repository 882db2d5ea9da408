//! Writes the JavaScript that loads a wasm module. It does the job of `wasm-bindgen --target web`,
//! and the lock file keeps it at the version that the module was built with.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bindgen MODULE.wasm FOLDER") };
    Bindgen::new().input_path(module).web(true)?.omit_default_module_path(false).generate(folder)
}
