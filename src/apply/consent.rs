//! The user's yes. Every write needs a [`Consent`], and only this file can make one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::observe::Observer;
use crate::plan::{Decision, Effect, Failure, Plan};

pub struct Consent(());

/// A kind of change to one object; for a new backup, of one collection.
type Approval = (String, Effect, String);

pub struct Gate<'a> {
    observer: &'a Observer,
    approves_all: bool,
    approved: RefCell<BTreeSet<Approval>>,
    /// One question at a time.
    turn: Mutex<()>,
    pub started: Instant,
    last_answer: Cell<Option<Instant>>,
    time_asking: Cell<Duration>,
}

impl<'a> Gate<'a> {
    pub fn new(observer: &'a Observer, approves_all: bool) -> Gate<'a> {
        Gate {
            observer,
            approves_all,
            approved: RefCell::default(),
            turn: Mutex::default(),
            started: Instant::now(),
            last_answer: Cell::default(),
            time_asking: Cell::default(),
        }
    }

    /// Shows the plans that hold anything not yet approved, and asks once for all of them.
    pub async fn ask<Why>(&self, proposals: &[(String, Decision<Why>)]) -> Result<(), Failure> {
        self.ask_about(proposals.iter().map(|(title, decision)| (title.as_str(), decision)).collect()).await
    }

    /// `None` if the user has been asked since `looked`: they may have taken minutes, so look again first.
    pub async fn admit<Why>(
        &self,
        title: &str,
        decision: &Decision<Why>,
        looked: Instant,
    ) -> Result<Option<Consent>, Failure> {
        self.ask_about(vec![(title, decision)]).await?;
        let is_covered = !decision.plan.is_empty() && self.covers(title, &decision.plan);
        Ok((is_covered && self.last_answer.get().is_none_or(|answered| answered <= looked)).then_some(Consent(())))
    }

    pub fn time_asking(&self) -> Duration {
        self.time_asking.get()
    }

    fn covers(&self, title: &str, plan: &Plan) -> bool {
        approvals(title, plan).all(|needed| self.approved.borrow().contains(&needed))
    }

    async fn ask_about<Why>(&self, mut proposals: Vec<(&str, &Decision<Why>)>) -> Result<(), Failure> {
        proposals.retain(|(title, decision)| !self.covers(title, &decision.plan));
        if proposals.is_empty() {
            return Ok(());
        }
        let _turn = self.turn.lock().await;
        let console = &self.observer.console;
        for (title, decision) in &proposals {
            console.propose(title, &decision.findings, &decision.plan, !self.approves_all);
        }
        if !self.approves_all {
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
    let edits = plan.actions.iter().map(|action| (action.effect, ""));
    let edits = edits.filter(|(effect, _)| !matches!(effect, Effect::Wait | Effect::StartBackup));
    let backups = plan.new_backups.iter().flatten().map(|backup| (Effect::StartBackup, backup.collection.as_str()));
    edits.chain(backups).map(|(effect, detail)| (title.to_owned(), effect, detail.to_owned()))
}
