package io.evenkeel.internal.storage;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.internal.ratis.files.Inspection;
import io.evenkeel.internal.ratis.files.RaftFiles;
import io.evenkeel.internal.ratis.files.Repairs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a starting node finds in its directory. What a crash left has been mended; damage has not been touched. */
public final class StartupCheck {
    private static final Logger LOG = LoggerFactory.getLogger(StartupCheck.class);

    private final DataDirectory directory;
    private final String id;
    private @Nullable NodeRecord found;
    private @Nullable Damage damage;

    private StartupCheck(DataDirectory directory, String id) {
        this.directory = directory;
        this.id = id;
    }

    /** Refuses a directory that is another node's or a newer release's, or cannot be used. */
    public static StartupCheck check(DataDirectory directory, String id) {
        StartupCheck startup = new StartupCheck(directory, id);
        try {
            try {
                startup.inspectAndMend();
            } catch (Damage damage) {
                Inspection.refuseNewer(directory.raft());
                startup.damage = damage;
            }
            return startup;
        } catch (IOException e) {
            throw directory.problem("cannot be opened", e);
        }
    }

    /** Who the node is. Empty if the directory is new, or damaged: then it must not vote as its old self. */
    public Optional<NodeRecord> record() {
        return Optional.ofNullable(damage == null ? found : null);
    }

    public boolean isDamaged() {
        return damage != null;
    }

    /** The cluster that the directory names; empty if it names none, or that cannot be read. */
    public String cluster() {
        return found == null ? "" : found.cluster();
    }

    /** Empties a damaged directory, so that the node can join as its own replacement. */
    public void setAside() {
        SetAside aside = new SetAside(directory);
        try {
            Path place = aside.moveDamaged()
                    .orElseThrow(() -> refusal("%s damaged copies lie in %s already; check the disk, then remove them"
                            .formatted(SetAside.MAX_DAMAGED, aside.root())));
            LOG.warn("{}: {}; moved the old files to {}, and rejoining as a replacement", id, damageText(), place);
        } catch (IOException e) {
            throw directory.problem("is damaged, and cannot be set aside", e);
        }
    }

    public EvenkeelException refusalWithoutMajority() {
        return refusal("no majority of the other members is working. Start them, then this node, and it rejoins by"
                + " itself; if they are gone for good, run `evenkeel recover` on the best survivor");
    }

    public EvenkeelException refusalWithoutLeader() {
        return refusal(
                "the other members that answer are a majority, but not one that works for this node. Start it again once they have a leader");
    }

    private EvenkeelException refusal(String why) {
        return new EvenkeelException("data-dir: " + damageText() + ", and " + why, damage);
    }

    private String damageText() {
        return damage == null ? "" : String.valueOf(damage.getMessage());
    }

    private void inspectAndMend() throws IOException, Damage {
        NodeRecord record = directory.read().orElse(null);
        if (record != null && !record.peer().getId().equals(id)) {
            String problem = "belongs to " + record.peer().getId() + ", not " + id + "; each node needs its own";
            throw DataDirectory.problem(directory.root(), problem, null);
        }
        found = record;
        if (record == null) {
            if (!Disk.list(directory.raft()).isEmpty()) {
                throw new Damage(directory.recordFile(), "is missing");
            }
        } else if (record.isStartingOver()) {
            directory.deleteRaft();
            found = null;
        } else if (record.cluster().isEmpty()) {
            discardUnusedRaftFiles();
        } else {
            Recovery.settle(directory, record);
            mend(Inspection.of(new RaftFiles(directory.raft(), record.cluster())));
            if (directory.hasOlderFormat()) {
                Path copy = new SetAside(directory).copyBeforeUpgrade();
                LOG.info("{}: its data directory is of format 1, and will be imported; a copy is in {}", id, copy);
            }
        }
    }

    /** Raft's files are made before the record names their cluster, and no other node hears of them until it does. */
    private void discardUnusedRaftFiles() throws IOException, Damage {
        if (!RaftFiles.holdNoState(directory.raft())) {
            throw new Damage(directory.recordFile(), "is older than the log beside it");
        }
        directory.deleteRaft();
    }

    private void mend(Repairs repairs) throws IOException {
        Path torn = repairs.torn().orElse(null);
        if (torn != null) {
            SetAside aside = new SetAside(directory);
            String copy = aside.copyTorn(torn)
                    .map(kept -> "a copy is in " + kept)
                    .orElse("no copy is kept, since " + aside.root() + " has " + SetAside.MAX_TORN + " already");
            LOG.warn("{}: cutting a torn last entry off {}; {}", id, torn, copy);
        }
        repairs.rewritten()
                .forEach(file -> LOG.warn("{}: restoring {}, which a full disk or a crash spoilt", id, file));
        repairs.make();
    }
}
