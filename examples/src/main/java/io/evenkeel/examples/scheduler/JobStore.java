package io.evenkeel.examples.scheduler;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import javax.sql.DataSource;

/** The jobs, in the tables of {@code schema.sql}. Anyone may add one; only the newest leader may finish one. */
public final class JobStore {
    private static final String NEXT_DUE =
            "SELECT id, name FROM job WHERE NOT done AND due_millis <= ? ORDER BY due_millis, id FETCH FIRST ROW ONLY";

    private final DataSource database;
    private final Fence fence;

    public JobStore(DataSource database) {
        this.database = database;
        this.fence = new Fence(database);
    }

    public void add(String name, Instant due) throws SQLException {
        try (Connection connection = database.getConnection()) {
            update(connection, "INSERT INTO job (name, due_millis) VALUES (?, ?)", name, due.toEpochMilli());
        }
    }

    /** Shuts out every earlier leader, so that what this one goes on to read stays true. */
    public void takeOver(long token) throws SQLException, StaleTokenException {
        fence.pass(token, connection -> {});
    }

    public Optional<Job> nextDue(Instant now) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement query = connection.prepareStatement(NEXT_DUE)) {
            query.setLong(1, now.toEpochMilli());
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? Optional.of(new Job(row.getLong("id"), row.getString("name"))) : Optional.empty();
            }
        }
    }

    public void finish(Job job, String output, long token) throws SQLException, StaleTokenException {
        fence.pass(token, connection -> {
            update(connection, "INSERT INTO job_run (job, output, token) VALUES (?, ?, ?)", job.id(), output, token);
            update(connection, "UPDATE job SET done = TRUE WHERE id = ?", job.id());
        });
    }

    private static void update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }
}
