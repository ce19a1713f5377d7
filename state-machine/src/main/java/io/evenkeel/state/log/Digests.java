package io.evenkeel.state.log;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Hashes messages by their fields, since protobuf may write those, and a map's entries, in any order. It reads the
 * encoded form, which costs a fraction of reflection. The hash shows up accidents; it would not stop a forger.
 */
public final class Digests {
    public static final int BYTES = Long.BYTES;

    private Digests() {}

    public static byte[] hash(byte[] prefix, Message message) {
        try {
            long fields =
                    hashFields(CodedInputStream.newInstance(message.toByteArray()), message.getDescriptorForType());
            long hash = mix(hashBytes(CodedInputStream.newInstance(prefix)), fields);
            return ByteBuffer.allocate(BYTES).putLong(hash).array();
        } catch (IOException e) {
            throw new IllegalStateException("protobuf cannot read what it wrote", e);
        }
    }

    /** A field that is not set adds nothing, so a new field leaves the hashes of old states as they were. */
    private static long hashFields(CodedInputStream in, Descriptor type) throws IOException {
        long sum = 0;
        int[] seen = new int[type.getFields().size()];
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            int position = field.isMapField() ? 0 : seen[field.getIndex()]++;
            sum += mix(mix(field.getNumber(), position), hashValue(in, tag, field));
        }
        return sum;
    }

    private static long hashValue(CodedInputStream in, int tag, FieldDescriptor field) throws IOException {
        return switch (WireFormat.getTagWireType(tag)) {
            case WireFormat.WIRETYPE_VARINT -> in.readInt64();
            case WireFormat.WIRETYPE_FIXED64 -> in.readFixed64();
            case WireFormat.WIRETYPE_FIXED32 -> in.readFixed32();
            default -> {
                int outer = in.pushLimit(in.readInt32());
                long hash = field.getType() == FieldDescriptor.Type.MESSAGE
                        ? hashFields(in, field.getMessageType())
                        : hashBytes(in);
                in.popLimit(outer);
                yield hash;
            }
        };
    }

    private static long hashBytes(CodedInputStream in) throws IOException {
        long hash = 0;
        while (!in.isAtEnd()) {
            hash = mix(hash, in.readRawByte());
        }
        return hash;
    }

    /** The constants are SplitMix64's. */
    private static long mix(long hash, long value) {
        long bits = (hash + 1) * 0x9e3779b97f4a7c15L + value;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
