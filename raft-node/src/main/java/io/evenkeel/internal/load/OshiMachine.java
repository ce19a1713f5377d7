package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor.TickType;
import oshi.hardware.GlobalMemory;
import oshi.hardware.HWDiskStore;
import oshi.software.os.InternetProtocolStats;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;

/** Load on systems other than Linux. OSHI is slow to start, so the first reading starts it, on the reading thread. */
final class OshiMachine implements Machine {
    private final Optional<Double> statedCores;
    private @Nullable SystemInfo system;

    OshiMachine(Optional<Double> statedCores) {
        this.statedCores = statedCores;
    }

    @Override
    public LoadSource cpu() {
        return Rates.source(rates -> {
            long[] millis = system().getHardware().getProcessor().getSystemCpuLoadTicks();
            long nowNanos = System.nanoTime();
            long all = 0;
            for (long spent : millis) {
                all += spent;
            }
            long busy = all - millis[TickType.IDLE.getIndex()] - millis[TickType.IOWAIT.getIndex()];
            double share = rates.of("busy", busy / 1e3, nowNanos) / rates.of("all", all / 1e3, nowNanos);
            return share * offeredCores() / cores();
        });
    }

    @Override
    public LoadSource processCpu(long pid) {
        ProcessTimes times = new ProcessTimes();
        return Rates.source(rates -> rates.of("used", times.add(family((int) pid)), System.nanoTime()) / cores());
    }

    @Override
    public double cores() {
        return statedCores.orElse(offeredCores());
    }

    @Override
    public LongSupplier starvation() {
        return () -> 0;
    }

    @Override
    public LoadSource stalls() {
        return () -> 0;
    }

    @Override
    public LoadSource memory() {
        return () -> {
            GlobalMemory memory = system().getHardware().getMemory();
            return 100 - 100.0 * memory.getAvailable() / memory.getTotal();
        };
    }

    @Override
    public LoadSource io() {
        return Rates.source(rates -> {
            List<HWDiskStore> disks = system().getHardware().getDiskStores();
            if (disks.isEmpty()) {
                throw new UnknownLoad("load.weights.io is set, but this system shows no disks");
            }
            double busiest = 0;
            for (HWDiskStore disk : disks) {
                busiest = Math.max(busiest, rates.of(disk.getName(), disk.getTransferTime() / 1e3, System.nanoTime()));
            }
            return busiest;
        });
    }

    @Override
    public long connections() {
        InternetProtocolStats network = system().getOperatingSystem().getInternetProtocolStats();
        return network.getTCPv4Stats().getConnectionsEstablished()
                + network.getTCPv6Stats().getConnectionsEstablished();
    }

    private Map<Long, ProcessTimes.Times> family(int pid) throws UnknownLoad {
        OperatingSystem os = system().getOperatingSystem();
        OSProcess top = os.getProcess(pid);
        if (top == null) {
            throw new UnknownLoad("cannot read the CPU time of process " + pid);
        }
        List<OSProcess> family = new ArrayList<>(os.getDescendantProcesses(pid, null, null, 0));
        family.add(top);
        Map<Long, ProcessTimes.Times> times = new HashMap<>();
        for (OSProcess process : family) {
            double seconds = (process.getUserTime() + process.getKernelTime()) / 1e3;
            times.put((long) process.getProcessID(), new ProcessTimes.Times(process.getParentProcessID(), seconds, 0));
        }
        return times;
    }

    private double offeredCores() {
        return Runtime.getRuntime().availableProcessors();
    }

    private SystemInfo system() {
        if (system == null) {
            system = new SystemInfo();
        }
        return system;
    }
}
