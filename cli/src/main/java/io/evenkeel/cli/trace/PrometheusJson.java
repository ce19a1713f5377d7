package io.evenkeel.cli.trace;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import io.evenkeel.state.log.Limits;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** Streams an answer to Prometheus's {@code query_range}, or just its list of series, as promtool prints it. */
final class PrometheusJson {
    private static final Pattern OPENING = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");
    private static final int OPENING_CHARS = 256;
    private static final String OTHER_JSON = "this JSON is not an answer to Prometheus's query_range";

    private final RowLimitReader limit;
    private final JsonReader json;
    private final SeriesSet series;
    private boolean sawResult;

    private PrometheusJson(Reader text, SeriesSet series) {
        limit = new RowLimitReader(
                text,
                RowLimitReader.USUAL_CHARS,
                () -> new IllegalArgumentException("a value is over 100,000 characters long"));
        json = new JsonReader(limit);
        this.series = series;
    }

    /** Leaves the text unread. */
    static boolean isJson(BufferedReader text) throws IOException {
        char[] opening = new char[OPENING_CHARS];
        text.mark(OPENING_CHARS);
        int count = IOUtils.read(text, opening);
        text.reset();
        return OPENING.matcher(new String(opening, 0, count)).lookingAt();
    }

    static void read(Reader text, SeriesSet series) throws IOException {
        new PrometheusJson(text, series).document();
    }

    private void document() throws IOException {
        try {
            if (json.peek() == JsonToken.BEGIN_ARRAY) {
                result();
            } else {
                envelope();
            }
            if (json.peek() != JsonToken.END_DOCUMENT) {
                throw new MalformedJsonException("text after the document");
            }
        } catch (MalformedJsonException | EOFException e) {
            throw new IllegalArgumentException("the JSON is cut short or malformed at " + place(), e);
        } catch (IllegalStateException unexpectedType) {
            throw new IllegalArgumentException(OTHER_JSON + "; see " + place(), unexpectedType);
        }
        if (!sawResult) {
            throw new IllegalArgumentException(OTHER_JSON);
        }
    }

    private void envelope() throws IOException {
        json.beginObject();
        while (json.hasNext()) {
            switch (json.nextName()) {
                case "data" -> envelope();
                case "result" -> result();
                case "error" ->
                    throw new IllegalArgumentException("Prometheus answered: " + Limits.clip(json.nextString()));
                default -> json.skipValue();
            }
        }
        json.endObject();
    }

    private void result() throws IOException {
        json.beginArray();
        sawResult = true;
        while (json.hasNext()) {
            oneSeries();
        }
        json.endArray();
    }

    private void oneSeries() throws IOException {
        limit.startRow();
        Map<String, String> labels = null;
        json.beginObject();
        while (json.hasNext()) {
            String member = json.nextName();
            if (member.equals("metric")) {
                labels = labels();
            } else if (labels == null) {
                throw new IllegalArgumentException(OTHER_JSON + ": a series must begin with \"metric\"");
            } else if (member.equals("values")) {
                samples(labels);
            } else if (member.equals("value")) {
                throw new IllegalArgumentException("this answers an instant query; use query_range");
            } else {
                json.skipValue();
            }
        }
        json.endObject();
    }

    private Map<String, String> labels() throws IOException {
        Map<String, String> labels = new LinkedHashMap<>();
        json.beginObject();
        while (json.hasNext()) {
            labels.put(json.nextName(), json.nextString());
        }
        json.endObject();
        return labels;
    }

    private void samples(Map<String, String> labels) throws IOException {
        List<String> identifying = series.identifying(labels.keySet());
        json.beginArray();
        while (json.hasNext()) {
            limit.startRow();
            json.beginArray();
            String time = json.nextString();
            String load = json.nextString();
            json.endArray();
            try {
                series.add(identifying, labels, time, load, null);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("at " + json.getPreviousPath() + ": " + e.getMessage(), e);
            }
        }
        json.endArray();
    }

    private String place() {
        return Limits.clip(json.getPath());
    }
}
