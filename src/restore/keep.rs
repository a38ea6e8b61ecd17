//! `backup restore`: one point goes into a collection that does not exist yet, and stays there.

use jiff::SignedDuration;

use super::request::{self, Purpose, Request};
use super::{Aim, Ground, Look, Restoration, Restored, listing, result};
use crate::facts::{Origin, Point, Record};
use crate::plan::{
    Action, Answer, Check, Code, Decision, Effect, Failure, Finding, Next, Plan, Progress, Rules, words,
};

#[derive(Clone, Debug)]
pub struct Options {
    pub rules: Rules,
    pub collection: String,
    pub into: String,
    /// `None` for the newest.
    pub point: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Attempts {
    request: Request,
    /// This restore has been under way, by this invocation's submit or an earlier one's.
    is_under_way: bool,
    /// An earlier invocation made the collection, and removed the record.
    was_there: bool,
    result: Option<Restored>,
    rejected: Option<String>,
}

impl Options {
    pub fn aim(&self) -> Aim<'_> {
        Aim::Restore { collection: &self.collection, into: &self.into }
    }

    /// Where the target came from, if that is what is asked for now. A newer point may have been made since.
    fn own_origin<'a>(&self, look: &'a Look) -> Option<&'a Origin> {
        let origin = look.ground.as_ref().ok()?.collections.get(&self.into)?.origin.as_ref()?;
        let is_asked = self.point.is_none_or(|point| point == origin.point);
        (is_asked && origin.backup == look.source.request(&self.collection)?.name).then_some(origin)
    }

    /// `None` for one that has been evicted since its restore began.
    fn point<'a>(&self, look: &'a Look) -> Result<Option<&'a Point>, Failure> {
        match self.own_origin(look) {
            Some(origin) => Ok(look.source.point(&self.collection, origin.point)),
            None => self.choose(look).map(Some),
        }
    }

    fn choose<'a>(&self, look: &'a Look) -> Result<&'a Point, Failure> {
        let (source, object, collection) = (&look.source, &look.basis, &self.collection);
        if let Some(obstacle) = listing::obstacle(source, &self.rules) {
            let cause = words::list([&obstacle.summary].into_iter().chain(&obstacle.evidence));
            return Err(Failure::error(format!("{object}: {cause}"), obstacle.remedy.advice));
        }
        let place = source.request(collection).map(|it| format!("{} at {}", it.name, it.location)).unwrap_or_default();
        let see_all = format!("see the points with {}", source.command(&self.rules, "verify", &[]));
        let perhaps_mistyped = |message: String| {
            let others = listing::collections(source).filter(|name| listing::newest(source, name).is_some());
            Failure::error(message, words::did_you_mean(collection, others).unwrap_or_else(|| see_all.clone()))
        };
        let unseen = || perhaps_mistyped(format!("{object}: no listing of {collection} was taken"));
        let points = source.listing(collection).ok_or_else(unseen)?.points();
        let points = points.map_err(|why| Failure::error(format!("{object}: cannot list {place}: {why}"), &see_all))?;
        let Some(newest) = points.last() else {
            return Err(perhaps_mistyped(format!(
                "{object} has no point of {collection}: nothing is listed as {place}"
            )));
        };
        let id = self.point.unwrap_or(newest.id);
        points.iter().find(|point| point.id == id).ok_or_else(|| {
            let listed = words::list(points.iter().rev().map(|point| point.id.to_string()));
            Failure::error(format!("{object} has no point {id} of {collection}"), format!("choose from: {listed}"))
        })
    }
}

impl Attempts {
    pub fn see(&mut self, look: &Look, options: &Options) {
        let Ok(ground) = &look.ground else { return };
        let made = options.own_origin(look).is_some();
        self.request.see(look, ground, made, &options.rules);
        // With no record, it is the one that an interrupted run had all but finished, if its point is still the choice.
        let is_same_point = options.own_origin(look).map(|it| it.point) == options.choose(look).ok().map(|it| it.id);
        self.was_there |= made && is_same_point && ground.record == Record::NotFound && !self.is_begun();
        self.is_under_way |= self.was_there || (made && ground.record != Record::NotFound);
        let id = options.own_origin(look).map(|it| it.point).or_else(|| Some(options.choose(look).ok()?.id));
        if let (None, true, Some(id)) = (&self.result, self.is_begun(), id) {
            let patience = if self.was_there { SignedDuration::from_secs(60) } else { SignedDuration::MAX };
            self.result = Restored::judge(look, (&options.collection, id), made, patience, &options.rules);
        }
    }

    fn is_begun(&self) -> bool {
        self.is_under_way || self.request.sent
    }

    pub fn learn(&mut self, look: &mut Look, purpose: &Purpose, answer: &Answer) {
        self.request.learn(look, purpose, answer);
        self.is_under_way |= matches!((purpose, answer), (Purpose::Submit(..), Answer::Applied));
        if let Answer::Rejected(cause) = answer {
            self.rejected = Some(cause.clone());
        }
    }
}

pub fn decide(look: &Look, attempts: &Attempts, options: &Options) -> (Decision<Purpose>, Restoration) {
    let point = options.point(look);
    let planned = point.clone().and_then(|point| {
        let ground = look.ground.as_ref().map_err(Failure::clone)?;
        Ok((plan(look, ground, point, attempts, options), next(look, ground, point, attempts, options)?))
    });
    let (plan, next) = planned.unwrap_or_else(|failure| (Plan::default(), Next::Stop(failure)));
    let results = attempts.result.iter().map(|result| (options.collection.as_str(), result));
    let findings = result::findings(results).map(|finding| advise(finding, look, options)).collect();
    let report = Restoration {
        namespace: look.basis.namespace.clone(),
        name: look.basis.name.clone(),
        cloud: look.source.backup.spec.solr_cloud.clone(),
        collection: options.collection.clone(),
        into: options.into.clone(),
        point: point.ok().flatten().cloned(),
        result: attempts.result.clone(),
        was_there: attempts.was_there,
    };
    (Decision { findings, plan, next, second_look: None }, report)
}

fn next(
    look: &Look,
    ground: &Ground,
    point: Option<&Point>,
    attempts: &Attempts,
    options: &Options,
) -> Result<Next<Purpose>, Failure> {
    let Options { rules, collection, into, .. } = options;
    request::wrong_solr(look, rules).map_or(Ok(()), Err)?;
    if let Some(cause) = &attempts.rejected {
        let message = format!("{}: Solr refused to restore {collection} into {into}: {cause}", look.basis);
        return Err(Failure::error(message, "nothing was changed; remove the cause and run this again"));
    }
    // A restore's collection says where it is from only once it has a replica.
    let may_be_own = ground.record.in_flight() && ground.collections.get(into).is_none_or(|it| it.origin.is_none());
    name_is_taken(look, ground, into).filter(|_| !attempts.is_begun() && !may_be_own).map_or(Ok(()), Err)?;

    let wait = |done: usize, waiting_for: String| Next::Wait(Progress { done, total: 3, unit: " steps", waiting_for });
    let purge = || request::purge(look, ground, &format!("the restore into {into}"));
    Ok(match (&attempts.result, &ground.record, point.zip(look.source.request(collection))) {
        (Some(_), record, _) if record.is_finished() => purge(),
        (Some(_), ..) => attempts.request.when_free(look, rules, Next::Done),
        (_, Record::Submitted, _) => wait(0, format!("Solr to begin with {into}")),
        (_, Record::Running, _) => {
            wait(1, format!("Solr to copy {} into {into}", point.map_or("it".to_owned(), request::size)))
        }
        _ if attempts.is_begun() => wait(2, format!("{into} to answer")),
        (_, Record::NotFound, Some((point, from))) => {
            let objection = request::moves_alias(look, collection, point).or(run_in_the_way(look, point, options));
            objection.or(attempts.request.objection(look, ground, rules)).map_or(Ok(()), Err)?;
            attempts.request.when_free(look, rules, request::submit(look, ground, from, point, into))
        }
        _ => look.unconfirmed_until(rules.pause(false)).map_or_else(purge, Next::Confirm),
    })
}

/// Under a name that has points already, a backup of the unfinished copy would be the newest, and evict a good one.
fn run_in_the_way(look: &Look, point: &Point, options: &Options) -> Option<Failure> {
    let (Options { rules, collection, into, .. }, margin) = (options, request::allowance(point));
    let by_name = look.busy(margin).filter(|backup| backup.spec.collections.contains(into));
    let other = by_name.chain(look.busy_sweepers(margin).filter(|_| into == collection)).next()?;
    let harm = format!("its backup of the unfinished {into} could evict a good point; another name is safe");
    (look.operator.may_act() && !rules.forces(Check::BackupRun))
        .then(|| request::run_in_the_way(look, other, margin, &harm, rules))
}

fn name_is_taken(look: &Look, ground: &Ground, into: &str) -> Option<Failure> {
    let what = match (ground.collections.get(into).map(|it| &it.origin), &ground.record) {
        (None, _) if ground.aliases.iter().any(|alias| alias == into) => "an alias".to_owned(),
        (None, _) => return None,
        (_, Record::Failed { cause }) => format!("a collection, left by a restore that failed ({cause})"),
        (Some(Some(Origin { backup, point })), _) => {
            format!("a collection, made by a restore of point {point} of {backup}")
        }
        (Some(None), _) => "a collection".to_owned(),
    };
    Some(Failure::refused(
        format!("{into} is already {what} in SolrCloud {}", look.source.backup.spec.solr_cloud),
        "a restore would overwrite it; choose another name with --into, and point an alias at that afterwards",
    ))
}

fn plan(look: &Look, ground: &Ground, point: Option<&Point>, attempts: &Attempts, options: &Options) -> Plan {
    let Options { collection, into, .. } = options;
    let mut plan = Plan::default();
    let mut add = |effect: Effect, summary: String| {
        let subjects: &[&String] = match effect {
            Effect::Restore => &[collection, into],
            Effect::RemoveRecord => &[&ground.async_id],
            _ => &[],
        };
        plan.actions.push(Action::new(effect, summary).on(subjects));
    };
    let is_begun = attempts.is_begun();
    if attempts.was_there {
        return Plan::default();
    } else if attempts.result.is_none() {
        if !is_begun && ground.record.is_finished() {
            add(Effect::RemoveRecord, format!("remove Solr's record of an earlier restore into {into}"));
        }
        if is_begun || ground.record.in_flight() {
            add(Effect::Wait, format!("follow the restore into {into} that Solr has already taken"));
        } else if let Some(point) = point {
            let made = format!("point {} of {collection}, made at {}", point.id, words::time(point.start_time));
            add(Effect::Restore, format!("restore {made}, into the new collection {into}"));
            plan.notes.push(format!(
                "Disk: {} for each replica. It gets as many as {collection} had, and shares its configset.",
                request::size(point)
            ));
        }
        add(Effect::Wait, "wait until it answers, and count its documents".to_owned());
        let sweepers = words::list(look.busy_sweepers(SignedDuration::from_mins(10)).map(|it| &it.metadata.name));
        plan.notes.extend((!sweepers.is_empty()).then(|| {
            format!("The run of {sweepers} takes all collections, and may fail for {into} while that is incomplete.")
        }));
    }
    if attempts.result.is_none() || ground.record.is_finished() {
        plan.actions.push(Action::new(Effect::RemoveRecord, "remove Solr's record of it").on([&ground.async_id]));
    }
    plan
}

fn advise(finding: Finding, look: &Look, options: &Options) -> Finding {
    let into = &options.into;
    let is_there = look.ground.as_ref().is_ok_and(|ground| ground.collections.contains_key(into));
    match finding.code {
        Code::RestoreUnchecked if is_there && options.own_origin(look).is_none() => {
            finding.advise(format!("Check {into}: if it was made just as the restore began, Solr has overwritten it."))
        }
        Code::RestoreUnchecked if !is_there => finding.advise("Run this again."),
        Code::RestoreUnchecked => finding.advise(format!("Count the documents of {into} yourself before you use it.")),
        _ => {
            let left = if is_there {
                format!(" {into} is incomplete, and solrctl does not delete it.")
            } else {
                String::new()
            };
            let advice = format!("Solr's log has the cause.{left} Try an older point with --point, into another name.");
            finding.advise(advice).run(look.source.command(&options.rules, "verify", &[]))
        }
    }
}
