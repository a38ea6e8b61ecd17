//! Reads the files and the variable that flags name, however a shell or an editor saved them.

use std::io::Read;
use std::path::Path;

use super::flags::Global;
use crate::observe::Snapshot;
use crate::plan::Failure;
use crate::solr::{Credentials, TlsMaterial};

const PASSWORD_VARIABLE: &str = "SOLRCTL_SOLR_PASSWORD";
const MAX_SECRET_MIB: u64 = 4;
const MAX_SNAPSHOT_MIB: u64 = 256;

pub fn snapshot(path: &Path) -> Result<Snapshot, Failure> {
    let (text, source) = read(path, "--from", MAX_SNAPSHOT_MIB)?;
    Snapshot::parse(&text).map_err(|why| {
        Failure::error(format!("cannot read {source}: {why}"), "take a new one with: solrctl snapshot FILE")
    })
}

pub fn credentials(global: &Global) -> Result<Option<Credentials>, Failure> {
    let password = match &global.solr_password_file {
        Some(path) => {
            let (text, source) = read(path, "--solr-password-file", MAX_SECRET_MIB)?;
            let line = text.split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();
            Some((line.to_vec(), source))
        }
        None => std::env::var_os(PASSWORD_VARIABLE)
            .filter(|password| !password.is_empty())
            .map(|password| (password.into_encoded_bytes(), PASSWORD_VARIABLE.to_owned())),
    };
    match (global.solr_user.as_deref().filter(|user| !user.is_empty()), password) {
        (None, None) => Ok(None),
        (Some(user), Some((password, source))) => Ok(Some(Credentials::new(user, &password, source))),
        (Some(_), None) => Err(Failure::usage(
            "a Solr user is given without a password",
            format!("add --solr-password-file, or set {PASSWORD_VARIABLE}"),
        )),
        (None, Some((_, source))) => Err(Failure::usage(
            format!("{source} is given without a user"),
            "add --solr-user, or set SOLRCTL_SOLR_USER",
        )),
    }
}

pub fn tls_material(global: &Global) -> Result<TlsMaterial, Failure> {
    let file = |path: &Option<std::path::PathBuf>, flag: &str| {
        path.as_deref().map(|path| read(path, flag, MAX_SECRET_MIB)).transpose()
    };
    let identity = file(&global.solr_cert, "--solr-cert")?.zip(file(&global.solr_key, "--solr-key")?);
    Ok(TlsMaterial {
        authority: file(&global.solr_ca, "--solr-ca")?,
        identity: identity
            .map(|((chain, source), (key, key_source))| (chain, key, format!("{source} with {key_source}"))),
        served: None,
        insecure: global.solr_insecure,
    })
}

/// The text as UTF-8, and how to name the file in a message.
fn read(path: &Path, flag: &str, max_mib: u64) -> Result<(Vec<u8>, String), Failure> {
    let source = format!("{flag} {}", path.display());
    let unreadable = |why: String| Failure::error(format!("cannot read {source}: {why}"), "check the path");
    let mut bytes = Vec::new();
    let size = std::fs::File::open(path).and_then(|file| file.take((max_mib << 20) + 1).read_to_end(&mut bytes));
    if size.map_err(|error| unreadable(error.to_string()))? as u64 > max_mib << 20 {
        return Err(unreadable(format!("it is larger than {max_mib} MiB")));
    }
    Ok((as_utf8(bytes), source))
}

/// Without a byte order mark, and from UTF-16 too, which is what PowerShell's `>` writes.
fn as_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let (units, is_little_endian) = match bytes.as_slice() {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return rest.to_vec(),
        [0xFF, 0xFE, rest @ ..] | rest @ [1..=255, 0, ..] => (rest, true),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..=255, ..] => (rest, false),
        _ => return bytes,
    };
    let decode = if is_little_endian { u16::from_le_bytes } else { u16::from_be_bytes };
    let units: Vec<u16> = units.as_chunks().0.iter().copied().map(decode).collect();
    String::from_utf16_lossy(&units).into_bytes()
}
