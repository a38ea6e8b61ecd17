//! The user's yes. Every write needs a [`Consent`], and only this file can make one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::Settings;
use crate::observe::Observer;
use crate::plan::{Decision, Effect, Exit, Failure, Plan, words};

pub struct Consent(());

/// A kind of change to one object; for a new backup, of one collection.
type Approval = (String, Effect, String);

pub struct Gate<'a> {
    observer: &'a Observer,
    settings: Settings,
    approved: RefCell<BTreeSet<Approval>>,
    /// One question at a time.
    turn: Mutex<()>,
    pub started: Instant,
    last_answer: Cell<Option<Instant>>,
    time_asking: Cell<Duration>,
}

impl<'a> Gate<'a> {
    pub fn new(observer: &'a Observer, settings: Settings) -> Gate<'a> {
        Gate {
            observer,
            settings,
            approved: RefCell::default(),
            turn: Mutex::default(),
            started: Instant::now(),
            last_answer: Cell::default(),
            time_asking: Cell::default(),
        }
    }

    /// `None` if the user has been asked since `looked`: they may have taken minutes, so look again first.
    pub async fn admit<Why>(
        &self,
        title: &str,
        decision: &Decision<Why>,
        looked: Instant,
    ) -> Result<Option<Consent>, Failure> {
        let is_backup = |(_, effect, _): &&Approval| *effect == Effect::StartBackup;
        let needed: BTreeSet<Approval> = approvals(title, &decision.plan).collect();
        if self
            .settings
            .max_new_backups
            .is_some_and(|max| self.approved.borrow().union(&needed).filter(is_backup).count() > max)
        {
            return Err(too_many_backups(title, needed.iter().filter(is_backup).count()));
        }
        self.ask(vec![(title, decision)]).await?;
        let is_covered = !decision.plan.is_empty() && self.covers(title, &decision.plan);
        Ok((is_covered && self.last_answer.get().is_none_or(|answered| answered <= looked)).then_some(Consent(())))
    }

    pub fn time_asking(&self) -> Duration {
        self.time_asking.get()
    }

    fn covers(&self, title: &str, plan: &Plan) -> bool {
        approvals(title, plan).all(|needed| self.approved.borrow().contains(&needed))
    }

    /// Shows the plans that hold anything not yet approved, and asks once for all of them.
    pub async fn ask<Why>(&self, mut proposals: Vec<(&str, &Decision<Why>)>) -> Result<(), Failure> {
        proposals.retain(|(title, decision)| !self.covers(title, &decision.plan));
        if proposals.is_empty() {
            return Ok(());
        }
        let _turn = self.turn.lock().await;
        let console = &self.observer.console;
        for (title, decision) in &proposals {
            console.propose(title, &decision.findings, &decision.plan, !self.settings.approves_all);
        }
        if !self.settings.approves_all {
            let asked = Instant::now();
            let answer = console.confirm(&format!("Apply this in context {}?", self.observer.kube.context)).await;
            self.time_asking.set(self.time_asking.get() + asked.elapsed());
            // On a virtual clock no time may have passed, and the answer must still count as later than the look.
            tokio::time::sleep(Duration::from_millis(1)).await;
            self.last_answer.set(Some(Instant::now()));
            match answer {
                Some(true) => {}
                Some(false) => {
                    return Err(Failure::refused("the plan was not approved", "none of it has been applied"));
                }
                None => {
                    let hint = "add --yes to apply it, or --dry-run to only see it";
                    return Err(Failure::refused("the plan needs consent, and there is no terminal to ask on", hint));
                }
            }
        }
        self.approved
            .borrow_mut()
            .extend(proposals.iter().flat_map(|(title, decision)| approvals(title, &decision.plan)));
        Ok(())
    }
}

fn approvals<'p>(title: &'p str, plan: &'p Plan) -> impl Iterator<Item = Approval> + 'p {
    let edits = plan.actions.iter().flat_map(|action| {
        let subjects = action.subjects.iter().map(String::as_str).chain(action.subjects.is_empty().then_some(""));
        subjects.map(|subject| (action.effect, subject))
    });
    let edits = edits.filter(|(effect, _)| !matches!(effect, Effect::Wait | Effect::StartBackup));
    let backups = plan.new_backups.iter().flatten().map(|backup| (Effect::StartBackup, backup.collection.as_str()));
    edits.chain(backups).map(|(effect, detail)| (title.to_owned(), effect, detail.to_owned()))
}

pub fn too_many_backups(title: &str, needed: usize) -> Failure {
    let message = format!(
        "{title} is left as it is: it needs {}, more than --max-new-backups leaves",
        words::count(needed, "new backup")
    );
    Failure::new(Exit::ProblemRemains, message, "raise the bound, or repair it with backup reconcile")
}
