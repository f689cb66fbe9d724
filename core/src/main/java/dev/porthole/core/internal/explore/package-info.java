/** The actions of {@code explore} that describe what is in a database. */
@NullMarked
package dev.porthole.core.internal.explore;

import org.jspecify.annotations.NullMarked;
