package dev.porthole.mcp.stdio;

import dev.porthole.mcp.protocol.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Cuts the input into messages, one a line. One thread at a time uses it. */
final class Inbox {
    private static final int USUAL_CAPACITY = 16 * 1024;

    private final InputStream in;
    private byte[] buffer = new byte[USUAL_CAPACITY];
    private int start;
    private int end;

    Inbox(InputStream in) {
        this.in = in;
    }

    /** Waits for the next message; null at the end of the input. */
    @Nullable
    Message next() throws IOException {
        int length = 0;
        while (true) {
            length = lineEnd(start + length) - start;
            if (length > Message.MAX_BYTES) {
                return skipOversized();
            }
            if (start + length < end) {
                return take(length, length + 1);
            }
            if (!fill()) {
                return length == 0 ? null : take(length, length);
            }
        }
    }

    /** Whether anything beyond the last message has been read. */
    boolean hasMore() {
        return start < end;
    }

    /** Where the next line feed is, or else the end of what has been read. */
    private int lineEnd(int from) {
        byte[] bytes = buffer;
        int position = from;
        while (position < end && bytes[position] != '\n') {
            position++;
        }
        return position;
    }

    private Message take(int length, int consumed) {
        Message message = Message.parse(buffer, start, length);
        start += consumed;
        return message;
    }

    /** Reads more, into a buffer that grows for a long line and shrinks after it. */
    private boolean fill() throws IOException {
        int kept = end - start;
        if (start > 0 || kept == buffer.length) {
            int capacity = Math.max(USUAL_CAPACITY, Math.min(2 * kept, Message.MAX_BYTES + 1));
            byte[] target = capacity == buffer.length ? buffer : new byte[capacity];
            System.arraycopy(buffer, start, target, 0, kept);
            buffer = target;
            start = 0;
            end = kept;
        }
        int count = in.read(buffer, end, buffer.length - end);
        end += Math.max(count, 0);
        return count >= 0;
    }

    private Message skipOversized() throws IOException {
        InputStream line = new RestOfLine();
        Message message = Message.skim(line);
        line.transferTo(OutputStream.nullOutputStream());
        return message;
    }

    /** The current line as a stream, which passes through the buffer and is not kept. */
    @SuppressWarnings("InputStreamSlowMultibyteRead") // Each byte has to be looked at, and comes from the buffer.
    private final class RestOfLine extends InputStream {
        private int last;

        @Override
        public int read() throws IOException {
            boolean ended = last == '\n' || last < 0 || (start == end && !fill());
            last = ended ? -1 : Byte.toUnsignedInt(buffer[start++]);
            return last;
        }
    }
}
