package io.evenkeel.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.util.Date;

/** Responses, with the headers that all of them carry. */
final class Responses {
    /** The dashboard may load its own files and ask its own node, and cannot turn a string into markup or script. */
    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    private Responses() {}

    static FullHttpResponse json(HttpResponseStatus code, Object value) {
        return of(code, "application/json", (Json.of(value) + "\n").getBytes(UTF_8));
    }

    static FullHttpResponse error(HttpResponseStatus code, String cause) {
        return json(code, new Json().with("error", cause));
    }

    static FullHttpResponse of(HttpResponseStatus code, String contentType, byte[] body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, code, Unpooled.wrappedBuffer(body));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
                .set(HttpHeaderNames.DATE, Date.from(Instant.now()))
                // A stored answer from /leader would be a second leader.
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set(HttpHeaderNames.ALLOW, "GET, HEAD, OPTIONS")
                .set("x-content-type-options", "nosniff");
        if (contentType.startsWith("text/html")) {
            response.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY);
        }
        return response;
    }
}
