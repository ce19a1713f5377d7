package io.evenkeel.examples.scheduler;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Runs a transaction only if the database has seen no larger token. */
record Fence(DataSource database) {
    @FunctionalInterface
    interface Writes {
        void to(Connection connection) throws SQLException;
    }

    void pass(long token, Writes writes) throws SQLException, StaleTokenException {
        try (Connection connection = database.getConnection();
                PreparedStatement raise = connection.prepareStatement("UPDATE fence SET token = ? WHERE token <= ?")) {
            connection.setAutoCommit(false);
            try {
                // The row stays locked until the commit, so no successor can come between the check and the writes.
                raise.setLong(1, token);
                raise.setLong(2, token);
                if (raise.executeUpdate() == 0) {
                    throw new StaleTokenException(token);
                }
                writes.to(connection);
                connection.commit();
            } finally {
                connection.rollback();
            }
        }
    }
}
