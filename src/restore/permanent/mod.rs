//! `backup restore`: one point goes into a collection that does not exist yet, and stays there.

mod aliases;
mod attempts;
mod choice;
mod findings;
mod fitness;
mod several;
mod steps;

pub use attempts::Purpose;
pub use choice::Options;
pub use several::{Haste, Judged, Restores, joint_lines};

use super::{AliasMove, Intent, Observation, Restoration, guards};
use crate::cloud::Demand;
use crate::plan::{Check, Decision};
use crate::repository::Point;
use attempts::Attempts;
use steps::Steps;

/// One collection's restore: what is asked for, what was last seen, and what has been tried.
pub struct Restore {
    pub observed: Observation,
    pub options: Options,
    attempts: Attempts,
}

impl Restore {
    pub fn new(observed: Observation, options: Options) -> Restore {
        let attempts = Attempts::new(&observed, &options);
        Restore { observed, options, attempts }
    }

    /// The point whose checksums its verdict waits for. They are read while Solr restores it.
    pub fn point_to_prove(&self) -> Option<&Point> {
        let is_wanted = self.attempts.is_begun() && !self.options.rules.forces(Check::Checksums);
        if is_wanted { self.options.point(&self.observed).ok()? } else { None }
    }

    pub fn intent(&self) -> Intent {
        self.options.intent(&self.observed.source, self.attempts.result.is_some())
    }

    /// After each further look.
    pub fn see(&mut self) {
        self.attempts.see(&self.observed, &self.options);
    }

    /// Whether Solr may still be writing the copy.
    pub fn is_under_way(&self) -> bool {
        self.attempts.is_begun() && self.attempts.result.is_none()
    }

    fn demand(&self) -> Option<Demand> {
        Some(guards::demand(&self.observed, self.options.point(&self.observed).ok()??))
    }

    fn decide(&self) -> Decision<Purpose> {
        let Restore { observed, options, attempts } = self;
        if findings::obstacle(observed, attempts, options).is_some() {
            return Decision::blocked();
        }
        Decision::of(Steps::of(observed, attempts, options).and_then(|steps| Ok((steps.plan(), steps.next()?))))
    }

    fn judge(&self) -> Judged {
        let Restore { observed, options, attempts } = self;
        let source = &observed.source;
        let point = options.point(observed).ok().flatten();
        let mut decision = Decision { findings: findings::of(observed, attempts, options, point), ..self.decide() };
        let cautions = findings::cautions(observed, &decision.plan, options);
        decision.plan.notes.extend(cautions.iter().cloned());
        let is_named = |moved: &AliasMove| options.alias.as_ref() == Some(&moved.name);
        let report = Restoration {
            title: source.title(),
            namespace: source.namespace.clone(),
            name: source.name.clone(),
            cloud: source.cloud_name.clone(),
            collection: options.collection.clone(),
            into: options.into.clone(),
            point: point.cloned(),
            result: attempts.result.clone(),
            was_there: attempts.was_there(),
            alias: self.moved_aliases().find(is_named),
            other_aliases: self.moved_aliases().filter(|moved| !is_named(moved)).collect(),
            cautions,
        };
        Judged { decision, report }
    }

    fn moved_aliases(&self) -> impl Iterator<Item = AliasMove> {
        let target = self.observed.target.as_ref().ok().filter(|_| self.attempts.result.is_some());
        let made =
            self.attempts.switches.iter().filter(move |switch| target.is_some_and(|it| aliases::is_made(switch, it)));
        made.map(|switch| AliasMove { name: switch.name.clone(), before: switch.replaces.clone() })
    }
}
