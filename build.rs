//! Compiles the proto, with protox so that a build needs only cargo, and packs the rulings.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use prost::Message;
use prost_build::{Config, Service, ServiceGenerator};

use self::cards::SourceFile;

// Ruling files are read here by the code that reads them in gavel.
#[allow(dead_code, reason = "gavel uses the rest")]
#[path = "src/cards/input.rs"]
mod cards;
#[allow(dead_code, reason = "gavel uses the rest")]
#[path = "src/rulings"]
mod rulings {
    mod abilities;
    pub mod file;
    pub mod packed;
    mod version;
    use self::version::Authority;
}

/// Ties each request type to its RPC, in place of a client and a server trait for each service.
struct Calls;

impl ServiceGenerator for Calls {
    fn generate(&mut self, service: Service, code: &mut String) {
        for method in &service.methods {
            assert!(!method.client_streaming, "every RPC takes one request");
            let _ = writeln!(
                code,
                "impl super::Call for {} {{
                    const PATH: &'static str = \"/{}.{}/{}\";
                    type Reply = {};
                }}",
                method.input_type,
                service.package,
                service.proto_name,
                method.proto_name,
                method.output_type,
            );
        }
    }
}

/// Copies a folder of `rulings` to `out`, but for its ruling files, which go to `found`.
fn sort_out(folder: &Path, out: &Path, found: &mut Vec<SourceFile>) -> std::io::Result<()> {
    fs::create_dir_all(out.join(folder))?;
    for entry in Path::new("rulings").join(folder).read_dir()? {
        let entry = entry?;
        let name = folder.join(entry.file_name());
        if entry.path().is_dir() {
            sort_out(&name, out, found)?;
            continue;
        }
        let text = fs::read_to_string(entry.path())?.replace("\r\n", "\n");
        let file = SourceFile::new(name.display().to_string(), text);
        match file.name.ends_with(".toml") && !rulings::file::is_starter(&file) {
            true => found.push(file),
            false => fs::write(out.join(name), file.text)?,
        }
    }
    Ok(())
}

fn pack_rulings(out: &Path) -> Result<(), Box<dyn Error>> {
    if out.exists() {
        fs::remove_dir_all(out)?;
    }
    for ruleset in fs::read_dir("rulings")? {
        let (ruleset, mut files) = (ruleset?, Vec::new());
        if !ruleset.path().is_dir() {
            continue;
        }
        let folder = PathBuf::from(ruleset.file_name());
        sort_out(&folder, out, &mut files)?;
        files.sort_by(|a, b| a.name.cmp(&b.name));
        match rulings::file::read_files(&files) {
            Ok(versions) => {
                let packed = out.join(folder).join(rulings::packed::PACKED);
                fs::write(packed, rulings::packed::pack(versions)?)?;
            }
            Err(problems) => {
                for problem in problems {
                    println!(
                        "cargo::error=rulings/{}",
                        problem.to_string().replace('\n', " ")
                    );
                }
            }
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=rulings");
    println!("cargo:rerun-if-changed=proto");
    println!("cargo:rerun-if-changed=src/web/static");
    let files = fs::read_dir("proto/gavel/v1")?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<Result<Vec<_>, std::io::Error>>()?;
    files.sort();
    let descriptors = protox::compile(files, ["proto"])?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    pack_rulings(&out.join("rulings"))?;
    fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    Config::new()
        .enable_type_names()
        .service_generator(Box::new(Calls))
        .compile_fds(descriptors)?;
    Ok(())
}
