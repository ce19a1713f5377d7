package io.evenkeel.internal.load;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds this process's control groups under version 1, version 2 or a mix, and follows it when it is moved. */
final class Cgroups {
    /** The version 2 hierarchy lists no controllers in /proc/self/cgroup. */
    private static final String V2 = "";

    /** A hierarchy's group {@code top} shows at {@code dir}. */
    private record Mount(List<String> controllers, String top, Path dir) {}

    private final Path root;
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, Optional<Cgroup>> located = new HashMap<>();
    private List<Mount> mounts = List.of();
    private String membership = "";

    Cgroups(Path root) {
        this.root = root;
    }

    void refresh() throws UnknownLoad {
        KernelFile file = KernelFile.find(root.resolve("proc/self/cgroup")).orElse(null);
        if (file == null || file.text().equals(membership)) {
            return;
        }
        mounts = readMounts();
        names.clear();
        located.clear();
        for (String line : file.lines()) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3) {
                throw file.malformed();
            }
            for (String controller : fields[1].split(",", -1)) {
                names.put(controller, fields[2]);
            }
        }
        membership = file.text();
    }

    /** The group that governs a resource; empty where its hierarchy is not mounted. */
    Optional<Cgroup> governing(String controller) throws UnknownLoad {
        return locate(names.containsKey(controller) ? controller : V2);
    }

    /** The version 2 group, which counts stalls and CPU time even when version 1 sets the limits. */
    Optional<Cgroup> unified() {
        try {
            return locate(V2);
        } catch (UnknownLoad outOfSight) {
            return Optional.empty();
        }
    }

    /**
     * The group that counts the CPU time of the same processes as {@code limited}. Version 1 may mount cpu and cpuacct
     * apart, and a process may have been placed in one but not the other; then nothing counts for it.
     */
    Optional<Cgroup> accounting(Cgroup limited) throws UnknownLoad {
        if (limited.isV2()) {
            return Optional.of(limited);
        }
        return governing("cpuacct").stream()
                .flatMap(own -> own.lineage().stream())
                .filter(group -> group.name().equals(limited.name()))
                .findFirst();
    }

    private Optional<Cgroup> locate(String controller) throws UnknownLoad {
        Optional<Cgroup> group = located.get(controller);
        if (group == null) {
            group = search(controller);
            located.put(controller, group);
        }
        return group;
    }

    private Optional<Cgroup> search(String controller) throws UnknownLoad {
        String name = names.get(controller);
        List<Mount> candidates = mounts.stream()
                .filter(mount -> mount.controllers().contains(controller))
                .toList();
        if (name == null || candidates.isEmpty()) {
            return Optional.empty();
        }
        for (Mount mount : candidates) {
            String top = mount.top().equals("/") ? "" : mount.top();
            if ((name + "/").startsWith(top + "/") && !name.startsWith("/..", top.length())) {
                Path dir =
                        mount.dir().resolve("." + name.substring(top.length())).normalize();
                if (Files.isDirectory(dir)) {
                    return Optional.of(new Cgroup(controller.equals(V2), name, dir, mount.dir()));
                }
            }
        }
        throw new UnknownLoad("cannot see cgroup " + name + " under "
                + candidates.get(0).dir() + ", so its limits are unknown; set load.source=process and load.cores");
    }

    private List<Mount> readMounts() throws UnknownLoad {
        List<Mount> found = new ArrayList<>();
        for (String line : KernelFile.read(root.resolve("proc/self/mountinfo")).lines()) {
            if (!line.contains(" - cgroup")) {
                continue;
            }
            List<String> fields = KernelFile.split(line, " ");
            List<String> controllers =
                    line.contains(" - cgroup2 ") ? List.of(V2) : KernelFile.split(fields.get(fields.size() - 1), ",");
            Path dir = root.resolve("." + unescape(fields.get(4))).normalize();
            // A later mount hides an earlier one at the same place.
            found.removeIf(mount -> mount.dir().equals(dir));
            found.add(new Mount(controllers, unescape(fields.get(3)), dir));
        }
        return found;
    }

    private static String unescape(String path) {
        return path.replace("\\040", " ").replace("\\011", "\t").replace("\\134", "\\");
    }
}
