package dev.porthole.mcp.stdio;

import dev.porthole.core.Caller;
import dev.porthole.core.app.PortholeApp;
import dev.porthole.mcp.json.McpJson;
import dev.porthole.mcp.protocol.CallThreads;
import dev.porthole.mcp.protocol.Message;
import dev.porthole.mcp.protocol.Message.Batch;
import dev.porthole.mcp.protocol.Message.Notification;
import dev.porthole.mcp.protocol.Message.Request;
import dev.porthole.mcp.protocol.Protocol;
import dev.porthole.mcp.tools.ToolResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One client's session, from its first line to the end of its input or its output. */
public final class StdioSession {
    private static final Duration UPKEEP_PERIOD = Duration.ofMillis(250);

    private static final long RETRY_MILLIS = 250;

    /** How long a call runs before the output is probed. A killed client ends the input just as a waiting one does. */
    private static final Duration PROBE_AFTER = Duration.ofSeconds(1);

    /** How long cancelled calls get to stop their queries on the server. */
    private static final Duration STOP_WITHIN = Duration.ofSeconds(2);

    /** How long the calls that keep coming are answered, once the process is to end. */
    private static final Duration FALL_QUIET_WITHIN = Duration.ofSeconds(3);

    /** With no message for this long, none is taken to be on its way. */
    private static final Duration QUIET = Duration.ofMillis(50);

    /** How long a message may wait behind a call that was expected to be quick. */
    private static final Duration QUICK = Duration.ofMillis(5);

    private final ExecutorService threads = CallThreads.newPool();
    private final ReadingTurn turn = new ReadingTurn(threads, this::read, QUICK, System::nanoTime);
    private final PortholeApp porthole;
    private final Protocol protocol;
    private final Inbox inbox;
    private final Outbox outbox;
    private final PendingCalls pending;

    // These two are from the classic handshake. A modern request speaks only for itself.
    private volatile String client = Protocol.clientLabel(null);
    private volatile boolean takesQuestions;

    private volatile boolean abandoned;
    private volatile boolean shut;
    private volatile long lastRead = System.nanoTime();
    private volatile boolean inputEnded;

    public StdioSession(PortholeApp porthole, InputStream in, OutputStream out) {
        this.porthole = porthole;
        this.inbox = new Inbox(in);
        this.outbox = new Outbox(out, this::abandon);
        this.pending = new PendingCalls(outbox);
        this.protocol = Protocol.forOneClient(porthole, message -> outbox.send(McpJson.line(message)));
    }

    public void run() {
        threads.execute(this::read);
        try {
            while (true) {
                try {
                    seeThrough();
                    return;
                } catch (OutOfMemoryError forNow) {
                    // A query has filled the heap, and will be told. Even a report would need heap.
                    Thread.sleep(RETRY_MILLIS);
                }
            }
        } catch (InterruptedException stopped) {
            abandon();
            Thread.currentThread().interrupt();
        } finally {
            outbox.close();
        }
    }

    /** The process ends when this does. Any step may find the heap full, so each can be taken again. */
    private void seeThrough() throws InterruptedException {
        while (!awaitEndOfInput()) {
            keepUp();
        }
        windDown();
        while (pending.anyOwed() && !pending.awaitNone(UPKEEP_PERIOD)) {
            keepUp();
        }
        pending.awaitNone(STOP_WITHIN);
        outbox.awaitWritten();
    }

    /** Answers on until the input falls quiet, then takes no more, and waits for the last replies to be written. */
    public void drain() {
        long deadline = System.nanoTime() + FALL_QUIET_WITHIN.toNanos();
        try {
            windDown();
            do {
                pending.awaitNone(Duration.ofNanos(deadline - System.nanoTime()));
                Thread.sleep(QUIET.toMillis());
            } while (System.nanoTime() - lastRead < QUIET.toNanos() && System.nanoTime() - deadline < 0);
            shut = true;
            pending.awaitNone(STOP_WITHIN);
            outbox.awaitWritten(STOP_WITHIN);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends what would otherwise wait for a client that has no more to say. */
    private void windDown() {
        protocol.endSubscriptions();
        porthole.stopAsking();
    }

    /** Reads and answers messages for as long as this thread has the turn. */
    private void read() {
        boolean handedOver = false;
        try {
            for (Message message = nextMessage(); message != null && !shut; message = nextMessage()) {
                lastRead = System.nanoTime();
                hearCancellations(message);
                if (message instanceof Notification) {
                    continue;
                }
                PendingCalls.Pending call = admit(message);
                // Nothing overtakes a handshake or a person's answer, even where a script sends all its lines at once.
                boolean keepsOrder = message instanceof Message.Response
                        || (message instanceof Request request && request.isOpening());
                BooleanSupplier readsOn = keepsOrder ? ReadingTurn.KEPT : turn.offer(inbox.hasMore());
                try {
                    call.answerWith(protocol);
                } catch (OutOfMemoryError unanswered) {
                    // Not even a fault could be sent. This thread may still have the turn, and the input goes on.
                } finally {
                    handedOver = !readsOn.getAsBoolean();
                }
                if (handedOver) {
                    return;
                }
            }
        } catch (IOException | InterruptedException inputLost) {
            abandon();
        } finally {
            if (!handedOver) {
                endInput();
            }
        }
    }

    /** When a query fills the heap, any thread may be the one to run out. The line stays unread, to be tried again. */
    private @Nullable Message nextMessage() throws IOException, InterruptedException {
        outbox.awaitRoom();
        while (true) {
            try {
                return inbox.next();
            } catch (OutOfMemoryError forNow) {
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private PendingCalls.Pending admit(Message message) {
        String name = client;
        if (message instanceof Request request && request.isModern()) {
            name = Protocol.clientLabel(request.clientName());
        } else if (message instanceof Request request && request.isOpening()) {
            name = Protocol.clientLabel(request.clientName());
            client = name;
            takesQuestions = request.offersElicitation();
        }
        PendingCalls.Pending call = pending.add(message, Caller.localAgent(name), takesQuestions);
        if (abandoned) {
            call.caller().cancellation().cancel();
        }
        return call;
    }

    private void hearCancellations(Message message) {
        if (message instanceof Notification notification
                && notification.method().equals("notifications/cancelled")) {
            pending.cancel(notification.params().get("requestId"));
        } else if (message instanceof Batch batch) {
            batch.messages().forEach(this::hearCancellations);
        }
    }

    /** Looks for changed lists and for a client that has gone. */
    private void keepUp() {
        try {
            if (inputEnded) {
                pending.probeIfOwedFor(PROBE_AFTER);
            }
            protocol.announceChanges(Caller.localAgent(client));
        } catch (RuntimeException | StackOverflowError | LinkageError fault) {
            ToolResult.report(fault);
        }
    }

    /** Waits for one period at most. */
    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private synchronized boolean awaitEndOfInput() throws InterruptedException {
        if (!inputEnded) {
            wait(UPKEEP_PERIOD.toMillis());
        }
        return inputEnded;
    }

    private synchronized void endInput() {
        inputEnded = true;
        notifyAll();
    }

    private void abandon() {
        abandoned = true;
        pending.cancelAll();
        endInput();
    }
}
