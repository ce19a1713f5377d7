package io.evenkeel.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;

/** The text of a file under /proc or /sys. Whatever is missing from it or malformed is an unknown load. */
record KernelFile(Path path, String text) {
    static KernelFile read(Path path) throws UnknownLoad {
        try (InputStream in = new FileInputStream(path.toFile())) {
            // Not readAllBytes, whose 8 KB for each small file would be a third of all that an idle node allocates.
            ByteArrayOutputStream text = new ByteArrayOutputStream(0);
            byte[] part = new byte[512];
            for (int count = in.read(part); count >= 0; count = in.read(part)) {
                text.write(part, 0, count);
            }
            return new KernelFile(path, text.toString(UTF_8));
        } catch (IOException e) {
            throw new UnknownLoad("cannot read " + e.getMessage());
        }
    }

    /** Empty if there is no such file, which is how the kernel says that a feature is off. */
    static Optional<KernelFile> find(Path path) throws UnknownLoad {
        return path.toFile().exists() ? Optional.of(read(path)) : Optional.empty();
    }

    static List<String> split(String text, String separators) {
        List<String> words = new ArrayList<>();
        StringTokenizer tokens = new StringTokenizer(text, separators);
        while (tokens.hasMoreTokens()) {
            words.add(tokens.nextToken());
        }
        return words;
    }

    List<String> lines() {
        return split(text, "\n");
    }

    List<String> words() {
        return split(text, " \t\n");
    }

    /** The words that follow {@code label} on the first line that begins with it. */
    List<String> after(String label) throws UnknownLoad {
        int start = text.startsWith(label) ? 0 : text.indexOf("\n" + label) + 1;
        if (!text.startsWith(label, start)) {
            throw malformed();
        }
        int end = text.indexOf('\n', start);
        return split(text.substring(start + label.length(), end < 0 ? text.length() : end), " \t=");
    }

    long number() throws UnknownLoad {
        return number(words(), 0);
    }

    long numberAfter(String label) throws UnknownLoad {
        return number(after(label), 0);
    }

    long number(List<String> words, int index) throws UnknownLoad {
        try {
            return Long.parseLong(words.get(index));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw malformed();
        }
    }

    UnknownLoad malformed() {
        return new UnknownLoad("cannot make sense of " + path);
    }
}
