package io.evenkeel.internal.http;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket. It has one request in a queue at a time, and is not read again until all that it has asked is
 * answered and sent, so a client that asks faster than it reads only holds itself up.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty returns a future from every call; a failure closes the socket.
final class Connection extends SimpleChannelInboundHandler<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** What all connections have in common. Only the HTTP thread touches it. */
    record Shared(
            Routes routes,
            HttpLimits limits,
            OpenConnections<SocketChannel> connections,
            ThrottledQueue probes,
            ThrottledQueue pages) {}

    private final SocketChannel socket;
    private final Shared shared;
    private final Queue<Request> unanswered = new ArrayDeque<>();
    private final Runnable turn = this::answerOldest;
    private @Nullable Future<?> deadline;

    Connection(SocketChannel socket, Shared shared) {
        this.socket = socket;
        this.shared = shared;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        shared.connections().opened(socket, socket.remoteAddress().getAddress()).forEach(SocketChannel::close);
        proceed();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest head) {
            unanswered.add(Request.of(head));
            if (unanswered.size() == 1) {
                queueOf(unanswered.element()).add(turn);
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cancelDeadline();
        shared.connections().closed(socket);
        if (!unanswered.isEmpty()) {
            queueOf(unanswered.element()).remove(turn);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the HTTP connection from {}", socket.remoteAddress(), cause);
        socket.close();
    }

    private void proceed() {
        cancelDeadline();
        Runnable close = socket::close;
        deadline = socket.eventLoop().schedule(close, shared.limits().patience().toMillis(), TimeUnit.MILLISECONDS);
        if (unanswered.isEmpty()) {
            socket.read();
        } else {
            queueOf(unanswered.element()).add(turn);
        }
    }

    private void answerOldest() {
        Request request = unanswered.element();
        boolean keepAlive = request instanceof Request.Read read && read.keepAlive();
        FullHttpResponse response = answer(request);
        response.headers()
                .set(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
        int bytes = response.content().readableBytes();
        ChannelFuture sent = socket.writeAndFlush(response);
        if (!sent.isDone()) {
            shared.connections().holds(socket, bytes).forEach(SocketChannel::close);
        }
        sent.addListener(result -> {
            if (result.isSuccess() && keepAlive) {
                shared.connections().holds(socket, 0).forEach(SocketChannel::close);
                unanswered.remove();
                proceed();
            } else {
                socket.close();
            }
        });
    }

    private FullHttpResponse answer(Request request) {
        if (request instanceof Request.Refused refused) {
            return Responses.error(refused.code(), refused.cause());
        }
        try {
            return shared.routes().answer((Request.Read) request);
        } catch (RuntimeException | LinkageError e) {
            // Not a warning, which any client could then repeat until the log was full.
            LOG.debug("Could not answer an HTTP request", e);
            return Responses.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, e.toString());
        }
    }

    private ThrottledQueue queueOf(Request request) {
        return request instanceof Request.Read read && Routes.isProbe(read.path()) ? shared.probes() : shared.pages();
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
