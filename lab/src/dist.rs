//! `cargo lab dist`: a release archive for this machine's platform, and a krew manifest for all archives beside it.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// Rust's names and then Go's, which krew uses.
const PLATFORMS: [(&str, &str, &str); 4] = [
    ("x86_64-linux", "linux", "amd64"),
    ("aarch64-linux", "linux", "arm64"),
    ("x86_64-macos", "darwin", "amd64"),
    ("aarch64-macos", "darwin", "arm64"),
];

/// It holds no links, which krew cannot unpack.
pub fn pack(root: &Path, binary: &Path, out: &Path) -> Result<()> {
    let version = String::from_utf8(Command::new(binary).arg("--version").output()?.stdout)?;
    let name = format!("{}-{ARCH}-{OS}", version.trim().replace(' ', "-"));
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

    fs::create_dir_all(out)?;
    let archive = format!("{name}.tar.gz");
    let packed =
        Command::new("tar").arg("-czf").arg(out.join(&archive)).arg("-C").arg(staging.path()).arg(&name).status()?;
    ensure!(packed.success(), "tar failed");
    fs::write(out.join(format!("{archive}.sha256")), format!("{}  {archive}\n", checksum(&out.join(&archive))?))?;
    println!("{}", out.join(archive).display());
    Ok(())
}

fn checksum(path: &Path) -> Result<String> {
    let digest = ring::digest::digest(&ring::digest::SHA256, &fs::read(path)?);
    Ok(digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// `url` is where the archives of this version in `out` will be published.
pub fn write_manifest(out: &Path, version: &str, url: &str) -> Result<()> {
    let mut platforms: Vec<Value> = Vec::new();
    for (platform, os, arch) in PLATFORMS {
        let name = format!("solrctl-{version}-{platform}");
        let archive = out.join(format!("{name}.tar.gz"));
        if archive.exists() {
            platforms.push(json!({
                "selector": {"matchLabels": {"os": os, "arch": arch}},
                "uri": format!("{}/{name}.tar.gz", url.trim_end_matches('/')),
                "sha256": checksum(&archive)?,
                "files": (["solrctl", "LICENSE"].map(|file| json!({"from": format!("{name}/{file}"), "to": "."}))),
                "bin": "solrctl",
            }));
        }
    }
    ensure!(!platforms.is_empty(), "{} holds no archive of version {version}", out.display());
    let spec = json!({
        "version": format!("v{version}"),
        "shortDescription": "See and repair stuck Solr Operator work",
        "description": "Shows why a backup, an update or a scaling of Apache Solr is stuck, repairs it, and restores data.",
        "platforms": platforms,
    });
    let manifest = json!({"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin", "metadata": {"name": "solr"}, "spec": spec});
    let path = out.join("solr.yaml");
    fs::write(&path, format!("{manifest:#}\n")).with_context(|| path.display().to_string())?;
    println!("{}", path.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_has_each_archive_of_its_version() {
        let out = tempfile::tempdir().unwrap();
        assert!(write_manifest(out.path(), "1.2.0", "https://example.com").is_err());
        for name in ["1.2.0-x86_64-linux", "1.2.0-aarch64-macos", "1.1.0-x86_64-macos"] {
            fs::write(out.path().join(format!("solrctl-{name}.tar.gz")), "").unwrap();
        }
        write_manifest(out.path(), "1.2.0", "https://example.com/").unwrap();
        let manifest: Value = serde_json::from_slice(&fs::read(out.path().join("solr.yaml")).unwrap()).unwrap();
        let [linux, macos] = &manifest["spec"]["platforms"].as_array().unwrap()[..] else { panic!("{manifest}") };
        assert_eq!(linux["uri"], "https://example.com/solrctl-1.2.0-x86_64-linux.tar.gz");
        assert!(linux["sha256"].as_str().unwrap().starts_with("e3b0c442"));
        assert_eq!(macos["selector"]["matchLabels"], json!({"os": "darwin", "arch": "arm64"}));
    }
}
