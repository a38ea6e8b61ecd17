//! States recorded beside the real operator: a snapshot, and what its `ManagedUpdateSelector` logged in that state.

use std::fs;

use lab::model::Model;
use lab::site::list;
use serde_json::Value;

/// The start of solrctl's line for a pod, by the operator's word on it. It has none on pods past its limit.
fn expected(pod: &Value, log: &str) -> &'static str {
    match log.lines().find(|line| line.contains(&format!(r#""pod": {pod}"#))) {
        Some(line) if line.contains("selected to be deleted") => "next",
        Some(line) if line.contains("Pod is overseer") => "held: it is the overseer",
        Some(line) if line.contains("Shard books|shard1") => "held: books/shard1",
        Some(line) => panic!("{line}"),
        None => "held: it waits for",
    }
}

#[tokio::test(start_paused = true)]
async fn the_choice_of_pods_is_the_operators() {
    for (state, verdict) in [
        ("main-held-by-lost-replica", "stuck: replica-lost"),
        ("main-mistyped-image", "stuck: lock-pods-unready"),
        ("0.9.1-held-by-lost-replica", "stuck: replica-lost"),
        ("0.9.1-freed", "stuck: operator-inactive"),
    ] {
        let log = fs::read_to_string(format!("tests/clusters/{state}.log")).unwrap();
        let show = ["lock", "show", "-o", "json", "--from", &format!("tests/clusters/{state}.json")];
        let cloud = Model::new().solrctl(&show).await.exits(0).json()["clouds"][0].take();
        assert_eq!(cloud["verdict"], verdict, "{state}");
        let is_outdated = |pod: &&Value| pod["stage"] == "next" || pod["stage"] == "held";
        let outdated: Vec<&Value> = list(&cloud["work"]["pods"]).iter().filter(is_outdated).collect();
        assert!(log.contains(&format!(r#""outOfDatePods": {}"#, outdated.len())), "{state}");
        for pod in outdated {
            let line = format!("{}: {}", pod["stage"].as_str().unwrap(), pod["detail"].as_str().unwrap());
            assert!(line.starts_with(expected(&pod["name"], &log)), "{state}: {} is {line}", pod["name"]);
        }
    }
}
