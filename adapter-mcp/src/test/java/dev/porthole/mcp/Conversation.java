package dev.porthole.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.porthole.core.app.PortholeApp;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The client's end of a {@link StdioServer} that runs in this JVM, over real pipes. */
final class Conversation implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final ObjectMapper JSON = new ObjectMapper();
    static final Map<String, Object> MODERN = Map.of(
            "io.modelcontextprotocol/protocolVersion", "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities", Map.of(),
            "io.modelcontextprotocol/clientInfo", Map.of("name", "modern-client", "version", "1"));

    final OutputStream requests;
    final BufferedReader replies;
    private final CompletableFuture<Void> served;
    private int lastId;

    Conversation(PortholeApp porthole) throws IOException {
        Pipe up = Pipe.open();
        Pipe down = Pipe.open();
        requests = Channels.newOutputStream(up.sink());
        replies = new BufferedReader(Channels.newReader(down.source(), UTF_8));
        served = CompletableFuture.runAsync(
                () -> {
                    try (OutputStream out = Channels.newOutputStream(down.sink())) {
                        new StdioServer(porthole).serve(Channels.newInputStream(up.source()), out);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                work -> new Thread(work).start());
    }

    static Map<String, Object> query(String sql) {
        return Map.of("name", "query", "arguments", Map.of("env", "shop", "sql", sql));
    }

    /** The JSON in a tool result's text. */
    static JsonNode answer(JsonNode reply) throws IOException {
        return JSON.readTree(reply.at("/result/content/0/text").asText());
    }

    JsonNode initialize(String revision) throws IOException {
        Map<String, Object> client = Map.of("name", "classic-client", "version", "1");
        JsonNode reply = request(
                "initialize", Map.of("protocolVersion", revision, "capabilities", Map.of(), "clientInfo", client));
        sendNotification("notifications/initialized", Map.of());
        return reply.get("result");
    }

    JsonNode call(String tool, Map<String, ?> arguments) throws IOException {
        return answer(request("tools/call", Map.of("name", tool, "arguments", arguments)));
    }

    /** Sends a request, whose reply must be the next message. */
    JsonNode request(String method, Map<String, ?> params) throws IOException {
        int id = post(method, params);
        JsonNode reply = receive();
        assertThat(reply.path("id").asInt()).as("%s", reply).isEqualTo(id);
        return reply;
    }

    int post(String method, Map<String, ?> params) throws IOException {
        write(JSON.writeValueAsString(Map.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", params))
                + "\n");
        return lastId;
    }

    void sendNotification(String method, Map<String, ?> params) throws IOException {
        write(JSON.writeValueAsString(Map.of("jsonrpc", "2.0", "method", method, "params", params)) + "\n");
    }

    void write(String text) throws IOException {
        requests.write(text.getBytes(UTF_8));
    }

    JsonNode receive() throws IOException {
        return JSON.readTree(requireNonNull(replies.readLine(), "the server ended"));
    }

    void assertEnded() {
        assertThat(served).succeedsWithin(PATIENCE);
    }

    @Override
    public void close() throws IOException {
        requests.close();
        replies.close();
        assertEnded();
    }
}
