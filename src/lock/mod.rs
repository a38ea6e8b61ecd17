//! Decides about one cloud's lock and retry queue: a pure function from what was seen and tried to findings, a plan
//! and the next steps.

mod attempts;
mod edit;
mod findings;
mod following;
mod forecast;
mod guards;
mod observation;
mod operation;
mod pods;
mod report;
mod rollout;
mod steps;
mod trouble;
mod undo;
mod wait;
mod work;

pub use attempts::{Attempts, Sent};
pub use edit::Edit;
pub use findings::Diagnosis;
pub use observation::{Memory, Observation, SolrSide};
pub use operation::{LOCK, Operation, QUEUE, Stored};
pub use report::{EditReport, OperationReport, Report, State};
pub use undo::{UNDO, Undo};
pub use work::{PodProgress, Stage, Work};

use crate::plan::{Decision, Next, Plan, Rules};

/// Changing it makes the operator reconcile. The operator keeps annotations that it does not know.
pub const NUDGED: &str = "solrctl/nudged";

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Rules,
    /// `None` to only look.
    pub edit: Option<Edit>,
    pub expect: Option<String>,
    /// Look for as long as a dry run of any edit would, as a snapshot must.
    pub rehearses: bool,
    /// With no edit: until lock and queue are empty.
    pub waits: bool,
    /// Only what is suspected of replicas and pods needs a second look.
    pub is_for_replicas: bool,
    pub reads_surroundings: bool,
}

impl Options {
    pub fn new(rules: &Rules, edit: Option<Edit>) -> Options {
        Options { rules: rules.clone(), edit, ..Options::default() }
    }
}

pub fn decide(observed: &Observation, attempts: &Attempts, options: &Options) -> (Decision<Option<Sent>>, Report) {
    let diagnosis = Diagnosis::of(observed, &options.rules);
    let (findings, second_look) = diagnosis.findings(options.is_for_replicas);
    let (plan, next) = match &options.edit {
        Some(edit) => steps::decide(observed, attempts, options, edit),
        None if options.waits => (Plan::default(), wait::next(&diagnosis, &findings)),
        None => (Plan::default(), Next::Done),
    };
    let second_look = match &next {
        Next::Stop(_) => None,
        Next::Confirm(until) if !options.waits => second_look.max(Some(*until)),
        _ => second_look.max(steps::rehearsal(observed, &options.rules).filter(|_| options.rehearses)),
    };
    let edit = attempts.made().zip(options.edit.as_ref()).map(|(sent, edit)| {
        let (outcome, is_undone) = forecast::outcome(observed, edit, sent);
        let is_ignored =
            *edit == Edit::Nudge && observed.stored() == sent.after && findings.iter().any(|it| it.is_problem());
        EditReport { changes: sent.changes.clone(), outcome, problem_remains: is_undone || is_ignored }
    });
    let report = Report::new(&diagnosis, &findings, edit);
    (Decision { findings, plan, next, second_look }, report)
}
