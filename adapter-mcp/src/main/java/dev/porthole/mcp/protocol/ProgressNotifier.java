package dev.porthole.mcp.protocol;

import dev.porthole.core.Caller;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.concurrent.TimeUnit;

/** Passes a call's progress on to a client that asked for it, a few times a second at most. */
final class ProgressNotifier implements Caller.Progress {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private record Params(Object progressToken, long progress, String message) {}

    private final Object token;
    private final Exchange exchange;
    private long reported = -1;
    private long reportedAt = System.nanoTime() - QUIET_NANOS;

    ProgressNotifier(Object token, Exchange exchange) {
        this.token = token;
        this.exchange = exchange;
    }

    @Override
    public synchronized void report(long done, String unit) {
        long now = System.nanoTime();
        if (done > reported && now - reportedAt >= QUIET_NANOS) {
            reported = done;
            reportedAt = now;
            exchange.send(new McpSchema.JSONRPCNotification(
                    McpSchema.METHOD_NOTIFICATION_PROGRESS, new Params(token, done, done + " " + unit)));
        }
    }
}
