//! Resolves the flags into all that a command works with.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use jiff::SignedDuration;
use tokio::time::Instant;

use super::args::{Global, Writing};
use crate::apply::{self, Interrupt, Job, Settings};
use crate::k8s::{self, ClusterChoice, Kube};
use crate::observe::{Access, Cache, Observer, Scope};
use crate::plan::{Check, Exit, Failure, Rules};
use crate::seams::{Clock, ClusterClock, Console, KubeWire, Level};
use crate::solr::{Credentials, Dialer, HttpDialer, Limits, SolrUrl, TlsMaterial};
use crate::ui::{Item, Output, Page, Tone};
use serde::Serialize;

const PASSWORD_VARIABLE: &str = "SOLRCTL_SOLR_PASSWORD";
const MAX_FILE_MIB: u64 = 4;
const NEVER: Duration = Duration::from_secs(365 * 86_400);

/// The servers and the clock: real ones, or a model's.
pub struct World {
    pub kube: Rc<dyn KubeWire>,
    pub dialer: Rc<dyn Dialer>,
    pub clock: Rc<dyn Clock>,
    pub context: String,
    pub default_namespace: String,
    pub in_cluster: bool,
}

impl World {
    pub async fn real(global: &Global) -> Result<World, Failure> {
        let clock = Rc::new(ClusterClock::default());
        let choice = ClusterChoice {
            kubeconfig: global.kubeconfig.as_deref(),
            context: global.context.as_deref(),
            impersonate: global.impersonate.as_deref(),
        };
        let k8s::Connection { client, wire, context, namespace, in_cluster } =
            k8s::connect(&choice, clock.clone()).await?;
        Ok(World {
            kube: wire,
            dialer: Rc::new(HttpDialer(client)),
            clock,
            context,
            default_namespace: namespace,
            in_cluster,
        })
    }
}

pub struct Session {
    pub observer: Observer,
    pub rules: Rules,
    pub interrupt: Interrupt,
}

impl Session {
    pub async fn open(
        global: &Global,
        world: impl Future<Output = Result<World, Failure>>,
        console: Rc<dyn Console>,
        interrupt: Interrupt,
    ) -> Result<Session, Failure> {
        let url = global.solr_url.as_deref().map(SolrUrl::parse).transpose()?;
        let (credentials, tls) = (credentials(global)?, tls_material(global)?);
        let World { kube, dialer, clock, context, default_namespace, in_cluster } = world.await?;
        let timeout = if global.request_timeout.is_zero() { NEVER } else { global.request_timeout };
        let limits = Limits { timeout, in_flight: global.solr_concurrency.into() };
        let namespace = (!global.all_namespaces).then(|| global.namespace.clone().unwrap_or(default_namespace));
        let impersonated = global.impersonate.as_ref().map(|user| format!(", as {user}")).unwrap_or_default();
        let place =
            namespace.as_ref().map_or("all namespaces".to_owned(), |namespace| format!("namespace {namespace}"));
        console.say(Level::Detail, &format!("context {context}, {place}{impersonated}"));
        let observer = Observer {
            kube: Kube { wire: kube, console: console.clone(), timeout, context },
            clock,
            console,
            dialer,
            scope: Scope { namespace, selector: global.selector.clone() },
            access: Access { url, credentials, tls, limits, in_cluster, trust_url: false },
            operator_version: global.operator_version,
            cache: Cache::default(),
        };
        Ok(Session { observer, rules: rules(global), interrupt })
    }

    pub fn now(&self) -> jiff::Timestamp {
        self.observer.clock.now()
    }

    pub fn context(&self) -> &str {
        &self.observer.kube.context
    }

    /// Starts the command's `--timeout`, which no single request may outlast.
    pub fn begin_writing(&mut self, writing: &Writing, timeout: Duration, waits: bool) -> Settings {
        let timeout = if timeout.is_zero() { NEVER } else { timeout };
        let request_timeout = self.observer.kube.timeout.min(timeout);
        (self.observer.kube.timeout, self.observer.access.limits.timeout) = (request_timeout, request_timeout);
        self.rules.forced.extend(writing.forced());
        self.observer.access.trust_url = self.rules.forces(Check::SolrIdentity);
        Settings {
            dry_run: writing.dry_run,
            approves_all: writing.yes,
            waits,
            max_new_backups: None,
            deadline: Instant::now() + timeout,
        }
    }

    /// A name is only unique within a namespace.
    pub fn check_one_namespace(&self, names: &[String]) -> Result<(), Failure> {
        match (&self.observer.scope.namespace, names.first()) {
            (None, Some(name)) => {
                Err(Failure::usage(format!("with -A, {name} could mean several objects"), "give its namespace with -n"))
            }
            _ => Ok(()),
        }
    }

    /// Runs the jobs, or in a dry run only foresees them.
    pub async fn carry_out<J: Job>(&self, mut jobs: Vec<J>, settings: Settings) -> Vec<Item<J::Report>> {
        let outcomes = match settings.dry_run {
            true => apply::foresee(&jobs, settings),
            false => apply::run(&self.observer, &mut jobs, settings, &self.interrupt).await,
        };
        jobs.iter().zip(outcomes).map(|(job, outcome)| super::item(job, outcome)).collect()
    }

    /// The result of a command about one kind of object. `key` is their JSON field.
    pub fn output<R: Serialize>(
        &self,
        plural: &str,
        key: &str,
        items: &[Item<R>],
        page: Page,
        verdict: Exit,
        unreadable: Vec<Failure>,
    ) -> Output {
        Output::new(if items.is_empty() { self.nothing_found(plural) } else { page }, verdict)
            .with(key, items, unreadable)
    }

    /// Such as "no SolrBackups in namespace prod".
    pub fn nothing_found(&self, plural: &str) -> Page {
        let (selector, place) = (&self.observer.scope.selector, self.observer.scope.place());
        let labelled = selector.as_ref().map(|selector| format!(" with {selector}")).unwrap_or_default();
        let mut page = Page::default();
        page.line(Tone::Plain, &format!("No {plural}{labelled} in {place} of context {}.", self.context()));
        page
    }
}

fn rules(global: &Global) -> Rules {
    let path = |path: &Option<std::path::PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let spelt = |flags: Vec<(&str, Option<String>)>| -> Vec<String> {
        flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    };
    let mut solr_flags = spelt(vec![
        ("--operator-version", global.operator_version.map(|version| version.to_string())),
        ("--solr-url", global.solr_url.clone()),
        ("--solr-user", global.solr_user.clone()),
        ("--solr-password-file", path(&global.solr_password_file)),
        ("--solr-ca", path(&global.solr_ca)),
        ("--solr-cert", path(&global.solr_cert)),
        ("--solr-key", path(&global.solr_key)),
    ]);
    solr_flags.extend(global.solr_insecure.then(|| "--solr-insecure".to_owned()));
    Rules {
        forced: Default::default(),
        only: Default::default(),
        confirm_after: global.confirm_after.and_then(|pause| SignedDuration::try_from(pause).ok()),
        program: "solrctl".to_owned(),
        cluster_flags: spelt(vec![
            ("--kubeconfig", path(&global.kubeconfig)),
            ("--context", global.context.clone()),
            ("--as", global.impersonate.clone()),
        ]),
        solr_flags,
    }
}

fn credentials(global: &Global) -> Result<Option<Credentials>, Failure> {
    let password = match &global.solr_password_file {
        Some(path) => {
            let (bytes, source) = read(path, "--solr-password-file")?;
            // Editors add a byte order mark before a file's only line, and a line ending after it.
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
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

fn tls_material(global: &Global) -> Result<TlsMaterial, Failure> {
    let file = |path: &Option<std::path::PathBuf>, flag: &str| path.as_deref().map(|path| read(path, flag)).transpose();
    let identity = file(&global.solr_cert, "--solr-cert")?.zip(file(&global.solr_key, "--solr-key")?);
    Ok(TlsMaterial {
        authority: file(&global.solr_ca, "--solr-ca")?,
        identity: identity
            .map(|((chain, source), (key, key_source))| (chain, key, format!("{source} with {key_source}"))),
        served: None,
        insecure: global.solr_insecure,
    })
}

/// The bytes, and how to name the file in a message.
fn read(path: &Path, flag: &str) -> Result<(Vec<u8>, String), Failure> {
    let source = format!("{flag} {}", path.display());
    let unreadable = |why: String| Failure::error(format!("cannot read {source}: {why}"), "check the path");
    let mut bytes = Vec::new();
    let size = std::fs::File::open(path).and_then(|file| file.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes));
    if size.map_err(|error| unreadable(error.to_string()))? as u64 > MAX_FILE_MIB << 20 {
        return Err(unreadable(format!("it is larger than {MAX_FILE_MIB} MiB")));
    }
    Ok((bytes, source))
}
