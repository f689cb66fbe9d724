/** JSON-RPC and the two generations of MCP, over any transport. The SDK has a server for each, and this package joins them. */
@NullMarked
package dev.porthole.mcp.protocol;

import org.jspecify.annotations.NullMarked;
