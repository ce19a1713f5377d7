package io.evenkeel.benchmarks.app;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;

/** Real work for a leader. It runs on a schedule, and each run is timed from when it was due. */
public enum Workload {
    /** Formats and compresses a page of records. */
    STEADY(Duration.ofMillis(47)),
    /** Sorts twelve million numbers, which fills a machine for seconds. */
    BATCH(Duration.ofSeconds(15)),
    /** Reads and updates an account in a database on another machine. */
    DATABASE(Duration.ofMillis(47));

    private static final int RECORDS = 1_000;
    private static final int CHUNKS = 120;
    private static final int CHUNK_SIZE = 100_000;
    private static final int ACCOUNTS = 10_000;

    private final long periodNanos;

    private interface Run {
        void complete() throws Exception;
    }

    Workload(Duration period) {
        periodNanos = period.toNanos();
    }

    public static void createAccounts(String url) throws SQLException {
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE accounts (id INT PRIMARY KEY, owner VARCHAR, balance BIGINT)");
            statement.execute("INSERT INTO accounts SELECT x, 'owner ' || x, 0 FROM SYSTEM_RANGE(1, " + ACCOUNTS + ")");
        }
    }

    /**
     * Works until it is interrupted.
     *
     * @param progress where a leader leaves the first run that it did not finish, so that a move skips none
     */
    void lead(Path progress, String databaseUrl) throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        switch (this) {
            case STEADY -> repeat(progress, () -> compressRecords(random));
            case BATCH -> repeat(progress, () -> sortNumbers(random));
            case DATABASE -> {
                try (Connection database = DriverManager.getConnection(databaseUrl)) {
                    repeat(progress, () -> settleAccount(database, random));
                }
            }
        }
    }

    private void repeat(Path progress, Run run) throws Exception {
        long due = Files.exists(progress) ? Long.parseLong(Files.readString(progress)) : System.nanoTime();
        try {
            for (; !Thread.interrupted(); due += periodNanos) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                run.complete();
                Event.say(Event.Kind.JOB, due, (System.nanoTime() - due) / 1e6);
            }
        } finally {
            Files.writeString(progress, Long.toString(due));
        }
    }

    private static void compressRecords(SplittableRandom random) throws IOException {
        StringBuilder page = new StringBuilder();
        for (int record = 0; record < RECORDS; record++) {
            page.append("order=").append(random.nextInt()).append(" state=paid\n");
        }
        try (OutputStream archive = new GZIPOutputStream(OutputStream.nullOutputStream())) {
            archive.write(page.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static void sortNumbers(SplittableRandom random) throws InterruptedException {
        long[] numbers = new long[CHUNK_SIZE];
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Arrays.setAll(numbers, unused -> random.nextLong());
            Arrays.sort(numbers);
        }
    }

    private static void settleAccount(Connection database, SplittableRandom random) throws SQLException {
        int id = random.nextInt(1, ACCOUNTS);
        try (PreparedStatement read = database.prepareStatement("SELECT * FROM accounts WHERE id BETWEEN ? AND ?");
                PreparedStatement write = database.prepareStatement("UPDATE accounts SET balance = ? WHERE id = ?")) {
            read.setInt(1, id);
            read.setInt(2, id + 300);
            long balance = 0;
            try (ResultSet rows = read.executeQuery()) {
                while (rows.next()) {
                    balance += rows.getString("owner").length();
                }
            }
            write.setLong(1, balance);
            write.setInt(2, id);
            write.executeUpdate();
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
