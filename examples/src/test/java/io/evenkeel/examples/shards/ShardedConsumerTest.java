package io.evenkeel.examples.shards;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.testing.TestCluster;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class ShardedConsumerTest {
    private static final int KEYS = 24;
    private static final int ROUNDS = 9;

    private final JdbcDataSource database = new JdbcDataSource();

    ShardedConsumerTest() throws SQLException {
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=30000");
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute("RUNSCRIPT FROM 'classpath:shards.sql'");
            sql.execute("CREATE TABLE handled (id INT AUTO_INCREMENT, k VARCHAR, body VARCHAR, node VARCHAR)");
        }
    }

    @Test
    void shardsSpreadAndEachMessageIsHandledOnceAndInOrderThroughACrashAndAShutdown() throws SQLException {
        try (TestCluster cluster =
                TestCluster.start(3, (id, node) -> consumer(id).offerTo(node))) {
            await().atMost(60, SECONDS).until(() -> leaders(cluster).size() == 3);
            send(0, 3);
            cluster.kill("n1");
            send(3, 6);
            cluster.restart("n1");
            await().atMost(60, SECONDS).until(() -> cluster.node("n1").problem().isEmpty());
            cluster.stop("n2");
            send(6, ROUNDS);

            await().atMost(60, SECONDS).until(() -> handled("TRUE").size() >= KEYS * ROUNDS);
        }
        List<String> inOrder =
                IntStream.range(0, ROUNDS).mapToObj(Integer::toString).toList();
        for (int key = 0; key < KEYS; key++) {
            assertThat(handled("k = 'key" + key + "'")).isEqualTo(inOrder);
        }
    }

    @Test
    void newerLeaderShutsTheOldOneOutOfItsShardAlone() throws SQLException {
        ShardedConsumer consumer = consumer("n1");
        send(0, 2);

        assertThat(consumer.takeOne(0, 8)).isTrue();

        assertThat(consumer.takeOne(0, 7)).isFalse();
        assertThat(consumer.takeOne(1, 7)).isTrue();
        assertThat(handled("TRUE")).hasSize(2);
    }

    private static Set<String> leaders(TestCluster cluster) {
        return IntStream.range(0, ShardedConsumer.SHARDS)
                .mapToObj(shard -> cluster.awaitLeader("shard-" + shard).id())
                .collect(Collectors.toSet());
    }

    private ShardedConsumer consumer(String node) {
        return new ShardedConsumer(database, (key, body, transaction) -> {
            try (PreparedStatement insert =
                    transaction.prepareStatement("INSERT INTO handled (k, body, node) VALUES (?, ?, ?)")) {
                insert.setString(1, key);
                insert.setString(2, body);
                insert.setString(3, node);
                insert.executeUpdate();
            }
        });
    }

    private void send(int fromRound, int untilRound) throws SQLException {
        for (int round = fromRound; round < untilRound; round++) {
            for (int key = 0; key < KEYS; key++) {
                consumer("sender").send("key" + key, Integer.toString(round));
            }
        }
    }

    private List<String> handled(String where) throws SQLException {
        List<String> bodies = new ArrayList<>();
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery("SELECT body FROM handled WHERE " + where + " ORDER BY id")) {
            while (rows.next()) {
                bodies.add(rows.getString(1));
            }
        }
        return bodies;
    }
}
