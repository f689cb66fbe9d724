/** Cuts SQL text into tokens as each engine does, and holds the names that they spell. */
@NullMarked
package dev.porthole.sqlguard.internal.sql;

import org.jspecify.annotations.NullMarked;
