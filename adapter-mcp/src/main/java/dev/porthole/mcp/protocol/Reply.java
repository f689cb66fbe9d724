package dev.porthole.mcp.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import org.jspecify.annotations.Nullable;

/**
 * A response under the id that the client sent, which may be a number that the SDK's responses refuse. With no id to
 * give it has none, as MCP asks; the official clients cannot read JSON-RPC's null one.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Reply(
        String jsonrpc,
        @Nullable Object id,
        @Nullable Object result,
        @Nullable JSONRPCError error) {
    Reply(@Nullable Object id, @Nullable Object result, @Nullable JSONRPCError error) {
        this("2.0", id, result, error);
    }

    public static Reply failure(@Nullable Object id, int code, String message) {
        return new Reply(id, null, new JSONRPCError(code, message));
    }
}
