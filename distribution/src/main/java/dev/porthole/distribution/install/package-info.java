/** Where Porthole is installed, and how it is added to the config files of MCP clients. */
@NullMarked
package dev.porthole.distribution.install;

import org.jspecify.annotations.NullMarked;
