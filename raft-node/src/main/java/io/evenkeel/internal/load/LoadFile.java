package io.evenkeel.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.LoadSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A load that another program keeps in a file: {@code 42}, {@code 42.5}, {@code 42,5} or {@code 42 %}. */
record LoadFile(Path file) implements LoadSource {
    private static final int MAX_BYTES = 1024;
    private static final Pattern FORM =
            Pattern.compile("\"?([+-]?(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:[eE][+-]?\\d++)?)\\h*+%?\"?");

    @Override
    public double load() throws UnknownLoad {
        String text = read().replace("\uFEFF", "").strip();
        if (text.isEmpty()) {
            throw new UnknownLoad(file + " is empty");
        }
        Matcher number = FORM.matcher(text);
        if (!number.matches()) {
            throw new UnknownLoad(file + " should hold one number, 0 to 100, as UTF-8 text");
        }
        return Double.parseDouble(number.group(1).replace(',', '.'));
    }

    private String read() throws UnknownLoad {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new UnknownLoad(file + " does not exist");
        } catch (AccessDeniedException e) {
            throw new UnknownLoad(file + " is not readable by this user");
        } catch (IOException e) {
            throw new UnknownLoad(file + " cannot be read: " + e.getMessage());
        }
        if (bytes.length > MAX_BYTES) {
            throw new UnknownLoad(file + " is larger than " + MAX_BYTES + " bytes; it should hold one number");
        }
        return new String(bytes, UTF_8);
    }
}
