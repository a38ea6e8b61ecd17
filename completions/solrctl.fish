# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_solrctl_global_optspecs
    string join \n kubeconfig= context= n/namespace= A/all-namespaces l/selector= as= request-timeout= operator-version= confirm-after= from= solr-url= solr-user= solr-password-file= solr-ca= solr-cert= solr-key= solr-insecure solr-concurrency= o/output= output-file= color= v/verbose q/quiet h/help V/version
end

function __fish_solrctl_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_solrctl_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_solrctl_using_subcommand
    set -l cmd (__fish_solrctl_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c solrctl -n "__fish_solrctl_needs_command" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_needs_command" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_needs_command" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_needs_command" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_needs_command" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_needs_command" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_needs_command" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_needs_command" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_needs_command" -s V -l version -d 'Print version'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "status" -d 'Show all that is stuck or at risk, why, and the command that fixes it'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "repair" -d 'Make every repair that needs no person\'s judgement, and list the rest'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "backup" -d 'See, repair, verify and restore SolrBackups'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "backups" -d 'See, repair, verify and restore SolrBackups'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "lock" -d 'See and edit the cluster-operation lock and its retry queue'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "locks" -d 'See and edit the cluster-operation lock and its retry queue'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "replica" -d 'See, replace and balance replicas'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "replicas" -d 'See, replace and balance replicas'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "pod" -d 'Ask about Solr\'s pods'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "pods" -d 'Ask about Solr\'s pods'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "snapshot" -d 'Save what solrctl sees, without secrets, for --from'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "completions" -d 'Print a shell\'s completions'
complete -c solrctl -n "__fish_solrctl_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l fail-on -d 'The least severity that gives exit code 3' -r -f -a "info\t''
warning\t''
critical\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l push -d 'Also send the metrics to this Pushgateway, such as http://pushgateway.monitoring:9091' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l only -d 'Repair only these findings. replica-lost, which copies data, is repaired only if it is named here' -r -f -a "duplicate-async-id\t''
request-lost\t''
leftover-record\t''
missing-finish-time\t''
orphan-entry\t''
pod-left-unready\t''
stale-operation-record\t''
replica-lost\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l max-new-backups -d 'Start at most this many new backups in all. Each can evict an old restore point' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l driver -d 'Who submits, polls and records' -r -f -a "auto\t'The operator, if one is running and acts in time; else solrctl'
operator\t'Only free the operator, and leave the rest to it'
self\t'Submit, poll and record without it'"
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l no-wait -d 'Make the moves that can be made now, and do not wait for Solr or the operator'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l retry-failed -d 'Take failed collections again. reconcile also reopens a finished run for its failed and omitted ones'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand repair" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "list" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "ls" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "show" -d 'Explain one SolrBackup: status, Solr\'s state, restore points and what to do'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "reconcile" -d 'Bring SolrBackups and Solr back into agreement, and see their runs to the end'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "abort" -d 'Close a run that cannot succeed as failed, so that the schedule resumes'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "verify" -d 'List the restore points in the repository, or prove them by a trial restore'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "restore" -d 'Restore backups into collections that do not exist yet'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "find" -d 'List the backups in a cloud\'s repositories, whoever made them'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "run" -d 'Have the operator start a recurring backup\'s next run now, and wait for the result'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "wait" -d 'Wait until a SolrBackup\'s run has ended'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from ls" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l driver -d 'Who submits, polls and records' -r -f -a "auto\t'The operator, if one is running and acts in time; else solrctl'
operator\t'Only free the operator, and leave the rest to it'
self\t'Submit, poll and record without it'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l no-wait -d 'Make the moves that can be made now, and do not wait for Solr or the operator'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l retry-failed -d 'Take failed collections again. reconcile also reopens a finished run for its failed and omitted ones'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from reconcile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from abort" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l max-age -d 'Fail if a collection\'s newest point began longer ago than this, such as 26h or 8d' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l point -d 'Only this point, in place of the newest' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l cloud -d 'Use no SolrBackup: read and restore through this SolrCloud. NAME is the name that the SolrBackup had' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l repository -d 'That cloud\'s repository [default: its only one]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l location -d 'The spec.location that the SolrBackup had, as backup find prints it' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l collection -d 'A collection that was backed up. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l property -d 'A core property that the configset needs, which no backup holds. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l push -d 'Also send the metrics to this Pushgateway, such as http://pushgateway.monitoring:9091' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l timeout -d 'Stop the trial after this long; 0 for never. The next one cleans up' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l restore -d 'Restore each newest point into a scratch collection, and count it'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l read-data -d 'Also have Solr decode all of each copy, which finds damaged files'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l cloud -d 'Use no SolrBackup: read and restore through this SolrCloud. NAME is the name that the SolrBackup had' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l repository -d 'That cloud\'s repository [default: its only one]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l location -d 'The spec.location that the SolrBackup had, as backup find prints it' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l collection -d 'A collection that was backed up. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l property -d 'A core property that the configset needs, which no backup holds. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l into -d 'The collection to make [default: the one\'s own name, and the suffix]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l suffix -d 'Added to each collection\'s own name' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l point -d 'The point, as backup verify numbers it [default: the newest]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l before -d 'Take each collection\'s newest point from before this time, such as 2026-03-01T12:00:00Z' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l alias -d 'Point this alias at the new collection once that has passed its checks' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l max-shards-per-node -d 'For Solr 8 on fewer nodes than the backup was made on; -1 for no limit. It stays on the collection' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l all -d 'Every collection that the repository holds of this backup, deleted ones too'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from restore" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l repository -d 'Only this repository' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l location -d 'Only this location, as a SolrBackup\'s spec has it [default: all, up to three directories deep]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from find" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l timeout -d 'Stop waiting after this long; 0 for never. The run goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l no-wait -d 'Return as soon as the operator has opened the run'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "list" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "show" -d 'Explain one SolrBackup: status, Solr\'s state, restore points and what to do'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "reconcile" -d 'Bring SolrBackups and Solr back into agreement, and see their runs to the end'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "abort" -d 'Close a run that cannot succeed as failed, so that the schedule resumes'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "verify" -d 'List the restore points in the repository, or prove them by a trial restore'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "restore" -d 'Restore backups into collections that do not exist yet'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "find" -d 'List the backups in a cloud\'s repositories, whoever made them'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "run" -d 'Have the operator start a recurring backup\'s next run now, and wait for the result'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "wait" -d 'Wait until a SolrBackup\'s run has ended'
complete -c solrctl -n "__fish_solrctl_using_subcommand backup; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "list" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "ls" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "show" -d 'Explain one SolrBackup: status, Solr\'s state, restore points and what to do'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "reconcile" -d 'Bring SolrBackups and Solr back into agreement, and see their runs to the end'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "abort" -d 'Close a run that cannot succeed as failed, so that the schedule resumes'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "verify" -d 'List the restore points in the repository, or prove them by a trial restore'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "restore" -d 'Restore backups into collections that do not exist yet'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "find" -d 'List the backups in a cloud\'s repositories, whoever made them'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "run" -d 'Have the operator start a recurring backup\'s next run now, and wait for the result'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "wait" -d 'Wait until a SolrBackup\'s run has ended'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and not __fish_seen_subcommand_from list ls show reconcile abort verify restore find run wait help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from ls" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l driver -d 'Who submits, polls and records' -r -f -a "auto\t'The operator, if one is running and acts in time; else solrctl'
operator\t'Only free the operator, and leave the rest to it'
self\t'Submit, poll and record without it'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l no-wait -d 'Make the moves that can be made now, and do not wait for Solr or the operator'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l retry-failed -d 'Take failed collections again. reconcile also reopens a finished run for its failed and omitted ones'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from reconcile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from abort" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l max-age -d 'Fail if a collection\'s newest point began longer ago than this, such as 26h or 8d' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l point -d 'Only this point, in place of the newest' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l cloud -d 'Use no SolrBackup: read and restore through this SolrCloud. NAME is the name that the SolrBackup had' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l repository -d 'That cloud\'s repository [default: its only one]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l location -d 'The spec.location that the SolrBackup had, as backup find prints it' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l collection -d 'A collection that was backed up. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l property -d 'A core property that the configset needs, which no backup holds. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l push -d 'Also send the metrics to this Pushgateway, such as http://pushgateway.monitoring:9091' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l timeout -d 'Stop the trial after this long; 0 for never. The next one cleans up' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l restore -d 'Restore each newest point into a scratch collection, and count it'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l read-data -d 'Also have Solr decode all of each copy, which finds damaged files'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l cloud -d 'Use no SolrBackup: read and restore through this SolrCloud. NAME is the name that the SolrBackup had' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l repository -d 'That cloud\'s repository [default: its only one]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l location -d 'The spec.location that the SolrBackup had, as backup find prints it' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l collection -d 'A collection that was backed up. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l property -d 'A core property that the configset needs, which no backup holds. It can be repeated' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l into -d 'The collection to make [default: the one\'s own name, and the suffix]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l suffix -d 'Added to each collection\'s own name' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l point -d 'The point, as backup verify numbers it [default: the newest]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l before -d 'Take each collection\'s newest point from before this time, such as 2026-03-01T12:00:00Z' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l alias -d 'Point this alias at the new collection once that has passed its checks' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l max-shards-per-node -d 'For Solr 8 on fewer nodes than the backup was made on; -1 for no limit. It stays on the collection' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l all -d 'Every collection that the repository holds of this backup, deleted ones too'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from restore" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l repository -d 'Only this repository' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l location -d 'Only this location, as a SolrBackup\'s spec has it [default: all, up to three directories deep]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from find" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l timeout -d 'Stop waiting after this long; 0 for never. The run goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l no-wait -d 'Return as soon as the operator has opened the run'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "list" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "show" -d 'Explain one SolrBackup: status, Solr\'s state, restore points and what to do'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "reconcile" -d 'Bring SolrBackups and Solr back into agreement, and see their runs to the end'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "abort" -d 'Close a run that cannot succeed as failed, so that the schedule resumes'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "verify" -d 'List the restore points in the repository, or prove them by a trial restore'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "restore" -d 'Restore backups into collections that do not exist yet'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "find" -d 'List the backups in a cloud\'s repositories, whoever made them'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "run" -d 'Have the operator start a recurring backup\'s next run now, and wait for the result'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "wait" -d 'Wait until a SolrBackup\'s run has ended'
complete -c solrctl -n "__fish_solrctl_using_subcommand backups; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "show" -d 'Explain the lock, the retry queue, and the Solr requests and pods behind them'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "clear" -d 'Drop the lock, and undo what its operation left on pods and in Solr'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "requeue" -d 'Give up the lock, and put its operation at the end of the retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "nudge" -d 'Make the operator look at the cloud again'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "queue" -d 'Start, remove or empty queued operations'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "undo" -d 'Put back what the last lock or queue edit replaced'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "wait" -d 'Wait until lock and retry queue are empty'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from clear" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from requeue" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from nudge" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -f -a "retry" -d 'Give the free lock to a queued operation'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -f -a "drop" -d 'Remove one queued operation'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -f -a "clear" -d 'Remove the whole retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from queue" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from undo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "show" -d 'Explain the lock, the retry queue, and the Solr requests and pods behind them'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "clear" -d 'Drop the lock, and undo what its operation left on pods and in Solr'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "requeue" -d 'Give up the lock, and put its operation at the end of the retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "nudge" -d 'Make the operator look at the cloud again'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "queue" -d 'Start, remove or empty queued operations'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "undo" -d 'Put back what the last lock or queue edit replaced'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "wait" -d 'Wait until lock and retry queue are empty'
complete -c solrctl -n "__fish_solrctl_using_subcommand lock; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "show" -d 'Explain the lock, the retry queue, and the Solr requests and pods behind them'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "clear" -d 'Drop the lock, and undo what its operation left on pods and in Solr'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "requeue" -d 'Give up the lock, and put its operation at the end of the retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "nudge" -d 'Make the operator look at the cloud again'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "queue" -d 'Start, remove or empty queued operations'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "undo" -d 'Put back what the last lock or queue edit replaced'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "wait" -d 'Wait until lock and retry queue are empty'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and not __fish_seen_subcommand_from show clear requeue nudge queue undo wait help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from clear" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from requeue" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from nudge" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -f -a "retry" -d 'Give the free lock to a queued operation'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -f -a "drop" -d 'Remove one queued operation'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -f -a "clear" -d 'Remove the whole retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from queue" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from undo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "show" -d 'Explain the lock, the retry queue, and the Solr requests and pods behind them'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "clear" -d 'Drop the lock, and undo what its operation left on pods and in Solr'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "requeue" -d 'Give up the lock, and put its operation at the end of the retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "nudge" -d 'Make the operator look at the cloud again'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "queue" -d 'Start, remove or empty queued operations'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "undo" -d 'Put back what the last lock or queue edit replaced'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "wait" -d 'Wait until lock and retry queue are empty'
complete -c solrctl -n "__fish_solrctl_using_subcommand locks; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -f -a "list" -d 'List the replicas that are not healthy, why, and what each one holds up'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -f -a "repair" -d 'Replace each lost replica from its shard\'s live leader'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -f -a "balance" -d 'Put a balance in the operator\'s retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and not __fish_seen_subcommand_from list repair balance help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l all -d 'List the healthy ones too'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l collection -d 'Only this collection\'s' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from repair" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from balance" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the replicas that are not healthy, why, and what each one holds up'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from help" -f -a "repair" -d 'Replace each lost replica from its shard\'s live leader'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from help" -f -a "balance" -d 'Put a balance in the operator\'s retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand replica; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -f -a "list" -d 'List the replicas that are not healthy, why, and what each one holds up'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -f -a "repair" -d 'Replace each lost replica from its shard\'s live leader'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -f -a "balance" -d 'Put a balance in the operator\'s retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and not __fish_seen_subcommand_from list repair balance help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l all -d 'List the healthy ones too'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l collection -d 'Only this collection\'s' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l timeout -d 'Stop waiting after this long; 0 for never. Solr\'s work goes on' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from repair" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l force -d 'Override these safety checks, or all of them' -r -f -a "request-in-flight\t'Solr is still working on a request of this operation'
solr-unreachable\t'Solr cannot be asked whether it is'
solr-identity\t'The Solr at --solr-url does not look like this cloud'
operator-version\t'The operator\'s version is unknown, and one version would crash'
spec-mismatch\t'The operation would take the cloud away from its spec'
unsound-state\t'An undo would bring back annotations that the operator cannot handle'
backup-run\t'A run that takes all collections is open or soon due, and would take a scratch collection too'
no-undo\t'The annotations are too large to keep a record for lock undo beside them'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l expect -d 'Only if lock and queue still have this fingerprint, which lock show prints' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l timeout -d 'Give up after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l dry-run -d 'Show the plan and change nothing'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s y -l yes -d 'Apply the plan without asking. It overrides no safety check'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from balance" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the replicas that are not healthy, why, and what each one holds up'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from help" -f -a "repair" -d 'Replace each lost replica from its shard\'s live leader'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from help" -f -a "balance" -d 'Put a balance in the operator\'s retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand replicas; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -f -a "check" -d 'Say whether these pods may go down together now'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and not __fish_seen_subcommand_from check help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l node -d 'All Solr pods on this Kubernetes node, in every namespace unless -n is given' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l timeout -d 'Give up waiting after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l wait -d 'Hold until the answer is yes'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from help" -f -a "check" -d 'Say whether these pods may go down together now'
complete -c solrctl -n "__fish_solrctl_using_subcommand pod; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -f -a "check" -d 'Say whether these pods may go down together now'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and not __fish_seen_subcommand_from check help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l node -d 'All Solr pods on this Kubernetes node, in every namespace unless -n is given' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l timeout -d 'Give up waiting after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l wait -d 'Hold until the answer is yes'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from help" -f -a "check" -d 'Say whether these pods may go down together now'
complete -c solrctl -n "__fish_solrctl_using_subcommand pods; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l logs -d 'Also save the log lines that tell a cause. Secrets in them are masked, as far as they can be recognised'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand snapshot" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l kubeconfig -d 'The kubeconfig file [default: KUBECONFIG, ~/.kube/config, then the pod\'s service account]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l context -d 'The kubeconfig context' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s n -l namespace -d 'The namespace [default: the context\'s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s l -l selector -d 'Only objects with these labels, such as team=search' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l as -d 'The user to impersonate' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l request-timeout -d 'Give up on one request, with its retries, after this long; 0 for never' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l operator-version -d 'The operator\'s version, when solrctl cannot find it or finds it wrongly' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l confirm-after -d 'The pause before the second look [default: 15s beside a live operator, else 1s]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l from -d 'Read this snapshot in place of a cluster. Nothing can be written' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-url -d 'Reach Solr here, not through the cluster' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-user -d 'The user for basic auth [default: the one in the cloud\'s secret]' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-password-file -d 'A file holding that user\'s password; or set SOLRCTL_SOLR_PASSWORD' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-ca -d 'The authority of Solr\'s certificate, in PEM [default: from the cloud\'s TLS secret]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-cert -d 'A client certificate, in PEM [default: from the cloud\'s TLS secret, if Solr needs one]' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-key -d 'That certificate\'s key, in PEM' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-concurrency -d 'The most requests in flight to one Solr' -r
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s o -l output -d 'How to print the result' -r -f -a "table\t''
json\t''
yaml\t''
prometheus\t'Metrics, for status and backup verify'
junit\t'A test case for each object, for status and backup verify'"
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l output-file -d 'Write the result to this file, which is replaced in one step, in place of standard output' -r -F
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l color -d 'When to use colour; auto respects NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s A -l all-namespaces -d 'Look in every namespace'
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -l solr-insecure -d 'Do not verify Solr\'s certificate'
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s v -l verbose -d 'Say which route and identity are used; twice, every request'
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s q -l quiet -d 'Print only the result, warnings and errors'
complete -c solrctl -n "__fish_solrctl_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "status" -d 'Show all that is stuck or at risk, why, and the command that fixes it'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "repair" -d 'Make every repair that needs no person\'s judgement, and list the rest'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "backup" -d 'See, repair, verify and restore SolrBackups'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "lock" -d 'See and edit the cluster-operation lock and its retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "replica" -d 'See, replace and balance replicas'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "pod" -d 'Ask about Solr\'s pods'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "snapshot" -d 'Save what solrctl sees, without secrets, for --from'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "completions" -d 'Print a shell\'s completions'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and not __fish_seen_subcommand_from status repair backup lock replica pod snapshot completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "list" -d 'List each collection\'s status beside Solr\'s own state'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "show" -d 'Explain one SolrBackup: status, Solr\'s state, restore points and what to do'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "reconcile" -d 'Bring SolrBackups and Solr back into agreement, and see their runs to the end'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "abort" -d 'Close a run that cannot succeed as failed, so that the schedule resumes'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "verify" -d 'List the restore points in the repository, or prove them by a trial restore'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "restore" -d 'Restore backups into collections that do not exist yet'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "find" -d 'List the backups in a cloud\'s repositories, whoever made them'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "run" -d 'Have the operator start a recurring backup\'s next run now, and wait for the result'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from backup" -f -a "wait" -d 'Wait until a SolrBackup\'s run has ended'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "show" -d 'Explain the lock, the retry queue, and the Solr requests and pods behind them'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "clear" -d 'Drop the lock, and undo what its operation left on pods and in Solr'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "requeue" -d 'Give up the lock, and put its operation at the end of the retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "nudge" -d 'Make the operator look at the cloud again'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "queue" -d 'Start, remove or empty queued operations'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "undo" -d 'Put back what the last lock or queue edit replaced'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from lock" -f -a "wait" -d 'Wait until lock and retry queue are empty'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from replica" -f -a "list" -d 'List the replicas that are not healthy, why, and what each one holds up'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from replica" -f -a "repair" -d 'Replace each lost replica from its shard\'s live leader'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from replica" -f -a "balance" -d 'Put a balance in the operator\'s retry queue'
complete -c solrctl -n "__fish_solrctl_using_subcommand help; and __fish_seen_subcommand_from pod" -f -a "check" -d 'Say whether these pods may go down together now'
