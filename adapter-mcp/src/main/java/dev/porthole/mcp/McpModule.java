package dev.porthole.mcp;

import com.google.inject.AbstractModule;
import dev.porthole.core.Porthole;
import dev.porthole.mcp.http.TeamServer;

/** Offers the MCP servers. It needs a binding for {@link Porthole}. */
public final class McpModule extends AbstractModule {
    @Override
    protected void configure() {
        requireBinding(Porthole.class);
        bind(StdioServer.class);
        bind(TeamServer.class);
    }
}
