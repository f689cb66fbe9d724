package dev.porthole.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.mcp.json.McpJson;
import dev.porthole.mcp.protocol.Message.Request;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ClassicSessionTest {
    @Test
    void aHandlerCanPutAQuestionToTheClient() throws Exception {
        McpRequestHandler<?> asking = (client, params) -> client.createElicitation(
                        McpSchema.ElicitFormRequest.builder("Go on?", Map.of("type", "object"))
                                .build())
                .map(ElicitResult::action);
        BlockingQueue<Object> toClient = new LinkedBlockingQueue<>();
        ClassicSession session = new ClassicSession(SdkLimitsTest.HANDSHAKE, Map.of("ask", asking), toClient::add);
        session.reply(
                new Request(1, "initialize", Map.of("capabilities", Map.of("elicitation", Map.of()))),
                McpTransportContext.EMPTY);

        CompletableFuture<Reply> reply = CompletableFuture.supplyAsync(
                () -> session.reply(new Request(2, "ask", Map.of()), McpTransportContext.EMPTY));
        McpSchema.JSONRPCRequest question = (McpSchema.JSONRPCRequest) toClient.take();
        byte[] answer =
                McpJson.line(Map.of("jsonrpc", "2.0", "id", question.id(), "result", Map.of("action", "decline")));
        session.hear((Message.Response) Message.parse(answer, 0, answer.length));

        assertThat(new String(McpJson.line(question), UTF_8)).contains("elicitation/create", "Go on?");
        assertThat(reply.get().result()).isEqualTo(ElicitResult.Action.DECLINE);
    }
}
