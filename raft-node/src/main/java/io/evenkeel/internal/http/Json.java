package io.evenkeel.internal.http;

import com.google.gson.stream.JsonWriter;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Messages as JSON for scripts, on one line. Unlike protobuf's own mapping, every field is always there under its
 * declared name, an absent one is null, and a 64-bit integer is a number.
 */
public final class Json {
    @FunctionalInterface
    interface Content {
        void writeTo(JsonWriter out) throws IOException;
    }

    private Json() {}

    public static String of(Message message) {
        return written(out -> message(out, message));
    }

    static String written(Content content) {
        StringWriter text = new StringWriter();
        try (JsonWriter out = new JsonWriter(text)) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** JSON has no NaN or infinity, so those are null. */
    static void number(JsonWriter out, double value) throws IOException {
        if (Double.isFinite(value)) {
            out.value(value);
        } else {
            out.nullValue();
        }
    }

    private static void message(JsonWriter out, Message message) throws IOException {
        out.beginObject();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            out.name(field.getName());
            if (field.isMapField()) {
                map(out, (List<?>) message.getField(field));
            } else if (field.hasPresence() && !message.hasField(field)) {
                out.nullValue();
            } else {
                value(out, message.getField(field));
            }
        }
        out.endObject();
    }

    private static void map(JsonWriter out, List<?> entries) throws IOException {
        Map<String, Object> sorted = new TreeMap<>();
        for (Object each : entries) {
            Message entry = (Message) each;
            List<FieldDescriptor> keyAndValue = entry.getDescriptorForType().getFields();
            sorted.put(entry.getField(keyAndValue.get(0)).toString(), entry.getField(keyAndValue.get(1)));
        }
        out.beginObject();
        for (Map.Entry<String, Object> entry : sorted.entrySet()) {
            value(out.name(entry.getKey()), entry.getValue());
        }
        out.endObject();
    }

    private static void value(JsonWriter out, Object value) throws IOException {
        if (value instanceof Message message) {
            message(out, message);
        } else if (value instanceof List<?> list) {
            out.beginArray();
            for (Object element : list) {
                value(out, element);
            }
            out.endArray();
        } else if (value instanceof Double real) {
            number(out, real);
        } else if (value instanceof Number whole) {
            out.value(whole);
        } else if (value instanceof Boolean truth) {
            out.value(truth);
        } else {
            out.value(value.toString());
        }
    }
}
