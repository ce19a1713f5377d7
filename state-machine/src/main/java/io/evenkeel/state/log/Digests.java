package io.evenkeel.state.log;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Hashes messages by their fields, since the bytes that protobuf writes for one may differ between its releases. */
public final class Digests {
    private Digests() {}

    public static byte[] hash(byte[] prefix, Message message) {
        MessageDigest sha;
        try {
            sha = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
        sha.update(prefix);
        add(sha, message);
        return sha.digest();
    }

    /** A field that is not set adds nothing, so a new field leaves the hashes of old states as they were. */
    private static void addFields(MessageDigest sha, Message message) {
        message.getAllFields().entrySet().stream()
                .sorted(Comparator.comparingInt(field -> field.getKey().getNumber()))
                .forEach(field -> {
                    addNumber(sha, field.getKey().getNumber());
                    add(sha, field.getKey().isMapField() ? byKey((List<?>) field.getValue()) : field.getValue());
                });
        addNumber(sha, 0);
    }

    /** Keys and values in turn, in the order of the keys. */
    private static List<Object> byKey(List<?> entries) {
        SortedMap<String, Object> sorted = new TreeMap<>();
        for (Object entry : entries) {
            Message pair = (Message) entry;
            Descriptors.Descriptor type = pair.getDescriptorForType();
            sorted.put(pair.getField(type.findFieldByNumber(1)).toString(), pair.getField(type.findFieldByNumber(2)));
        }
        List<Object> flat = new ArrayList<>();
        sorted.forEach((key, value) -> Collections.addAll(flat, key, value));
        return flat;
    }

    private static void add(MessageDigest sha, Object value) {
        if (value instanceof Message message) {
            addFields(sha, message);
        } else if (value instanceof List<?> list) {
            addNumber(sha, list.size());
            list.forEach(item -> add(sha, item));
        } else if (value instanceof String text) {
            addBytes(sha, text.getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof ByteString bytes) {
            addBytes(sha, bytes.toByteArray());
        } else if (value instanceof Boolean flag) {
            addNumber(sha, flag ? 1 : 0);
        } else if (value instanceof Double number) {
            addNumber(sha, Double.doubleToLongBits(number));
        } else if (value instanceof Long || value instanceof Integer) {
            addNumber(sha, ((Number) value).longValue());
        } else {
            throw new IllegalArgumentException("no hash is defined for a " + value.getClass());
        }
    }

    private static void addBytes(MessageDigest sha, byte[] bytes) {
        addNumber(sha, bytes.length);
        sha.update(bytes);
    }

    private static void addNumber(MessageDigest sha, long number) {
        sha.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }
}
