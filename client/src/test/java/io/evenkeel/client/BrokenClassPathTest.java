package io.evenkeel.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokenClassPathTest {
    /** Runs inside the damaged class path. */
    public record Read(String endpoint, boolean waits) implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            try (LeaderClient client = LeaderClient.of(endpoint)) {
                return waits ? client.awaitLeader(Duration.ofSeconds(20)) : client.leader();
            }
        }
    }

    // The first is needed to open a call, the second to connect, and the third to read the answer.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "io.evenkeel.proto.v1.WatchLeaderRequest",
                "io.grpc.netty.NettyClientHandler",
                "com.google.protobuf.CodedInputStream$ArrayDecoder"
            })
    void aMissingClassIsNamedAndIsNotTakenForAnOutage(String missing) throws Exception {
        try (FakeNode node = new FakeNode();
                URLClassLoader loader = classPathWithout(missing)) {
            node.says("n1", 1);
            for (boolean waits : List.of(false, true)) {
                Callable<?> read = (Callable<?>) loader.loadClass(Read.class.getName())
                        .getConstructor(String.class, boolean.class)
                        .newInstance(node.address(), waits);
                assertThatThrownBy(read::call).isInstanceOf(LinkageError.class);
            }
        }
    }

    private static URLClassLoader classPathWithout(String missing) throws Exception {
        List<URL> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            entries.add(new File(entry).toURI().toURL());
        }
        return new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals(missing)) {
                    throw new ClassNotFoundException(name);
                }
                return super.findClass(name);
            }
        };
    }
}
