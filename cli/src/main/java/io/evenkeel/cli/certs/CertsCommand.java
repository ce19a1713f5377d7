package io.evenkeel.cli.certs;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Role;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "certs",
        description = {
            "Make, add, renew or rotate certificates for mutual TLS.",
            "DIR gets a CA and a folder for each holder: nodes/ID or any-node, admin and reader. DIR itself, or any one"
                    + " folder, works as tls.dir or --tls-dir. Run again, it adds the nodes that are missing and overwrites nothing."
        },
        footer = {
            "%nExamples:",
            "  evenkeel certs --out certs --members n1=10.0.0.1:7400,n2=10.0.0.2:7400,n3=10.0.0.3:7400",
            "  evenkeel certs --out certs --members n4=10.0.0.4:7400",
            "  evenkeel certs --out certs --any-node",
            "  evenkeel certs --out certs --renew"
        })
public final class CertsCommand implements Callable<Integer> {
    private static final int MAX_DAYS = 3650;
    private static final String HAND_OUT = "copy each folder to its holder";

    enum Step {
        START,
        SWITCH,
        FINISH
    }

    private final Terminal terminal;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where the set is kept.")
    private Path out = Path.of("");

    @Option(names = "--members", paramLabel = "LIST", description = "The nodes that need a certificate.")
    private @Nullable String members;

    @Option(
            names = "--any-node",
            arity = "0..1",
            paramLabel = "HOSTS",
            description =
                    "Make one certificate that every node can use, as under discovery. HOSTS, with commas between,"
                            + " are for gRPC clients that check the name which they dial.")
    private @Nullable String anyNode;

    @Option(names = "--days", paramLabel = "N", description = "How long new certificates last (default: 1095).")
    private int days = 1095;

    @Option(names = "--renew", description = "Replace every holder's key and certificate, and keep the CA.")
    private boolean renew;

    @Option(
            names = "--rotate-ca",
            paramLabel = "STEP",
            description = "Replace the CA with no downtime: start, switch, then finish. Hand out the files after each.")
    private @Nullable Step rotation;

    public CertsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        checkOptions();
        CertificateSet set = new CertificateSet(out, Instant.now(), Duration.ofDays(days));
        if (rotation != null) {
            rotate(set, rotation);
        } else if (renew) {
            list(set.renew(hosts()));
            terminal.note(HAND_OUT + "; running nodes need no restart");
        } else {
            list(set.add(hosts()));
            terminal.note("start nodes with --set tls.dir=" + out + " and give commands --tls-dir " + out);
            terminal.note("across machines, " + HAND_OUT + " and keep " + out.resolve("ca.key") + " off the nodes");
        }
        return 0;
    }

    private void checkOptions() {
        if (days < 1 || days > MAX_DAYS) {
            throw new IllegalArgumentException("--days: " + days + " is out of range; use 1 to " + MAX_DAYS);
        }
        if (renew && rotation != null) {
            throw new IllegalArgumentException("give --renew or --rotate-ca, not both");
        }
        if (members == null && anyNode == null && !renew && rotation == null) {
            throw new IllegalArgumentException(
                    "give --members, --any-node, --renew or --rotate-ca; see 'evenkeel certs --help'");
        }
        if (Files.exists(out) && !Files.isDirectory(out)) {
            throw new IllegalArgumentException("--out: " + out + " is not a directory");
        }
    }

    private void rotate(CertificateSet set, Step step) throws IOException {
        Map<Identity, List<String>> hosts = hosts();
        switch (step) {
            case START -> {
                set.trustNextAuthority();
                terminal.note("every ca.crt now trusts a second CA; " + HAND_OUT + ", then run --rotate-ca switch");
            }
            case SWITCH -> {
                list(set.switchAuthority(hosts));
                terminal.note("the new CA signed these; " + HAND_OUT + ", then run --rotate-ca finish");
            }
            case FINISH -> {
                set.dropOldAuthorities();
                terminal.note("every ca.crt now trusts one CA; " + HAND_OUT + " to end the rotation");
            }
        }
    }

    private Map<Identity, List<String>> hosts() {
        Map<Identity, List<String>> hosts = new HashMap<>();
        if (anyNode != null) {
            hosts.put(
                    Identity.ANY_NODE,
                    Splitter.on(',')
                            .trimResults()
                            .omitEmptyStrings()
                            .splitToStream(anyNode)
                            .map(CertsCommand::checkedHost)
                            .toList());
        }
        if (members != null) {
            Settings.defaults(NodeSettings.OWN)
                    .with(Map.of(NodeSettings.MEMBERS.key(), members))
                    .get(NodeSettings.MEMBERS)
                    .forEach((id, address) -> hosts.put(new Identity(Role.NODE, id), List.of(address.host())));
        }
        return hosts;
    }

    private static String checkedHost(String host) {
        if (!InetAddresses.isInetAddress(host) && !host.matches("(\\*\\.)?[\\w.-]{1,253}")) {
            throw new IllegalArgumentException(
                    "--any-node: '" + host + "' is not a host name or an IP address; give no port");
        }
        return host;
    }

    private void list(List<CertificateSet.Entry> entries) {
        for (CertificateSet.Entry entry : entries) {
            terminal.print("%s  valid until %s  %s"
                    .formatted(
                            entry.isNew() ? "made" : "kept",
                            LocalDate.ofInstant(entry.expiry(), ZoneOffset.UTC),
                            entry.folder().dir()));
        }
    }
}
