/** Showing, testing and setting up environments. */
@NullMarked
package dev.porthole.core.internal.connections;

import org.jspecify.annotations.NullMarked;
