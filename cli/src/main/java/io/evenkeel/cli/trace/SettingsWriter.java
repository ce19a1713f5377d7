package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes {@code time,setting,value} beside a trace. An old file is kept until there is something to replace it. */
final class SettingsWriter implements Closeable {
    private final Path path;
    private @Nullable CSVPrinter printer;

    SettingsWriter(Path path) {
        this.path = path;
    }

    void append(String time, Map<String, String> settings) throws IOException {
        if (printer == null) {
            printer = CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get().print(Files.newBufferedWriter(path));
            printer.printRecord("time", "setting", "value");
        }
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            printer.printRecord(time, asText(setting.getKey()), asText(setting.getValue()));
        }
        printer.flush();
    }

    @Override
    public void close() throws IOException {
        if (printer != null) {
            printer.close();
        }
    }

    /** Keeps a spreadsheet from taking a cell for a formula. */
    private static String asText(String cell) {
        String line = Limits.clip(cell);
        return line.matches("[A-Za-z0-9].*|-[0-9.]+") ? line : "'" + line;
    }
}
