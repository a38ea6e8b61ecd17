//! The ways out for a check's result: a Pushgateway, a file, and JUnit.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use lab::model::Model;
use lab::model::between::{run, through};
use lab::real::{Finished, Running};
use lab::scenario::{Scenario, one_off};
use quick_xml::events::Event;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::process::Command;

async fn on_example(args: &[&str]) -> Finished {
    let mut command = Command::new(env!("CARGO_BIN_EXE_solrctl"));
    command.args(args).args(["--from", "docs/example-snapshot.json"]).env_clear().env("KUBECONFIG", "/nowhere");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    Running::start(command).finish().await
}

#[tokio::test]
async fn a_push_replaces_its_own_group_and_a_refused_one_is_an_error() {
    let gateway = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", gateway.local_addr().unwrap());
    for (command, check, status, exit) in [("status", "status", 200, 3), ("backup verify", "verify", 400, 1)] {
        let args: Vec<&str> = command.split(' ').collect();
        let metrics = on_example(&[&args[..], &["-o", "prometheus"]].concat()).await.stdout;
        let serve = async {
            let (mut stream, mut request) = (gateway.accept().await.unwrap().0, Vec::new());
            while !request.ends_with(metrics.as_bytes()) {
                assert!(stream.read_buf(&mut request).await.unwrap() > 0);
            }
            stream.write_all(format!("HTTP/1.1 {status} X\r\ncontent-length: 0\r\n\r\n").as_bytes()).await.unwrap();
            String::from_utf8(request).unwrap()
        };
        let args = [&args[..], &["--push", &url]].concat();
        let (request, finished) =
            tokio::join!(tokio::time::timeout(std::time::Duration::from_secs(60), serve), on_example(&args));
        let request = request.unwrap_or_else(|_| finished.all());
        assert!(request.starts_with(&format!("PUT /metrics/job/solrctl/check/{check}/scope/search ")), "{request}");
        finished.exits(exit).says("SolrBackup search/nightly");
    }
    let refused = on_example(&["status", "--push", "http://me:hunter2@127.0.0.1:1"]).await.exits(2);
    assert!(!refused.all().contains("hunter2"));
}

#[tokio::test]
async fn a_file_is_replaced_whole_and_stays_when_there_is_no_result() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("solr.prom");
    fs::write(&file, "old").unwrap();
    let (before, args) =
        (fs::metadata(&file).unwrap(), ["status", "-o", "prometheus", "--output-file", file.to_str().unwrap()]);
    on_example(&[&args[..], &["nope"]].concat()).await.exits(1);
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(on_example(&args).await.exits(3).stdout, "");
    assert_eq!(fs::read_to_string(&file).unwrap(), on_example(&args[..3]).await.stdout);
    let after = fs::metadata(&file).unwrap();
    assert!(after.ino() != before.ino() && after.mode() == before.mode() && fs::read_dir(&dir).unwrap().count() == 1);
    on_example(&["status", "--output-file", "/nowhere/x"]).await.exits(1).says("cannot write the result");
}

/// The names of the elements in the suite.
fn elements(xml: &str) -> String {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => names.push(String::from_utf8_lossy(element.name().as_ref()).into_owned()),
            Event::Eof => return names[1..].join(" "),
            _ => {}
        }
    }
}

#[tokio::test(start_paused = true)]
async fn junit_has_a_case_for_each_object() {
    let (model, _) = Model::stuck(Scenario::Leftovers, one_off()).await.unwrap();
    for (command, exit, expected) in [
        ("status", 3, "testcase system-out testcase failure"),
        ("status --fail-on critical", 0, "testcase system-out testcase system-out"),
        ("backup verify", 0, "testcase system-out"),
        ("backup verify -l team=none", 3, "testcase failure"),
        ("backup verify <x>&", 1, "testcase error"),
    ] {
        let xml = run(&model, &format!("{command} -o junit")).await.exits(exit).stdout;
        assert_eq!(elements(&xml), expected, "{command}: {xml}");
    }
}

#[tokio::test(start_paused = true)]
async fn all_namespaces_with_a_role_in_one_suggests_naming_it() {
    let (model, _) = Model::furnished().await.unwrap();
    let forbid = |request: &str| (!request.contains("/namespaces/")).then(|| (403, json!({})));
    through(&model, 0, "status -A", forbid).await.exits(1).says("name one namespace with -n");
}
