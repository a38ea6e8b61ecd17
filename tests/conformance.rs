//! One suite for the model and for the real servers, so that the model cannot drift from them.

use std::path::Path;

use anyhow::Result;
use http::Method;
use lab::model::Model;
use lab::real::{Rig, Servers, certs};
use lab::site::{GATES, LOCATION, Site, list, time};
use serde_json::{Value, json};

async fn kubernetes(site: &Site) -> Result<()> {
    let merge = async |path: &str, patch: Value| {
        site.request(Method::PATCH, path, Some(("application/merge-patch+json", &patch))).await
    };
    let (main, status) = (site.backup_path(""), site.backup_path("/status"));
    assert_eq!(merge(&status, json!({"status": {}})).await?.0, 404);
    site.add_backup(json!({"collections": ["books"]})).await?;
    let first = site.get(&main).await?["metadata"].take();
    assert!(time(&first["creationTimestamp"]).is_some_and(|created| created.subsec_nanosecond() == 0));

    let entries = json!([{"collection": "a", "inProgress": null}, {"collection": "b"}]);
    let guarded = json!({"metadata": {"resourceVersion": first["resourceVersion"]}, "status": {"collectionBackupStatuses": entries}});
    let (code, written) = merge(&status, guarded.clone()).await?;
    assert_eq!(
        (code, &written["status"]),
        (200, &json!({"collectionBackupStatuses": [{"collection": "a"}, {"collection": "b"}]}))
    );
    assert_eq!(merge(&status, guarded).await?.0, 409, "stale, even though nothing would change");

    // A patch that changes nothing keeps the version, and neither part can be written through the other.
    assert_eq!(merge(&status, json!({"status": written["status"]})).await?.1, written);
    let content =
        |object: &Value| [&object["spec"], &object["status"], &object["metadata"]["annotations"]].map(Value::clone);
    let through_status =
        merge(&status, json!({"spec": {"location": "x"}, "metadata": {"annotations": {"a": "b"}}})).await?.1;
    assert_eq!(content(&through_status), content(&written));
    assert_eq!(content(&merge(&main, json!({"status": {"finished": true}})).await?.1), content(&written));
    let replaced = merge(
        &status,
        json!({"metadata": {"uid": "wrong"}, "status": {"collectionBackupStatuses": [{"collection": "c"}]}}),
    )
    .await?
    .1;
    assert_eq!(replaced["status"]["collectionBackupStatuses"], json!([{"collection": "c"}]));
    assert_eq!(merge(&main, json!({"metadata": {"annotations": {"a": "b"}}})).await?.1["metadata"]["generation"], 1);
    assert_eq!(merge(&main, json!({"spec": {"location": "x"}})).await?.1["metadata"]["generation"], 2);
    assert_eq!(
        site.request(Method::PATCH, &status, Some(("application/strategic-merge-patch+json", &json!({})))).await?.0,
        415
    );

    site.delete(&main).await?;
    site.add_backup(json!({})).await?;
    assert_ne!(site.get(&main).await?["metadata"]["uid"], first["uid"]);
    assert_eq!(
        merge(&status, json!({"metadata": {"resourceVersion": replaced["metadata"]["resourceVersion"]}})).await?.0,
        409
    );

    site.set_condition(0, GATES[0], false, "ScaleDown").await?;
    assert_eq!(list(&site.get(&site.pod_path(0, "")).await?["status"]["conditions"]).len(), 3);
    for (query, count) in [
        ("labelSelector=technology%3Dsolr-cloud", 1),
        ("labelSelector=technology%3Dx", 0),
        ("fieldSelector=metadata.name%3Dx", 0),
    ] {
        assert_eq!(list(&site.get(&site.path("pods", &format!("?{query}"))).await?["items"]).len(), count, "{query}");
    }
    Ok(())
}

async fn solr(site: &Site, is_on_s3: bool) -> Result<()> {
    let own = format!("own_{}", site.backup);
    let id = site.id(&own);
    let backup = async |changed: &[(&str, &str)]| {
        let usual =
            [("collection", &*own), ("name", &id), ("async", &id), ("location", LOCATION), ("repository", "local")];
        let kept = usual.into_iter().filter(|(name, _)| changed.iter().all(|(other, _)| other != name));
        let (status, reply) =
            site.try_action("BACKUP", &kept.chain(changed.iter().copied()).collect::<Vec<_>>()).await?;
        anyhow::Ok(format!("{status} {}", reply["error"]["msg"].as_str().unwrap_or_default()))
    };
    let purge = async || anyhow::Ok(site.action("DELETESTATUS", &[("requestid", &id)]).await?["status"].take());
    let duplicate = format!("400 Task with the same requestid already exists. ({id})");

    assert_eq!(backup(&[]).await?, format!("400 Collection '{own}' does not exist, no action taken."));
    site.add_collection(&own, 7).await?;
    assert_eq!(site.count(&own).await?, Some(7));
    assert_eq!(backup(&[("repository", "nope")]).await?, "500 Could not find a backup repository with name nope");
    let nowhere = if is_on_s3 { "s3:///nope/" } else { "file:///nope" };
    assert_eq!(backup(&[("location", "/nope")]).await?, format!("500 specified location {nowhere} does not exist."));
    assert_eq!((site.state(&own).await?, site.points(&own).await?.len()), ("notfound".into(), 0));

    site.start_held(&own).await?;
    assert_eq!(
        (backup(&[]).await?, purge().await?),
        (duplicate.clone(), format!("[{id}] not found in stored responses").into())
    );
    assert_eq!((site.state(&own).await?, site.points(&own).await?.len()), ("running".into(), 0));
    site.release(&own).await?;
    site.await_state(&own, "completed").await?;
    let (record, point) = (
        site.action("REQUESTSTATUS", &[("requestid", &id)]).await?["response"].take(),
        site.points(&own).await?.remove(0),
    );
    assert_eq!(
        (&record["startTime"], &record["collection"], &record["endTime"]),
        (&point["startTime"], &own.as_str().into(), &Value::Null)
    );
    assert!(time(&point["endTime"]) > time(&point["startTime"]));
    assert_eq!(
        (backup(&[]).await?, purge().await?),
        (duplicate.clone(), format!("successfully removed stored response for [{id}]").into())
    );

    // A failure adds nothing and evicts nothing, and the next success takes its number.
    site.fail_backup(&own).await?;
    assert_eq!((backup(&[]).await?, site.points(&own).await?), (duplicate.clone(), vec![point]));
    site.mend(&own).await?;
    purge().await?;
    assert_eq!(backup(&[("maxNumBackupPoints", "1")]).await?, "200 ");
    site.await_state(&own, "completed").await?;
    assert_eq!(site.points(&own).await?.iter().map(|point| &point["backupId"]).collect::<Vec<_>>(), [1]);

    purge().await?;
    site.backstage.claim(&id).await?;
    purge().await?;
    assert_eq!((site.state(&own).await?, backup(&[]).await?), ("notfound".into(), duplicate));
    Ok(())
}

#[tokio::test(start_paused = true)]
async fn the_model() -> Result<()> {
    let (_, site) = Model::furnished().await?;
    kubernetes(&site).await?;
    solr(&site, false).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn the_real_servers() -> Result<()> {
    let (servers, name) = (Servers::from_env()?, format!("c{}", &certs::random_token()?[..8]));
    let rig = Rig::new(&servers, &servers.solr, Path::new(""), &name, &name).await?;
    kubernetes(&rig).await?;
    solr(&rig, servers.solr.bucket.is_some()).await
}
