package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.report.Missing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What has reached the block device under a directory, from any process. That is what wears flash. */
public record DeviceWrites(long nanos, long bytes) {
    private static final int SECTORS_WRITTEN_FIELD = 6;
    private static final int SECTOR_BYTES = 512;

    public static DeviceWrites under(Path directory) throws IOException {
        long device = (Long) Files.getAttribute(directory, "unix:dev");
        long major = (device >> 8) & 0xfff;
        long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
        Path stat = Path.of("/sys/dev/block", major + ":" + minor, "stat");
        if (!Files.exists(stat)) {
            throw new Missing("a block device under the checkout");
        }
        String[] fields = Files.readString(stat).strip().split("\\s+", -1);
        return new DeviceWrites(System.nanoTime(), Long.parseLong(fields[SECTORS_WRITTEN_FIELD]) * SECTOR_BYTES);
    }

    public double mibPerDaySince(DeviceWrites earlier) {
        return (double) (bytes - earlier.bytes) / (1 << 20) / ((nanos - earlier.nanos) / 1e9) * 86_400;
    }
}
