//! The steps that a restore still has to take. The plan shows them all, and the next write is the first of them.

use std::iter::once;

use jiff::SignedDuration;

use super::attempts::{Attempts, Purpose};
use super::{Options, aliases, fitness};
use crate::cloud::{Origin, Record, SolrBackup};
use crate::plan::{Action, AliasSwitch, Failure, Line, NewCopy, Next, Plan, Progress, Result, Target, Write, words};
use crate::repository::Point;
use crate::restore::{Ending, Observation, Proof, RestoreTarget, guards, request, stored};

pub const IF_A_CHECK_FAILS: &str = "if a check fails";
pub const CHECKS: &str = "answers, and that each shard has the point's documents";

/// In the order in which they are taken.
enum Step<'a> {
    RemoveEarlierRecord,
    Submit(&'a Point),
    /// Solr has already taken the request.
    Follow,
    Check,
    Detach,
    Mark {
        as_failed: bool,
    },
    RemoveRecord,
    MoveAlias(AliasSwitch),
}

pub struct Steps<'a> {
    observed: &'a Observation,
    target: &'a RestoreTarget,
    /// `None` if it has been evicted since its restore began.
    point: Option<&'a Point>,
    attempts: &'a Attempts,
    options: &'a Options,
}

impl<'a> Steps<'a> {
    pub fn of(observed: &'a Observation, attempts: &'a Attempts, options: &'a Options) -> Result<Steps<'a>> {
        let point = options.point(observed)?;
        let target = observed.target.as_ref().map_err(Failure::clone)?;
        Ok(Steps { observed, target, point, attempts, options })
    }

    fn remaining(&self) -> Vec<Step<'a>> {
        let Steps { target, attempts, .. } = self;
        let mut steps: Vec<Step> = Vec::new();
        let is_open = attempts.result.is_none() && !attempts.was_there();
        if is_open && (attempts.is_begun() || target.record.in_flight()) {
            steps.push(Step::Follow);
        } else if is_open {
            steps.extend(target.record.is_finished().then_some(Step::RemoveEarlierRecord));
            steps.extend(self.point.map(Step::Submit));
        }
        if attempts.result.is_none() {
            steps.push(Step::Check);
        }
        if self.needs_detaching() {
            steps.push(Step::Detach);
        }
        steps.extend(self.marks());
        if is_open || target.record.is_finished() {
            steps.push(Step::RemoveRecord);
        }
        steps.extend(attempts.open_switches(target).cloned().map(Step::MoveAlias));
        steps
    }

    /// A copy from an earlier run may not have been detached, so it is done again before an alias moves.
    fn needs_detaching(&self) -> bool {
        let Steps { observed, target, attempts, options, .. } = self;
        let is_member = target.aliases.values().any(|alias| alias.is_routed && alias.holds(&options.into));
        let is_due = !attempts.was_there() || attempts.open_switches(target).next().is_some();
        let is_own = attempts.result.is_none() || options.own_point(observed).is_some();
        is_due && is_own && !is_member && !attempts.is_detached
    }

    /// Once the record is gone, only a mark tells a later run that the copy has failed, or before Solr 9.5 what it is.
    fn marks(&self) -> Vec<Step<'a>> {
        let Steps { observed, target, attempts, options, .. } = self;
        if attempts.is_marked {
            return Vec::new();
        }
        let origin = target.origin_of(&options.into);
        let needs_origin = target.hides_origin && origin.is_none() && attempts.may_pass();
        let may_have_failed = attempts.result.as_ref().is_none_or(|result| {
            let is_unmarked = options.own_point(observed).is_some() && origin.is_none_or(|it| !it.has_failed);
            result.ending != Ending::Restored && result.is_incomplete() && is_unmarked
        });
        // Until the copy is judged it may be either, and the plan shows both.
        let mut marks: Vec<Step> = Vec::new();
        if needs_origin {
            marks.push(Step::Mark { as_failed: false });
        }
        if may_have_failed && !attempts.was_there() {
            marks.push(Step::Mark { as_failed: true });
        }
        marks
    }

    pub fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        for step in self.remaining() {
            plan.notes.extend(self.note(&step));
            if let Step::Submit(point) = step {
                let Options { collection, rules, .. } = self.options;
                plan.notes.extend(stored::reading_note(
                    &self.observed.source,
                    once((collection.as_str(), point)),
                    rules,
                ));
            }
            plan.lines.extend(self.line(step));
        }
        plan
    }

    fn line(&self, step: Step<'_>) -> Option<Line> {
        let Options { collection, into, .. } = self.options;
        let removal = Line::of(Action::RemoveRecord { async_id: self.target.async_id.clone() });
        let mark = |as_failed: bool| Line::of(Action::Mark { collection: into.clone(), as_failed });
        Some(match step {
            Step::RemoveEarlierRecord => removal.only("as it is an earlier restore's"),
            Step::Submit(point) => Line::of(Action::Restore(NewCopy {
                collection: collection.clone(),
                point: point.id,
                began: point.start_time,
                into: into.clone(),
            })),
            Step::Follow => {
                Line::of(Action::wait(format!("follow the restore into {into} that Solr has already taken")))
            }
            // Looking at what is there already needs no plan.
            Step::Check if self.attempts.was_there() => return None,
            Step::Check => Line::of(Action::wait(format!("check that {into} {CHECKS}"))),
            Step::Detach => Line::of(Action::Detach(Target::Named(into.clone()))),
            Step::Mark { as_failed: true } => mark(true).only(IF_A_CHECK_FAILS),
            Step::Mark { as_failed: false } => mark(false),
            Step::RemoveRecord => removal,
            Step::MoveAlias(switch) => Line::of(Action::PointAlias(switch)).only("if the checks pass"),
        })
    }

    fn note(&self, step: &Step<'_>) -> Option<String> {
        match step {
            Step::Submit(point) => {
                let replicas = self.observed.replicas.as_ref().map(|it| format!(" Each shard gets {}.", it.describe()));
                Some(format!(
                    "Disk: {} for each replica.{} It shares the configset of {}.",
                    request::size(point),
                    replicas.unwrap_or_default(),
                    self.options.collection
                ))
            }
            Step::Check if !self.attempts.was_there() => {
                let backups_of_all = self.observed.busy_backups_of_all(SignedDuration::from_mins(10));
                let names = words::list_any(backups_of_all.map(|backup| &backup.metadata.name))?;
                Some(format!("The run of {names} takes all collections, and may fail for one that is incomplete."))
            }
            _ => None,
        }
    }

    pub fn next(&self) -> Result<Next<Purpose>> {
        let Steps { observed, target, attempts, options, .. } = self;
        let Options { rules, into, .. } = options;
        self.check_may_go_on()?;
        let act = |write: Write, why: Purpose| Next::write(observed.basis.clone(), write, why);
        let when_free = |next: Next<Purpose>| attempts.request.when_free(observed, rules, next);
        Ok(match self.remaining().into_iter().next() {
            Some(Step::RemoveEarlierRecord) => match observed.unconfirmed_until(rules.short_pause()) {
                Some(due) => Next::Confirm(due),
                None => act(request::removal(target), Purpose::RemoveRecord),
            },
            Some(Step::Submit(point)) => when_free(act(self.submit(point)?, Purpose::Submit)),
            Some(Step::Follow | Step::Check) => match observed.unconfirmed_until(rules.short_pause()) {
                Some(due) if !target.record.in_flight() => Next::Confirm(due),
                _ => Next::Wait(self.progress()),
            },
            Some(Step::Detach) => act(Write::Detach(Target::Named(into.clone())), Purpose::Detach),
            Some(Step::Mark { as_failed }) => act(self.marking(as_failed), Purpose::Mark),
            Some(Step::RemoveRecord) => act(request::removal(target), Purpose::RemoveRecord),
            Some(Step::MoveAlias(switch)) => {
                aliases::check_may_move(&switch, observed, target, options, self.point, attempts)?;
                when_free(act(Write::PointAlias(switch), Purpose::PointAlias))
            }
            None => when_free(Next::Done),
        })
    }

    fn progress(&self) -> Progress {
        let into = &self.options.into;
        let stage = |done: usize, waiting_for: String| Progress { done, total: 3, unit: "stages", waiting_for };
        match self.target.record {
            Record::Submitted => stage(0, format!("Solr to begin with {into}")),
            Record::Running => {
                let size = self.point.and_then(|point| point.size_bytes).map_or("it".to_owned(), words::size);
                stage(1, format!("Solr to copy {size} into {into}"))
            }
            _ if self.observed.count.is_some() && matches!(self.observed.proof, Proof::Pending) => {
                stage(2, format!("the checksums of {}", self.options.collection))
            }
            _ => stage(2, format!("{into} to answer")),
        }
    }

    fn submit(&self, point: &Point) -> Result<Write> {
        let Steps { observed, target, attempts, options, .. } = self;
        let Options { rules, collection, into, .. } = options;
        guards::check_moves_no_alias(observed, collection, point)?;
        self.check_no_run_is_in_the_way(point)?;
        aliases::check_name(target, options)?;
        fitness::check_alias_may_lead_to(observed, point, options)?;
        guards::check_pods_stay(&observed.turnover, &observed.source, rules)?;
        guards::check_fits(observed, collection, point, rules)?;
        attempts.request.check_id(observed, target, rules)?;

        // By itself, RESTORE makes the replicas that the collection was created with, and none that were added later.
        let mut parameters: Vec<(String, String)> =
            observed.replicas.iter().flat_map(|counts| counts.parameters()).collect();
        parameters.extend(options.given.iter().cloned());
        let from = observed.source.request(collection).ok_or_else(Failure::cloud_is_gone)?;
        Ok(request::submit(target, from, point, Target::Named(into.clone()), parameters))
    }

    fn marking(&self, as_failed: bool) -> Write {
        let into = &self.options.into;
        let origin = self.target.origin_of(into).cloned().or_else(|| self.options.origin(&self.observed.source));
        let properties = origin.map(|origin| Origin { has_failed: as_failed, ..origin }.properties());
        Write::Mark { collection: into.clone(), as_failed, properties: properties.unwrap_or_default() }
    }

    fn check_may_go_on(&self) -> Result<()> {
        let Steps { observed, target, attempts, options, .. } = self;
        let Options { rules, collection, into, .. } = options;
        guards::check_own_solr(observed, rules)?;
        if let Some(cause) = &attempts.rejected {
            let what = if attempts.result.is_some() { "finish with" } else { &format!("restore {collection} into") };
            let message = format!("{}: Solr refused to {what} {into}: {cause}", observed.source.title());
            return Err(Failure::error(message, "remove the cause and run this again"));
        }
        // A restore's collection says where it is from only once it has a replica.
        let may_be_own = target.record.in_flight() && target.origin_of(into).is_none();
        if attempts.is_begun() || may_be_own { Ok(()) } else { self.check_name_is_free() }
    }

    fn check_name_is_free(&self) -> Result<()> {
        let into = &self.options.into;
        let what = match (self.target.collections.get(into).map(|it| &it.origin), &self.target.record) {
            (None, _) if self.target.aliases.contains_key(into) => "an alias",
            (None, _) => return Ok(()),
            (_, Record::Failed { cause }) => &format!("a collection, left by a restore that failed ({cause})"),
            (Some(Some(Origin { backup, point, began, .. })), _) => {
                let began = began.map(|time| format!(" ({})", words::time(time))).unwrap_or_default();
                &format!("a collection, made by a restore of point {point} of {backup}{began}")
            }
            (Some(None), _) => "a collection",
        };
        Err(Failure::refused(
            format!("{into} is already {what} in SolrCloud {}", self.observed.source.cloud_name),
            "a restore would overwrite it; choose another name with --into or --suffix, and switch to it with --alias",
        ))
    }

    /// Under a name that has points already, a backup of the unfinished copy would be the newest, and evict a good one.
    fn check_no_run_is_in_the_way(&self, point: &Point) -> Result<()> {
        let Steps { observed, options: Options { rules, collection, into, .. }, .. } = self;
        if !observed.operator.may_act() {
            return Ok(());
        }
        let margin = guards::allowance(point);
        let is_at_risk =
            |backup: &&SolrBackup| !self.options.are_points_kept || backup.metadata.name != observed.source.name;
        let mut other = observed.busy_backups_of(into, margin).find(is_at_risk);
        if into == collection {
            other = other.or(observed.busy_backups_of_all(margin).find(is_at_risk));
        }
        let harm = format!("its backup of the unfinished {into} could evict a good point; another name is safe");
        guards::check_no_run(observed, other, margin, &harm, rules)
    }
}
