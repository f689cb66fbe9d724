/** Tells from a sample of a column's values whether they are sensitive, or hold something that is. */
@NullMarked
package dev.porthole.sqlguard.internal.contents;

import org.jspecify.annotations.NullMarked;
