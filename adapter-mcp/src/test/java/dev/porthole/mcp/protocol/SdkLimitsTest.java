package dev.porthole.mcp.protocol;

import static dev.porthole.mcp.json.McpJson.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.server.McpInitRequestHandler;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What the SDK cannot do, each named for the piece that does it instead. When one fails, that piece can go. */
class SdkLimitsTest {
    static final McpInitRequestHandler HANDSHAKE = request -> Mono.just(new McpSchema.InitializeResult(
            "2025-11-25",
            McpSchema.ServerCapabilities.builder().build(),
            McpSchema.Implementation.builder("server", "1").build(),
            null,
            null));
    private static final JSONRPCNotification INITIALIZED = new JSONRPCNotification("notifications/initialized");

    private final List<JSONRPCMessage> sent = new ArrayList<>();

    @Test
    void protocolRoutesBecauseTheModernServerRefusesAHandshake() {
        McpTransportResponse response = io.modelcontextprotocol.modern.server.McpServer.builder()
                .serverInfo(io.modelcontextprotocol.modern.McpSchema.Implementation.builder("server", "1")
                        .build())
                .jsonMapper(MAPPER)
                .build()
                .handle(McpTransportContext.EMPTY, new JsonRpc.JSONRPCRequest("initialize", 1, Map.of()))
                .block();

        assertThat(response).isInstanceOf(McpTransportResponse.Error.class);
    }

    @Test
    void classicSessionOpensItselfBecauseASessionAnswersNothingUntilItIsInitialized() {
        McpServerSession session = session((client, params) -> Mono.just(Map.of()));

        session.handle(new JSONRPCRequest("work", 1)).subscribe();
        assertThat(sent).isEmpty();

        session.handle(INITIALIZED).block();
        assertThat(sent).hasSize(1);
    }

    @Test
    void pendingCallsCancelsBecauseASessionDoesNot() {
        AtomicBoolean cancelled = new AtomicBoolean();
        McpServerSession session = session((client, params) -> Mono.never().doOnCancel(() -> cancelled.set(true)));
        session.handle(INITIALIZED).block();
        session.handle(new JSONRPCRequest("work", 1)).subscribe();

        session.handle(new JSONRPCNotification("notifications/cancelled", Map.of("requestId", 1)))
                .block();

        assertThat(cancelled).isFalse();
    }

    @Test
    void classicMethodsHidesFaultsBecauseASessionSendsTheirMessages() {
        McpServerSession session = session((client, params) -> Mono.error(new IllegalStateException("a value")));
        session.handle(INITIALIZED).block();

        session.handle(new JSONRPCRequest("work", 1)).block();

        assertThat(sent.toString()).contains("a value");
    }

    @Test
    void classicMethodsHasHandlersBecauseAServersInstructionsAreOneStringForEveryCaller() {
        assertThat(McpServer.SyncSpecification.class.getMethods())
                .filteredOn(method -> method.getName().startsWith("instructions"))
                .flatExtracting(method -> List.of(method.getParameterTypes()))
                .containsOnly(String.class);
    }

    @Test
    void messageParsesBecauseTheSdkReadsNoBatch() {
        assertThatIOException()
                .isThrownBy(() -> McpSchema.deserializeJsonRpcMessage(
                        MAPPER, "[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}]"));
    }

    @Test
    void replyCarriesTheIdBecauseAResponseTakesNoLongNumber() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JsonRpc.JSONRPCResponse.result(BigInteger.TEN.pow(30), Map.of()));
    }

    private McpServerSession session(McpRequestHandler<?> work) {
        McpServerTransport transport = new McpServerTransport() {
            @Override
            public Mono<Void> sendMessage(JSONRPCMessage message) {
                return Mono.fromRunnable(() -> sent.add(message));
            }

            @Override
            public <T> T unmarshalFrom(Object value, TypeRef<T> type) {
                return MAPPER.convertValue(value, type);
            }

            @Override
            public Mono<Void> closeGracefully() {
                return Mono.empty();
            }
        };
        return new McpServerSession("id", Duration.ofMinutes(1), transport, HANDSHAKE, Map.of("work", work), Map.of());
    }
}
