//! The exit code that a command's findings and plans call for. Its errors can only make that worse.

use crate::plan::{Code, Exit, Finding, Severity};
use crate::ui::Item;

/// What a command is judged by.
#[derive(Clone, Copy)]
pub enum Standard {
    /// It only shows: stuck is not its failure, but not seeing is.
    Showing,
    /// Findings of this severity or worse.
    Findings(Severity),
    /// Problems that remain, and in a dry run, anything to do.
    Repair { dry_run: bool },
}

impl Standard {
    pub fn judge<Report>(self, items: &[Item<Report>]) -> Exit {
        self.judge_by(items, |_, _| true)
    }

    /// By only those findings that `counts` picks.
    pub fn judge_by<Report>(self, items: &[Item<Report>], counts: impl Fn(&Item<Report>, &Finding) -> bool) -> Exit {
        let of_finding = |item: &Item<Report>, finding: &Finding| match self {
            // That is why it was refused, and the refusal has an exit code of its own.
            _ if finding.code == Code::WrongSolr && item.error.as_ref().is_some_and(|it| it.exit == Exit::Refused) => {
                Exit::Fine
            }
            _ if finding.is_blind() => Exit::Error,
            Standard::Findings(least) if finding.severity >= least => Exit::ProblemRemains,
            Standard::Repair { .. } if finding.is_problem() => Exit::ProblemRemains,
            _ => Exit::Fine,
        };
        let findings = items.iter().flat_map(|item| item.findings.iter().map(move |finding| (item, finding)));
        let exits = findings.filter(|(item, it)| counts(item, it)).map(|(item, it)| of_finding(item, it));
        let is_dry_run = matches!(self, Standard::Repair { dry_run: true });
        Exit::worst(exits.chain(has_plan(items, is_dry_run).then_some(Exit::ProblemRemains)))
    }
}

/// A dry run with something to do.
pub fn has_plan<Report>(items: &[Item<Report>], dry_run: bool) -> bool {
    dry_run && items.iter().any(|item| !item.plan.is_empty())
}
