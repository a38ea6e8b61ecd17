//! Carries plans out: asks once for all jobs, and then drives each through observe, decide, act, observe again.

mod backup;
mod drive;
mod executor;
mod in_place;
mod job;
mod lock;
mod outage;
mod pace;
mod recovery;
mod replica;
mod restore;
mod store;
pub mod survey;
mod trial;
mod upkeep;

pub use backup::BackupJob;
pub use job::Job;
pub use lock::LockJob;
pub use outage::Outage;
pub use replica::{PodCheckJob, ReplicaJob};

use std::collections::BTreeMap;
use std::iter::repeat;

use futures::future::{LocalBoxFuture, join_all};
use itertools::Itertools;

use crate::cloud::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Action, Answer, Batch, Code, Decision, Exit, Failure, Finding, Next, Plan, Result, describe};
use crate::user::consent::{self, Terms};
use drive::Shared;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub dry_run: bool,
    /// False with `--no-wait`.
    pub waits: bool,
    pub terms: Terms,
}

impl Settings {
    /// For a command that only waits.
    pub const WAITING: Settings =
        Settings { dry_run: false, waits: true, terms: Terms { approves_all: false, max_new_backups: None } };

    /// With `--no-wait`, a run that is left open on purpose is no problem.
    pub fn excuses(&self, plan: &Plan, finding: &Finding) -> bool {
        !self.waits && !self.dry_run && !plan.is_empty() && finding.code == Code::OperatorInactive
    }
}

/// How a job has ended.
#[derive(Debug, Default)]
pub struct Outcome {
    pub applied: Applied,
    pub failure: Option<Failure>,
}

/// The changes that a server has confirmed, batch by batch, for each [part](Job::part) of a job.
#[derive(Clone, Debug, Default)]
pub struct Applied(BTreeMap<usize, Vec<Vec<Action>>>);

impl Applied {
    pub fn describe(&self, part: usize) -> Vec<String> {
        self.0.get(&part).into_iter().flatten().map(|actions| describe(actions)).collect()
    }

    /// Adds the confirmed steps of one batch, each to its own part.
    fn add<J: Job>(&mut self, batch: &Batch<J::Why>, answers: &[Answer]) {
        let confirmed = batch.steps.iter().zip(answers).filter(|(_, answer)| answer.is_applied());
        let actions = confirmed.flat_map(|(step, _)| repeat(J::part(&step.why)).zip(step.write.actions()));
        for (part, actions) in actions.into_group_map() {
            self.0.entry(part).or_default().push(actions);
        }
    }
}

/// A job of whatever kind, so that several kinds can share one plan and one prompt.
pub trait AnyJob {
    fn proposal(&self) -> Proposal;
    /// The cloud in which no other exclusive job may be at work meanwhile.
    fn exclusive_cloud(&self) -> Option<String>;
    fn drive<'a>(&'a mut self, shared: &'a Shared<'_>, applied: &'a mut Applied) -> LocalBoxFuture<'a, Result<()>>;
}

/// A job's first decision.
pub struct Proposal {
    title: String,
    decision: Decision<()>,
    /// Its refusal, if it needs more new backups than `--max-new-backups` leaves.
    over_budget: Option<Failure>,
}

impl<J: Job> AnyJob for J {
    fn proposal(&self) -> Proposal {
        Proposal { title: self.title(), decision: self.judge().0.map(drop), over_budget: None }
    }

    fn exclusive_cloud(&self) -> Option<String> {
        if J::IS_EXCLUSIVE { self.cloud().map(SolrCloud::title) } else { None }
    }

    fn drive<'a>(&'a mut self, shared: &'a Shared<'_>, applied: &'a mut Applied) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(drive::drive(shared, self, applied))
    }
}

pub fn any(jobs: &mut [impl Job]) -> impl Iterator<Item = &mut dyn AnyJob> {
    jobs.iter_mut().map(|job| job as &mut dyn AnyJob)
}

/// A job while it runs. What it has applied is kept here, so that it is known even if the job is cut off.
#[derive(Clone, Default)]
struct Running {
    applied: Applied,
    result: Option<Result<()>>,
}

/// Asks once for all the jobs, then runs them side by side. One that fails does not stop the others.
pub async fn run(observer: &Observer, jobs: Vec<&mut dyn AnyJob>, settings: Settings) -> Vec<Outcome> {
    let mut all: Vec<Running> = vec![Running::default(); jobs.len()];
    tokio::select! {
        biased;
        () = ask_and_drive(observer, jobs, settings, &mut all) => {}
        () = observer.stop.due() => {}
    }
    let outcome = |Running { applied, result }: Running| match result {
        Some(result) => Outcome { applied, failure: result.err() },
        None => Outcome { applied, failure: Some(observer.stop.failure()) },
    };
    all.into_iter().map(outcome).collect()
}

async fn ask_and_drive(observer: &Observer, jobs: Vec<&mut dyn AnyJob>, settings: Settings, all: &mut [Running]) {
    let shared = Shared::new(observer, settings, jobs.iter().filter_map(|job| job.exclusive_cloud()));
    let proposals = proposals(&jobs, settings);
    let affordable = proposals.iter().filter(|proposal| proposal.over_budget.is_none());
    let refusal = shared.gate.ask(affordable.map(|it| (it.title.as_str(), &it.decision)).collect()).await.err();
    let run_one = async |((job, proposal), running): ((&mut dyn AnyJob, Proposal), &mut Running)| {
        let title = proposal.title.clone();
        running.result = Some(match proposal.ending_at_once(refusal.as_ref()) {
            Some(result) => result,
            None => job.drive(&shared, &mut running.applied).await,
        });
        observer.console.progress(&title, None);
    };
    join_all(jobs.into_iter().zip(proposals).zip(all).map(run_one)).await;
}

impl Proposal {
    /// `None` if the job is to run. `refusal` is there if the user has not approved the plans.
    fn ending_at_once(self, refusal: Option<&Failure>) -> Option<Result<()>> {
        if let Some(over_budget) = self.over_budget {
            return Some(Err(over_budget));
        }
        let refusal = refusal?;
        if !self.decision.plan.is_empty() {
            return Some(Err(refusal.clone()));
        }
        // After a no, nothing else is waited for either.
        Some(if let Next::Stop(failure) = self.decision.next { Err(failure) } else { Ok(()) })
    }
}

/// How a run would begin, for a dry run. There is no consent to be had this way.
pub fn foresee(jobs: &[&mut dyn AnyJob], settings: Settings) -> Vec<Outcome> {
    let one = |Proposal { title, decision, over_budget }: Proposal| {
        let failure = match decision.next {
            Next::Stop(failure) => Some(failure),
            // Only a command that waits gets here without --dry-run, and a snapshot does not move.
            Next::Wait(progress) if !settings.dry_run => Some(timed_out(&title, &progress.waiting_for)),
            _ => over_budget.or(decision.second_look.map(|_| timed_out(&title, "a second look"))),
        };
        Outcome { applied: Applied::default(), failure }
    };
    proposals(jobs, settings).into_iter().map(one).collect()
}

/// The budget of new backups goes to the jobs that come first. A run's collections are repaired together or not at all.
fn proposals(jobs: &[&mut dyn AnyJob], settings: Settings) -> Vec<Proposal> {
    let mut budget = settings.terms.max_new_backups.unwrap_or(usize::MAX);
    let mut proposals: Vec<Proposal> = jobs.iter().map(|job| job.proposal()).collect();
    for proposal in &mut proposals {
        let needed = proposal.decision.plan.new_backups.as_ref().map_or(0, Vec::len);
        match budget.checked_sub(needed) {
            Some(rest) => budget = rest,
            None => proposal.over_budget = Some(consent::too_many_backups(&proposal.title, needed)),
        }
    }
    proposals
}

fn timed_out(title: &str, waiting_for: &str) -> Failure {
    Failure::new(Exit::TimedOut, format!("{title}: timed out waiting for {waiting_for}"), Failure::TRY_LONGER)
}
