//! A finding: something stuck or at risk, the evidence for it, and the remedy.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Check, Exit, Failure, Rules, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Critical,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Critical => "critical",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        /// Scripts match on these names: add to them, never rename. Each has a section in `docs/findings.md`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            fn usual_severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    SolrUnreachable "solr-unreachable" Critical,
    WrongSolr "wrong-solr" Critical,
    OperatorInactive "operator-inactive" Warning,
    OperatorCrashLoop "operator-crash-loop" Critical,
    DuplicateAsyncId "duplicate-async-id" Critical,
    RequestLost "request-lost" Critical,
    LeftoverRecord "leftover-record" Warning,
    FalseSuccess "false-success" Critical,
    MissingFinishTime "missing-finish-time" Warning,
    StaleSuccess "stale-success" Critical,
    OrphanEntry "orphan-entry" Critical,
    AsyncIdCollision "async-id-collision" Critical,
    SubmitRejected "submit-rejected" Critical,
    ClaimedWithoutRecord "claimed-without-record" Critical,
    RequestStalled "request-stalled" Warning,
    BackupFailed "backup-failed" Warning,
    CloudMissing "cloud-missing" Critical,
    RepositoryMissing "repository-missing" Critical,
    RepositoryUnavailable "repository-unavailable" Critical,
    RepositoryUnreadable "repository-unreadable" Critical,
    MkdirFailed "mkdir-failed" Critical,
    NoCollections "no-collections" Warning,
    BadSchedule "bad-schedule" Critical,
    ScheduleOverdue "schedule-overdue" Critical,
    V060FinishPanic "v060-finish-panic" Warning,
    LegacyWipeHazard "legacy-wipe-hazard" Warning,
    LegacyPersistenceStuck "legacy-persistence-stuck" Critical,
    NoRestorePoint "no-restore-point" Critical,
    RestorePointTooOld "restore-point-too-old" Critical,
    RestoreFailed "restore-failed" Critical,
    RestoreUnchecked "restore-unchecked" Critical,
    LeftoverScratch "leftover-scratch" Info,
    LockStalled "lock-stalled" Critical,
    LockRequestRunning "lock-request-running" Info,
    LockRequestFailed "lock-request-failed" Critical,
    LockCycling "lock-cycling" Critical,
    LockPodsUnready "lock-pods-unready" Critical,
    LockSolrUnreachable "lock-solr-unreachable" Critical,
    LockMalformed "lock-malformed" Critical,
    QueueMalformed "queue-malformed" Critical,
    LockBadMetadata "lock-bad-metadata" Critical,
    LockUnknownOperation "lock-unknown-operation" Warning,
    QueueConflictingScale "queue-conflicting-scale" Critical,
    QueueStaleOperation "queue-stale-operation" Warning,
    PvcExpansionStuck "pvc-expansion-stuck" Critical,
    PodLeftUnready "pod-left-unready" Critical,
    StaleOperationRecord "stale-operation-record" Warning,
    ReconcileBlocked "reconcile-blocked" Critical,
    WorkNotStarted "work-not-started" Critical,
    MoveImpossible "move-impossible" Critical,
    NodeNameChanged "node-name-changed" Critical,
    PodNotStarting "pod-not-starting" Critical,
    PodLeftBehind "pod-left-behind" Warning,
    ShardNoLiveCopy "shard-no-live-copy" Critical,
    ShardNoLeader "shard-no-leader" Critical,
    ReplicaLost "replica-lost" Warning,
    ReplicaDown "replica-down" Warning,
    ReplicaRecovering "replica-recovering" Info,
    ShardOnOnePod "shard-on-one-pod" Info,
    PodWithoutReplicas "pod-without-replicas" Info,
    ReplicasNotExamined "replicas-not-examined" Info,
    ShardWouldBeDown "shard-would-be-down" Critical,
    DataWouldBeLost "data-would-be-lost" Critical,
    WorkWouldBreak "work-would-break" Warning,
}

impl Code {
    /// Those that `solrctl repair` mends, because no person's judgement is needed.
    pub const SAFE: [Code; 7] = [
        Code::DuplicateAsyncId,
        Code::RequestLost,
        Code::LeftoverRecord,
        Code::MissingFinishTime,
        Code::OrphanEntry,
        Code::PodLeftUnready,
        Code::StaleOperationRecord,
    ];

    /// Waiting is in vain: the operator never gets past it by itself.
    pub fn is_dead_end(self) -> bool {
        use Code::*;
        matches!(
            self,
            DuplicateAsyncId | RequestLost | OrphanEntry | LockMalformed | QueueMalformed | QueueConflictingScale
        )
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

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

    pub fn is_problem(&self) -> bool {
        self.severity > Severity::Info
    }

    /// The object's real state is not known.
    pub fn is_blind(&self) -> bool {
        self.exit() == Exit::Error || (self.code == Code::WrongSolr && self.is_problem())
    }

    /// What could not be seen is never reported as healthy, nor as merely stuck.
    pub fn exit(&self) -> Exit {
        match (self.code, self.severity) {
            (_, Severity::Info) => Exit::Fine,
            (
                Code::SolrUnreachable | Code::RepositoryUnreadable | Code::RestoreUnchecked | Code::ReplicasNotExamined,
                _,
            ) => Exit::Error,
            _ => Exit::ProblemRemains,
        }
    }
}
