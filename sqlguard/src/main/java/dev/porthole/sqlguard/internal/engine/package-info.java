/** The parts that make up an engine. */
@NullMarked
package dev.porthole.sqlguard.internal.engine;

import org.jspecify.annotations.NullMarked;
