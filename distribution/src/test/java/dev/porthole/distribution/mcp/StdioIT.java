package dev.porthole.distribution.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.porthole.distribution.testing.McpClient;
import dev.porthole.distribution.testing.Sandbox;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestServer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent's sessions with the launcher. */
class StdioIT {
    private static final Map<String, Object> SAVED = Map.of(
            "note",
            Map.of(
                    "description", "One note",
                    "sql", "SELECT body FROM notes WHERE id = :id",
                    "parameters", Map.of("id", "integer")));

    @TempDir
    private Path folder;

    @Test
    void aFirstSessionGoesFromSearchToRowsWithoutLoadingWhatItDoesNotUse() throws IOException {
        Path classes = folder.resolve("classes.log");
        // From JDK 25 on, a class cache loads every class that it holds.
        Sandbox porthole = new Sandbox(folder)
                .with("PORTHOLE_CACHE", "off")
                .with("PORTHOLE_JAVA_OPTS", "-Xlog:class+load:file=classes.log");
        try (McpClient client = McpClient.start(porthole.command("mcp"))) {
            assertThat(client.initialize().path("instructions").asText()).contains("demo (SQLite)");
            assertThat(client.toolNames()).containsExactly("query", "explore", "system");

            assertThat(text(client, "explore", "action", "search_objects", "search", "order", "types", "table, view"))
                    .contains("orders");
            assertThat(text(client, "explore", "action", "schema", "table", List.of("orders", "customers")))
                    .contains("orders", "customers", "email");
            assertThat(text(client, "query", "sql", "SELECT email FROM customers", "maxRows", "2"))
                    .contains("<email:", "\"rowCount\":2", "\"truncated\":true");
            assertThat(text(client, "query", "sql", "SELECT * FROM orders", "action", "explain"))
                    .containsIgnoringCase("scan");
            assertThat(text(client, "system", "action", "test")).contains("demo");
            assertThat(client.finish()).isEqualTo(new Sandbox.Outcome(0, "", ""));
        }
        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.contains("] com.google.inject.Injector "))
                .anyMatch(line -> line.contains("] io.modelcontextprotocol.spec.McpServerSession "))
                .noneMatch(line -> line.contains("] io.javalin."));
    }

    @Test
    void grantsComeAndGoWithoutARestart() throws IOException {
        Path backups = Files.createDirectory(folder.resolve("backups"));
        try (TestDatabase database = TestServer.SQLITE.newDatabase()) {
            database.run("CREATE TABLE notes (id int, body text)");
            Map<String, Object> plain = Map.of(
                    "engine",
                    "sqlite",
                    "path",
                    database.endpoint(TestDatabase.Login.OWNER).address());
            Map<String, Object> granted = new HashMap<>(plain);
            granted.put("write", true);
            granted.put("backupDir", backups.toString());
            granted.put("queries", SAVED);
            Map<String, String> insert = Map.of("env", "dev", "sql", "INSERT INTO notes VALUES (7, 'seven')");
            Sandbox porthole = new Sandbox(folder).withEnvironments(Map.of("dev", plain));
            try (McpClient client = porthole.mcp()) {
                assertThat(client.toolNames()).hasSize(3);
                assertThat(client.call("execute", insert).errorCode()).isEqualTo("not_allowed");
                assertThat(client.call("backup", Map.of("env", "dev")).errorCode())
                        .isEqualTo("not_allowed");

                porthole.withEnvironments(Map.of("dev", granted));
                client.receive(message -> isNotification(message, "tools/list_changed"));

                assertThat(client.toolNames()).endsWith("execute", "backup", "dev_note");
                assertThat(client.call("execute", insert).isError()).isFalse();
                assertThat(client.call("dev_note", Map.of("id", "7")).text()).contains("[[\"seven\"]]");
                int backup = client.post(
                        "tools/call",
                        Map.of(
                                "name", "backup",
                                "arguments", Map.of("env", "dev", "outputPath", "copy.db"),
                                "_meta", Map.of("progressToken", 1)));
                assertThat(client.result(backup).text()).contains("copy.db");
                assertThat(client.receive(message -> isNotification(message, "progress"))
                                .at("/params/progressToken")
                                .asInt())
                        .isEqualTo(1);
                assertThat(backups.resolve("copy.db")).isNotEmptyFile();

                porthole.withEnvironments(Map.of("dev", plain));
                assertThat(client.call("execute", insert).errorCode()).isEqualTo("not_allowed");
            }
        }
    }

    @Test
    void aVanishedClientLeavesNoQueryRunning() throws Exception {
        try (Shop shop = new Shop()) {
            Process server = new Sandbox(folder)
                    .with("PORTHOLE_SHOP_URL", shop.url())
                    .with("PORTHOLE_SHOP_TIMEOUT", "120")
                    .command("mcp")
                    .start();
            try {
                try (Writer requests = server.outputWriter(UTF_8)) {
                    requests.write("""
                            {"jsonrpc":"2.0","id":1,"method":"tools/call",\
                            "params":{"name":"query","arguments":{"env":"shop","sql":"%s"}}}
                            """.formatted(Shop.SLOW));
                }
                shop.awaitSlowQueries(1);

                server.getInputStream().close();

                shop.awaitSlowQueries(0);
                assertThat(server.onExit()).succeedsWithin(Duration.ofSeconds(20));
            } finally {
                server.destroyForcibly();
            }
        }
    }

    private static boolean isNotification(JsonNode message, String name) {
        return message.path("method").asText().equals("notifications/" + name);
    }

    private static String text(McpClient client, String tool, Object... namesAndValues) {
        Map<String, Object> arguments = new HashMap<>(Map.of("env", "demo"));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        McpClient.Result result = client.call(tool, arguments);
        assertThat(result.isError()).as(result.text()).isFalse();
        return result.text();
    }
}
