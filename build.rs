//! Does ahead of time what would slow the start of every run.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[expect(dead_code, reason = "the library uses the rest")]
#[path = "src/catalog/yaml.rs"]
mod yaml;

fn main() -> Result<(), Box<dyn Error>> {
    // Loading the unwinder as the shared `libgcc_s` takes a tenth of a hook's run.
    if env::var("TARGET")?.ends_with("-linux-gnu") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    convert_tables()
}

/// Turns the tables in `rules/tables/` into JSON. Parsing them as YAML would be most of a hook's run.
fn convert_tables() -> Result<(), Box<dyn Error>> {
    let (tables, out) = (Path::new("rules/tables"), PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?));
    println!("cargo::rerun-if-changed={}", tables.display());
    for entry in fs::read_dir(tables)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().filter(|_| path.extension().is_some_and(|it| it == "yaml")) {
            let table: serde_json::Value =
                yaml::parse(&fs::read_to_string(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
            fs::write(out.join(name).with_extension("json"), table.to_string())?;
        }
    }
    Ok(())
}
