//! What the user has asked to have restored, and which point that is.

use crate::cloud::{Alias, Origin, Record};
use crate::plan::{Failure, Result, Rules};
use crate::repository::{Choice, Point};
use crate::restore::{Intent, Observation, Source};

#[derive(Clone, Debug)]
pub struct Options {
    pub rules: Rules,
    pub collection: String,
    pub into: String,
    pub choice: Choice,
    /// `--all` has chosen the collection, and not the user.
    pub is_one_of_all: bool,
    pub alias: Option<String>,
    /// In every alias that holds the original, the copy takes its place.
    pub moves_aliases: bool,
    /// The points of the SolrBackup with the source's name have been kept, so that its runs can evict none for good.
    pub are_points_kept: bool,
    /// Further parameters of RESTORE.
    pub given: Vec<(String, String)>,
}

impl Options {
    pub fn first_intent(&self, source: &Source) -> Intent {
        self.intent(source, false)
    }

    pub(super) fn intent(&self, source: &Source, is_judged: bool) -> Intent {
        Intent::Restore {
            collection: self.collection.clone(),
            into: self.into.clone(),
            alias: self.alias.clone(),
            origin: self.origin(source),
            is_judged,
        }
    }

    /// What a copy that is made now would be marked with.
    pub(super) fn origin(&self, source: &Source) -> Option<Origin> {
        Some(self.chosen(source)?.origin(&source.request(&self.collection)?.name))
    }

    pub(super) fn chosen<'a>(&self, source: &'a Source) -> Option<&'a Point> {
        self.choice.among(source.points(&self.collection)?)
    }

    /// The point that the collection `into` came from, if that collection is this very restore's.
    pub(super) fn own_point(&self, observed: &Observation) -> Option<i64> {
        let source = &observed.source;
        let target = observed.target.as_ref().ok()?;
        let Some(origin) = &target.collections.get(&self.into)?.origin else {
            // Before Solr 9.5 the origin is in the request's id, so a record under that id tells it.
            let is_known_by_record = target.hides_origin && target.record != Record::NotFound;
            return if is_known_by_record { Some(self.chosen(source)?.id) } else { None };
        };
        // Names and numbers repeat in another location, and only the time tells those points apart.
        let listed = source.point(&self.collection, origin.point);
        let is_same_time = origin.began.zip(listed).is_none_or(|(began, listed)| began == listed.start_time);
        let is_same_backup = origin.backup == source.request(&self.collection)?.name;
        let is_asked_for = match self.choice {
            // A newer point may have been made since the restore began.
            Choice::Newest => true,
            Choice::Point(id) => origin.point == id,
            Choice::NewestBefore(_) => self.chosen(source).is_some_and(|chosen| chosen.id == origin.point),
        };
        (is_same_backup && is_same_time && is_asked_for).then_some(origin.point)
    }

    /// `None` for one that has been evicted since its restore began.
    pub(super) fn point<'a>(&self, observed: &'a Observation) -> Result<Option<&'a Point>> {
        let source = &observed.source;
        if let Some(id) = self.own_point(observed) {
            return Ok(source.point(&self.collection, id));
        }
        source.reachable_cloud()?;
        self.chosen(source).map(Some).ok_or_else(|| self.why_no_point(observed))
    }

    fn why_no_point(&self, observed: &Observation) -> Failure {
        let source = &observed.source;
        let collection = &self.collection;
        let alias = observed.target.as_ref().ok().and_then(|target| target.aliases.get(collection));
        if let (Some(Alias { collections, .. }), None) = (alias, source.newest(collection)) {
            let message = format!("{collection} is an alias of {collections}, and a backup holds only collections");
            return Failure::error(message, "give --collection one of those");
        }
        source.why_no_point(collection, self.choice, &self.rules)
    }

    /// Such as "the alias shelf". `None` if no alias is to move.
    pub(super) fn moving_aliases(&self) -> Option<String> {
        let all = self.moves_aliases.then(|| format!("the aliases of {}", self.collection));
        all.or_else(|| Some(format!("the alias {}", self.alias.as_ref()?)))
    }
}
