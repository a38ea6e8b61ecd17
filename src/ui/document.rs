//! A command's result, built once and rendered as text, JSON or YAML.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Page;
use crate::plan::{Exit, Failure, Finding, Plan, words};

/// Within one version, fields are only ever added.
const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Yaml,
    /// Metrics, for status only
    Prometheus,
}

impl Format {
    /// What a command line that does not parse asked for.
    pub fn asked_for(words: &[String]) -> Format {
        let after_flag = |(word, next): (&String, Option<&String>)| {
            let attached = word.strip_prefix("--output").or_else(|| word.strip_prefix("-o"))?.trim_start_matches('=');
            Format::from_str(if attached.is_empty() { next? } else { attached }, false).ok()
        };
        words.iter().zip(words.iter().skip(1).map(Some).chain([None])).filter_map(after_flag).last().unwrap_or_default()
    }
}

/// One object's part of a result.
#[derive(Debug, Serialize)]
pub struct Item<Report> {
    #[serde(flatten)]
    pub report: Report,
    pub findings: Vec<Finding>,
    /// What is still to do: all of it, in a dry run.
    pub plan: Plan,
    pub applied: Vec<String>,
    pub error: Option<Failure>,
}

#[derive(Debug)]
pub struct Output {
    pub page: Page,
    pub fields: Map<String, Value>,
    /// Each is printed once, on stderr.
    pub errors: Vec<Failure>,
    /// As the findings call for. The errors count too: see [`Output::exit`].
    pub verdict: Exit,
}

impl From<Failure> for Output {
    fn from(failure: Failure) -> Output {
        Output { page: Page::default(), fields: Map::new(), errors: vec![failure], verdict: Exit::Fine }
    }
}

impl Output {
    pub fn new(page: Page, verdict: Exit) -> Output {
        Output { page, fields: Map::new(), errors: Vec::new(), verdict }
    }

    pub fn with<Report: Serialize>(mut self, key: &str, items: &[Item<Report>], unreadable: Vec<Failure>) -> Output {
        for error in items.iter().filter_map(|item| item.error.clone()).chain(unreadable) {
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
        self.fields.insert(key.to_owned(), json!(items));
        self
    }

    pub fn exit(&self) -> Exit {
        Exit::worst(self.errors.iter().map(|error| error.exit).chain([self.verdict]))
    }

    pub fn stdout(&self, format: Format) -> String {
        let head = [("schemaVersion", json!(SCHEMA_VERSION)), ("exitCode", json!(self.exit().code()))];
        let fields = head.map(|(key, value)| (key.to_owned(), value)).into_iter().chain(self.fields.clone());
        let document = Value::Object(fields.chain([("errors".to_owned(), json!(self.errors))]).collect());
        match format {
            Format::Table | Format::Prometheus => self.page.text().to_owned(),
            Format::Json => escape_controls(&format!("{document:#}\n")),
            // JSON is YAML too, and can escape what the YAML writer would leave bare.
            Format::Yaml => match serde_saphyr::to_string(&document) {
                Ok(yaml) if escape_controls(&yaml) == yaml => yaml,
                _ => self.stdout(Format::Json),
            },
        }
    }

    pub fn stderr(&self) -> String {
        let mut page = Page::default();
        self.errors.iter().for_each(|error| page.failure(error));
        page.text().to_owned()
    }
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
