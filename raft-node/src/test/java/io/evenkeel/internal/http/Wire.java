package io.evenkeel.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A client that sends exactly the bytes it is given, which no HTTP library will. */
final class Wire implements AutoCloseable {
    record Reply(int code, Map<String, String> headers, String body) {}

    private final Socket socket = new Socket();

    Wire(FakeNode node) throws IOException {
        this(node.address());
    }

    Wire(InetSocketAddress address) throws IOException {
        socket.setReceiveBufferSize(64 * 1024);
        socket.setSoTimeout(20_000);
        socket.connect(address);
    }

    static Reply get(FakeNode node, String path) throws IOException {
        return exchange(node, "GET " + path + " HTTP/1.1\r\n\r\n");
    }

    static Reply exchange(FakeNode node, String request) throws IOException {
        try (Wire wire = new Wire(node)) {
            return wire.send(request).reply();
        }
    }

    Wire send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    Reply reply() throws IOException {
        int code = Integer.parseInt(line().substring(9, 12));
        Map<String, String> headers = new TreeMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] nameAndValue = line.split(": ", 2);
            headers.put(nameAndValue[0].toLowerCase(Locale.ROOT), nameAndValue[1]);
        }
        byte[] body = socket.getInputStream().readNBytes(Integer.parseInt(headers.get("content-length")));
        return new Reply(code, headers, new String(body, UTF_8).strip());
    }

    /** Waits for the node to hang up, and returns what it sent first. */
    String rest() throws IOException {
        try {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (SocketException reset) {
            return "";
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = socket.getInputStream().read();
                next != '\n';
                next = socket.getInputStream().read()) {
            if (next < 0) {
                throw new IOException("closed after '" + line + "'");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
