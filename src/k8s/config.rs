//! Finds the cluster as kubectl does: `--kubeconfig`, `KUBECONFIG`, `~/.kube/config`, then the pod's service account.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::{Client, Config};

use super::http::{HttpKube, client, explain};
use crate::plan::{Failure, words};
use crate::seams::{ClusterClock, KubeWire};

/// Stands for the context when the pod's own service account is used.
pub const IN_CLUSTER: &str = "in-cluster";
const MAX_KUBECONFIG_MIB: u64 = 16;

pub struct ClusterChoice<'a> {
    pub kubeconfig: Option<&'a Path>,
    pub context: Option<&'a str>,
    pub impersonate: Option<&'a str>,
}

pub struct Connection {
    pub client: Client,
    pub wire: Rc<dyn KubeWire>,
    pub context: String,
    pub namespace: String,
    pub in_cluster: bool,
}

/// Sends nothing yet. Unlike `Config::infer`, a broken kubeconfig is an error, never a reason to try another cluster.
pub async fn connect(choice: &ClusterChoice<'_>, clock: Rc<ClusterClock>) -> Result<Connection, Failure> {
    let wanted = wanted_files(choice.kubeconfig);
    // kubectl skips the files of a KUBECONFIG list that do not exist.
    let found: Vec<&PathBuf> = wanted.iter().filter(|path| path.exists()).collect();
    let in_cluster = found.is_empty();
    let (mut config, context) = if in_cluster {
        let named_one = choice.kubeconfig.is_some() || choice.context.is_some() || listed_files().is_some();
        let own = if named_one { None } else { Config::incluster().ok() };
        (own.ok_or_else(|| no_kubeconfig(&wanted))?, IN_CLUSTER.to_owned())
    } else {
        from_files(&found, choice.context).await?
    };
    // Its retry layer would resend writes too.
    config.default_retry = false;
    if let Some(user) = choice.impersonate {
        config.auth_info.impersonate = Some(user.to_owned());
    }
    let namespace = config.default_namespace.clone();
    let client = client(config).map_err(|error| {
        explain(&error).into_failure(&format!("cannot use context {context}"), "check the kubeconfig")
    })?;
    Ok(Connection { wire: Rc::new(HttpKube { client: client.clone(), clock }), client, context, namespace, in_cluster })
}

fn listed_files() -> Option<Vec<PathBuf>> {
    let list = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty())?;
    Some(std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect())
}

fn wanted_files(flag: Option<&Path>) -> Vec<PathBuf> {
    let in_home = || std::env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect();
    flag.map(|path| vec![path.to_owned()]).or_else(listed_files).unwrap_or_else(in_home)
}

fn no_kubeconfig(wanted: &[PathBuf]) -> Failure {
    let places = words::list(wanted.iter().map(|path| path.display().to_string()));
    Failure::error(format!("no kubeconfig at {places}"), "name one with --kubeconfig or KUBECONFIG")
}

async fn from_files(files: &[&PathBuf], context: Option<&str>) -> Result<(Config, String), Failure> {
    let mut merged = Kubeconfig::default();
    for path in files {
        let broken = |why: String| {
            Failure::error(
                format!("cannot read kubeconfig {}: {why}", path.display()),
                "mend it, or name another with --kubeconfig",
            )
        };
        merged = merged.merge(read(path).map_err(broken)?).map_err(|error| broken(error.to_string()))?;
    }
    let known = || merged.contexts.iter().map(|context| context.name.as_str());
    let Some(context) =
        context.or(merged.current_context.as_deref()).filter(|name| !name.is_empty()).map(str::to_owned)
    else {
        let hint =
            words::did_you_mean("", known()).map_or("add one".to_owned(), |known| format!("give --context; {known}"));
        return Err(Failure::error("the kubeconfig has no current context", hint));
    };
    if !known().any(|name| name == context) {
        let hint = words::did_you_mean(&context, known()).unwrap_or("it has no contexts at all".to_owned());
        return Err(Failure::error(format!("the kubeconfig has no context {context}"), hint));
    }
    let options = KubeConfigOptions { context: Some(context.clone()), ..KubeConfigOptions::default() };
    match Config::from_custom_kubeconfig(merged, &options).await {
        Ok(config) => Ok((config, context)),
        Err(error) => Err(Failure::error(format!("cannot use context {context}: {error}"), "check the kubeconfig")),
    }
}

fn read(path: &Path) -> Result<Kubeconfig, String> {
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if metadata.len() > MAX_KUBECONFIG_MIB << 20 {
        return Err(format!("it is larger than {MAX_KUBECONFIG_MIB} MiB"));
    }
    // kube panics on UTF-16 that ends in half a character. A pipe can be read only once, and has no length.
    if metadata.len() % 2 == 1 && matches!(std::fs::read(path).as_deref(), Ok([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])) {
        return Err("it is UTF-16 with a byte missing".to_owned());
    }
    let mut kubeconfig = Kubeconfig::read_from(path).map_err(|error| match error {
        // The parser's message quotes the lines around the fault, which may hold a token.
        KubeconfigError::Parse(error) => match error.location() {
            Some(place) => format!("line {}, column {} is not valid in a kubeconfig", place.line(), place.column()),
            None => "it is not a valid kubeconfig".to_owned(),
        },
        KubeconfigError::ReadConfig(error, _) => error.to_string(),
        error => error.to_string(),
    })?;
    // kubectl writes an empty one into files that only add clusters; it must not hide a later file's.
    kubeconfig.current_context.take_if(|name| name.is_empty());
    Ok(kubeconfig)
}
