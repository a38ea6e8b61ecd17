//! Decides about one SolrBackup: a pure function from what was seen and tried to findings, a plan and the next steps.

mod assessment;
mod attempts;
mod case;
mod edits;
mod findings;
mod guards;
mod look;
mod moves;
mod report;
mod resource;
mod steps;

pub use attempts::{Attempts, Purpose};
pub use look::{Depth, Job, Look, Memory, SolrSide};
pub use report::{CollectionReport, Report, State};
pub use resource::{Entry, Phase, Run, SolrBackup};

use clap::ValueEnum;

use crate::plan::{Decision, Next, Plan, Rules};
use assessment::Assessment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Driver {
    /// The operator, if one is running and acts in time; else solrctl
    #[default]
    Auto,
    /// Only free the operator, and leave the rest to it
    Operator,
    /// Submit, poll and record without it
    #[value(name = "self")]
    Solrctl,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Reconcile,
    /// As `Reconcile`, but only what needs no person's judgement.
    Repair,
    Abort,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Rules,
    pub goal: Goal,
    pub driver: Driver,
    pub retry_failed: bool,
}

pub fn decide(look: &Look, attempts: &Attempts, options: &Options) -> (Decision<Purpose>, Report) {
    let assessment = Assessment::new(look, attempts, options);
    let findings = findings::all(&assessment);
    let plan = steps::plan(&assessment);
    let (plan, next) =
        match (guards::not_for_repair(&assessment, &findings), guards::objection(&assessment, !plan.is_empty())) {
            (Some(left_alone), _) => (Plan { notes: left_alone.notes, ..steps::no_plan() }, Next::Done),
            (None, Some(next)) => (steps::no_plan(), next),
            (None, None) => (plan, steps::next(&assessment)),
        };
    let second_look =
        assessment.second_look().filter(|_| look.cloud.is_some() && look.solr.is_ok() || options.goal == Goal::Abort);
    let report = Report::new(&assessment, &findings);
    (Decision { findings, plan, next, second_look }, report)
}
