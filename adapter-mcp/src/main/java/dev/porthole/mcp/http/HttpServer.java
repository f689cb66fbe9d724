package dev.porthole.mcp.http;

import dev.porthole.core.PortholeException;
import dev.porthole.core.app.PortholeApp;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.HandlerType;
import io.javalin.util.JavalinException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Javalin, listening for the one endpoint. */
public final class HttpServer implements TeamServer.Running {
    private static final String PATH = "/mcp";

    /** A request holds a thread while it waits, and 256 may wait on each environment. */
    private static final int MAX_THREADS = 4096;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final McpEndpoint endpoint;
    private final Javalin javalin;
    private final URI uri;

    public HttpServer(PortholeApp porthole, TeamServer.Settings settings) {
        String address = addressOf(settings).getHostAddress();
        if (settings.port() < 0 || settings.port() > 65_535) {
            throw PortholeException.invalid(settings.port() + " is not a port.", "Use a number from 1 to 65535.");
        }
        endpoint = new McpEndpoint(porthole, new Origins(settings.allowedOrigins()));
        javalin = Javalin.create(this::configure);
        try {
            javalin.start(address, settings.port());
            uri = new URI("http", null, settings.host(), javalin.port(), PATH, null, null);
        } catch (JavalinException | URISyntaxException cannotListen) {
            close();
            throw PortholeException.invalid(
                    "Porthole cannot listen on " + settings.host() + " port " + settings.port() + ".",
                    "Check that the address is this machine's and that the port is free, or choose another --port.");
        }
    }

    @Override
    public URI uri() {
        return uri;
    }

    @Override
    public void await() throws InterruptedException {
        closed.await();
    }

    @Override
    public void close() {
        endpoint.close();
        javalin.stop();
        closed.countDown();
    }

    private void configure(JavalinConfig config) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        config.jetty.threadPool = new QueuedThreadPool(MAX_THREADS, 4);
        for (HandlerType method : List.of(HandlerType.POST, HandlerType.GET, HandlerType.DELETE, HandlerType.OPTIONS)) {
            config.routes.addHttpHandler(method, PATH, endpoint::handle);
        }
    }

    private static InetAddress addressOf(TeamServer.Settings settings) {
        InetAddress address;
        try {
            address = InetAddress.getByName(settings.host());
        } catch (UnknownHostException unknown) {
            throw PortholeException.invalid(
                    "'" + settings.host() + "' is not an address.", "Give --host an address of this machine.");
        }
        if (!address.isLoopbackAddress() && !settings.behindTlsProxy()) {
            throw PortholeException.invalid(
                    "On " + settings.host() + ", tokens and rows would cross the network unencrypted.",
                    "Listen on 127.0.0.1, or put a proxy that ends TLS in front and add --behind-tls-proxy.");
        }
        return address;
    }
}
