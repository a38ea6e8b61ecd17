//! Decides about one cloud's lock and retry queue: a pure function from what was seen and tried to findings, a plan
//! and the next steps.

mod edit;
mod findings;
mod forecast;
mod guards;
mod look;
mod operation;
mod report;
mod steps;
mod trouble;
mod undo;
mod wait;

pub use edit::Edit;
pub use look::{Look, Memory, SolrSide};
pub use operation::{LOCK, Operation, QUEUE, Stored};
pub use report::{EditReport, OperationReport, Report, State};
pub use steps::{Attempts, Sent};
pub use undo::{UNDO, Undo};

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
}

pub fn decide(look: &Look, attempts: &Attempts, options: &Options) -> (Decision<Option<Sent>>, Report) {
    let (findings, second_look) = findings::all(look, &options.rules);
    let (plan, next) = match &options.edit {
        Some(edit) => steps::decide(look, attempts, options, edit),
        None if options.waits => (Plan::default(), wait::next(look, &findings, &options.rules)),
        None => (Plan::default(), Next::Done),
    };
    let second_look = match &next {
        Next::Stop(_) => None,
        Next::Confirm(until) if !options.waits => second_look.max(Some(*until)),
        _ => second_look.max(steps::rehearsal(look, &options.rules).filter(|_| options.rehearses)),
    };
    let edit = attempts.made().zip(options.edit.as_ref()).map(|(sent, edit)| {
        let (outcome, is_undone) = forecast::outcome(look, edit, sent);
        let is_ignored =
            *edit == Edit::Nudge && look.stored() == sent.after && findings.iter().any(|it| it.is_problem());
        EditReport { changes: sent.changes.clone(), outcome, problem_remains: is_undone || is_ignored }
    });
    let report = Report::new(look, &findings, edit);
    (Decision { findings, plan, next, second_look }, report)
}
