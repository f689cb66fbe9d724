/** Holds a statement to the allow-list and the masks' rules, and remembers what it has decided. */
@NullMarked
package dev.porthole.sqlguard.internal.gate;

import org.jspecify.annotations.NullMarked;
