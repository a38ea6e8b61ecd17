//! `lock wait`: until lock and queue are empty, or never will be.

use super::{Look, Sent};
use crate::plan::{Finding, Next, Progress, Rules};

pub fn next(look: &Look, findings: &[Finding], rules: &Rules) -> Next<Option<Sent>> {
    if findings.iter().any(|finding| finding.code.is_dead_end()) {
        return Next::Done;
    }
    if look.is_idle() {
        // It is free for a moment between two operations, and until the operator has seen a new spec.
        let pause = rules.pause(look.operator.may_act());
        let until = look.memory.state.as_ref().and_then(|state| state.unconfirmed_until(look.began, pause));
        return until.map_or(Next::Done, Next::Confirm);
    }
    let waiting_for = look.held().map_or("the retry queue".to_owned(), |held| held.describe());
    let done = look.pods.iter().filter(|pod| pod.is_ready() && !look.is_outdated(pod)).count();
    Next::Wait(Progress { done, total: look.set.replicas() as usize, unit: " pods", waiting_for })
}
