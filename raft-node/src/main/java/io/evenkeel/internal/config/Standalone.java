package io.evenkeel.internal.config;

import io.evenkeel.state.settings.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** A cluster of one that nothing can reach, made from settings that may have been written for a real one. */
public final class Standalone {
    private static final String ID = "standalone";

    /** The data directory is among these, since a member's must never be opened by a node that leads alone. */
    private static final Pattern IGNORED = Pattern.compile(
            "id|members|address|bind|bootstrap|data-dir|leave-on-stop|participant|(discovery|http|tls)\\..*");

    private Standalone() {}

    /** The data directory is a new one, which the node is to delete. The address is never bound or dialled. */
    public static NodeConfig config(Map<String, String> given) {
        Map<String, String> settings = new HashMap<>(given);
        settings.keySet().removeIf(key -> IGNORED.matcher(Settings.keyFor(key)).matches());
        String name = "evenkeel-standalone-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
        Path directory = Path.of(System.getProperty("java.io.tmpdir"), name);
        settings.put(NodeSettings.ID.key(), ID);
        settings.put(NodeSettings.MEMBERS.key(), ID + "=127.0.0.1:1");
        settings.put(NodeSettings.DATA_DIR.key(), directory.toString());
        return NodeConfig.of(settings);
    }
}
