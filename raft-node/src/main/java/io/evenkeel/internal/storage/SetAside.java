package io.evenkeel.internal.storage;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Files kept for an operator. No node reads them, so what a node adds by itself has a limit. */
final class SetAside {
    static final int MAX_DAMAGED = 5;
    static final int MAX_TORN = 10;

    private final DataDirectory directory;
    private final Path root;

    SetAside(DataDirectory directory) {
        this.directory = directory;
        this.root = directory.root().resolve("set-aside");
    }

    Path root() {
        return root;
    }

    /** Named by its contents, so that a crash before the cut makes no second copy. Empty at the limit. */
    Optional<Path> copyTorn(Path segment) throws IOException {
        byte[] bytes = Files.readAllBytes(segment);
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        Path torn = root.resolve("torn");
        Path copy = torn.resolve(segment.getFileName() + "-" + HexFormat.of().toHexDigits((int) crc.getValue()));
        if (!Files.exists(copy)) {
            if (Disk.list(torn).size() >= MAX_TORN) {
                return Optional.empty();
            }
            Disk.createDirectories(torn);
            Disk.write(copy, bytes);
        }
        return Optional.of(copy);
    }

    /**
     * Leaves the directory empty, or returns nothing at the limit. Either part alone is damage too, so after a crash in
     * between the next start comes back here, and puts the rest in the same place.
     */
    Optional<Path> moveDamaged() throws IOException {
        List<Path> parts = parts();
        for (int number = 1; number <= MAX_DAMAGED; number++) {
            Path place = root.resolve("damaged-" + number);
            if (parts.stream().noneMatch(part -> Files.exists(place.resolve(part.getFileName())))) {
                Disk.createDirectories(place);
                for (Path part : parts) {
                    Disk.move(part, place.resolve(part.getFileName()));
                }
                return Optional.of(place);
            }
        }
        return Optional.empty();
    }

    Path copyBeforeRecovery() throws IOException {
        Path draft = draft("before-recover.tmp");
        Path copy = Stream.iterate(1, number -> number + 1)
                .map(number -> root.resolve("before-recover-" + number))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
        Disk.move(draft, copy);
        return copy;
    }

    /** Replaces any earlier copy, since the node may have gone back to the older release in between. */
    Path copyBeforeUpgrade() throws IOException {
        Path draft = draft("before-upgrade.tmp");
        Path copy = root.resolve("before-upgrade");
        Disk.deleteTree(copy);
        Disk.move(draft, copy);
        return copy;
    }

    /** A copy is itself a data directory, and has its name only once it is complete. */
    private Path draft(String name) throws IOException {
        Path draft = root.resolve(name);
        Disk.deleteTree(draft);
        Disk.createDirectories(draft);
        for (Path part : parts()) {
            Disk.copyTree(part, draft.resolve(part.getFileName()));
        }
        return draft;
    }

    private List<Path> parts() {
        return Stream.of(directory.raft(), directory.recordFile())
                .filter(Files::exists)
                .toList();
    }
}
