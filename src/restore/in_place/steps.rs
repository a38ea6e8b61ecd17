//! The next step of a rollback or a refill. What only one of them does is in its own file.

use super::{InPlace, LiveReplica, Purpose, RequestIds, Staging};
use crate::cloud::{CoreWork, InPlaceNote, InPlaceStage, IndexCommit, Record, Survivor, Task};
use crate::plan::{
    Action, Failure, InPlaceChange, InPlaceWrite, Line, Next, Progress, Result, StoreChange, Write, words,
};

/// A replica that copies its leader's index can fetch the old one once more.
const MOST_RESTORES_OF_A_CORE: u32 = 3;
/// Each is a command in a pod.
const SHARDS_STAGED_AT_A_TIME: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Wait(String),
    /// Whatever the rollback's [`Saving`](crate::restore::upkeep::Saving) does next.
    Save,
    Store(Vec<StoreChange>),
    Change(Vec<InPlaceChange>),
    RemoveRecord(String),
    Fail(Failure),
    Done,
}

/// What the cores of one shard are to get.
pub(super) struct Content {
    /// In words.
    pub source: String,
    snapshot: String,
    pub commit: IndexCommit,
}

impl Step {
    pub(super) fn change(change: InPlaceChange) -> Step {
        Step::Change(vec![change])
    }

    pub(super) fn note(note: &InPlaceNote) -> Step {
        Step::change(InPlaceChange::Note(Some(note.text())))
    }
}

impl InPlace<'_> {
    pub(super) fn next(&self) -> Result<Next<Purpose>> {
        let basis = self.live.observed.cloud.to_ref();
        let step = self.step();
        if self.needs_second_look(&step) {
            let began = self.live.observed.began;
            let due = self.due.as_ref().map_or(Some(began), |it| it.unconfirmed_until(began, self.rules.short_pause()));
            if let Some(due) = due {
                return Ok(Next::Confirm(due));
            }
        }
        let next = match step {
            Step::Wait(waiting_for) => {
                Some(Next::Wait(Progress { done: self.note.stage as usize, total: 3, unit: "stages", waiting_for }))
            }
            Step::Save => self.next_of_saving()?.map(|next| next.map(Purpose::Save)),
            Step::Store(changes) => {
                Next::batch(&basis, changes.into_iter().map(|it| (self.source.store(it.clone()), Purpose::Store(it))))
            }
            Step::Change(changes) => {
                Next::batch(&basis, changes.into_iter().map(|it| (self.write(it.clone()), Purpose::Change(it))))
            }
            Step::RemoveRecord(id) => {
                let removal = Write::RemoveRecord { async_id: id.clone(), began: self.live.record(&id).began() };
                Some(Next::write(basis, removal, Purpose::RemoveRecord(id)))
            }
            Step::Fail(failure) => return Err(failure),
            Step::Done => None,
        };
        Ok(next.unwrap_or(Next::Done))
    }

    fn write(&self, change: InPlaceChange) -> Write {
        Write::InPlace(InPlaceWrite {
            collection: self.collection.clone(),
            noted: self.live.note.clone(),
            async_id: self.async_id_of(&change),
            change,
        })
    }

    fn needs_second_look(&self, step: &Step) -> bool {
        match step {
            Step::Fail(_) => self.attempts.has_begun && self.attempts.failure.is_none(),
            Step::RemoveRecord(id) => self.live.record(id).cause().is_some(),
            Step::Change(changes) => changes.iter().any(|change| match change {
                InPlaceChange::DeleteLost { .. } => true,
                // Another run may have read the earlier note a moment ago, and be about to restore a core.
                InPlaceChange::AllowWrites => self.note.stage == InPlaceStage::Replaced,
                _ => false,
            }),
            _ => false,
        }
    }

    pub(super) fn step(&self) -> Step {
        self.try_step().unwrap_or_else(Step::Fail)
    }

    fn try_step(&self) -> Result<Step> {
        self.live.observed.check_own_solr(self.rules)?;
        if let Some(failure) = &self.attempts.failure
            && !self.is_calling_off()
        {
            return Err(failure.clone());
        }
        if let Some(step) = self.settle_requests()? {
            return Ok(step);
        }
        if !self.is_noted() {
            return self.begin_or_end();
        }
        match self.note.stage {
            _ if self.attempts.failure.is_some() => Ok(self.wind_up()),
            InPlaceStage::Preparing => self.prepare(),
            InPlaceStage::Replacing => self.replace(),
            InPlaceStage::Replaced => self.finish(),
        }
    }

    /// It has failed before it has changed any data, so it leaves the collection as it found it.
    pub(super) fn is_calling_off(&self) -> bool {
        let is_untouched = self.note.stage == InPlaceStage::Preparing && !self.note.is_mixed;
        self.attempts.failure.is_some() && !self.attempts.has_given_up && self.attempts.has_begun && is_untouched
    }

    /// Nothing else is decided meanwhile.
    pub fn is_solr_changing_state(&self) -> bool {
        let RequestIds { stop, step } = RequestIds::of(&self.collection);
        [stop, step].iter().any(|id| self.live.record(id).in_flight())
    }

    fn settle_requests(&self) -> Result<Option<Step>> {
        if self.is_solr_changing_state() {
            let what = match self.refilled_shard().filter(|it| it.leader().is_none() && self.live.is_read_only) {
                Some(leaderless) => format!("give {} a new leader, which takes minutes", leaderless.shard.title()),
                None => format!("change {}", self.collection),
            };
            return Ok(Some(Step::Wait(format!("Solr to {what}"))));
        }
        let step = RequestIds::of(&self.collection).step;
        let record: &Record = self.live.record(&step);
        // Solr fails the deletion of a replica that has no core, and deletes it all the same.
        let own = self.attempts.sent.get(&step).filter(|it| !matches!(it, InPlaceChange::DeleteLost { .. }));
        if let (Some(change), Some(cause), None) = (own, record.cause(), &self.attempts.failure) {
            return Err(self.refused_by_solr(change, cause));
        }
        Ok(record.is_finished().then_some(Step::RemoveRecord(step)))
    }

    pub(super) fn refused_by_solr(&self, change: &InPlaceChange, cause: &str) -> Failure {
        let action = Action::InPlace { collection: self.collection.clone(), change: change.clone() };
        let message = format!("Solr failed to {}: {cause}", Line::of(action).summary);
        Failure::error(message, "remove the cause, and run this again")
    }

    /// The collection does not have this work's note.
    fn begin_or_end(&self) -> Result<Step> {
        let collection = &self.collection;
        if let Some(failure) = &self.attempts.failure {
            return Err(failure.clone());
        }
        if self.attempts.has_begun && self.note.stage == InPlaceStage::Replaced {
            return Ok(Step::Done);
        }
        if self.attempts.has_begun || self.live.note != self.earlier_note {
            let status = self.rules.solrctl(&self.source.namespace, &["status", &self.source.cloud_name]);
            let message = format!("someone else has changed the note on {collection}, so {} stops", self.work());
            return Err(Failure::error(message, format!("see how {collection} stands with {status}")));
        }
        self.check_may_begin()?;
        Ok(Step::note(&self.note))
    }

    fn prepare(&self) -> Result<Step> {
        self.check_may_replace()?;
        if let Some(step) = self.stage_point()? {
            return Ok(step);
        }
        match &self.note.task {
            Task::Rollback { .. } => self.prepare_rollback(),
            Task::Refill { .. } => self.prepare_refill(),
        }
    }

    pub(super) fn stop_writes(&self) -> Result<Step> {
        let id = RequestIds::of(&self.collection).stop;
        match self.stop_record() {
            Record::Failed { cause } if self.attempts.sent.contains_key(&id) => {
                Err(self.refused_by_solr(&InPlaceChange::StopWrites, cause))
            }
            record if record.is_finished() => Ok(Step::RemoveRecord(id)),
            _ => Ok(Step::change(InPlaceChange::StopWrites)),
        }
    }

    /// `None` once every file is there.
    fn stage_point(&self) -> Result<Option<Step>> {
        let mut changes = self.open_stagings()?;
        changes.truncate(SHARDS_STAGED_AT_A_TIME);
        Ok(match self.staging.listed {
            _ if changes.is_empty() => None,
            None => Some(Step::Wait("a look at the staged files".to_owned())),
            Some(_) => Some(Step::Store(changes)),
        })
    }

    pub(super) fn open_stagings(&self) -> Result<Vec<StoreChange>> {
        if self.survivor().is_some() {
            return Ok(Vec::new());
        }
        let inventory = self.source.inventory(&self.collection)?;
        let shards = self.stored_point()?.shards.iter().filter(|it| self.shard().is_none_or(|name| name == it.name));
        let mut changes: Vec<StoreChange> =
            shards.map(|shard| self.staging.stage(inventory, &self.point, shard)).collect::<Result<_>>()?;
        changes.retain(|change| matches!(change, StoreChange::Stage { files, .. } if !files.is_empty()));
        Ok(changes)
    }

    fn replace(&self) -> Result<Step> {
        if !self.live.is_read_only || self.was_written_to() {
            // Someone has allowed writes. A rollback must save those too.
            return match self.note.task {
                Task::Rollback { .. } => Ok(self.note_stage(InPlaceStage::Preparing)),
                Task::Refill { .. } => self.stop_writes(),
            };
        }
        self.check_point_fits()?;
        if let Some(step) = self.stage_point()? {
            return Ok(step);
        }
        if let Some(step) = self.make_leader()? {
            return Ok(step);
        }
        Ok(self.restore_cores()?.unwrap_or_else(|| self.note_stage(InPlaceStage::Replaced)))
    }

    fn note_stage(&self, stage: InPlaceStage) -> Step {
        Step::note(&self.note_in(stage))
    }

    pub(super) fn note_in(&self, stage: InPlaceStage) -> InPlaceNote {
        let mut note = self.note.clone();
        note.stage = stage;
        note.is_mixed = stage != InPlaceStage::Replaced;
        note
    }

    /// `None` once each core that is not lost has been seen with what it is to get.
    fn restore_cores(&self) -> Result<Option<Step>> {
        let mut restores: Vec<InPlaceChange> = Vec::new();
        let mut awaited: Vec<&String> = Vec::new();
        for live in self.live.serving(self.shard()) {
            let content = self.content(&live.shard.name)?;
            for replica in live.remaining().filter(|replica| !self.has_content(replica, &content)) {
                if replica.commit.is_none() || replica.last_restore == CoreWork::Running {
                    awaited.push(&replica.core);
                    continue;
                }
                self.check_may_restore(replica, &content)?;
                restores.push(InPlaceChange::RestoreCore {
                    shard: live.shard.name.clone(),
                    source: content.source.clone(),
                    copy: self.staging.copy(&replica.core, &replica.pod, &content.snapshot),
                });
            }
        }
        if !restores.is_empty() {
            return Ok(Some(Step::Change(restores)));
        }
        Ok(words::list_any(awaited).map(|cores| Step::Wait(format!("Solr to restore {cores}"))))
    }

    pub(super) fn content(&self, shard: &str) -> Result<Content> {
        if let Some(Survivor { core, commit, snapshot }) = self.survivor() {
            let snapshot = snapshot.clone().unwrap_or_default();
            return Ok(Content { source: format!("that of {core}"), snapshot, commit: *commit });
        }
        let unknown = || {
            let message = format!("the documents of {shard} in point {} are not known", self.point.id);
            Failure::refused(message, "a restore of it could not be checked; restore it under a new name")
        };
        Ok(Content {
            source: format!(
                "point {} of {}, made at {}",
                self.point.id,
                self.source.name,
                words::time(self.point.start_time)
            ),
            snapshot: Staging::snapshot_of(&self.point, shard),
            commit: self.stored_point()?.shard(shard).and_then(|stored| stored.commit()).ok_or_else(unknown)?,
        })
    }

    /// The commit alone is no proof: the one that stops the writes keeps the time of the one before it.
    fn has_content(&self, replica: &LiveReplica, content: &Content) -> bool {
        let has_restored =
            matches!(&replica.last_restore, CoreWork::Succeeded { snapshot } if *snapshot == content.snapshot);
        let is_source =
            self.survivor().is_some_and(|it| it.core == replica.core) && replica.last_restore == CoreWork::None;
        replica.commit == Some(content.commit) && (has_restored || is_source)
    }

    fn check_may_restore(&self, replica: &LiveReplica, content: &Content) -> Result<()> {
        self.check_is_empty_if_new(replica, content)?;
        let Some((times, refusal)) = self.attempts.restores.get(&replica.core) else { return Ok(()) };
        let cause = match (&replica.last_restore, refusal) {
            (CoreWork::Failed { cause }, None) => cause.clone(),
            _ if *times < MOST_RESTORES_OF_A_CORE => return Ok(()),
            (_, Some(refusal)) => refusal.clone(),
            (_, None) => {
                let documents = words::count(replica.commit.map_or(0, |it| it.documents), "document");
                format!("it has {documents} afterwards, and should have {}", content.commit.documents)
            }
        };
        let message = format!("Solr did not restore {} on {}: {cause}", replica.core, replica.pod);
        Err(Failure::error(message, "the log of that pod may say more; remove the cause, and run this again"))
    }

    fn finish(&self) -> Result<Step> {
        if self.live.is_read_only && !self.was_written_to() && self.restore_cores().is_ok_and(|step| step.is_some()) {
            // A pod has restarted since, or another run's restore has come late.
            return Ok(self.note_stage(InPlaceStage::Replacing));
        }
        let is_held = self.live.is_read_only && !self.note.was_read_only;
        Ok(if is_held { None } else { self.add_followers() }.unwrap_or_else(|| self.wind_up()))
    }

    /// The note goes last, so that `status` tells of whatever is left.
    fn wind_up(&self) -> Step {
        if self.live.is_read_only && !self.note.was_read_only {
            return Step::change(InPlaceChange::AllowWrites);
        }
        if !self.attempts.has_unstaged {
            return Step::Store(vec![self.staging.removal()]);
        }
        let finished = self.request_ids().into_iter().find(|id| self.live.record(id).is_finished());
        finished.map_or(Step::change(InPlaceChange::Note(None)), Step::RemoveRecord)
    }
}
