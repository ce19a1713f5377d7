package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Workload;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.internal.transport.FreePorts;
import java.util.List;
import org.h2.tools.Server;

/** An H2 server on loopback, outside every quota, that keeps its tables in memory. */
public final class Database {
    private Database() {}

    /** Returns the JDBC URL of a new one. */
    public static String start(Lab lab) throws Exception {
        int port = FreePorts.next();
        List<String> arguments = List.of("-tcp", "-tcpPort", Integer.toString(port), "-ifNotExists");
        lab.start("h2", Jvm.command(List.of("-Dh2.bindAddress=127.0.0.1"), Server.class, arguments), line -> {});
        Lab.awaitPort(port);
        String url = "jdbc:h2:tcp://127.0.0.1:" + port + "/mem:bench;DB_CLOSE_DELAY=-1";
        Workload.createAccounts(url);
        return url;
    }
}
