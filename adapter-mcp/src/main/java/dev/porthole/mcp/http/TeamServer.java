package dev.porthole.mcp.http;

import dev.porthole.core.PortholeException;
import dev.porthole.core.app.PortholeApp;
import jakarta.inject.Inject;
import java.net.URI;
import java.util.List;

/** Serves MCP over Streamable HTTP to whoever has a token, so that the database passwords stay on one machine. */
public final class TeamServer {
    private final PortholeApp porthole;

    /**
     * Where to listen, and for whom.
     *
     * @param port 0 for any free one
     * @param behindTlsProxy whether TLS ends in a proxy before this server, without which the host must be loopback
     * @param allowedOrigins the web pages that may call, such as {@code https://chat.example.com}
     */
    public record Settings(String host, int port, boolean behindTlsProxy, List<String> allowedOrigins) {
        public Settings {
            allowedOrigins = List.copyOf(allowedOrigins);
        }
    }

    /** A server that is listening. */
    public interface Running extends AutoCloseable {
        /** The MCP endpoint. */
        URI uri();

        /** Waits until the server is closed. */
        void await() throws InterruptedException;

        /** Stops listening, and cancels the calls that are running. */
        @Override
        void close();
    }

    @Inject
    public TeamServer(PortholeApp porthole) {
        this.porthole = porthole;
    }

    /** Starts to listen, or throws a {@link PortholeException} that says why it cannot. */
    public Running start(Settings settings) {
        return new HttpServer(porthole, settings);
    }
}
