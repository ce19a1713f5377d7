package io.evenkeel.internal.http;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A request as far as it matters here: something to read, or a refusal after which the connection is closed. */
sealed interface Request {
    record Read(String path, Map<String, List<String>> parameters, boolean keepAlive) implements Request {}

    record Refused(HttpResponseStatus code, String cause) implements Request {}

    static Request of(HttpRequest head) {
        if (head.decoderResult().isFailure()) {
            return unreadable(head.decoderResult().cause());
        }
        // OPTIONS is answered like GET, because HAProxy checks with it unless told otherwise.
        if (!List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS).contains(head.method())) {
            return new Refused(HttpResponseStatus.METHOD_NOT_ALLOWED, "this port is read-only; use GET");
        }
        if (HttpUtil.getContentLength(head, 0L) > 0 || HttpUtil.isTransferEncodingChunked(head)) {
            return new Refused(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "a request may not have a body");
        }
        try {
            QueryStringDecoder target = new QueryStringDecoder(URI.create(head.uri()));
            return new Read(target.path(), target.parameters(), HttpUtil.isKeepAlive(head));
        } catch (IllegalArgumentException e) {
            return new Refused(HttpResponseStatus.BAD_REQUEST, "the path is not a valid URI");
        }
    }

    private static Refused unreadable(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return new Refused(
                    HttpResponseStatus.REQUEST_URI_TOO_LONG,
                    "the request line is longer than " + HttpLimits.LINE_BYTES + " bytes");
        }
        if (cause instanceof TooLongHttpHeaderException) {
            return new Refused(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "the headers are longer than " + HttpLimits.HEADER_BYTES + " bytes");
        }
        return new Refused(HttpResponseStatus.BAD_REQUEST, "this port speaks plain HTTP/1.1, without TLS or gRPC");
    }
}
