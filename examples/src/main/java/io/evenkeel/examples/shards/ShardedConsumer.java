package io.evenkeel.examples.shards;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leadership;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Takes each message of a queue once, and those of one key in order, whichever nodes come and go. Its tables are in
 * {@code shards.sql}.
 */
public record ShardedConsumer(DataSource database, Handler handler) {
    public static final int SHARDS = 12;
    private static final long IDLE_MILLIS = 100;

    /** What it writes to the connection is committed with the message's removal, or not at all. */
    @FunctionalInterface
    public interface Handler {
        void handle(String key, String body, Connection transaction) throws SQLException;
    }

    public void offerTo(Evenkeel.Builder node) {
        for (int number = 0; number < SHARDS; number++) {
            int shard = number;
            node.whileLeader("shard-" + shard, leadership -> consume(shard, leadership));
        }
    }

    public void send(String key, String body) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO message (shard, message_key, body) VALUES (?, ?, ?)")) {
            insert.setInt(1, Math.floorMod(key.hashCode(), SHARDS));
            insert.setString(2, key);
            insert.setString(3, body);
            insert.executeUpdate();
        }
    }

    private void consume(int shard, Leadership leadership) throws SQLException, InterruptedException {
        while (leadership.isValid()) {
            if (!takeOne(shard, leadership.token())) {
                Thread.sleep(IDLE_MILLIS);
            }
        }
    }

    /** Returns false if the shard is empty, or has a newer leader. */
    boolean takeOne(int shard, long token) throws SQLException {
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            try {
                boolean taken = passesFence(connection, shard, token) && handleOldest(connection, shard);
                connection.commit();
                return taken;
            } finally {
                connection.rollback();
            }
        }
    }

    /** Tokens grow for each job apart, so each shard has a fence of its own. Its row stays locked until the commit. */
    private static boolean passesFence(Connection connection, int shard, long token) throws SQLException {
        try (PreparedStatement raise =
                connection.prepareStatement("UPDATE shard SET token = ? WHERE id = ? AND token <= ?")) {
            raise.setLong(1, token);
            raise.setInt(2, shard);
            raise.setLong(3, token);
            return raise.executeUpdate() == 1;
        }
    }

    private boolean handleOldest(Connection connection, int shard) throws SQLException {
        try (PreparedStatement oldest = connection.prepareStatement(
                        "SELECT id, message_key, body FROM message WHERE shard = ? ORDER BY id FETCH FIRST ROW ONLY");
                PreparedStatement remove = connection.prepareStatement("DELETE FROM message WHERE id = ?")) {
            oldest.setInt(1, shard);
            try (ResultSet message = oldest.executeQuery()) {
                if (!message.next()) {
                    return false;
                }
                handler.handle(message.getString("message_key"), message.getString("body"), connection);
                remove.setLong(1, message.getLong("id"));
                remove.executeUpdate();
                return true;
            }
        }
    }
}
