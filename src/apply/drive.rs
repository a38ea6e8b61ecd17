//! Drives one job to its end: decide, act or wait, look again.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::sync::{Mutex, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::executor::{EventKind, Executor};
use super::job::Cause;
use super::pace::{Allowance, Backoff};
use super::{Applied, Job, Outage, Settings, timed_out};
use crate::cloud::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Batch, Decision, Exit, Failure, Next, ObjectRef, Result, describe};
use crate::user::Level;
use crate::user::consent::{Consent, Gate};

/// A job holds a slot from the start of a look until its write. With thousands of jobs and no such bound, each write
/// would queue behind the others' reads, and rest on a look that is minutes old.
const SLOTS: usize = 24;
/// The same step this often means that something keeps undoing or refusing it.
const MAX_TRIES: u32 = 8;
/// While a server throttles it. That is two minutes.
const MAX_THROTTLED_TRIES: u32 = 30;

/// What all jobs of a command have in common.
pub struct Shared<'a> {
    observer: &'a Observer,
    pub(super) gate: Gate<'a>,
    executor: Executor<'a>,
    settings: Settings,
    /// The first looks were all taken before this.
    started: Instant,
    /// One for each cloud that has exclusive jobs.
    cloud_locks: BTreeMap<String, Mutex<()>>,
    slots: Semaphore,
    allowance: Allowance,
}

impl<'a> Shared<'a> {
    pub(super) fn new(
        observer: &'a Observer,
        settings: Settings,
        exclusive_clouds: impl Iterator<Item = String>,
    ) -> Self {
        Shared {
            observer,
            gate: Gate::new(&*observer.console, &observer.kube.context, &observer.stop, settings.terms),
            executor: Executor::new(observer),
            settings,
            started: Instant::now(),
            cloud_locks: exclusive_clouds.map(|cloud| (cloud, Mutex::default())).collect(),
            slots: Semaphore::new(SLOTS),
            allowance: Allowance::default(),
        }
    }
}

pub async fn drive<J: Job>(shared: &Shared<'_>, job: &mut J, applied: &mut Applied) -> Result<()> {
    let cloud_lock =
        if J::IS_EXCLUSIVE { job.cloud().and_then(|it| shared.cloud_locks.get(&it.title())) } else { None };
    let mut job_loop = JobLoop::new(shared, job, applied);
    let Some(cloud_lock) = cloud_lock else { return job_loop.run().await };
    let must_queue = cloud_lock.try_lock().is_err();
    let _exclusive = cloud_lock.lock().await;
    if must_queue {
        // The job before it may have taken hours.
        job_loop.waiting_for = "the job before it to end".to_owned();
        job_loop.look_again(Pause::NONE).await?;
    }
    job_loop.run().await
}

struct JobLoop<'a, J: Job> {
    shared: &'a Shared<'a>,
    job: &'a mut J,
    applied: &'a mut Applied,
    title: String,
    /// When the job's last look began.
    looked: Instant,
    slot: Option<SemaphorePermit<'a>>,
    backoff: Backoff,
    /// For the error, should the deadline come now.
    waiting_for: String,
    /// That of the last write. `None` until there has been one.
    consent: Option<Consent>,
    /// By the job's headway, and the batch in words.
    tries: BTreeMap<(usize, String), Tries>,
    causes_told: BTreeSet<String>,
}

/// How often one batch has been sent, and its last answers.
#[derive(Default)]
struct Tries {
    count: u32,
    answers: Vec<Answer>,
}

/// The time before the next look.
struct Pause {
    length: Duration,
    /// A change of this object ends it early.
    watched: Option<ObjectRef>,
}

impl Pause {
    const NONE: Pause = Pause { length: Duration::ZERO, watched: None };
}

impl<'a, J: Job> JobLoop<'a, J> {
    fn new(shared: &'a Shared<'a>, job: &'a mut J, applied: &'a mut Applied) -> Self {
        JobLoop {
            shared,
            title: job.title(),
            job,
            applied,
            looked: shared.started,
            slot: None,
            backoff: J::BACKOFF,
            waiting_for: "a second look".to_owned(),
            consent: None,
            tries: BTreeMap::new(),
            causes_told: BTreeSet::new(),
        }
    }

    async fn run(&mut self) -> Result<()> {
        if self.slot.is_none() {
            self.slot = self.shared.slots.try_acquire().ok();
        }
        loop {
            self.keep_causes().await;
            let Some(pause) = self.take_next_step().await? else { return Ok(()) };
            self.look_again(pause).await?;
        }
    }

    /// `None` once the job is done.
    async fn take_next_step(&mut self) -> Result<Option<Pause>> {
        let decision = self.job.decide();
        let length = match &decision.next {
            Next::Stop(failure) => return Err(failure.clone()),
            Next::Act(batch) => {
                return self.act(&decision, batch).await.map(|length| Some(Pause { length, watched: None }));
            }
            Next::Done | Next::Blocked => match decision.second_look {
                // The survey's second look was cut short, and what is only suspected must not pass for fine.
                Some(due) if self.tries.is_empty() => self.pause_until(due),
                _ => return Ok(None),
            },
            Next::Confirm(due) => self.pause_until(*due),
            Next::Wait(_) if !self.shared.settings.waits => return Ok(None),
            Next::Wait(progress) => {
                self.shared.observer.console.progress(&self.title, Some(progress));
                self.waiting_for.clone_from(&progress.waiting_for);
                self.backoff.next_pause()
            }
        };
        Ok(Some(Pause { length, watched: self.job.watched() }))
    }

    /// It looks earlier too, as most suspicions pass before their time is up.
    fn pause_until(&mut self, due: jiff::Timestamp) -> Duration {
        let left = Duration::try_from(due.duration_since(self.shared.observer.clock.now())).unwrap_or_default();
        left.min(self.backoff.next_pause())
    }

    /// Gives the pause before the next look.
    async fn act(&mut self, decision: &Decision<J::Why>, batch: &Batch<J::Why>) -> Result<Duration> {
        let Some(consent) = self.ask_for_consent(decision).await? else {
            // A no is an error. This only means that the job must look again, at once.
            return Ok(Duration::ZERO);
        };
        self.send(batch, consent).await
    }

    /// `None` if the last look is too old to write on: the job had no slot for it, or the user has been at a prompt.
    async fn ask_for_consent(&self, decision: &Decision<J::Why>) -> Result<Option<Consent>> {
        let gate = &self.shared.gate;
        if self.slot.is_none() {
            return Ok(None);
        }
        if gate.has_approved(&self.title, &decision.plan) {
            return gate.admit(&self.title, decision, self.looked).await;
        }
        // The user is asked about the whole job, and not about each of its parts as it comes up.
        let (whole_job, _) = self.job.judge();
        gate.admit(&self.title, &whole_job, self.looked).await
    }

    async fn send(&mut self, batch: &Batch<J::Why>, consent: Consent) -> Result<Duration> {
        let is_first_write = self.consent.is_none();
        if is_first_write {
            self.shared.executor.check_rights(&batch.basis, &self.job.judge().0.plan).await?;
        }
        let key = (self.job.headway(), describe(&batch.actions()));
        let earlier = self.tries.remove(&key).unwrap_or_default();
        if earlier.count >= MAX_TRIES && !earlier.answers.iter().any(Answer::is_throttled) {
            return Err(does_not_hold(&self.title, &key.1, &earlier.answers));
        }
        let keep = |answers: &[Answer]| self.applied.add::<J>(batch, answers);
        let mut answers = self.shared.executor.carry_out(batch, self.job.cloud(), &consent, keep).await;
        self.learn(batch, &mut answers, earlier.count)?;
        self.tries.insert(key, Tries { count: earlier.count + 1, answers });
        self.consent = Some(consent);
        self.backoff = J::BACKOFF;
        self.waiting_for = "the result of the last step".to_owned();
        Ok(Backoff::after_step(earlier.count))
    }

    /// Gives the answers to the job. The error is that of a step without which it cannot go on.
    fn learn(&mut self, batch: &Batch<J::Why>, answers: &mut [Answer], earlier_tries: u32) -> Result<()> {
        for (step, answer) in batch.steps.iter().zip(answers) {
            let is_optional = J::is_optional(&step.why);
            if let Some(failure) = giving_up(answer, earlier_tries, is_optional) {
                *answer = Answer::Failed(failure);
            }
            self.job.learn(&step.why, answer);
            let Answer::Failed(failure) = answer else { continue };
            if is_optional {
                let warning = format!("cannot {}: {}", describe(&step.write.actions()), failure.message);
                self.shared.observer.console.say(Level::Warning, &warning);
            } else if !J::cleans_up_after(&step.why) {
                return Err(failure.clone());
            }
        }
        Ok(())
    }

    /// An Event is a write too, so these are left only once the user has approved one.
    async fn keep_causes(&mut self) {
        let Some(consent) = &self.consent else { return };
        for Cause { object, reason, text } in self.job.causes() {
            if self.causes_told.insert(text.clone()) {
                self.shared.executor.leave_event(&object, EventKind::Warning, reason, &text, consent).await;
            }
        }
    }

    /// Pauses and looks, unless the command's deadline or a signal comes first.
    async fn look_again(&mut self, pause: Pause) -> Result<()> {
        let observer = self.shared.observer;
        let mut outage = Outage::new(observer);
        let pause_and_look = async {
            self.rest(pause).await;
            self.look(&mut outage).await
        };
        let result = tokio::select! {
            biased;
            () = observer.stop.after(Duration::ZERO) => None,
            result = pause_and_look => Some(result),
        };
        match result {
            // A look that shows the job done counts, even at the deadline.
            Some(result) if !observer.stop.has_come() || self.is_done() => result,
            _ => Err(self.why_stopped(outage)),
        }
    }

    async fn rest(&mut self, Pause { length, watched }: Pause) {
        let cloud = self.job.cloud().map(SolrCloud::title).unwrap_or_default();
        let may_poll_at = self.shared.allowance.spend(cloud, self.job.polls());
        if !length.is_zero() || may_poll_at > Instant::now() {
            self.slot = None;
        }
        match watched {
            Some(object) if Backoff::is_worth_a_watch(length) => {
                _ = timeout(length, self.shared.observer.kube.changed(&object)).await;
            }
            _ => sleep(length).await,
        }
        if may_poll_at > Instant::now() {
            sleep_until(may_poll_at).await;
        }
    }

    /// Tries until the servers answer, or an outage has lasted too long.
    async fn look(&mut self, outage: &mut Outage<'_>) -> Result<()> {
        loop {
            if self.slot.is_none() {
                self.slot = self.shared.slots.acquire().await.ok();
            }
            let began = Instant::now();
            let Err(failure) = Box::pin(self.job.observe(self.shared.observer)).await else {
                outage.failure = None;
                self.looked = began;
                return Ok(());
            };
            self.slot = None;
            outage.sit_out(failure).await?;
        }
    }

    fn is_done(&self) -> bool {
        let decision = self.job.decide();
        matches!(decision.next, Next::Done | Next::Blocked) && decision.second_look.is_none()
    }

    /// A deadline in the middle of an outage is told as that outage.
    fn why_stopped(&self, outage: Outage<'_>) -> Failure {
        let stop = self.shared.observer.stop.failure();
        if stop.exit != Exit::TimedOut {
            return stop;
        }
        outage.failure.unwrap_or_else(|| timed_out(&self.title, &self.waiting_for))
    }
}

/// The failure, if an answer that usually means "try again" has come too often.
fn giving_up(answer: &Answer, earlier_tries: u32, is_optional: bool) -> Option<Failure> {
    match answer {
        Answer::Throttled(failure) if earlier_tries >= MAX_THROTTLED_TRIES => Some(failure.clone()),
        Answer::Unknown(why) if is_optional && earlier_tries > 0 => Some(Failure::error(why, "")),
        _ => None,
    }
}

fn does_not_hold(title: &str, step: &str, answers: &[Answer]) -> Failure {
    let why = match answers.iter().find(|answer| **answer != Answer::Applied) {
        Some(Answer::Unknown(why)) => why,
        Some(_) => "the object changed each time",
        None => "something undid it each time",
    };
    let message = format!("{title}: gave up after {MAX_TRIES} tries to {step}: {why}");
    Failure::error(message, "see what else is writing to it, then run this again")
}
