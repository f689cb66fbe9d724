/** The query port: the guard, then the gate, then a read-only transaction. */
@NullMarked
package dev.porthole.sqlguard.internal.query;

import org.jspecify.annotations.NullMarked;
