package dev.porthole.mcp.http;

import dev.porthole.mcp.protocol.Message.Request;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The headers in which the stateless revision repeats its body. A gateway may have gone by them, so they must agree. */
final class MirroredHeaders {
    private MirroredHeaders() {}

    static void check(Context http, Request request) throws Rejection {
        require(http, request, Headers.MCP_PROTOCOL_VERSION, request.meta(MetaKeys.PROTOCOL_VERSION));
        require(http, request, Headers.MCP_METHOD, request.method());
        switch (request.method()) {
            case "tools/call" ->
                require(http, request, Headers.MCP_NAME, request.params().get("name"));
            case "resources/read" ->
                require(http, request, Headers.MCP_NAME, request.params().get("uri"));
            default -> {}
        }
    }

    /** A value that the body lacks is the body's fault, which has an error of its own. */
    private static void require(Context http, Request request, String header, @Nullable Object inBody)
            throws Rejection {
        List<String> sent = Collections.list(http.req().getHeaders(header));
        if (inBody != null && (sent.size() != 1 || !inBody.equals(decoded(header, sent.get(0))))) {
            throw new Rejection(
                    HttpStatus.BAD_REQUEST,
                    request.id(),
                    ErrorCodes.HEADER_MISMATCH,
                    "The " + header + " header " + (sent.isEmpty() ? "is missing." : "does not match the body."));
        }
    }

    private static @Nullable String decoded(String header, String value) {
        return header.equals(Headers.MCP_NAME) ? McpHeaderDecoder.decodeValue(value) : value;
    }
}
