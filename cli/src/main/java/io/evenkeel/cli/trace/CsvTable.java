package io.evenkeel.cli.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A CSV file as a header and rows, less what spreadsheets put around them: titles, comments and empty rows. */
final class CsvTable implements Closeable {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_LINES_ABOVE_HEADER = 100;

    private final String name;
    private final RowLimitReader limit;
    private final Iterator<CSVRecord> records;
    private final CSVParser parser;
    private final List<String> header;
    private final char separator;
    private long headerLine;
    private long line;

    /**
     * The header is the first line that {@code isHeader} accepts, and its separator is the file's. If there is none,
     * {@code whyNone} is given each line under each separator.
     */
    CsvTable(
            String name,
            Reader source,
            int maxRowChars,
            Predicate<List<String>> isHeader,
            Function<List<List<String>>, String> whyNone)
            throws IOException {
        this.name = name;
        String tooLong = String.format(
                Locale.ROOT, "the row is over %,d characters long; is a quotation mark left open?", maxRowChars);
        limit = new RowLimitReader(source, maxRowChars, () -> error(line + 1, tooLong));
        BufferedReader text = new BufferedReader(limit);
        List<List<String>> rejected = new ArrayList<>();
        for (String candidate = text.readLine(); candidate != null; candidate = text.readLine()) {
            if (++line > MAX_LINES_ABOVE_HEADER) {
                break;
            }
            if (line == 1 && candidate.startsWith("PK\3\4")) {
                throw error("this is a workbook or an archive; save it as CSV");
            }
            for (char tried : SEPARATORS) {
                List<String> cells = split(candidate, tried);
                if (isHeader.test(cells)) {
                    header = cells;
                    headerLine = line;
                    separator = tried;
                    parser = format(tried).parse(text);
                    records = parser.iterator();
                    return;
                }
                rejected.add(cells);
            }
        }
        throw error(line == 0 ? "the file is empty" : whyNone.apply(rejected));
    }

    /** UTF-8, or what a byte-order mark says. */
    static BufferedReader decode(InputStream bytes) throws IOException {
        BOMInputStream unmarked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        String charset = unmarked.hasBOM() ? unmarked.getBOMCharsetName() : UTF_8.name();
        return new BufferedReader(new InputStreamReader(unmarked, charset));
    }

    List<String> header() {
        return header;
    }

    /** The next row, as wide as the header, or null at the end. */
    @Nullable
    List<String> next() throws IOException {
        for (List<String> cells = read(); cells != null; cells = read()) {
            if (!cells.get(0).startsWith("#") && !cells.stream().allMatch(String::isEmpty) && !cells.equals(header)) {
                return fitted(cells);
            }
        }
        return null;
    }

    /** An error in the row last read. */
    IllegalArgumentException errorHere(String cause) {
        return error(line, cause);
    }

    IllegalArgumentException error(String cause) {
        return new IllegalArgumentException(name + ": " + cause);
    }

    long line() {
        return line;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    IllegalArgumentException error(long lineNumber, String cause) {
        return new IllegalArgumentException(name + ", line " + lineNumber + ": " + cause);
    }

    private @Nullable List<String> read() throws IOException {
        limit.startRow();
        try {
            if (!records.hasNext()) {
                return null;
            }
            List<String> cells = tidy(records.next());
            line = headerLine + parser.getCurrentLineNumber();
            return cells;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw error(line + 1, "a quotation mark is not closed, or has text after it");
            }
            throw e;
        }
    }

    private List<String> fitted(List<String> cells) {
        int width = header.size();
        boolean onlyBlanksBeyond = cells.size() >= width
                && cells.subList(width, cells.size()).stream().allMatch(String::isEmpty);
        if (onlyBlanksBeyond) {
            return cells.subList(0, width);
        }
        String hint = separator == ',' && cells.size() > width ? "; quote decimal commas, or separate with ;" : "";
        throw errorHere("the header has " + width + " cells and this row has " + cells.size() + hint);
    }

    private static List<String> split(String line, char separator) throws IOException {
        try (CSVParser one = CSVParser.parse(line, format(separator))) {
            List<String> cells = one.stream().findFirst().map(CsvTable::tidy).orElse(List.of());
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isEmpty()) {
                width--;
            }
            return cells.subList(0, width);
        } catch (UncheckedIOException misquoted) {
            return List.of();
        }
    }

    private static List<String> tidy(CSVRecord record) {
        return record.stream()
                .map(cell -> cell.replace('\u00a0', ' ').replace('\u202f', ' ').strip())
                .toList();
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }
}
