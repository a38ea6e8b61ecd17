//! A command's result, built once and rendered as text, JSON or YAML.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;

use super::Page;
use crate::plan::{Exit, Failure, Finding, Plan, SCHEMA_VERSION, Severity, words};
use crate::restore::{Restoration, Verification};
use crate::{backup, lock, replica};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Yaml,
    /// Metrics, for status and backup verify
    Prometheus,
    /// A test case for each object, for status and backup verify
    Junit,
}

impl Format {
    /// What a command line that does not parse asked for.
    pub fn asked_for(words: &[String]) -> Format {
        let after_flag = |(word, next): (&String, Option<&String>)| {
            // Short flags that take no value may come before it, as in `-Ao json`.
            let short = || word.strip_prefix('-')?.trim_start_matches(['A', 'q', 'v', 'y']).strip_prefix('o');
            let attached = word.strip_prefix("--output").or_else(short)?.trim_start_matches('=');
            Format::from_str(if attached.is_empty() { next? } else { attached }, false).ok()
        };
        words.iter().zip(words.iter().skip(1).map(Some).chain([None])).filter_map(after_flag).last().unwrap_or_default()
    }
}

/// One object's part of a result.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "{Report}")]
pub struct Item<Report> {
    #[serde(flatten)]
    pub report: Report,
    pub findings: Vec<Finding>,
    /// What is still to do: all of it, in a dry run.
    pub plan: Plan,
    /// The changes that a server confirmed, in order.
    pub applied: Vec<String>,
    pub error: Option<Failure>,
}

/// What `-o json` and `-o yaml` print, also on failure.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// Within one version, fields and values are only ever added.
    schema_version: u32,
    pub(super) exit_code: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clouds: Option<Vec<Item<lock::Report>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) backups: Option<Vec<Item<backup::Report>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) verifications: Option<Vec<Item<Verification>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restores: Option<Vec<Item<Restoration>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replicas: Option<Vec<Item<replica::Report>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pod_checks: Option<Vec<Item<replica::PodCheck>>>,
    /// The command's own, and each object's once.
    pub(super) errors: Vec<Failure>,
}

#[derive(Debug)]
pub struct Output {
    page: Page,
    pub document: Document,
    /// The page is printed whatever `-o` says, as for a snapshot.
    has_own_format: bool,
    pub metrics: String,
    /// The least severity that fails a test case.
    fail_on: Severity,
    exit: Exit,
}

impl From<Failure> for Output {
    fn from(failure: Failure) -> Output {
        Output::new(Page::default(), Exit::Fine).with_errors([failure])
    }
}

impl Output {
    /// `verdict` is the exit that the findings call for. Errors can only make it worse.
    pub fn new(page: Page, verdict: Exit) -> Output {
        let document = Document { schema_version: SCHEMA_VERSION, exit_code: verdict.code(), ..Document::default() };
        Output {
            page,
            document,
            has_own_format: false,
            metrics: String::new(),
            fail_on: Severity::Warning,
            exit: verdict,
        }
    }

    pub fn verbatim(text: String, exit: Exit) -> Output {
        Output { has_own_format: true, ..Output::new(Page::verbatim(text), exit) }
    }

    pub fn as_check(self, metrics: String, fail_on: Severity) -> Output {
        Output { metrics, fail_on, ..self }
    }

    pub fn with_errors(mut self, errors: impl IntoIterator<Item = Failure>) -> Output {
        for error in errors {
            self.exit = self.exit.max(error.exit);
            self.document.exit_code = self.exit.code();
            if !self.document.errors.contains(&error) {
                self.document.errors.push(error);
            }
        }
        self
    }

    pub fn with_clouds(self, items: Vec<Item<lock::Report>>) -> Output {
        self.with_items(items, |document| &mut document.clouds)
    }

    pub fn with_backups(self, items: Vec<Item<backup::Report>>) -> Output {
        self.with_items(items, |document| &mut document.backups)
    }

    pub fn with_verifications(self, items: Vec<Item<Verification>>) -> Output {
        self.with_items(items, |document| &mut document.verifications)
    }

    pub fn with_restores(self, items: Vec<Item<Restoration>>) -> Output {
        self.with_items(items, |document| &mut document.restores)
    }

    pub fn with_replicas(self, items: Vec<Item<replica::Report>>) -> Output {
        self.with_items(items, |document| &mut document.replicas)
    }

    pub fn with_pod_checks(self, items: Vec<Item<replica::PodCheck>>) -> Output {
        self.with_items(items, |document| &mut document.pod_checks)
    }

    fn with_items<R>(self, items: Vec<Item<R>>, field: fn(&mut Document) -> &mut Option<Vec<Item<R>>>) -> Output {
        let mut output = self.with_errors(items.iter().filter_map(|item| item.error.clone()));
        *field(&mut output.document) = Some(items);
        output
    }

    pub fn exit(&self) -> Exit {
        self.exit
    }

    pub fn stdout(&self, format: Format) -> String {
        let document = &self.document;
        match if self.has_own_format { Format::Table } else { format } {
            Format::Table => self.page.text().to_owned(),
            Format::Prometheus => self.metrics.clone(),
            Format::Junit => super::junit::report(document, self.fail_on, self.page.text()),
            Format::Json => json(document),
            // JSON is YAML too, and can escape what the YAML writer would leave bare.
            Format::Yaml => match serde_saphyr::to_string(document) {
                Ok(yaml) if escape_controls(&yaml) == yaml => yaml,
                _ => json(document),
            },
        }
    }

    pub fn stderr(&self) -> String {
        let mut page = Page::default();
        self.document.errors.iter().for_each(|error| page.failure(error));
        page.text().to_owned()
    }
}

/// Safe for a terminal.
pub fn json(value: &impl Serialize) -> String {
    escape_controls(&serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"
}

/// serde_json escapes only the first 32 control characters, and a terminal obeys others too.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            c if c != '\n' && words::is_unprintable(c) => escaped += &format!("\\u{:04x}", u32::from(c)),
            c => escaped.push(c),
        }
    }
    escaped
}
