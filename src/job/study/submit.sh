
# sbatch can fail after it has submitted the array, as with --wait, so its answer is what counts.
array=$(sbatch --parsable "$@" array.sh) || :
array=${array%%;*}
case $array in '' | *[!0-9]*)
    echo "sbatch gave no job number for the shards, so the merge is not submitted" >&2
    exit 1
esac

# The merge is one task on one CPU, with its own time and memory. So it gets only the options that
# say where a job may run, in what environment, and who pays for it and hears of it.
is_for_merge() {
    case $1 in
    -[ACLMWpqx]* | --container*) return 0 ;;
    --?*)
        # sbatch takes any unambiguous start of a long option's name.
        for name in account cluster-constraint clusters comment constraint exclude export \
            export-file get-user-env gid licenses mail-type mail-user mcs-label nice partition \
            priority propagate qos reservation uid wait wckey; do
            case --$name in "${1%%=*}"*) return 0 ;; esac
        done
    esac
    return 1
}

keep=false
for word in "$@"; do
    shift
    # Short options that take no value can stand before another one, as in -vp short.
    while :; do
        case $word in -[HOQWsv]?*) word=-${word#-?} ;; *) break ;; esac
    done
    # A word with no dash is the value of the option before it.
    case $word in -*) is_for_merge "$word" && keep=true || keep=false ;; esac
    if $keep; then set -- "$@" "$word"; fi
done

# sbatch reads options from these variables too.
unset SBATCH_ARRAY_INX SBATCH_CPUS_PER_GPU SBATCH_EXCLUSIVE SBATCH_GPUS SBATCH_GPUS_PER_NODE \
    SBATCH_GPUS_PER_TASK SBATCH_GPU_BIND SBATCH_GPU_FREQ SBATCH_GRES SBATCH_GRES_FLAGS \
    SBATCH_MEM_PER_CPU SBATCH_MEM_PER_GPU SBATCH_MEM_PER_NODE SBATCH_TIMELIMIT

# The merge runs however the shards end, and names any that were cut short.
sbatch "$@" --dependency=afterany:"$array" merge.sh
