package io.evenkeel.internal.runtime;

import io.evenkeel.EvenkeelException;
import io.evenkeel.client.internal.tls.NotValidYetException;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.CertificateWatch;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.settings.SettingException;
import io.netty.channel.EventLoopGroup;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node's connections to the other members, and the certificates for all its connections. */
record Network(
        @Nullable TlsFiles tls,
        Optional<CertificateWatch> certificates,
        AddressBook book,
        EventLoopGroup loop,
        Links links) {

    /** Null without {@code tls.dir}. */
    static @Nullable TlsFiles readTls(NodeConfig config) {
        try {
            return config.tlsDir()
                    .map(dir -> TlsFiles.forNode(dir, config.id()))
                    .orElse(null);
        } catch (NotValidYetException e) {
            throw new EvenkeelException(String.valueOf(e.getMessage()), e);
        } catch (IllegalArgumentException e) {
            throw new SettingException(NodeSettings.TLS_DIR.key(), String.valueOf(e.getMessage()));
        }
    }

    static Network open(NodeConfig config, Peer self, @Nullable TlsFiles tls, Threads threads, Closers closers) {
        Optional<CertificateWatch> certificates =
                Optional.ofNullable(tls).map(files -> closers.add(new CertificateWatch(config.id(), files, threads)));
        AddressBook book = new AddressBook();
        EventLoopGroup loop = closers.addLoop(threads.eventLoop("raft-io"));
        Links links =
                closers.add(new Links(self, book, tls, loop, threads, Timing.silenceUnder(config.failoverTimeout())));
        return new Network(tls, certificates, book, loop, links);
    }
}
