//! A finding: something stuck or at risk, the evidence for it, and the remedy.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Check, Code, Failure, LogExcerpt, LogSearch, Rules, Severity, Trait, words};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// One of those in `docs/findings.md`. Later releases add more.
    #[schemars(with = "String")]
    pub code: Code,
    pub severity: Severity,
    pub summary: String,
    /// When it began, as near as the objects tell.
    pub since: Option<jiff::Timestamp>,
    /// The collections concerned. The evidence begins with a line for each.
    pub collections: Vec<String>,
    pub evidence: Vec<String>,
    /// Causes that reading alone cannot tell apart.
    pub possible_causes: Vec<String>,
    pub remedy: Remedy,
    /// What the logs say about it, with secrets masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<LogExcerpt>,
    #[serde(skip)]
    pub log_search: Option<LogSearch>,
    /// It is why the cloud's operation stands still, and waiting will not help.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub blocks: bool,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Remedy {
    pub advice: String,
    /// Quoted for a POSIX shell.
    pub command: Option<String>,
}

impl Finding {
    pub fn new(code: Code, summary: impl Into<String>) -> Finding {
        Finding {
            code,
            severity: code.usual_severity(),
            summary: summary.into(),
            since: None,
            collections: Vec::new(),
            evidence: Vec::new(),
            possible_causes: Vec::new(),
            remedy: Remedy::default(),
            log: None,
            log_search: None,
            blocks: false,
        }
    }

    /// About these collections, each with its line of evidence, if there are any. `{}` in the summary stands for them.
    pub fn about(code: Code, summary: &str, collections: impl Iterator<Item = (String, String)>) -> Option<Finding> {
        let (collections, evidence): (Vec<String>, Vec<String>) = collections.unzip();
        let finding = (!collections.is_empty())
            .then(|| Finding::new(code, summary.replacen("{}", &words::list(&collections), 1)))?;
        Some(Finding { collections, evidence, ..finding })
    }

    pub fn solr_unreachable(failure: &Failure) -> Finding {
        let finding =
            Finding::new(Code::SolrUnreachable, "Solr cannot be asked, so only the Kubernetes side is known.");
        finding.evidence([failure.message.clone()]).advise(words::sentence(&failure.hint))
    }

    pub fn replicas_unseen(failure: &Failure) -> Finding {
        let finding =
            Finding::new(Code::ReplicasNotExamined, "Replicas were not examined.").severity(Severity::Critical);
        finding.evidence([failure.message.clone()]).advise(words::sentence(&failure.hint))
    }

    pub fn wrong_solr(evidence: &str, rules: &Rules) -> Finding {
        Finding::new(
            Code::WrongSolr,
            "The Solr at --solr-url does not look like this cloud. Every id looks free there.",
        )
        .severity(if rules.forces(Check::SolrIdentity) { Severity::Info } else { Severity::Critical })
        .evidence([evidence.to_owned()])
        .advise("Correct --solr-url, or leave it out.")
    }

    pub fn severity(self, severity: Severity) -> Finding {
        Finding { severity, ..self }
    }

    /// A fault that stops an operation is critical, whatever it would be by itself.
    pub fn blocking(self, blocks: bool) -> Finding {
        Finding { blocks, severity: if blocks { Severity::Critical } else { self.severity }, ..self }
    }

    pub fn since(self, since: Option<jiff::Timestamp>) -> Finding {
        Finding { since, ..self }
    }

    pub fn evidence(mut self, evidence: impl IntoIterator<Item = String>) -> Finding {
        self.evidence.extend(evidence);
        self
    }

    pub fn possibly(mut self, cause: impl Into<String>) -> Finding {
        self.possible_causes.push(cause.into());
        self
    }

    pub fn advise(mut self, advice: impl Into<String>) -> Finding {
        self.remedy.advice = advice.into();
        self
    }

    pub fn run(mut self, command: String) -> Finding {
        self.remedy.command = Some(command);
        self
    }

    pub fn with_cause_in(self, search: LogSearch) -> Finding {
        Finding { log_search: Some(search), ..self }
    }

    pub fn is_problem(&self) -> bool {
        self.severity > Severity::Info
    }

    /// What could not be seen is never reported as healthy, nor as merely stuck.
    pub fn is_blind(&self) -> bool {
        self.is_problem() && self.code.has(Trait::Blind)
    }
}
