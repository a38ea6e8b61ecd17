//! Several restores as one piece of work: one plan, a few at a time, and none stopped by another's failure.

use itertools::Itertools;

use super::steps::{CHECKS, IF_A_CHECK_FAILS};
use super::{Purpose, Restore};
use crate::cloud::Demand;
use crate::plan::{Action, Answer, Batch, Check, Decision, Line, Next, Plan, Progress, words};
use crate::restore::{Restoration, Source, stored};

/// All from one source. Only the active ones are looked at and decided on, so a look costs the same for any number.
pub struct Restores {
    all: Vec<Restore>,
    haste: Haste,
    /// Indexes into `all`, in order.
    active: Vec<usize>,
    /// Those before this index are active or have ended.
    first_waiting: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Haste {
    /// The cloud's clients must not notice.
    Gentle,
    /// The clients wait for these collections. Much of a restore's time is Solr's own waiting, which many can share.
    Outage,
}

impl Haste {
    pub fn at_a_time(self) -> usize {
        match self {
            Haste::Gentle => 3,
            Haste::Outage => 16,
        }
    }
}

/// All that there is to say of one restore.
pub struct Judged {
    pub decision: Decision<Purpose>,
    pub report: Restoration,
}

impl Restores {
    /// Each is a large future, and Solr is asked only so much at once anyway.
    pub const FIRST_LOOKS_AT_A_TIME: usize = 32;

    pub fn new(all: Vec<Restore>, haste: Haste) -> Restores {
        let mut restores = Restores { all, haste, active: Vec::new(), first_waiting: 0 };
        restores.replace_ended();
        restores
    }

    pub fn source(&self) -> Option<&Source> {
        Some(&self.all.first()?.observed.source)
    }

    pub fn has_ended(&self) -> bool {
        self.active.is_empty()
    }

    pub fn active_mut(&mut self) -> impl Iterator<Item = &mut Restore> {
        let active = &self.active;
        let first = active.first().copied().unwrap_or(self.first_waiting);
        let begun = self.all.iter_mut().enumerate().take(self.first_waiting).skip(first);
        begun.filter(|(index, _)| active.contains(index)).map(|(_, restore)| restore)
    }

    /// After each look and each answer.
    pub fn replace_ended(&mut self) {
        let is_open = |index: &usize| self.all.get(*index).is_some_and(|restore| !restore.decide().next.is_end());
        self.active.retain(is_open);
        while self.active.len() < self.haste.at_a_time() && self.first_waiting < self.all.len() {
            self.active.extend(Some(self.first_waiting).filter(is_open));
            self.first_waiting += 1;
        }
    }

    pub fn learn(&mut self, index: usize, purpose: Purpose, answer: &Answer) {
        if let Some(Restore { observed, attempts, .. }) = self.all.get_mut(index) {
            attempts.learn(observed, purpose, answer);
        }
        self.replace_ended();
    }

    /// Its plan is only that of the active ones. Each step has the index of the restore that it is for.
    pub fn decide(&self) -> Decision<(usize, Purpose)> {
        let decisions: Vec<Decision<(usize, Purpose)>> = self.decide_each();
        let plan = Plan { lines: decisions.iter().flat_map(|it| it.plan.lines.clone()).collect(), ..Plan::default() };
        // A write comes first, then the earliest second look.
        let urgency = |next: &Next<_>| match next {
            Next::Act(_) => (0, None),
            Next::Confirm(due) => (1, Some(*due)),
            _ => (2, None),
        };
        let mut nexts = decisions.into_iter().map(|decision| decision.next).sorted_by_key(urgency);
        let next = match nexts.next() {
            Some(Next::Act(first)) => Next::Act(with_its_like(first, nexts)),
            Some(Next::Wait(_)) if self.all.len() > 1 => Next::Wait(self.progress()),
            next => next.unwrap_or(Next::Done),
        };
        Decision { findings: Vec::new(), plan, next, second_look: None }
    }

    /// The disks do not show yet what the restores under way will write. So one that fits only alone waits for them.
    fn decide_each(&self) -> Vec<Decision<(usize, Purpose)>> {
        let active = || self.active.iter().filter_map(|index| Some((*index, self.all.get(*index)?)));
        let mut demands: Vec<Demand> =
            active().filter(|(_, it)| it.is_under_way()).filter_map(|(_, it)| it.demand()).collect();
        let mut decisions: Vec<Decision<(usize, Purpose)>> = Vec::new();
        for (index, restore) in active() {
            let mut decision = restore.decide();
            if matches!(decision.next, Next::Act(_)) && !restore.attempts.is_begun() {
                let with_this_one = demands.iter().copied().chain(restore.demand());
                let may_begin = demands.is_empty()
                    || restore.options.rules.forces(Check::DiskSpace)
                    || Demand::fit_together(with_this_one, &restore.observed.disks);
                if may_begin {
                    demands.extend(restore.demand());
                } else {
                    decision.next = Next::Wait(self.progress());
                }
            }
            decisions.push(decision.map(|why| (index, why)));
        }
        decisions
    }

    fn progress(&self) -> Progress {
        let names = self.active.iter().filter_map(|index| Some(&self.all.get(*index)?.options.into));
        Progress {
            done: self.first_waiting - self.active.len(),
            total: self.all.len(),
            unit: "collections",
            waiting_for: format!("{} to be ready", words::list(names)),
        }
    }

    /// With the plan for all of them.
    pub fn judge(&self) -> (Decision<(usize, Purpose)>, Vec<Judged>) {
        let each: Vec<Judged> = self.all.iter().map(Restore::judge).collect();
        let plan = match each.as_slice() {
            [only] => only.decision.plan.clone(),
            several => Plan {
                lines: joint_lines(several.iter().flat_map(|it| it.decision.plan.actions()), self.haste),
                notes: self.joint_notes(several),
                ..Plan::default()
            },
        };
        (Decision { plan, ..self.decide() }, each)
    }

    fn joint_notes(&self, each: &[Judged]) -> Vec<String> {
        let is_new = |it: &&Judged| it.decision.plan.actions().any(|action| matches!(action, Action::Restore(_)));
        let new = || each.iter().filter(is_new).map(|judged| &judged.report);
        let sizes: Option<Vec<u64>> = new().map(|it| it.point.as_ref()?.size_bytes).collect();
        let total = sizes.and_then(|sizes| sizes.into_iter().reduce(u64::saturating_add)).map(words::size);
        let disk = total.map(|size| format!("Disk: {size} for one replica of each. Each gets as many as it had."));
        let points = new().filter_map(|it| Some((it.collection.as_str(), it.point.as_ref()?)));
        let reading =
            self.all.first().and_then(|it| stored::reading_note(&it.observed.source, points, &it.options.rules));
        let cautions = each.iter().flat_map(|it| it.report.cautions.clone()).unique();
        disk.into_iter().chain(reading).chain(cautions).collect()
    }
}

/// Adds the other restores' steps of the same kind, so that they need no look each.
fn with_its_like(
    mut batch: Batch<(usize, Purpose)>,
    others: impl Iterator<Item = Next<(usize, Purpose)>>,
) -> Batch<(usize, Purpose)> {
    let kind = |batch: &Batch<(usize, Purpose)>| batch.steps.first().map(|step| step.why.1);
    for next in others {
        if let Next::Act(other) = next
            && other.basis == batch.basis
            && kind(&other) == kind(&batch)
        {
            batch.steps.extend(other.steps);
        }
    }
    batch
}

/// The lines for the actions of several restores.
pub fn joint_lines<'a>(actions: impl Iterator<Item = &'a Action> + Clone, haste: Haste) -> Vec<Line> {
    let all = |is_wanted: fn(&Action) -> bool| -> Vec<Action> {
        actions.clone().filter(|it| is_wanted(it)).cloned().collect()
    };
    let mut lines: Vec<Line> = Vec::new();
    let restores = all(|action| matches!(action, Action::Restore(_)));
    if !restores.is_empty() {
        lines.push(Line::of_restores(restores, haste.at_a_time()));
    }
    if !all(|action| matches!(action, Action::Wait(_))).is_empty() {
        lines.push(Line::of(Action::wait(format!("check that each {CHECKS}"))));
    }
    lines.extend(Line::grouping(all(|action| {
        matches!(action, Action::Detach(_) | Action::Mark { as_failed: false, .. })
    })));
    let marks = Line::grouping(all(|action| matches!(action, Action::Mark { as_failed: true, .. })));
    lines.extend(marks.into_iter().map(|line| line.only(IF_A_CHECK_FAILS)));
    lines.extend(Line::grouping(all(|action| matches!(action, Action::RemoveRecord { .. }))));
    lines
}
