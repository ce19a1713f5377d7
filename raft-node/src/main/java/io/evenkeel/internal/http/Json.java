package io.evenkeel.internal.http;

import com.google.gson.stream.JsonWriter;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * JSON for scripts, on one line. Unlike in protobuf's own mapping, every field of a message is there under its declared
 * name, an absent one is null, and a 64-bit integer is a number. NaN and infinity are null.
 */
public final class Json {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    /** Adds a field to this object. Its value is anything that {@link #of} takes, or null. */
    public Json with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** Takes a message, a {@code Json}, a map, an iterable, a number, a boolean or text. */
    public static String of(Object value) {
        StringWriter text = new StringWriter();
        writeAndClose(new JsonWriter(text), value);
        return text.toString();
    }

    /** Streams the value, so an iterable in it may be too large to hold. */
    public static void writeAndClose(JsonWriter out, Object value) {
        try (out) {
            write(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(JsonWriter out, @Nullable Object value) throws IOException {
        if (value == null || (value instanceof Double real && !Double.isFinite(real))) {
            out.nullValue();
        } else if (value instanceof Message message) {
            write(out, fieldsOf(message));
        } else if (value instanceof Json object) {
            write(out, object.fields);
        } else if (value instanceof Map<?, ?> map) {
            out.beginObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(out.name(String.valueOf(entry.getKey())), entry.getValue());
            }
            out.endObject();
        } else if (value instanceof Iterable<?> list) {
            out.beginArray();
            for (Object element : list) {
                write(out, element);
            }
            out.endArray();
        } else if (value instanceof Number number) {
            out.value(number);
        } else if (value instanceof Boolean truth) {
            out.value(truth);
        } else {
            out.value(value.toString());
        }
    }

    private static Json fieldsOf(Message message) {
        Json object = new Json();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            Object value = field.hasPresence() && !message.hasField(field) ? null : message.getField(field);
            object.with(
                    field.getName(), field.isMapField() && value instanceof List<?> entries ? sorted(entries) : value);
        }
        return object;
    }

    private static Map<String, Object> sorted(List<?> mapEntries) {
        Map<String, Object> sorted = new TreeMap<>();
        for (Object each : mapEntries) {
            MapEntry<?, ?> entry = (MapEntry<?, ?>) each;
            sorted.put(entry.getKey().toString(), entry.getValue());
        }
        return sorted;
    }
}
