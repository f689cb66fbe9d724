/** Decides whether a text is one statement that only reads. */
@NullMarked
package dev.porthole.sqlguard.internal.guard;

import org.jspecify.annotations.NullMarked;
