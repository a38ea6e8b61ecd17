//! An observation in a file: every look at every object, from which any reading command or dry run can be replayed.
//!
//! It holds only the fields that solrctl reads. Secrets, pod templates and foreign annotations never reach a look.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::choose::cloud_named;
use super::{Pick, Scope, Survey};
use crate::backup::{self, Depth};
use crate::facts::{Collection, Meta, Pod, Record, Scratch};
use crate::lock;
use crate::plan::{Failure, LogExcerpt, LogSearch, Rules};
use crate::restore::{self, Aim, Ground, Source};

const SOURCE: &str = "the snapshot";

#[derive(Debug)]
pub struct Snapshot {
    pub taken_at: Timestamp,
    pub context: String,
    /// `None` for all of them.
    pub namespace: Option<String>,
    pub selector: Option<String>,
    pub confirm_after: Option<SignedDuration>,
    /// Each object's looks are in order of time.
    pub clouds: Vec<lock::Look>,
    pub backups: Vec<backup::Look>,
    /// Objects that could not be parsed.
    pub errors: Vec<Failure>,
    /// What a restore would meet, by cloud. The first snapshots have none.
    pub grounds: BTreeMap<String, Result<Ground, Failure>>,
    /// By object, and only with `--logs`.
    pub logs: BTreeMap<String, LogExcerpt>,
}

impl Snapshot {
    /// Why parts of the cluster could not be seen.
    pub fn gaps(&self) -> impl Iterator<Item = Failure> {
        let clouds =
            self.clouds.iter().filter_map(|it| it.solr.as_ref().err().or_else(|| it.topology.as_ref()?.as_ref().err()));
        let backups = self.backups.iter().filter_map(|look| look.solr.as_ref().err());
        self.errors.iter().chain(clouds).chain(backups).cloned()
    }

    pub fn search_logs(&self, search: &LogSearch, rules: &Rules) -> LogExcerpt {
        self.logs
            .get(&search.title())
            .cloned()
            .unwrap_or_else(|| super::logs::unread("the snapshot was taken without --logs", search, None, rules))
    }

    pub fn check_covers(&self, scope: &Scope) -> Result<(), Failure> {
        match (self.namespace.as_deref(), scope.namespace.as_deref()) {
            (Some(has), Some(wanted)) if has != wanted && !has.is_empty() => {
                Err(Failure::error(format!("{SOURCE} is of namespace {has}, not {wanted}"), "leave out -n"))
            }
            _ => Ok(()),
        }
    }

    pub fn survey_backups(&self, scope: &Scope, pick: Pick<'_>, depth: Depth) -> Result<Survey<backup::Look>, Failure> {
        let shallower = |look: &backup::Look| {
            let mut look = look.clone();
            let (run, behaviour) = (&look.backup.status.run, look.behaviour());
            if let Ok(backup::SolrSide { records, listings, .. }) = &mut look.solr {
                listings.retain(|name, _| {
                    records.get(name).is_some_and(|record| depth.lists(run, name, record, behaviour))
                });
            }
            look
        };
        let mut looks =
            replay(self.backups.iter().map(shallower), scope, |look| &look.backup.metadata, backup::Look::following);
        let in_scope = self.clouds.iter().filter(|look| scope.includes(&look.cloud.metadata.namespace));
        let clouds: Vec<_> = in_scope.map(|look| look.cloud.clone()).collect();
        looks.retain(|look| pick.includes(&look.backup, &clouds));
        self.named(looks, scope, "SolrBackup", pick.names(), |look| &look.backup.metadata)
    }

    pub fn survey_locks(&self, scope: &Scope, names: &[String]) -> Result<Survey<lock::Look>, Failure> {
        let looks = replay(self.clouds.iter().cloned(), scope, |look| &look.cloud.metadata, lock::Look::following);
        let clouds: Vec<_> = looks.iter().map(|look| look.cloud.clone()).collect();
        let names: Vec<String> = names.iter().map(|name| cloud_named(name, &clouds)).collect();
        self.named(looks, scope, "SolrCloud", &names, |look| &look.cloud.metadata)
    }

    pub fn survey_pods(
        &self,
        scope: &Scope,
        names: &[String],
        is_chosen: &dyn Fn(&Pod) -> bool,
    ) -> Result<Survey<lock::Look>, Failure> {
        let mut survey = self.survey_locks(scope, &[])?;
        let known: Vec<&str> =
            survey.looks.iter().flat_map(|look| &look.pods).map(|it| it.metadata.name.as_str()).collect();
        scope.check_names("Solr pod", &known, names, SOURCE)?;
        survey.looks.retain(|look| look.pods.iter().any(is_chosen));
        Ok(survey)
    }

    /// Nobody knew then which restore would be asked for, so no request of one is held.
    pub fn look_for_restore(&self, source: Rc<Source>, aim: Aim<'_>) -> Result<restore::Look, Failure> {
        let ground = source.reachable_cloud().and_then(|cloud| {
            let lacking = || Failure::error(format!("{SOURCE} lacks what a restore needs"), "take a new one");
            let (ground, scratch) =
                (self.grounds.get(&cloud.title()).ok_or_else(lacking)?.clone()?, Scratch::of(&cloud));
            let Aim::Restore { .. } = aim else { return Ok(ground) };
            let taken = source.existing.iter().filter(|name| aim.concerns(name, &scratch));
            let collections = taken.map(|name| (name.clone(), Collection::default())).collect();
            Ok(Ground { async_id: aim.async_id(&scratch, false), record: Record::NotFound, collections, ..ground })
        });
        let mut last =
            replay(self.backups.iter().cloned(), &Scope::default(), |it| &it.backup.metadata, |look, _| look);
        last.retain(|look| source.is_beside(&look.backup));
        let operator = last.first().ok_or_else(Failure::cloud_is_gone)?.operator.clone();
        let (began, basis, neighbours) = (source.seen, source.object(), last.into_iter().map(|it| it.backup).collect());
        Ok(restore::Look { began, source, basis, neighbours, operator, ground, count: None, steady: None })
    }

    fn named<Look>(
        &self,
        mut looks: Vec<Look>,
        scope: &Scope,
        kind: &str,
        names: &[String],
        meta: fn(&Look) -> &Meta,
    ) -> Result<Survey<Look>, Failure> {
        scope.check_names(
            kind,
            &looks.iter().map(|look| meta(look).name.as_str()).collect::<Vec<_>>(),
            names,
            SOURCE,
        )?;
        looks.retain(|look| names.is_empty() || names.contains(&meta(look).name));
        Ok(Survey {
            looks,
            earlier: Vec::new(),
            unreadable: if names.is_empty() { self.errors.clone() } else { Vec::new() },
        })
    }
}

/// The last look at each object in scope, with the memory of those before it.
fn replay<Look>(
    looks: impl Iterator<Item = Look>,
    scope: &Scope,
    meta: fn(&Look) -> &Meta,
    following: fn(Look, Option<&Look>) -> Look,
) -> Vec<Look> {
    let mut last: BTreeMap<(String, String), Look> = BTreeMap::new();
    for look in looks.filter(|look| scope.includes(&meta(look).namespace)) {
        let key = (meta(&look).namespace.clone(), meta(&look).name.clone());
        let look = following(look, last.get(&key));
        last.insert(key, look);
    }
    last.into_values().collect()
}
