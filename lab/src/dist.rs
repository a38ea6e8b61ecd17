//! `cargo lab dist`: a release archive for this machine's platform.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn make(root: &Path, binary: &Path) -> Result<()> {
    let version = String::from_utf8(Command::new(binary).arg("--version").output()?.stdout)?;
    let name = format!("{}-{ARCH}-{OS}", version.trim().replace(' ', "-"));
    let out = binary.parent().and_then(Path::parent).context("the target directory")?.join("dist");
    let staging = tempfile::tempdir()?;
    let top = staging.path().join(&name);
    for dir in ["completions", "man"] {
        fs::create_dir_all(top.join(dir))?;
        for file in fs::read_dir(root.join(dir))?.flatten() {
            fs::copy(file.path(), top.join(dir).join(file.file_name()))?;
        }
    }
    for file in ["LICENSE", "README.md"] {
        fs::copy(root.join(file), top.join(file))?;
    }
    fs::copy(binary, top.join("solrctl"))?;
    std::os::unix::fs::symlink("solrctl", top.join("kubectl-solr"))?;

    fs::create_dir_all(&out)?;
    let archive = format!("{name}.tar.gz");
    let packed =
        Command::new("tar").arg("-czf").arg(out.join(&archive)).arg("-C").arg(staging.path()).arg(&name).status()?;
    ensure!(packed.success(), "tar failed");
    let digest = ring::digest::digest(&ring::digest::SHA256, &fs::read(out.join(&archive))?);
    let checksum: String = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    fs::write(out.join(format!("{archive}.sha256")), format!("{checksum}  {archive}\n"))?;
    println!("{}", out.join(archive).display());
    Ok(())
}
