# The guard shell: see GuardShell.java. $1 is the watchdog's mark, and is empty where there is no /proc.
# Times are hundredths of a second since boot. The project's name stays out of this text, which is the shell's command
# line, so that whoever kills its processes by name leaves this one to clear up.
trap '' HUP INT QUIT TERM PIPE
mark=$1 session= deadline= alarm= timer=
exec 3<&0
[ -z "$mark" ] || locks "$(ulimit -H -x || ulimit -H -w)"

clock() {
    read -r now _ </proc/uptime
    now=$((${now%.*} * 100 + 1${now#*.} - 100))
}

# A shell cannot read with a timeout, so a child writes to its input, behind whatever the watchdog has written by then.
set_alarm() {
    [ -z "$alarm" ] || { kill -s KILL "$timer"; wait "$timer"; }
    clock
    alarm=$deadline
    left=$((deadline > now ? deadline - now : 0))
    {
        sleep "$((left / 100)).$((left / 10 % 10))$((left % 10))" || sleep 1
        clock
        echo "alarm $alarm $now" >/proc/self/fd/3
    } >/dev/null &
    timer=$!
}

# Stops what has the mark or is in the session, then their children and session mates, until a pass finds nothing new.
# Stopped, they can neither fork nor leave orphans. They are listed in $stopped.
stop_all() {
    read -r _ _ _ _ _ own_session _ </proc/$$/stat
    parents=none sessions=${session:-none} found=yes
    while [ -n "$found" ]; do
        found=
        for file in $(grep -lsE -e "^Max file locks +$mark " -e "[)] . ($parents) [^)]*\$" \
            -e "[)] . [0-9]+ [0-9]+ ($sessions) [^)]*\$" /proc/[0-9]*/limits /proc/[0-9]*/stat); do
            pid=${file#/proc/}
            pid=${pid%/*}
            case "|$PPID|$parents|" in *"|$pid|"*) continue ;; esac
            found=yes parents="$parents|$pid" stopped="$stopped $pid" stat=
            kill -s STOP "$pid"
            read -r stat <"/proc/$pid/stat"
            set -- ${stat##*) }
            if [ $# -gt 20 ] && [ "$4" -ne "$own_session" ]; then
                case "|$sessions|" in *"|$4|"*) ;; *) sessions="$sessions|$4" ;; esac
                kill -s STOP -- "-$3"
                stopped="$stopped -$3"
            fi
        done
    done
}

kill_all() {
    if [ -n "$deadline" ]; then
        # After a long pause, the session's number may be somebody else's.
        clock
        [ "$now" -lt $((deadline + 500)) ] || session=
    fi
    stopped=${session:+$session -$session}
    [ -z "$session" ] || kill -s STOP -- "-$session"
    [ -z "$mark" ] || stop_all
    for target in $stopped; do kill -s KILL -- "$target"; done
}

while read -r order first second; do
    case $order in
    signal) kill -s "$first" -- "-$second"; echo $? ;;
    guard) session=$first ;;
    until) deadline=$first ;;
    release) session= deadline=; echo 0 ;;
    alarm)
        [ "$first" = "$alarm" ] || continue
        wait "$timer"
        alarm=
        if [ -n "$deadline" ] && [ "$second" -ge "$deadline" ]; then
            kill_all
            session= deadline=
        fi
        ;;
    esac
    if [ -n "$deadline" ] && { [ -z "$alarm" ] || [ "$deadline" -lt "$alarm" ]; }; then set_alarm; fi
done
kill_all
