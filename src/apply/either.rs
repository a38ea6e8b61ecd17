//! Jobs of two kinds in one run, so that they share one plan and one prompt.

use super::Job;
use crate::facts::SolrCloud;
use crate::observe::Observer;
use crate::plan::{Answer, Decision, Failure, ObjectRef, Part, Plan};

pub enum Either<A, B> {
    First(A),
    Second(B),
}

macro_rules! both {
    ($either:expr, $job:ident => $call:expr) => {
        match $either {
            Either::First($job) => $call,
            Either::Second($job) => $call,
        }
    };
}

impl<A: Job, B: Job> Job for Either<A, B> {
    type Why = Either<A::Why, B::Why>;
    type Report = Either<A::Report, B::Report>;
    const TAKES_TURNS: bool = A::TAKES_TURNS || B::TAKES_TURNS;

    fn title(&self) -> String {
        both!(self, job => job.title())
    }

    fn cloud(&self) -> Option<&SolrCloud> {
        both!(self, job => job.cloud())
    }

    fn judge(&self) -> (Decision<Self::Why>, Self::Report) {
        match self {
            Either::First(job) => {
                let (decision, report) = job.judge();
                (decision.map(Either::First), Either::First(report))
            }
            Either::Second(job) => {
                let (decision, report) = job.judge();
                (decision.map(Either::Second), Either::Second(report))
            }
        }
    }

    fn patches(&self, plan: &Plan) -> Vec<(ObjectRef, Part)> {
        both!(self, job => job.patches(plan))
    }

    fn causes(&self) -> Vec<(ObjectRef, String)> {
        both!(self, job => job.causes())
    }

    fn polls(&self) -> usize {
        both!(self, job => job.polls())
    }

    fn watched(&self) -> Option<ObjectRef> {
        both!(self, job => job.watched())
    }

    fn learn(&mut self, why: &Self::Why, answer: &Answer) {
        match (self, why) {
            (Either::First(job), Either::First(why)) => job.learn(why, answer),
            (Either::Second(job), Either::Second(why)) => job.learn(why, answer),
            _ => {}
        }
    }

    async fn look(&mut self, observer: &Observer) -> Result<(), Failure> {
        both!(self, job => job.look(observer).await)
    }
}
