package io.evenkeel.benchmarks;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.benchmarks.rig.Etcd;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.chaos.process.Checkout;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.Version;
import oshi.SystemInfo;

/** The hardware and the versions, without which a figure means nothing. */
final class Heading {
    private Heading() {}

    static String of(Lab lab) {
        // This also has the launcher build its jar now, and not within a trial.
        String evenkeel = lab.ask(List.of(Checkout.launcher(), "--version")).get(0);
        var hardware = new SystemInfo().getHardware();
        return String.format(
                Locale.ROOT,
                """
                # Benchmark

                - Machine: %s (%s), %d cores, %.0f GiB, %s %s; load average %.1f at the start
                - Java: %s %s
                - Systems: %s; etcd %s; Curator %s on ZooKeeper %s
                """,
                hardware.getProcessor().getProcessorIdentifier().getName().strip(),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                (double) hardware.getMemory().getTotal() / (1 << 30),
                System.getProperty("os.name"),
                System.getProperty("os.version"),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                System.getProperty("java.vm.name"),
                Runtime.version(),
                evenkeel,
                etcd(lab),
                CuratorFramework.class.getPackage().getImplementationVersion(),
                Version.getVersion());
    }

    private static String etcd(Lab lab) {
        try {
            return Etcd.version(lab);
        } catch (Missing e) {
            return "missing";
        }
    }
}
