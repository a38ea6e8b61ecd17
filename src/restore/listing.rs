//! Judges the points that a repository lists for a SolrBackup. A listing is a claim too: only a restore proves one.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use super::{Restored, Verification};
use crate::backup::{self, CLOCK_TOLERANCE};
use crate::facts::{Listing, Point, Scratch, is_yet_to_come};
use crate::plan::{Code, Finding, Rules, Severity, words};

/// What `backup verify` says without `--restore`.
pub fn verify(look: &backup::Look, max_age: Option<SignedDuration>, rules: &Rules) -> (Vec<Finding>, Verification) {
    let mut findings = findings(look, max_age, rules);
    let scratch = look.cloud.as_deref().map(Scratch::of);
    let left = words::list(look.existing().iter().filter(|name| scratch.as_ref().is_some_and(|it| it.resembles(name))));
    let summary = format!("A trial restore is running, or one has left {left} behind.");
    findings.extend((!left.is_empty()).then(|| leftover(look, summary, rules)));
    let report = Verification::new(look, &findings, &BTreeMap::<String, Restored>::new());
    (findings, report)
}

pub fn leftover(look: &backup::Look, summary: String, rules: &Rules) -> Finding {
    let finding = Finding::new(Code::LeftoverScratch, summary);
    finding.advise("The next trial removes what an earlier one left.").run(look.command(
        rules,
        "verify",
        &["--restore"],
    ))
}

/// A run that took every collection may have taken a trial's scratch too.
pub fn collections(look: &backup::Look) -> impl Iterator<Item = &str> {
    let all = look.backup.collections(look.existing(), look.behaviour());
    all.into_iter().filter(|name| !name.starts_with(Scratch::PREFIX))
}

pub fn newest<'a>(look: &'a backup::Look, collection: &str) -> Option<&'a Point> {
    look.points(collection)?.last()
}

/// Why no point at all can be seen.
pub fn obstacle(look: &backup::Look, rules: &Rules) -> Option<Finding> {
    if look.behaviour().persists_by_job {
        let summary = "An operator up to 0.4 packs each backup into an archive, which Solr cannot list or restore.";
        return Some(
            Finding::new(Code::RepositoryUnreadable, summary).advise("Unpack the archive and restore by hand."),
        );
    }
    let hides_points = |code: Code| {
        matches!(code, Code::CloudMissing | Code::RepositoryMissing | Code::SolrUnreachable | Code::ObjectUnreadable)
    };
    let found = backup::setup_findings(look, rules).into_iter().find(|finding| hides_points(finding.code))?;
    Some(found.severity(Severity::Critical))
}

pub fn findings(look: &backup::Look, max_age: Option<SignedDuration>, rules: &Rules) -> Vec<Finding> {
    if let Some(obstacle) = obstacle(look, rules) {
        return vec![obstacle];
    }
    let about = |code: Code, summary: &str, evidence: &dyn Fn(&str) -> Option<String>| {
        let line = |name: &str| Some((name.to_owned(), format!("{name}: {}", evidence(name)?)));
        Finding::about(code, summary, collections(look).filter_map(line))
    };
    let unreadable = |name: &str| match look.listing(name)? {
        Listing::Unreadable(why) | Listing::NoSuchRepository(why) => Some(why.clone()),
        Listing::Points(_) | Listing::NoSuchLocation(_) => None,
    };
    let none = |name: &str| match look.listing(name)? {
        Listing::Points(points) if points.is_empty() => {
            Some(format!("nothing is listed as {}", look.request(name)?.name))
        }
        Listing::NoSuchLocation(why) => Some(why.clone()),
        _ => None,
    };
    let unbacked = |name: &str| {
        let (claimed, newest) = (look.backup.last_claim(name)?, newest(look, name)?.start_time);
        (claimed.duration_since(newest) > CLOCK_TOLERANCE).then(|| {
            format!("claimed since {}, but the newest point began at {}", words::time(claimed), words::time(newest))
        })
    };
    let too_old = |name: &str| {
        let point = newest(look, name)?;
        let age = look.ended.duration_since(point.start_time);
        (age > max_age?).then(|| format!("point {} began {} ago", point.id, words::span(age)))
    };
    let misdated = |name: &str| {
        let point = newest(look, name).filter(|point| is_yet_to_come(point.start_time, look.ended))?;
        Some(format!("point {} is dated {}", point.id, words::time(point.start_time)))
    };
    let show =
        |finding: Finding| finding.advise("See what has become of its runs.").run(look.command(rules, "show", &[]));
    let limit = max_age.map(words::span).unwrap_or_default();
    let is_doubt = |finding: &Finding| matches!(finding.code, Code::WrongSolr | Code::AsyncIdCollision);
    let found = [
        collections(look).next().is_none().then(|| {
            Finding::new(Code::NoCollections, "It covers no collection, so there is nothing to restore.")
                .advise("Name the collections in spec.collections.")
        }),
        about(
            Code::RepositoryUnreadable,
            "The repository cannot be read, so the points of {} are not known.",
            &unreadable,
        )
        .map(|finding| finding.advise("Restore Solr's access to the repository and try again.")),
        about(Code::NoRestorePoint, "The repository lists no point of {}.", &none).map(show),
        about(Code::StaleSuccess, "The status claims a backup of {} that the repository does not list.", &unbacked)
            .map(show),
        about(Code::RestorePointTooOld, &format!("No point of {{}} is newer than {limit}."), &too_old).map(show),
        about(
            Code::ImpossibleDate,
            "The newest point of {} is dated in the future, so its age is not known.",
            &misdated,
        )
        .map(|finding| finding.advise("Correct the clock of Solr's nodes. The next point then has a true date.")),
    ];
    backup::setup_findings(look, rules).into_iter().filter(is_doubt).chain(found.into_iter().flatten()).collect()
}
