package dev.porthole.mcp.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.mcp.tools.Tool;
import dev.porthole.mcp.tools.ToolResult;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.server.McpInitRequestHandler;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.InitializeRequest;
import io.modelcontextprotocol.spec.McpSchema.InitializeResult;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The handlers for the SDK's session, in the revisions that open with {@code initialize}. The SDK's own handlers serve
 * fixed lists and instructions, while Porthole's follow the config and the caller.
 */
final class ClassicMethods {
    static final List<String> REVISIONS = List.of(
            ProtocolVersions.MCP_2025_11_25,
            ProtocolVersions.MCP_2025_06_18,
            ProtocolVersions.MCP_2025_03_26,
            ProtocolVersions.MCP_2024_11_05);

    /** A tool or a resource is written the same way in every revision. */
    static final Map<String, McpRequestHandler<?>> HANDLERS = Map.of(
            McpSchema.METHOD_PING, handler((features, params) -> Map.of()),
            McpSchema.METHOD_TOOLS_CALL, handler(ClassicMethods::call),
            McpSchema.METHOD_TOOLS_LIST, handler((features, params) -> Map.of("tools", features.tools(cursor(params)))),
            McpSchema.METHOD_RESOURCES_LIST,
                    handler((features, params) -> Map.of("resources", features.resources(cursor(params)))),
            McpSchema.METHOD_RESOURCES_TEMPLATES_LIST,
                    handler((features, params) -> Map.of("resourceTemplates", List.of())),
            McpSchema.METHOD_RESOURCES_READ, handler(ClassicMethods::read));

    private ClassicMethods() {}

    static McpInitRequestHandler initializer(boolean pushesChanges) {
        return request -> Mono.deferContextual(context ->
                answer(() -> initialize(Features.in(context.get(McpTransportContext.KEY)), request, pushesChanges)));
    }

    private static InitializeResult initialize(Features features, InitializeRequest request, boolean pushesChanges) {
        return new InitializeResult(
                REVISIONS.contains(request.protocolVersion()) ? request.protocolVersion() : REVISIONS.get(0),
                McpSchema.ServerCapabilities.builder()
                        .tools(pushesChanges)
                        .resources(null, pushesChanges)
                        .build(),
                McpSchema.Implementation.builder(Features.SERVER_NAME, Features.SERVER_VERSION)
                        .build(),
                features.instructions(),
                null);
    }

    private static CallToolResult call(Features features, Map<?, ?> params) {
        Tool tool = features.tool(text(params, "name"));
        if (!(requireNonNullElse(params.get("arguments"), Map.of()) instanceof Map<?, ?> arguments)) {
            throw McpException.invalidParams("arguments must be an object.");
        }
        Object progressToken = params.get("_meta") instanceof Map<?, ?> meta ? meta.get("progressToken") : null;
        ToolResult result = features.call(tool, arguments, progressToken);
        McpSchema.Content text = McpSchema.TextContent.builder(result.text()).build();
        return new CallToolResult(List.of(text), result.isError() ? true : null, null, null);
    }

    private static Object read(Features features, Map<?, ?> params) {
        String uri = text(params, "uri");
        return Map.of(
                "contents", List.of(features.read(uri).orElseThrow(() -> McpError.RESOURCE_NOT_FOUND.apply(uri))));
    }

    private static @Nullable String cursor(Map<?, ?> params) {
        return params.get("cursor") instanceof String cursor ? cursor : null;
    }

    private static String text(Map<?, ?> params, String name) {
        if (params.get(name) instanceof String text) {
            return text;
        }
        throw McpException.invalidParams(name + " is required, as a string.");
    }

    /** The params are read as they were parsed, since binding them to a record would pass over each call twice more. */
    private static McpRequestHandler<Object> handler(BiFunction<Features, Map<?, ?>, Object> method) {
        return (client, params) ->
                answer(() -> method.apply(Features.in(client.transportContext()), (Map<?, ?>) params));
    }

    /** The session would send the client any exception's message, which might quote a value or a password. */
    private static <T> Mono<T> answer(Callable<T> method) {
        return Mono.fromCallable(method).onErrorMap(failure -> {
            if (failure instanceof McpError) {
                return failure;
            }
            return new McpError(
                    failure instanceof McpException refusal
                            ? new JSONRPCError(
                                    refusal.error().code(), refusal.error().message())
                            : new JSONRPCError(
                                    McpSchema.ErrorCodes.INTERNAL_ERROR,
                                    ToolResult.report(failure).summary()));
        });
    }
}
