_solrctl() {
    local i cur prev opts cmd
    COMPREPLY=()
    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
        cur="$2"
    else
        cur="${COMP_WORDS[COMP_CWORD]}"
    fi
    prev="$3"
    cmd=""
    opts=""

    for i in "${COMP_WORDS[@]:0:COMP_CWORD}"
    do
        case "${cmd},${i}" in
            ",$1")
                cmd="solrctl"
                ;;
            solrctl,backup)
                cmd="solrctl__subcmd__backup"
                ;;
            solrctl,backups)
                cmd="solrctl__subcmd__backup"
                ;;
            solrctl,completions)
                cmd="solrctl__subcmd__completions"
                ;;
            solrctl,help)
                cmd="solrctl__subcmd__help"
                ;;
            solrctl,lock)
                cmd="solrctl__subcmd__lock"
                ;;
            solrctl,locks)
                cmd="solrctl__subcmd__lock"
                ;;
            solrctl,pod)
                cmd="solrctl__subcmd__pod"
                ;;
            solrctl,pods)
                cmd="solrctl__subcmd__pod"
                ;;
            solrctl,repair)
                cmd="solrctl__subcmd__repair"
                ;;
            solrctl,replica)
                cmd="solrctl__subcmd__replica"
                ;;
            solrctl,replicas)
                cmd="solrctl__subcmd__replica"
                ;;
            solrctl,snapshot)
                cmd="solrctl__subcmd__snapshot"
                ;;
            solrctl,status)
                cmd="solrctl__subcmd__status"
                ;;
            solrctl__subcmd__backup,abort)
                cmd="solrctl__subcmd__backup__subcmd__abort"
                ;;
            solrctl__subcmd__backup,find)
                cmd="solrctl__subcmd__backup__subcmd__find"
                ;;
            solrctl__subcmd__backup,help)
                cmd="solrctl__subcmd__backup__subcmd__help"
                ;;
            solrctl__subcmd__backup,list)
                cmd="solrctl__subcmd__backup__subcmd__list"
                ;;
            solrctl__subcmd__backup,ls)
                cmd="solrctl__subcmd__backup__subcmd__list"
                ;;
            solrctl__subcmd__backup,reconcile)
                cmd="solrctl__subcmd__backup__subcmd__reconcile"
                ;;
            solrctl__subcmd__backup,restore)
                cmd="solrctl__subcmd__backup__subcmd__restore"
                ;;
            solrctl__subcmd__backup,run)
                cmd="solrctl__subcmd__backup__subcmd__run"
                ;;
            solrctl__subcmd__backup,show)
                cmd="solrctl__subcmd__backup__subcmd__show"
                ;;
            solrctl__subcmd__backup,verify)
                cmd="solrctl__subcmd__backup__subcmd__verify"
                ;;
            solrctl__subcmd__backup,wait)
                cmd="solrctl__subcmd__backup__subcmd__wait"
                ;;
            solrctl__subcmd__backup__subcmd__help,abort)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__abort"
                ;;
            solrctl__subcmd__backup__subcmd__help,find)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__find"
                ;;
            solrctl__subcmd__backup__subcmd__help,help)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__backup__subcmd__help,list)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__list"
                ;;
            solrctl__subcmd__backup__subcmd__help,reconcile)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__reconcile"
                ;;
            solrctl__subcmd__backup__subcmd__help,restore)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__restore"
                ;;
            solrctl__subcmd__backup__subcmd__help,run)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__run"
                ;;
            solrctl__subcmd__backup__subcmd__help,show)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__show"
                ;;
            solrctl__subcmd__backup__subcmd__help,verify)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__verify"
                ;;
            solrctl__subcmd__backup__subcmd__help,wait)
                cmd="solrctl__subcmd__backup__subcmd__help__subcmd__wait"
                ;;
            solrctl__subcmd__help,backup)
                cmd="solrctl__subcmd__help__subcmd__backup"
                ;;
            solrctl__subcmd__help,completions)
                cmd="solrctl__subcmd__help__subcmd__completions"
                ;;
            solrctl__subcmd__help,help)
                cmd="solrctl__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__help,lock)
                cmd="solrctl__subcmd__help__subcmd__lock"
                ;;
            solrctl__subcmd__help,pod)
                cmd="solrctl__subcmd__help__subcmd__pod"
                ;;
            solrctl__subcmd__help,repair)
                cmd="solrctl__subcmd__help__subcmd__repair"
                ;;
            solrctl__subcmd__help,replica)
                cmd="solrctl__subcmd__help__subcmd__replica"
                ;;
            solrctl__subcmd__help,snapshot)
                cmd="solrctl__subcmd__help__subcmd__snapshot"
                ;;
            solrctl__subcmd__help,status)
                cmd="solrctl__subcmd__help__subcmd__status"
                ;;
            solrctl__subcmd__help__subcmd__backup,abort)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__abort"
                ;;
            solrctl__subcmd__help__subcmd__backup,find)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__find"
                ;;
            solrctl__subcmd__help__subcmd__backup,list)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__list"
                ;;
            solrctl__subcmd__help__subcmd__backup,reconcile)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__reconcile"
                ;;
            solrctl__subcmd__help__subcmd__backup,restore)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__restore"
                ;;
            solrctl__subcmd__help__subcmd__backup,run)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__run"
                ;;
            solrctl__subcmd__help__subcmd__backup,show)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__show"
                ;;
            solrctl__subcmd__help__subcmd__backup,verify)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__verify"
                ;;
            solrctl__subcmd__help__subcmd__backup,wait)
                cmd="solrctl__subcmd__help__subcmd__backup__subcmd__wait"
                ;;
            solrctl__subcmd__help__subcmd__lock,clear)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__clear"
                ;;
            solrctl__subcmd__help__subcmd__lock,nudge)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__nudge"
                ;;
            solrctl__subcmd__help__subcmd__lock,queue)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__queue"
                ;;
            solrctl__subcmd__help__subcmd__lock,requeue)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__requeue"
                ;;
            solrctl__subcmd__help__subcmd__lock,show)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__show"
                ;;
            solrctl__subcmd__help__subcmd__lock,undo)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__undo"
                ;;
            solrctl__subcmd__help__subcmd__lock,wait)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__wait"
                ;;
            solrctl__subcmd__help__subcmd__lock__subcmd__queue,clear)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__clear"
                ;;
            solrctl__subcmd__help__subcmd__lock__subcmd__queue,drop)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__drop"
                ;;
            solrctl__subcmd__help__subcmd__lock__subcmd__queue,retry)
                cmd="solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__retry"
                ;;
            solrctl__subcmd__help__subcmd__pod,check)
                cmd="solrctl__subcmd__help__subcmd__pod__subcmd__check"
                ;;
            solrctl__subcmd__help__subcmd__replica,balance)
                cmd="solrctl__subcmd__help__subcmd__replica__subcmd__balance"
                ;;
            solrctl__subcmd__help__subcmd__replica,list)
                cmd="solrctl__subcmd__help__subcmd__replica__subcmd__list"
                ;;
            solrctl__subcmd__help__subcmd__replica,repair)
                cmd="solrctl__subcmd__help__subcmd__replica__subcmd__repair"
                ;;
            solrctl__subcmd__lock,clear)
                cmd="solrctl__subcmd__lock__subcmd__clear"
                ;;
            solrctl__subcmd__lock,help)
                cmd="solrctl__subcmd__lock__subcmd__help"
                ;;
            solrctl__subcmd__lock,nudge)
                cmd="solrctl__subcmd__lock__subcmd__nudge"
                ;;
            solrctl__subcmd__lock,queue)
                cmd="solrctl__subcmd__lock__subcmd__queue"
                ;;
            solrctl__subcmd__lock,requeue)
                cmd="solrctl__subcmd__lock__subcmd__requeue"
                ;;
            solrctl__subcmd__lock,show)
                cmd="solrctl__subcmd__lock__subcmd__show"
                ;;
            solrctl__subcmd__lock,undo)
                cmd="solrctl__subcmd__lock__subcmd__undo"
                ;;
            solrctl__subcmd__lock,wait)
                cmd="solrctl__subcmd__lock__subcmd__wait"
                ;;
            solrctl__subcmd__lock__subcmd__help,clear)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__clear"
                ;;
            solrctl__subcmd__lock__subcmd__help,help)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__lock__subcmd__help,nudge)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__nudge"
                ;;
            solrctl__subcmd__lock__subcmd__help,queue)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__queue"
                ;;
            solrctl__subcmd__lock__subcmd__help,requeue)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__requeue"
                ;;
            solrctl__subcmd__lock__subcmd__help,show)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__show"
                ;;
            solrctl__subcmd__lock__subcmd__help,undo)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__undo"
                ;;
            solrctl__subcmd__lock__subcmd__help,wait)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__wait"
                ;;
            solrctl__subcmd__lock__subcmd__help__subcmd__queue,clear)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__clear"
                ;;
            solrctl__subcmd__lock__subcmd__help__subcmd__queue,drop)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__drop"
                ;;
            solrctl__subcmd__lock__subcmd__help__subcmd__queue,retry)
                cmd="solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__retry"
                ;;
            solrctl__subcmd__lock__subcmd__queue,clear)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__clear"
                ;;
            solrctl__subcmd__lock__subcmd__queue,drop)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__drop"
                ;;
            solrctl__subcmd__lock__subcmd__queue,help)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__help"
                ;;
            solrctl__subcmd__lock__subcmd__queue,retry)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__retry"
                ;;
            solrctl__subcmd__lock__subcmd__queue__subcmd__help,clear)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__clear"
                ;;
            solrctl__subcmd__lock__subcmd__queue__subcmd__help,drop)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__drop"
                ;;
            solrctl__subcmd__lock__subcmd__queue__subcmd__help,help)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__lock__subcmd__queue__subcmd__help,retry)
                cmd="solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__retry"
                ;;
            solrctl__subcmd__pod,check)
                cmd="solrctl__subcmd__pod__subcmd__check"
                ;;
            solrctl__subcmd__pod,help)
                cmd="solrctl__subcmd__pod__subcmd__help"
                ;;
            solrctl__subcmd__pod__subcmd__help,check)
                cmd="solrctl__subcmd__pod__subcmd__help__subcmd__check"
                ;;
            solrctl__subcmd__pod__subcmd__help,help)
                cmd="solrctl__subcmd__pod__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__replica,balance)
                cmd="solrctl__subcmd__replica__subcmd__balance"
                ;;
            solrctl__subcmd__replica,help)
                cmd="solrctl__subcmd__replica__subcmd__help"
                ;;
            solrctl__subcmd__replica,list)
                cmd="solrctl__subcmd__replica__subcmd__list"
                ;;
            solrctl__subcmd__replica,repair)
                cmd="solrctl__subcmd__replica__subcmd__repair"
                ;;
            solrctl__subcmd__replica__subcmd__help,balance)
                cmd="solrctl__subcmd__replica__subcmd__help__subcmd__balance"
                ;;
            solrctl__subcmd__replica__subcmd__help,help)
                cmd="solrctl__subcmd__replica__subcmd__help__subcmd__help"
                ;;
            solrctl__subcmd__replica__subcmd__help,list)
                cmd="solrctl__subcmd__replica__subcmd__help__subcmd__list"
                ;;
            solrctl__subcmd__replica__subcmd__help,repair)
                cmd="solrctl__subcmd__replica__subcmd__help__subcmd__repair"
                ;;
            *)
                ;;
        esac
    done

    case "${cmd}" in
        solrctl)
            opts="-n -A -l -o -v -q -h -V --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help --version status repair backup backups lock locks replica replicas pod pods snapshot completions help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 1 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help list ls show reconcile abort verify restore find run wait help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__abort)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__find)
            opts="-n -A -l -o -v -q -h --repository --location --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --repository)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --location)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help)
            opts="list show reconcile abort verify restore find run wait help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__abort)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__find)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__list)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__reconcile)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__restore)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__run)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__show)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__verify)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__help__subcmd__wait)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__list)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__reconcile)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --timeout --no-wait --retry-failed --driver --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --driver)
                    COMPREPLY=($(compgen -W "auto operator self" -- "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__restore)
            opts="-y -n -A -l -o -v -q -h --cloud --repository --location --collection --property --all --into --suffix --point --before --alias --max-shards-per-node --dry-run --yes --force --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --cloud)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --repository)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --location)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collection)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --property)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --into)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --suffix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --point)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --before)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --alias)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-shards-per-node)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__run)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --timeout --no-wait --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__show)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__verify)
            opts="-y -n -A -l -o -v -q -h --max-age --restore --read-data --point --cloud --repository --location --collection --property --dry-run --yes --force --push --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --point)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cloud)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --repository)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --location)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collection)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --property)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --push)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__backup__subcmd__wait)
            opts="-n -A -l -o -v -q -h --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__completions)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help bash elvish fish powershell zsh"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help)
            opts="status repair backup lock replica pod snapshot completions help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup)
            opts="list show reconcile abort verify restore find run wait"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__abort)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__find)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__list)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__reconcile)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__restore)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__run)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__show)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__verify)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__backup__subcmd__wait)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__completions)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock)
            opts="show clear requeue nudge queue undo wait"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__clear)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__nudge)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__queue)
            opts="retry drop clear"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__clear)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__drop)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__queue__subcmd__retry)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__requeue)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__show)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__undo)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__lock__subcmd__wait)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__pod)
            opts="check"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__pod__subcmd__check)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__repair)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__replica)
            opts="list repair balance"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__replica__subcmd__balance)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__replica__subcmd__list)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__replica__subcmd__repair)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__snapshot)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__help__subcmd__status)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help show clear requeue nudge queue undo wait help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__clear)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help)
            opts="show clear requeue nudge queue undo wait help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__clear)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__nudge)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__queue)
            opts="retry drop clear"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__clear)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__drop)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__queue__subcmd__retry)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__requeue)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__show)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__undo)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__help__subcmd__wait)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__nudge)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help retry drop clear help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__clear)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__drop)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__help)
            opts="retry drop clear help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__clear)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__drop)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__help__subcmd__retry)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 5 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__queue__subcmd__retry)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__requeue)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__show)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__undo)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__lock__subcmd__wait)
            opts="-n -A -l -o -v -q -h --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__pod)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help check help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__pod__subcmd__check)
            opts="-n -A -l -o -v -q -h --node --wait --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --node)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__pod__subcmd__help)
            opts="check help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__pod__subcmd__help__subcmd__check)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__pod__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__repair)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --only --max-new-backups --timeout --no-wait --retry-failed --driver --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --only)
                    COMPREPLY=($(compgen -W "duplicate-async-id request-lost leftover-record missing-finish-time orphan-entry pod-left-unready stale-operation-record replica-lost" -- "${cur}"))
                    return 0
                    ;;
                --max-new-backups)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --driver)
                    COMPREPLY=($(compgen -W "auto operator self" -- "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica)
            opts="-n -A -l -o -v -q -h --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help list repair balance help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__balance)
            opts="-y -n -A -l -o -v -q -h --dry-run --yes --force --expect --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --expect)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__help)
            opts="list repair balance help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__help__subcmd__balance)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__help__subcmd__list)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__help__subcmd__repair)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 4 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__list)
            opts="-n -A -l -o -v -q -h --all --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__replica__subcmd__repair)
            opts="-y -n -A -l -o -v -q -h --collection --dry-run --yes --force --timeout --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --collection)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --force)
                    COMPREPLY=($(compgen -W "request-in-flight solr-unreachable solr-identity operator-version spec-mismatch unsound-state backup-run no-undo" -- "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__snapshot)
            opts="-n -A -l -o -v -q -h --logs --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        solrctl__subcmd__status)
            opts="-n -A -l -o -v -q -h --fail-on --push --kubeconfig --context --namespace --all-namespaces --selector --as --request-timeout --operator-version --confirm-after --from --solr-url --solr-user --solr-password-file --solr-ca --solr-cert --solr-key --solr-insecure --solr-concurrency --output --output-file --color --verbose --quiet --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --fail-on)
                    COMPREPLY=($(compgen -W "info warning critical" -- "${cur}"))
                    return 0
                    ;;
                --push)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --operator-version)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --confirm-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-url)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-password-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-ca)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-cert)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --solr-concurrency)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table json yaml prometheus junit" -- "${cur}"))
                    return 0
                    ;;
                --output-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
    esac
}

if [[ "${BASH_VERSINFO[0]}" -eq 4 && "${BASH_VERSINFO[1]}" -ge 4 || "${BASH_VERSINFO[0]}" -gt 4 ]]; then
    complete -F _solrctl -o nosort -o bashdefault -o default solrctl
else
    complete -F _solrctl -o bashdefault -o default solrctl
fi
