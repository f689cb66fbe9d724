package dev.porthole.mcp;

import static dev.porthole.mcp.Conversation.answer;
import static dev.porthole.mcp.Conversation.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.porthole.mcp.protocol.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StdioServerTest extends ConversationTestBase {
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":%s,\"method\":\"ping\"}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            not json                                                    | -32700
            {"jsonrpc":"2.0","id":1,"method":"ping"                     | -32700
            {"jsonrpc":"2.0","id":1,"method":"ping"} {}                 | -32700
            {"jsonrpc":"2.0","id":1e99999999999,"method":"ping"}        | -32700
            42                                                          | -32600
            []                                                          | -32600
            {"jsonrpc":"2.0","id":1}                                    | -32600
            {"jsonrpc":"2.0","id":null,"method":"ping"}                 | -32600
            {"jsonrpc":"1.0","id":1,"method":"ping"}                    | -32600
            {"jsonrpc":"2.0","id":1,"method":"dance"}                   | -32601
            {"jsonrpc":"2.0","id":1,"method":"tools/call"}              | -32602
            {"jsonrpc":"2.0","id":1,"method":"tools/call","params":[1]} | -32602
            """)
    void aBadLineGetsAnErrorAndTheServerGoesOn(String line, int code) throws IOException {
        client.write(line + "\n");

        assertThat(client.receive().at("/error/code").asInt()).isEqualTo(code);
        assertThat(client.request("ping", Map.of()).get("result")).isEmpty();
    }

    @Test
    void aMessageOfTooManyPartsIsRefused() throws IOException {
        for (String line :
                List.of("[".repeat(100_000), "[" + "{},".repeat(1_000_000) + "{}]", "[" + "1,".repeat(100) + "1]")) {
            client.write(line + "\n");

            assertThat(client.receive().at("/error/code").asInt()).isIn(-32700, -32600);
        }
    }

    @Test
    void nothingOvertakesTheHandshake() throws IOException {
        backstage.configDelay = Duration.ofMillis(50);

        client.write("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\"}\n" + PING.formatted(2) + "\n");

        assertThat(client.receive().get("id").asInt()).isEqualTo(1);
    }

    @Test
    void blankLinesResponsesAndUnknownNotificationsGetNoReply() throws IOException {
        client.write("\n \r\n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n{\"jsonrpc\":\"2.0\",\"method\":\"x\"}\n");

        assertThat(client.request("ping", Map.of()).has("result")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "\"7\"", "\"é\"", "9007199254740993", "123456789012345678901234567890", "1.5"})
    void anIdComesBackAsItWasSent(String id) throws IOException {
        client.write(PING.formatted(id) + "\r\n");

        assertThat(client.replies.readLine()).isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":{}}");
    }

    @Test
    void aByteOrderMarkAndAMissingLastLineFeedDoNoHarm() throws IOException {
        client.write("\uFEFF" + PING.formatted(1));
        client.requests.close();

        assertThat(client.receive().has("result")).isTrue();
    }

    @Test
    void textSurvivesBothEscapings() throws IOException {
        String text = "\"q\" \\ \n \t \u0001 é 漢 😀 \u2028";

        JsonNode answer = answer(client.request("tools/call", query(text)));

        assertThat(answer.at("/rows/0/0").asText()).isEqualTo(text);
    }

    @Test
    void aBatchIsAnsweredAsOne() throws IOException {
        client.write(
                "[" + PING.formatted(1) + ",{\"jsonrpc\":\"2.0\",\"method\":\"x\"},7," + PING.formatted(2) + "]\n");

        assertThat(client.receive())
                .extracting(reply -> reply.path("id").asInt() + " " + reply.has("result"))
                .containsExactly("1 true", "0 false", "2 true");
    }

    @Test
    void anOversizedCallIsRefusedUnderItsOwnIdThoughThatComesLast() throws IOException {
        client.write("{\"method\":\"tools/call\",\"params\":{\"name\":\"query\",\"arguments\":{\"sql\":\"");
        byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
        // More than this JVM's heap.
        for (int i = 0; i < 520; i++) {
            client.requests.write(megabyte);
        }
        client.write("\"}},\"jsonrpc\":\"2.0\",\"id\":77}\n" + PING.formatted(78) + "\n");

        Map<Integer, JsonNode> replies = receive(2);
        assertThat(answer(replies.get(77)).at("/error/message").asText()).contains("4 MiB");
        assertThat(replies.get(78).has("result")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"0, true", "1, false"})
    void theSizeLimitIsExact(int beyond, boolean isAnswered) throws IOException {
        String ping = PING.formatted(1);
        client.write(" ".repeat(Message.MAX_BYTES - ping.length() + beyond) + ping + "\n");

        JsonNode reply = client.receive();

        assertThat(reply.path("id").asInt()).isEqualTo(1);
        assertThat(reply.has("result")).isEqualTo(isAnswered);
    }

    @Test
    void callsNeverWaitBehindOneAnother() throws Exception {
        List<Backstage.Waiting> running = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            client.post("tools/call", query(Backstage.WAIT));
        }
        while (running.size() < 300) {
            running.add(backstage.nextWaiting());
        }

        assertThat(answer(client.request("tools/call", query("quick"))).has("rows"))
                .isTrue();
        running.forEach(Backstage.Waiting::release);
        assertThat(receive(300)).hasSize(300);
    }

    @Test
    void aClientMaySendEverythingBeforeItReadsAnything() throws IOException {
        for (int id = 1; id <= 2000; id++) {
            client.post("tools/call", query("call " + id));
        }

        for (Map.Entry<Integer, JsonNode> reply : receive(2000).entrySet()) {
            assertThat(answer(reply.getValue()).at("/rows/0/0").asText()).isEqualTo("call " + reply.getKey());
        }
    }

    @Test
    void aCancelledCallStopsAloneAndGetsNoReply() throws Exception {
        int doomed = client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting first = backstage.nextWaiting();
        int spared = client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting second = backstage.nextWaiting();

        client.sendNotification("notifications/cancelled", Map.of("requestId", doomed));
        first.assertCancelled();
        second.release();
        client.requests.close();

        assertThat(client.receive().get("id").asInt()).isEqualTo(spared);
        assertThat(client.replies.readLine()).isNull();
    }

    @Test
    void aSlowCallThatFollowsQuickOnesHoldsNothingUp() throws Exception {
        for (int round = 0; round < 20; round++) {
            for (int ping = 0; ping < round; ping++) {
                assertThat(client.request("ping", Map.of()).has("result")).isTrue();
            }
            int slow = client.post("tools/call", query(Backstage.WAIT));
            Backstage.Waiting waiting = backstage.nextWaiting();

            client.sendNotification("notifications/cancelled", Map.of("requestId", slow));

            waiting.assertCancelled();
        }
    }

    @Test
    void whatIsPendingAtTheEndOfInputIsStillAnswered() throws Exception {
        client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting running = backstage.nextWaiting();
        client.requests.close();

        assertThat(client.replies.read()).as("the probe").isEqualTo(' ');
        running.release();

        assertThat(answer(client.receive()).has("rows")).isTrue();
        client.assertEnded();
    }

    @Test
    void theOutputDoesNotEndInTheProbeOfACancelledCall() throws Exception {
        int id = client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting running = backstage.nextWaiting();
        // It has to run for longer than a call does before a probe, and nothing shows that time has passed.
        assertThat(running.wasCancelled()).failsWithin(Duration.ofMillis(1_400));

        client.sendNotification("notifications/cancelled", Map.of("requestId", id));
        client.requests.close();

        assertThat(client.replies.read()).isEqualTo(-1);
    }

    @Test
    @Timeout(30)
    void theSessionOutlastsAHeapTooFullToReportIt() throws IOException {
        client.request("tools/list", Map.of());

        backstage.configErrors.add(Backstage.unreportable());
        while (!backstage.configErrors.isEmpty()) {
            client.request("ping", Map.of());
        }

        assertThat(client.request("ping", Map.of()).has("result")).isTrue();
    }

    @Test
    void theSessionOutlastsAQuickCallThatTheHeapIsTooFullToAnswer() throws IOException {
        for (int round = 0; round < 20; round++) {
            client.post("tools/call", query(Backstage.EXHAUST_ALL));

            for (int ping = 0; ping < 10; ping++) {
                assertThat(client.request("ping", Map.of()).has("result")).isTrue();
            }
        }
    }

    @Test
    void aVanishedClientsCallsAreCancelled() throws Exception {
        client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting running = backstage.nextWaiting();

        client.replies.close();
        client.requests.close();

        running.assertCancelled();
        client.assertEnded();
    }

    @Test
    void progressIsSentOnlyToAClientThatAsksForIt() throws Exception {
        client.post("tools/call", query(Backstage.WAIT));
        Backstage.Waiting silent = backstage.nextWaiting();
        silent.call().caller().progress().report(1, "bytes");
        Map<String, Object> params = new HashMap<>(query(Backstage.WAIT));
        params.put("_meta", Map.of("progressToken", "p"));
        client.post("tools/call", params);
        Backstage.Waiting reporting = backstage.nextWaiting();

        reporting.call().caller().progress().report(2048, "bytes");

        assertThat(client.receive()).hasToString("""
                {"jsonrpc":"2.0","method":"notifications/progress",\
                "params":{"progressToken":"p","progress":2048,"message":"2048 bytes"}}""");
    }

    private Map<Integer, JsonNode> receive(int count) throws IOException {
        Map<Integer, JsonNode> replies = new HashMap<>();
        for (int i = 0; i < count; i++) {
            JsonNode reply = client.receive();
            assertThat(replies.put(reply.get("id").asInt(), reply)).isNull();
        }
        return replies;
    }
}
