package io.evenkeel.cli.watchdog;

import io.evenkeel.cli.watchdog.ProcessTable.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * A command with all that it has started in turn. On Linux that is every process that has its {@link ProcessMark} or is
 * in its session, and, since {@code su} and the like reset limits, their children and session mates. Elsewhere it is the
 * command's process group.
 */
public final class ProcessTree {
    private static final long MAX_POLL_MILLIS = 100;
    // A process that we may not kill can fork for ever.
    private static final int MAX_KILL_PASSES = 20;

    /** Sends a signal to a process group, which Java cannot do, and returns whether any process was there. */
    interface GroupSignals {
        boolean send(String signal, long group) throws IOException;
    }

    private final LongPredicate isMark;
    private final Optional<ProcessHandle> first;
    private final GroupSignals groups;
    private final long ownSession;
    private final Map<Long, Long> startTicksByPid = new HashMap<>();
    // The first process's pid names its group and session. It is 0 once it may name somebody else's.
    private long session;
    private boolean killed;

    ProcessTree(LongPredicate isMark, long firstPid, GroupSignals groups) {
        Entry self = ProcessTable.find(ProcessHandle.current().pid());
        this.isMark = isMark;
        this.first = firstPid == 0 ? Optional.empty() : ProcessHandle.of(firstPid);
        this.groups = groups;
        this.ownSession = self == null ? 0 : self.session();
        this.session = firstPid;
    }

    /** What a watchdog has started, as seen from its node. The pid is 0 if the watchdog has not reported it. */
    public static ProcessTree of(ProcessMark mark, long firstPid) {
        return new ProcessTree(mark::is, firstPid, GuardShell::sendOnce);
    }

    /** What the owner's other watchdogs have left running, themselves included. */
    public static ProcessTree before(ProcessMark mark) {
        return new ProcessTree(mark::isSiblingOf, 0, GuardShell::sendOnce);
    }

    /** Sends each process one SIGTERM. */
    synchronized void terminate() throws IOException {
        if (!signalFirstGroup("TERM")) {
            // It has only just begun, and has yet to make its group.
            first.ifPresent(ProcessHandle::destroy);
        }
        for (Entry member : members()) {
            if (member.group() != session) {
                handleOf(member).ifPresent(ProcessHandle::destroy);
            }
        }
    }

    public synchronized void kill() throws IOException {
        killed = true;
        try {
            // This ends most commands' work at once, and leaves each child its parent while the table is read.
            signalFirstGroup("STOP");
        } finally {
            List<Entry> members = members();
            first.ifPresent(ProcessHandle::destroyForcibly);
            Set<Long> done = new HashSet<>();
            for (int pass = 0; pass < MAX_KILL_PASSES && killNew(members, done); pass++) {
                members = members();
            }
            signalFirstGroup("KILL");
        }
    }

    /** Returns when no process is left. The first must have exited or been killed. */
    public void awaitGone() throws IOException, InterruptedException {
        for (long millis = 1; !isGone(); millis = Math.min(2 * millis, MAX_POLL_MILLIS)) {
            Thread.sleep(millis);
        }
    }

    /** The pids of its processes, where the system lists them. */
    public synchronized List<Long> pids() throws IOException {
        return members().stream().map(Entry::pid).toList();
    }

    synchronized boolean isRunning() throws IOException {
        return ProcessTable.EXISTS ? !members().isEmpty() : signalFirstGroup("0");
    }

    /** A process that forks and exits can slip through one reading of the table, but not past a signal to its group. */
    public synchronized boolean isGone() throws IOException {
        if (!isRunning()) {
            signalFirstGroup("KILL");
            if (!isRunning()) {
                session = 0;
                return true;
            }
        }
        if (killed) {
            kill();
        }
        return false;
    }

    private boolean killNew(List<Entry> members, Set<Long> done) throws IOException {
        Set<Long> theirGroups = new HashSet<>();
        for (Entry member : members) {
            if (done.add(member.pid())) {
                handleOf(member).ifPresent(ProcessHandle::destroyForcibly);
                theirGroups.add(member.group());
            }
        }
        // Whatever they have forked since the table was read is in their groups.
        for (long group : theirGroups) {
            groups.send("KILL", group);
        }
        return !theirGroups.isEmpty();
    }

    private boolean signalFirstGroup(String signal) throws IOException {
        forgetReusedSession();
        return session != 0 && groups.send(signal, session);
    }

    /** Handles are equal only if their processes began at the same time. */
    private void forgetReusedSession() {
        Optional<ProcessHandle> holder = session == 0 ? Optional.empty() : ProcessHandle.of(session);
        if (holder.isPresent() && !holder.equals(first)) {
            session = 0;
        }
    }

    /** Leaves out this process's own session, which holds the supervisors, and a command only before its first step. */
    private List<Entry> members() throws IOException {
        forgetReusedSession();
        List<Entry> members = new ArrayList<>();
        List<Entry> others = new ArrayList<>();
        for (Entry entry : ProcessTable.all()) {
            // Session 0 is the kernel's, or lies outside our pid namespace.
            if (entry.session() != ownSession && entry.session() != 0) {
                (isMember(entry) ? members : others).add(entry);
            }
        }
        addRelatives(members, others);
        startTicksByPid.clear();
        members.forEach(member -> startTicksByPid.put(member.pid(), member.startTicks()));
        return members;
    }

    private boolean isMember(Entry entry) {
        return entry.session() == session
                || startTicksByPid.getOrDefault(entry.pid(), -1L) == entry.startTicks()
                || isMark.test(entry.lockLimit());
    }

    /** A session can be entered only by birth, so all of a member's session descends from the command. */
    private static void addRelatives(List<Entry> members, List<Entry> others) {
        Set<Long> parents = new HashSet<>();
        Set<Long> sessions = new HashSet<>();
        int known = 0;
        while (known < members.size()) {
            for (; known < members.size(); known++) {
                parents.add(members.get(known).pid());
                sessions.add(members.get(known).session());
            }
            for (Entry other : others) {
                if (!parents.contains(other.pid())
                        && (parents.contains(other.parent()) || sessions.contains(other.session()))) {
                    members.add(other);
                }
            }
        }
    }

    /** Empty if the pid has passed to another process since the table was read. A handle checks that from then on. */
    private static Optional<ProcessHandle> handleOf(Entry member) {
        Optional<ProcessHandle> handle = ProcessHandle.of(member.pid());
        Entry now = ProcessTable.find(member.pid());
        return now != null && now.startTicks() == member.startTicks() ? handle : Optional.empty();
    }
}
