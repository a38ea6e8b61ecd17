#!/usr/bin/env bash
# What people run without solrctl: prints each collection whose status and Solr request disagree.
# Usage: by-hand.sh one_by_one|in_parallel SOLR_PORT KUBECTL_ARGUMENT
set -euo pipefail
export LC_ALL=C
ask="http://127.0.0.1:$2/solr/admin/collections?action=REQUESTSTATUS&requestid="

entries=$(kubectl get solrbackups.solr.apache.org "$3" -o json | jq -r '
  (.items // [.])[] | . as $backup | .spec.collections[] as $name
  | first(($backup.status.collectionBackupStatuses[]? | select(.collection == $name)), {})
  | "\($backup.metadata.name)-\($name) \(if .finished then "finished" elif .inProgress then "open" else "idle" end)"' | sort)

one_by_one() {
  while read -r id phase; do
    echo "$id $phase $(curl -sS "$ask$id" | jq -r .status.state)"
  done <<<"$entries"
}

in_parallel() {
  while read -r id _; do echo "url=$ask$id"; done <<<"$entries" |
    curl -sS --no-progress-meter --parallel --parallel-max 8 --config - |
    jq -r '.status | "\(.msg | capture("\\[(?<id>.*)\\]").id) \(.state)"' | sort | join <(echo "$entries") -
}

case $1 in
  one_by_one) one_by_one ;;
  in_parallel) in_parallel ;;
esac | awk '!(($2 != "open" && $3 == "notfound") || ($2 == "open" && $3 == "running"))'
