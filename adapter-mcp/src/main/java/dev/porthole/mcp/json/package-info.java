/** The one JSON mapper of both transports. */
@NullMarked
package dev.porthole.mcp.json;

import org.jspecify.annotations.NullMarked;
